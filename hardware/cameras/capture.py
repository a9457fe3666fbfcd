"""Takes frames from OpenCV's capture of a live source."""

from contextlib import suppress
from typing import Any

import cv2

from hardware.cameras.camera import Frame
from hardware.clock import Clock
from hardware.errors import CameraError

TORN_FRAMES_ALLOWED = 5


class CaptureReader:
    """Gives at most `fps` frames a second. Many cameras send 30 whatever was asked, and the spare ones are skipped."""

    def __init__(self, capture: Any, fps: int, clock: Clock) -> None:
        self._capture, self._period, self._clock = capture, 1 / fps, clock
        self._due = clock()

    def next_frame(self) -> Frame | None:
        """None means that no more pictures come."""
        torn = 0
        while torn < TORN_FRAMES_ALLOWED and self._capture.grab():
            now = self._clock()
            if now < self._due - self._period / 4:
                continue
            with suppress(cv2.error):
                decoded, image = self._capture.retrieve()
                if decoded:
                    self._due = max(self._due, now - self._period / 4) + self._period
                    return Frame(self._in_shape(image), now)
            torn += 1
        return None

    def _in_shape(self, image: Any) -> Any:
        if image.shape[0] > 1 and image.shape[2:] in ((), (3,)):
            return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        # OpenCV 4.11 gives the picture as one long row if the camera sends B, G, R itself.
        width, height = (
            round(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
        )
        if height > 1 and image.size % height == 0 and image.size >= width * height * 3 > 0:
            return image.reshape(height, -1)[:, : width * 3].reshape(height, width, 3)  # Rows may be padded.
        raise CameraError("camera_format", "The camera sends pictures in a format that cannot be read.")
