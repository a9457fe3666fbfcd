"""Every hand and every hold, numbered, and the best use of a turn's throws."""

from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.dice import FACES, HAND_SIZE, Dice, ascending
from engine.state import THROWS_PER_TURN

Values = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

HANDS: list[Dice] = list(combinations_with_replacement(FACES, HAND_SIZE))
HOLDS: list[Dice] = [hold for size in range(HAND_SIZE)[::-1] for hold in combinations_with_replacement(FACES, size)]
"""What can be kept while at least one die is thrown, the most dice first."""
KEEPS = HANDS + HOLDS
"""Keeping a whole hand is standing on it. The order settles ties: the fewer dice thrown, the better."""
NUMBER = {dice: number for number, dice in enumerate(KEEPS)}


def keeps_of(hand: Dice) -> list[Dice]:
    """The hand itself, and each distinct hold from it."""
    return sorted({kept for size in range(len(hand) + 1) for kept in combinations(hand, size)}, key=NUMBER.__getitem__)


def _throw_odds() -> Values:
    odds = np.eye(len(KEEPS), len(HANDS))
    for hold in HOLDS:  # Throwing several dice is throwing one, then the rest.
        odds[NUMBER[hold]] = odds[[NUMBER[ascending((*hold, face))] for face in FACES]].mean(axis=0)
    return odds[len(HANDS) :]


THROW_ODDS = _throw_odds()
"""By hold and hand: the chance that throwing the other dice gives that hand. The last row holds nothing."""

_KEEPS_OF_HAND = np.array([np.resize([NUMBER[kept] for kept in keeps_of(hand)], 2**HAND_SIZE) for hand in HANDS])
_EACH_HAND = np.arange(len(HANDS))


class HoldPlan:
    """The best holds of a turn for one seat, given what standing on each hand is worth to each seat."""

    def __init__(self, stood: Values, seat: int) -> None:
        self._keeps = [stood]
        self._best = [_EACH_HAND]
        hands = stood
        for _ in range(THROWS_PER_TURN - 1):
            keeps = np.concatenate([stood, THROW_ODDS @ hands])
            # Rounded, so that the noise of arithmetic does not settle a tie.
            best = _KEEPS_OF_HAND[_EACH_HAND, keeps[:, seat].round(10).take(_KEEPS_OF_HAND).argmax(axis=1)]
            hands = keeps.take(best, axis=0)
            self._keeps.append(keeps)
            self._best.append(best)
        self.start: Values = THROW_ODDS[-1] @ hands
        """What the turn is worth before its first throw."""

    def best(self, hand: Dice, throws_left: int) -> Dice:
        """The dice to keep: all five to stand."""
        return KEEPS[int(self._best[throws_left][NUMBER[hand]])]

    def worth(self, kept: Dice, throws_left: int) -> Values:
        """What keeping these dice is worth to each seat, with the best holds after it."""
        worth: Values = self._keeps[throws_left][NUMBER[kept]]
        return worth
