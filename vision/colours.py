"""The colours of dice, which tell a die from a fingertip or the cloth where its shape cannot."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading import Image, Mask

Floats = NDArray[Any]

_SHADED, _LIT = 0.55, 1.25  # How much darker or lighter a face may be as the die turns.
_SPREAD, _NOISE = 0.085, 9  # How far the hue may stray: for each unit of brightness, and in any case.
_BRIGHTNESS_AND_STRAY = np.array([[1, 0, 0], [-2 * _SPREAD, 1, 1]])
_GRID = np.mgrid[-0.42:0.42:12j, -0.42:0.42:12j].reshape(2, -1)
_ON_FACE = _GRID[:, np.hypot(*_GRID) < 0.44]


class Square(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def size(self) -> float: ...


def body_colours(image: Image, faces: Sequence[Square]) -> Floats:
    """The colour between the pips of each face. Pixels are picked and never blended, or a 6 would differ from a 1."""
    xs, ys, sizes = np.array([(face.x, face.y, face.size) for face in faces]).T[..., None]
    rows = np.clip((ys + _ON_FACE[0] * sizes).round().astype(int), 0, image.shape[0] - 1)
    columns = np.clip((xs + _ON_FACE[1] * sizes).round().astype(int), 0, image.shape[1] - 1)
    colours: Floats = np.sort(image[rows, columns], axis=1)[:, rows.shape[1] // 2].astype(float)
    return colours


def difference(one: Floats, other: Floats) -> float:
    """How far two colours differ, from 0 to 1."""
    return float(np.abs(one - other).sum() / (one.sum() + other.sum() + 30))


class Palette:
    """Some colours of dice, each with its lighter and darker shades."""

    def __init__(self, colours: Iterable[Floats] = ()) -> None:
        distinct: list[Floats] = []
        for colour in colours:
            if all(difference(colour, other) > 0.06 for other in distinct):
                distinct.append(colour)
        self._cones = [_Cone(colour) for colour in distinct]

    def __bool__(self) -> bool:
        return bool(self._cones)

    def matches(self, picture: Image) -> Mask:
        """Where the picture has one of the colours."""
        mask: Mask = np.zeros(picture.shape[:2], np.uint8)
        for cone in self._cones:
            mask |= cone.holds(picture)
        return mask


class _Cone:
    """The shades of one colour: a narrow cone from black, with room for noise."""

    def __init__(self, colour: Floats) -> None:
        length = float(np.linalg.norm(colour + 1))
        along = (colour + 1) / length
        across = np.linalg.svd(along[None])[2][1:]
        # Brightness is halved to fit a byte, and the two axes of hue are centred on 128.
        self._axes = np.column_stack([np.vstack([along / 2, across]), (0, 128, 128)])
        self._low = np.array([_SHADED * length / 2 - 4, 0])
        self._high = np.array([_LIT * length / 2 + 4, _NOISE])

    def holds(self, picture: Image) -> Mask:
        turned = cv2.absdiff(cv2.transform(picture, self._axes), np.array([[0.0], [128], [128], [0]]))
        return cv2.inRange(cv2.transform(turned, _BRIGHTNESS_AND_STRAY), self._low, self._high)
