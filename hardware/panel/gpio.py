"""Opens the GPIO header of a Raspberry Pi."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Any

from hardware.board import is_pi
from hardware.errors import PanelError

DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, earlier


def open_factory(chip: int | None = None) -> Any:
    """A gpiozero pin factory for the header, or for /dev/gpiochip`chip`.

    It is built here because gpiozero's own search hides the cause of a failure, and guesses a Pi 5's chip number.
    """
    if os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() == "mock":
        from hardware.panel.mock import mock_factory

        return mock_factory()
    chips = _chips(chip)
    lgpio = import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory

    number = _header_chip(lgpio, chips) if chip is None else chip
    try:
        factory = LGPIOFactory(chip=number)
        factory.board_info  # noqa: B018 (reading it fails on a board that gpiozero does not know)
    except Exception as error:  # gpiozero's and lgpio's errors share no narrower base.
        raise PanelError("gpio_failed", f"GPIO chip {number} cannot be opened ({error}).") from error
    return factory


def import_lgpio() -> Any:
    """The lgpio module."""
    try:
        # Importing it makes a pipe in the current folder, which may be read-only, full or another table's.
        in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        with tempfile.TemporaryDirectory(dir=in_memory) as folder, contextlib.chdir(folder):
            import lgpio
    except ImportError as error:
        advice = "On a Pi, run the installer, or: sudo apt install python3-lgpio"
        raise PanelError("lgpio_missing", f"The buttons need lgpio. {advice}") from error
    except OSError as error:
        raise PanelError("gpio_failed", f"lgpio cannot start ({error}).") from error
    return lgpio


def _chips(only: int | None) -> list[int]:
    present = {int(path.name[8:]): path for path in DEVICES.glob("gpiochip*") if path.name[8:].isdecimal()}
    if not present or (only is None and not is_pi()):
        raise PanelError("gpio_missing", "This machine has no Raspberry Pi pins, so there are no real buttons.")
    if only is not None and only not in present:
        raise PanelError("gpio_missing", f'There is no /dev/gpiochip{only}. Set chip = "auto" in the config.')
    allowed = [n for n, path in present.items() if only in (None, n) and os.access(path, os.R_OK | os.W_OK)]
    if not allowed:
        advice = "Run: sudo usermod -aG gpio $USER, then log in again."
        raise PanelError("gpio_denied", f"This user may not use the GPIO pins. {advice}")
    return sorted(allowed)


def _header_chip(lgpio: Any, chips: list[int]) -> int:
    labels = {}
    for number in chips:
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                labels[number] = lgpio.gpio_get_chip_info(handle)[3]
            finally:
                lgpio.gpiochip_close(handle)
        if labels.get(number) in HEADER_LABELS:
            return number
    seen = ", ".join(f"{number}: {label}" for number, label in labels.items()) or "none opens"
    raise PanelError("gpio_missing", f"No GPIO chip is labelled as the header ({seen}). Set chip in the config.")
