"""The ribbon camera, against an autospec of the real Picamera2 class."""

import importlib.util
import os
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import MagicMock, create_autospec, patch

import numpy as np
import pytest

from hardware.cameras import picamera, webcam_list
from hardware.cameras.camera import CameraTuning
from hardware.cameras.feed import CameraFeed, first_frame
from hardware.cameras.sources import CameraOpener
from hardware.errors import CameraError
from pi_table.clock import ManualClock
from tests.conftest import missing

PI_ONLY = "libcamera PIL videodev2 av prctl piexif simplejpeg pidng pidng.camdefs pidng.core pykms"
CONTROLS = ["AeEnable", "AwbEnable", "ExposureTime", "AnalogueGain", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"]
METERED = {"ExposureTime": 20000, "AnalogueGain": 2.5, "ColourGains": (1.9, 1.6)}
WEBCAM_INFO = {"Model": "C270", "Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.2:1.0-046d:0825", "Num": 1}


@pytest.fixture(scope="module")
def real_class():
    if importlib.util.find_spec("picamera2") is None:
        missing("picamera2 is not installed (pip install --no-deps picamera2)")
    with patch.dict(sys.modules, {name: MagicMock() for name in PI_ONLY.split()}):
        from picamera2 import Picamera2
    return Picamera2


@pytest.fixture(scope="module")
def autospec(real_class):
    return create_autospec(real_class)


class Ribbon:
    """A camera module that, like the real one, refuses a control that it lacks."""

    def __init__(self, spec):
        self.spec, self.device = spec, spec.return_value
        self.clock = ManualClock()
        self.controls = {}
        self.level = 100
        self.device.capture_array.side_effect = self.capture
        self.device.capture_metadata.return_value = {**METERED, "LensPosition": 2.8}
        self.device.autofocus_cycle.return_value = True
        self.device.set_controls.side_effect = self.set_controls
        self.device.create_video_configuration.side_effect = lambda **asked: asked
        self.device.configure.side_effect = lambda asked: self.set_controls(asked["controls"])
        self.fit("imx708")

    def fit(self, model, controls=CONTROLS):
        self.spec.global_camera_info.return_value = [{"Model": model, "Id": "/base/i2c@88000", "Num": 0}, WEBCAM_INFO]
        focus = ["AfMode", "LensPosition"] if model.startswith("imx708") else []
        self.device.camera_controls = dict.fromkeys([*controls, *focus])

    def capture(self, name, wait):
        assert 0 < wait < 5
        self.clock.now += 0.1
        return np.full((32, 32, 3), self.level, np.uint8)

    def set_controls(self, controls):
        if unknown := set(controls) - {"FrameRate", *self.device.camera_controls}:
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self.controls |= controls

    def open(self, spec="picamera", **tuning):
        camera = CameraOpener(spec, CameraTuning(**tuning), self.clock)()
        camera.read()
        return camera

    def fault(self, spec="picamera"):
        with pytest.raises(CameraError) as caught:
            self.open(spec)
        return caught.value


@pytest.fixture
def ribbon(autospec, monkeypatch, tmp_path):
    autospec.reset_mock(side_effect=True)
    autospec.return_value.reset_mock(side_effect=True)
    monkeypatch.setitem(sys.modules, "picamera2", MagicMock(Picamera2=autospec))
    monkeypatch.setattr(picamera, "DEVICES", tmp_path)
    monkeypatch.setattr(webcam_list, "BY_ID", tmp_path)
    monkeypatch.setattr(webcam_list, "SYSFS", tmp_path)
    monkeypatch.setattr(picamera, "ribbon_cameras", picamera._Ribbons().find)
    monkeypatch.setattr(sys, "platform", "linux")
    return Ribbon(autospec)


@pytest.mark.parametrize(
    ("model", "mode", "bits", "size"),
    [
        ("imx219", (1640, 1232), 10, (1280, 960)),
        ("imx708_wide", (2304, 1296), 10, (1280, 720)),
        ("imx477", (2028, 1520), 12, (1280, 960)),
        ("ov5647", (1296, 972), 10, (1280, 960)),
    ],
)
def test_each_module_runs_at_its_full_view_in_opencvs_byte_order(ribbon, model, mode, bits, size):
    ribbon.fit(model)
    ribbon.device.sensor_modes = [
        {"size": (640, 480), "bit_depth": 10, "crop_limits": (16, 0, 2560, 1920)},
        {"size": (2592, 1944), "bit_depth": 10, "crop_limits": (0, 0, 2592, 1944)},
        {"size": (1296, 972), "bit_depth": 10, "crop_limits": (0, 0, 2592, 1944)},
    ]
    camera = ribbon.open("auto")
    (asked,) = ribbon.device.configure.call_args.args
    assert asked["sensor"] == {"output_size": mode, "bit_depth": bits}
    assert asked["main"] == {"format": "RGB888", "size": size}
    assert camera.read().t == ribbon.clock.now
    assert model in camera.name


def test_exposure_white_balance_and_focus_are_locked_before_the_first_frame(ribbon):
    ribbon.open(mains_hz=60, fps=20)
    assert ribbon.controls == {
        **METERED,
        **{"AeEnable": False, "AwbEnable": False, "AfMode": 0, "LensPosition": 2.8},
        **{"FrameRate": 20, "AeFlickerMode": 1, "AeFlickerPeriod": 8333},
    }
    assert all(call.kwargs["wait"] > 0 for call in ribbon.device.capture_metadata.call_args_list)


def test_the_lock_and_the_flicker_guard_can_be_turned_off(ribbon):
    ribbon.fit("imx219")
    ribbon.open(mains_hz=0, lock_exposure=False)
    assert ribbon.controls == {"FrameRate": 15}


def test_controls_that_a_camera_lacks_are_not_set(ribbon):
    ribbon.fit("imx219", ["AeEnable", "ExposureTime"])
    ribbon.open()
    assert ribbon.controls == {"FrameRate": 15, "AeEnable": False, "ExposureTime": 20000}


@pytest.mark.parametrize("outcome", [[False], TimeoutError])
def test_an_autofocus_that_fails_leaves_the_lens_at_30_cm_and_says_so(ribbon, outcome, caplog):
    ribbon.device.autofocus_cycle.side_effect = outcome
    assert ribbon.open().focus == "failed"
    assert ribbon.controls["LensPosition"] == pytest.approx(1 / 0.3)
    assert "could not focus, and is set for 30 cm" in caplog.text


@pytest.mark.parametrize("fps", [10, 15, 30])
def test_a_scan_of_70_frames_is_waited_for_and_is_no_fault(ribbon, fps):
    feed = CameraFeed(CameraOpener("picamera", CameraTuning(fps=fps), ribbon.clock), ribbon.clock)
    states = []

    def scan(wait):
        ribbon.clock.now += min(wait, 70 / fps)
        states.append(feed.status().state)
        if wait < 70 / fps:
            raise TimeoutError
        return True

    ribbon.device.autofocus_cycle.side_effect = scan
    with closing(feed):
        feed.start()
        assert feed.next_frame(20)
    assert (states, ribbon.controls["LensPosition"]) == (["starting"], 2.8)


def test_a_refocus_moves_the_lens_but_one_that_fails_leaves_it(ribbon):
    camera = ribbon.open()
    ribbon.device.capture_metadata.return_value = {"LensPosition": 2.5}
    ribbon.device.autofocus_cycle.side_effect = [True, False]
    for focus in ("found", "failed"):
        camera.refocus()
        camera.read()
        assert (camera.focus, ribbon.controls["LensPosition"]) == (focus, 2.5)


def test_a_focus_from_the_config_is_set_with_no_scan(ribbon):
    assert ribbon.open(focus_cm=40).focus == "fixed"
    assert (ribbon.controls["AfMode"], ribbon.controls["LensPosition"]) == (0, 2.5)
    ribbon.device.autofocus_cycle.assert_not_called()


def test_a_ribbon_camera_that_was_missed_at_boot_is_found_later(ribbon, real_class):
    assert callable(real_class._cm.reset)
    ribbon.spec.global_camera_info.return_value = []
    assert ribbon.fault().code == "camera_missing"
    ribbon.spec._cm.reset.side_effect = lambda: ribbon.fit("imx708")
    ribbon.clock.now += 5
    assert ribbon.open().name == "Pi camera imx708"


def test_a_hand_does_not_shift_the_exposure_but_a_lasting_change_of_light_does(ribbon):
    camera = ribbon.open()

    def film(level, seconds):
        ribbon.level = level
        return {camera.read() and ribbon.controls["AeEnable"] for _ in range(seconds * 10)}

    assert film(30, seconds=5) | film(100, seconds=1) | film(30, seconds=5) == {False}
    assert film(30, seconds=3) == {True, False}
    assert film(30, seconds=20) == {False}


def test_a_dead_camera_times_out_and_is_flushed_before_it_is_closed(ribbon):
    camera = ribbon.open()
    ribbon.device.capture_array.side_effect = TimeoutError
    ribbon.device.stop.side_effect = RuntimeError
    with pytest.raises(CameraError) as caught:
        camera.read()
    camera.close()
    assert caught.value.code == "camera_stalled"
    assert [call[0] for call in ribbon.device.method_calls[-3:]] == ["cancel_all_and_flush", "stop", "close"]


def test_a_camera_that_dies_while_starting_is_closed(ribbon):
    ribbon.device.capture_array.side_effect = TimeoutError
    with pytest.raises(CameraError) as caught:
        first_frame(CameraOpener("picamera", clock=ribbon.clock), ribbon.clock, 60)
    assert caught.value.code == "camera_stalled"
    ribbon.device.close.assert_called_once()


def test_with_no_ribbon_camera_none_is_opened_and_a_webcam_is_left_to_opencv(ribbon):
    ribbon.spec.global_camera_info.return_value = [WEBCAM_INFO]
    assert ribbon.fault().code == "camera_missing"
    assert ribbon.fault("auto").message.startswith("No camera was found")
    ribbon.spec.assert_not_called()


def test_a_user_outside_the_video_group_is_told_to_join(ribbon, tmp_path, monkeypatch):
    ribbon.spec.global_camera_info.return_value = []
    (tmp_path / "media0").touch()
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert ribbon.fault().code == "camera_denied"


def test_a_held_camera_is_told_from_a_missing_one_and_retrying_leaks_nothing(ribbon, real_class, monkeypatch):
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("picamera2 runs only on Linux")
    info = ribbon.spec.global_camera_info.return_value
    monkeypatch.setattr(real_class, "global_camera_info", staticmethod(lambda: info))
    monkeypatch.setattr(real_class, "_open_camera", MagicMock(side_effect=RuntimeError("Failed to acquire camera")))
    monkeypatch.setattr(sys.modules["picamera2"], "Picamera2", real_class)
    monkeypatch.setattr("logging.Logger.isEnabledFor", lambda *_: False)

    before = len(list(Path("/proc/self/fd").iterdir()))
    assert {ribbon.fault("auto").code for _ in range(30)} == {"camera_busy"}
    assert len(list(Path("/proc/self/fd").iterdir())) <= before


@pytest.mark.parametrize(
    ("source", "code", "code_on_auto"),
    [
        ("raise ValueError('numpy.dtype size changed')", "numpy_mismatch", "numpy_mismatch"),
        ("import libcamera_is_not_here", "picamera_broken", "camera_missing"),
        ("raise ModuleNotFoundError(name='picamera2')", "picamera_missing", "camera_missing"),
    ],
)
def test_a_picamera2_that_will_not_load_is_explained(ribbon, tmp_path, monkeypatch, source, code, code_on_auto):
    (tmp_path / "picamera2.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    monkeypatch.setattr("hardware.cameras.sources.is_pi", lambda: False)
    assert (ribbon.fault().code, ribbon.fault("auto").code) == (code, code_on_auto)
