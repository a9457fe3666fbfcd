"""Times starting, acting and the history with few and many stored games, and a short and a very long game."""

import argparse
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from flask.testing import FlaskClient

from engine import parse_action, play
from pi_table.config.config import load_config
from pi_table.store import Store, rows
from pi_table.store.summary import Summary, replay, summarise, to_line
from pi_table.web import create_app
from pi_table.writer.table import Table
from scripts.trials.endurance.client import Failure
from scripts.trials.endurance.player import Json, random_game

HISTORY_ROUTES = ("/api/games", "/api/games/1", "/api/names", "/api/fairness")


def whole_games(count: int) -> list[tuple[Summary, list[str]]]:
    """Ten played games over and over, so that the first and the last are the same whatever the count."""
    played = [stored_game([action for action, _ in random_game(Random(seed))]) for seed in range(10)]
    return list(islice(cycle(played), count))


def add_games(store: Store, games: list[tuple[Summary, list[str]]]) -> None:
    """In one write, with their second copies. The last is left on the table."""

    def add(connection: sqlite3.Connection, head: rows.Head) -> rows.Head:
        for summary, lines in games:
            head = replace(head, current=rows.next_game_id(connection))
            head = rows.write_game(connection, head, head.current, summary, lines)
        return head

    store.change_history(add)
    store.catch_up()


def long_game(length: int) -> list[Json]:
    """Each player scores +1 and -1 by turns, so that nobody ever wins."""
    opening = [{"type": "throw", "dice": dice} for dice in ([6, 1, 2, 3, 4], [5, 1, 2, 3, 4])]
    actions: list[Json] = [{"type": "new", "players": ["Anna", "Boris"], "rules": {"shop_seconds": 600}}, *opening]
    game = replay(to_line(parse_action(action)) for action in actions)
    while len(actions) < length:
        state = game.state
        if state.phase == "shop":
            action: Json = {"type": "pass"}
        else:
            action = {"type": "throw", "dice": [1, 1, 4, 5, 6] if state.scores[state.active] else [1, 1, 1, 5, 6]}
        actions.append(action)
        game = play(game, parse_action(action))
    return actions


@contextmanager
def table_on(folder: Path) -> Iterator[FlaskClient]:
    with Store(folder) as store, closing(Table(store, time.monotonic)) as table:
        yield create_app(table, load_config(None)).test_client()


def time_history(folder: Path, games: int) -> dict[str, float]:
    stored = whole_games(games)
    with Store(folder) as store:
        add_games(store, stored)
    times = {"MB on disk": (folder / "table.db").stat().st_size / 1e6, "start, ms": _cpu_ms(lambda: _start(folder), 15)}
    with table_on(folder) as client:
        times["history, ms"] = _cpu_ms(lambda: [_send(client, route) for route in HISTORY_ROUTES], 30)
        actions = [action for action, _ in random_game(Random(0))]
        whole_game = _cpu_ms(lambda: [_send(client, "/api/actions", action) for action in actions], 3)
    return times | {"action, ms": whole_game / len(actions)}


def time_long_game(folder: Path, length: int) -> dict[str, float]:
    stored = stored_game(long_game(length))
    with Store(folder) as store:
        add_games(store, [stored])
    times = {"replay, ms": _cpu_ms(lambda: replay(stored[1]), 5), "start, ms": _cpu_ms(lambda: _start(folder), 5)}
    with table_on(folder) as client:

        def undo_all() -> None:
            while "undo" in _send(client, "/api/actions", {"type": "undo"})["legal"]:
                pass

        return times | {"undo all, ms": _cpu_ms(undo_all, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=f"{__doc__} Times are CPU time, as medians.")
    parser.add_argument("--games", type=int, nargs="+", default=[10, 1000, 10_000])
    parser.add_argument("--actions", type=int, nargs="+", default=[1000, 10_000])
    args = parser.parse_args()
    for unit, sizes, measure in (("games", args.games, time_history), ("actions", args.actions, time_long_game)):
        baseline: dict[str, float] = {}
        for size in sizes:
            with TemporaryDirectory() as folder:
                times = measure(Path(folder), size)
            baseline = baseline or times
            figures = (f"{name} {value:.2f} (x{value / baseline[name]:.2f})" for name, value in times.items())
            print(f"{size:6} {unit}: {'; '.join(figures)}", flush=True)


def stored_game(actions: list[Json]) -> tuple[Summary, list[str]]:
    lines = [to_line(parse_action(action)) for action in actions]
    return summarise(int(time.time()), lines, replay(lines), []), lines


def _start(folder: Path) -> None:
    with table_on(folder) as client:
        _send(client, "/api/state")


def _send(client: FlaskClient, route: str, body: Json | None = None) -> Json:
    response = client.post(route, json=body) if body else client.get(route)
    if response.status_code != 200:
        raise Failure(response.text)
    return dict(response.get_json())


def _cpu_ms(work: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.thread_time()
        work()
        seconds.append(time.thread_time() - start)
    return median(seconds) * 1000


if __name__ == "__main__":
    main()
