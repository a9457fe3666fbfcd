"""Runs a network from the package's data."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from vision.reader.inputs import Floats

WEIGHTS = Path(__file__).parents[1] / "data"


class Network:
    """An ONNX file, loaded when it is first used. Not for use from two threads."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights

    @cached_property
    def _net(self) -> "cv2.dnn.Net":
        # From bytes, because OpenCV cannot open every path that Python can.
        return cv2.dnn.readNetFromONNX(np.frombuffer(self._weights.read_bytes(), np.uint8))

    def __call__(self, planes: Floats) -> Floats:
        self._net.setInput(planes)
        return self._net.forward()
