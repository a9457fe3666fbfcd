"""What the camera saw that the game has not taken yet."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from engine.actions import Source, Throw
from engine.dice import Dice, common


@dataclass(frozen=True)
class Waiting:
    """A throw that waits for the shop to close or for an answer. It is stored, so that a restart loses none."""

    dice: Dice
    kept: Dice | None = ()
    doubt: str | None = None
    """Why the reading is in question, if it is."""
    turned: bool = False
    """No throw at all: the hand lies differently from how it was scored."""
    early: bool = False
    """Thrown before the hand before it had scored."""
    stands: bool = False
    """Done was pressed after it."""
    handed_over: bool = False
    seen: bool = True
    """Whether the camera read it, rather than a person entering it."""

    @property
    def throw(self) -> Throw:
        return Throw(self.dice, self.kept, by=Source.CAMERA if self.seen else None)

    def read_as(self, dice: Dice, doubt: str | None = None) -> "Waiting":
        return replace(self, dice=dice, kept=self.kept and common(self.kept, dice), doubt=doubt)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Waiting":
        kept = value["kept"]
        return replace(cls(**value), dice=tuple(value["dice"]), kept=None if kept is None else tuple(kept))
