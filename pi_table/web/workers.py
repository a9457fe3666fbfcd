"""The server's threads."""

import threading

from waitress.task import ThreadedTaskDispatcher


class Workers(ThreadedTaskDispatcher):
    """Gives each request to the thread that worked last, where waitress would take them all in turn.

    A thread keeps the stack and the scraps of heap of the largest request that it has served. Taken in turn, eighty
    threads go on growing for hours; this way the few that are needed are soon as large as they will get.
    """

    def __init__(self, count: int) -> None:
        super().__init__()
        self.queue_cv = _NewestFirst(self.lock)
        self.set_thread_count(count)


class _NewestFirst(threading.Condition):
    def __init__(self, lock: threading.Lock) -> None:
        super().__init__(lock)
        self._shared = lock
        self._idle: list[threading.Condition] = []

    def wait(self, timeout: float | None = None) -> bool:
        self._idle.append(own := threading.Condition(self._shared))
        if not (woken := own.wait(timeout)) and own in self._idle:
            self._idle.remove(own)
        return woken

    def notify(self, n: int = 1) -> None:
        for _ in range(min(n, len(self._idle))):
            self._idle.pop().notify()

    def notify_all(self) -> None:
        self.notify(len(self._idle))
