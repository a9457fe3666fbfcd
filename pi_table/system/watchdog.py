"""Tells systemd that the table is alive, so that it restarts one that hangs."""

import math
import os
import socket
from contextlib import suppress

from pi_table.clock import Clock


class Watchdog:
    """Does nothing unless systemd started this process."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        # A third of the limit, so that one lost message does no harm.
        self._interval = int(microseconds) / 3e6 if ours and microseconds.isdecimal() else None
        self._due = -math.inf

    def ready(self) -> None:
        """The table has resumed its game and is serving."""
        self._send(b"READY=1")

    def feed(self) -> None:
        """Call on every turn of the game loop: a thread of its own would go on while the game hung."""
        if self._interval is not None and (now := self._clock()) >= self._due:
            self._due = now + self._interval
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        """The table is shutting down on purpose."""
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(message, self._address)
