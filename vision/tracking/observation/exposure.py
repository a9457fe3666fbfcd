"""Several frames of a tray at rest, as one picture with less noise."""

import cv2

from vision.reading import Image


class LongExposure:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._mean: Image | None = None
        self._frames = 1

    def add(self, image: Image, previous: Image) -> None:
        """The first frame added brings the `previous` one with it."""
        self._frames += 1
        share = 1 / min(self._frames, 8)  # In bytes, a smaller share would be lost in the rounding.
        self._mean = cv2.addWeighted(image, share, previous if self._mean is None else self._mean, 1 - share, 0)

    def picture(self, otherwise: Image) -> Image:
        return otherwise if self._mean is None else self._mean
