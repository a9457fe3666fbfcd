"""The date for the history. A Pi has no clock that runs while it is off, so an owner's screen may know better."""

import ctypes
import sys
import time
from collections.abc import Callable

from pi_table.clock import Clock

CLOSE_ENOUGH_SECONDS = 60
_YEAR_2200 = 7_258_118_400
_TIME_ERROR = 5  # What adjtimex returns until a time server has set the clock.


def clock_is_set() -> bool:
    """Whether the system's own date can be trusted. Only Linux runs on machines with no clock."""
    if sys.platform != "linux":
        return True
    only_ask = ctypes.create_string_buffer(512)  # A `struct timex` full of zeros changes nothing.
    return ctypes.CDLL(None).adjtimex(only_ask) not in (_TIME_ERROR, -1)


class Calendar:
    """Never sets the system's clock, and forgets what it has heard when the table stops."""

    def __init__(
        self,
        clock: Clock = time.monotonic,
        system_time: Callable[[], float] = time.time,
        is_set: Callable[[], bool] = clock_is_set,
    ) -> None:
        self._clock, self._system_time, self._is_set = clock, system_time, is_set
        self._screen_offset: float | None = None

    def now(self) -> float:
        """Unix time."""
        offset = self._screen_offset
        return self._system_time() if offset is None or self._is_set() else self._clock() + offset

    def hear(self, screen_time: float) -> None:
        """Take a screen's Unix time. A Pi goes on from the time at which it stopped, so an earlier one is wrong."""
        lead = screen_time - self._system_time()
        if lead >= -CLOSE_ENOUGH_SECONDS and screen_time < _YEAR_2200:
            self._screen_offset = screen_time - self._clock() if lead > CLOSE_ENOUGH_SECONDS else None
