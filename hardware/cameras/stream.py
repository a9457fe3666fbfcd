"""A camera on the network, such as an old phone, through OpenCV's FFmpeg."""

import cv2

from hardware.cameras.addresses import shown
from hardware.cameras.camera import CameraTuning, Frame, silence_opencv
from hardware.cameras.capture import CaptureReader
from hardware.clock import Clock
from hardware.errors import CameraError

OPEN_MS = 10_000  # A stream can be joined only at a key frame, and those may be seconds apart.
READ_MS = 3000


class NetworkCamera:
    """An http:// or rtsp:// stream. Its frames carry the time of their arrival."""

    def __init__(self, address: str, tuning: CameraTuning, clock: Clock) -> None:
        self.name, self._clock = shown(address), clock
        silence_opencv()
        options = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, READ_MS]
        if hasattr(cv2, "CAP_PROP_N_THREADS"):  # From OpenCV 4.7. Each further thread would hold one frame back.
            options += [cv2.CAP_PROP_N_THREADS, 1]
        scheme, _, rest = address.partition(":")
        # FFmpeg knows a scheme only in small letters, and OpenCV crashes on text that is not valid Unicode.
        address = f"{scheme.lower()}:{rest}".encode(errors="replace").decode()
        self._capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, options)
        if not self._capture.isOpened():
            advice = "Check that the camera's app is running, and the address and password in the config."
            raise CameraError("stream_unreachable", f"No video comes from {self.name}. {advice}")
        self._reader = CaptureReader(self._capture, tuning.fps, clock)

    def read(self) -> Frame:
        asked_at = self._clock()
        frame = self._reader.next_frame()
        # After a time-out the decoder gives up the old frames that it still held, which is no sign of life.
        if frame and frame.t - asked_at < 0.95 * READ_MS / 1000:
            return frame
        raise CameraError("stream_stopped", f"The video from {self.name} has stopped. Check the camera and its Wi-Fi.")

    def close(self) -> None:
        self._capture.release()
