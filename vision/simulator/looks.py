"""Colours of cloth, dice and hands, and the measures of the tray. Lengths are in die sizes, from the tray's centre."""

from dataclasses import dataclass

Colour = tuple[int, int, int]
"""Blue, green, red."""

Point = tuple[float, float]

VIEW = (15.2, 11.4)
WIDE_VIEW = (20.0, 15.0)  # Shows the table around the tray too.
RIM = 0.9
FLOOR = (6.7, 4.8)  # Half the width and half the height of the cloth.
CAMERA_HEIGHT = 26.0


@dataclass(frozen=True)
class TrayLook:
    """One table's things. `dice` has a body and a pip colour for each kind of die in the set."""

    cloth: Colour
    wood: Colour
    skin: Colour
    dice: tuple[tuple[Colour, Colour], ...]
    cup: Colour = (40, 66, 110)


_IVORY = ((222, 236, 242), (30, 28, 28))
_RED = ((44, 38, 200), (240, 240, 245))
_BLUE = ((185, 84, 30), (245, 242, 240))
_BLACK = ((36, 33, 32), (232, 235, 235))
_YELLOW = ((50, 200, 236), (28, 28, 32))

LOOKS = {
    "ivory on green": TrayLook((66, 112, 30), (48, 84, 132), (150, 176, 226), (_IVORY,)),
    "red on grey": TrayLook((138, 134, 128), (38, 58, 92), (78, 108, 156), (_RED,), cup=(44, 40, 40)),
    "black on blue": TrayLook((140, 78, 36), (92, 140, 182), (126, 160, 212), (_BLACK,), cup=(150, 96, 50)),
    "yellow on black": TrayLook((38, 36, 34), (44, 70, 118), (52, 72, 108), (_YELLOW,), cup=(48, 44, 170)),
    "blue on tan": TrayLook((104, 140, 180), (34, 52, 84), (120, 152, 204), (_BLUE,), cup=(214, 220, 224)),
    "mixed on wine": TrayLook((52, 34, 104), (70, 112, 156), (104, 140, 190), (_IVORY, _BLUE, _YELLOW, _BLACK, _IVORY)),
}
