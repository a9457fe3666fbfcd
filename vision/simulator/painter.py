"""Paints one moment of the tray: cloth, dice, hand, light and the camera's own noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Image
from vision.simulator.cube import Pose, draw_die
from vision.simulator.looks import FLOOR, VIEW, Look

Point = tuple[float, float]

_HAND_SIZE = (7.0, 15.0)
_GRIP = (3.0, 1.5)  # Where on the hand's picture it holds a die.
_NOISE = 3


@dataclass(frozen=True)
class Moment:
    """Everything that can be seen at one time. A die is its number in the set and its pose."""

    resting: tuple[tuple[int, Pose], ...]
    moving: Sequence[tuple[int, Pose]]
    hand: Point | None
    shadow: float | None
    light: float
    shift: Point


class Painter:
    """Keeps the picture of what lies still, so that most frames cost one copy."""

    def __init__(self, look: Look, width: int, seed: int) -> None:
        self._look = look
        self._die_px = width / VIEW[0]
        self._size = (width, round(VIEW[1] * self._die_px))
        self._random = np.random.default_rng(seed)
        self._empty = self._paint_tray()
        self._hand, self._hand_lets_through = self._paint_hand()
        height = self._size[1]
        self._noise = self._random.integers(0, 2 * _NOISE + 1, (2 * height, width, 3), dtype=np.uint8)
        self._resting: tuple[tuple[int, Pose], ...] = ()
        self._with_resting = self._empty

    def paint(self, moment: Moment) -> Image:
        if moment.resting != self._resting:
            self._resting, self._with_resting = moment.resting, self._empty.copy()
            self._draw_dice(self._with_resting, moment.resting)
        picture = self._with_resting.copy()
        self._draw_dice(picture, moment.moving)
        if moment.hand is not None:
            self._draw_hand(picture, moment.hand)
        if moment.shadow is not None:
            across = (np.arange(self._size[0]) / self._die_px - VIEW[0] / 2 - moment.shadow) / 2.5
            row = (255 - 110 * np.exp(-(across**4))).astype(np.uint8)
            light = cv2.repeat(cv2.merge([row[None]] * 3), self._size[1], 1)
            picture = cv2.multiply(picture, light, scale=1 / 255)
        if moment.light != 1:
            picture = cv2.convertScaleAbs(picture, alpha=moment.light)
        if moment.shift != (0, 0):
            picture = _shifted(picture, *(round(part * self._die_px) for part in moment.shift))
        start = int(self._random.integers(self._size[1]))
        return cv2.add(picture, self._noise[start : start + self._size[1]], dst=picture)

    def _draw_dice(self, picture: Image, dice: Sequence[tuple[int, Pose]]) -> None:
        for number, pose in sorted(dice, key=lambda die: die[1].lift):
            draw_die(picture, pose, self._look.dice[number % len(self._look.dice)], self._die_px)

    def _draw_hand(self, picture: Image, at: Point) -> None:
        x, y = (round((at[axis] + VIEW[axis] / 2 - _GRIP[axis]) * self._die_px) for axis in (0, 1))
        left, top = max(0, x), max(0, y)
        area = picture[top : max(0, y + self._hand.shape[0]), left : max(0, x + self._hand.shape[1])]
        if area.size:
            part = (slice(top - y, top - y + area.shape[0]), slice(left - x, left - x + area.shape[1]))
            area[:] = cv2.add(cv2.multiply(area, self._hand_lets_through[part], scale=1 / 255), self._hand[part])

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
        lamp = 1.06 - 0.0032 * ((x + 1) ** 2 + (y + 1) ** 2)
        tray: Image = np.clip(picture * lamp[..., None], 0, 255).astype(np.uint8)
        return tray

    def _grain(self, across_px: int, down_px: int) -> Image:
        width, height = self._size
        coarse = self._random.standard_normal((height // down_px + 2, width // across_px + 2), dtype=np.float32)
        return cv2.resize(coarse, self._size, interpolation=cv2.INTER_CUBIC)

    def _paint_hand(self) -> tuple[Image, Image]:
        """A hand that reaches up from below, and how much of what lies behind shows through it and its shadow."""
        unit = self._die_px
        mask = np.zeros((round(_HAND_SIZE[1] * unit), round(_HAND_SIZE[0] * unit)), np.uint8)
        limbs = [
            ((3.3, 7.2), (3.5, 15), 2.7),
            ((2.7, 5), (2.9, 6.3), 2.3),
            ((4.0, 5), (3.7, 6.3), 2.3),
            ((2.05, 4.6), (2.0, 1.2), 0.9),
            ((2.95, 4.4), (2.9, 0.7), 0.92),
            ((3.85, 4.4), (3.8, 1.1), 0.88),
            ((4.7, 4.8), (4.7, 2.2), 0.78),
            ((2.3, 6.6), (1.1, 5.0), 1.15),
            ((1.1, 5.0), (0.85, 3.7), 0.95),
        ]
        depth = np.zeros(mask.shape, np.float32)
        for start, end, thickness in limbs:
            limb = np.zeros_like(mask)
            ends = [(round(x * unit), round(y * unit)) for x, y in (start, end)]
            cv2.line(limb, ends[0], ends[1], (255,), round(thickness * unit), cv2.LINE_AA)
            depth = np.maximum(depth, cv2.distanceTransform(limb, cv2.DIST_L2, 3) / unit)
            mask = np.maximum(mask, limb)
        light = 0.68 + 0.34 * np.sin(np.minimum(cv2.blur(depth, (5, 5)) / 0.55, 1) * math.pi / 2)
        cover = mask / 255
        shadow = cv2.blur(_shifted(mask, round(0.7 * unit), round(0.6 * unit)), (round(0.7 * unit),) * 2) / 255
        hand = np.clip((cover * light)[..., None] * self._look.skin, 0, 255).astype(np.uint8)
        return hand, cv2.merge([(255 * (1 - cover) * (1 - 0.4 * shadow)).astype(np.uint8)] * 3)


def _shifted(picture: Image, right: int, down: int) -> Image:
    height, width = picture.shape[:2]
    rest = picture[max(0, -down) : height - max(0, down), max(0, -right) : width - max(0, right)]
    return cv2.copyMakeBorder(rest, max(0, down), max(0, -down), max(0, right), max(0, -right), cv2.BORDER_REPLICATE)
