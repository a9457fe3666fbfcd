"""Lets many screens come and go, stalls some, and times how soon the live ones get the next state."""

import argparse
import socket
import struct
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from scripts.trials.endurance.client import Failure, Screen, ask
from scripts.trials.endurance.player import random_action
from scripts.trials.endurance.process import TableProcess, usage

LIVE_SCREENS = 20
STALLED_SCREENS = 5
LIMIT_SECONDS = 1.0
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screens", type=int, default=200)
    args = parser.parse_args()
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


def _report(when: str, seconds: list[float]) -> None:
    figures = f"median {median(seconds) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms of {len(seconds)} actions"
    print(f"{when}, all {LIVE_SCREENS} live screens had the state in: {figures}", flush=True)
    if max(seconds) > LIMIT_SECONDS:
        raise Failure(f"a screen waited over {LIMIT_SECONDS} s")


if __name__ == "__main__":
    main()
