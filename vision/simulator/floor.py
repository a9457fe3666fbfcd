"""The dice, and the places where more of them can lie: apart, touching, in a row, under a cup or beside the tray."""

import itertools
import math
import random
from collections.abc import Sequence
from typing import Literal

from vision.simulator import paths
from vision.simulator.cube import Pose
from vision.simulator.looks import FLOOR, RIM, Point
from vision.simulator.sprites import CUP_RADIUS, TOWER_HALF
from vision.simulator.track import Track

Landing = Literal["apart", "touching", "row"]

REACH = (FLOOR[0] - 0.8, FLOOR[1] - 0.8)
TOWER_MOUTH = (FLOOR[0] - 0.7, 0.0)
APART = 1.45  # Dice whose middles are this far apart cannot touch, however they are turned.
_TRIES = 2000


class TrayDie:
    """One die of the set. Its properties tell how it will lie once all that is planned has happened."""

    def __init__(self, number: int, value: int) -> None:
        self.number = number
        self.value = value
        self.track: Track[Pose | None] = Track(None)

    @property
    def in_view(self) -> bool:
        return self.track.last is not None

    @property
    def in_tray(self) -> bool:
        return self.in_view and abs(self.pose.x) < FLOOR[0] + RIM and abs(self.pose.y) < FLOOR[1] + RIM

    @property
    def pose(self) -> Pose:
        if self.track.last is None:
            raise ValueError(f"Die {self.number} is not in the tray.")
        return self.track.last


class Floor:
    """Finds free places among `dice`. It raises `ValueError` if there is no room."""

    def __init__(self, chance: random.Random, dice: list[TrayDie], *, tower: bool) -> None:
        self._random, self.dice, self._has_tower = chance, dice, tower

    def is_free(self, place: Point, gap: float, but: Sequence[TrayDie] = ()) -> bool:
        x, y = place
        if abs(x) > REACH[0] or abs(y) > REACH[1]:
            return False
        if self._has_tower and x > TOWER_MOUTH[0] - 1 and abs(y) < TOWER_HALF + 1.5:
            return False
        return self._clearance(place, but) >= gap

    def free_pose(self, value: int) -> Pose:
        for _ in range(_TRIES):
            pose = Pose(value, *self._anywhere(), self._random.uniform(-math.pi / 2, math.pi / 2))
            if self.is_free(pose.place, APART):
                return pose
        raise ValueError("There is no room in the tray for another die.")

    def heap(self, values: Sequence[int], around: Point | None = None) -> list[Pose]:
        """Poses in which each die touches another. With `around`, they fit under a cup that stands there."""
        for _ in range(_TRIES):
            middle = around or self._anywhere()
            poses: list[Pose] = []
            for _ in range(30 * len(values)):
                pose = self._next_to(poses, values[len(poses)], middle)
                fits = not around or math.dist(pose.place, around) < CUP_RADIUS - 0.85
                if fits and self.is_free(pose.place, APART) and not any(_overlap(pose, other) for other in poses):
                    poses.append(pose)
                if len(poses) == len(values):
                    return poses
        raise ValueError("There is no room in the tray for these dice to lie together.")

    def row(self, values: Sequence[int], gap: float, but: Sequence[TrayDie] = ()) -> list[Pose]:
        """Poses in one row that is nearly straight, with `gap` between the dice."""
        for _ in range(_TRIES):
            start, angle = self._anywhere(), self._random.choice((0, 0, math.pi / 2)) + self._random.uniform(-0.3, 0.3)
            places = [paths.plus(start, (math.cos(angle), math.sin(angle)), n * (1 + gap)) for n in range(len(values))]
            if all(self.is_free(place, APART, but) for place in places):
                return [
                    Pose(value, *place, angle + self._random.uniform(-0.04, 0.04))
                    for value, place in zip(values, places, strict=True)
                ]
        raise ValueError("There is no room in the tray for a row.")

    def handful(self, values: Sequence[int], back: Point) -> tuple[Point, list[Pose]]:
        """A place for a fist whose arm points `back`, and poses in two lines that it hides."""
        angle = math.atan2(back[1], back[0])
        for _ in range(_TRIES):
            fist = self._anywhere()
            along = (paths.plus(fist, back, 1.2 * (n // 2) - 0.4) for n in range(len(values)))
            places = [paths.plus(place, (back[1], -back[0]), 0.6 * (-1) ** n) for n, place in enumerate(along)]
            if all(self.is_free(place, APART) for place in places):
                return fist, [
                    Pose(value, *place, angle + self._random.uniform(-0.15, 0.15))
                    for value, place in zip(values, places, strict=True)
                ]
        raise ValueError("There is no room in the tray for a handful of dice.")

    def room_for(self, radius: float) -> Point:
        """A place for a cup or a fist, as clear of the dice as can be found."""
        places = [self._anywhere(radius - 0.7) for _ in range(80)]
        places = [place for place in places if self.is_free(paths.plus(place, (1, 0), radius - 0.8), 0)]
        return max(places, key=lambda place: min(self._clearance(place), radius + 1))

    def beside(self, value: int, edge: Literal[-1, 1]) -> Pose:
        """A pose on the table, outside the tray's far (-1) or near (1) wall."""
        for slot in range(8):
            place = (edge * (1.6 * slot - 5.6), edge * (FLOOR[1] + RIM + 0.85))
            if self._clearance(place) >= APART:
                return Pose(value, *place, self._random.uniform(-0.25, 0.25))
        raise ValueError("There is no room beside the tray for another die.")

    def _anywhere(self, inset: float = 0) -> Point:
        x, y = (self._random.uniform(inset - reach, reach - inset) for reach in REACH)
        return x, y

    def _clearance(self, place: Point, but: Sequence[TrayDie] = ()) -> float:
        others = (die.pose.place for die in self.dice if die.in_view and die not in but)
        return min((math.dist(place, other) for other in others), default=math.inf)

    def _next_to(self, poses: Sequence[Pose], value: int, middle: Point) -> Pose:
        """A die that has slid away from one of `poses` until it just clears it."""
        heading = self._random.uniform(0, math.tau)
        direction = (math.cos(heading), math.sin(heading))
        if not poses:
            return Pose(value, *paths.plus(middle, direction, self._random.uniform(0, 0.9)), heading)
        other = self._random.choice(poses)
        angle = other.angle + self._random.gauss(0, 0.4)
        away = (Pose(value, *paths.plus(other.place, direction, 1 + 0.02 * n), angle) for n in itertools.count())
        return next(pose for pose in away if not _overlap(pose, other))


def _overlap(one: Pose, other: Pose) -> bool:
    """Two squares overlap unless a line along a side of one of them parts them."""
    turn = one.angle - other.angle
    needed = 0.5 + 0.5 * (abs(math.cos(turn)) + abs(math.sin(turn)))
    sides = (pose.angle + quarter for pose in (one, other) for quarter in (0, math.pi / 2))
    return all(abs((one.x - other.x) * math.cos(a) + (one.y - other.y) * math.sin(a)) < needed for a in sides)
