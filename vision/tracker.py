"""Timed frames in, throws out."""

from typing import Any

from vision.events import Event, Expectation, Region, Status
from vision.reading import Image, Reading


class Tracker:
    """Follows the dice in a tray from rest to rest."""

    def __init__(self, reader: Any = None, *, count: int = 5) -> None:
        self.region: Region | None = None
        self.expect = Expectation()
        self._reader = reader
        self._count = count

    @property
    def reading(self) -> Reading | None:
        """The latest reading at rest, in the coordinates of the whole picture."""
        return None

    @property
    def status(self) -> Status:
        """What the screen may say between throws."""
        return Status()

    def feed(self, image: Image, t: float) -> list[Event]:
        """Take the frame of time `t`, in seconds."""
        return []

    def knock(self, t: float) -> None:
        """The vibration sensor fired at time `t`, on the clock of the frames."""

    def reset(self) -> None:
        """Forget the tray: whatever lies there at the next rest is no throw."""
