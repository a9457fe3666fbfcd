"""Plain advice for the builder on focus, light and the size of the dice."""

from statistics import median

import cv2
import numpy as np

from vision.reading import Die, Image, Reading

SMALLEST_DIE_PX = 32
"""The reader goes down to about 25 px; this leaves it a margin."""
LARGEST_DIE_SHARE = 0.2
"""Of the picture's shorter side: any larger, and five thrown dice will not all land in view."""
SOFTEST_EDGE = 0.11
"""The width of a pip's edge as a share of the die. A pip itself is about 0.18, so beyond this pips run together."""
DARKEST = 60
MOST_BURNT_OUT = 0.25


def advise(image: Image, reading: Reading | None) -> list[dict[str, object]]:
    """A verdict and its figure for each topic. Focus and size are judged on dice, so they need some in view."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    sample = grey[::4, ::4]
    brightest = float(np.percentile(sample, 99.5))
    light = "dark" if brightest < DARKEST else "bright" if np.mean(sample >= 250) > MOST_BURNT_OUT else "good"
    verdicts: dict[str, tuple[str, float | None]] = {
        "focus": ("unknown", None),
        "light": (light, round(brightest)),
        "size": ("unknown", None),
    }
    if reading and reading.dice:
        edge = median(_edge_width(grey, die) for die in reading.dice)
        size = median(die.size for die in reading.dice)
        fit = "small" if size < SMALLEST_DIE_PX else "large" if size > LARGEST_DIE_SHARE * min(grey.shape) else "good"
        verdicts["focus"] = ("soft" if edge > SOFTEST_EDGE else "good", round(edge, 3))
        verdicts["size"] = (fit, round(size))
    return [{"topic": topic, "verdict": verdict, "value": value} for topic, (verdict, value) in verdicts.items()]


def _edge_width(grey: Image, die: Die) -> float:
    """Contrast over steepest slope is the width of an edge, whatever the light and the colours."""
    side = max(8, round(die.size * 0.7))
    face = cv2.getRectSubPix(grey, (side, side), (die.x, die.y)).astype(np.float32)
    slope = np.hypot(*np.gradient(face))
    return float(np.ptp(face)) / max(1.0, float(slope.max())) / die.size
