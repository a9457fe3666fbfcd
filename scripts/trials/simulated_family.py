"""The habits of a simulated family, which last for a whole game."""

import random
from dataclasses import dataclass

from vision.simulator import FAR, LEFT, NEAR, RIGHT

THROWING = ("pour", "cup", "tower", "fist")
"""Ways to throw, other than from the open hand. With "cup" it is turned over on the tray."""
KEEPING = ("keep-away", "keep-beside", "keep-aside")
"""Where kept dice go, if they are not left lying: out of view, beside the tray, or against its wall."""
HABITS = (*THROWING, *KEEPING, "snatch", "shop-in-view", "second-hand", "row", "freezing-camera")

_EXCLUSIVE = (THROWING, (*KEEPING, "snatch"), ("cup", "snatch"), ("freezing-camera", "snatch"))
_SEATS = (NEAR, FAR, LEFT, RIGHT, NEAR + 25, FAR - 25)


@dataclass(frozen=True)
class Family:
    """With no habits, everyone throws from the open hand and from the near side."""

    habits: tuple[str, ...] = ()

    @classmethod
    def by_seed(cls, seed: int) -> "Family":
        """Any twelve seeds in a row have every habit. Most families have a second one."""
        chance = random.Random(f"family {seed}")
        first = HABITS[seed % len(HABITS)]
        ruled_out = {first}.union(*(group for group in _EXCLUSIVE if first in group))
        second = chance.choice([habit for habit in HABITS if habit not in ruled_out])
        return cls((first, second) if chance.random() < 0.7 else (first,))

    def has(self, *habits: str) -> bool:
        return any(habit in self.habits for habit in habits)

    @property
    def needs_wide_view(self) -> bool:
        return self.has("keep-beside", "shop-in-view")

    def side_of(self, seat: int) -> float:
        return _SEATS[seat] if self.habits else NEAR
