"""The points of a hand."""

from enum import StrEnum
from functools import cache

from engine.dice import Dice, Face


class Combination(StrEnum):
    NO_PAIR = "no_pair"
    PAIR = "pair"
    THREE = "three"
    FOUR = "four"
    POKER = "poker"


def _best_group(hand: Dice) -> tuple[int, Face]:
    """The size and face of the largest group of alike dice; of equal groups, the highest."""
    return max((hand.count(face), face) for face in hand)


def combination(hand: Dice) -> Combination:
    return list(Combination)[_best_group(hand)[0] - 1]


@cache
def points(hand: Dice) -> int:
    """Three alike earn their face, and each further die one more. Anything less costs its face."""
    alike, face = _best_group(hand)
    return face + alike - 3 if alike >= 3 else -face


def is_poker(hand: Dice) -> bool:
    return len(set(hand)) == 1
