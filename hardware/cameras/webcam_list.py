"""Which webcams a machine has, by identities that last when they are plugged in again or others are added."""

import importlib
import logging
import os
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hardware.errors import CameraError

DEVICES = Path("/dev")
BY_ID = Path("/dev/v4l/by-id")
SYSFS = Path("/sys/class/video4linux")

_VIDIOC_QUERYCAP = 0x80685600
_CAPABILITY = struct.Struct("=16s32s32s8xI12x")  # v4l2_capability: driver, card, bus_info and device_caps.
_CAPTURES, _CONVERTS, _NEEDS_MEDIA_CONTROLLER = 0x1, 0xC000, 0x2000_0000
_PI_DRIVERS = (b"unicam", b"bcm2835-isp", b"rp1-cfe", b"pispbe")
_MSMF, _DIRECTSHOW, _AVFOUNDATION = 1400, 700, 1200

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WebcamDevice:
    """On Linux a webcam is opened by its `path`, and elsewhere by OpenCV's `index`."""

    identity: str
    name: str
    path: Path | None = None
    index: int = 0
    built_in: bool = False


def webcams() -> list[WebcamDevice]:
    """In the order of usb:0, usb:1 and so on."""
    if sys.platform != "linux":
        return _named_by_the_system()
    # /dev/video0 may be a ribbon camera. A laptop's own camera looks at a face, so it comes after the other USB ones.
    links = sorted(BY_ID.glob("*-video-index0"))
    usb = sorted(map(_with_lasting_name, links), key=lambda device: device.built_in)
    known = {link.resolve().name for link in links}
    nodes = sorted(SYSFS.glob("video*"), key=lambda node: (len(node.name), node.name))
    others = [device for node in nodes if node.name not in known and (device := _without_lasting_name(node))]
    return list({device.identity: device for device in usb + others}.values())


def numbered(found: list[WebcamDevice], number: int) -> WebcamDevice:
    if number < len(found):
        return found[number]
    if sys.platform != "linux":  # The system's list may lack a camera that OpenCV can open.
        return _by_number(number)
    if not found:
        raise CameraError("camera_missing", "No USB webcam was found. Plug one in.")
    known = ", ".join(f"usb:{n}" for n in range(len(found)))
    raise CameraError("camera_missing", f"There is no webcam usb:{number}. This machine has {known}.")


def _with_lasting_name(link: Path) -> WebcamDevice:
    label = link.name.removeprefix("usb-").removesuffix("-video-index0")
    built_in = _read(SYSFS / link.resolve().name / "device" / ".." / "removable") == "fixed"
    return WebcamDevice(f"usb:{label}", label.replace("_", " "), link, built_in=built_in)


def _without_lasting_name(node: Path) -> WebcamDevice | None:
    """Such as a virtual camera, or the second of two that have the same serial number."""
    path, name = DEVICES / node.name, _read(node / "name") or node.name
    if (answer := _ask_driver(path)) is None:
        return WebcamDevice(f"video:{name}", name, path) if "virtual" in node.resolve().parts else None
    driver, place, abilities = answer
    if abilities & (_CAPTURES | _CONVERTS | _NEEDS_MEDIA_CONTROLLER) != _CAPTURES or driver.startswith(_PI_DRIVERS):
        return None
    return WebcamDevice(f"video:{name} at {place}", name, path)


def _ask_driver(path: Path) -> tuple[bytes, str, int] | None:
    """A device's driver, where it is plugged in, and the flags of what it can do."""
    import fcntl

    with suppress(OSError), os.fdopen(os.open(path, os.O_RDWR | os.O_NONBLOCK), "rb", buffering=0) as file:
        answer = fcntl.ioctl(file, _VIDIOC_QUERYCAP, bytes(_CAPABILITY.size))
        driver, _, place, abilities = _CAPABILITY.unpack(answer)
        return driver, place.partition(b"\0")[0].decode(errors="replace"), abilities
    return None


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _named_by_the_system() -> list[WebcamDevice]:
    devices: list[WebcamDevice] = []
    try:
        enumerate_cameras = importlib.import_module("cv2_enumerate_cameras").enumerate_cameras  # Not on Linux.

        # On Windows only DirectShow knows most virtual cameras, and it lists the real ones again.
        for backend in (_MSMF, _DIRECTSHOW) if sys.platform == "win32" else (_AVFOUNDATION,):
            listed = {device.name for device in devices}
            cameras = [found for found in enumerate_cameras(backend) if found.name not in listed]
            for found in cameras:
                # The system's path may change with the socket, so it only tells twins apart.
                twins = sum(other.name == found.name for other in cameras) > 1
                identity = f"system:{found.name}" + (f" at {found.path or found.index}" if twins else "")
                index = found.index + (backend if backend == _DIRECTSHOW else 0)
                devices.append(WebcamDevice(identity, found.name, index=index))
    except Exception as error:  # Without names the cameras still work.
        log.debug("The cameras could not be listed by name: %r", error)
        return [_by_number(0), _by_number(1)]
    return devices


def _by_number(number: int) -> WebcamDevice:
    return WebcamDevice(f"number:{number}", f"Webcam {number}", index=number)
