"""How things move in the simulated tray. A path gives a place for each moment from 0 to 1."""

import math
from collections.abc import Callable
from dataclasses import replace

from vision.simulator.cube import Pose
from vision.simulator.looks import Point

DiePath = Callable[[float], Pose]


def glide(start: Point, end: Point) -> Callable[[float], Point]:
    """A hand's way of moving: gently off, and gently to a stop."""

    def path(moment: float) -> Point:
        done = moment * moment * (3 - 2 * moment)
        return start[0] * (1 - done) + end[0] * done, start[1] * (1 - done) + end[1] * done

    return path


def plus(place: Point, direction: Point, length: float) -> Point:
    """The place that lies `length` further in this direction."""
    return place[0] + direction[0] * length, place[1] + direction[1] * length


def slide(start: Pose, end: Pose) -> DiePath:
    """Flat across the cloth."""
    way = glide((start.x, start.y), (end.x, end.y))

    def path(moment: float) -> Pose:
        x, y = way(moment)
        return replace(end, x=x, y=y, angle=start.angle * (1 - moment) + end.angle * moment)

    return path


def tumble(start: Point, end: Pose, *, hop: float, wall: float | None = None) -> DiePath:
    """Bouncing and turning over, ever more slowly. With `wall`, it rebounds from the wall at that y."""
    target_y = end.y if wall is None else 2 * wall - end.y
    across, down = end.x - start[0], target_y - start[1]
    length = math.hypot(across, down)

    def path(moment: float) -> Pose:
        if moment >= 1:
            return end
        left = (1 - moment) ** 1.8
        y = target_y - down * left
        return replace(
            end,
            x=end.x - across * left,
            y=y if wall is None else wall - math.copysign(y - wall, wall),
            angle=end.angle + 0.3 * length * left,
            tip=end.tip - max(math.pi / 2, 1.2 * length) * left,
            heading=math.atan2(down if wall is None else -down, across) if not end.tip else end.heading,
            lift=end.lift + hop * left * abs(math.cos(9 * moment)),
        )

    return path
