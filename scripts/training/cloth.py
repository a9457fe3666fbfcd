"""What dice are thrown on: felt, wood, carpet, paper, prints and perforated boards."""

import string

import cv2
import numpy as np

from scripts.training import paint
from scripts.training.paint import Array, Rng, between, coat, noise, shade

LETTERS = list(string.ascii_letters + string.digits + "  ..::oO08%&")


def _grain(rng: Rng, picture: Array, die_px: float) -> Array:
    rings = noise(rng, picture.shape, between(rng, 12, 60), between(rng, 2, 12))
    fibres = noise(rng, picture.shape, between(rng, 1, 4), between(rng, 3, 30))
    grain = np.sin(rings * between(rng, 1, 10)) * between(rng, 0.03, 0.3) + fibres * between(rng, 0.03, 0.25)
    return shade(picture, np.exp(grain))


def _pile(rng: Rng, picture: Array, die_px: float) -> Array:
    tufts = noise(rng, picture.shape, between(rng, 1.3, die_px / 4)) * between(rng, 0.1, 0.7)
    return shade(picture, np.exp(tufts + noise(rng, picture.shape, between(rng, 5, 40)) * between(rng, 0.03, 0.3)))


def _weave(rng: Rng, picture: Array, die_px: float) -> Array:
    pitch = between(rng, 3, die_px)
    ys, xs = np.arange(picture.shape[0])[:, None], np.arange(picture.shape[1])
    rows, columns = np.sin(ys * 6.28 / pitch), np.sin(xs * 6.28 / pitch / rng.uniform(0.7, 1.4))
    threads = (rows * columns if rng.random() < 0.5 else (rows + columns) / 2).astype(np.float32)
    return shade(picture, np.exp((threads + 0.3 * noise(rng, picture.shape, pitch / 2)) * between(rng, 0.1, 0.8)))


def _blotches(rng: Rng, picture: Array, die_px: float) -> Array:
    for _ in range(rng.integers(1, 4)):
        grain_px = between(rng, 3, die_px * 1.5)
        field = noise(rng, picture.shape, grain_px) + rng.uniform(0, 0.5) * noise(rng, picture.shape, grain_px / 3)
        if rng.random() < 0.3:
            field = 2 - np.abs(field) * 5
        mask = np.clip((field - rng.uniform(0, 2)) * between(rng, 150, 3000), 0, 255).astype(np.uint8)
        coat(picture, mask, paint.any_colour(rng))
    return picture


def _dots(rng: Rng, picture: Array, die_px: float) -> Array:
    pitch = die_px * between(rng, 0.25, 1.8)
    radius, stagger = min(pitch * rng.uniform(0.08, 0.38), die_px * 0.4), rng.choice((0, 0.5))
    scatter, share = (pitch * 0.3, rng.uniform(0.2, 0.9)) if rng.random() < 0.4 else (0, 1)
    mask = np.zeros(picture.shape[:2], np.uint8)
    rows, columns = np.mgrid[: int(len(picture) / pitch) + 2, : int(picture.shape[1] / pitch) + 2].reshape(2, -1)
    places = np.column_stack([columns + stagger * (rows % 2), rows]) * pitch + rng.normal(0, scatter, (len(rows), 2))
    for x, y in (places[rng.random(len(places)) < share] * 4).astype(int).tolist():
        cv2.circle(mask, (x, y), int(radius * 4) + 2, (255,), -1, cv2.LINE_AA, 2)
    coat(picture, mask, (paint.black, paint.white, paint.any_colour)[rng.integers(3)](rng))
    return picture


def _checks(rng: Rng, picture: Array, die_px: float) -> Array:
    pitch, share = die_px * between(rng, 0.2, 2.5), between(rng, 0.04, 0.5)
    ys, xs = np.arange(picture.shape[0])[:, None], np.arange(picture.shape[1])
    rows, columns = ys / pitch % 1 < share, xs / pitch % 1 < share
    masks = (rows | columns, rows ^ columns, (rows * 1 + columns) / 2, np.broadcast_to(rows, picture.shape[:2]))
    coat(picture, (masks[rng.integers(4)] * rng.uniform(80, 255)).astype(np.uint8), paint.any_colour(rng))
    return picture


def words(rng: Rng, mask: Array, x: float, y: float, height_px: float, length: int) -> None:
    text = "".join(rng.choice(LETTERS, length))
    weight = max(1, int(height_px * rng.uniform(0.05, 0.22)))
    cv2.putText(mask, text, (int(x), int(y)), int(rng.integers(8)), height_px / 22, (255,), weight, cv2.LINE_AA)


def _text(rng: Rng, picture: Array, die_px: float) -> Array:
    mask = np.zeros(picture.shape[:2], np.uint8)
    height_px = die_px * between(rng, 0.15, 1.3)
    for y in np.arange(0, len(picture), height_px * rng.uniform(1.4, 4)):
        words(rng, mask, rng.uniform(-50, 80), float(y), height_px, int(picture.shape[1] / height_px))
    coat(picture, mask, paint.black(rng) if paint.lightness(picture[0, 0]) > 0.5 else paint.any_colour(rng))
    return picture


def _print(rng: Rng, picture: Array, die_px: float) -> Array:
    """Overlapping leaves, petals and tiles in a few inks."""
    inks = [tuple(map(float, paint.any_colour(rng))) for _ in range(rng.integers(2, 6))]
    for _ in range(int(between(rng, 10, 160))):
        centre = rng.uniform(0, picture.shape[0], 2)
        size, ink = die_px * between(rng, 0.08, 1.3), inks[rng.integers(len(inks))]
        box = (tuple(centre), (size, size * between(rng, 0.3, 3)), rng.uniform(0, 180))
        shape = rng.random()
        if shape < 0.5:
            cv2.ellipse(picture, box, ink, -1 if rng.random() < 0.7 else int(rng.integers(1, 5)))
        elif shape < 0.7:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), ink)
        elif shape < 0.85:
            cv2.polylines(picture, [rng.normal(centre, size, (4, 2)).astype(np.int32)], False, ink, 2)
        else:
            for angle in np.linspace(0, 2 * np.pi, rng.integers(4, 9))[1:]:
                x, y = centre + size / 2 * np.array([np.cos(angle), np.sin(angle)])
                cv2.circle(picture, (int(x), int(y)), int(size / 5) + 1, ink, -1)
    return picture


PATTERNS = (_grain, _grain, _pile, _pile, _weave, _blotches, _blotches, _dots, _checks, _text, _print)


def random_cloth(
    rng: Rng, shape: tuple[int, int], die_px: float, colour: Array, patterns: int, dots: bool = True
) -> Array:
    choices = [pattern for pattern in PATTERNS if dots or pattern is not _dots]
    side = max(shape)
    picture = cv2.merge([np.full((side, side), level, np.float32) for level in colour])
    for _ in range(patterns):
        picture = choices[rng.integers(len(choices))](rng, picture, die_px)
    if patterns:
        turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), rng.uniform(1, 1.3))
        picture = cv2.warpAffine(picture, turn, (side, side), borderMode=cv2.BORDER_REFLECT)
    nap = noise(rng, shape, between(rng, 1, 3)) * between(rng, 0.005, 0.12)
    return np.minimum(shade(picture[: shape[0], : shape[1]], np.exp(nap)), 1)
