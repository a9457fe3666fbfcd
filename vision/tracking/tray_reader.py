"""Reads the dice of a tray: only inside its region, at the size they are known to have, and in two frames."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.events import Region
from vision.reader.classifier import Face
from vision.reader.reader import Reader
from vision.reading import Die, Doubt, Image, Reading

_ALWAYS_GOOD_ENOUGH, _TIMES_WORSE = 0.07, 20  # Of the chance that a die is misread.
GUESS = 1  # The value offered for a die of which nothing can be read.


@dataclass(frozen=True)
class Found:
    """A reading, and each die in it with the doubt that falls on it. A doubt that falls on no die is a guessed die."""

    reading: Reading
    dice: list[tuple[Die, str | None]]


class TrayReader:
    """Learns from sure readings the size of the dice, which makes a read quicker, and how a flat die leans."""

    def __init__(self, reader: Reader | None, count: int) -> None:
        self._reader = reader or Reader()
        self._count = count
        self.die_size: float | None = None
        self._usual_confidence = 0.0
        self._flat: deque[Face] = deque(maxlen=30)

    def forget_the_view(self) -> None:
        """The camera or its region may have changed."""
        self._flat.clear()

    def read(
        self, image: Image, previous: Image | None, region: Region | None, *, afresh: bool, hints: Sequence[Die] = ()
    ) -> Found:
        """Read `image`, and check it against the frame before.

        `afresh` makes no use of the known size. `hints` are places where something has come to lie.
        """
        reading = self._read_region(image, region, None if afresh else self.die_size, hints)
        dice = _blame(reading)
        if previous is not None and reading.dice:
            again = self._reader.look(previous, list(reading.dice))
            for index, (die, other) in enumerate(zip(reading.dice, again, strict=True)):
                if other is not None and other.value != die.value:
                    dice[index] = (die, dice[index][1] or "unsteady")
        dice = self._doubt_the_worst(_one_face_each(dice))
        if reading.sure and len(reading.dice) >= self._count:
            self.die_size = statistics.median(die.size for die in reading.dice)
        return Found(reading, dice)

    def _doubt_the_worst(self, dice: list[tuple[Die, str | None]]) -> list[tuple[Die, str | None]]:
        """Dice of one set in one light read about equally well. One that reads much worse seldom lies flat."""
        if len(dice) >= 3:
            self._usual_confidence = statistics.median(die.confidence for die, _ in dice)
        least = 1 - _ALWAYS_GOOD_ENOUGH - _TIMES_WORSE * (1 - self._usual_confidence)
        return [(die, doubt or ("unclear" if die.confidence < least else None)) for die, doubt in dice]

    def _read(self, image: Image, die_size: float | None, hints: Sequence[Die]) -> Reading:
        verdict = self._reader.weigh(image, die_size=die_size, expected=self._count, known_flat=self._flat, hints=hints)
        # A die that lies still is read many times, and has one say.
        known = [face.place for face in self._flat]
        self._flat += [face for face in verdict.flawless if all(face.place.distance(at) > at.size / 4 for at in known)]
        return verdict.reading

    def _read_region(
        self, image: Image, region: Region | None, die_size: float | None, hints: Sequence[Die]
    ) -> Reading:
        if region is None:
            return self._read(image, die_size, hints)
        height, width = image.shape[:2]
        left, top, right, bottom = (
            region.left * width,
            region.top * height,
            region.right * width,
            region.bottom * height,
        )
        margin = 0.06 * max(width, height)  # A die against the wall reaches over the region's edge.
        x, y = max(0, int(left - margin)), max(0, int(top - margin))
        hints = [replace(hint, x=hint.x - x, y=hint.y - y) for hint in hints]
        reading = self._read(image[y : int(bottom + margin) + 1, x : int(right + margin) + 1], die_size, hints)
        dice = [replace(die, x=die.x + x, y=die.y + y) for die in reading.dice]
        doubts = [replace(doubt, x=doubt.x + x, y=doubt.y + y) for doubt in reading.doubts]
        return Reading(
            tuple(die for die in dice if left <= die.x <= right and top <= die.y <= bottom),
            tuple(doubt for doubt in doubts if left <= doubt.x <= right and top <= doubt.y <= bottom),
        )


def _blame(reading: Reading) -> list[tuple[Die, str | None]]:
    dice: list[tuple[Die, str | None]] = [(die, None) for die in reading.dice]
    for doubt in reading.doubts:
        index = min(range(len(dice)), key=lambda index: _distance(dice[index][0], doubt), default=None)
        if index is not None and _distance(dice[index][0], doubt) < 0.5 * dice[index][0].size:
            dice[index] = (dice[index][0], dice[index][1] or doubt.kind)
        elif all(_distance(die, doubt) > die.size for die, _ in dice):
            dice.append((Die(GUESS, doubt.x, doubt.y, max(doubt.size, 8), 0), doubt.kind))
    return dice


def _one_face_each(dice: list[tuple[Die, str | None]]) -> list[tuple[Die, str | None]]:
    """A die that stands on an edge shows two faces, closer together than two dice can lie."""
    kept: list[tuple[Die, str | None]] = []
    for die, doubt in sorted(dice, key=lambda found: -found[0].confidence):
        twin = next((found for found in kept if _distance(found[0], die) < 0.8 * die.size), None)
        if twin is None or not (doubt or twin[1]) or "covered" in (doubt, twin[1]):
            kept.append((die, doubt))
        elif doubt != "maybe_die":
            kept[kept.index(twin)] = (twin[0], "cocked")
    return kept


def _distance(die: Die, doubt: Die | Doubt) -> float:
    return math.hypot(die.x - doubt.x, die.y - doubt.y)
