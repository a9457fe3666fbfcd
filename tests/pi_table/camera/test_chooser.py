import sys
import time
from contextlib import closing, contextmanager

import pytest

from engine import Refusal
from hardware.cameras.camera import CameraTuning
from pi_table.camera.chooser import CameraChooser
from tests.support.camera_kit import Phone, Webcams, plain, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's ways of finding a webcam")


@pytest.fixture
def webcams(tmp_path, monkeypatch):
    webcams = Webcams(tmp_path / "dev", monkeypatch)
    webcams.plug_in("Tray", plain(50))
    return webcams


@pytest.fixture
def start(tmp_path, webcams):
    @contextmanager
    def started(source, clock=webcams.clock):
        chooser = CameraChooser(source, CameraTuning(), tmp_path, clock)
        with closing(chooser.feed):
            chooser.feed.start()
            yield chooser

    return started


def level(chooser):
    return wait_until(lambda: chooser.feed.next_frame(0.1))[0].image.mean()


def listed(chooser):
    return [(camera["name"], camera["in_use"]) for camera in chooser.to_json()["cameras"]]


@pytest.mark.parametrize("source", ["auto", "usb:0"])
def test_a_new_webcam_does_not_become_the_tables_camera(start, webcams, source):
    with start(source) as chooser:
        assert level(chooser) == 50
    webcams.plug_in("Another", plain(90))
    with start(source) as chooser:
        assert level(chooser) == 50
        assert listed(chooser) == [("Another", False), ("Tray", True)]
    webcams.unplug("Tray")
    with start(source) as chooser:
        assert level(chooser) == 90


def test_a_chosen_camera_is_used_at_once_and_is_never_replaced_until_the_source_changes(start, webcams):
    webcams.plug_in("Another", plain(90))
    with start("auto") as chooser:
        assert level(chooser) == 90
        assert chooser.preview("usb:Tray").mean() == 50
        assert chooser.choose("usb:Tray")
        assert level(chooser) == 50
        assert not chooser.choose("usb:Tray")
    webcams.unplug("Tray")
    with start("auto") as chooser:
        assert wait_until(lambda: chooser.feed.status().code) == "camera_chosen_missing"
    with start("usb:0") as chooser:
        assert level(chooser) == 90


def test_a_stream_is_listed_and_saved_with_no_password_and_no_address_can_be_chosen(start, tmp_path):
    with closing(Phone()) as phone, start(phone.address("anna:s3cret@"), time.monotonic) as chooser:
        assert level(chooser) == pytest.approx(100, abs=3)
        assert listed(chooser) == [(f"http://127.0.0.1:{phone.server_port}", True), ("Tray", False)]
        for id in (phone.address(), "usb:../Tray", ""):
            with pytest.raises(Refusal, match="no such camera"):
                chooser.choose(id)
        chooser.choose("usb:Tray")
        assert level(chooser) == 50
        assert "s3cret" not in (tmp_path / "camera.json").read_text()
        chooser.choose("configured")
        assert level(chooser) == pytest.approx(100, abs=3)


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1, "source": "auto", "chosen": 7}'])
def test_a_damaged_choice_is_no_choice(start, tmp_path, content):
    (tmp_path / "camera.json").write_text(content)
    with start("auto") as chooser:
        assert level(chooser) == 50
