"""Weak power and heat on a Raspberry Pi. Both make cameras drop out. Other machines have neither sensor."""

import math
from contextlib import suppress
from pathlib import Path

from pi_table.clock import Clock
from pi_table.notice import Notice

SENSORS = Path("/sys/class/hwmon")
LOOK_SECONDS = 1.0  # The kernel keeps its alarm up for 2 s.
WEAK_POWER_SECONDS = 300.0  # A drop in voltage is over in a moment, and its notice must stay long enough to be read.
HOT_CELSIUS = 80  # Here a Pi starts to slow itself down.
COOLED_CELSIUS = 75

WEAK_POWER = Notice(
    "weak_power", "The Pi's power is too weak, and the camera may drop out. Use the official power supply."
)
TOO_HOT = Notice("too_hot", "The Pi is too hot, and the camera may drop out. Give it air, a heat sink or a fan.")


class Health:
    def __init__(self, clock: Clock, sensors: Path = SENSORS) -> None:
        self._clock, self._sensors = clock, sensors
        self._look_at = self._weak_until = -math.inf
        self._hot = False

    def notices(self) -> list[Notice]:
        """Cheap enough to call at every step: it reads the sensors once a second at most."""
        now = self._clock()
        if now >= self._look_at:
            self._look_at = now + LOOK_SECONDS
            if self._read("rpi_volt", "in0_lcrit_alarm"):
                self._weak_until = now + WEAK_POWER_SECONDS
            celsius = self._read("cpu_thermal", "temp1_input") / 1000
            self._hot = celsius >= (COOLED_CELSIUS if self._hot else HOT_CELSIUS)
        return [WEAK_POWER] * (now < self._weak_until) + [TOO_HOT] * self._hot

    def _read(self, sensor: str, value: str) -> int:
        """0 if there is no such sensor. Their numbers change from boot to boot, so each is found by its name."""
        for name in self._sensors.glob("*/name"):
            with suppress(OSError, ValueError):
                if name.read_text().strip() == sensor:
                    return int(name.with_name(value).read_text())
        return 0
