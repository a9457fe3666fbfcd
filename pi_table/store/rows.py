"""Reading and writing the rows. Totals are kept as games change, so that nothing has to add up the history."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from engine.dice import NO_FACES, Counts
from pi_table.store import players
from pi_table.store.entries import Entry, Kind, compact, unseal
from pi_table.store.errors import Damaged
from pi_table.store.summary import Summary

PLACES_PER_GAME = 1 << 24
"""An action's key is its game times this, plus its number, so that a game's actions lie together and in order."""


@dataclass(frozen=True)
class Head:
    """The table as a whole. Games are numbered from 1, so 0 stands for none."""

    current: int = 0
    revision: int = 0
    games: int = 0
    faces: Counts = NO_FACES
    salvage: dict[str, object] | None = None
    """How a salvage went. It is kept until the next change, so that a restart cannot hide it from the players."""
    deleted: int = 0
    """How many of the games are out of the history's lists and totals."""


def read_head(connection: sqlite3.Connection) -> Head:
    row = connection.execute("SELECT entry FROM head").fetchone()
    if row is None:
        return Head()
    entry = unseal(row[0])
    totals = json.loads(entry.text)
    faces, deleted = tuple(totals["faces"]), totals.get("deleted", 0)
    return Head(entry.game, entry.number, totals["games"], faces, totals.get("salvage"), deleted)


def write_head(connection: sqlite3.Connection, head: Head) -> None:
    totals = {"games": head.games, "faces": head.faces, "salvage": head.salvage, "deleted": head.deleted}
    entry = Entry(Kind.TABLE, head.current, head.revision, compact(totals))
    connection.execute("REPLACE INTO head VALUES (1, ?)", (entry.sealed(),))


def next_game_id(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT coalesce(max(id), 0) + 1 FROM games").fetchone()[0])


def read_summary(connection: sqlite3.Connection, game_id: int) -> Summary | None:
    row = connection.execute("SELECT entry FROM games WHERE id = ?", (game_id,)).fetchone()
    return None if row is None else Summary.from_text(unseal(row[0]).text)


def read_first_summary(connection: sqlite3.Connection) -> Summary | None:
    return read_summary(connection, connection.execute("SELECT min(id) FROM games").fetchone()[0])


def read_summaries(
    connection: sqlite3.Connection, before: int = 1 << 62, limit: int = -1
) -> Iterator[tuple[int, Summary]]:
    """Games with their numbers, the latest first."""
    for (row,) in connection.execute("SELECT entry FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", (before, limit)):
        entry = unseal(row)
        yield entry.game, Summary.from_text(entry.text)


def write_summary(connection: sqlite3.Connection, head: Head, game_id: int, old: Summary | None, new: Summary) -> Head:
    """Store a game's summary in place of its old one, and give the head with its totals brought up to date."""
    entry = Entry(Kind.GAME, game_id, head.revision, new.to_text())
    connection.execute("REPLACE INTO games VALUES (?, ?)", (game_id, entry.sealed()))
    players.update_totals(connection, game_id, old, new)
    return _counted(_counted(head, old, -1) if old else head, new, +1)


def write_game(connection: sqlite3.Connection, head: Head, game_id: int, new: Summary, lines: list[str]) -> Head:
    """Store a whole game, or what it has beyond the one with that number, which must be its start."""
    old = read_summary(connection, game_id)
    stored = old.length if old else 0
    write_lines(connection, game_id, stored, lines[stored:])
    return write_summary(connection, head, game_id, old, new)


def count_players_again(connection: sqlite3.Connection) -> None:
    players.count_again(connection, reversed(list(read_summaries(connection))))


def read_entries(connection: sqlite3.Connection, game_id: int) -> Iterator[Entry]:
    span = game_id * PLACES_PER_GAME, (game_id + 1) * PLACES_PER_GAME
    rows = connection.execute("SELECT entry FROM actions WHERE place >= ? AND place < ? ORDER BY place", span)
    return (unseal(row) for (row,) in rows)


def read_lines(connection: sqlite3.Connection, game_id: int, summary: Summary) -> list[str]:
    """A game's whole record."""
    entries = list(read_entries(connection, game_id))
    if [(entry.game, entry.number) for entry in entries] != [(game_id, number) for number in range(summary.length)]:
        raise Damaged(f"game {game_id} lacks some of its actions")
    return [entry.text for entry in entries]


def write_lines(connection: sqlite3.Connection, game_id: int, first_number: int, lines: Iterable[str]) -> None:
    entries = (Entry(Kind.ACTION, game_id, number, line) for number, line in enumerate(lines, first_number))
    connection.executemany("INSERT INTO actions VALUES (?, ?)", map(action_row, entries))


def _counted(head: Head, summary: Summary, sign: int) -> Head:
    if summary.edits.deleted:
        return replace(head, games=head.games + sign, deleted=head.deleted + sign)
    faces = tuple(total + sign * count for total, count in zip(head.faces, summary.faces, strict=True))
    return replace(head, games=head.games + sign, faces=faces)


def action_row(entry: Entry) -> tuple[int, str]:
    return entry.game * PLACES_PER_GAME + entry.number, entry.sealed()
