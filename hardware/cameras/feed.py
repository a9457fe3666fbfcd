"""Keeps a camera running in a thread of its own, and says what is wrong when it is not."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hardware.cameras.camera import Camera, Clock, Frame, VideoFile
from hardware.errors import CameraError

log = logging.getLogger(__name__)

STALLED_SECONDS = 2.5
SLOW_START_SECONDS = 4.5
GIVE_UP_READING_SECONDS = 6.0
GIVE_UP_OPENING_SECONDS = 20.0
MOST_THREADS = 4  # A thread that hangs in a driver cannot be killed, so they must not pile up.


@dataclass(frozen=True)
class CameraStatus:
    """`code` and `message` give the cause when the state is "failed", and are empty otherwise."""

    state: Literal["starting", "ok", "failed", "ended"]
    code: str = ""
    message: str = ""


_STALLED = CameraStatus("failed", "camera_stalled", "The camera sends no pictures. Check its cable.")


class CameraFeed:
    """The newest frame of a camera that is opened again whenever it fails.

    A hang is noticed by whoever calls `status` or `next_frame`, so it shows even when the driver never returns.
    """

    def __init__(self, open: Callable[[], Camera], clock: Clock, *, retry_seconds: float = 1.0) -> None:
        self._open, self._clock, self._retry_seconds = open, clock, retry_seconds
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._threads: list[threading.Thread] = []  # The last is in charge; any others hang.
        self._status = CameraStatus("starting")
        self._camera: Camera | None = None
        self._waiting_since: float | None = None
        self._unseen: tuple[Frame, int] | None = None
        self._run = 0
        self.name = ""
        """The name of the camera that was opened last."""

    def start(self) -> None:
        """Begin opening the camera. Returns at once."""
        with self._changed:
            self._start_thread()

    def close(self) -> None:
        """Stop, waiting only briefly for a camera that hangs."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
        for thread in self._threads[-1:]:
            thread.join(STALLED_SECONDS)

    def next_frame(self, timeout: float) -> tuple[Frame, int] | None:
        """The newest frame not given out yet, and its run; or None after `timeout` seconds.

        The run rises whenever pictures were lost to a fault: whatever happened in between was not seen.
        """
        with self._changed:
            self._notice_hang()
            self._changed.wait_for(lambda: self._unseen or self._closed.is_set(), timeout)
            unseen, self._unseen = self._unseen, None
            return unseen

    def status(self) -> CameraStatus:
        """How the camera is now. Cheap, and never waits for the camera."""
        with self._changed:
            self._notice_hang()
            return self._status

    def _notice_hang(self) -> None:
        if self._waiting_since is None or self._closed.is_set():
            return
        waited = self._clock() - self._waiting_since
        opening = self._camera is None
        if waited >= (SLOW_START_SECONDS if opening else STALLED_SECONDS):
            self._report(_STALLED)
        if waited >= (GIVE_UP_OPENING_SECONDS if opening else GIVE_UP_READING_SECONDS):
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            if len(self._threads) < MOST_THREADS:
                self._start_thread()

    def _start_thread(self) -> None:
        self._camera, self._waiting_since = None, self._clock()
        self._threads.append(threading.Thread(target=self._keep_open, name="camera", daemon=True))
        self._threads[-1].start()

    def _in_charge(self) -> bool:
        return not self._closed.is_set() and self._threads[-1] is threading.current_thread()

    def _keep_open(self) -> None:
        while self._open_and_read() and not self._closed.wait(self._retry_seconds):
            with self._changed:
                if not self._in_charge():
                    return
                self._camera, self._waiting_since = None, self._clock()

    def _open_and_read(self) -> bool:
        """Run the camera until it stops, and say whether to open it again."""
        camera = None
        try:
            camera = self._open()
            while (frame := camera.read()) is not None:
                if not self._publish(camera, frame):
                    break
            status = CameraStatus("ended")
        except CameraError as error:
            status = CameraStatus("failed", error.code, error.message)
        except Exception as error:  # Drivers raise anything, and the game must go on.
            status = CameraStatus("failed", "camera_failed", f"The camera has failed ({error!r}).")
        with self._changed:
            # A video that was opened again would show its throws twice.
            again = self._in_charge() and status.state == "failed" and not isinstance(camera, VideoFile)
            if self._in_charge():
                self._report(status)
                self._waiting_since = self._clock() if again else None  # Closing can hang too.
        if camera is not None:
            try:
                camera.close()
            except Exception:
                log.exception("The camera could not be closed")
        with self._changed:
            if self._in_charge():
                self._waiting_since = None
        return again

    def _publish(self, camera: Camera, frame: Frame) -> bool:
        with self._changed:
            if not self._in_charge():
                return False
            now = self._clock()
            stalled = self._waiting_since is not None and now - self._waiting_since >= STALLED_SECONDS
            if stalled or self._camera is None:
                self._run += 1
            self._camera, self.name = camera, camera.name
            self._waiting_since = None if isinstance(camera, VideoFile) else now
            self._unseen = frame, self._run
            self._report(CameraStatus("ok"))
            self._changed.notify_all()
            return True

    def _report(self, status: CameraStatus) -> None:
        if status != self._status and status.state == "failed":
            log.info("%s", status.message)
        self._status = status
