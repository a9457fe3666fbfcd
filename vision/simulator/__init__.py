"""A simulated dice tray, for the demo and the tests. It draws pixels and knows no game.

May import `vision.reading`, but not the reader or the tracker.
"""

from vision.simulator.floor import TrayDie
from vision.simulator.looks import LOOKS, TrayLook
from vision.simulator.reach import FAR, LEFT, NEAR, RIGHT
from vision.simulator.tray import Tray

__all__ = ["FAR", "LEFT", "LOOKS", "NEAR", "RIGHT", "Tray", "TrayDie", "TrayLook"]
