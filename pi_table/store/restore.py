"""Restoring a backup: it adds to the history, removes nothing, and never stores one game twice."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from engine import Refusal
from pi_table.store import rows
from pi_table.store.backup import record_name
from pi_table.store.backup_file import BackupFile, BadBackup
from pi_table.store.history import History
from pi_table.store.rows import Head
from pi_table.store.store import Store
from pi_table.store.summary import Summary, digest_of, replay, summarise

_Games = dict[int, Summary]


@dataclass(frozen=True)
class Restored:
    added: int
    already_here: int
    continued: int
    """Of those already here, the games of which the backup has more."""
    current: int
    """The number here of the backup's game on the table, or 0 if that is not here."""


class Restore:
    """Checks a whole backup, which takes time and needs no writer; `apply` then stores it. Raises `Refusal`."""

    def __init__(self, source: IO[bytes], history: History) -> None:
        file = BackupFile(source)
        self.settings = file.settings
        self._current = file.current
        self._games: _Games = {}
        self._records: dict[int, bytes] = {}
        with history.reading() as connection:
            known = {summary.fingerprint: summary for _, summary in rows.read_summaries(connection)}
        for game_id, listed in file.games.items():
            lines = file.lines(game_id)
            try:
                summary = known.get((listed.started, len(lines), digest_of(lines)))
                summary = summary or summarise(listed.started, lines, replay(lines), [])
            except Refusal as refusal:
                raise BadBackup(f"{record_name(game_id)}: {refusal.message}") from None
            self._games[game_id] = replace(summary, edits=listed.edits, pending=[])
            self._records[game_id] = zlib.compress("\n".join(lines).encode(), 1)

    @property
    def on_table(self) -> Summary | None:
        return self._games.get(self._current)

    def preview(self, history: History) -> Restored:
        """What `apply` would do now."""
        with history.reading() as connection:
            return self._outcome(*self._match(connection))

    def apply(self, store: Store, *, take_settings: bool = True, take_table: bool = True) -> Restored:
        """Add what the history lacks, and if asked, take the backup's settings and put its game on the table."""
        outcome = Restored(0, 0, 0, 0)

        # The games are matched only now, as the writer: another restore may have come first.
        def add(connection: sqlite3.Connection, head: Head) -> Head:
            nonlocal outcome
            here, numbers = self._match(connection)
            outcome = self._outcome(here, numbers)
            for game_id, theirs in self._games.items():
                ours = here.get(number := numbers.setdefault(game_id, rows.next_game_id(connection)))
                summary = _merged(ours, theirs) if ours else theirs
                if summary != ours:
                    head = rows.write_game(connection, head, number, summary, self._lines(game_id))
            rows.count_players_again(connection)
            outcome = replace(outcome, current=numbers.get(self._current, 0))
            return replace(head, current=outcome.current or head.current) if take_table or not head.current else head

        store.change_history(add, self.settings if take_settings and self.settings != store.settings else None)
        return outcome

    def _lines(self, game_id: int) -> list[str]:
        return zlib.decompress(self._records[game_id]).decode().split("\n")

    def _outcome(self, here: _Games, numbers: dict[int, int]) -> Restored:
        continued = sum(self._games[theirs].length > here[ours].length for theirs, ours in numbers.items())
        return Restored(len(self._games) - len(numbers), len(numbers), continued, numbers.get(self._current, 0))

    def _match(self, connection: sqlite3.Connection) -> tuple[_Games, dict[int, int]]:
        """The games here, and for each of the backup's that is one of them at any moment of its play, its number."""
        here = dict(sorted(rows.read_summaries(connection), key=lambda game: game[0]))
        ours, theirs = dict(here), dict(self._games)
        numbers = dict(_pair_off(theirs, ours, None))
        numbers |= _pair_off(theirs, ours, self._lines)
        shorter = _pair_off(ours, theirs, lambda game_id: rows.read_lines(connection, game_id, here[game_id]))
        return here, numbers | {their_id: our_id for our_id, their_id in shorter}


def _pair_off(games: _Games, others: _Games, lines_of: Callable[[int], list[str]] | None) -> list[tuple[int, int]]:
    """Take from both each game and another that is the same or, given its lines, is the start of it."""
    by_actions = defaultdict(list)
    for other_id, other in others.items():
        by_actions[other.length, other.digest].append(other_id)
    dates = {other.started for other in others.values()}
    pairs = []
    for game_id, game in list(games.items()):
        if game.started and not dates & {game.started, 0}:
            continue
        starts = _starts(lines_of(game_id)) if lines_of else [(game.length, game.digest)]
        alike = (other_id for start in reversed(list(starts)) for other_id in by_actions.get(start, ()))
        # A salvage may have lost a game's date.
        same = (other for other in alike if other in others and len({game.started, others[other].started} - {0}) < 2)
        if (found := next(same, None)) is not None:
            pairs.append((game_id, found))
            del games[game_id], others[found]
    return pairs


def _starts(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The length and the digest that a game had after each action."""
    digest = 0
    for length, line in enumerate(lines, 1):
        yield length, (digest := digest_of([line], digest))


def _merged(ours: Summary, theirs: Summary) -> Summary:
    longer = theirs if theirs.length > ours.length else ours
    return replace(longer, started=ours.started or theirs.started, edits=ours.edits.or_later(theirs.edits))
