"""The simulated side of the demo table: a tray in front of a camera, and fingers on mock pins.

The game learns what was thrown only as a real table does, from the pixels.
"""

import threading
import time
from collections.abc import Callable

from engine.dice import HAND_SIZE
from engine.errors import IllegalAction, MalformedAction
from hardware.cameras.camera import Camera, Frame
from hardware.panel.mock import SIX_SEATS, MockBoard
from hardware.panel.pins import INPUTS, Part
from pi_table.clock import Clock
from pi_table.writer.table import Table
from vision.simulator import Tray, TrayDie

FRAME_SECONDS = 1 / 15
LONG_PRESS_SECONDS = 2.15
_READING_SECONDS = 0.4  # The dice lie at least this long, or the next throw would sweep them up unread.


class SimulatedTable:
    """Any thread may throw or press, while the camera's thread takes frames."""

    name = "the simulated camera"

    def __init__(
        self, table: Table, clock: Clock, seed: int | None = None, *, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._table, self._clock, self._sleep = table, clock, sleep
        self._board = MockBoard(SIX_SEATS, clock)
        self.pins, self.factory = self._board.pins, self._board.factory
        self._lock = threading.Lock()
        self._tray = Tray(seed, width=800, now=clock())
        self._tray.pace = 0.6
        self._tray.lay(table.snapshot.expect.hand)  # As they would still lie after a restart.
        self._filmed_at: float | None = None
        self._releases: dict[tuple[Part, int], float] = {}

    def throw(self) -> None:
        """Pick up the dice that are not held, and throw them."""
        expect = self._table.snapshot.expect
        held = [] if expect.all_anew else list(expect.held)
        if len(held) == HAND_SIZE:
            raise IllegalAction("all_held", "All five dice are held. Free one to throw it, or press Done.")
        with self._lock:
            now, tray = self._clock(), self._tray
            if now < tray.now:
                raise IllegalAction("dice_rolling", "The dice are still rolling.")
            # A throw that the camera has not yet seen begin would be no throw.
            tray.now = now + (1.0 if self._filmed_at is None else 0)
            count = HAND_SIZE - len(held)
            loose: list[TrayDie] = []
            for die in tray.dice:
                if die.in_tray and die.value in held:
                    held.remove(die.value)
                else:
                    loose.append(die)
            # After an undo or a correction the tray may lack a held value. That die stays in the hand, out of view.
            tray.pick_up(loose)
            tray.wait(0.3)
            tray.throw(loose[:count])
            tray.wait(_READING_SECONDS)

    def press(self, part: str, index: int, long: bool) -> None:
        """Tap a button, or hold it down for a long press."""
        wired = {(INPUTS[use.field], use.index) for use in self.pins.uses() if use.field in INPUTS}
        button = next((button for button in wired if button == (part, index)), None)
        if button is None:
            raise MalformedAction("no_such_button", f"The table has no button {part} {index}.")
        with self._lock:
            if button in self._releases:
                return  # The finger is still on it.
            if long:
                self._board.press(*button)
                self._releases[button] = self._clock() + LONG_PRESS_SECONDS
            else:
                self._board.tap(*button)

    def open_camera(self) -> Camera:
        return self

    def read(self) -> Frame:
        """Wait for the camera's next frame."""
        if self._filmed_at is not None:
            self._sleep(max(0.0, self._filmed_at + FRAME_SECONDS - self._clock()))
        with self._lock:
            now = self._filmed_at = self._clock()
            for button in [button for button, due in self._releases.items() if due <= now]:
                del self._releases[button]
                self._board.release(*button)
            if self._tray.impacts(now):
                self._board.knock()
            return Frame(self._tray.frame(now), now)

    def close(self) -> None:
        """There is no device to let go of."""
