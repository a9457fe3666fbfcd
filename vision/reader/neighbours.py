"""What the plain dice in a picture say about the rest of it."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from vision.colours import body_colours, difference
from vision.reader.classifier import Face
from vision.reader.place import Place, PlaceIndex
from vision.reader.selection import CLEAR, SURELY_ABSENT
from vision.reading import Die, Image

SAME_MAKE, SAME_CLOTH = 0.12, 0.06
"""Differences of colour."""
PRIOR_BESIDE, PRIOR_OF_A_HINT = 0.5, 0.8
"""What stands for the finder's chance at a place that it did not propose."""
STAIN_ODDS = 0.1


def _plain(faces: Sequence[Face]) -> list[Place]:
    return [face.place for face in faces if face.confidence > CLEAR]


def _sides(place: Place) -> list[Place]:
    steps = (cmath.rect(place.size, place.angle + side * math.pi / 2) for side in range(4))
    return [Place(place.x + step.real, place.y + step.imag, place.size, place.angle, PRIOR_BESIDE) for step in steps]


def beside(image: Image, faces: Sequence[Face]) -> list[Place]:
    """Where a die's colour goes on past its edge. In a tight row of one make, the finder can run two dice together."""
    dice = _plain(faces)
    if not dice:
        return []
    around = [_sides(die) for die in dice]
    colours = body_colours(image, [place for die, sides in zip(dice, around, strict=True) for place in (die, *sides)])
    taken = PlaceIndex((die, die) for die in dice)
    for sides, (own, *others) in zip(around, colours.reshape(-1, 5, 3), strict=True):
        for side, colour in zip(sides, others, strict=True):
            alike = 0 < side.x < image.shape[1] and 0 < side.y < image.shape[0] and difference(own, colour) < SAME_MAKE
            if alike and all(side.distance(other) > 0.6 * other.size for other in taken.near(side)):
                taken.add(side, side)
    return taken.items[len(dice) :]


def resized(faces: Sequence[Face]) -> list[Place]:
    """Each doubtful 1 at the size of the plain dice. One pip, and most of all a large one, hides its die's size."""
    sizes = [die.size for die in _plain(faces)]
    ones = [face.place for face in faces if face.value == 1 and face.confidence <= CLEAR and sizes]
    nearest = [(one, min(sizes, key=lambda size: abs(size - one.size))) for one in ones]
    return [replace(one, size=size) for one, size in nearest if 1.15 < max(size / one.size, one.size / size) < 2.2]


def hinted(hints: Sequence[Die], faces: Sequence[Face]) -> list[Place]:
    """The hints at which no plain die has been found, at the size of those that have."""
    dice = _plain(faces)
    places = (Place(hint.x, hint.y, dice[0].size if dice else hint.size, prior=PRIOR_OF_A_HINT) for hint in hints)
    return [place for place in places if all(place.distance(die) > 0.8 * die.size for die in dice)]


def without_stains(image: Image, faces: Sequence[Face]) -> list[Face]:
    """The faces, with less belief in those that have the colour of the cloth around them and of no plain die."""
    dice = _plain(faces)
    if not dice:
        return list(faces)
    makes = body_colours(image, dice)

    def is_stain(face: Face) -> bool:
        own, *around = body_colours(image, [face.place, *_sides(face.place)])
        on_cloth = sum(difference(own, colour) < SAME_CLOTH for colour in around) >= 3
        return on_cloth and all(difference(own, make) > SAME_MAKE for make in makes)

    doubtful = {face for face in faces if face.presence > SURELY_ABSENT and face.confidence <= CLEAR}
    return [face.weighed(STAIN_ODDS) if face in doubtful and is_stain(face) else face for face in faces]
