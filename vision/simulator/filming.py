"""The time line of a tray and the camera that films it, with all that can happen to the picture."""

import math
import random
from collections import deque

from vision.reading import Image
from vision.simulator import paths
from vision.simulator.floor import TOWER_MOUTH, Floor, TrayDie
from vision.simulator.looks import LOOKS, VIEW, WIDE_VIEW, Point, TrayLook
from vision.simulator.painter import Painter, TrayMoment
from vision.simulator.reach import RIGHT, Reach
from vision.simulator.sprites import Prop
from vision.simulator.track import Track


class FilmedTray:
    """The part of `Tray` that needs no hands."""

    def __init__(
        self,
        seed: int | None = None,
        look: TrayLook | None = None,
        *,
        width: int = 640,
        now: float = 0,
        count: int = 5,
        wide: bool = False,
        tower: bool = False,
    ) -> None:
        """With `wide` the camera also sees the table around the tray. With `tower` one stands at the right wall."""
        self._random = random.Random(seed)
        self._view = WIDE_VIEW if wide else VIEW
        self._painter = Painter(look or LOOKS["ivory on green"], self._view, width, self._random.getrandbits(32))
        self.now = now
        self.dice = [TrayDie(number, self._random.randint(1, 6)) for number in range(count)]
        self.spare = TrayDie(count, 1)
        self.new_frames_per_second: float | None = None
        """If set, the camera fills the time between its new frames by repeating the last one."""
        self._floor = Floor(self._random, [*self.dice, self.spare], tower=tower)
        self._tower = Prop("tower", TOWER_MOUTH, RIGHT) if tower else None
        self._hand, self._other_hand, self._cup = (Reach(self._view) for _ in range(3))
        self._shadow: Track[float | None] = Track(None)
        self._light = Track(1.0)
        self._shift: Track[Point] = Track((0, 0))
        self._frozen = Track(False)
        self._impacts: deque[float] = deque(maxlen=64)
        self._last_frame: tuple[float, Image] | None = None

    @property
    def values(self) -> tuple[int, ...]:
        """What the dice of the set show, ascending."""
        return tuple(sorted(die.value for die in self.dice))

    def frame(self, t: float) -> Image:
        """The camera's picture at time `t`. A repeated frame is the same array again."""
        if self._last_frame is None or not self._repeats(self._last_frame[0], t):
            self._last_frame = t, self._painter.paint(self._moment(t))
        return self._last_frame[1]

    def impacts(self, t: float) -> list[float]:
        """The times, up to `t` and not given before, at which a vibration sensor would have fired."""
        due = []
        while self._impacts and self._impacts[0] <= t:
            due.append(self._impacts.popleft())
        return due

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def freeze(self, seconds: float, *, after: float = 0) -> None:
        """`after` seconds from now, the camera repeats its last frame for a time. Plan what it misses next."""
        self._frozen.jump(self.now + after, True)
        self._frozen.jump(self.now + after + seconds, False)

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
        way = self._view[0] + 8.8
        self._shadow.move(self.now, seconds, lambda moment: way * (moment - 0.5) if moment < 1 else None)
        self.wait(seconds)

    def _repeats(self, last: float, t: float) -> bool:
        rate = self.new_frames_per_second
        return self._frozen.at(t)[0] or (rate is not None and math.floor(t * rate) == math.floor(last * rate))

    def _moment(self, t: float) -> TrayMoment:
        poses = [(die.number, *die.track.at(t)) for die in self._floor.dice]
        props = (self._tower, *(thing.track.at(t)[0] for thing in (self._cup, self._other_hand, self._hand)))
        return TrayMoment(
            resting=tuple((number, pose) for number, pose, moving in poses if pose and not moving),
            moving=tuple((number, pose) for number, pose, moving in poses if pose and moving),
            props=tuple(prop for prop in props if prop),
            shadow=self._shadow.at(t)[0],
            light=self._light.at(t)[0],
            shift=self._shift.at(t)[0],
        )
