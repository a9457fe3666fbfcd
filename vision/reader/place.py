"""A place where a face may lie, and what a network makes of the crop there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.reader.inputs import Floats, crop_input, cut, turned
from vision.reader.network import Network
from vision.reader.pyramid import Pyramid

BATCH = 16
"""At most this many crops go through a network at once, which bounds its memory."""


@dataclass(frozen=True)
class Place:
    """Where a face may lie. `promise` is the chance that the finder gave it."""

    x: float
    y: float
    size: float
    angle: float = 0
    promise: float = 1

    def distance(self, other: "Place") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)


def answers_at(network: Network, pyramid: Pyramid, places: Sequence[Place], face_px: int) -> Floats:
    """A row for each place, from a crop in which its face is `face_px` wide."""
    crops = []
    for place in places:
        step = place.size / face_px
        level = pyramid.level_for(step)
        centre = (np.array([place.x, place.y]) + 0.5) / 2**level - 0.5
        crops.append(cut(pyramid[level], centre, turned(place.angle) * (step / 2**level)))
    planes = crop_input(np.array(crops), face_px)
    answers = [network(planes[first : first + BATCH]) for first in range(0, len(crops), BATCH)]
    return np.concatenate(answers).reshape(len(crops), -1)
