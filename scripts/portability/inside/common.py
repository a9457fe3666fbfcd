"""Commands, waiting, and a screen that talks to the table."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.request import ProxyHandler, Request, build_opener

PATIENCE_SECONDS = 900  # Emulation on a busy machine is slow.
_Found = TypeVar("_Found")


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Not true: {what}")


def run(*words: str | Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        words, env=os.environ | (env or {}), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    expect(done.returncode == 0, f"{shlex.join(map(str, words))} succeeds; it said:\n{done.stdout[-3000:]}")
    return done.stdout.strip()


def wait_for(look: Callable[[], _Found | None], what: str, every_seconds: float = 2.0) -> _Found:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up:
        with suppress(OSError):
            if found := look():
                return found
        time.sleep(every_seconds)
    sys.exit(f"Never true: {what}")


def announced_port(output: str) -> int | None:
    """The port that a table has picked, from what it printed."""
    found = re.search(r"open http://127\.0\.0\.1:(\d+)/", output)
    return int(found[1]) if found else None


@dataclass
class TableClient:
    """A browser with its cookie."""

    host: str
    port: int
    cookie: str = ""

    def fetch(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> tuple[str, bytes]:
        """The answer's type and content."""
        request = Request(f"http://{self.host}:{self.port}{path}", body, {"Cookie": self.cookie, **(headers or {})})
        with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
            self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
            return response.headers.get_content_type(), response.read()

    def ask(self, route: str, body: object = None, headers: dict[str, str] | None = None) -> Any:
        """A GET, or with a body a POST, under /api."""
        sent = None if body is None else json.dumps(body).encode()
        return json.loads(self.fetch(f"/api/{route}", sent, {"Content-Type": "application/json", **(headers or {})})[1])

    def act(self, kind: str, **fields: object) -> Any:
        return self.ask("actions", {"type": kind, **fields})

    def play_into_a_turn(self, *players: str) -> None:
        """The opening, a turn that scores 5, and one throw of the next."""
        self.act("new", players=players)
        for dice in ([3, 4, 5, 6, 6], [1, 1, 2, 3, 4], [5, 5, 5, 1, 2]):
            self.act("throw", dice=dice)
        self.act("stand")
        self.act("throw", dice=[1, 2, 3, 6, 6])

    def expect_that_turn(self) -> None:
        state = self.ask("state")
        found = (sorted(state["scores"]), sorted(state["hand"]))
        expect(found == ([0, 5], [1, 2, 3, 6, 6]), f"the game goes on in mid-turn, and not from {found}")
