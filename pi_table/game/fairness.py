"""Are our dice fair? A test of how often the camera saw each face thrown."""

import math
from collections.abc import Sequence

from engine.dice import FACES

# The test is valid from 30 dice, but so few would pass all but the crudest loaded die.
ENOUGH_DICE = 120
DOUBTFUL_BELOW = 0.05
UNFAIR_BELOW = 0.001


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


def chance_of_at_least(chi_square: float) -> float:
    """The upper tail of the chi-square distribution with five degrees of freedom, in closed form."""
    series = math.sqrt(2 * chi_square / math.pi) * math.exp(-chi_square / 2) * (1 + chi_square / 3)
    return min(1.0, math.erfc(math.sqrt(chi_square / 2)) + series)
