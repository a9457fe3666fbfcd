"""What the tracker is told about the table, and what it reports."""

from dataclasses import dataclass
from typing import Any, Literal

from vision.reading import Reading

Values = tuple[int, ...]
"""Values of dice, ascending."""


@dataclass(frozen=True)
class Region:
    """The part of the picture in which dice count, in fractions of its width and height."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(frozen=True)
class Feedback:
    """People's latest word on a throw. Each has a higher `number` than the one before.

    They have "entered" a throw of these `dice` themselves, have "accepted" the one last reported as these `dice`,
    or have "refused" it. One that came when no throw could count was "ignored".
    """

    number: int
    kind: Literal["entered", "accepted", "refused", "ignored"]
    dice: Values = ()


@dataclass(frozen=True)
class Expectation:
    """What the picture cannot say about the next throw.

    `all_anew`: it is complete only when every die has arrived anew. `hand`: the dice after the last throw as people
    may have corrected them, or nothing if unknown. `held`: values registered by buttons, which may leave the view.
    """

    all_anew: bool = False
    hand: Values = ()
    held: Values = ()
    feedback: Feedback | None = None

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Expectation":
        """The inverse of `dataclasses.asdict`."""
        said = value["feedback"]
        feedback = said and Feedback(said["number"], said["kind"], tuple(said["dice"]))
        return cls(value["all_anew"], tuple(value["hand"]), tuple(value["held"]), feedback)


@dataclass(frozen=True)
class Throw:
    """One complete throw. If it is not `sure`, `dice` are the best guess and `doubt` is a short word for the cause.

    `kept` are the dice that were not thrown, with held dice out of view and knocked dice at their old value.
    """

    t: float
    dice: Values
    kept: Values
    sure: bool
    reading: Reading
    doubt: str | None = None


@dataclass(frozen=True)
class Reread:
    """The dice in question were nudged or turned, and now read surely."""

    t: float
    dice: Values
    reading: Reading


@dataclass(frozen=True)
class Turned:
    """No throw, but a die that was set down by hand shows another value. `dice` is the hand as it lies."""

    t: float
    dice: Values
    reading: Reading


Event = Throw | Reread | Turned


@dataclass(frozen=True)
class Offer:
    """The throw that the dice would make as they lie. `in_view` is false if some of it is a guess."""

    dice: Values
    kept: Values
    in_view: bool = True


@dataclass(frozen=True)
class Status:
    """What the screen may say between throws.

    `missing` counts the dice that a throw has been waiting 3 s for. `turn_back` has the old values of kept dice that
    were knocked over. `uncounted` dice lie there though no throw was reported. `row` says that the hand has been
    pushed into one row and left alone. `outside` counts dice thrown outside the region, and `slow` says that the
    frames come too seldom to see every roll.
    """

    moving: bool = False
    missing: int = 0
    turn_back: Values = ()
    uncounted: Offer | None = None
    row: bool = False
    outside: int = 0
    slow: bool = False
