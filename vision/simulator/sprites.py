"""Hands, cups and the tower: things above the dice. Each is painted once, and then pasted where it is."""

import functools
import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.reading import Image
from vision.simulator.looks import Colour, Point, TrayLook

Shape = Literal["hand", "fist", "cup", "tipped cup", "tower"]

CUP_RADIUS = 2.6
TOWER_HALF = 1.7
SHADOW = (0.7, 0.6)

# A shape is made of strokes with round ends: from, to and thickness, in die sizes. The shoulder is down the picture,
# and (0, 0) is where a die is held.
_Stroke = tuple[Point, Point, float]
_HAND: list[_Stroke] = [
    ((0.3, 5.7), (0.8, 24), 2.7),
    ((-0.3, 3.5), (-0.1, 4.8), 2.3),
    ((1.0, 3.5), (0.7, 4.8), 2.3),
    ((-0.95, 3.1), (-1.0, -0.3), 0.9),
    ((-0.05, 2.9), (-0.1, -0.8), 0.92),
    ((0.85, 2.9), (0.8, -0.4), 0.88),
    ((1.7, 3.3), (1.7, 0.7), 0.78),
    ((-0.7, 5.1), (-1.9, 3.5), 1.15),
    ((-1.9, 3.5), (-2.15, 2.2), 0.95),
]
_FIST: list[_Stroke] = [
    ((0, 2.4), (0.5, 24), 2.7),
    ((-0.6, 0.2), (-0.4, 1.6), 2.5),
    ((0.7, 0.2), (0.4, 1.6), 2.5),
    *(((x, 0), (x, y), 0.95) for x, y in ((-1.35, -0.8), (-0.45, -1.1), (0.45, -1.0), (1.35, -0.6))),
    ((-1.2, 1.9), (-2.1, 0.3), 1.1),
]
_CUP: list[_Stroke] = [((0, 0), (0, 0), 2 * CUP_RADIUS)]
_TIPPED_CUP: list[_Stroke] = [((x, 0), (0.7 * x, 3.6), 1.6) for x in (-1.4, -0.7, 0, 0.7, 1.4)]
_TOWER: list[_Stroke] = [((x, 0.3), (x, 5), 0.6) for x in np.linspace(0.3 - TOWER_HALF, TOWER_HALF - 0.3, 15)]
_STROKES = {"hand": _HAND, "fist": _FIST, "cup": _CUP, "tipped cup": _TIPPED_CUP, "tower": _TOWER}


@dataclass(frozen=True)
class Prop:
    """A shape at a place. `side` is where its owner sits, in degrees: 0 is the bottom of the picture, 90 the right."""

    shape: Shape
    place: Point
    side: float


@dataclass(frozen=True)
class Sprite:
    """`lets_through` is how much of what lies behind shows through the thing and its shadow."""

    colour: Image
    lets_through: Image
    origin_px: Point

    def draw(self, picture: Image, x_px: float, y_px: float) -> None:
        x, y = round(x_px - self.origin_px[0]), round(y_px - self.origin_px[1])
        left, top = max(0, x), max(0, y)
        area = picture[top : max(0, y + self.colour.shape[0]), left : max(0, x + self.colour.shape[1])]
        if area.size:
            part = (slice(top - y, top - y + area.shape[0]), slice(left - x, left - x + area.shape[1]))
            area[:] = cv2.add(cv2.multiply(area, self.lets_through[part], scale=1 / 255), self.colour[part])


@functools.lru_cache(maxsize=24)
def paint_sprite(shape: Shape, side: float, look: TrayLook, die_px: float) -> Sprite:
    """The shape, turned towards its owner's side. Its shadow always falls away from the lamp."""
    cos, sin = math.cos(math.radians(side)), math.sin(math.radians(side))
    ends = np.array([stroke[:2] for stroke in _STROKES[shape]]) @ np.array([[cos, -sin], [sin, cos]])
    widths = np.array([stroke[2] for stroke in _STROKES[shape]])
    low = (ends.min(axis=1) - widths[:, None] / 2).min(axis=0) - 0.4
    high = (ends.max(axis=1) + widths[:, None] / 2).max(axis=0) + 1.2
    width_px, height_px = np.ceil((high - low) * die_px).astype(int)
    mask = np.zeros((height_px, width_px), np.uint8)
    depth = np.zeros(mask.shape, np.float32)
    is_skin = shape in ("hand", "fist")
    for (start, end), width in zip(np.rint((ends - low) * die_px).astype(int).tolist(), widths, strict=True):
        stroke = np.zeros_like(mask) if is_skin else mask
        cv2.line(stroke, start, end, (255,), round(width * die_px), cv2.LINE_AA)
        if is_skin:  # Each finger is round by itself.
            depth = np.maximum(depth, cv2.distanceTransform(stroke, cv2.DIST_L2, 3))
            mask = np.maximum(mask, stroke)
    if not is_skin:
        depth = np.maximum(depth, cv2.distanceTransform(mask, cv2.DIST_L2, 3))
    light = 0.68 + 0.34 * np.sin(np.minimum(cv2.blur(depth, (5, 5)) / die_px / 0.55, 1) * math.pi / 2)
    cover = mask.astype(np.float32) / 255
    moved = np.roll(cover, (round(SHADOW[1] * die_px), round(SHADOW[0] * die_px)), axis=(0, 1))
    shadow = cv2.blur(moved, (round(0.7 * die_px),) * 2)
    paint: Colour = look.skin if is_skin else look.cup
    return Sprite(
        cv2.merge([cv2.convertScaleAbs(cover * light, alpha=part) for part in paint]),
        cv2.merge([(255 * (1 - cover) * (1 - 0.4 * shadow)).astype(np.uint8)] * 3),
        (-low[0] * die_px, -low[1] * die_px),
    )
