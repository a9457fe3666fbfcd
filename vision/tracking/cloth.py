"""The tray as it looks under the dice, so that a print on it is never taken for one."""

from collections.abc import Iterable

import numpy as np

from vision.colours import difference
from vision.reading import Die, Image
from vision.tracking.motion import Motion
from vision.tracking.thumbnails import likeness


class Cloth:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._thumbnail: Image = motion.thumbnail

    def learn(self, dice: Iterable[Die]) -> None:
        """Take the tray as it is now, at rest and with no hand in view, except where these dice lie."""
        hidden = np.zeros(self._thumbnail.shape[:2], bool)
        for die in dice:
            hidden[self._motion.box(die, 1)] = True
        self._thumbnail = np.where(hidden[..., None], self._thumbnail, self._motion.thumbnail)

    def shows(self, die: Die) -> bool:
        """Whether what was read as this die is part of the cloth."""
        now, then = self._motion.patch(die, 1), self._motion.patch(die, of=self._thumbnail)
        # The edge of a shadow makes two patches alike whatever lies under it, so their colours must agree too.
        colours = (patch.mean(axis=(0, 1)) for patch in (self._motion.patch(die), then))
        return likeness(now, then) > 0.9 and difference(*colours) < 0.04
