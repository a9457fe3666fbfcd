"""Chooses the faces that explain a picture best, and lists what speaks against them."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.reader.classifier import Face
from vision.reader.place import PlaceIndex
from vision.reader.tilt import cocked
from vision.reading import Die, Doubt, Reading

PRESENT = 0.5
SURELY_PRESENT = 0.85
PLAINLY_PRESENT = 0.9
SURELY_ABSENT = 0.2
SURE_VALUE = 0.85
COVERED = 0.65
COVERED_AT_FULL_COUNT = 0.95
"""With every expected die in view, none is under another."""
STEEPEST = math.sin(math.radians(41))
MAYBE_SIDE = 0.4
SMALLEST_DIE_PX = 26
SAME_SIZE = 1.15
ODDNESS_COST = 5
CLEAR = 0.97


@dataclass(frozen=True)
class Selection:
    """A reading, and those of its faces against which nothing speaks."""

    reading: Reading
    flawless: list[Face]


def as_die(face: Face, *, covered: bool = False) -> Die:
    confidence = face.confidence * (1 - face.covered if covered else 1)
    return Die(face.value, face.place.x, face.place.y, face.place.size, confidence)


def _rank(face: Face) -> float:
    """Likeliest first. Between two plain faces of one die, the top comes before the side."""
    return 0.25 * face.lean + 0.4 * face.side - face.presence * (1 + face.value_chance) / 2


def _overlap(one: Face, other: Face) -> bool:
    """Whether two faces lie closer than two dice can."""
    sizes = one.place.size, other.place.size
    # Seen at a slant, a row of dice closes up.
    upright = math.sqrt(max(0, 1 - max(face.lean for face in (one, other)) ** 2))
    return one.place.distance(other.place) < 0.45 * max(sizes) + max(0.17, 0.8 * upright - 0.5) * min(sizes)


def _is_side_of(face: Face, top: Face) -> bool:
    """Whether a face lies where the body of a die shows beneath its leaning top."""
    size = top.place.size
    across, down = top.slant.tolist()
    x, y = top.place.x - across * size / 2, top.place.y - down * size / 2
    return face.place.size < 1.2 * size and math.hypot(face.place.x - x, face.place.y - y) < 0.62 * size


def _rivals(face: Face, chosen: PlaceIndex[Face]) -> list[Face]:
    return [other for other in chosen.near(face.place) if _overlap(face, other) or _is_side_of(face, other)]


def _contests(face: Face, rival: Face) -> bool:
    """Whether a face that lost its place to another is too good a reading to pass over."""
    could_be_pip = face.value == 1 and face.place.size < 0.4 * rival.place.size
    enough = 0.999 if could_be_pip else max(PRESENT, 0.9 * rival.confidence)
    if face.value > rival.value and face.place.size > rival.place.size:
        enough = min(enough, 0.35)  # The winner may have left some of the pips unexplained.
    return face.value != rival.value and face.confidence > enough


def _sides_under(face: Face, chosen: PlaceIndex[Face]) -> list[Face]:
    """If a face may be a top that is seen from low down, the chosen faces that would be the side of its die."""
    if face.slant[1] > -STEEPEST or face.side > MAYBE_SIDE or face.confidence < SURELY_ABSENT:
        return []
    below = (other for other in chosen.near(face.place) if other.place.y > face.place.y and other.slant[1] > 0.2)
    return [other for other in below if other.place.distance(face.place) < 0.9 * other.place.size]


def _holds_dice(face: Face, clear: PlaceIndex[Face]) -> bool:
    """Whether a face is really a tray or a sheet, with dice for its pips. A true pip can pass for a 1 at most."""
    size = face.place.size
    return any(
        die.value > 1 and die.place.size < 0.4 * size and die.place.distance(face.place) < size / 2
        for die in clear.near(face.place)
    )


def _in_context(face: Face, by_size: Sequence[Face]) -> Face:
    """Clutter seldom shows one plain value, and seldom has the size of the dice that are beyond doubt."""
    at = bisect.bisect_left(by_size, face.place.size, key=lambda die: die.place.size)
    gaps = [
        abs(math.log(face.place.size / die.place.size)) for die in by_size[max(0, at - 1) : at + 2] if die is not face
    ]
    oddness = min(max(min(gaps, default=0) - math.log(SAME_SIZE), 0), 1)
    oddness += max(math.log(SMALLEST_DIE_PX / face.place.size), 0) * 2
    return face.weighed(face.value_chance * math.exp(-ODDNESS_COST * oddness))


def _just_so_many(faces: Sequence[Face], expected: int | None) -> list[Face]:
    """The expected number of faces, if they stand clear of any others."""
    ranked = sorted(faces, key=lambda face: -face.presence)
    if not expected or len(ranked) < expected:
        return []
    last = ranked[expected - 1].presence
    next_best = ranked[expected].presence if len(ranked) > expected else 0
    outclassed = next_best < CLEAR and 1 - last < (1 - next_best) / 10
    return ranked[:expected] if last > PLAINLY_PRESENT and (next_best <= PLAINLY_PRESENT or outclassed) else []


def _flaw(face: Face, width: int, height: int, covered: float) -> str | None:
    place = face.place
    if min(place.x, place.y, width - place.x, height - place.y) < 0.4 * place.size:
        return "cut_off"
    if face.covered > covered:
        return "covered"
    if face.presence < SURELY_PRESENT:
        return "maybe_die"
    if face.value_chance < SURE_VALUE:
        return "unclear"
    if face.lean > STEEPEST or face.side > MAYBE_SIDE:
        return "slanted"
    return None


def select(
    faces: Sequence[Face], width: int, height: int, expected: int | None = None, known_flat: Sequence[Face] = ()
) -> Selection:
    winners = PlaceIndex[Face]()
    losers: list[Face] = []
    flaws: dict[Face, str] = {}
    clear = PlaceIndex((face.place, face) for face in faces if face.confidence > CLEAR)
    by_size = sorted(clear.items, key=lambda face: face.place.size)
    weighed = [
        _in_context(face, by_size) for face in faces if face.presence > SURELY_ABSENT and not _holds_dice(face, clear)
    ]
    for face in sorted((face for face in weighed if face.presence > SURELY_ABSENT), key=_rank):
        if _rivals(face, winners):
            losers.append(face)
        elif face.presence < PRESENT:
            flaws[face] = "maybe_die"
        else:
            winners.add(face.place, face)
    for face in losers:
        rivals = _rivals(face, winners)
        # A face that lies across two plain dice is made of their pips, unless they are small enough to be its own.
        across = sum(die.confidence > CLEAR and die.place.size > 0.45 * face.place.size for die in rivals) >= 2
        if not across and _contests(face, rivals[0]):
            flaws[rivals[0]] = "overlap"
    flaws.update({side: "slanted" for face in faces for side in _sides_under(face, winners)})
    chosen = winners.items
    if plain := _just_so_many(chosen, expected):
        chosen, flaws = plain, {face: kind for face, kind in flaws.items() if face in plain}
    tilted = cocked(chosen, math.hypot(width, height), known_flat)
    covered = COVERED_AT_FULL_COUNT if plain else COVERED
    flaws.update({face: flaw for face in chosen if (flaw := _flaw(face, width, height, covered))})
    # A face that leans otherwise than the rest is seen at a slant because it is cocked.
    flaws.update({face: "cocked" for face in tilted if _flaw(face, width, height, covered) in (None, "slanted")})
    chosen.sort(key=lambda face: (face.place.x, face.place.y))
    doubts = (Doubt(kind, face.place.x, face.place.y, face.place.size) for face, kind in flaws.items())
    dice = (as_die(face, covered=flaws.get(face) == "covered") for face in chosen)
    return Selection(Reading(tuple(dice), tuple(doubts)), [face for face in chosen if face not in flaws])
