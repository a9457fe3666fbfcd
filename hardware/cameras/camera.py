"""Every source of pictures behind one interface. OpenCV and picamera2 are imported only when one is opened."""

import math
import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from hardware.errors import CameraError
from hardware.panel.gpio import is_pi

if TYPE_CHECKING:
    from numpy.typing import NDArray

Clock = Callable[[], float]

_FPS_IF_UNKNOWN = 30.0
_FFMPEG_QUIET = "-8"
_TEXT_AS_VIDEO = int.from_bytes(b"ansi", "little")  # FFmpeg will play a text file as a scrolling terminal.


@dataclass(frozen=True)
class Frame:
    """A picture (height x width x 3 bytes: B, G, R) and its time in seconds."""

    image: "NDArray[Any]"
    t: float


@dataclass(frozen=True)
class CameraTuning:
    """How a live camera is run. `mains_hz` is 50 or 60, or 0 for no guard against flickering lamps."""

    fps: int = 15
    mains_hz: int = 50
    lock_exposure: bool = True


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


class VideoFile:
    """A video as a camera.

    Frames come as fast as they are read and carry the video's own time. With `paced`, they come at the video's speed
    and carry the time on `clock`.
    """

    def __init__(
        self,
        path: str | Path,
        paced: bool = False,
        *,
        clock: Clock = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        import cv2

        self.name = str(path)
        self._paced, self._clock, self._sleep = paced, clock, sleep
        self._started_at: float | None = None
        self._video_time: float | None = None
        self._capture = _open_video(Path(path))
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps: float = fps if math.isfinite(fps) and fps > 0 else _FPS_IF_UNKNOWN
        self.seconds: float = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) / self.fps
        self._first = self._decode() if self._capture.get(cv2.CAP_PROP_FOURCC) != _TEXT_AS_VIDEO else None
        if self._first is None:
            self.close()
            raise CameraError("video_unreadable", f"{path}: this is not a video that can be read, or it is damaged.")

    def read(self) -> Frame | None:
        frame, self._first = self._first or self._decode(), None
        if frame is None:
            self._refuse_early_end()
            return None
        if not self._paced:
            return frame
        if self._started_at is None:
            self._started_at = self._clock() - frame.t
        due = self._started_at + frame.t
        self._sleep(max(due - self._clock(), 0))
        return Frame(frame.image, due)

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Frame | None:
        import cv2

        try:
            decoded, image = self._capture.read()
        except cv2.error:
            return None
        if not decoded:
            return None
        # A phone's frames are unevenly spaced, so their stamps come first; but some files have none, or not to the end.
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if self._video_time is None:
            self._video_time = 0.0
        else:
            self._video_time = stamp if stamp > self._video_time else self._video_time + 1 / self.fps
        return Frame(image, self._video_time)

    def _refuse_early_end(self) -> None:
        reached = self._video_time or 0.0
        # The stated length is only an estimate in some containers, and may be that of the sound.
        if self.seconds - reached > max(1.0, 2 / self.fps, self.seconds / 10):
            message = f"{self.name}: the video is damaged: it breaks off at {reached:.1f} s of {self.seconds:.1f} s."
            raise CameraError("video_damaged", message)


def _open_video(path: Path) -> Any:
    import cv2

    silence_opencv()
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        raise CameraError("video_unreadable", f"{path}: this is a folder, not a video.")
    try:
        with path.open("rb") as file:
            if path.is_file() and path.stat().st_size == 0:
                raise CameraError("video_unreadable", f"{path}: the file is empty.")
            # Absolute, or FFmpeg takes "a:b.mp4" for an address. OpenCV crashes on a name that is not valid Unicode.
            name = str(path.absolute())
            capture = cv2.VideoCapture(name if name.isprintable() else f"/dev/fd/{file.fileno()}", cv2.CAP_FFMPEG)
    except FileNotFoundError:
        raise CameraError("video_missing", f"{path}: there is no such video file.") from None
    except OSError as error:
        raise CameraError("video_unreadable", f"{path}: the file cannot be read ({error.strerror}).") from None
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def is_live(spec: str) -> bool:
    """Whether `spec` names a real camera, and not a video file or "none"."""
    return re.fullmatch(r"auto|picamera|usb(:[0-9]{1,3})?", spec) is not None


def open_camera(spec: str, tuning: CameraTuning | None = None, clock: Clock = time.monotonic) -> Camera:
    """Open "auto", "picamera", "usb:N" (the webcams count from 0), or a video file, which plays at its own speed."""
    if not is_live(spec):
        if spec.startswith("usb:") and not Path(spec).exists():
            raise CameraError("camera_missing", f"{spec} is not a camera: the first webcam is usb:0, the next usb:1.")
        return VideoFile(spec, paced=True, clock=clock)

    from hardware.cameras.picamera import PiCamera
    from hardware.cameras.webcam import Webcam

    tuning = tuning or CameraTuning()
    if spec == "picamera":
        return PiCamera(tuning, clock)
    if spec != "auto":
        return Webcam(int(spec.partition(":")[2] or 0), tuning, clock)
    try:
        return PiCamera(tuning, clock)
    except CameraError as error:
        if error.code not in ("camera_missing", "picamera_missing", "picamera_broken", "numpy_mismatch"):
            raise  # The ribbon camera is there. Another camera would look at something else.
        ribbon_fault = error
    try:
        return Webcam(0, tuning, clock)
    except CameraError as error:
        if error.code != "camera_missing":
            raise
    if ribbon_fault.code == "numpy_mismatch" or (is_pi() and ribbon_fault.code != "camera_missing"):
        raise ribbon_fault
    raise CameraError("camera_missing", "No camera was found. Plug in a USB webcam, or check a Pi camera's ribbon.")


class CameraOpener:
    """`open_camera` for a feed, which opens again and again.

    When a webcam is unplugged, its number falls to the next one, such as a laptop's own. This waits for it instead, or
    for one that is newly plugged in.
    """

    def __init__(self, spec: str, tuning: CameraTuning | None = None, clock: Clock = time.monotonic) -> None:
        self._spec, self._tuning, self._clock = spec, tuning or CameraTuning(), clock
        self._reopen: Callable[[], Camera] | None = None

    def __call__(self) -> Camera:
        from hardware.cameras.webcam import Webcam

        if self._reopen:
            return self._reopen()
        camera = open_camera(self._spec, self._tuning, self._clock)
        if isinstance(camera, Webcam):
            self._reopen = partial(Webcam, camera.number, self._tuning, self._clock, camera.passed_over)
        return camera
