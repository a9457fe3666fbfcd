"""Opens whatever `--camera` names."""

import os
import re
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from hardware.board import is_pi
from hardware.cameras.addresses import is_stream, looks_like_address
from hardware.cameras.camera import Camera, CameraTuning, Frame
from hardware.cameras.feed import CameraFeed
from hardware.cameras.picamera import PiCamera, RibbonCamera, ribbon_cameras
from hardware.cameras.stderr import without_jpeg_warnings
from hardware.cameras.video import VideoFile
from hardware.cameras.webcam_list import WebcamDevice, numbered, webcams
from hardware.clock import Clock
from hardware.errors import CameraError


def frames(
    source: str, warn: Callable[[str], None], tuning: CameraTuning | None = None
) -> Generator[Frame, None, None]:
    """The frames of a video, as fast as they decode, or those of a live camera as they come, without end.

    Times are seconds from the first frame. A source that cannot be opened and a damaged video raise CameraError.
    A live camera that fails later is opened again: `warn` is told, and the times show the gap.
    """
    if source == "none":
        raise CameraError("camera_missing", '"none" gives no pictures. Name a video or a camera.')
    if is_live(source):
        yield from _live_frames(CameraOpener(source, tuning), warn)
        return
    with closing(open_video(source)) as video:
        if video.warning:
            warn(video.warning)
        yield from iter(video.read, None)


def _live_frames(opener: Callable[[], Camera], warn: Callable[[str], None]) -> Generator[Frame, None, None]:
    with without_jpeg_warnings(), closing(CameraFeed(opener, time.monotonic)) as feed:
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


def is_live(spec: str) -> bool:
    """Whether `spec` names a real camera or a stream, and not a video file or "none"."""
    return is_stream(spec) or re.fullmatch(r"auto|picamera|usb(:[0-9]{1,3})?", spec) is not None


def open_video(spec: str, paced: bool = False, clock: Clock = time.monotonic) -> VideoFile:
    """A source that is not live. One that was more likely meant as a camera is refused as that."""
    if not os.path.exists(spec):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        if spec.startswith("usb:"):
            raise CameraError("camera_missing", f"{spec} is not a camera: the first webcam is usb:0, the next usb:1.")
        if looks_like_address(spec):
            raise CameraError("camera_missing", "The address of a camera must begin with http://, https:// or rtsp://.")
    return VideoFile(spec, paced, clock=clock)


def connected_cameras(clock: Clock = time.monotonic) -> list[RibbonCamera | WebcamDevice]:
    """Every camera that is plugged in, in the order in which "auto" would take them."""
    ribbons: list[RibbonCamera] = []
    with suppress(CameraError):  # Most machines have no picamera2.
        ribbons = ribbon_cameras(clock)
    return [*ribbons, *webcams()]


class CameraOpener:
    """Opens a source, again and again: "auto", "picamera", "usb:N", a stream, or a video that plays at its own speed.

    A webcam's number changes when another is plugged in or out, so the number counts only until a webcam has opened.
    From then on that webcam is taken, or else one that is newly plugged in, but never one that was there beside it.
    """

    def __init__(self, spec: str, tuning: CameraTuning | None = None, clock: Clock = time.monotonic) -> None:
        self.spec = spec
        self.chosen: str | None = None
        """The identity of the only camera that may be opened, in place of what `spec` names."""
        self.usual_webcam: str | None = None
        """The identity of the webcam that `spec` has meant so far."""
        self._tuning, self._clock = tuning or CameraTuning(), clock
        self._passed_over: set[str] | None = None

    def __call__(self) -> Camera:
        return self.open_identity(self.chosen) if self.chosen else self.open_source()

    def open_source(self) -> Camera:
        if is_stream(self.spec):
            from hardware.cameras.stream import NetworkCamera

            return NetworkCamera(self.spec, self._tuning, self._clock)
        if not is_live(self.spec):
            return open_video(self.spec, paced=True, clock=self._clock)
        if self.spec == "picamera":
            return PiCamera(self._tuning, self._clock)
        return self._open_any() if self.spec == "auto" and self._passed_over is None else self._open_webcam()

    def open_identity(self, identity: str) -> Camera:
        from hardware.cameras.webcam import Webcam

        for found in connected_cameras(self._clock) if identity.startswith("picamera:") else webcams():
            if found.identity == identity:
                if isinstance(found, RibbonCamera):
                    return PiCamera(self._tuning, self._clock, found)
                return Webcam(found, self._tuning, self._clock)
        message = "The chosen camera is not plugged in. Plug it in, or choose another on the Set-up page."
        raise CameraError("camera_chosen_missing", message)

    def _open_any(self) -> Camera:
        try:
            return PiCamera(self._tuning, self._clock)
        except CameraError as error:
            if error.code not in ("camera_missing", "picamera_missing", "picamera_broken", "numpy_mismatch"):
                raise  # The ribbon camera is there. Another camera would look at something else.
            ribbon_fault = error
        try:
            return self._open_webcam()
        except CameraError as error:
            if error.code != "camera_missing":
                raise
        if ribbon_fault.code == "numpy_mismatch" or (is_pi() and ribbon_fault.code != "camera_missing"):
            raise ribbon_fault
        raise CameraError("camera_missing", "No camera was found. Plug in a USB webcam, or check a Pi camera's ribbon.")

    def _open_webcam(self) -> Camera:
        from hardware.cameras.webcam import Webcam, unplugged

        found = webcams()
        if usual := [device for device in found if device.identity == self.usual_webcam]:
            device = usual[0]
        elif self._passed_over is None:
            device = numbered(found, int(self.spec.partition(":")[2] or 0))
        elif new := [device for device in found if device.identity not in self._passed_over]:
            device = new[0]
        else:
            raise unplugged()
        camera = Webcam(device, self._tuning, self._clock)
        self.usual_webcam, self._passed_over = device.identity, {other.identity for other in found} - {device.identity}
        return camera
