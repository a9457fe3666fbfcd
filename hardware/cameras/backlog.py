"""The frames that wait for a busy reader."""

from hardware.cameras.camera import Frame

MOST_BYTES = 32 << 20
MOST_FRAMES = 16
"""This bounds the work by which the reader can be behind."""
MOST_SECONDS = 6.0
"""Longer than a slow Pi is ever behind. To drop the oldest frames sooner would leave a gap that can hide a throw."""


class Backlog:
    """Reading the dice takes a Pi several frames, in which the next roll may pass. So a few frames wait.

    When there are too many they are thinned evenly. The newest is always kept.
    """

    def __init__(self) -> None:
        self._waiting: list[tuple[Frame, int]] = []

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def put(self, frame: Frame, run: int) -> None:
        waiting = [entry for entry in self._waiting if frame.t - entry[0].t <= MOST_SECONDS] + [(frame, run)]
        while len(waiting) > min(max(2, MOST_BYTES // frame.image.nbytes), MOST_FRAMES):
            # The frame whose loss leaves the smallest gap.
            del waiting[min(range(1, len(waiting) - 1), key=lambda n: waiting[n + 1][0].t - waiting[n - 1][0].t)]
        self._waiting = waiting

    def take(self) -> tuple[Frame, int] | None:
        return self._waiting.pop(0) if self._waiting else None

    def clear(self) -> None:
        self._waiting.clear()
