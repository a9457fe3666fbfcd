"""Random colours and noise. Colours are linear light from 0 to 1, in B, G, R order."""

import colorsys
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator


def between(rng: Rng, low: float, high: float) -> float:
    """A number whose logarithm is spread evenly, as suits sizes and strengths."""
    return float(low * (high / low) ** rng.random())


def unit(vectors: Array) -> Array:
    """Vectors along the first axis, scaled to length 1."""
    scaled: Array = vectors / (np.sqrt((vectors * vectors).sum(axis=0)) + 1e-9)
    return scaled


def direction(slant: float, bearing: float) -> Array:
    """The direction `slant` radians away from straight up."""
    return np.array([np.sin(slant) * np.cos(bearing), np.sin(slant) * np.sin(bearing), np.cos(slant)], np.float32)


def hsv(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32) ** 2 + 0.002


def white(rng: Rng) -> Array:
    return hsv(rng.normal(0.13, 0.1), rng.uniform(0, 0.45) ** 2, rng.uniform(0.8, 1))


def black(rng: Rng) -> Array:
    return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.03, 0.27))


def red(rng: Rng) -> Array:
    return hsv(rng.normal(0, 0.02), rng.uniform(0.65, 1), rng.uniform(0.45, 0.95))


def wood(rng: Rng) -> Array:
    return hsv(rng.uniform(0.04, 0.12), rng.uniform(0.2, 0.75), rng.uniform(0.35, 0.95))


def vivid(rng: Rng) -> Array:
    return hsv(rng.random(), rng.uniform(0.45, 1), rng.uniform(0.3, 1))


def any_colour(rng: Rng) -> Array:
    if rng.random() < 0.3:
        return hsv(rng.random(), rng.random() ** 2, rng.uniform(0.15, 1))
    return (white, black, wood, vivid, vivid)[rng.integers(5)](rng)


def lightness(colour: Array) -> float:
    return float(np.sqrt(colour @ (0.11, 0.59, 0.3)))


@cache
def _static() -> Array:
    return np.random.default_rng(0).standard_normal((2048, 2048), np.float32)


def static(rng: Rng, height: int, width: int) -> Array:
    """White noise. Cutting it from one sheet is far quicker than drawing it anew."""
    top, left = rng.integers(2048 - height), rng.integers(2048 - width)
    return _static()[top : top + height, left : left + width]


def noise(rng: Rng, shape: tuple[int, ...], grain_px: float, stretch: float = 1) -> Array:
    """Smooth noise with a spread of about 1, drawn out `stretch` times along the rows."""
    height, width = shape[:2]
    coarse = static(rng, int(height / grain_px) + 2, int(width / grain_px / stretch) + 2)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def blur(picture: Array, sigma_px: float) -> Array:
    if sigma_px < 3:
        return cv2.GaussianBlur(picture, (0, 0), sigma_px)
    box = int(sigma_px * 2.4) | 1
    return cv2.blur(cv2.blur(picture, (box, box)), (box, box))


def shade(picture: Array, factor: Array) -> Array:
    """Every colour of a picture times one map."""
    shaded: Array = picture * cv2.merge([factor.astype(np.float32, copy=False)] * 3)
    return shaded


def box_around(mask: Array, margin: int = 0) -> tuple[slice, slice] | None:
    """The rows and columns that a mask covers, with a margin. None if it is empty."""
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return None
    return slice(max(top - margin, 0), top + height + margin), slice(max(left - margin, 0), left + width + margin)


def coat(picture: Array, mask: Array, colour: Array) -> None:
    """Lay a colour, or another picture, over `picture` as far as a mask of bytes says."""
    if box := box_around(mask):
        over = colour[box] if colour.ndim == 3 else colour
        picture[box] += shade(over - picture[box], mask[box] * np.float32(1 / 255))
