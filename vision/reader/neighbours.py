"""What the plain dice in a picture say about the rest of it."""

import cmath
import math
from collections.abc import Sequence

from vision.colours import Floats, difference
from vision.reader.classifier import STRONG_PRIOR, Face
from vision.reader.place import Place, PlaceIndex
from vision.reader.pyramid import Pyramid
from vision.reader.selection import CLEAR, PRESENT, SAME_SIZE, SURE_VALUE, SURELY_ABSENT, SURELY_PRESENT
from vision.reading import Die

SAME_MAKE = 0.12
"""A difference of colour."""
PRIOR_BESIDE, PRIOR_OF_A_HINT = 0.45, 0.65
"""What stands for the finder's chance at a place that it did not propose."""
ALIKE_ODDS, ROW_ODDS = 6, 10
OTHER_SIZE = 1.8
"""Things that are spread over a table, and seen at a slant, differ in size by up to so many times."""
OTHER_LIGHT = 2.5
"""One that stands on edge gets up to so many times less light than one that lies flat."""
MOST_ODDS = 3
PLAIN_PIPS = 0.98
"""The chance of a value. The pips of a domino read so well, and the specks of a cloth do not."""
WORTH_WEIGHING = 0.005
MOST_MODELS = 24
"""Of the clear dice that a doubtful face is compared with."""


def _plain(faces: Sequence[Face]) -> list[Place]:
    return [face.place for face in faces if face.confidence > CLEAR]


def _sides(place: Place, reach: float = 1) -> list[Place]:
    steps = (cmath.rect(place.size * reach, place.angle + side * math.pi / 2) for side in range(4))
    return [Place(place.x + step.real, place.y + step.imag, place.size, place.angle, PRIOR_BESIDE) for step in steps]


def beside(pyramid: Pyramid, faces: Sequence[Face], older: Sequence[Face] = ()) -> list[Place]:
    """Where a die's colour goes on past its edge. In a tight row of one make, the finder can run two dice together.

    The sides of the `older` faces have been looked at before.
    """
    dice = [face.place for face in faces if face.confidence > SURELY_PRESENT]
    if not dice:
        return []
    around = [_sides(die) for die in dice]
    colours = pyramid.colours([place for die, sides in zip(dice, around, strict=True) for place in (die, *sides)])
    known = dice + [face.place for face in older if face.confidence > SURELY_PRESENT]
    taken = PlaceIndex((die, die) for die in known)
    for sides, (own, *others) in zip(around, colours.reshape(-1, 5, 3), strict=True):
        alike = [side for side, colour in zip(sides, others, strict=True) if difference(own, colour) < SAME_MAKE]
        free = [side for side in alike if all(side.distance(other) > 0.6 * other.size for other in taken.near(side))]
        for side in free if len(free) < 3 else ():  # Or else it is the colour of the cloth.
            if 0 < side.x < pyramid.width and 0 < side.y < pyramid.height:
                taken.add(side, side)
    return taken.items[len(known) :]


def astride(faces: Sequence[Face], expected: int | None) -> list[Place]:
    """If dice are lacking: half a side from each face with no plain value, which may lie across two that touch."""
    if len(_plain(faces)) >= (expected or 0):
        return []
    unclear = (face.place for face in faces if face.presence > PRESENT and face.value_chance < CLEAR)
    return [side for place in unclear for side in _sides(place, 0.45)]


def hinted(hints: Sequence[Die], faces: Sequence[Face]) -> list[Place]:
    """The hints at which no plain die has been found, at the size of those that have.

    So is a place of which the finder was sure at another size: a die with its shadow can seem much larger.
    """
    dice = _plain(faces)
    size = dice[0].size if dice else 0
    refused = (face.place for face in faces if face.place.prior > STRONG_PRIOR and face.presence < SURELY_PRESENT)
    wanted: list[Die | Place] = [*hints, *(one for one in refused if size * SAME_SIZE < one.size < size * 2)]
    places = (Place(hint.x, hint.y, size or hint.size, prior=PRIOR_OF_A_HINT) for hint in wanted)
    return [place for place in places if all(place.distance(die) > 0.8 * die.size for die in dice)]


def by_lookalikes(pyramid: Pyramid, faces: Sequence[Face]) -> list[Face]:
    """The faces, with less belief in those that are like things which show pips and are no dice, such as dominoes."""
    likely = PlaceIndex((face.place, face) for face in faces if face.presence > SURELY_ABSENT)
    refused = PlaceIndex[Place]()
    for face in faces:
        if face.presence <= SURELY_ABSENT and face.value > 1 and face.value_chance > PLAIN_PIPS:
            here, dice = face.place, (other.place for other in likely.near(face.place) if other.presence > PRESENT)
            if all(here.distance(die) > 1.2 * die.size for die in dice) and all(
                here.distance(other) > here.size / 2 for other in refused.near(here)
            ):
                refused.add(here, here)
    if not (models := refused.items[:MOST_MODELS]) or not likely.items:
        return list(faces)
    colours = pyramid.colours([*models, *(face.place for face in likely.items)])
    weighed = {}
    for face, own in zip(likely.items, colours[len(models) :], strict=True):
        alike = sum(
            1 / OTHER_SIZE < model.size / face.place.size < OTHER_SIZE and _alike_in_any_light(own, colour)
            for model, colour in zip(models, colours, strict=False)
        )
        # In such company even a plain face is in doubt. But it stays listed, as a die may lie among dominoes.
        odds = face.presence / max(1 - face.presence, 1e-9)
        weighed[face] = face.weighed(min(ALIKE_ODDS ** -min(alike, 2), MOST_ODDS / odds if alike > 1 else 1))
    return [weighed.get(face, face) for face in faces]


def _alike_in_any_light(one: Floats, other: Floats) -> bool:
    gain = min(max((one.sum() + 1) / (other.sum() + 1), 1 / OTHER_LIGHT), OTHER_LIGHT)
    return difference(one, other * gain) < SAME_MAKE


def by_likeness(pyramid: Pyramid, faces: Sequence[Face]) -> list[Face]:
    """The faces, with more belief in those that show a clear value and have the colour and the size of other dice.

    Dice that lie side by side look like a domino to the networks, so each such neighbour counts once more.
    """
    readable = [face for face in faces if face.presence > WORTH_WEIGHING and face.value_chance > SURE_VALUE]
    doubtful = [face for face in readable if face.presence < CLEAR]
    if not doubtful:
        return list(faces)
    colours = dict(zip(readable, pyramid.colours([face.place for face in readable]), strict=True))
    clear = [face for face in readable if face.confidence > CLEAR][:MOST_MODELS]
    index = PlaceIndex((face.place, face) for face in readable)

    def alike(one: Face, other: Face) -> bool:
        ratio = one.place.size / other.place.size
        return 1 / SAME_SIZE < ratio < SAME_SIZE and difference(colours[one], colours[other]) < SAME_MAKE

    def evidence(face: Face) -> float:
        twins = [other.place for other in index.near(face.place) if alike(face, other)]
        in_row = sum(any(side.distance(twin) < 0.25 * twin.size for twin in twins) for side in _sides(face.place))
        return float(ALIKE_ODDS ** any(alike(face, die) for die in clear) * ROW_ODDS**in_row)

    weighed = {face: face.weighed(evidence(face)) for face in doubtful}
    return [weighed.get(face, face) for face in faces]
