"""Are our dice fair? Counts the faces that the camera saw thrown, and tests the counts."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from engine.actions import Source, Throw
from engine.dice import FACES, without
from engine.game.history import Step

Counts = tuple[int, ...]
"""How often each face came up, from 1 to 6."""

NO_FACES: Counts = (0,) * len(FACES)
# The test is valid from 30 dice, but so few would pass all but the crudest loaded die.
ENOUGH_DICE = 120
DOUBTFUL_BELOW = 0.05
UNFAIR_BELOW = 0.001


def count_faces(steps: Iterable[Step]) -> Counts:
    """The faces thrown before the camera in these steps. A die left lying was counted when it was thrown."""
    counts = list(NO_FACES)
    for step in steps:
        throw = step.action
        if isinstance(throw, Throw) and throw.by is Source.CAMERA:
            for face in without(throw.dice, step.state.kept if throw.kept is None else throw.kept):
                counts[face - 1] += 1
    return tuple(counts)


def recount(counts: Counts, before: Step, after: Step) -> Counts:
    """The counts of a game whose history has changed, in time that depends on the change alone."""
    fork = _latest_shared(before, after)
    return shifted(counts, count_faces(before.since(fork)), count_faces(after.since(fork)))


def shifted(counts: Sequence[int], removed: Sequence[int], added: Sequence[int]) -> Counts:
    return tuple(count - old + new for count, old, new in zip(counts, removed, added, strict=True))


def assess(counts: Sequence[int]) -> dict[str, object]:
    """Pearson's chi-square test against six equally likely faces."""
    total = sum(counts)
    expected = total / len(FACES)
    report: dict[str, object] = {"counts": list(counts), "total": total, "expected": expected, "needed": ENOUGH_DICE}
    if total < ENOUGH_DICE:
        return report | {"chi_square": None, "p_value": None, "verdict": "too_few"}
    chi_square = sum((count - expected) ** 2 for count in counts) / expected
    p_value = chance_of_at_least(chi_square)
    verdict = "unfair" if p_value < UNFAIR_BELOW else "doubtful" if p_value < DOUBTFUL_BELOW else "fair"
    return report | {"chi_square": chi_square, "p_value": p_value, "verdict": verdict}


judge = assess


def chance_of_at_least(chi_square: float) -> float:
    """The upper tail of the chi-square distribution with five degrees of freedom, in closed form."""
    series = math.sqrt(2 * chi_square / math.pi) * math.exp(-chi_square / 2) * (1 + chi_square / 3)
    return min(1.0, math.erfc(math.sqrt(chi_square / 2)) + series)


def _latest_shared(one: Step, other: Step) -> Step | None:
    seen: set[Step] = set()
    for pair in zip_longest(one.backwards(), other.backwards()):
        for step in filter(None, pair):
            if step in seen:
                return step
            seen.add(step)
    return None
