"""Works the panel from the far side of gpiochip.c, which is preloaded. The pins are the default config's."""

import os
import struct
import threading
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import gpiozero.pins.local

from hardware import board
from hardware.panel import gpio
from hardware.panel.panel import Lights, Panel, Press
from pi_table.config.config import load_config
from scripts.portability.inside.common import expect

CHIPS = Path(os.environ["CHIPS"])
PINS = load_config(None).pins
PI_5 = 0xD04170
RISING, FALLING = 1, 2


def imitate_a_pi_5() -> None:
    for number, label in {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}.items():
        (CHIPS / f"gpiochip{number}").write_text(label)
    gpio.DEVICES, board.MODEL = CHIPS, CHIPS / "model"
    board.MODEL.write_text("Raspberry Pi 5 Model B")
    gpiozero.pins.local.get_pi_revision = lambda: PI_5


def levels(pin: int | None) -> list[bool]:
    """Every level to which a pin has been driven."""
    return [line.endswith("1") for line in (CHIPS / "log").read_text().splitlines() if line.startswith(f"{pin} ")]


def race(panel: Panel, woken: threading.Semaphore) -> list[Press]:
    """A worn buzzer 2 is touched 1 ms before a clean buzzer 1, whose edges the kernel happens to deliver first."""
    start = time.monotonic()
    edges = {PINS.buzzers[0]: [1, 100], PINS.buzzers[1]: [0, 2, 3, 5, 6, 120], PINS.buzzers[2]: [0, 1]}
    for pin, times_ms in edges.items():
        for number, ms in enumerate(times_ms):
            event = struct.pack("QII32x", round((start + ms / 1000) * 1e9), RISING if number % 2 else FALLING, pin)
            (CHIPS / f"line-{pin}").write_bytes(event)
            expect(woken.acquire(timeout=60), f"an edge on GPIO {pin} wakes the table")
    presses = [press for press in panel.poll(time.monotonic() + 1) if press.kind == "down"]
    expect(presses and abs(presses[0].t - start) < 1e-6, "a press has the kernel's time of its first edge")
    return presses


def pitch(panel: Panel, hertz: float) -> float:
    """What the piezo's pin does during a note of 2 s."""
    before, start = levels(PINS.piezo).count(True), time.monotonic()
    panel.play([(hertz, 2.0)], start)
    time.sleep(2)
    end = time.monotonic()
    panel.poll(end)
    return (levels(PINS.piezo).count(True) - before) / (end - start)


def is_silent() -> bool:
    before = levels(PINS.piezo)
    time.sleep(0.2)
    return levels(PINS.piezo) == before and not before[-1]


def main() -> None:
    imitate_a_pi_5()
    (CHIPS / f"busy-{PINS.shop_buttons[0]}").touch()
    (CHIPS / f"closed-{PINS.done}").touch()
    woken = threading.Semaphore(0)
    with closing(gpio.open_factory()) as factory, closing(Panel(PINS, factory, wake=woken.release)) as panel:
        expect(factory.chip == 15, "the header is found by its label")
        faults = [fault.code for fault in panel.faults]  # A button with no pull-up would be stuck too.
        expect(faults == ["pin_busy", "button_stuck"], f"one pin is busy and one button stuck, not {panel.faults}")
        order = [press.index for press in race(panel, woken)]
        expect(order == [1, 0], f"the first touch wins the race, and a spike is no press, not {order}")
        panel.show(Lights(hold=(False, True), lamps=("on",), tray=True))
        lights = (*PINS.hold_lights, *PINS.lamps, PINS.tray_light)
        lit = [pin for pin in lights if levels(pin)[-1]]
        expect(lit == [PINS.hold_lights[1], PINS.lamps[0], PINS.tray_light], f"the right lights are lit, not {lit}")
        expect(is_silent(), "the piezo's pin is left alone until there is a note")
        for hertz in (880, 0, 1319, 0):  # A tune that is cut short again and again.
            panel.play([(hertz, 1.0)], time.monotonic())
        heard = pitch(panel, 440)
        expect(400 < heard < 480, f"a note of 440 Hz is played, not {heard:.0f} Hz")
        expect(is_silent(), "the note ends, and the pin is left low and alone")
        expect([fault.code for fault in panel.faults] == faults, "no pin has failed since")
    expect(not any(levels(pin)[-1] for pin in lights), "closing puts the lights out")
    libraries = f"gpiozero {version('gpiozero')} and lgpio {version('lgpio')}"
    print(f"the chip's label, pull-ups, a busy pin, a race, the lights and 440 Hz as {heard:.0f} Hz, on {libraries}")


if __name__ == "__main__":
    main()
