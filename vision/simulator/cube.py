"""Draws a die as a cube with rounded edges, seen from a camera above the middle of the tray."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading import Image
from vision.simulator.looks import CAMERA_HEIGHT, Colour, Point

Points = NDArray[Any]

_NORMALS = {1: (0, 0, 1), 6: (0, 0, -1), 2: (0, 1, 0), 5: (0, -1, 0), 3: (1, 0, 0), 4: (-1, 0, 0)}
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {1: [(0, 0)], 2: _CORNERS[:2], 4: _CORNERS, 6: [*_CORNERS, (-1, 0), (1, 0)]}
_PIPS |= {3: _PIPS[2] + _PIPS[1], 5: _PIPS[4] + _PIPS[1]}
_LIGHT = np.array([-0.36, -0.42, 0.83])
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Pose:
    """Where a die is. It has `value` on top, is turned by `angle`, and is then tipped by `tip` towards `heading`."""

    value: int
    x: float
    y: float
    angle: float
    tip: float = 0.0
    heading: float = 0.0
    lift: float = 0.0

    @property
    def place(self) -> Point:
        return self.x, self.y


def _axes(value: int) -> Points:
    """Two directions along the face, then its normal."""
    normal = np.array(_NORMALS[value], float)
    along = np.roll(np.abs(normal), 1)
    return np.array([along, np.cross(normal, along), normal])


def _face_points(value: int) -> Points:
    """The outline of the face, then of each pip, as 20 points each."""
    turn = np.linspace(0, 2 * math.pi, 20, endpoint=False) + math.pi / 20
    circle = np.stack([np.cos(turn), np.sin(turn)], axis=1)
    outline = np.sign(circle) * 0.3 + circle * 0.16
    flat = np.array([outline, *(np.array(pip) * 0.255 + circle * 0.092 for pip in _PIPS[value])])
    points: Points = np.concatenate([flat, np.full((*flat.shape[:2], 1), 0.5)], axis=2) @ _axes(value)
    return points


_AXES = {value: _axes(value) for value in _NORMALS}
_FACES = {value: _face_points(value) for value in _NORMALS}
_BODY = np.concatenate([face[0] for face in _FACES.values()])


def draw_die(picture: Image, pose: Pose, colours: tuple[Colour, Colour], die_px: float) -> None:
    """Paint the die and its shadow."""
    tip = np.array([-math.sin(pose.heading), math.cos(pose.heading), 0]) * pose.tip
    turn = cv2.Rodrigues(tip)[0] @ cv2.Rodrigues(np.array([0, 0, pose.angle]))[0] @ _AXES[pose.value]
    body = _BODY @ turn.T
    centre = np.array([pose.x, pose.y, pose.lift - body[:, 2].min()])
    body += centre
    middle = np.array([picture.shape[1], picture.shape[0]]) / 2

    def project(points: Points) -> Points:
        flat = points[..., :2] * (die_px * CAMERA_HEIGHT / (CAMERA_HEIGHT - points[..., 2:])) + middle
        fixed: Points = (flat * 2**_SUBPIXEL_BITS).astype(np.int32)
        return fixed

    def fill(outline: Points, colour: Colour, light: float) -> None:
        cv2.fillConvexPoly(picture, outline, [part * light for part in colour], cv2.LINE_AA, _SUBPIXEL_BITS)

    _shade(picture, cv2.convexHull(project(body - body[:, 2:] * _LIGHT / _LIGHT[2] * (0.7, 0.7, 1))), die_px)
    fill(cv2.convexHull(project(body)), colours[0], 0.74)
    to_camera = np.array([0, 0, CAMERA_HEIGHT]) - centre
    for value, face in _FACES.items():
        normal = turn @ _AXES[value][2]
        if normal @ to_camera > 1.5:
            light = 0.56 + 0.52 * max(0.0, float(normal @ _LIGHT))
            for index, outline in enumerate(project(face @ turn.T + centre)):
                fill(outline, colours[index > 0], light)


def _shade(picture: Image, outline: Points, die_px: float) -> None:
    blur = int(die_px / 8) * 2 + 1
    x, y, width, height = cv2.boundingRect(outline >> _SUBPIXEL_BITS)
    left, top = max(0, x - blur), max(0, y - blur)
    area = picture[top : max(0, y + height + blur), left : max(0, x + width + blur)]
    if area.size:
        light = np.full_like(area, 255)
        inside = (outline - (np.array([left, top]) << _SUBPIXEL_BITS)).astype(np.int32)
        cv2.fillConvexPoly(light, inside, (140, 140, 140), cv2.LINE_8, _SUBPIXEL_BITS)
        area[:] = cv2.multiply(area, cv2.blur(light, (blur, blur)), scale=1 / 255)
