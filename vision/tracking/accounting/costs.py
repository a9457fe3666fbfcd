"""The one table by which explanations are weighed.

A cost is about minus the logarithm of a chance: each 1 makes an explanation nearly three times less likely.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vision.tracking.rest import Way


class Row(NamedTuple):
    """What it costs to say of a die that came in one way that it was..."""

    thrown: float
    """thrown, which may give any value"""
    put_back: float
    """moved by hand, and shows the value that it had"""
    laid: float
    """laid down by hand between two turns, when its value does not matter"""
    turned: float
    """laid down by hand in mid-turn, with a new value"""


_WAYS = {
    Way.ROLLED: Row(1.8, 8, 11, 13),
    Way.GLIMPSED: Row(2.1, 4.15, 6.5, 9),
    Way.SHAKEN: Row(3.3, 4, 4.3, 7),
    Way.CUPPED: Row(3.3, 2.5, 3.8, 7),
    Way.HEAPED: Row(3.3, 0.3, 3.6, 5.5),
    Way.UNCOVERED: Row(4.3, 0, 1.8, 5),
    Way.PLACED: Row(5.5, 0, 1.8, 5),
    Way.UNSEEN: Row(2.8, 3.4, 3.5, 4.9),
    Way.PRESENT: Row(8, 0, 1.8, 3),
}
_HABITS = {
    Way.SHAKEN: Row(2.5, 5, 6, 8),
    Way.CUPPED: Row(2.3, 4.4, 7, 9),
    Way.HEAPED: Row(2.9, 0.3, 4.5, 7.5),
    Way.UNCOVERED: Row(3.8, 0, 1.8, 6),
    Way.PLACED: Row(4.2, 0, 1.8, 5.5),
}


@dataclass(frozen=True)
class Costs:
    ways: Mapping[Way, Row] = field(default_factory=lambda: _WAYS)
    habits: Mapping[Way, Row] = field(default_factory=lambda: _HABITS)
    """The rows for a family that has said that it throws in this way."""
    felt: float = 2.4
    """A thrown die, at most, if the vibration sensor felt it."""

    # For one die
    not_away: float = 10
    """Thrown, though the die that it must be had not been gone for long enough."""
    near: float = -2
    """Laid down just where one lay."""
    same_spot: float = -4.1
    """Back on its very spot with its value, as if it had only been hidden."""
    same_between_turns: float = -0.1
    """Moved between two turns, as against laid down anew."""
    outside: float = 1
    """It has come to lie outside the region, and is no kept die."""
    one_of_many: float = 0.7
    """Put back, for each step in the logarithm of the number of values that it might have had."""
    back_in_a_heap: float = 1.3
    """Picked up since the last throw, and put back in a heap by a family that throws in heaps."""
    other_colour: float = 12
    """Taken for a die whose colour is wholly different."""
    from_hiding: float = 0.2
    """Taken from a place that cannot be seen yet."""
    struck: float = -1.5
    struck_a_side: float = 1.1
    """For each side's length that a struck die went."""
    tipped: float = 2.3
    """A struck die slides far more often than it tips over."""
    tipped_a_side: float = 0.7
    """And one that tips over seldom goes far."""
    rolled_on: float = 0.5
    """It had only seemed to rest, as in a frozen picture, and may go anywhere."""
    nudged: float = 1.5
    """A doubtful die shows another value once it has been moved."""
    no_hand: float = 5
    """Taken by a hand where none was seen."""
    despite_hand: float = 6
    """Struck, though a hand was seen to cover it."""
    maybe_hand: float = 1
    """Either of these, where the frames cannot say."""
    no_die: float = 2.5
    """Something that hardly reads as a die is none."""
    poor_die: float = 5
    """The same for a die with any other doubt."""

    # For all the dice together
    no_roll: float = 2.5
    """A throw in which no die was seen to roll or felt to land, unless that is the family's habit."""
    against_habit: float = 4
    """The same again, if they have said that such a thing was no throw."""
    one_by_one: float = 4
    """A throw with no roll, whose dice did not come out from under their cover together."""
    while_moving: float = 6
    """A throw in the very moment in which a hand moves a kept die."""
    none_taken: float = 5
    """A throw, though no die is known to have been picked up since the last."""
    held_thrown: float = 1.9
    """A throw that a held die must have been part of."""
    part_of_handful: float = 2.5
    """Dice are put back, but not all of those that were picked up with them."""
    incomplete: float = 1.5
    too_many: float = 4
    """For each die beyond the number in play."""

    close: float = 2
    """An explanation that costs less than this more than the best is a close second."""


COSTS = Costs()
