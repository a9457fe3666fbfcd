"""Gathers every game that can still be found into a new database. That is built in memory, so it needs no room."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from pathlib import Path

from engine import Refusal, play
from pi_table.store import database, rows
from pi_table.store.copies import Copies
from pi_table.store.entries import Entry, Kind, entries_in
from pi_table.store.history import StoredGame, read_game
from pi_table.store.summary import Summary, digest_of, from_line, summarise

# The latest revisions may be lost, and a screen that saw one of them must not find its number in use again.
_REVISION_LEAP = 100_000


@dataclass(frozen=True)
class Rescued:
    image: bytes
    incomplete: int
    """How many games are known to be cut short or lost."""


def rescue(path: Path, still_open: sqlite3.Connection | None, on_table: StoredGame | None, revision: int) -> Rescued:
    """The sources, the most trusted first, are:

    1. The game on the table, from memory. It stays there at the same revision, so the players notice nothing.
    2. A connection that is still open, which goes on reading a file that was deleted or replaced.
    3. Whole games in the raw bytes at `path`, so that a lost header or index page costs no action.
    4. The second copies.
    5. What those raw bytes hold of any other game, up to its first lost action.
    """
    with closing(database.open_empty()) as connection, closing(_Remains(path)) as remains:
        found = _Collection(connection, on_table)
        whole_remains = filter(_is_whole, remains.games())
        for game in chain(_readable_games(still_open), whole_remains, Copies(path.parent).games()):
            found.add(game)
        for game in remains.games():
            if not _is_whole(game):
                found.add(game)
        found.add_the_displaced()

        head, numbers = found.head, sorted(found.lengths)
        if on_table:
            head = replace(head, current=on_table.id, revision=revision)
        else:
            head = replace(head, current=remains.current(numbers), revision=remains.revision + _REVISION_LEAP)
        rows.write_head(connection, head)
        lengths = remains.lengths().items()
        incomplete = sum(found.lengths.get(game_id, 0) < max(length, 1) for game_id, length in lengths)
        return Rescued(connection.serialize(), incomplete)


class _Collection:
    """The games found so far. Of two copies of one game it keeps the longer, and of two games of one number, both."""

    def __init__(self, connection: sqlite3.Connection, on_table: StoredGame | None) -> None:
        self.head = rows.Head()
        self.lengths: dict[int, int] = {}
        self._connection = connection
        self._on_table = on_table.id if on_table else None
        self._displaced: list[StoredGame] = []
        self._by_date: dict[int, set[int]] = {}
        if on_table:
            self._write(on_table)

    def add(self, game: StoredGame) -> None:
        if game.id not in self.lengths:
            self._write(game)
        elif not self._merge(game.id, game) and _is_whole(game):
            self._displaced.append(game)

    def add_the_displaced(self) -> None:
        """Games of another history, whose numbers were taken, come after all the others."""
        for game in self._displaced:
            if not any(self._merge(game_id, game) for game_id in list(self._by_date.get(game.summary.started, ()))):
                self._write(replace(game, id=rows.next_game_id(self._connection)))

    def _merge(self, game_id: int, game: StoredGame) -> bool:
        here = read_game(self._connection, game_id)
        if not here.is_same_game(game):
            return False
        if game_id != self._on_table:
            longer = max(here, _playable(game) if len(game.lines) > len(here.lines) else here, key=_length)
            started, edits = (
                here.summary.started or game.summary.started,
                here.summary.edits.or_later(game.summary.edits),
            )
            self._write(StoredGame(game_id, replace(longer.summary, started=started, edits=edits), longer.lines))
        return True

    def _write(self, game: StoredGame) -> None:
        if (game := _playable(game)).lines:
            self.head = rows.write_game(self._connection, self.head, game.id, game.summary, game.lines)
            self.lengths[game.id] = len(game.lines)
            self._by_date.setdefault(game.summary.started, set()).add(game.id)


class _Remains:
    """The entries that are whole in the raw bytes of a database and its log."""

    def __init__(self, path: Path) -> None:
        self.revision = 0
        self._summaries: dict[int, Summary] = {}
        self._table = Entry(Kind.TABLE, 0, -1, '{"games": 0}')
        latest: dict[int, Entry] = {}
        found = list(filter(Path.is_file, (path, database.beside(path, "-wal"))))
        self._actions = database.open_empty()
        try:
            for entry in chain.from_iterable(map(entries_in, found)):
                self._take(entry, latest)
        except BaseException:
            self.close()
            raise
        self._summaries |= {game_id: Summary.from_text(entry.text) for game_id, entry in latest.items()}

    def games(self) -> Iterator[StoredGame]:
        """Each up to its first lost action, as the later ones mean nothing without it."""
        for game_id, summary in sorted(self._summaries.items()):
            numbered = enumerate(list(rows.read_entries(self._actions, game_id)))
            unbroken = takewhile(lambda pair: pair[0] == pair[1].number, numbered)
            yield StoredGame(game_id, summary, [entry.text for _, entry in unbroken])

    def lengths(self) -> dict[int, int]:
        return {game_id: summary.length for game_id, summary in self._summaries.items()}

    def current(self, numbers: list[int]) -> int:
        """Which of these games was on the table. If more were found than the table knew of, it is the latest."""
        if len(numbers) <= json.loads(self._table.text)["games"]:
            numbers = [number for number in numbers if number <= self._table.game] or numbers
        return max(numbers, default=0)

    def close(self) -> None:
        self._actions.close()

    def _take(self, entry: Entry, latest: dict[int, Entry]) -> None:
        if entry.kind == Kind.ACTION:
            # The first copy wins: what a refused write left in the log lies after what was committed instead.
            self._actions.execute("INSERT OR IGNORE INTO actions VALUES (?, ?)", rows.action_row(entry))
            if entry.game not in self._summaries:
                self._summaries[entry.game] = Summary(started=0)
            return
        self.revision = max(self.revision, entry.number)
        if entry.kind == Kind.TABLE:
            self._table = max(self._table, entry, key=lambda entry: entry.number)
        elif entry.number >= latest.get(entry.game, entry).number:
            latest[entry.game] = entry


def _readable_games(connection: sqlite3.Connection | None) -> Iterator[StoredGame]:
    if connection is None:
        return
    numbers = []
    with suppress(sqlite3.Error, UnicodeDecodeError):
        numbers += [game_id for game_id, _ in rows.read_summaries(connection)]
    for game_id in reversed(numbers):
        with suppress(sqlite3.Error, Refusal):
            if _is_whole(game := read_game(connection, game_id)):
                yield game


def _length(game: StoredGame) -> int:
    return len(game.lines)


def _is_whole(game: StoredGame) -> bool:
    return bool(game.lines) and (len(game.lines), digest_of(game.lines)) == (game.summary.length, game.summary.digest)


def _playable(found: StoredGame) -> StoredGame:
    """As much of a game as the rules accept, with a summary to match."""
    if _is_whole(found):
        return found
    game, lines = None, []
    with suppress(Refusal):
        for line in found.lines:
            game = play(game, from_line(line))
            lines.append(line)
    summary = summarise(found.summary.started, lines, game, []) if game else found.summary
    return StoredGame(found.id, replace(summary, edits=found.summary.edits), lines)
