"""Times actions while many screens come and go, while some stall, and while a crowd asks for exports."""

import argparse
import multiprocessing
import socket
import struct
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from pi_table.store import Store
from scripts.trials.endurance.client import HOST, Failure, Screen, ask
from scripts.trials.endurance.player import random_action
from scripts.trials.endurance.process import TableProcess, usage
from scripts.trials.endurance.scaling import add_games, long_game, stored_game, whole_games

LIVE_SCREENS = 20
STALLED_SCREENS = 5
LIMIT_SECONDS = 1.0
CROWD_LIMIT_SECONDS = 0.2
LIMIT_MB = 250
LONG_GAME_ACTIONS = 20_000
ACTIONS_TO_STALL = 2500
"""Their states are more than the system's and the server's buffers hold together."""


def come_and_go(port: int, count: int, each_second: float) -> None:
    """Every other screen closes politely; the rest reset their connection, as a killed browser does."""
    start = time.monotonic()
    for number in range(count):
        time.sleep(max(0, start + number / each_second - time.monotonic()))
        with closing(Screen(port)) as screen:
            next(screen.states())
            if number % 2:
                screen.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def delays(port: int, screens: int, actions: int) -> list[float]:
    """For each of a game's actions, the seconds from sending it until the last of these screens has its state."""
    random, game, seconds = Random(1), None, []
    with ExitStack() as stack:
        live = [stack.enter_context(closing(Screen(port))) for _ in range(screens)]
        for _ in range(actions):
            action, game = random_action(game, random)
            sent = time.monotonic()
            revision = ask(port, "/api/actions", action)["revision"]
            for screen in live:
                screen.wait_for(revision)
            seconds.append(time.monotonic() - sent)
    return seconds


def beside_a_crowd(port: int, pid: int, paths: list[str]) -> tuple[list[float], float]:
    """Unpaired screens ask for these all at once. Gives each action's seconds meanwhile, and the most memory in MB."""
    random, game, memory_mb = Random(2), None, 0.0
    seconds: list[float] = []
    # In a process of its own, so that its work is not counted as the table's.
    crowd = multiprocessing.get_context("forkserver").Process(target=_ask_at_once, args=(port, paths), daemon=True)
    crowd.start()
    while crowd.is_alive():
        action, game = random_action(game, random)
        sent = time.monotonic()
        ask(port, "/api/actions", action)
        seconds.append(time.monotonic() - sent)
        memory_mb = max(memory_mb, usage(pid).memory_mb)
        crowd.join(0.02)
    if crowd.exitcode:
        raise Failure("somebody in the crowd got no answer")
    return seconds, memory_mb


def _ask_at_once(port: int, paths: list[str]) -> None:
    with ExitStack() as stack:
        crowd = [stack.enter_context(closing(HTTPConnection(HOST, port, timeout=600))) for _ in paths]
        for screen, path in zip(crowd, paths, strict=True):
            screen.request("GET", path, headers={"X-Forwarded-For": "192.0.2.7"})
        for screen, path in zip(crowd, paths, strict=True):
            response = screen.getresponse()
            if not response.read() or response.status != 200:
                raise Failure(f"{path} answered {response.status}")


def crowd_trial(screens: int) -> None:
    with TemporaryDirectory() as name:
        with Store(Path(name) / "data") as store:
            add_games(store, [stored_game(long_game(LONG_GAME_ACTIONS)), *whole_games(screens)])
        forms = ("", ".csv", ".csv?lang=ru", ".jsonl")
        crowds = {
            f"a game of {LONG_GAME_ACTIONS:,} actions": [f"/api/games/1{forms[n % 4]}" for n in range(screens)],
            "a game each, or its review": [f"/api/games/{n + 2}{(*forms, '/review')[n % 5]}" for n in range(screens)],
        }
        with TableProcess(Path(name)) as table:
            print(f"With no crowd: {_figures(delays(table.port(), 0, 200))}", flush=True)
            for what, paths in crowds.items():
                seconds, memory_mb = beside_a_crowd(table.port(), table.pid, paths)
                print(f"While {screens} ask for {what}: {_figures(seconds)}; {memory_mb:.0f} MB at most", flush=True)
                if max(seconds) > CROWD_LIMIT_SECONDS or memory_mb > LIMIT_MB:
                    raise Failure(f"an action waited over {CROWD_LIMIT_SECONDS} s, or memory passed {LIMIT_MB} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screens", type=int, default=200)
    parser.add_argument("--crowd-only", action="store_true", help="only the part with the exports")
    args = parser.parse_args()
    crowd_trial(args.screens)
    if args.crowd_only:
        return
    with TemporaryDirectory() as folder, TableProcess(Path(folder)) as table:
        port = table.port()
        print(f"At the start: {usage(table.pid)}")
        _report("Before any screen has gone", delays(port, LIVE_SCREENS, 50))
        come_and_go(port, args.screens, each_second=20)
        _report(f"After {args.screens} came and went at 20 a second", delays(port, LIVE_SCREENS, 50))
        come_and_go(port, args.screens, each_second=float("inf"))
        _report(f"After {args.screens} more with no pause", delays(port, LIVE_SCREENS, 50))
        with ExitStack() as stack:
            for _ in range(STALLED_SCREENS):
                stack.enter_context(closing(Screen(port, buffer_bytes=1024)))
            _report(f"Beside {STALLED_SCREENS} that read nothing", delays(port, LIVE_SCREENS, ACTIONS_TO_STALL))
        time.sleep(1)
        print(f"At the end: {usage(table.pid)}")


def _figures(seconds: list[float]) -> str:
    return f"median {median(seconds) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms of {len(seconds)} actions"


def _report(when: str, seconds: list[float]) -> None:
    print(f"{when}, all {LIVE_SCREENS} live screens had the state in: {_figures(seconds)}", flush=True)
    if max(seconds) > LIMIT_SECONDS:
        raise Failure(f"a screen waited over {LIMIT_SECONDS} s")


if __name__ == "__main__":
    main()
