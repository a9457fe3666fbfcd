import os
import struct
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from hardware.cameras import webcam_list
from hardware.cameras.camera import CameraTuning
from hardware.cameras.sources import CameraOpener
from hardware.cameras.stderr import without_jpeg_warnings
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
        self.opens = self.sends = self.has_motor = True
        self.picture = None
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
        return self.has_motor or key not in (cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)

    def get(self, key):
        return {cv2.CAP_PROP_FRAME_WIDTH: 40.0, cv2.CAP_PROP_FRAME_HEIGHT: 30.0}[key]

    def grab(self):
        self.clock.now += 1 / 30
        return self.sends and self.device.exists()

    def retrieve(self):
        if self.torn:
            self.torn -= 1
            raise cv2.error
        self.decoded += 1
        if self.picture:
            return True, self.picture()
        manual = self.settings.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1
        return True, np.full((32, 32, 3), self.level_on_manual if manual else 100, np.uint8)

    def release(self):
        self.released += 1

    def open(self, spec="usb:0", seconds=3, **tuning):
        camera = CameraOpener(spec, CameraTuning(mains_hz=60, **tuning), self.clock)()
        self.film(camera, seconds)
        return camera

    def film(self, camera, seconds):
        end = self.clock.now + seconds
        while camera.read().t < end:
            pass

    def automatics(self):
        return [
            self.settings[key] for key in (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS)
        ]


@pytest.fixture
def usb(tmp_path, monkeypatch):
    monkeypatch.setattr(webcam_list, "BY_ID", tmp_path)
    monkeypatch.setattr(webcam_list, "DEVICES", tmp_path)
    monkeypatch.setattr(webcam_list, "SYSFS", tmp_path / "sys")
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


def test_a_laptops_own_camera_comes_last_and_never_takes_over_from_an_unplugged_webcam(usb, tmp_path):
    own = tmp_path / "usb-0000_Integrated-video-index0"
    own.touch()
    (tmp_path / "sys" / own.name / "device").mkdir(parents=True)
    (tmp_path / "sys" / own.name / "removable").write_text("fixed\n")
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


def test_on_windows_webcams_have_names_and_are_found_again_under_another_number(usb, monkeypatch):
    def listed(*names):
        return [SimpleNamespace(index=n, name=name, path=f"socket {n}") for n, name in enumerate(names)]

    by_backend = {cv2.CAP_MSMF: listed("C920"), cv2.CAP_DSHOW: listed("C920", "DroidCam")}
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", SimpleNamespace(enumerate_cameras=by_backend.get))
    monkeypatch.setattr(sys, "platform", "win32")
    assert [(it.name, it.index) for it in webcam_list.webcams()] == [("C920", 0), ("DroidCam", cv2.CAP_DSHOW + 1)]
    opener = CameraOpener("usb:0", clock=usb.clock)
    opener()
    by_backend[cv2.CAP_MSMF] = listed("New", "C920")
    assert (opener().name, usb.where) == ("C920", (1,))


def test_cameras_with_no_lasting_name_are_found_but_not_a_pis_codecs_or_ribbon(usb, tmp_path, monkeypatch):
    nodes = {
        "video0": ("unicam-image", b"unicam", 0x04200001),
        "video2": ("Droidcam", b"Droidcam", 0x05200001),
        "video3": ("C270 metadata", b"uvcvideo", 0x04A00000),
        "video10": ("bcm2835-codec-decode", b"bcm2835-codec", 0x04204000),
        "video11": ("Intel IPU6", b"isys", 0x24A00001),
        "video12": ("vivid-000-vid-cap", b"vivid", 0x05230005),
    }
    for node, (name, _, _) in nodes.items():
        (tmp_path / "sys" / node).mkdir(parents=True)
        (tmp_path / "sys" / node / "name").write_text(name + "\n")
        (tmp_path / node).write_text(node)

    def ioctl(file, *_):
        _, driver, abilities = nodes[file.read().decode()]
        return struct.pack("16s32s32s6I", driver, b"", b"platform:0", 0, 0, abilities, 0, 0, 0)

    monkeypatch.setattr("fcntl.ioctl", ioctl)
    assert [it.name for it in webcam_list.webcams()] == ["046d C270 HD WEBCAM", "Droidcam", "vivid-000-vid-cap"]
    assert webcam_list.webcams()[1].path == tmp_path / "video2"


def test_the_focus_is_locked_only_when_the_lens_has_stopped_hunting(usb):
    sharp = cv2.resize(np.random.default_rng(1).integers(50, 150, (8, 8, 3), np.uint8), (64, 64), interpolation=0)
    start, locked_at = usb.clock.now, []

    def hunting():
        t = usb.clock.now - start
        locked_at.extend([t] * (usb.settings[cv2.CAP_PROP_AUTOFOCUS] == 0))
        # Through the focus and beyond, a pause there, and back.
        blur = np.interp(t, [0, 1.5, 2.5, 4, 5], [4, 0, 4, 4, 0])
        return cv2.GaussianBlur(sharp, (0, 0), blur + 0.1)

    usb.picture = hunting
    camera = usb.open(seconds=8)
    assert 5 < locked_at[0] < 6.5
    assert camera.focus == "found"
    camera.refocus()
    camera.read()
    assert (camera.focus, usb.automatics()) == ("searching", [1, 0, 1])


def test_metering_again_leaves_the_focus_alone(usb):
    camera = usb.open()
    camera.meter()
    camera.read()
    assert usb.automatics() == [3, 1, 0]
    usb.film(camera, 2)
    assert usb.automatics() == [1, 0, 0]


def test_a_focus_from_the_config_is_set_and_a_lens_with_no_motor_is_known(usb):
    camera = usb.open(webcam_focus=35)
    camera.refocus()
    camera.read()
    assert (camera.focus, usb.settings[cv2.CAP_PROP_FOCUS], usb.automatics()[2]) == ("fixed", 35, 0)
    usb.has_motor = False
    assert usb.open().focus == "manual"


def test_a_frame_that_comes_as_one_row_gets_its_shape_back(usb):
    picture = np.random.default_rng(1).integers(0, 255, (30, 40, 3), np.uint8)
    usb.picture = lambda: picture.reshape(1, -1)
    camera = usb.open()
    assert np.array_equal(camera.read().image, picture)
    usb.picture = lambda: picture.reshape(1, -1)[:, :999]
    assert fault(camera.read).code == "camera_format"


def test_libjpegs_warning_is_logged_once_and_other_lines_pass(capfd):
    jpeg = cv2.imencode(".jpg", np.zeros((16, 16, 3), np.uint8))[1].tobytes()
    padded = np.frombuffer(jpeg[:-2] + bytes(40) + jpeg[-2:], np.uint8)
    with without_jpeg_warnings():
        for _ in range(20):
            cv2.imdecode(padded, cv2.IMREAD_COLOR)
        os.write(2, b"something else\n")
    assert [line[:17] for line in capfd.readouterr().err.splitlines()] == ["Corrupt JPEG data", "something else"]
