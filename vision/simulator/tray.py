"""What people do at a tray, planned on a time line and filmed from above."""

import math
import random
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vision.reading import Image
from vision.simulator import paths
from vision.simulator.cube import Pose
from vision.simulator.looks import FLOOR, LOOKS, VIEW, Look
from vision.simulator.painter import Moment, Painter, Point
from vision.simulator.track import Track

_OUT_OF_VIEW = VIEW[1] / 2 + 1.6
_REACH = (FLOOR[0] - 0.8, FLOOR[1] - 0.8)


class TrayDie:
    """One die of the set. Its properties tell how it will lie once all that is planned has happened."""

    def __init__(self, number: int, value: int) -> None:
        self.number = number
        self.value = value
        self.track: Track[Pose | None] = Track(None)

    @property
    def in_tray(self) -> bool:
        return self.track.last is not None

    @property
    def pose(self) -> Pose:
        if self.track.last is None:
            raise ValueError(f"Die {self.number} is not in the tray.")
        return self.track.last


class Tray:
    """Each action is planned to start at `now`, and moves `now` to its end. `frame` then films any time, in order.

    Places are in die sizes from the middle of the tray. The same seed and actions give the same frames.
    """

    def __init__(self, seed: int | None = None, look: Look | None = None, *, width: int = 640, now: float = 0) -> None:
        self._random = random.Random(seed)
        self._painter = Painter(look or LOOKS["ivory on green"], width, self._random.getrandbits(32))
        self.now = now
        self.pace = 1.0
        self.dice = [TrayDie(number, self._random.randint(1, 6)) for number in range(5)]
        self.spare = TrayDie(5, 1)
        self._hand: Track[Point | None] = Track(None)
        self._shadow: Track[float | None] = Track(None)
        self._light = Track(1.0)
        self._shift: Track[Point] = Track((0, 0))
        self._impacts: deque[float] = deque(maxlen=64)

    @property
    def values(self) -> tuple[int, ...]:
        """What the five dice show, ascending."""
        return tuple(sorted(die.value for die in self.dice))

    def frame(self, t: float) -> Image:
        """The camera's picture at time `t`."""
        poses = [(die.number, *die.track.at(t)) for die in (*self.dice, self.spare)]
        resting = tuple((number, pose) for number, pose, moving in poses if pose and not moving)
        rolling = [(number, pose) for number, pose, moving in poses if pose and moving]
        hand, shadow = self._hand.at(t)[0], self._shadow.at(t)[0]
        return self._painter.paint(Moment(resting, rolling, hand, shadow, self._light.at(t)[0], self._shift.at(t)[0]))

    def impacts(self, t: float) -> list[float]:
        """The times, up to `t` and not given before, at which a vibration sensor would have fired."""
        due = []
        while self._impacts and self._impacts[0] <= t:
            due.append(self._impacts.popleft())
        return due

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def lay(self, values: Sequence[int]) -> None:
        """Have dice lying in the tray, with no hand and no roll."""
        for die, value in zip(self.dice, values, strict=False):
            self._put(die, self._free_pose(value))

    def throw(
        self,
        dice: Sequence[TrayDie],
        values: Sequence[int] | None = None,
        *,
        cocked: bool = False,
        onto: TrayDie | None = None,
        strike: tuple[TrayDie, int] | None = None,
    ) -> None:
        """Throw dice that are out of the tray, until they rest.

        With `cocked` the first stops on an edge, and with `onto` on top of that die.
        With `strike` it hits a lying die, which then shows the value given.
        """
        from_x = self._random.uniform(-3, 3)
        if self._hand.last is None:
            self.reach((from_x, VIEW[1] / 2 + 0.6), 0.15)
        hand_x, hand_y = self._hand.last or (0, 0)
        start = rest = self.now
        for index, die in enumerate(dice):
            value = values[index] if values else self._random.randint(1, 6)
            seconds = self._random.uniform(0.6, 0.95)
            wall = -_REACH[1] if self._random.random() < 0.4 else None
            end = self._free_pose(value)
            if index == 0 and strike:
                end, wall = self._strike(*strike, value, start + 0.45 * seconds), None
            if index == 0 and cocked:
                end = replace(end, tip=0.76, heading=end.angle)
            if index == 0 and onto:
                end = replace(end, x=onto.pose.x + 0.3, y=onto.pose.y + 0.2, lift=1)
            source = (hand_x + 0.7 * (index - len(dice) / 2), hand_y + self._random.uniform(-0.5, 0.5))
            die.track.move(start, seconds, paths.tumble(source, end, hop=1.6, wall=wall))
            die.value, rest = value, max(rest, start + seconds)
        self._impacts.append(start + 0.15)
        self.withdraw()
        self.now = max(self.now, rest)

    def pick_up(self, dice: Iterable[TrayDie], *, withdraw: bool = True) -> None:
        """Take dice out of the tray, one after the other."""
        for die in sorted((die for die in dice if die.in_tray), key=lambda die: die.pose.x):
            self._reach_for(die.pose)
            die.track.jump(self.now - 0.03 * self.pace, None)
        if withdraw:
            self.withdraw()

    def set_down(
        self, die: TrayDie, value: int | None = None, place: Point | None = None, *, drop: bool = False
    ) -> None:
        """Put a die in the tray by hand. With `drop` it falls the last bit, unseen under the hand but felt."""
        pose = self._free_pose(value or die.value)
        pose = replace(pose, x=place[0], y=place[1]) if place else pose
        self._reach_for(pose)
        self._put(die, pose)
        if drop:
            self._impacts.append(self.now)
        self.wait(0.1)
        self.withdraw()

    def turn(self, die: TrayDie, value: int) -> None:
        """Lay a die flat where it is, with this value up."""
        self._reach_for(die.pose)
        self._put(die, replace(die.pose, value=value, tip=0, angle=die.pose.angle + 0.3))
        self.wait(0.1)
        self.withdraw()

    def slide_aside(self, dice: Iterable[TrayDie], *, withdraw: bool = True) -> None:
        """Push dice with a fingertip into a row along the far wall."""
        for die in dice:
            start = die.pose
            row = (Pose(die.value, 1.2 * slot - _REACH[0], -_REACH[1], 0) for slot in range(10))
            end = next((pose for pose in row if self._is_free(pose, 1.19, but=die)), start)
            self.reach((start.x, start.y + 1.3), 0.25)
            die.track.move(self.now, 0.4 * self.pace, paths.slide(start, end))
            self.reach((end.x, end.y + 1.3), 0.4)
        if withdraw:
            self.withdraw()

    def hover(self, place: Point, seconds: float, *, fidget: bool = False) -> None:
        """Hold a hand over the tray, still or not, and leave it there."""
        self.reach(place, 0.3)
        until = self.now + seconds
        while fidget and self.now < until:
            self.reach((place[0] + self._random.uniform(-0.4, 0.4), place[1] + self._random.uniform(-0.3, 0.3)), 0.2)
        self.now = max(self.now, until)

    def reach(self, place: Point, seconds: float) -> None:
        """Move the hand, which comes in from the near side."""
        self._hand.move(self.now, seconds * self.pace, paths.glide(self._hand.last or (place[0], _OUT_OF_VIEW), place))
        self.wait(seconds * self.pace)

    def withdraw(self) -> None:
        if self._hand.last is not None:
            self.reach((self._hand.last[0], _OUT_OF_VIEW), 0.25)
            self._hand.jump(self.now, None)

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

    def nudge_camera(self, to: Point | None = None) -> None:
        """Shift the whole picture for good."""
        to = to or (self._random.uniform(-0.7, 0.7), self._random.uniform(-0.6, 0.6))
        self._shift.move(self.now, 0.2, paths.glide(self._shift.last, to))
        self.wait(0.2)

    def lamp(self, brightness: float) -> None:
        """Change the light at once; 1 is how it began."""
        self._light.jump(self.now, brightness)

    def pass_shadow(self, seconds: float = 1.5) -> None:
        """Someone walks between the lamp and the tray."""
        self._shadow.move(self.now, seconds, lambda moment: 24 * moment - 12 if moment < 1 else None)
        self.wait(seconds)

    def _reach_for(self, pose: Pose) -> None:
        self.reach((pose.x, pose.y), 0.2 if self._hand.last else 0.3)

    def _put(self, die: TrayDie, pose: Pose) -> None:
        die.track.jump(self.now, pose)
        die.value = pose.value

    def _strike(self, struck: TrayDie, shows: int, value: int, t: float) -> Pose:
        """Send a lying die on by its own length, and give the place where the die that hit it stops."""
        was = struck.pose
        turns = (self._random.uniform(0, math.tau) for _ in range(50))
        near = (Pose(shows, was.x + 1.1 * math.cos(turn), was.y + 1.1 * math.sin(turn), turn) for turn in turns)
        end = next((pose for pose in near if self._is_free(pose, 1.45, but=struck)), replace(was, value=shows))
        moved = paths.slide(was, end) if shows == was.value else paths.tumble((was.x, was.y), end, hop=0)
        struck.track.move(t, 0.3, moved)
        struck.value = shows
        poses = [self._free_pose(value) for _ in range(40)]
        return min(poses, key=lambda pose: abs(math.hypot(pose.x - was.x, pose.y - was.y) - 2.8))

    def _free_pose(self, value: int) -> Pose:
        while True:
            x, y = (self._random.uniform(-reach, reach) for reach in _REACH)
            pose = Pose(value, x, y, self._random.uniform(-math.pi / 2, math.pi / 2))
            if self._is_free(pose, 1.45):
                return pose

    def _is_free(self, pose: Pose, gap: float, but: TrayDie | None = None) -> bool:
        others = (die.pose for die in (*self.dice, self.spare) if die.in_tray and die is not but)
        inside = abs(pose.x) <= _REACH[0] and abs(pose.y) <= _REACH[1]
        return inside and all(math.hypot(pose.x - other.x, pose.y - other.y) >= gap for other in others)
