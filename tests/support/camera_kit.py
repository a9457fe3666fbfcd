"""Stand-ins for cameras: webcams behind OpenCV's interface, and a phone that streams on loopback."""

import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np

from hardware.cameras import webcam_list

PATIENCE_SECONDS = 30  # Only a failing test waits that long.


def wait_until(condition):
    """For what another thread does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


class Webcams:
    """A Linux machine's webcams. Each shows what its function gives, and has a focus motor."""

    def __init__(self, folder, monkeypatch):
        self._folder, self._pictures, self.settings = folder, {}, []
        folder.mkdir()
        for name in ("BY_ID", "SYSFS", "DEVICES"):
            monkeypatch.setattr(webcam_list, name, folder)
        monkeypatch.setitem(sys.modules, "picamera2", None)
        monkeypatch.setattr("hardware.cameras.exposure.METER_SECONDS", 0)
        monkeypatch.setattr("hardware.cameras.exposure.TAKE_EFFECT_SECONDS", 0)
        real = cv2.VideoCapture

        def capture(where, *more):
            return _Capture(self, Path(where)) if Path(where).parent == folder else real(where, *more)

        monkeypatch.setattr(cv2, "VideoCapture", capture)

    def plug_in(self, name, picture):
        self._pictures[self._link(name)] = picture
        self._link(name).touch()

    def unplug(self, name):
        self._link(name).unlink()

    def _link(self, name):
        return self._folder / f"usb-{name}-video-index0"


class _Capture:
    def __init__(self, webcams, link):
        self._webcams, self._link = webcams, link

    def isOpened(self):
        return self._link.exists()

    def set(self, key, value):
        self._webcams.settings.append((key, value))
        return True

    def grab(self):
        time.sleep(0.01)  # As a driver waits for the sensor.
        return self._link.exists()

    def retrieve(self):
        return True, self._webcams._pictures[self._link]()

    def release(self):
        pass


def plain(level, shape=(48, 64, 3)):
    return lambda: np.full(shape, level, np.uint8)


class Phone(ThreadingHTTPServer):
    """Serves motion JPEG as a phone's camera app does. `mode` is "streams", "stalls" or "is off"."""

    def __init__(self, authorization=None):
        super().__init__(("127.0.0.1", 0), _Streamer)
        self.mode, self.level, self.authorization = "streams", 100, authorization
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def address(self, login=""):
        return f"http://{login}127.0.0.1:{self.server_port}/video"

    def close(self):
        self.mode = "is off"
        self.shutdown()
        self.server_close()


class _Streamer(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        if phone.mode == "is off":
            return
        allowed = self.headers["Authorization"] == phone.authorization
        self.send_response(200 if allowed else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="phone"')
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while allowed and phone.mode != "is off":
                if phone.mode == "streams":
                    jpeg = cv2.imencode(".jpg", plain(phone.level)())[1].tobytes()
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                    self.wfile.write(head + jpeg + b"\r\n")
                time.sleep(0.005)

    def log_message(self, *_):
        pass
