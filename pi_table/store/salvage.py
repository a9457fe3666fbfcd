"""Finding damage in the database, and saving what can be saved from it."""

import mmap
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path

from pi_table.notice import Notice
from pi_table.store import database, files, rows
from pi_table.store.database import beside
from pi_table.store.entries import Entry, Kind, find_entries
from pi_table.store.errors import Damaged, NewerFormat, is_damage
from pi_table.store.history import StoredGame
from pi_table.store.summary import Summary, digest_of, replay, summarise

# The latest revisions may be lost, and a screen that saw one of them must not find its number in use again.
_REVISION_LEAP = 100_000


def is_sound(path: Path, *, thorough: bool) -> bool:
    """Check a database that nobody is writing, without touching it. Raises `NewerFormat`."""
    # SQLite would take an empty file for a new database, and delete the log beside it.
    if not path.exists() or not database.has_our_header(path):
        return False
    try:
        with closing(database.open_untouched(path)) as connection:
            _check_format(connection, path)
            return passes_check(connection, thorough=thorough) and _log_is_whole(path, rows.read_head(connection))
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


def salvage(path: Path, on_table: StoredGame | None, revision: int) -> None:
    """Build a new database from the whole entries in a damaged one, and set that aside as it is.

    The entries are looked for in the raw bytes, so a lost header or index page costs no action. The game on the
    table, at this revision, is taken from memory instead.
    """
    place = files.new_place_aside(path.parent, "damaged").relative_to(path.parent)
    found: Iterator[Entry] = chain(_entries_in(path), _entries_in(beside(path, "-wal")))
    if on_table:
        found = chain(_entries_of(on_table, revision), (entry for entry in found if entry.game != on_table.id))
    with database.building(beside(path, ".salvaged")) as connection:
        head, incomplete = _rebuild(connection, found)
        outcome = {"folder": str(place), "saved": head.games, "incomplete": incomplete}
        rows.write_head(connection, replace(head, salvage=outcome))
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
        f"The database was damaged, and has been set aside in {outcome['folder']}. Games saved from it: "
        f"{outcome['saved']}. The latest moves may be missing, so check the scores."
    )
    return Notice("database_damaged", message, outcome)


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (found,) = connection.execute("PRAGMA user_version").fetchone()
    if application != database.APPLICATION_ID or found < 1:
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
    return all(entry.number <= head.revision + 1 for entry in _entries_in(beside(path, "-wal"), Kind.TABLE))


def _entries_in(path: Path, *kinds: Kind) -> Iterator[Entry]:
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            yield from find_entries(content, kinds or Kind)


def _entries_of(game: StoredGame, revision: int) -> Iterator[Entry]:
    yield from (Entry(Kind.ACTION, game.id, number, line) for number, line in enumerate(game.lines))
    yield Entry(Kind.GAME, game.id, revision, game.summary.to_text())


def _rebuild(connection: sqlite3.Connection, found: Iterable[Entry]) -> tuple[rows.Head, int]:
    """Fill an empty database with games. Gives its head, and how many games are known to be cut short or lost."""
    summaries: dict[int, Entry] = {}
    game_ids = set()
    latest = Entry(Kind.TABLE, 0, 0, "")
    for entry in found:
        if entry.kind == Kind.ACTION:
            # The first copy wins: what a refused write left in the log lies after what was committed instead.
            connection.execute("INSERT OR IGNORE INTO actions VALUES (?, ?)", rows.action_row(entry))
        else:
            latest = max(latest, entry, key=lambda entry: entry.number)
            if entry.kind == Kind.GAME and entry.number >= summaries.get(entry.game, entry).number:
                summaries[entry.game] = entry
        game_ids.add(entry.game)

    head = rows.Head(revision=latest.number + _REVISION_LEAP)
    incomplete = 0
    for game_id in sorted(game_ids - {0}):
        known = Summary.from_text(summaries[game_id].text) if game_id in summaries else Summary(started=0)
        lines = _keep_unbroken_start(connection, game_id)
        incomplete += not lines or len(lines) < known.length
        if lines:
            if (len(lines), digest_of(lines)) != (known.length, known.digest):
                known = summarise(known.started, lines, replay(lines), [])
            head = rows.write_summary(connection, head, game_id, None, known)
            if game_id <= latest.game or not latest.game or not head.current:
                head = replace(head, current=game_id)
    return head, incomplete


def _keep_unbroken_start(connection: sqlite3.Connection, game_id: int) -> list[str]:
    """Drop a game's actions from its first gap on, as they mean nothing without those before them."""
    numbered = enumerate(list(rows.read_entries(connection, game_id)))
    lines = [entry.text for _, entry in takewhile(lambda pair: pair[0] == pair[1].number, numbered)]
    start = game_id * rows.PLACES_PER_GAME
    span = start + len(lines), start + rows.PLACES_PER_GAME
    connection.execute("DELETE FROM actions WHERE place >= ? AND place < ?", span)
    return lines
