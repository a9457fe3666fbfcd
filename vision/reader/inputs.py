"""Turns pictures into what the networks take. Training uses the same code, so the two cannot drift apart."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading import Image

Floats = NDArray[Any]

CELL_PX = 8
"""The finder answers once for each square of this side."""
FINDER_FACE_PX = 16
"""The finder gives sizes relative to this one, and knows faces from SMALLEST_FACE_PX to LARGEST_FACE_PX."""
SMALLEST_FACE_PX = 10.5
LARGEST_FACE_PX = 26

CROP_PX = 40
CROP_FACE_PX = 23
"""The side of a face in the classifier's crop. The rest shows its edges, side faces and neighbours."""
CLOSE_FACE_PX = 31
"""The side of a face in the counter's crop, which shows little else."""
USUAL_SLANT_ERROR = 0.06
"""The classifier gives the error that it expects in a face's slant relative to this one."""


def finder_input(picture: Image) -> Floats:
    """Colour planes on a logarithmic scale, on which a die in shadow has the contrast of a die in the light."""
    mean = sum(cv2.mean(picture[::4, ::4])) / 3
    floor = 3 + 0.25 * mean
    levels = (1.5 * np.log((np.arange(256) + floor) / (mean + floor))).astype(np.float32)
    return cv2.LUT(np.vstack(cv2.split(picture)), levels).reshape(3, *picture.shape[:2])


@cache
def _on_face(face_px: int) -> Floats:
    """The weights that take a mean over the middle of a crop's face."""
    disc = np.hypot(*(np.mgrid[:CROP_PX, :CROP_PX] - (CROP_PX - 1) / 2)).ravel() < 0.44 * face_px
    weights: Floats = (disc / disc.sum()).astype(np.float32)
    return weights


def crop_input(crops: Image, face_px: int) -> Floats:
    """A stack of crops, each as two sets of colour planes that are brought to the same brightness and contrast.

    The first set is levelled by the whole crop. The second is levelled by the face alone, which brings out faint pips
    on a die that stands out from its cloth.
    """
    count, disc = len(crops), _on_face(face_px)
    planes = np.empty((count, 6, CROP_PX * CROP_PX), np.float32)
    whole, face = planes[:, :3], planes[:, 3:]
    whole[:] = crops.reshape(count, -1, 3).transpose(0, 2, 1)
    whole -= whole.mean(axis=2, keepdims=True)
    np.subtract(whole, (whole @ disc)[..., None], out=face)
    whole *= 1 / (np.sqrt(np.einsum("ncp,ncp->n", whole, whole) / whole[0].size) + 1)[:, None, None]
    face *= 1 / (np.sqrt(((face * face) @ disc).sum(axis=1) / 3) + 1)[:, None, None]
    face.clip(-3, 3, out=face)
    return planes.reshape(count, 6, CROP_PX, CROP_PX)


def turned(angle: float | Floats) -> Floats:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def cut(picture: Image, centre: Floats, axes: Floats, side_px: int = CROP_PX) -> Image:
    """A square around `centre`. The columns of `axes` are one step right and one step down in it."""
    return cut_along(picture, float(centre[0]), float(centre[1]), axes.ravel().tolist(), side_px)


def cut_along(picture: Image, x: float, y: float, axes: Sequence[float], side_px: int = CROP_PX) -> Image:
    """As `cut`, from plain numbers. `axes` are given row by row."""
    (a, b, c, d), half = axes, (side_px - 1) / 2
    matrix = np.array([[a, b, x - (a + b) * half], [c, d, y - (c + d) * half]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, matrix, (side_px, side_px), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def halved(picture: Image) -> Image:
    height, width = picture.shape[0] // 2, picture.shape[1] // 2
    return cv2.resize(picture[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
