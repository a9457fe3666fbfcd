"""Paints one moment of the tray: cloth, dice, hands and cups, light and the camera's own noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Image
from vision.simulator.cube import Pose, draw_die
from vision.simulator.looks import FLOOR, RIM, VIEW, Point, TrayLook
from vision.simulator.sprites import Prop, paint_sprite

_NOISE = 3
_TABLE = (104, 122, 138)


@dataclass(frozen=True)
class TrayMoment:
    """Everything that can be seen at one time. A die is its number in the set and its pose."""

    resting: tuple[tuple[int, Pose], ...]
    moving: tuple[tuple[int, Pose], ...]
    props: tuple[Prop, ...]
    shadow: float | None
    light: float
    shift: Point


class Painter:
    """Keeps the picture of what lies still, so that most frames cost only their noise."""

    def __init__(self, look: TrayLook, view: Point, width: int, seed: int) -> None:
        self._look, self._view = look, view
        self._die_px = width / view[0]
        self._size = (width, round(view[1] * self._die_px))
        self._random = np.random.default_rng(seed)
        self._empty = self._paint_tray()
        height = self._size[1]
        self._noise = self._random.integers(0, 2 * _NOISE + 1, (2 * height, width, 3), dtype=np.uint8)
        self._resting: tuple[tuple[int, Pose], ...] = ()
        self._with_resting = self._clean = self._empty
        self._moment: TrayMoment | None = None

    def paint(self, moment: TrayMoment) -> Image:
        if moment != self._moment:
            self._moment, self._clean = moment, self._without_noise(moment)
        start = int(self._random.integers(self._size[1]))
        return cv2.add(self._clean, self._noise[start : start + self._size[1]])

    def _without_noise(self, moment: TrayMoment) -> Image:
        if moment.resting != self._resting:
            self._resting, self._with_resting = moment.resting, self._empty.copy()
            self._draw_dice(self._with_resting, moment.resting)
        picture = self._with_resting.copy()
        self._draw_dice(picture, moment.moving)
        for prop in moment.props:
            x, y = ((prop.place[axis] + self._view[axis] / 2) * self._die_px for axis in (0, 1))
            paint_sprite(prop.shape, prop.side, self._look, self._die_px).draw(picture, x, y)
        if moment.shadow is not None:
            across = (np.arange(self._size[0]) / self._die_px - self._view[0] / 2 - moment.shadow) / 2.5
            row = (255 - 110 * np.exp(-(across**4))).astype(np.uint8)
            light = cv2.repeat(cv2.merge([row[None]] * 3), self._size[1], 1)
            picture = cv2.multiply(picture, light, scale=1 / 255)
        if moment.light != 1:
            picture = cv2.convertScaleAbs(picture, alpha=moment.light)
        if moment.shift != (0, 0):
            picture = _shifted(picture, *(round(part * self._die_px) for part in moment.shift))
        return picture

    def _draw_dice(self, picture: Image, dice: Sequence[tuple[int, Pose]]) -> None:
        for number, pose in sorted(dice, key=lambda die: die[1].lift):
            draw_die(picture, pose, self._look.dice[number % len(self._look.dice)], self._die_px)

    def _paint_tray(self) -> Image:
        width, height = self._size
        x = (np.arange(width, dtype=np.float32)[None, :] - width / 2) / self._die_px
        y = (np.arange(height, dtype=np.float32)[:, None] - height / 2) / self._die_px
        beyond_x, beyond_y = np.abs(x) - FLOOR[0], np.abs(y) - FLOOR[1]
        beyond = np.maximum(beyond_x, beyond_y)
        felt = (1 + 0.035 * self._grain(2, 2) + 0.012 * self._grain(40, 40)) * (
            1 - 0.4 * np.exp(np.minimum(beyond, 0) * 4)
        )
        grain = np.where(beyond_x > beyond_y, self._grain(2, 90), self._grain(90, 2))
        wood = (1 + 0.07 * grain) * np.interp(beyond, (0, 0.2, 0.26, 0.4, 0.9), (0.45, 0.62, 1.15, 1, 0.88))
        picture = np.where(beyond[..., None] < 0, felt[..., None] * self._look.cloth, wood[..., None] * self._look.wood)
        if self._view != VIEW:
            table = (1 + 0.04 * self._grain(140, 3)) * (1 - 0.5 * np.exp(np.minimum(RIM - beyond, 0) * 4))
            picture = np.where(beyond[..., None] < RIM, picture, table[..., None] * _TABLE)
        lamp = 1.06 - 0.0032 * ((x + 1) ** 2 + (y + 1) ** 2)
        tray: Image = np.clip(picture * lamp[..., None], 0, 255).astype(np.uint8)
        return tray

    def _grain(self, across_px: int, down_px: int) -> Image:
        width, height = self._size
        coarse = self._random.standard_normal((height // down_px + 2, width // across_px + 2), dtype=np.float32)
        return cv2.resize(coarse, self._size, interpolation=cv2.INTER_CUBIC)


def _shifted(picture: Image, right: int, down: int) -> Image:
    height, width = picture.shape[:2]
    rest = picture[max(0, -down) : height - max(0, down), max(0, -right) : width - max(0, right)]
    return cv2.copyMakeBorder(rest, max(0, down), max(0, -down), max(0, right), max(0, -right), cv2.BORDER_REPLICATE)
