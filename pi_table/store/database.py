"""The SQLite file: its tables, and the ways to open it."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pi_table.store import files

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"PM21")
FILE_NAME = "table.db"

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE actions (place INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE head (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE players (
    name TEXT PRIMARY KEY,
    played INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    computer INTEGER NOT NULL,
    last_game INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX players_by_wins ON players (wins DESC, played DESC);
CREATE INDEX players_by_last_game ON players (computer, last_game DESC);
"""


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def open_writer(path: Path) -> sqlite3.Connection:
    connection = _connect(path, "mode=rw", "PRAGMA synchronous = FULL", "PRAGMA journal_size_limit = 4194304")
    try:
        # SQLite quietly opens a file that it cannot write as read-only, so ask for the right to write.
        connection.executescript("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; DELETE FROM head WHERE 0; ROLLBACK")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def open_reader(path: Path) -> sqlite3.Connection:
    """A connection that reads beside a writer, and never holds it up."""
    return _connect(path, "mode=ro", "PRAGMA user_version")


def open_untouched(path: Path) -> sqlite3.Connection:
    """A reader for a file that nobody is writing. It makes and changes no file, so any disk will do."""
    if not beside(path, "-wal").exists():
        return _connect(path, "immutable=1")
    # In exclusive mode, the index of the write-ahead log is kept in memory instead of in a file.
    without_locks = "win32-none" if sys.platform == "win32" else "unix-none"
    return _connect(path, f"mode=ro&vfs={without_locks}", "PRAGMA locking_mode = EXCLUSIVE")


def open_empty() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.executescript(_SCHEMA)
    return connection


@contextmanager
def building(path: Path) -> Iterator[sqlite3.Connection]:
    """A new database to fill. It appears at `path` whole or not at all, so an empty file there is damage."""
    draft = beside(path, ".part")
    try:
        for suffix in ("", "-wal", "-shm", "-journal"):
            beside(draft, suffix).unlink(missing_ok=True)
        with closing(_connect(draft, "mode=rwc", "PRAGMA synchronous = FULL")) as connection:
            connection.executescript(f"BEGIN; {_SCHEMA}")
            yield connection
            connection.execute("COMMIT")
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
        files.move(draft, path)
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and on the disk by the time the block is left."""
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def _connect(path: Path, options: str, *pragmas: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{options}"
    connection = sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None, check_same_thread=False)
    connection.text_factory = bytes  # Text is decoded only once its checksum has been checked.
    try:
        for pragma in pragmas:
            connection.execute(pragma).fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection
