"""A simulated dice tray, for the demo and the tests. It draws pixels and knows no game."""

from vision.simulator.looks import LOOKS, Look
from vision.simulator.tray import Tray, TrayDie

__all__ = ["LOOKS", "Look", "Tray", "TrayDie"]
