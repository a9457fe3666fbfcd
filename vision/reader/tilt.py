"""Tells a cocked die from a tilted camera.

Flat dice all lean by the camera's tilt, plus an amount that grows evenly across the picture with the width of the lens.
Both are unknown, and are fitted to the dice themselves.
"""

import statistics
from collections.abc import Sequence

import numpy as np

from vision.reader.classifier import Face
from vision.reader.inputs import Floats
from vision.reader.place import PlaceIndex

COCKED, COCKED_AT_A_TABLE = 0.26, 0.19
"""How far a face's slant may be from that of a flat die, before the classifier's own error is added."""
ERROR_WEIGHT = 0.85
ENOUGH_KNOWN = 4
_TOUCHING = 1.2  # A die that lies against another can take it for a side face of its own.
LENS_WIDTHS = np.linspace(0, 1.8, 19)
"""Picture diagonals over focal lengths, from a long lens to a wide-angle one."""


def cocked(faces: Sequence[Face], diagonal_px: float, known_flat: Sequence[Face] = ()) -> list[Face]:
    """The faces that lean otherwise than the rest, and than those that lay flat in earlier pictures of this tray."""
    if faces and len(known_flat) >= ENOUGH_KNOWN:
        misses = _misses([*faces, *known_flat], diagonal_px)
        fitted = misses[misses.sum(axis=1).argmin()]
        odd = _beyond(faces, fitted[: len(faces)], COCKED_AT_A_TABLE + _allowance([*faces, *known_flat]))
        if len(odd) < 3:  # Or else the camera has been moved.
            return odd
    if len(faces) < 3:
        return []
    misses = _misses(faces, diagonal_px)
    if misses.max(axis=1).min() < 0.75 * COCKED:
        return []
    # The worst die has no say, or a cocked one would bend the fit to itself. Of three, none can be spared.
    suiting = misses.sum(axis=1) - misses.max(axis=1) * (len(faces) > 3)
    return _beyond(faces, misses[suiting.argmin()], COCKED + _allowance(faces))


def _allowance(faces: Sequence[Face]) -> float:
    """The slant of some makes of dice is hard to tell, and then flat ones scatter too."""
    return ERROR_WEIGHT * statistics.median(face.slant_error for face in faces)


def _misses(faces: Sequence[Face], diagonal_px: float) -> Floats:
    """For each lens, how far each face is from the tilt that suits the most of them."""
    places = np.array([(face.place.x, face.place.y) for face in faces]) / diagonal_px
    tilts = np.array([face.slant for face in faces]) - LENS_WIDTHS[:, None, None] * places
    misses: Floats = np.linalg.norm(tilts - np.median(tilts, axis=1, keepdims=True), axis=2)
    return misses


def _beyond(faces: Sequence[Face], misses: Floats, limit: float) -> list[Face]:
    # Side faces in deep shade make a lean look less than it is, so too little lean is weaker evidence.
    index = PlaceIndex((face.place, face) for face in faces)
    suspects = [(face, miss) for face, miss in zip(faces, misses, strict=True) if miss > limit]
    limits = ((face, miss, limit * _TOUCHING ** _touches(face, index.near(face.place))) for face, miss in suspects)
    return [face for face, miss, most in limits if miss > most and face.lean > 0.6 * most]


def _touches(face: Face, faces: Sequence[Face]) -> bool:
    return any(other is not face and face.place.distance(other.place) < 1.1 * face.place.size for other in faces)
