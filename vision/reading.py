"""What the reader makes of one picture."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Image = NDArray[Any]
"""A picture as OpenCV holds it: height x width x 3 bytes, in B, G, R order."""
Mask = NDArray[Any]
"""255 where something holds, 0 elsewhere."""

DOUBTS = {
    "unclear": "a face fits two values",
    "maybe_die": "something may or may not be a die",
    "covered": "a die is stacked or partly hidden",
    "cocked": "a die does not lie flat",
    "slanted": "a die is seen at too steep a slant",
    "cut_off": "a die is partly outside the picture",
    "overlap": "two readings claim one place",
}
"""Each kind of doubt that the reader raises, in words."""


@dataclass(frozen=True)
class Die:
    """The top face of one die. `x` and `y` are its centre and `size` its side, in pixels of the picture."""

    value: int
    x: float
    y: float
    size: float
    confidence: float


@dataclass(frozen=True)
class Doubt:
    """A place in the picture that keeps a reading from being sure, and the reason."""

    kind: str
    x: float
    y: float
    size: float


@dataclass(frozen=True)
class Reading:
    """The best guess at the dice in a picture, and whatever speaks against it."""

    dice: tuple[Die, ...]
    doubts: tuple[Doubt, ...] = ()

    @property
    def sure(self) -> bool:
        """Whether the reading can be accepted without asking."""
        return not self.doubts

    @property
    def values(self) -> list[int]:
        """The values of the dice, ascending."""
        return sorted(die.value for die in self.dice)
