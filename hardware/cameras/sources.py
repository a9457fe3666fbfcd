"""Opens whatever `--camera` names."""

import re
import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path

from hardware.board import is_pi
from hardware.cameras.camera import Camera, CameraTuning, Frame, VideoFile
from hardware.cameras.feed import CameraFeed
from hardware.clock import Clock
from hardware.errors import CameraError


def frames(
    source: str, warn: Callable[[str], None], tuning: CameraTuning | None = None
) -> Generator[Frame, None, None]:
    """The frames of a video, as fast as they decode, or the newest frames of a live camera, without end.

    Times are seconds from the first frame. A source that cannot be opened and a damaged video raise CameraError.
    A live camera that fails later is opened again: `warn` is told, and the times show the gap.
    """
    if source == "none":
        raise CameraError("camera_missing", '"none" gives no pictures. Name a video or a camera.')
    if is_live(source):
        yield from _live_frames(CameraOpener(source, tuning), warn)
        return
    with closing(_open_video(source)) as video:
        if video.warning:
            warn(video.warning)
        yield from iter(video.read, None)


def _live_frames(opener: Callable[[], Camera], warn: Callable[[str], None]) -> Generator[Frame, None, None]:
    with closing(CameraFeed(opener, time.monotonic)) as feed:
        feed.start()
        started_at, told = None, ""
        while True:
            if newest := feed.next_frame(0.1):
                frame, told = newest[0], ""
                started_at = frame.t if started_at is None else started_at
                yield Frame(frame.image, frame.t - started_at)
            elif (status := feed.status()).state == "failed" and status.message != told:
                if started_at is None and status.code != "camera_slow_start":
                    raise CameraError(status.code, status.message)
                warn(told := status.message)


def _open_video(spec: str, paced: bool = False, clock: Clock = time.monotonic) -> VideoFile:
    if spec.startswith("usb:") and not Path(spec).exists():
        raise CameraError("camera_missing", f"{spec} is not a camera: the first webcam is usb:0, the next usb:1.")
    return VideoFile(spec, paced, clock=clock)


def is_live(spec: str) -> bool:
    """Whether `spec` names a real camera, and not a video file or "none"."""
    return re.fullmatch(r"auto|picamera|usb(:[0-9]{1,3})?", spec) is not None


def open_camera(spec: str, tuning: CameraTuning | None = None, clock: Clock = time.monotonic) -> Camera:
    """Open "auto", "picamera", "usb:N" (the webcams count from 0), or a video file, which plays at its own speed."""
    if not is_live(spec):
        return _open_video(spec, paced=True, clock=clock)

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
