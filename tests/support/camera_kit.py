"""Stand-ins for cameras: webcams behind OpenCV's interface, and a phone that streams on loopback."""

import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np

from hardware.cameras import webcam_list
from pi_table.cli import assembly
from pi_table.clock import ManualClock
from pi_table.config.config import load_config
from pi_table.store import Store
from pi_table.writer.table import Table

PATIENCE_SECONDS = 30  # Only a failing test waits that long.


def wait_until(condition):
    """For what another thread does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


class Webcams:
    """A Linux machine's webcams. Each shows what its function gives, and has a focus motor.

    Each frame moves `clock` on.
    """

    def __init__(self, folder, monkeypatch):
        self._folder, self._pictures, self.settings = folder, {}, []
        self.clock = ManualClock()
        folder.mkdir()
        for name in ("BY_ID", "SYSFS", "DEVICES"):
            monkeypatch.setattr(webcam_list, name, folder)
        monkeypatch.setitem(sys.modules, "picamera2", None)
        monkeypatch.setattr("hardware.cameras.exposure.METER_SECONDS", 0.1)
        monkeypatch.setattr(assembly, "clock", self.clock)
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
        self._webcams.clock.now += 1 / 15
        return self._link.exists()

    def retrieve(self):
        return True, self._webcams._pictures[self._link]()

    def release(self):
        pass


@contextmanager
def running_table(folder, **config):
    """A table as `play` puts it together, with its camera running, served on loopback. Gives it and its port."""
    config = replace(load_config(None), host="127.0.0.1", port=0, **config)
    with (
        closing(Store(folder)) as store,
        closing(Table(store, assembly.clock)) as table,
        assembly.open_server(table, config) as server,
    ):
        table.start()
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield table, server.port
        finally:
            table.close()
            server.close()
            thread.join()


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
