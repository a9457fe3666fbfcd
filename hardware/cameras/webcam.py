"""A USB webcam, or a laptop's own, through OpenCV."""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

import cv2

from hardware.cameras.camera import CameraTuning, Frame, silence_opencv
from hardware.cameras.exposure import Exposure, brightness, differs
from hardware.cameras.holders import holders
from hardware.clock import Clock
from hardware.errors import CameraError

SIZE_PX = (1280, 720)
BY_ID = Path("/dev/v4l/by-id")
SYSFS = Path("/sys/class/video4linux")
TORN_FRAMES_ALLOWED = 5

_FRAMES_TO_TAKE_EFFECT = 3
_AUTO_EXPOSURE, _MANUAL_EXPOSURE = 3, 1
_VIDIOC_S_CTRL = 0xC008561C
_POWER_LINE_FREQUENCY = 0x00980918


def webcams() -> list[Path]:
    """The webcams of a Linux machine, by names that survive replugging. /dev/video0 may be a ribbon camera."""
    return sorted(BY_ID.glob("*-video-index0"), key=lambda device: (_is_built_in(device), device))


def _is_built_in(device: Path) -> bool:
    """A laptop's own camera looks at a face, so it comes last."""
    try:
        return (SYSFS / device.resolve().name / "device" / ".." / "removable").read_text().strip() == "fixed"
    except OSError:
        return False


class Webcam:
    """The webcam with this number, counted from 0; or, given `passed_over`, the first that is not among those."""

    def __init__(self, number: int, tuning: CameraTuning, clock: Clock, passed_over: set[Path] | None = None) -> None:
        self.number = number
        self._tuning, self._clock = tuning, clock
        self._due = clock()
        self._exposure = Exposure(lock=self._lock, unlock=self._unlock)
        silence_opencv()
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")  # A stalled read otherwise takes 10 s.
        self._device = _find(number, passed_over) if sys.platform == "linux" else None
        self.passed_over = {device for device in webcams() if device != self._device}
        if self._device:
            self.name = self._device.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " ")
            self._capture = cv2.VideoCapture(str(self._device), cv2.CAP_V4L2)
        else:
            self.name = f"Webcam {number}"
            self._capture = cv2.VideoCapture(number)
        try:
            self._start()
        except BaseException:
            self._capture.release()
            raise

    def read(self) -> Frame:
        frame = self._next_frame()
        self._exposure.see(frame)
        return frame

    def close(self) -> None:
        self._unlock()  # A webcam keeps its settings for the next program.
        self._capture.release()

    def _start(self) -> None:
        if not self._capture.isOpened():
            raise self._fault(opened=False)
        # In this order; and raw frames of this size are too slow for USB 2.
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE_PX[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE_PX[1])
        self._capture.set(cv2.CAP_PROP_FPS, self._tuning.fps)
        if self._device and self._tuning.mains_hz:
            _set_mains_frequency(self._device, self._tuning.mains_hz)
        self._unlock()
        while not self._exposure.settled:
            self.read()

    def _next_frame(self) -> Frame:
        torn = 0
        while torn < TORN_FRAMES_ALLOWED and self._capture.grab():
            # Many webcams send 30 frames a second whatever was asked. The spare ones are not worth decoding.
            now, period = self._clock(), 1 / self._tuning.fps
            if now < self._due - period / 4:
                continue
            with suppress(cv2.error):
                decoded, image = self._capture.retrieve()
                if decoded:
                    self._due = max(self._due, now - period / 4) + period
                    return Frame(image, now)
            torn += 1
        raise self._fault(opened=True)

    def _lock(self) -> None:
        # The values of these controls mean something else outside Linux.
        if not (self._device and self._tuning.lock_exposure):
            return
        metered = brightness(self._next_frame())
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL_EXPOSURE)
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 0)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        for _ in range(_FRAMES_TO_TAKE_EFFECT):
            self._next_frame()
        # Some webcams jump to a stored exposure instead of keeping the metered one. Those are better left on auto.
        if differs(brightness(self._next_frame()), metered, 1.3):
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTO_EXPOSURE)

    def _unlock(self) -> None:
        if self._device:
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTO_EXPOSURE)
            self._capture.set(cv2.CAP_PROP_AUTO_WB, 1)
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)

    def _fault(self, *, opened: bool) -> CameraError:
        """OpenCV never says why, so look."""
        if self._device is None and not opened:
            advice = "Plug it in, close other programs that use it, and allow this one to use the camera."
            return CameraError("camera_missing", f"{self.name} could not be opened. {advice}")
        if self._device is not None:
            if not self._device.exists():
                return _unplugged()
            if not os.access(self._device, os.R_OK | os.W_OK):
                advice = "Run: sudo usermod -aG video $USER, then log in again."
                return CameraError("camera_denied", f"This user may not use the webcam. {advice}")
            if programs := holders([self._device]):
                return CameraError("camera_busy", f"Another program is using the webcam: {', '.join(programs)}.")
        if not opened:
            return CameraError("camera_busy", "The webcam will not open. Most likely another program is using it.")
        return CameraError("camera_stalled", "The webcam sends no pictures. Unplug it and plug it in again.")


def _unplugged() -> CameraError:
    return CameraError("camera_unplugged", "The webcam was unplugged. Plug it in again.")


def _find(number: int, passed_over: set[Path] | None) -> Path:
    found = webcams()
    if passed_over is not None:
        for device in found:
            if device not in passed_over:
                return device
        raise _unplugged()
    if number < len(found):
        return found[number]
    if not found:
        raise CameraError("camera_missing", "No USB webcam was found. Plug one in.")
    known = ", ".join(f"usb:{n}" for n in range(len(found)))
    raise CameraError("camera_missing", f"There is no webcam usb:{number}. This machine has {known}.")


def _set_mains_frequency(device: Path, mains_hz: int) -> None:
    """OpenCV has no property for this control."""
    import fcntl

    with suppress(OSError), device.open("r+b", buffering=0) as file:  # Not every webcam has it.
        fcntl.ioctl(file, _VIDIOC_S_CTRL, struct.pack("Ii", _POWER_LINE_FREQUENCY, 1 if mains_hz == 50 else 2))
