"""Restarting the table and shutting the Pi down. Both need the installed service, whose unit sets these variables."""

import os
import signal
import sys
import threading

ANSWER_SECONDS = 0.5
RESTARTS = "PI_TABLE_RESTARTS"
"""Set if the table is started again whenever it ends."""
SHUT_DOWN_PIPE = "PI_TABLE_SHUT_DOWN_PIPE"
"""A pipe that only the table's user may write to. systemd answers anything in it by shutting down, and nothing else."""


def can_restart() -> bool:
    return bool(os.environ.get(RESTARTS))


def restart() -> None:
    """End in the usual clean way, once the screen that asked has had its answer. systemd does the rest."""
    threading.Timer(ANSWER_SECONDS, os.kill, (os.getpid(), signal.SIGTERM)).start()


def can_shut_down() -> bool:
    return os.access(os.environ.get(SHUT_DOWN_PIPE, ""), os.W_OK)


def shut_down() -> None:
    """Raises `OSError` if systemd is not listening."""
    flags = os.O_WRONLY
    if sys.platform != "win32":
        flags |= os.O_NONBLOCK  # With no reader, fail and do not wait.
    pipe = os.open(os.environ.get(SHUT_DOWN_PIPE, ""), flags)
    try:
        os.write(pipe, b"\n")
    finally:
        os.close(pipe)
