"""Pairing with no code: whoever can hold a button of the table down may let one device in."""

import math
import threading

from pi_table.clock import Clock
from pi_table.notice import Notice

OPEN_SECONDS = 60.0
NOTICE = Notice("pairing_open", "A button was held down: for one minute, one device can pair with no code.")


class PairingWindow:
    """Any thread may use it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._closes_at = -math.inf
        self._taking = threading.Lock()

    def open(self) -> None:
        self._closes_at = self._clock() + OPEN_SECONDS

    def take(self) -> bool:
        """Whether the window was open. It is closed now."""
        with self._taking:
            closes_at, self._closes_at = self._closes_at, -math.inf
        return self._clock() < closes_at

    def notices(self) -> list[Notice]:
        return [NOTICE] if self._clock() < self._closes_at else []
