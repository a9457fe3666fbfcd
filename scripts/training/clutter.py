"""Things beside the dice that must not be read as dice."""

import cv2
import numpy as np

from scripts.training import paint
from scripts.training.cloth import random_cloth, words
from scripts.training.paint import Array, Rng, between, coat


def _point(place: Array) -> tuple[int, int]:
    return int(place[0]), int(place[1])


def _heading(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


def _blank(picture: Array) -> Array:
    return np.zeros(picture.shape[:2], np.uint8)


def _solid(rng: Rng, picture: Array, mask: Array, colour: Array, height_px: float) -> None:
    """A raised thing in the shape of `mask`, with a shadow and rounded, shaded edges."""
    box = paint.box_around(mask, int(height_px * 2) + 2)
    if not box:
        return
    part, mask = picture[box], mask[box]
    soft = paint.blur(mask.astype(np.float32) / 255, height_px * rng.uniform(0.2, 0.6) + 0.5)
    dx, dy = rng.normal(0, height_px * 0.5, 2)
    moved = cv2.warpAffine(soft, np.array([[1, 0, dx], [0, 1, dy]]), soft.shape[::-1])
    part[:] = paint.shade(part, 1 - moved * rng.uniform(0.2, 0.75))
    relief = np.clip(0.3 + 0.7 * soft + (soft - moved) * -rng.uniform(0, 0.6), 0.1, 1.3)
    coat(part, mask, cv2.merge([relief * level for level in colour]))


def hand(rng: Rng, picture: Array, place: Array, die_px: float) -> Array:
    """A hand whose fingertips are near `place`, with nails and a sleeve. Gives the mask of what it covers."""
    mask, nails, sleeve = _blank(picture), _blank(picture), _blank(picture)
    angle, width = rng.uniform(0, 6.28), die_px * rng.uniform(0.55, 1.15)
    palm = place - _heading(angle) * width * rng.uniform(3, 5)
    fan = rng.uniform(0.15, 0.45)
    for finger in range(-2, 3):
        tip = palm + (np.linalg.norm(place - palm) * rng.uniform(0.65, 1)) * _heading(angle + finger * fan)
        cv2.line(mask, _point(palm + (tip - palm) * 0.3), _point(tip), (255,), int(width), cv2.LINE_AA)
        nail = (_point(tip), (width * 0.7, width * 0.55), float(np.degrees(angle + finger * fan)))
        cv2.ellipse(nails, nail, (int(rng.integers(100, 255)),), -1, cv2.LINE_AA)
    wrist, elbow = palm - _heading(angle) * width * 2.5, palm - _heading(angle) * width * 20
    cv2.line(mask, _point(palm), _point(wrist), (255,), int(width * 3.4), cv2.LINE_AA)
    cv2.line(sleeve, _point(wrist), _point(elbow), (255,), int(width * 3.8), cv2.LINE_AA)
    skin = paint.hsv(rng.uniform(0.02, 0.09), rng.uniform(0.25, 0.6), rng.uniform(0.35, 0.95))
    _solid(rng, picture, mask, skin, width * 0.5)
    if rng.random() < 0.6:
        coat(picture, nails, skin * 1.3 if rng.random() < 0.7 else paint.vivid(rng))
    _solid(rng, picture, sleeve, paint.any_colour(rng), width * 0.5)
    return mask | sleeve


def _wall(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    """The side or corner of a tray, a box or a sheet of paper."""
    angle, colour = rng.uniform(0, 6.28), paint.any_colour(rng)
    mask, thick = _blank(picture), die_px * between(rng, 0.15, 3)
    for turn in (0, np.pi / 2 if rng.random() < 0.5 else np.pi):
        box = (tuple(place + _heading(angle + turn) * (500 - thick / 2)), (1000, thick), np.degrees(angle + turn))
        cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), (255,), cv2.LINE_AA)
    _solid(rng, picture, mask, colour, die_px * between(rng, 0.03, 0.5))


def _pencil(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    along, width = _heading(rng.uniform(0, 6.28)), int(die_px * between(rng, 0.15, 0.9)) + 1
    for length in (rng.uniform(3, 9), rng.uniform(0.3, 1.2), 0.05):
        mask = _blank(picture)
        cv2.line(mask, _point(place), _point(place + along * die_px * length), (255,), width, cv2.LINE_AA)
        _solid(rng, picture, mask, paint.any_colour(rng), width * 0.4)
        width = max(1, int(width * rng.uniform(0.5, 1.1)))


def _coin(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    """A coin, a counter, a bead, a washer or a screw."""
    mask, marks, radius = _blank(picture), _blank(picture), die_px * between(rng, 0.25, 0.95)
    cv2.circle(mask, _point(place), int(radius), (255,), -1, cv2.LINE_AA)
    colour = paint.any_colour(rng)
    _solid(rng, picture, mask, colour, radius * between(rng, 0.08, 0.7))
    design = rng.integers(4)
    if design == 0:
        words(rng, marks, place[0] - radius * 0.6, place[1] + radius * 0.35, radius * 0.7, 2)
    elif design == 1:
        cv2.circle(marks, _point(place), int(radius * rng.uniform(0.5, 0.9)), (255,), int(rng.integers(1, 5)))
    elif design == 2:
        cv2.circle(marks, _point(place + rng.normal(0, radius * 0.3, 2)), int(radius * 0.15) + 1, (255,), -1)
        coat(picture, paint.blur(marks, 1.5), np.ones(3, np.float32))
        return
    coat(picture, marks & mask, colour * 0.4 if rng.random() < 0.5 else paint.any_colour(rng))


def _tile(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    """A key, a letter tile or a sugar lump: as square as a die, but with no pips."""
    mask, marks, side = _blank(picture), _blank(picture), die_px * between(rng, 0.6, 1.6)
    box = (tuple(place), (side, side * between(rng, 0.7, 2)), rng.uniform(0, 180))
    cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), (255,), cv2.LINE_AA)
    _solid(rng, picture, mask, paint.any_colour(rng), side * between(rng, 0.05, 0.3))
    if rng.random() < 0.7:
        words(rng, marks, place[0] - side * 0.25, place[1] + side * 0.2, side * rng.uniform(0.25, 0.6), 2)
        coat(picture, marks & mask, paint.any_colour(rng))


def _spots(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    """Holes, knots, crumbs or stains: as round as pips, but on no die."""
    mask, radius = _blank(picture), die_px * between(rng, 0.03, 0.25)
    pitch, angle = radius * rng.uniform(2.5, 6), rng.uniform(0, 6.28)
    for cell in rng.choice(9, rng.integers(1, 7), replace=False) if rng.random() < 0.6 else [4]:
        centre = place + pitch * ((cell % 3 - 1) * _heading(angle) + (cell // 3 - 1) * _heading(angle + np.pi / 2))
        cv2.ellipse(mask, (tuple(centre), (radius * 2, radius * rng.uniform(1.6, 2.6)), 0), (255,), -1, cv2.LINE_AA)
    if rng.random() < 0.3:
        coat(picture, paint.blur(mask, radius), paint.black(rng))
    coat(picture, mask, (paint.black, paint.white, paint.any_colour)[rng.integers(3)](rng))


def _scrap(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    """A heap of odd shapes, for everything else that lies on a table."""
    colours = [paint.any_colour(rng) for _ in range(3)]
    for index in range(rng.integers(1, 6)):
        mask = _blank(picture)
        corners = rng.normal(place, die_px * between(rng, 0.15, 0.7), (rng.integers(3, 8), 2))
        cv2.fillPoly(mask, [corners.astype(np.int32)], (255,), cv2.LINE_AA)
        _solid(rng, picture, mask, colours[index % 3], die_px * between(rng, 0.03, 0.3))


def _trinket(rng: Rng, picture: Array, place: Array, die_px: float) -> None:
    """A patterned or shiny thing: a wrapper, a card, a ferrule."""
    mask, side = _blank(picture), die_px * between(rng, 0.5, 3)
    box = (tuple(place), (side, side * between(rng, 0.6, 3)), rng.uniform(0, 180))
    if rng.random() < 0.6:
        cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), (255,), cv2.LINE_AA)
    else:
        cv2.ellipse(mask, box, (255,), -1, cv2.LINE_AA)
    _solid(rng, picture, mask, np.ones(3, np.float32), die_px * between(rng, 0.03, 0.3))
    left, top, width, height = cv2.boundingRect(mask)
    if min(width, height) > 4:
        part = np.s_[top : top + height, left : left + width]
        pattern = random_cloth(rng, (height, width), die_px * 0.6, paint.any_colour(rng), 2, dots=False)
        coat(picture[part], mask[part], picture[part] * pattern)


def dust(rng: Rng, picture: Array, die_px: float) -> None:
    """Lone specks, which on a plain cloth look like the 1 of a die whose body cannot be seen."""
    mask = _blank(picture)
    for place in rng.uniform(0, picture.shape[1::-1], (rng.integers(2, 9), 2)):
        width = die_px * between(rng, 0.04, 0.22)
        speck = (tuple(place), (width, width * between(rng, 1, 1.8)), rng.uniform(0, 180))
        cv2.ellipse(mask, speck, (int(rng.integers(60, 256)),), -1, cv2.LINE_AA)
    dark_cloth = paint.lightness(picture.mean(axis=(0, 1))) < 0.55
    coat(picture, mask, paint.white(rng) if dark_cloth else paint.black(rng))


def sheet(rng: Rng, picture: Array, side_px: float) -> None:
    """A tray or a sheet in the middle. With a few dice on it, it looks from afar like one large die."""
    mask, rim = _blank(picture), _blank(picture)
    box = (tuple(np.array(mask.shape[::-1]) / 2), (side_px, side_px * between(rng, 1, 1.6)), rng.uniform(0, 180))
    corners = cv2.boxPoints(box).astype(np.int32)
    cv2.fillConvexPoly(mask, corners, (255,), cv2.LINE_AA)
    _solid(rng, picture, mask, paint.any_colour(rng), side_px * between(rng, 0.005, 0.05))
    if rng.random() < 0.5:
        cv2.polylines(rim, [corners], True, (255,), int(side_px * rng.uniform(0.02, 0.1)), cv2.LINE_AA)
        _solid(rng, picture, rim, paint.any_colour(rng), side_px * 0.02)


THINGS = (_wall, _pencil, _coin, _coin, _tile, _spots, _spots, _scrap, _trinket, _trinket)


def scatter(rng: Rng, picture: Array, die_px: float, count: int) -> None:
    for _ in range(count):
        THINGS[rng.integers(len(THINGS))](rng, picture, rng.uniform(0, picture.shape[1::-1]), die_px)
