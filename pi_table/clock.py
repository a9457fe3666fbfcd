"""Time, passed in. A clock is a function that gives monotonic seconds; the real one is `time.monotonic`."""

from hardware.clock import Clock

__all__ = ["Clock", "ManualClock"]


class ManualClock:
    """A clock that moves only when it is told to, for simulations and tests."""

    def __init__(self, now: float = 1000.0) -> None:
        self.now = now

    def __call__(self) -> float:
        return self.now
