"""The one queue through which the camera, the buttons and HTTP reach the writer."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from engine.errors import IllegalAction


@dataclass(frozen=True, eq=False)
class Job:
    """Work for the writer. `at` is when it happened: a request's arrival, or a press's electrical edge."""

    at: float
    work: Callable[[], Any]
    races: bool = False
    """Whether it bids for the shop, and so must not overtake a buzzer that was pressed before it."""
    done: "Future[Any]" = field(default_factory=Future)


class Inbox:
    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self._lock = threading.Lock()
        self._woken = threading.Event()
        self._closed = False

    def put(self, job: Job) -> Job:
        with self._lock:
            if self._closed:
                job.done.set_exception(_shutting_down())
            else:
                self._jobs.append(job)
        self.wake()
        return job

    def take(self, arrived_by: float, race_open_until: float) -> Job | None:
        """The earliest job, passing over bids that are later than a buzzer's press that is still uncertain."""
        with self._lock:
            ready = (job for job in self._jobs if job.at <= arrived_by and not (job.races and job.at > race_open_until))
            job = min(ready, key=lambda job: job.at, default=None)
            if job:
                self._jobs.remove(job)
            return job

    def wake(self) -> None:
        self._woken.set()

    def sleep(self, seconds: float) -> None:
        """Wait until woken, or for this long."""
        self._woken.wait(seconds)
        self._woken.clear()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            jobs, self._jobs = self._jobs, []
        for job in jobs:
            job.done.set_exception(_shutting_down())


def _shutting_down() -> IllegalAction:
    return IllegalAction("busy", "The table is shutting down.")
