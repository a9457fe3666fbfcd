"""Time, passed in. A clock is a function that gives monotonic seconds; the real one is `time.monotonic`."""

from collections.abc import Callable

Clock = Callable[[], float]
