"""Keeps a camera running in a thread of its own, and says what is wrong when it is not."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hardware.cameras.camera import Camera, Frame, VideoFile
from hardware.clock import Clock
from hardware.errors import CameraError

log = logging.getLogger(__name__)

STALLED_SECONDS = 2.5
SLOW_START_SECONDS = 4.5
ADJUSTING_SECONDS = 15.0  # A focus scan of 100 frames at 10 a second, and the metering after it.
GIVE_UP_READING_SECONDS = 3.5
"""After a stall has been reported."""
OPEN_AGAIN_SECONDS = 60.0
MOST_THREADS = 4  # A thread that hangs in a driver cannot be killed, so they must not pile up.
VIDEO_QUEUE_BYTES = 32 << 20
VIDEO_LATE_SECONDS = 2.0
VIDEO_THINNED_SECONDS = 0.095
"""A late video is thinned to frames that are at least this far apart."""


@dataclass(frozen=True)
class CameraStatus:
    """`code` and `message` give the cause when the state is "failed", and are empty otherwise."""

    state: Literal["starting", "ok", "failed", "ended"]
    code: str = ""
    message: str = ""


_STALLED = CameraStatus("failed", "camera_stalled", "The camera sends no pictures. Check its cable or its Wi-Fi.")
_SLOW_START = CameraStatus("failed", "camera_slow_start", "The camera is slow to start. The table is waiting for it.")


class CameraFeed:
    """The frames of a camera that is opened again whenever it fails.

    A live camera gives only its newest frame. A video's frames wait in a short queue, so that a reader that is busy
    for a moment loses none. A hang is noticed by whoever calls `status` or `next_frame`, so it shows even when the
    driver never returns.
    """

    def __init__(self, open: Callable[[], Camera], clock: Clock, *, retry_seconds: float = 1.0) -> None:
        self._open, self._clock, self._retry_seconds = open, clock, retry_seconds
        self._changed = threading.Condition()
        self._closed = False
        self._threads: list[threading.Thread] = []
        self._in_charge: threading.Thread | None = None  # Any others hang.
        self._choice = 0  # Rises with each `reopen`.
        self._status = CameraStatus("starting")
        self._waiting_since: float | None = None
        self._unseen: deque[tuple[Frame, int]] = deque()
        self._run, self._in_run = 0, False
        self.camera: Camera | None = None
        """The camera that is open now."""
        self.name = ""
        """The name of the camera that was opened last."""

    def start(self) -> None:
        """Begin opening the camera. Returns at once."""
        with self._changed:
            self._start_thread()

    def reopen(self) -> None:
        """Close the camera and open it again, as `open` may now give another. Returns at once."""
        with self._changed:
            self._choice += 1
            self._unseen.clear()
            self._status = CameraStatus("starting")
            self._changed.notify_all()
            # A thread that is reading lets go of its device first. One that is opening may never come back.
            if self.camera is None or self._in_charge is None:
                self._start_thread()

    def close(self) -> None:
        """Stop, waiting only briefly for a camera that hangs."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        if thread := self._in_charge:
            thread.join(STALLED_SECONDS)

    def next_frame(self, timeout: float) -> tuple[Frame, int] | None:
        """The next frame, and its run; or None after `timeout` seconds.

        The run rises whenever pictures were lost to a fault: whatever happened in between was not seen.
        """
        with self._changed:
            self._notice_hang()
            self._changed.wait_for(lambda: self._unseen or self._closed, timeout)
            self._changed.notify_all()
            return self._unseen.popleft() if self._unseen else None

    def status(self) -> CameraStatus:
        """How the camera is now. Cheap, and never waits for the camera."""
        with self._changed:
            self._notice_hang()
            return self._status

    def _notice_hang(self) -> None:
        if self._waiting_since is None or self._closed:
            return
        waited = self._clock() - self._waiting_since
        if self.camera is None:
            fault, patience, give_up = _SLOW_START, SLOW_START_SECONDS, OPEN_AGAIN_SECONDS
        else:
            patience = ADJUSTING_SECONDS if getattr(self.camera, "adjusting", False) else STALLED_SECONDS
            fault, give_up = _STALLED, patience + GIVE_UP_READING_SECONDS
        if waited >= patience and self._status.state != "failed":  # A cause that is known stays until a frame comes.
            self._report(fault)
        if waited >= give_up:
            self._start_thread()

    def _start_thread(self) -> None:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) < MOST_THREADS:
            self._in_charge = threading.Thread(target=self._keep_open, name="camera", daemon=True)
            self.camera, self._waiting_since = None, self._clock()
            self._threads.append(self._in_charge)
            self._in_charge.start()

    def _is_in_charge(self) -> bool:
        return not self._closed and self._in_charge is threading.current_thread()

    def _keep_open(self) -> None:
        while self._open_again(self._choice):
            pass

    def _open_again(self, choice: int) -> bool:
        """Run the camera until it stops, and say whether to open it once more."""
        camera, status = None, CameraStatus("ended")
        try:
            camera = self._open()
            if self._take_charge(camera, choice):
                while (frame := camera.read()) is not None and self._publish(frame, choice):
                    pass
        except CameraError as error:
            status = CameraStatus("failed", error.code, error.message)
        except Exception as error:  # Drivers raise anything, and the game must go on.
            status = CameraStatus("failed", "camera_failed", f"The camera has failed ({error!r}).")
        with self._changed:
            if self._is_in_charge() and choice == self._choice:
                self._report(status)
                self._waiting_since = self._clock() if status.state == "failed" else None  # Closing can hang too.
        if camera is not None:
            try:
                camera.close()
            except Exception:
                log.exception("The camera could not be closed")
        # A video that was opened again would show its throws twice.
        return self._pause(choice, retry=status.state == "failed" and not isinstance(camera, VideoFile))

    def _pause(self, choice: int, *, retry: bool) -> bool:
        with self._changed:
            if not self._is_in_charge():
                return False
            self.camera = self._waiting_since = None
            if not retry and choice == self._choice:
                self._in_charge = None
                return False
            self._changed.wait_for(lambda: self._closed or choice != self._choice, self._retry_seconds)
            if self._is_in_charge() and self.camera is None:
                self._waiting_since = self._clock()
            return self._is_in_charge()

    def _take_charge(self, camera: Camera, choice: int) -> bool:
        """Some webcams take minutes to open. The first that opens is taken, however many were tried after it."""
        with self._changed:
            if self._closed or choice != self._choice or self.camera is not None:
                return False
            self._in_charge, self.camera, self._in_run = threading.current_thread(), camera, False
            self.name = camera.name
            self._waiting_since = None if isinstance(camera, VideoFile) else self._clock()
            if self._status == _SLOW_START:
                self._status = CameraStatus("starting")
            return True

    def _publish(self, frame: Frame, choice: int) -> bool:
        with self._changed:
            is_video = isinstance(self.camera, VideoFile)
            wanted = self._wait_for_room(frame) if is_video else True
            if not self._is_in_charge() or choice != self._choice:
                return False
            now = self._clock()
            if not self._in_run or (self._waiting_since is not None and now - self._waiting_since >= STALLED_SECONDS):
                self._run, self._in_run = self._run + 1, True
            if not is_video:
                self._waiting_since = now
                self._unseen.clear()
            if wanted:
                self._unseen.append((frame, self._run))
            self._report(CameraStatus("ok"))
            self._changed.notify_all()
            return True

    def _wait_for_room(self, frame: Frame) -> bool:
        """Whether to queue this frame of a video. It is dropped only if the reader has fallen far behind."""
        room = max(2, VIDEO_QUEUE_BYTES // frame.image.nbytes)
        if self._unseen and self._clock() - self._unseen[0][0].t > VIDEO_LATE_SECONDS:
            reader_is_slow = len(self._unseen) >= room // 2
            if reader_is_slow and frame.t - self._unseen[-1][0].t < VIDEO_THINNED_SECONDS:
                return False
        self._changed.wait_for(lambda: len(self._unseen) < room or self._closed)
        return True

    def _report(self, status: CameraStatus) -> None:
        if status != self._status and status.state == "failed":
            log.info("%s", status.message)
        self._status = status
