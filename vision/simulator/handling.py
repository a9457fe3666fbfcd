"""All that hands do at a tray which is no throw."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vision.simulator import paths
from vision.simulator.cube import Pose
from vision.simulator.filming import FilmedTray
from vision.simulator.floor import APART, REACH, TrayDie
from vision.simulator.looks import FLOOR, VIEW, Point
from vision.simulator.reach import NEAR, leave_box, towards
from vision.simulator.sprites import Prop, Shape


class HandledTray(FilmedTray):
    """The part of `Tray` that moves dice without throwing them."""

    pace = 1.0
    """Hands take this many times as long as usual."""
    side = NEAR
    """Where the next hand comes from, in degrees: NEAR, RIGHT, FAR, LEFT or anything between."""

    def lay(self, values: Sequence[int]) -> None:
        """Have dice lying in the tray, with no hand and no roll."""
        for die, value in zip(self.dice, values, strict=False):
            self._put(die, self._floor.free_pose(value))

    def add_dice(self, values: Sequence[int], *, in_tray: bool = False) -> list[TrayDie]:
        """Have other dice lying in view, as the shop's do: beyond the far wall, or along it in the tray."""
        added = []
        for value in values:
            die = TrayDie(len(self._floor.dice), value)
            self._put(die, self._by_the_wall(die, -1.5, APART) if in_tray else self._beside(value, far=True))
            self._floor.dice.append(die)
            added.append(die)
        return added

    def pick_up(self, dice: Iterable[TrayDie], *, withdraw: bool = True) -> None:
        """Take dice out of view, one after the other."""
        for die in sorted((die for die in dice if die.in_view), key=lambda die: die.pose.x):
            self._take(die)
        if withdraw:
            self.withdraw()

    def set_down(
        self, die: TrayDie, value: int | None = None, place: Point | None = None, *, drop: bool = False
    ) -> None:
        """Put a die in the tray by hand. With `drop` it falls the last bit, unseen under the hand but felt."""
        pose = self._floor.free_pose(value or die.value)
        self._place(die, replace(pose, x=place[0], y=place[1]) if place else pose, felt=drop)
        self.withdraw()

    def lay_down(self, dice: Sequence[TrayDie], values: Sequence[int] | None = None, *, together: bool = False) -> None:
        """Put dice in the tray in one visit of the hand: one by one, or all from under the palm.

        With no `values` they are put back as they were, from out of view or from beside the tray.
        """
        values = values or [die.value for die in dice]
        if together:
            self.pick_up(dice, withdraw=False)
            fist, poses = self._floor.handful(values, towards(self._hand_side))
            self.reach(fist, 0.35, "fist")
            for die, pose in zip(dice, poses, strict=True):
                self._put(die, pose)
            self.wait(0.3)
        else:
            for die, value in zip(dice, values, strict=True):
                self.pick_up([die], withdraw=False)
                self._place(die, self._floor.free_pose(value))
        self.withdraw()

    def lay_beside(self, dice: Iterable[TrayDie], *, withdraw: bool = True) -> None:
        """Lift dice over the near wall and lay them on the table, where a wide view still shows them."""
        for die in dice:
            self.pick_up([die], withdraw=False)
            self._place(die, self._beside(die.value, far=False))
        if withdraw:
            self.withdraw()

    def turn(self, die: TrayDie, value: int) -> None:
        """Lay a die flat where it is, with this value up."""
        self._place(die, replace(die.pose, value=value, tip=0, angle=die.pose.angle + 0.3))
        self.withdraw()

    def slide_aside(self, dice: Iterable[TrayDie], *, withdraw: bool = True, touching: bool = False) -> None:
        """Push dice with a fingertip into a row along the far wall."""
        step = 1.02 if touching else 1.2
        for die in dice:
            self._push(die, self._by_the_wall(die, step, step - 0.01))
        if withdraw:
            self.withdraw()

    def line_up(self, dice: Sequence[TrayDie], *, gap: float = 0.1, withdraw: bool = True) -> None:
        """Push dice into one row, with `gap` between them. Those that are not in the tray are laid into it."""
        row = self._floor.row([die.value for die in dice], gap, but=dice)
        waiting = list(dice)
        for slot in row:  # The nearest die goes first, so that none lies in the way of the next.
            die = min(waiting, key=lambda die: math.dist(die.pose.place, slot.place) if die.in_tray else math.inf)
            waiting.remove(die)
            if die.in_tray:
                self._push(die, replace(slot, value=die.value))
            else:
                self.pick_up([die], withdraw=False)
                self._place(die, replace(slot, value=die.value))
        if withdraw:
            self.withdraw()

    def hover(self, place: Point, seconds: float, *, fidget: bool = False) -> None:
        """Hold a hand over the tray, still or not, and leave it there."""
        self.reach(place, 0.3)
        until = self.now + seconds
        while fidget and self.now < until:
            self.reach((place[0] + self._random.uniform(-0.4, 0.4), place[1] + self._random.uniform(-0.3, 0.3)), 0.2)
        self.now = max(self.now, until)

    def rest_other_hand(self, side: float | None, *, depth: float = 0.3) -> None:
        """Someone at this side lays a hand on the rim, `depth` over the cloth, as play goes on. None takes it away."""
        if side is None:
            self._other_hand.leave(self.now, 0.4)
        else:
            place = paths.plus(self._on_the_rim(side), towards(side), -depth)
            start, last = self.now, self._other_hand.track.last
            if last and last.side != side:  # It is another person's hand, so the first one goes.
                self._other_hand.leave(start, 0.4)
                start += 0.4
            self._other_hand.move(start, 0.4, Prop("hand", place, side))

    def reach(self, place: Point, seconds: float, shape: Shape = "hand") -> None:
        """Move the hand, which comes in from `side`."""
        self._hand.move(self.now, seconds * self.pace, Prop(shape, place, self.side))
        self.wait(seconds * self.pace)

    def withdraw(self, *, to_the_rim: bool = False) -> None:
        """Take the hand out of view, or only so far that its fingertips stay in the picture."""
        if to_the_rim:
            self.reach(self._on_the_rim(self._hand_side), 0.25)
        elif self._hand.track.last:
            self._hand.leave(self.now, 0.25 * self.pace)
            self.wait(0.25 * self.pace)

    def bump(self) -> None:
        """Jolt the tray: the picture shakes, and every die slides a little."""
        heading = self._random.uniform(0, math.tau)
        across, down = 0.3 * math.cos(heading), 0.3 * math.sin(heading)
        for die in (die for die in self.dice if die.in_tray):
            end = replace(die.pose, x=die.pose.x + across, y=die.pose.y + down, angle=die.pose.angle + 0.15)
            die.track.move(self.now, 0.25, paths.slide(die.pose, end))
        x, y = self._shift.last
        self._shift.move(self.now, 0.3, lambda moment: (x + across * (1 - moment) * math.sin(14 * moment), y))
        self._impacts.append(self.now)
        self.wait(0.3)

    @property
    def _hand_side(self) -> float:
        return self._hand.track.last.side if self._hand.track.last else self.side

    def _on_the_rim(self, side: float) -> Point:
        back = towards(side)
        return leave_box((0, 0), side, FLOOR, 1.45 + 2 * abs(back[0] * back[1]))

    def _beside(self, value: int, *, far: bool) -> Pose:
        if self._view == VIEW:
            raise ValueError("Only Tray(wide=True) shows the table beside the tray.")
        return self._floor.beside(value, -1 if far else 1)

    def _by_the_wall(self, die: TrayDie, step: float, gap: float) -> Pose:
        """The first free place along the far wall: from the left, or with a negative `step` from the right."""
        start = -math.copysign(REACH[0], step)
        places = ((start + step * slot, -REACH[1]) for slot in range(12))
        free = (Pose(die.value, *place, 0) for place in places if self._floor.is_free(place, gap, but=[die]))
        return next(free, None) or die.pose

    def _reach_for(self, pose: Pose) -> None:
        self.reach(pose.place, 0.2 if self._hand.track.last else 0.3)

    def _take(self, die: TrayDie) -> None:
        self._reach_for(die.pose)
        die.track.jump(self.now - 0.03 * self.pace, None)

    def _place(self, die: TrayDie, pose: Pose, *, felt: bool = False) -> None:
        self._reach_for(pose)
        self._put(die, pose)
        if felt:
            self._impacts.append(self.now)
        self.wait(0.1)

    def _push(self, die: TrayDie, end: Pose) -> None:
        back = towards(self._hand_side)
        self.reach(paths.plus(die.pose.place, back, 1.3), 0.25)
        die.track.move(self.now, 0.4 * self.pace, paths.slide(die.pose, end))
        self.reach(paths.plus(end.place, back, 1.3), 0.4)

    def _put(self, die: TrayDie, pose: Pose) -> None:
        die.track.jump(self.now, pose)
        die.value = pose.value
