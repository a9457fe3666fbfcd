"""One picture at several sizes."""

import math
from collections.abc import Callable, Sequence

import cv2

from vision.colours import Floats, body_colours
from vision.reader.inputs import cut_along, halved
from vision.reader.place import Place
from vision.reading import Image


class Pyramid:
    """Level n is the picture made 2**n times smaller, when it is first needed.

    If `whole` is given, `picture` is level 1, and `whole` makes level 0. Only small dice need that.
    """

    def __init__(self, picture: Image, whole: Callable[[], Image] | None = None) -> None:
        first = 1 if whole else 0
        self._levels, self._whole = {first: picture}, whole
        self.height: int = picture.shape[0] * 2**first
        self.width: int = picture.shape[1] * 2**first
        self.top = int(math.log2(min(self.height, self.width)))

    def __getitem__(self, level: int) -> Image:
        if level not in self._levels:
            self._levels[level] = self._whole() if self._whole and not level else halved(self[level - 1])
        return self._levels[level]

    def colours(self, places: Sequence[Place]) -> Floats:
        """The colour between the pips at each place, from the largest level that has been made."""
        level = min(self._levels)
        return body_colours(self[level], [Place(*(n / 2**level for n in (p.x, p.y, p.size))) for p in places])

    def level_for(self, step: float) -> int:
        """The smallest level that still has a pixel for every `step` pixels of the picture."""
        return min(self.top, int(math.log2(max(step, 1))))

    def reduced(self, step: float) -> Image:
        """The picture made `step` times smaller."""
        level = self.level_for(step)
        scale = 2**level / step
        return self[level] if scale == 1 else cv2.resize(self[level], None, fx=scale, fy=scale)

    def crop(self, place: Place, face_px: int) -> Image:
        """The crop in which the face at `place` is upright and `face_px` wide."""
        level = self.level_for(place.size / face_px)
        scale = 0.5**level
        step = place.size / face_px * scale
        cos, sin = math.cos(place.angle) * step, math.sin(place.angle) * step
        return cut_along(
            self[level], (place.x + 0.5) * scale - 0.5, (place.y + 0.5) * scale - 0.5, (cos, -sin, sin, cos)
        )
