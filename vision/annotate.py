"""Draws a reading on its picture."""

import cv2

from vision.reading import Image, Reading

GREEN = (90, 220, 70)
AMBER = (0, 170, 255)
INK = (20, 20, 20)


def _tag(picture: Image, text: str, x: float, y: float, height_px: float, colour: tuple[int, int, int]) -> None:
    """Dark text on a patch of colour around x, y, moved as far as it takes to stay in the picture."""
    scale, weight, pad = height_px / 22, max(1, round(height_px / 9)), max(2, round(height_px / 4))
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
    left = max(pad, min(round(x - width / 2), picture.shape[1] - width - pad))
    base = max(height + pad, min(round(y + height / 2), picture.shape[0] - pad))
    cv2.rectangle(picture, (left - pad, base - height - pad), (left + width + pad, base + pad), colour, cv2.FILLED)
    cv2.putText(picture, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, INK, weight, cv2.LINE_AA)


def annotate(image: Image, reading: Reading) -> Image:
    """A copy of the picture with a ring and a value on each die, and each doubt ringed and named in amber."""
    picture = image.copy()
    rings = [(die.x, die.y, die.size, GREEN) for die in reading.dice]
    rings += [(doubt.x, doubt.y, doubt.size, AMBER) for doubt in reading.doubts]
    for x, y, size, colour in rings:
        cv2.circle(picture, (round(x), round(y)), round(size * 0.75), colour, max(2, round(size / 25)), cv2.LINE_AA)
    doubted = {(doubt.x, doubt.y) for doubt in reading.doubts}
    for die in reading.dice:
        colour = AMBER if (die.x, die.y) in doubted else GREEN
        _tag(picture, str(die.value), die.x, die.y - die.size * 0.8, max(11, die.size * 0.28), colour)
    for doubt in reading.doubts:
        _tag(
            picture,
            doubt.kind.replace("_", " "),
            doubt.x,
            doubt.y + doubt.size * 0.85,
            max(10, doubt.size * 0.2),
            AMBER,
        )
    return picture
