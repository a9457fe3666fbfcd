"""Small things that were seen to move with no hand at them."""

import math
from dataclasses import dataclass

import numpy as np

from vision.colours import Palette
from vision.reading import Die, Image, Mask


@dataclass(frozen=True, eq=False)
class Roll:
    """Something that moved in the frame of time `t`, and its box in the picture.

    `box` is the same in the thumbnail, `looks` what the thumbnail showed there, and `new` which of that was not in
    the tray at rest.
    """

    t: float
    left: float
    top: float
    right: float
    bottom: float
    hand_about: bool
    box: tuple[slice, slice]
    looks: Image
    new: Mask

    def distance(self, die: Die) -> float:
        """From the die's centre to the nearest point of the box, in die sizes."""
        across = max(self.left - die.x, die.x - self.right, 0)
        down = max(self.top - die.y, die.y - self.bottom, 0)
        return math.hypot(across, down) / die.size

    def reach(self, die: Die) -> float:
        """From the die's centre to the middle of the box, in die sizes."""
        return math.hypot((self.left + self.right) / 2 - die.x, (self.top + self.bottom) / 2 - die.y) / die.size

    def side(self, die: Die) -> float:
        """The longer side of the box, in die sizes."""
        return max(self.right - self.left, self.bottom - self.top) / die.size

    def showed(self, palette: Palette, apart_from: Mask | None = None) -> int:
        """How many pixels of it had these colours, outside a mask of the whole thumbnail."""
        counted = self.new if apart_from is None else self.new & ~apart_from[self.box]
        return int(np.count_nonzero(palette.matches(self.looks) & counted))
