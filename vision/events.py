"""What the tracker is told about the table, and what it reports."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Expectation:
    """What the picture cannot say about the next throw.

    `all_anew`: it is complete only when every die has arrived anew. `hand`: the dice after the last throw as people
    may have corrected them, or nothing if unknown. `held`: values registered by buttons, which may leave the view.
    """

    all_anew: bool = False
    hand: Values = ()
    held: Values = ()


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
class Status:
    """What the screen may say between throws.

    `missing` counts the dice that a throw has been waiting 3 s for. `turn_back` has the old values of kept dice that
    were knocked over.
    """

    moving: bool = False
    missing: int = 0
    turn_back: Values = ()
