"""Keeps libjpeg from flooding the log. It warns of each frame of some webcams, and OpenCV has no switch for that."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STDERR = 2
_WARNINGS = (b"Corrupt JPEG data", b"Premature end of JPEG", b"Invalid SOS parameters")


@contextmanager
def without_jpeg_warnings() -> Iterator[None]:
    """Meanwhile standard error passes through a filter, which lets only the first such warning through."""
    if sys.platform != "linux" or sys.stderr is None:  # Elsewhere the system decodes a webcam's frames.
        yield
        return
    real, (outlet, inlet) = os.dup(_STDERR), os.pipe()
    copier = threading.Thread(target=_copy, args=(outlet, os.dup(real)), name="stderr", daemon=True)
    copier.start()
    os.dup2(inlet, _STDERR)
    os.close(inlet)
    try:
        yield
    finally:
        os.dup2(real, _STDERR)
        os.close(real)
        copier.join(1)  # A child process may still hold the pipe.


def _copy(source: int, target: int) -> None:
    warned = False
    with os.fdopen(source, "rb") as lines, os.fdopen(target, "wb", buffering=0) as log:
        for line in lines:
            warning = line.startswith(_WARNINGS)
            if not (warning and warned):
                with suppress(OSError):  # If this stopped reading, whoever writes would hang.
                    log.write(line)
            warned = warned or warning
