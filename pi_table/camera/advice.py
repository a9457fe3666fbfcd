"""Plain advice for the builder on focus, light and the size of the dice."""

import math
from statistics import median

import cv2
import numpy as np

from vision.events import Region
from vision.reading import Die, Image, Reading

SMALLEST_DIE_PX = 32
"""The reader goes down to about 25 px; this leaves it a margin."""
LARGEST_DIE_SHARE = 0.2
"""Of the picture's shorter side: any larger, and five thrown dice will not all land in view."""
SOFTEST_EDGE = 0.11
"""The width of a pip's edge as a share of the die. A pip itself is about 0.18, so beyond this pips run together."""
DARKEST = 60
MOST_BURNT_OUT = 0.25
PALEST_BLACK = 125
"""A die has a dark part, its pips or its body. A picture with nothing darker than this is washed out."""


def advise(image: Image, reading: Reading | None, region: Region | None = None) -> list[dict[str, object]]:
    """A verdict and its figure for each topic, on what is inside the region. Focus and size need dice in view."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    (height, width), region = grey.shape, region or Region(0, 0, 1, 1)
    rows = range(int(region.top * height), math.ceil(region.bottom * height))
    columns = range(int(region.left * width), math.ceil(region.right * width))
    inside = np.s_[rows.start : rows.stop : 3, columns.start : columns.stop : 3]
    dice = [die for die in reading.dice if int(die.y) in rows and int(die.x) in columns] if reading else []
    brightest = float(np.percentile(grey[inside], 99.5))
    burnt_out = np.mean(image[inside].max(axis=2) >= 250)
    black = median(_face(grey, die).min() for die in dice) if dice else np.percentile(grey[inside], 1)
    light = (
        "dark" if brightest < DARKEST else "bright" if burnt_out > MOST_BURNT_OUT or black > PALEST_BLACK else "good"
    )
    verdicts: dict[str, tuple[str, float | None]] = {
        "focus": ("unknown", None),
        "light": (light, round(brightest)),
        "size": ("unknown", None),
    }
    if dice:
        edge = median(_edge_width(grey, die) for die in dice)
        size = median(die.size for die in dice)
        fit = "small" if size < SMALLEST_DIE_PX else "large" if size > LARGEST_DIE_SHARE * min(grey.shape) else "good"
        verdicts["focus"] = ("soft" if edge > SOFTEST_EDGE else "good", round(edge, 3))
        verdicts["size"] = (fit, round(size))
    return [{"topic": topic, "verdict": verdict, "value": value} for topic, (verdict, value) in verdicts.items()]


def _face(grey: Image, die: Die) -> Image:
    side = max(8, round(die.size * 0.7))
    return cv2.getRectSubPix(grey, (side, side), (die.x, die.y))


def _edge_width(grey: Image, die: Die) -> float:
    """Contrast over steepest slope is the width of an edge, whatever the light and the colours."""
    face = _face(grey, die).astype(np.float32)
    slope = np.hypot(*np.gradient(face))
    return float(np.ptp(face)) / max(1.0, float(slope.max())) / die.size
