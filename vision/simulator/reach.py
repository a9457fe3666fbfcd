"""How a hand or a cup comes into the picture from one side of the table, moves, and leaves again."""

import math

from vision.simulator import paths
from vision.simulator.looks import Point
from vision.simulator.sprites import SHADOW, Prop, Shape
from vision.simulator.track import Track

NEAR, RIGHT, FAR, LEFT = 0.0, 90.0, 180.0, 270.0

_AHEAD = {"hand": 1.6, "fist": 1.9, "cup": 3.0, "tipped cup": 1.2}  # How far each shape sticks out beyond its place.


def towards(side: float) -> Point:
    """The direction from the tray to someone who sits at this side."""
    return round(math.sin(math.radians(side)), 9), round(math.cos(math.radians(side)), 9)


def leave_box(place: Point, side: float, half: Point, margin: float) -> Point:
    """Where the way from `place` to that side is `margin` outside a box around the middle of the tray."""
    back = towards(side)
    lengths = ((math.copysign(half[n] + margin, back[n]) - place[n]) / back[n] for n in (0, 1) if back[n])
    return paths.plus(place, back, min(lengths))


class Reach:
    """One hand or cup. It keeps the side that it came from until it has left."""

    def __init__(self, view: Point) -> None:
        self._half = (view[0] / 2, view[1] / 2)
        self.track: Track[Prop | None] = Track(None)

    def move(self, t: float, seconds: float, to: Prop) -> None:
        was = self.track.last
        side = was.side if was else to.side
        way = paths.glide(was.place if was else self.outside(to.place, side, to.shape), to.place)
        self.track.move(t, seconds, lambda moment: Prop(to.shape, way(moment), side))

    def leave(self, t: float, seconds: float) -> None:
        if was := self.track.last:
            self.move(t, seconds, Prop(was.shape, self.outside(was.place, was.side, was.shape), was.side))
            self.track.jump(t + seconds, None)

    def outside(self, place: Point, side: float, shape: Shape) -> Point:
        """The nearest place towards that side at which neither the thing nor its shadow is seen."""
        back = towards(side)
        shadow = max(0.0, -1.5 * (back[0] * SHADOW[0] + back[1] * SHADOW[1]))
        aslant = 3 * abs(back[0] * back[1])
        return leave_box(place, side, self._half, _AHEAD[shape] + shadow + aslant)
