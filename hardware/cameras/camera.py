"""Every source of pictures behind one interface. OpenCV and picamera2 are imported only when one is opened."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FFMPEG_QUIET = "-8"


@dataclass(frozen=True)
class Frame:
    """A picture (height x width x 3 bytes: B, G, R) and its time in seconds."""

    image: "NDArray[Any]"
    t: float


@dataclass(frozen=True)
class CameraTuning:
    """How a live camera is run. `mains_hz` is 50 or 60, or 0 for no guard against flickering lamps.

    `focus_cm` fixes a Pi camera's focus, and `webcam_focus` a webcam's, in the webcam's own steps.
    """

    fps: int = 15
    mains_hz: int = 50
    lock_exposure: bool = True
    focus_cm: int | None = None
    webcam_focus: int | None = None


class Camera(Protocol):
    """An open source of pictures."""

    @property
    def name(self) -> str:
        """What to call it in a message."""

    def read(self) -> Frame | None:
        """Wait for the next frame. None means that a video has ended; a fault raises CameraError."""

    def close(self) -> None:
        """Let go of the device."""


def silence_opencv() -> None:
    """Keep OpenCV and FFmpeg off standard error: each fault is reported once, as a CameraError."""
    import cv2

    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.setLogLevel(0)
