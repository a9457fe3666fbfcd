"""The server's threads."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

_log = logging.getLogger(__name__)


class Workers:
    """A fixed number of threads. Each task goes to the one that worked last, where other pools take them in turn.

    A thread keeps the stack and the scraps of heap of the largest request that it has served. Taken in turn, eighty
    threads go on growing for hours; this way the few that are needed are soon as large as they will get.
    """

    def __init__(self, count: int, name: str) -> None:
        self._lock = threading.Lock()
        self._tasks: deque[Callable[[], None]] = deque()
        self._idle: list[threading.Condition] = []
        self._closed = False
        self._threads = [threading.Thread(target=self._work, name=name, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    def submit(self, task: Callable[[], None]) -> None:
        with self._lock:
            self._tasks.append(task)
            if self._idle:
                self._idle.pop().notify()

    def close(self, patience_seconds: float) -> None:
        """Drop the tasks that have not begun, and wait for the others."""
        with self._lock:
            self._closed = True
            for woken in self._idle:
                woken.notify()
        deadline = time.monotonic() + patience_seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self) -> None:
        woken = threading.Condition(self._lock)
        while True:
            with self._lock:
                while not (self._tasks or self._closed):
                    self._idle.append(woken)
                    woken.wait()
                if self._closed:
                    return
                task = self._tasks.popleft()
            try:
                task()
            except Exception:
                _log.exception("A request could not be served")
