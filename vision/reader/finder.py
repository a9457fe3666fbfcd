"""The first stage: proposes places where a top face may lie, and would rather propose too many than miss one."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from vision.reader.inputs import CELL_PX, FINDER_FACE_PX, LARGEST_FACE_PX, SMALLEST_FACE_PX, Floats, finder_input
from vision.reader.network import WEIGHTS, Network
from vision.reader.place import Place, PlaceIndex
from vision.reading import Image

LEAST_CHANCE = 0.05
TILE_PX = 768
"""A larger picture goes through the network in tiles, which bounds its memory."""
OVERLAP_PX = 3 * CELL_PX


def _tiles(length: int) -> Iterator[tuple[int, int, int]]:
    """Along one side: where each tile starts, and the stretch that it answers for."""
    if length <= TILE_PX:
        yield 0, 0, length
        return
    stride = TILE_PX - 2 * OVERLAP_PX
    for first in range(0, length, stride):
        yield max(0, first - OVERLAP_PX), first, first + stride


def _merged(votes: Floats) -> list[Place]:
    """One proposal for each group of votes that agree on a place and a size, likeliest first."""
    votes = votes[np.argsort(-votes[:, 3], kind="stable")]
    leaders, groups = PlaceIndex[tuple[Place, int]](), []
    for x, y, size, chance in votes.tolist():
        vote = Place(x, y, size, 0, chance)
        for leader, group in leaders.near(vote):  # noqa: B007 - the group is used after the loop
            if vote.distance(leader) < 0.42 * leader.size and 0.607 < size / leader.size < 1.65:
                break
        else:
            group = len(leaders.items)
            leaders.add(vote, (vote, group))
        groups.append(group)
    sums = np.zeros((len(leaders.items), 4))
    np.add.at(sums, groups, np.column_stack([votes[:, :3], np.ones(len(votes))]) * votes[:, 3:] ** 2)
    means = (sums[:, :3] / sums[:, 3:]).tolist()
    return [Place(x, y, size, 0, first.prior) for (x, y, size), (first, _) in zip(means, leaders.items, strict=True)]


class Finder:
    def __init__(self, weights: Path = WEIGHTS / "finder.onnx") -> None:
        self._network = Network(weights)

    def find(self, levels: Sequence[tuple[Image, float]], least_chance: float = LEAST_CHANCE) -> list[Place]:
        """Places in a picture, from copies of it, each given with how many times smaller it is."""
        votes = [np.empty((0, 4))]
        for picture, step in levels:
            for top, first_y, last_y in _tiles(picture.shape[0]):
                for left, first_x, last_x in _tiles(picture.shape[1]):
                    tile = picture[top : last_y + OVERLAP_PX, left : last_x + OVERLAP_PX]
                    if min(tile.shape[:2]) >= CELL_PX:
                        found = self._votes(tile, least_chance) + np.array([left, top, 0, 0])
                        own = (found[:, :2] > (first_x - CELL_PX, first_y - CELL_PX)).all(axis=1)
                        own &= (found[:, :2] < (last_x + CELL_PX, last_y + CELL_PX)).all(axis=1)
                        votes.append(found[own] * (step, step, step, 1) - (0.5, 0.5, 0, 0))
        return _merged(np.vstack(votes))

    def _votes(self, picture: Image, least_chance: float) -> Floats:
        odds, across, down, scale = self._network(finder_input(picture)[None])[0]
        at = rows, columns = np.nonzero(odds > np.log(least_chance / (1 - least_chance)))
        sizes = FINDER_FACE_PX * np.exp(scale[at])
        xs, ys = (columns + 0.5 + across[at]) * CELL_PX, (rows + 0.5 + down[at]) * CELL_PX
        known = (sizes > SMALLEST_FACE_PX * 0.75) & (sizes < LARGEST_FACE_PX * 1.15)
        return np.column_stack([xs, ys, sizes, 1 / (1 + np.exp(-odds[at]))]).compress(known, axis=0)
