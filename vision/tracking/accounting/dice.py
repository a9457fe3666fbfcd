"""What is believed of each die, and sums on the values of dice."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from vision.events import Values
from vision.reading import Die
from vision.tracking.rest import NEVER, Arrival, Sighting, Way
from vision.tracking.thresholds import THRESHOLDS


class DieState(Enum):
    COUNTED = auto()
    """It lies there, and is part of the hand."""
    KNOCKED = auto()
    """Part of the hand at its old value, though a thrown die has tipped it over."""
    AWAY = auto()
    """Part of the hand, and out of view."""
    THROWN = auto()
    """Part of a throw that has not been reported yet."""
    LAID = auto()
    """It has come by hand, and may be meant for the hand."""
    IDLE = auto()
    """It takes no part."""


IN_HAND = (DieState.COUNTED, DieState.KNOCKED)

_NOWHERE = Sighting(-1, Die(0, -1e6, -1e6, 1, 0), Arrival(Way.PRESENT, NEVER))


@dataclass(frozen=True)
class Followed:
    """One die. Its `value` is what it counts for, which people or a knock may have parted from the face it shows.

    `t` is when it came or, if it is out of view, when it left. A `doubt` lasts until people have answered it.
    """

    state: DieState
    value: int
    seen: Sighting = _NOWHERE
    t: float = NEVER
    doubt: str | None = None
    visit: float = NEVER
    """When the hand that took it had come into view."""

    @classmethod
    def arrived(cls, state: DieState, seen: Sighting) -> "Followed":
        return cls(state, seen.die.value, seen, seen.arrival.t, seen.doubt)

    @property
    def face(self) -> int:
        return self.seen.die.value

    def put(self, state: DieState) -> "Followed":
        return replace(self, state=state)


Dice = tuple[Followed, ...]


def in_state(dice: Iterable[Followed], *states: DieState) -> list[Followed]:
    return [die for die in dice if die.state in states]


def changed(dice: Dice, old: DieState, new: DieState) -> Dice:
    return tuple(die.put(new) if die.state is old else die for die in dice)


def handfuls(away: Iterable[Followed]) -> list[list[Followed]]:
    """Dice that are out of view, in the order of their leaving, with those that were picked up together as one list."""
    groups: list[list[Followed]] = []
    for die in sorted(away, key=lambda die: die.t):
        if not groups or _picked_up_apart(groups[-1][-1], die):
            groups.append([])
        groups[-1].append(die)
    return groups


def _picked_up_apart(earlier: Followed, later: Followed) -> bool:
    """Less time is enough if the hand went out of view between them."""
    return later.t - earlier.t > (THRESHOLDS.return_seconds if later.visit > earlier.t else THRESHOLDS.scoop_seconds)


def values(dice: Iterable[Followed]) -> Values:
    return tuple(sorted(die.value for die in dice))


def without(some: Iterable[int], others: Iterable[int]) -> Values:
    return tuple(sorted((Counter(some) - Counter(others)).elements()))
