import os
import subprocess
import sys
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from hardware.cameras import webcam
from hardware.cameras.camera import CameraTuning
from hardware.cameras.sources import CameraOpener, open_camera
from hardware.errors import CameraError
from pi_table.clock import ManualClock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's ways of finding a webcam")


class Usb:
    """OpenCV's capture of a webcam that sends 30 frames a second, whatever is asked."""

    def __init__(self, folder):
        self.clock = ManualClock()
        self.device = folder / "usb-046d_C270_HD_WEBCAM-video-index0"
        for name in (self.device.name, self.device.name.replace("index0", "index1")):
            (folder / name).touch()
        self.opens = self.sends = True
        self.level_on_manual = 100
        self.torn = self.decoded = self.released = 0
        self.settings = {}

    def __call__(self, *where):
        self.where = where
        return self

    def isOpened(self):
        return self.opens

    def set(self, key, value):
        self.settings[key] = value

    def grab(self):
        self.clock.now += 1 / 30
        return self.sends and self.device.exists()

    def retrieve(self):
        if self.torn:
            self.torn -= 1
            raise cv2.error
        self.decoded += 1
        manual = self.settings.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1
        return True, np.full((32, 32, 3), self.level_on_manual if manual else 100, np.uint8)

    def release(self):
        self.released += 1

    def open(self, spec="usb:0"):
        return open_camera(spec, CameraTuning(mains_hz=60), self.clock)

    def automatics(self):
        return [
            self.settings[key] for key in (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS)
        ]


@pytest.fixture
def usb(tmp_path, monkeypatch):
    monkeypatch.setattr(webcam, "BY_ID", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", Usb(tmp_path))
    monkeypatch.setitem(sys.modules, "picamera2", None)
    return cv2.VideoCapture


def fault(action, *arguments):
    with pytest.raises(CameraError) as caught:
        action(*arguments)
    return caught.value


def test_a_webcam_is_opened_by_its_lasting_name_as_mjpg_with_the_mains_frequency(usb, monkeypatch):
    ioctl = MagicMock()
    monkeypatch.setattr("fcntl.ioctl", ioctl)
    assert usb.open("auto").name == "046d C270 HD WEBCAM"
    assert usb.where == (str(usb.device), cv2.CAP_V4L2)
    assert list(usb.settings.items())[:4] == [
        (cv2.CAP_PROP_FOURCC, cv2.VideoWriter_fourcc(*"MJPG")),
        (cv2.CAP_PROP_FRAME_WIDTH, 1280),
        (cv2.CAP_PROP_FRAME_HEIGHT, 720),
        (cv2.CAP_PROP_FPS, 15),
    ]
    assert ioctl.call_args.args[2] == bytes.fromhex("18099800 02000000")


def test_the_picture_is_locked_while_open_and_handed_back_on_auto(usb):
    camera = usb.open()
    assert usb.automatics() == [1, 0, 0]
    camera.close()
    assert usb.automatics() == [3, 1, 1]


def test_a_webcam_that_goes_dark_on_manual_exposure_is_left_on_auto(usb):
    usb.level_on_manual = 20
    assert usb.open().read().image.mean() == 100


def test_spare_frames_are_skipped_without_decoding(usb):
    camera = usb.open()
    start, usb.decoded = usb.clock.now, 0
    while camera.read().t < start + 10:
        pass
    assert usb.decoded == pytest.approx(150, abs=2)


def test_a_torn_frame_is_skipped_but_nothing_but_torn_frames_is_a_fault(usb):
    camera = usb.open()
    usb.torn = 2
    assert camera.read().image.mean() == 100
    usb.torn = 99
    assert fault(camera.read).code == "camera_stalled"


def test_an_unplugged_webcam_is_told_from_a_stalled_one(usb):
    camera = usb.open()
    usb.sends = False
    assert fault(camera.read).code == "camera_stalled"
    usb.device.unlink()
    assert fault(camera.read).code == "camera_unplugged"
    assert fault(usb.open).code == "camera_missing"


def test_a_laptops_own_camera_comes_last_and_never_takes_over_from_an_unplugged_webcam(usb, tmp_path, monkeypatch):
    own = tmp_path / "usb-0000_Integrated-video-index0"
    own.touch()
    (tmp_path / "sys" / own.name / "device").mkdir(parents=True)
    (tmp_path / "sys" / own.name / "removable").write_text("fixed\n")
    monkeypatch.setattr(webcam, "SYSFS", tmp_path / "sys")
    opener = CameraOpener("auto", clock=usb.clock)
    assert opener().name == "046d C270 HD WEBCAM"

    usb.device.unlink()
    assert fault(opener).code == "camera_unplugged"
    usb.device.touch()
    assert opener().name == "046d C270 HD WEBCAM"

    usb.device = usb.device.rename(tmp_path / "usb-Another-video-index0")
    assert opener().name == "Another"


def test_the_program_that_holds_a_webcam_is_named(usb):
    usb.opens = False
    with usb.device.open() as device, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=device) as holder:
        error = fault(usb.open)
    assert (error.code, usb.released) == ("camera_busy", 1)
    assert f"(process {holder.pid})" in error.message


def test_a_user_outside_the_video_group_is_told_to_join(usb, monkeypatch):
    usb.opens = False
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert fault(usb.open).code == "camera_denied"


def test_a_number_with_no_webcam_lists_those_there_are(usb):
    assert fault(usb.open, "usb:1").message == "There is no webcam usb:1. This machine has usb:0."


def test_outside_linux_a_webcam_is_opened_by_number(usb, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert usb.open("usb:1").read().image.mean() == 100
    assert usb.where == (1,)
    usb.opens = False
    assert fault(usb.open).code == "camera_missing"
