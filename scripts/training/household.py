"""Small things of any outline, shaded from their height: door keys, clips, nuts, pawns, cables, cups and keyboards."""

import cv2
import numpy as np

from scripts.training import paint, prints
from scripts.training.paint import Array, Rng, between

ON, OFF = (255,), (0,)


def _mould(rng: Rng, picture: Array, mask: Array, colour: Array, bevel_px: float, lamp: Array) -> None:
    """Raise the shape of `mask` from the picture, in plastic or in metal."""
    box = paint.box_around(mask, int(bevel_px * 3) + 4)
    if not box:
        return
    part, mask = picture[box], mask[box]
    inward = np.minimum(cv2.distanceTransform((mask > 127).astype(np.uint8), cv2.DIST_L2, 3) / bevel_px, 1)
    heights = paint.blur(np.sqrt(inward * (2 - inward)) * bevel_px, 0.8)
    across, down = (cv2.Sobel(heights, -1, dx, 1 - dx, scale=-1 / 8) for dx in (1, 0))
    facing = (across * lamp[0] + down * lamp[1] + lamp[2]) / np.sqrt(across**2 + down**2 + 1)
    dx, dy = -lamp[:2] * bevel_px * rng.uniform(0.5, 2.5)
    shadow = cv2.warpAffine(
        paint.blur(mask, bevel_px * 0.4 + 0.6), np.array([[1, 0, dx], [0, 1, dy]]), mask.shape[::-1]
    )
    part[:] = paint.shade(part, 1 - shadow * np.float32(rng.uniform(0.3, 0.8) / 255))
    lit = 0.35 + 0.7 * np.maximum(facing, 0)
    if rng.random() < 0.3:
        lit *= 0.8 + 0.6 * np.sin(facing * rng.uniform(5, 14) + paint.noise(rng, mask.shape, 12))
    glint = np.exp((facing - 1) * between(rng, 25, 200)) * between(rng, 0.05, 1.5)
    paint.coat(part, mask, cv2.merge([(lit * level + glint).astype(np.float32) for level in colour]))


def _turned(rng: Rng) -> Array:
    cos, sin = prints.ring_of(1, rng.uniform(0, 6.28))[0]
    return np.array([[cos, sin], [-sin, cos]])


def _door_key(rng: Rng, mask: Array, place: Array, size: float) -> None:
    turn = _turned(rng) * size / 2
    prints.polygon(mask, place + prints.rounded(between(rng, 0.8, 4)) * (1, rng.uniform(0.75, 1.1)) @ turn, ON)
    teeth = np.column_stack([np.linspace(rng.uniform(3, 4.5), 0.5, 9), rng.uniform(0.1, 0.45, 9)])
    prints.polygon(mask, place + np.vstack([(0.5, -0.3), (teeth[0, 0], -0.3), teeth]) @ turn, ON)
    prints.disc(mask, place - turn[0] * rng.uniform(0, 0.6), size * rng.uniform(0.07, 0.2), OFF)


def _wire(rng: Rng, mask: Array, place: Array, size: float) -> None:
    """A paper clip, a bulldog clip, a key ring or the handles of scissors."""
    turn, stroke = _turned(rng) * size / 2, int(size * between(rng, 0.03, 0.2)) + 1
    if rng.random() < 0.5:
        prints.polygon(mask, place + prints.rounded(9) * (rng.uniform(0.5, 0.8), 1) @ turn, ON)
    for _ in range(rng.integers(1, 4)):
        loop = prints.rounded(between(rng, 1, 3)) * (between(rng, 0.5, 2), between(rng, 0.3, 0.9))
        prints.polygon(mask, place + (loop + rng.normal(0, (0.7, 0.2))) @ turn, ON, stroke)


def _nut(rng: Rng, mask: Array, place: Array, size: float) -> None:
    prints.polygon(mask, place + prints.ring_of(int(rng.choice((3, 5, 6, 6, 24)))) @ _turned(rng) * size * 0.6, ON)
    prints.disc(mask, place, size * rng.uniform(0.08, 0.35), OFF)


def _lump(rng: Rng, mask: Array, place: Array, size: float) -> None:
    """A pawn, a sweet or a toy: a few round parts, perhaps with holes."""
    for centre in rng.normal(place, size * 0.35, (rng.integers(2, 5), 2)):
        outline = prints.rounded(between(rng, 0.8, 4)) * rng.uniform(0.15, 0.55, 2) * size
        prints.polygon(mask, centre + outline @ _turned(rng), ON)
    for centre in rng.normal(place, size * 0.3, (rng.integers(4), 2)):
        prints.disc(mask, centre, size * between(rng, 0.05, 0.15), OFF)


def _cable(rng: Rng, mask: Array, place: Array, size: float) -> None:
    headings = rng.uniform(0, 6.28) + np.cumsum(rng.normal(rng.normal(0, 0.15), 0.15, 30))
    path = place + np.cumsum(np.column_stack([np.cos(headings), np.sin(headings)]), axis=0) * size / 4
    cv2.polylines(mask, [path.astype(np.int32)], False, ON, int(size * between(rng, 0.06, 0.25)) + 1, cv2.LINE_AA)
    prints.polygon(mask, place + prints.rounded(5) * (0.6, 0.35) @ _turned(rng) * size, ON)


def _cup(rng: Rng, mask: Array, place: Array, size: float) -> None:
    radius = size * between(rng, 0.5, 2)
    prints.disc(mask, place, radius, ON, int(radius * rng.uniform(0.08, 0.3)) + 1)
    prints.disc(mask, rng.normal(place, radius * 0.1), radius * rng.uniform(0.2, 0.8), ON)
    if rng.random() < 0.5:
        prints.disc(mask, place + _turned(rng)[0] * radius * 1.2, radius * 0.35, ON, int(radius * 0.15) + 1)


SHAPES = (_door_key, _door_key, _wire, _wire, _nut, _lump, _lump, _lump, _cable, _cup)


def scatter(rng: Rng, picture: Array, die_px: float, count: int, lamp: Array) -> None:
    for place in rng.uniform(0, len(picture), (count, 2)):
        mask, size = np.zeros(picture.shape[:2], np.uint8), die_px * between(rng, 0.7, 1.6)
        SHAPES[rng.integers(len(SHAPES))](rng, mask, place, size)
        _mould(rng, picture, mask, paint.any_colour(rng), size * between(rng, 0.04, 0.3), lamp)


def keyboard(rng: Rng, picture: Array, die_px: float, lamp: Array) -> None:
    """Rows of keys, as on a laptop, a calculator or a remote control, over a part of the picture."""
    side, pitch = len(picture), die_px * between(rng, 0.9, 1.6)
    masks: Array = np.zeros((3, side, side), np.uint8)
    base, keys, signs = masks
    outline = prints.rounded(rng.choice((1, 3, 6, 12))) * pitch * rng.uniform(0.36, 0.47) * (1, rng.uniform(0.8, 1))
    first, stagger = int(rng.integers(int(side / pitch * 0.6))), rng.choice((0, 0.25, 0.5))
    base[max(0, int((first - 0.7) * pitch)) :] = 255
    for row in range(first, int(side / pitch) + 1):
        for column in range(-1, int(side / pitch) + 1):
            centre = np.array([column + row * stagger % 1, row]) * pitch
            prints.polygon(keys, centre + outline, ON)
            prints.sign(rng, signs, centre, pitch * 0.7, ON, int(rng.choice((1, 1, 1, 2, 3, 3, 0, 4, 6))))
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    base, keys, signs = (cv2.warpAffine(mask, turn, (side, side)) for mask in masks)
    colour = (paint.black, paint.white, paint.any_colour)[rng.integers(3)](rng)
    paint.coat(picture, base, colour * rng.uniform(0.3, 1) if rng.random() < 0.5 else paint.any_colour(rng))
    _mould(rng, picture, keys, colour, pitch * between(rng, 0.04, 0.2), lamp)
    paint.coat(
        picture, np.bitwise_and(signs, keys), (paint.black if paint.lightness(colour) > 0.5 else paint.white)(rng)
    )
