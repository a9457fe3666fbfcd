"""The pictures of the latest throws, for questions and for reports of a misreading."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from engine.dice import Dice
from vision.events import Event, Throw
from vision.reading import Image, Reading

PICTURES_KEPT = 6
"""Enough for the last player's turn and this one's, which is as far back as people fix."""


@dataclass(frozen=True, eq=False)
class ThrowPicture:
    dice: Dice
    image: Image
    reading: Reading


class RecentThrows:
    def __init__(self) -> None:
        self._recent: deque[ThrowPicture] = deque(maxlen=PICTURES_KEPT)
        self._throws = 0
        self.latest_throw: dict[str, Any] | None = None

    def add(self, event: Event, image: Image) -> None:
        self._recent.appendleft(ThrowPicture(event.dice, image, event.reading))
        if isinstance(event, Throw):
            self._throws += 1
            self.latest_throw = {"id": self._throws, "dice": list(event.dice), "sure": event.sure}

    def of(self, dice: Dice) -> ThrowPicture | None:
        """The latest picture that was read as these dice."""
        return next((picture for picture in self._recent if picture.dice == dice), None)
