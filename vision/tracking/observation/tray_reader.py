"""Reads the dice of a tray: at the size they are known to have, and in two frames."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from vision.reader.classifier import Face
from vision.reader.reader import Reader
from vision.reading import DOUBTS, Die, Doubt, Image, Reading
from vision.tracking.rest import apart
from vision.tracking.thresholds import THRESHOLDS

_ALWAYS_GOOD_ENOUGH, _TIMES_WORSE = 0.07, 20  # Of the chance that a die is misread.
GUESS = 1  # The value offered for a die of which nothing can be read.


Found = tuple[Die, str | None]
"""A die, with the doubt that falls on it. A doubt that falls on no die is a guessed die."""


class TrayReader:
    """Learns how a flat die leans. With a `die_size`, in pixels, a read is quicker."""

    def __init__(self, reader: Reader | None, count: int) -> None:
        self._reader = reader or Reader()
        self.count = count
        self.die_size: float | None = None
        self._usual_confidence = 0.0
        self._flat: deque[Face] = deque(maxlen=30)

    def forget_the_view(self) -> None:
        """The camera or its region may have changed."""
        self._flat.clear()
        self.die_size = None

    def read(
        self, image: Image, previous: Image | None, known: Sequence[Die], *, any_size: bool, hints: Sequence[Die] = ()
    ) -> list[Found]:
        """Read `image`, and check against the frame before each die that is not among the `known`.

        `any_size` makes no use of the known size. `hints` are places where something has come to lie.
        """
        reading = self._read(image, None if any_size else self.die_size, hints)
        dice = _blame(reading)
        new = [
            die
            for die in reading.dice
            if not any(die.value == old.value and _distance(die, old) < die.size / 4 for old in known)
        ]
        if previous is not None and new:
            again = zip(new, self._reader.look(previous, new), strict=True)
            unsteady = [die for die, other in again if other is not None and other.value != die.value]
            dice = [(die, doubt or ("unsteady" if die in unsteady else None)) for die, doubt in dice]
        return self._doubt_the_worst(_one_face_each(dice))

    def read_near(self, image: Image, places: Sequence[Die], known: Sequence[Die]) -> list[Found]:
        """The dice at these places that are not `known`, whatever their size and whatever else is in the picture."""
        reach = THRESHOLDS.other_size_times * max(place.size for place in places)
        left, top = (max(0, round(min(ends) - reach)) for ends in zip(*((p.x, p.y) for p in places), strict=True))
        right, bottom = (round(max(ends) + reach) for ends in zip(*((p.x, p.y) for p in places), strict=True))
        hints = [replace(place, x=place.x - left, y=place.y - top) for place in places]
        reading = self._reader.weigh(image[top:bottom, left:right], die_size=None, expected=None, hints=hints).reading
        found = [(replace(die, x=die.x + left, y=die.y + top), doubt) for die, doubt in _one_face_each(_blame(reading))]
        return [
            (die, doubt)
            for die, doubt in found
            if any(apart(die, place) < 1 and die.size < 1.5 * reach for place in places)
            and all(apart(die, old) > 0.8 for old in known)
        ]

    def _doubt_the_worst(self, dice: list[Found]) -> list[Found]:
        """Dice of one set in one light read about equally well. One that reads much worse seldom lies flat."""
        if len(dice) >= 3:
            self._usual_confidence = statistics.median(die.confidence for die, _ in dice)
        least = 1 - _ALWAYS_GOOD_ENOUGH - _TIMES_WORSE * (1 - self._usual_confidence)
        return [(die, doubt or ("unclear" if die.confidence < least else None)) for die, doubt in dice]

    def _read(self, image: Image, die_size: float | None, hints: Sequence[Die]) -> Reading:
        verdict = self._reader.weigh(image, die_size=die_size, expected=self.count, known_flat=self._flat, hints=hints)
        # A die that lies still is read many times, and has one say.
        known = [face.place for face in self._flat]
        self._flat += [face for face in verdict.flawless if all(face.place.distance(at) > at.size / 4 for at in known)]
        return verdict.reading


def as_reading(found: Sequence[Found]) -> Reading:
    doubts = (Doubt(doubt if doubt in DOUBTS else "unclear", die.x, die.y, die.size) for die, doubt in found if doubt)
    return Reading(tuple(die for die, _ in found if die.confidence > 0), tuple(doubts))


def _blame(reading: Reading) -> list[Found]:
    dice: list[Found] = [(die, None) for die in reading.dice]
    for doubt in reading.doubts:
        index = min(range(len(dice)), key=lambda index: _distance(dice[index][0], doubt), default=None)
        if index is not None and _distance(dice[index][0], doubt) < 0.5 * dice[index][0].size:
            dice[index] = (dice[index][0], dice[index][1] or doubt.kind)
        elif all(_distance(die, doubt) > die.size for die, _ in dice):
            dice.append((Die(GUESS, doubt.x, doubt.y, max(doubt.size, 8), 0), doubt.kind))
    return dice


def _one_face_each(dice: list[Found]) -> list[Found]:
    """A die that stands on an edge shows two faces, closer together than two dice can lie."""
    kept: list[Found] = []
    for die, doubt in sorted(dice, key=lambda found: -found[0].confidence):
        twin = next((found for found in kept if _distance(found[0], die) < 0.8 * die.size), None)
        if twin is None or not (doubt or twin[1]) or "covered" in (doubt, twin[1]):
            kept.append((die, doubt))
        elif doubt != "maybe_die":
            kept[kept.index(twin)] = (twin[0], "cocked")
    return kept


def _distance(die: Die, doubt: Die | Doubt) -> float:
    return math.hypot(die.x - doubt.x, die.y - doubt.y)
