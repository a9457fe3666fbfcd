"""What the writer knows of the camera: the tray as it lies, and the pictures of the latest throws."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from engine.dice import Dice
from pi_table.camera.worker import TrayView
from vision.events import Event, Status, Throw
from vision.reading import Image, Reading

PICTURES_KEPT = 6
"""Enough for the last player's turn and this one's, which is as far back as people mend."""


@dataclass(frozen=True, eq=False)
class ThrowPicture:
    dice: Dice
    image: Image
    reading: Reading


class RecentThrows:
    def __init__(self) -> None:
        self.tray = TrayView(Status())
        self._recent: deque[ThrowPicture] = deque(maxlen=PICTURES_KEPT)
        self._throws = 0
        self._latest_throw: dict[str, Any] | None = None

    def add(self, event: Event, image: Image) -> None:
        self._recent.appendleft(ThrowPicture(event.dice, image, event.reading))
        if isinstance(event, Throw):
            self._throws += 1
            self._latest_throw = {"id": self._throws, "dice": list(event.dice), "sure": event.sure}

    def of(self, dice: Dice) -> ThrowPicture | None:
        """The latest picture that was read as these dice."""
        return next((sighting for sighting in self._recent if sighting.dice == dice), None)

    def to_json(self) -> dict[str, Any]:
        return {
            "dice": list(self.tray.dice),
            "sure": self.tray.sure,
            "missing": self.tray.status.missing,
            "turn_back": list(self.tray.status.turn_back),
            "test_throw": self._latest_throw,
        }
