"""Draws the wiring diagram and writes the pin table of a config.

python -m scripts.pictures.wiring                               # brings the building guide up to date with the defaults
python -m scripts.pictures.wiring --config FILE --svg OUT.svg   # your own wiring: draws it, and prints its table
"""

import argparse
import re
from pathlib import Path

from gpiozero.pins.mock import MockFactory

from hardware.panel.pins import Pins, PinUse
from pi_table.config.config import load_config
from pi_table.errors import UserError

DOCS = Path(__file__).resolve().parents[2] / "docs"
GUIDE = DOCS / "building.md"
DIAGRAM = DOCS / "images" / "wiring.svg"

PI_4 = "c03111"  # A Pi 5's header is the same.
WIDTH, TOP, ROW = 980, 92, 34
INK, PAPER, FAINT, BUTTON, LIGHT, OTHER = "#1d2521", "#fffdf7", "#66706a", "#17559c", "#a8430a", "#6a3a9c"

# Symbols run from x = 0 at the pin's end to x = 130 at the far end.
_RESISTOR = "M0 0h14m0 -6h36v12h-36zm36 6"
_GROUND = "m0 -9v18m5 -15v12m5 -9v6"
_SWITCH = f"M0 0h56l28 -11m2 11h34{_GROUND}"
_LED = f"{_RESISTOR}h22m0 -8v16l16 -8zm16 0v16m0 -8h32{_GROUND}M92 -7l5 -6m1 7l5 -6"
_PIEZO = f"{_RESISTOR}h22m0 -10v20m5 -18h8v16h-8zm13 -2v20m0 -10h30{_GROUND}"
_MODULE = "M0 0h50m0 -11h80v22h-80z"

# For each field of Pins: the colour, the symbol, the words on the symbol and their place, and the circuit in words.
_BUTTON = (BUTTON, _SWITCH, "", (0, 0), "Button to ground")
_LIGHT = (LIGHT, _LED, "470 Ω", (32, -9), "470 Ω, then the LED's long leg; its short leg to ground")
PARTS = {
    **dict.fromkeys(("hold_buttons", "done", "buzzers", "shop_buttons"), _BUTTON),
    **dict.fromkeys(("hold_lights", "lamps"), _LIGHT),
    "piezo": (OTHER, _PIEZO, "330 Ω", (32, -9), "330 Ω, then the piezo, to ground"),
    "tray_light": (OTHER, _MODULE, "MOSFET, A", (90, 4), "The gate of a MOSFET (circuit A)"),
    "vibration": (OTHER, _MODULE, "module, B", (90, 4), "The module's digital output (circuit B)"),
}


def header() -> dict[int, str]:
    """The name of each place on the header, such as "GPIO4" for 7."""
    pins = MockFactory(revision=PI_4).board_info.headers["J8"].pins
    return {place: pin.name for place, pin in pins.items()}


def pin_table(pins: Pins) -> str:
    """A Markdown table with a row for each wire."""
    places = {name: place for place, name in header().items()}
    rows = [
        f"| {_title(use)} | {use.pin} | {places[f'GPIO{use.pin}']} | {PARTS[use.field][-1]} |" for use in pins.uses()
    ]
    grounds = ", ".join(str(place) for place, name in header().items() if name == "GND")
    rows.append(f"| Ground | | {grounds} | Any of them will do |")
    return "\n".join(["| Part | GPIO | Header pin | From the pin |", "|---|---|---|---|", *rows])


def guide_with_table(guide: str, pins: Pins) -> str:
    """The building guide with its pin table made anew."""
    return re.sub(r"(?m)^\| Part \| GPIO .*\n(\|.*\n)+", lambda _: pin_table(pins) + "\n", guide)


def diagram(pins: Pins) -> str:
    """An SVG of the header with every part on its pin, and the two circuits that need more than one wire."""
    uses = {f"GPIO{use.pin}": use for use in pins.uses()}
    bottom = TOP + 20 * ROW
    height = bottom + 260
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}"'
        ' font-family="Helvetica, Arial, sans-serif">',
        "<title>Wiring of the Plus-Minus 21 table</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="{PAPER}"/>',
        _text(WIDTH / 2, 28, "The header of a Raspberry Pi 4 or 5, from above", size=19),
        _text(WIDTH / 2, 51, "Hold the board with its USB sockets towards you: the header is on the right.", FAINT),
        f'<rect x="{WIDTH // 2 - 38}" y="{TOP - 20}" width="76" height="{20 * ROW + 6}" rx="6" fill="{INK}"/>',
    ]
    for place, name in header().items():
        shapes += _pin(place, name, uses.get(name))
    if pins.tray_light is not None:
        shapes += _tray_light(pins.tray_light, 40, bottom + 24)
    if pins.vibration is not None:
        shapes += _vibration_sensor(pins.vibration, 590, bottom + 24)
    return "\n".join([*shapes, "</svg>\n"])


def _pin(place: int, name: str, use: PinUse | None) -> list[str]:
    side, anchor = (-1, "end") if place % 2 else (1, "start")
    y = TOP + (place - 1) // 2 * ROW

    def x(distance: float) -> float:
        return WIDTH / 2 + side * distance

    fill = {"GND": "#c5cbc7", "3V3": "#ffc48a", "5V": "#ff9d94"}.get(name, "#f3dc82" if use else "#ffffff")
    caption = {"GND": "Ground", "3V3": "3.3 V", "5V": "5 V: never to a pin"}.get(name, name.replace("GPIO", "GPIO "))
    shapes = [
        f'<rect x="{x(18) - 13:g}" y="{y - 13}" width="26" height="26" rx="{13 * (place > 1)}" fill="{fill}"/>',
        _text(x(18), y + 5, str(place), size=13),
        _text(x(46), y + 5, caption, INK if use else FAINT, anchor=anchor),
    ]
    if use:
        colour, symbol, words, (along, down), _ = PARTS[use.field]
        shapes += [
            _line(symbol, colour, f"translate({x(116):g} {y}) scale({side} 1)"),
            _text(x(262), y + 5, _title(use), colour, size=16, anchor=anchor),
        ]
        if words:
            shapes.append(_text(x(116 + along), y + down, words, colour, size=11))
    return shapes


def _tray_light(pin: int, x: int, y: int) -> list[str]:
    gate = "M70 130h30m0 -6h36v12h-36zm36 6h84m0 -14v28M170 130v18m-6 0h12v30h-12zm6 30v17h80"
    mosfet = "M228 110v40m0 -34h22v-26M228 144h22v61m-9 0h18m-15 5h12m-9 5h6M250 195h130"
    strip = "M195 62h110v28h-110zM250 62v-22h130"
    return [
        f'<g transform="translate({x} {y})">',
        _text(0, 8, "A. The tray light has a supply of its own", size=16, anchor="start"),
        _line(gate + mosfet + strip, OTHER),
        _text(62, 135, f"GPIO {pin}", anchor="end"),
        _text(118, 118, "330 Ω", OTHER, size=12),
        _text(156, 168, "10 kΩ", OTHER, size=12, anchor="end"),
        _text(250, 81, "LED strip", OTHER),
        _text(256, 57, "+", OTHER, anchor="start"),
        _text(202, 124, "gate", FAINT, size=12),
        _text(256, 114, "drain", FAINT, size=12, anchor="start"),
        _text(256, 156, "source", FAINT, size=12, anchor="start"),
        _text(300, 135, "N-channel MOSFET", OTHER, anchor="start"),
        _text(388, 45, "Supply +", anchor="start"),
        _text(388, 200, "Supply −", anchor="start"),
        _text(266, 218, "and the Pi's ground", FAINT, size=12, anchor="start"),
        "</g>",
    ]


def _vibration_sensor(pin: int, x: int, y: int) -> list[str]:
    wires = {"VCC": "3.3 V (header pin 17)", "GND": "Ground", "DO": f"GPIO {pin}"}
    shapes = [
        f'<g transform="translate({x} {y})">',
        _text(0, 8, "B. The vibration sensor runs on 3.3 V", size=16, anchor="start"),
        _line("M0 50h140v120h-140z", OTHER),
        _text(46, 115, "SW-420", OTHER),
    ]
    for row, (leg, goes_to) in enumerate(wires.items()):
        level = 75 + 35 * row
        shapes += [
            _line(f"M140 {level}h50", OTHER),
            _text(132, level + 5, leg, FAINT, size=12, anchor="end"),
            _text(198, level + 5, goes_to, anchor="start"),
        ]
    return [*shapes, "</g>"]


def _title(use: PinUse) -> str:
    return use.label[0].upper() + use.label[1:]


def _line(path: str, colour: str, transform: str = "") -> str:
    moved = f' transform="{transform}"' if transform else ""
    return f'<path d="{path}"{moved} fill="none" stroke="{colour}" stroke-width="1.8"/>'


def _text(x: float, y: float, words: str, colour: str = INK, *, size: int = 14, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" fill="{colour}" font-size="{size}" text-anchor="{anchor}">{words}</text>'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--config", type=Path, metavar="FILE", help="draw this config, and leave the guide alone")
    parser.add_argument("--svg", type=Path, default=Path("wiring.svg"), metavar="FILE", help="where to draw it")
    args = parser.parse_args()
    try:
        pins = load_config(args.config).pins
        (args.svg if args.config else DIAGRAM).write_text(diagram(pins), encoding="utf-8")
    except (UserError, OSError) as error:
        raise SystemExit(str(error)) from None
    if args.config:
        print(pin_table(pins))
    else:
        GUIDE.write_text(guide_with_table(GUIDE.read_text(encoding="utf-8"), pins), encoding="utf-8")


if __name__ == "__main__":
    main()
