"""A board of mock pins, so that the demo and the tests run the real Panel."""

import time
from collections import deque
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware.clock import Clock
from hardware.panel.pins import INPUTS, Part, Pins

_COMPUTE_MODULE_3 = "a020a0"  # It has 46 pins, enough for SIX_SEATS.


class _TimedPin(MockPWMPin):  # type: ignore[misc]
    """gpiozero's own mock pin stamps edges with the real time, and keeps every one."""

    _pushed = False

    def _set_pull(self, value: str) -> None:
        if not self._pushed:  # A pull-up does not lift a button that is held down.
            super()._set_pull(value)

    def clear_states(self) -> None:
        super().clear_states()
        self.states = deque[Any](maxlen=16)

    def edge(self, level: bool, t: float) -> None:
        self._pushed = not level
        self._change_state(level)
        if self._when_changed is not None:
            self._when_changed()(t, int(level))

    def _call_when_changed(self) -> None:
        self.edge(self._state, self.factory.ticks())


def mock_factory(clock: Clock = time.monotonic) -> Any:
    """A gpiozero pin factory with no hardware behind it, whose edges are stamped by `clock`."""
    factory = MockFactory(revision=_COMPUTE_MODULE_3, pin_class=_TimedPin)
    factory.ticks = clock
    return factory


class MockBoard:
    """The far side of the wires: fingers on the buttons, eyes on the lights. Give `factory` to a Panel."""

    def __init__(self, pins: Pins, clock: Clock) -> None:
        self.pins = pins
        self.factory = mock_factory(clock)
        self._clock = clock
        self._inputs = {
            (INPUTS[use.field], use.index): self.factory.pin(use.pin) for use in pins.uses() if use.field in INPUTS
        }
        for pin in self._inputs.values():
            pin.pull = "up"  # Now, so that a button pressed before there is a Panel stays down.

    def press(self, part: Part, index: int = 0) -> None:
        """Push a button down now. It counts once it has been down for 10 ms."""
        self.edge(part, index, down=True, t=self._clock())

    def release(self, part: Part, index: int = 0) -> None:
        """Let a button go now."""
        self.edge(part, index, down=False, t=self._clock())

    def tap(self, part: Part, index: int = 0, *, seconds: float = 0.06) -> None:
        """Push a button now and let it go after `seconds`, which must be under 1, with no need to wait."""
        now = self._clock()
        self.edge(part, index, down=True, t=now)
        self.edge(part, index, down=False, t=now + seconds)

    def knock(self) -> None:
        """Shake the vibration sensor."""
        self.tap("knock", seconds=0.0005)

    def edge(self, part: Part, index: int = 0, *, down: bool, t: float) -> None:
        """Deliver one electrical edge stamped `t`, whatever the time is now. KeyError if the part is not wired."""
        self._inputs[part, index].edge(not down, t)

    @property
    def hold_lights(self) -> tuple[bool, ...]:
        return tuple(self._is_high(pin) for pin in self.pins.hold_lights)

    @property
    def lamps(self) -> tuple[bool, ...]:
        """Which buzzer lamps are lit at this instant; a blinking one comes and goes."""
        return tuple(self._is_high(pin) for pin in self.pins.lamps)

    @property
    def tray_light(self) -> bool:
        return self._is_high(self.pins.tray_light)

    @property
    def piezo_hz(self) -> float:
        """The pitch that is sounding, or 0."""
        return float(self.factory.pin(self.pins.piezo).frequency) if self._is_high(self.pins.piezo) else 0.0

    def _is_high(self, number: int | None) -> bool:
        if number is None:
            return False
        pin = self.factory.pin(number)
        return bool(pin.function == "output" and pin.state)


SIX_SEATS = Pins(
    hold_buttons=(4, 17, 27, 22, 5),
    hold_lights=(10, 9, 11, 19, 13),
    done=6,
    buzzers=(23, 24, 25, 8, 28, 29),
    lamps=(16, 20, 21, 15, 30, 31),
    shop_buttons=(7, 2, 3),
    piezo=12,
    tray_light=18,
    vibration=26,
)
"""Every part for six players. That takes more pins than a real header has, so it suits only a MockBoard."""
