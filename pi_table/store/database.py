"""The SQLite file: its tables, and the ways to open it."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pi_table.store import files, rows
from pi_table.store.errors import Damaged

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"PM21")
FILE_NAME = "table.db"

_PATIENCE_SECONDS = 2
_LOG_HEADER_BYTES = 32
_LOG_MAGIC = (0x377F0682, 0x377F0683)
_PAGE_SIZES = [1 << power for power in range(9, 17)]

_GAME_TABLES = """
CREATE TABLE actions (place INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE head (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
"""
_PLAYER_TABLES = """
CREATE TABLE players (
    key TEXT NOT NULL,
    computer INTEGER NOT NULL,
    name TEXT NOT NULL,
    games INTEGER NOT NULL,
    played INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    last_game INTEGER NOT NULL,
    PRIMARY KEY (key, computer)
) WITHOUT ROWID;
CREATE INDEX players_by_wins ON players (wins DESC, played DESC);
CREATE INDEX players_by_last_game ON players (computer, last_game DESC);
"""


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def log_start(path: Path) -> bytes:
    """The header of the write-ahead log and one byte more; nothing, if the log holds no more than a header."""
    try:
        with beside(path, "-wal").open("rb") as log:
            start = log.read(_LOG_HEADER_BYTES + 1)
    except FileNotFoundError:
        return b""
    return start if len(start) > _LOG_HEADER_BYTES else b""


def is_log(start: bytes) -> bool:
    return int.from_bytes(start[:4]) in _LOG_MAGIC and int.from_bytes(start[8:12]) in _PAGE_SIZES


def open_writer(path: Path) -> sqlite3.Connection:
    # Asked first, or SQLite would leave side files that are read-only too, for the user to find.
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    # A short log keeps all but the latest actions in the main file, which is the one that people think to copy.
    short_log = "PRAGMA wal_autocheckpoint = 100", "PRAGMA journal_size_limit = 1048576"
    connection = _connect(path, "mode=rw", "PRAGMA synchronous = FULL", *short_log)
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
    """A reader for a file that nobody is writing. It writes no byte, so a full or read-only disk will do."""
    # With an index in memory, SQLite retries for ten seconds and then fails on a log that it would otherwise ignore.
    if not is_log(log_start(path)):
        return _connect(path, "immutable=1")
    if not has_our_header(path):  # SQLite would take an empty file for a new database, and delete the log.
        raise Damaged("not a database")
    index = beside(path, "-shm")
    if not index.exists():
        if not os.access(path.parent, os.W_OK):
            # This needs no index file. It is safe only here, where SQLite cannot delete a log that it finds useless.
            return _connect(path, "mode=ro&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE")
        with files.replacing(index):
            pass
    # SQLite then indexes the log in memory, though it wants the file to be there.
    return _connect(path, "mode=ro&readonly_shm=1")


def open_empty() -> sqlite3.Connection:
    """A new database, in memory."""
    connection = _in_memory()
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
    connection.executescript(marks + _GAME_TABLES + _PLAYER_TABLES)
    return connection


def open_image(image: bytes) -> sqlite3.Connection:
    """A copy in memory of the database that `Connection.serialize` gave."""
    connection = _in_memory()
    connection.deserialize(image)
    return connection


def save(connection: sqlite3.Connection, path: Path) -> None:
    """Write a database that is in memory. It appears at `path` whole or not at all, so an empty file is damage."""
    image = bytearray(connection.serialize())
    image[18:20] = b"\2\2"  # The journal mode: a write-ahead log.
    with files.replacing(path) as file:
        file.write(image)


def empty_log(connection: sqlite3.Connection) -> None:
    """Fold the log into the file, unless that would mean waiting for a reader."""
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_SECONDS * 1000}")


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Bring format 1 up to date, all or nothing. No game is touched: only the players' totals are counted again."""
    if format_of(connection) < FORMAT:
        with transaction(connection):
            for statement in f"DROP TABLE players; {_PLAYER_TABLES} PRAGMA user_version = {FORMAT}".split(";"):
                connection.execute(statement)
            rows.count_players_again(connection)


def has_our_tables(connection: sqlite3.Connection) -> bool:
    query = "SELECT CAST(name AS BLOB), CAST(sql AS BLOB) FROM sqlite_master"
    # Format 1 had another table of players, which the migration replaces.
    wanted = query if format_of(connection) == FORMAT else f"{query} WHERE tbl_name != 'players'"
    with closing(open_empty()) as model:
        return set(model.execute(wanted)) <= set(connection.execute(query))


def has_our_header(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(20)
    # The last two bytes give the journal mode; with any other value, SQLite would take the file for read-only.
    return header.startswith(b"SQLite format 3\0") and header[18:] in (b"\1\1", b"\2\2")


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


def _in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.text_factory = bytes
    return connection


def _connect(path: Path, options: str, *pragmas: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{options}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = bytes  # Text is decoded only once its checksum has been checked.
    try:
        for pragma in pragmas:
            connection.execute(pragma).fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection
