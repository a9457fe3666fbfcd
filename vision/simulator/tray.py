"""The simulated tray, and every way of throwing dice into it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vision.simulator import paths
from vision.simulator.cube import Pose
from vision.simulator.floor import APART, REACH, TOWER_MOUTH, Landing, TrayDie
from vision.simulator.handling import HandledTray
from vision.simulator.looks import FLOOR, Point
from vision.simulator.reach import RIGHT, leave_box, towards
from vision.simulator.sprites import CUP_RADIUS, Prop, Shape


class Tray(HandledTray):
    """Each action is planned to start at `now`, and moves `now` to its end. `frame` then films any time, in order.

    Places are in die sizes from the middle of the tray. The same seed and actions give the same frames. Dice to be
    thrown must have been picked up. They get `values`, or random ones, and `land` apart, touching or in a row.
    """

    rested_at = 0.0
    """When the dice of the last throw all lie still and uncovered."""

    def throw(
        self,
        dice: Sequence[TrayDie],
        values: Sequence[int] | None = None,
        *,
        cocked: bool = False,
        onto: TrayDie | None = None,
        strike: tuple[TrayDie, int] | None = None,
        land: Landing = "apart",
    ) -> None:
        """Throw dice from the hand, until they rest.

        With `cocked` the first stops on an edge, and with `onto` on top of that die.
        With `strike` it hits a lying die, which then shows the value given.
        """
        edge = self._at_the_edge((self._view[0] / 2, self._view[1] / 2), 0.6)
        if self._hand.track.last is None:
            self.reach(edge, 0.15)
        hand = self._hand.track.last or Prop("hand", edge, self.side)
        ends = self._landing(dice, values, land)
        self.rested_at = self.now
        for index, die in enumerate(dice):
            value = ends[index].value if ends else values[index] if values else self._random.randint(1, 6)
            seconds = self._random.uniform(0.6, 0.95)
            wall = self._opposite_wall(hand.side) if self._random.random() < 0.4 else None
            end = ends[index] if ends else self._floor.free_pose(value)
            if index == 0 and strike:
                end, wall = self._strike(*strike, value, self.now + 0.45 * seconds), None
            if index == 0 and cocked:
                end = replace(end, tip=0.76, heading=end.angle)
            if index == 0 and onto:
                end = replace(end, x=onto.pose.x + 0.3, y=onto.pose.y + 0.2, lift=1)
            source = paths.plus(hand.place, towards(hand.side + 90), 0.7 * (index - len(dice) / 2))
            source = paths.plus(source, towards(hand.side), self._random.uniform(-0.5, 0.5))
            self._roll(die, self.now, seconds, paths.tumble(source, end, hop=1.6, wall=wall))
        self._impacts.append(self.now + 0.15)
        self.withdraw()
        self.now = max(self.now, self.rested_at)

    def pour(self, dice: Sequence[TrayDie], values: Sequence[int] | None = None, *, land: Landing = "apart") -> None:
        """Tip a cup over the wall, so that the dice roll out of it one after the other."""
        self.withdraw()
        mouth = self._at_the_edge(FLOOR, self._random.uniform(-1.5, 0.5))
        self._move_cup("tipped cup", mouth, 0.3, hand_behind=2.4)
        self._spill(dice, values, land, paths.plus(mouth, towards(self.side), 0.6), every=0.04, hop=0.8)
        self.wait(0.15 + 0.04 * len(dice))
        self._remove_cup()
        self.now = max(self.now, self.rested_at)

    def turn_cup(
        self,
        dice: Sequence[TrayDie],
        values: Sequence[int] | None = None,
        *,
        seconds: float = 0.8,
        let_go: bool = False,
    ) -> None:
        """Turn a cup over on the tray, and lift it after `seconds`. No die is seen to roll, and they lie in a heap.

        With `let_go` the hand leaves while the cup stands. The sensor feels the cup come down.
        """
        self.withdraw()
        place = self._floor.room_for(CUP_RADIUS)
        ends = self._floor.heap(self._faces(dice, values), place)
        self._move_cup("cup", place, 0.3, hand_behind=-1)
        self._impacts.append(self.now)
        for die, end in zip(dice, ends, strict=True):
            self._put(die, end)
        if let_go:
            self.withdraw()
        self.wait(seconds)
        if let_go:
            self._move_cup("cup", place, 0.3, hand_behind=-1)
        self._remove_cup()
        self.rested_at = self.now

    def use_tower(
        self, dice: Sequence[TrayDie], values: Sequence[int] | None = None, *, land: Landing = "apart"
    ) -> None:
        """Drop dice into the tower. They come out of its foot a moment later, when the hand has gone."""
        if self._tower is None:
            raise ValueError("Only Tray(tower=True) has a tower.")
        self.withdraw()
        self._hand.move(self.now, 0.3, Prop("fist", paths.plus(TOWER_MOUTH, (1, 0), 2.4), RIGHT))
        self.wait(0.45)
        self.withdraw()
        self.wait(0.15)
        self._spill(dice, values, land, paths.plus(TOWER_MOUTH, (1, 0), 0.9), every=0.07, hop=0.1)
        self.now = self.rested_at

    def drop(
        self,
        dice: Sequence[TrayDie],
        values: Sequence[int] | None = None,
        *,
        shake: float = 0.7,
        land: Landing = "apart",
    ) -> None:
        """Shake a fist over the tray and open it. The hand goes back only to the rim, so it stays in view."""
        x, y = place = self._floor.room_for(2)
        self.reach(place, 0.3, "fist")
        until = self.now + shake
        while self.now < until:
            self.reach((x + self._random.uniform(-0.6, 0.6), y + self._random.uniform(-0.6, 0.6)), 0.12, "fist")
        self.reach(place, 0.1, "fist")
        self._spill(dice, values, land, place, every=0, hop=1.2, seconds=(0.35, 0.6))
        self.wait(0.1)
        self.withdraw(to_the_rim=True)
        self.now = max(self.now, self.rested_at)

    def snatch(self, dice: Iterable[TrayDie], *, rest: float = 0.3, withdraw: bool = True) -> None:
        """Straight after a throw: the hand is on its way back while the dice lie for `rest` seconds, and takes them."""
        self.reach(self._on_the_rim(self._hand_side), max(0.0, self.rested_at + rest - self.now) / self.pace)
        self.pick_up(dice, withdraw=withdraw)

    def _faces(self, dice: Sequence[TrayDie], values: Sequence[int] | None) -> Sequence[int]:
        return values or [self._random.randint(1, 6) for _ in dice]

    def _landing(self, dice: Sequence[TrayDie], values: Sequence[int] | None, land: Landing) -> list[Pose]:
        """Where the dice will lie together. Dice that land apart need no plan."""
        if land == "apart":
            return []
        faces = self._faces(dice, values)
        return self._floor.heap(faces) if land == "touching" else self._floor.row(faces, 0.25)

    def _spill(
        self,
        dice: Sequence[TrayDie],
        values: Sequence[int] | None,
        land: Landing,
        source: Point,
        *,
        every: float,
        hop: float,
        seconds: tuple[float, float] = (0.5, 0.8),
    ) -> None:
        """Dice roll out from under something, one each `every` seconds. `now` stays at the first."""
        faces = self._faces(dice, values)
        ends = self._landing(dice, faces, land)
        self.rested_at = self.now
        for index, die in enumerate(dice):
            end = ends[index] if ends else self._floor.free_pose(faces[index])
            start = (source[0] + self._random.uniform(-0.4, 0.4), source[1] + self._random.uniform(-0.4, 0.4))
            self._roll(die, self.now + index * every, self._random.uniform(*seconds), paths.tumble(start, end, hop=hop))
        self._impacts.append(self.now + 0.1)

    def _roll(self, die: TrayDie, start: float, seconds: float, path: paths.DiePath) -> None:
        die.track.move(start, seconds, path)
        die.value, self.rested_at = die.pose.value, max(self.rested_at, start + seconds)

    def _move_cup(self, shape: Shape, place: Point, seconds: float, *, hand_behind: float) -> None:
        """Bring the cup, or come back for it. The hand starts as far outside as the cup does, so they move as one."""
        back = towards(self.side)
        if self._cup.track.last is None:
            outside = paths.plus(self._cup.outside(place, self.side, shape), back, hand_behind)
            self._hand.track.jump(self.now, Prop("hand", outside, self.side))
        self._cup.move(self.now, seconds * self.pace, Prop(shape, place, self.side))
        self.reach(paths.plus(place, back, hand_behind), seconds)

    def _remove_cup(self) -> None:
        self._cup.leave(self.now, 0.25 * self.pace)
        self.withdraw()

    def _at_the_edge(self, half: Point, margin: float) -> Point:
        along = paths.plus((0, 0), towards(self.side + 90), self._random.uniform(-3, 3))
        return leave_box(along, self.side, half, margin)

    def _opposite_wall(self, side: float) -> float | None:
        down = towards(side)[1]
        return -math.copysign(REACH[1], down) if abs(down) > 0.7 else None

    def _strike(self, struck: TrayDie, shows: int, value: int, t: float) -> Pose:
        """Send a lying die on by its own length, and give the place where the die that hit it stops."""
        was = struck.pose
        turns = (self._random.uniform(0, math.tau) for _ in range(50))
        near = (Pose(shows, was.x + 1.1 * math.cos(turn), was.y + 1.1 * math.sin(turn), turn) for turn in turns)
        free = (pose for pose in near if self._floor.is_free(pose.place, APART, but=[struck]))
        end = next(free, replace(was, value=shows))
        moved = paths.slide(was, end) if shows == was.value else paths.tumble(was.place, end, hop=0)
        struck.track.move(t, 0.3, moved)
        struck.value = shows
        poses = [self._floor.free_pose(value) for _ in range(40)]
        return min(poses, key=lambda pose: abs(math.dist(pose.place, was.place) - 2.8))
