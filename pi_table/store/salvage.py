"""Finding damage in the database, and putting a rescued one in its place."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from pi_table.notice import Notice
from pi_table.store import database, files, rows
from pi_table.store.copies import Copies
from pi_table.store.database import beside
from pi_table.store.entries import Kind, entries_in
from pi_table.store.errors import Damaged, NewerFormat, is_damage
from pi_table.store.rescue import Rescued

_IMPOSSIBLE_FORMAT = 1 << 24


def is_sound(path: Path, *, thorough: bool) -> bool:
    """Check a database that nobody is writing, without touching it. Raises `NewerFormat`."""
    if not path.exists() or not database.has_our_header(path):
        return False
    try:
        with closing(database.open_untouched(path)) as connection:
            _check_format(connection, path)
            if not passes_check(connection, thorough=thorough):
                return False
            head = rows.read_head(connection)
            games = None if thorough else (head.current, rows.next_game_id(connection))
            return _log_is_whole(path, head) and not Copies(path.parent).are_ahead_of(connection, games)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def passes_check(connection: sqlite3.Connection, *, thorough: bool) -> bool:
    """Check what the table needs in order to start or, if thorough, every page and every row."""
    try:
        connection.execute("BEGIN")
        if not database.has_our_tables(connection):
            return False
        head = rows.read_head(connection)
        if thorough and connection.execute("PRAGMA integrity_check(1)").fetchone() != (b"ok",):
            return False
        if not head.current:
            return rows.next_game_id(connection) == 1
        checked = set()
        for game_id, summary in rows.read_summaries(connection, *(() if thorough else (head.current + 1, 1))):
            rows.read_lines(connection, game_id, summary)
            checked.add(game_id)
        return head.current in checked and (len(checked) == head.games or not thorough)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged schema.
        return False
    except sqlite3.DatabaseError as error:
        # A plain error is how SQLite rejects some bytes of a damaged header.
        if is_damage(error) or error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
            return False
        raise


def refuse_newer(path: Path) -> None:
    """Raises `NewerFormat` if that is what lies there: it must not be taken for damage."""
    with suppress(OSError, sqlite3.Error), closing(database.open_untouched(path)) as connection:
        _check_format(connection, path)


def put_in_place(rescued: Rescued, path: Path) -> None:
    """Make this the database, and set aside what is there as it is."""
    place = files.new_place_aside(path.parent, "damaged").relative_to(path.parent)
    with closing(database.open_image(rescued.image)) as connection:
        head = rows.read_head(connection)
        outcome = {"folder": str(place), "saved": head.games, "incomplete": rescued.incomplete}
        rows.write_head(connection, replace(head, salvage=outcome))
        database.save(connection, beside(path, ".salvaged"))
    finish_salvage(path)


def finish_salvage(path: Path) -> None:
    """Put a salvaged database, if one is ready, in place of the damaged one. Safe to repeat after a power cut."""
    salvaged = beside(path, ".salvaged")
    if not salvaged.exists():
        return
    with closing(database.open_untouched(salvaged)) as connection:
        outcome = rows.read_head(connection).salvage
    assert outcome, "a salvaged database says where the damaged one goes"
    place = path.parent / str(outcome["folder"])
    files.make_folder(place)
    for part in (path, beside(path, "-wal"), beside(path, "-shm")):
        if part.exists():
            files.move(part, place / part.name)
    files.move(salvaged, path)


def notice_of(outcome: dict[str, object]) -> Notice:
    message = (
        f"The database was damaged or replaced, and has been set aside in {outcome['folder']}. Games saved: "
        f"{outcome['saved']}. The latest moves may be missing, so check the scores."
    )
    return Notice("database_damaged", message, outcome)


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    found = database.format_of(connection)
    if application != database.APPLICATION_ID or not 0 < found < _IMPOSSIBLE_FORMAT:
        raise Damaged("not a database of this table")
    if found > database.FORMAT:
        raise NewerFormat(path, found)


def _log_is_whole(path: Path, head: rows.Head) -> bool:
    """SQLite stops at the first bad byte of its log and says nothing, as it would after a write torn by a power cut.

    But only one commit can have been torn. Any later one in the log was acknowledged, so then the log is damaged.
    """
    start = database.log_start(path)
    if any(start) and not database.is_log(start):
        return False
    return all(entry.number <= head.revision + 1 for entry in entries_in(beside(path, "-wal"), Kind.TABLE))
