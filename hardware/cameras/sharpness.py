"""Tells from the pictures when a webcam's autofocus has come to rest, as a webcam does not say."""

from collections import deque

import cv2

from hardware.cameras.camera import Frame

LEAST_SECONDS = 2.5  # Some webcams begin their search only after the exposure has settled.
STEADY_SECONDS = 1.0
STEADY_RATIO = 1.15
MEMORY_SECONDS = 6.0
SHARE_OF_BEST = 0.7


class FocusSearch:
    """It has ended when the picture is steadily about as sharp as it has lately been. A lens may pause out of focus."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, float]] = deque()

    def has_ended(self, frame: Frame) -> bool:
        self._seen.append((frame.t, _sharpness(frame)))
        while frame.t - self._seen[0][0] > MEMORY_SECONDS:
            self._seen.popleft()
        latest = [sharpness for t, sharpness in self._seen if frame.t - t <= STEADY_SECONDS]
        return (
            frame.t - self._seen[0][0] >= LEAST_SECONDS
            and max(latest) <= STEADY_RATIO * min(latest)
            and min(latest) >= SHARE_OF_BEST * max(sharpness for _, sharpness in self._seen)
        )


def _sharpness(frame: Frame) -> float:
    """Edges against the picture's level, so that a change of exposure is none of focus. Halving it tames the noise."""
    small = cv2.resize(cv2.extractChannel(frame.image, 1), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    edges = cv2.meanStdDev(cv2.Laplacian(small, cv2.CV_16S))[1]
    return float(edges[0, 0]) / max(cv2.mean(small)[0], 1.0)
