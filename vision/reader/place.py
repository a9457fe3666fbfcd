"""A place where a face may lie, and a quick way to find what lies near one."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")

REACH = 1.2
"""Two places are near when their centres are closer than this many sides of the larger one."""
FEW = 24


@dataclass(frozen=True)
class Place:
    """Where a face may lie. `prior` is the chance that the finder gave it."""

    x: float
    y: float
    size: float
    angle: float = 0
    prior: float = 1

    def distance(self, other: "Place") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)


class PlaceIndex(Generic[Item]):
    """Items by their place, in one grid for each scale. It keeps the time of a read in step with the number of dice."""

    def __init__(self, entries: Iterable[tuple[Place, Item]] = ()) -> None:
        self.items: list[Item] = []
        self._grids: dict[float, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, item in entries:
            self.add(place, item)

    def add(self, place: Place, item: Item) -> None:
        cell_px = REACH * 2 ** math.ceil(math.log2(place.size))
        self._grids[cell_px][int(place.x // cell_px), int(place.y // cell_px)].append(len(self.items))
        self.items.append(item)

    def near(self, place: Place) -> list[Item]:
        """Every item that is near `place`, and perhaps some others, in the order in which they were added."""
        if len(self.items) <= FEW:
            return self.items
        found: list[int] = []
        for cell_px, grid in self._grids.items():
            steps, column, row = math.ceil(REACH * place.size / cell_px), place.x // cell_px, place.y // cell_px
            span = range(-steps, steps + 1)
            found += [at for x in span for y in span for at in grid.get((int(column + x), int(row + y)), ())]
        return [self.items[at] for at in sorted(found)]
