"""Past games, for any thread or process. Each look has a connection of its own, so the writer never waits."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine import Game, Refusal
from engine.dice import Counts
from pi_table.store import rows
from pi_table.store.errors import explained
from pi_table.store.summary import Summary, replay

MAX_PLAYERS_SHOWN = 50


class NoSuchGame(Refusal):
    def __init__(self, game_id: int) -> None:
        super().__init__("no_such_game", f"There is no game {game_id}.", game=game_id)


@dataclass(frozen=True)
class StoredGame:
    id: int
    summary: Summary
    lines: list[str]
    """The whole record, undos and corrections included: one action as JSON in each."""

    def replay(self) -> Game:
        return replay(self.lines)


class History:
    """Every method may raise `StoreError`."""

    def __init__(self, folder: Path, connect: Callable[[], sqlite3.Connection]) -> None:
        self._folder = folder
        self._connect = connect

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The database as it is at one moment."""
        with explained(self._folder), closing(self._connect()) as connection:
            connection.execute("BEGIN")
            yield connection

    def game(self, game_id: int) -> StoredGame:
        """Raises `NoSuchGame`."""
        with self.reading() as connection:
            return read_game(connection, game_id)

    def summary(self, game_id: int) -> Summary:
        """Raises `NoSuchGame`."""
        with self.reading() as connection:
            return find_summary(connection, game_id)

    def games(self, before: int, limit: int) -> list[tuple[int, Summary]]:
        with self.reading() as connection:
            return list(rows.read_summaries(connection, before, limit))

    def count(self) -> int:
        with self.reading() as connection:
            return rows.read_head(connection).games

    def faces(self) -> Counts:
        with self.reading() as connection:
            return rows.read_head(connection).faces

    def wins(self) -> list[dict[str, Any]]:
        """Those who have finished a game, the most wins first."""
        query = "SELECT name, played, wins, computer FROM players ORDER BY wins DESC, played DESC LIMIT ?"
        with self.reading() as connection:
            return [
                {"name": _text(name), "played": played, "wins": wins, "computer": bool(computer)}
                for name, played, wins, computer in connection.execute(query, (MAX_PLAYERS_SHOWN,))
                if played
            ]

    def names(self) -> list[str]:
        """The people who have sat at the table, the latest first."""
        query = "SELECT name FROM players WHERE computer = 0 ORDER BY last_game DESC LIMIT ?"
        with self.reading() as connection:
            return [_text(name) for (name,) in connection.execute(query, (MAX_PLAYERS_SHOWN,))]


def find_summary(connection: sqlite3.Connection, game_id: int) -> Summary:
    summary = rows.read_summary(connection, game_id) if 0 < game_id < 1 << 32 else None
    if summary is None:
        raise NoSuchGame(game_id)
    return summary


def read_game(connection: sqlite3.Connection, game_id: int) -> StoredGame:
    summary = find_summary(connection, game_id)
    return StoredGame(game_id, summary, rows.read_lines(connection, game_id, summary))


def _text(name: bytes) -> str:
    return name.decode(errors="replace")
