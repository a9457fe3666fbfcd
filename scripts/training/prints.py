"""Flat things with squares and spots on them: game boards, book covers, cards, grilles and flowered cloth."""

import string

import cv2
import numpy as np

from scripts.training import paint
from scripts.training.paint import Array, Rng, between

Ink = tuple[int, ...]
SIGNS = list(string.digits * 4 + string.ascii_uppercase + string.ascii_lowercase + "+-=*#?!<>$%&@")


def _ink(colour: Array) -> Ink:
    return tuple((np.sqrt(colour.clip(0, 1)) * 255).astype(int).tolist())


def _inks(rng: Rng, count: int) -> list[Ink]:
    return [_ink(paint.any_colour(rng)) for _ in range(count)]


def _against(rng: Rng, ground: Ink) -> Ink:
    """An ink that shows on `ground`."""
    return _ink((paint.any_colour if rng.random() < 0.3 else paint.black if sum(ground) > 330 else paint.white)(rng))


def polygon(canvas: Array, corners: Array, ink: Ink, stroke: int = 0) -> None:
    points = [(corners * 8).astype(np.int32)]
    if stroke:
        cv2.polylines(canvas, points, True, ink, stroke, cv2.LINE_AA, 3)
    else:
        cv2.fillPoly(canvas, points, ink, cv2.LINE_AA, 3)


def disc(canvas: Array, centre: Array, radius: float, ink: Ink, stroke: int = 0) -> None:
    cv2.circle(canvas, (int(centre[0] * 8), int(centre[1] * 8)), int(radius * 8), ink, stroke or -1, cv2.LINE_AA, 3)


def ring_of(count: int, start: float = 0) -> Array:
    """The corners of a regular polygon, as rows."""
    turns = start + np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(turns), np.sin(turns)])


_OUTLINE = ring_of(32)
_ARROW = np.array([(-1, -0.25), (0.1, -0.25), (0.1, -0.7), (1, 0), (0.1, 0.7), (0.1, 0.25), (-1, 0.25)])
_FOUR = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def rounded(squareness: float) -> Array:
    """An outline from -1 to 1: a circle at 1, and ever more a square above that."""
    outline: Array = np.sign(_OUTLINE) * np.abs(_OUTLINE.round(6)) ** (1 / squareness)
    return outline


def write(rng: Rng, canvas: Array, centre: Array, height: float, ink: Ink, length: int) -> None:
    text, font = "".join(SIGNS[at] for at in rng.integers(len(SIGNS), size=length)), int(rng.choice((0, 0, 2, 3, 4, 7)))
    weight = max(1, int(height * rng.uniform(0.08, 0.28)))
    width = cv2.getTextSize(text, font, height / 22, weight)[0][0]
    corner = int(centre[0] - width / 2), int(centre[1] + height / 2)
    cv2.putText(canvas, text, corner, font, height / 22, ink, weight, cv2.LINE_AA)


def sign(rng: Rng, canvas: Array, centre: Array, side: float, ink: Ink, kind: int) -> None:
    """One of eight kinds of mark that is no pip, in a square of `side`."""
    radius = side * rng.uniform(0.14, 0.38)
    match kind:
        case 0 | 1 | 2:
            write(rng, canvas, centre, side * rng.uniform(0.18, 0.55), ink, 1 + int(kind == 0))
        case 3:
            write(rng, canvas, centre - side * rng.uniform(0, 0.22, 2), side * rng.uniform(0.18, 0.4), ink, 1)
            write(rng, canvas, centre + side * rng.uniform(0.15, 0.28, 2), side * rng.uniform(0.12, 0.25), ink, 1)
        case 4:
            across, down = ring_of(8)[rng.integers(8)]
            polygon(canvas, centre + _ARROW @ np.array([[across, down], [-down, across]]) * radius * 1.1, ink)
        case 5:
            points = int(rng.integers(3, 7))
            reach = np.resize([1.2, rng.uniform(0.35, 0.6)], 2 * points)[:, None]
            polygon(canvas, centre + ring_of(2 * points, rng.uniform(0, 6)) * reach * radius, ink)
        case 6:
            outline = ring_of(int(rng.choice((3, 4, 4))), rng.integers(8) * np.pi / 4) * (1, rng.uniform(0.3, 1))
            polygon(canvas, centre + outline * radius * 1.2, ink, int(rng.integers(3)))
        case _:
            for _ in range(rng.integers(1, 4)):
                polygon(canvas, rng.normal(centre, radius * 0.6, (5, 2)), ink, int(rng.integers(3)))


def _cells(side: int, pitch: float) -> list[tuple[int, int, Array]]:
    count = int(side / pitch) + 1
    return [(row, column, np.array([column + 0.5, row + 0.5]) * pitch) for row, column in np.ndindex(count, count)]


def _board(rng: Rng, canvas: Array, die_px: float) -> None:
    """Chequers, tiles, or the squares or circles of a track, with numbers and signs in them."""
    pitch = die_px * between(rng, 0.75, 2)
    inks, line = _inks(rng, int(rng.choice((1, 2, 2, 2, 4)))), _against(rng, tuple(canvas[0, 0].tolist()))
    outline = (_FOUR if rng.random() < 0.6 else rounded(rng.choice((1, 1, 3, 6)))) * pitch / 2
    outline = outline * (1 if rng.random() < 0.55 else rng.uniform(0.75, 0.97))
    stroke, marked = int(rng.choice((0, 1, 1, 2, 3))), rng.choice((0, 0.3, 0.7, 1))
    kinds, pens = rng.integers(10, size=2), [_against(rng, ink) for ink in inks]
    chequered, track = rng.random() < 0.6, rng.choice((1, 1, 2, 3))
    for row, column, centre in _cells(len(canvas), pitch):
        if row % track and column % (track + 2):
            continue
        which = (row + column) % len(inks) if chequered else rng.integers(len(inks))
        polygon(canvas, centre + outline, inks[which])
        if stroke:
            polygon(canvas, centre + outline, line, stroke)
        if rng.random() < marked:
            kind = int(kinds[rng.integers(2)])
            if kind < 8:
                sign(rng, canvas, centre, pitch * 0.9, pens[which], kind)
            else:
                disc(canvas, centre, pitch * between(rng, 0.04, 0.4), pens[which], (kind - 8) * 2)


def _homes(rng: Rng, canvas: Array, die_px: float) -> None:
    """The homes of Ludo: four spots in a printed circle or frame, between tracks of small fields."""
    pitch = die_px * between(rng, 1.3, 2.8)
    line, field = _ink(paint.black(rng)), pitch * rng.uniform(0.05, 0.09)
    ground = tuple(canvas[0, 0].tolist())
    for _, _, centre in _cells(len(canvas), pitch):
        half, ink, square = pitch * rng.uniform(0.3, 0.42), _ink(paint.vivid(rng)), rng.random() < 0.4
        outline, stroke = (_FOUR if square else _OUTLINE) * half, int(rng.integers(square, 3))
        spot = ground if rng.random() < 0.5 else _ink(paint.white(rng))
        for step in np.arange(-pitch / 2, pitch / 2, field * 2.2):
            for place in (centre + np.array([step, pitch / 2]), centre + np.array([pitch / 2, step])):
                disc(canvas, place, field, (ink, line, line)[rng.integers(3)], int(rng.integers(2)))
        polygon(canvas, centre + outline, ink)
        if stroke:
            polygon(canvas, centre + outline, line, stroke)
        spread, radius = half * rng.uniform(0.28, 0.45), half * rng.uniform(0.14, 0.25)
        if square or rng.random() < 0.2:
            polygon(canvas, centre + (outline if rng.random() < 0.6 else _OUTLINE * half) * 0.75, spot)
            spot, spread = ink, half * rng.uniform(0.28, 0.36)
        ringed, taken = rng.random() < 0.5, rng.choice((0, 0.5, 0.9))
        for place in centre + (_FOUR if rng.random() < 0.8 else ring_of(4) * 1.4) * spread:
            disc(canvas, place, radius, spot)
            if ringed:
                disc(canvas, place, radius, line, 1)
            if rng.random() < taken:
                pawn = tuple(int(level * rng.uniform(0.6, 1)) for level in ink)
                polygon(canvas, rng.normal(place, radius * 0.3) + rounded(2) * radius * rng.uniform(0.6, 1.3, 2), pawn)


def _covers(rng: Rng, canvas: Array, die_px: float) -> None:
    """Books, cards, labels and boxes, one over another, with words, signs and lone dots."""
    for _ in range(rng.integers(8, 40)):
        centre, (ink,) = rng.uniform(0, len(canvas), 2), _inks(rng, 1)
        half = die_px * between(rng, 0.4, 2) * rng.permutation([1, between(rng, 1.45, 3)])
        polygon(canvas, centre + (_FOUR if rng.random() < 0.7 else rounded(rng.choice((1, 6)))) * half, ink)
        pen, kind = _against(rng, ink), int(rng.integers(14))
        for place in centre + rng.uniform(-0.7, 0.7, (rng.integers(1, 6), 2)) * half:
            if kind < 8:
                sign(rng, canvas, place, min(half) * 0.9, pen, kind)
            elif kind < 11 and rng.random() < 0.5:
                disc(canvas, place, die_px * between(rng, 0.05, 0.3), pen)
            else:
                write(rng, canvas, place, min(half) * rng.uniform(0.15, 0.5), pen, int(rng.integers(2, 8)))


def _grille(rng: Rng, canvas: Array, die_px: float) -> None:
    """Bars, rings and spokes, as bright or as dark as a camera can show."""
    bright = _ink(paint.hsv(rng.random(), rng.uniform(0, 0.6), 1))
    ground, bars = (_ink(paint.black(rng)), bright)[:: 1 if rng.random() < 0.7 else -1]
    canvas[:], pitch = ground, die_px * between(rng, 0.13, 0.7)
    width = max(1, int(pitch * rng.uniform(0.15, 0.5)))
    for at in np.arange(0, len(canvas), pitch).astype(int):
        canvas[at : at + width] = canvas[:, at : at + width] = bars
    for centre in rng.uniform(0, len(canvas), (rng.integers(0, 9), 2)):
        for ink in (bars, *_inks(rng, 2)):
            disc(canvas, centre, die_px * between(rng, 0.7, 3), ink, int(die_px * between(rng, 0.04, 0.4)) + 1)
        for spoke in ring_of(int(rng.integers(1, 20))):
            polygon(canvas, centre + np.outer((1, 3), spoke) * die_px, bars, width)


def _flowers(rng: Rng, canvas: Array, die_px: float) -> None:
    """One small motif of berries, petals and leaves, repeated over a cloth."""
    pitch, inks = die_px * between(rng, 0.6, 2), _inks(rng, 3)
    parts = [
        (rng.normal(0, pitch * 0.16, 2) + _OUTLINE[::3] * pitch * between(rng, 0.04, 0.2) * (1, between(rng, 0.4, 1.2)))
        for _ in range(rng.integers(1, 7))
    ]
    if rng.random() < 0.4:
        parts = [(_OUTLINE[::3] * 0.09 + petal * 0.2) * pitch for petal in ring_of(int(rng.integers(3, 7)))]
    colours, turning = rng.integers(3, size=len(parts)), rng.integers(2)
    for row, _, centre in _cells(len(canvas), pitch):
        cos, sin = _OUTLINE[rng.integers(32) * turning]
        for part, colour in zip(parts, colours, strict=True):
            polygon(canvas, centre + (row % 2 * pitch / 2, 0) + part @ [[cos, sin], [-sin, cos]], inks[colour])


PRINTS = (_board, _board, _board, _board, _homes, _covers, _covers, _grille, _flowers)


def random_print(rng: Rng, side: int, die_px: float, slant: float) -> Array:
    """A printed surface in linear light: turned, perhaps bent into a curve, and seen `slant` radians from above."""
    canvas = np.full((side, side, 3), _inks(rng, 1)[0], np.uint8)
    PRINTS[rng.integers(len(PRINTS))](rng, canvas, die_px)
    ys, xs = np.mgrid[:side, :side].astype(np.float32) - side / 2
    points = (xs + 1j * ys / max(np.cos(slant), 0.6)) * np.exp(1j * rng.uniform(0, 6.28))
    points += points**2 * (rng.uniform(0, 0.5) / side if rng.random() < 0.3 else 0)
    across, down = (part.astype(np.float32) + side / 2 for part in (points.real, points.imag))
    picture = cv2.remap(canvas, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    wear = paint.noise(rng, picture.shape, between(rng, 1, 3)) * between(rng, 0.005, 0.1)
    wear += paint.noise(rng, picture.shape, between(rng, 6, 40)) * between(rng, 0.01, 0.2)
    return np.minimum(paint.shade((picture / np.float32(255)) ** 2 + 0.002, np.exp(wear)), 1)
