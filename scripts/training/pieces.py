"""Solid things that are nearly dice: dominoes, keys, letter tiles, plugs, buttons, counters, beads and bricks."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from scripts.training import prints, scene
from scripts.training.cube import Cube, Pinhole
from scripts.training.paint import Array, Rng, between
from scripts.training.styles import DieStyle, random_style

DECAL_PX = 48
FULL = (255,)
_MIDDLE = np.full(2, DECAL_PX / 2)
_NO_SPOTS: Array = np.zeros((0, 2), np.float32)
_ON_EDGE = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)], np.float32)

Maker = Callable[[], Cube]
"""Gives one piece after another of the same set."""


def _blank() -> Array:
    return np.zeros((DECAL_PX, DECAL_PX), np.uint8)


def _piece(style: DieStyle, side: float, extent: tuple[float, ...], decal: Array, spots: Array = _NO_SPOTS) -> Cube:
    style = replace(style, edge_radius=min(style.edge_radius, 0.8 * min(extent)))
    column = np.array(extent, np.float32)[:, None]
    return Cube(style, np.zeros(3), np.eye(3), side, np.ones(6, int), extent=column, decal=decal, spots=spots)


def _plastic(rng: Rng, corner_reach: float = 9) -> DieStyle:
    style = random_style(rng)
    pips, radii = style.pip_colours[[1] * 6], style.pip_radii[[4] * 6]
    return replace(style, corner_reach=corner_reach, clearness=0, pip_colours=pips, pip_radii=radii)


def _dominoes(rng: Rng, stoutness: float = 1) -> Maker:
    style, thickness, side = _plastic(rng), rng.uniform(0.25, 0.5) * stoutness, between(rng, 0.85, 1.2)
    pip_radii = style.pip_radii * rng.uniform(0.7, 1)
    style = replace(style, pip_radii=pip_radii, edge_radius=between(rng, 0.06, 0.3) * stoutness)
    bar, half = np.zeros((DECAL_PX, 2 * DECAL_PX), np.uint8), round(int(rng.integers(1, 3)) * stoutness**2)
    inset = int(rng.integers(2, 9))
    bar[inset:-inset, DECAL_PX - half : DECAL_PX + half] = rng.integers(150, 256)
    if rng.random() < 0.4:
        cv2.circle(bar, (DECAL_PX, DECAL_PX // 2), 3, (int(rng.integers(100, 256)),), -1)

    def make() -> Cube:
        if rng.random() < 0.1:
            return _piece(style, side, (2, 1, thickness), _blank())
        values = rng.integers(7, size=2)
        halves = [style.pip_places[n - 1, :n, ::-1] + (x, 0) for n, x in zip(values, (-1.02, 1.02), strict=True)]
        return _piece(style, side, (2, 1, thickness), bar, np.vstack(halves))

    return make


def _keys(rng: Rng) -> Maker:
    """Keys of a keyboard, letter tiles, and cubes that are blank or have a sign."""
    style, side, height = _plastic(rng), between(rng, 0.8, 1.3), between(rng, 0.2, 1.1)
    length, kind = 1 if rng.random() < 0.7 else rng.uniform(1, 1.5), int(rng.integers(10))

    def make() -> Cube:
        decal = _blank()
        if kind < 9:
            prints.sign(rng, decal, _MIDDLE, DECAL_PX, FULL, kind if rng.random() < 0.7 else int(rng.integers(8)))
        return _piece(style, side, (length, 1, height), decal[::-1])

    return make


def _plugs(rng: Rng) -> Maker:
    """Plugs, sockets, chargers and switches."""

    def make() -> Cube:
        style, decal, spots = _plastic(rng), _blank(), _NO_SPOTS
        length, gap = between(rng, 1, 1.8), rng.uniform(0.25, 0.5)
        holes = np.array([(-gap, 0), (gap, 0), (0, gap * 1.2)])[: rng.integers(1, 4)]
        recessed = rng.random() < 0.4
        if recessed:
            prints.disc(decal, _MIDDLE, DECAL_PX * rng.uniform(0.33, 0.45), (int(rng.integers(60, 220)),), 2)
        if (length > 1.4 or (recessed and len(holes) > 1)) and rng.random() < 0.7:
            style, spots = (
                replace(style, pip_radii=style.pip_radii * rng.uniform(0.4, 0.9 if length > 1.4 else 0.6)),
                holes,
            )
        else:
            slot = prints.rounded(8) * rng.permutation([rng.uniform(1, 2.5), rng.uniform(4.5, 9)])
            for hole in holes:
                prints.polygon(decal, _MIDDLE * (1 + hole) + slot, FULL)
        return _piece(style, between(rng, 0.7, 1.4), (length, 1, between(rng, 0.3, 1)), decal, spots)

    return make


def _counters(rng: Rng) -> Maker:
    """Chequers, chips, bottle caps, buttons with holes, and beads."""
    style, side, kind = _plastic(rng, corner_reach=1.02), between(rng, 0.8, 1.6), int(rng.integers(6))
    height, spots = 1 if kind == 0 else between(rng, 0.12, 0.45), _NO_SPOTS
    if kind == 1:
        spots = prints.ring_of(int(rng.choice((2, 4)))) * rng.uniform(0.2, 0.36)
        style = replace(style, pip_radii=np.full(6, rng.uniform(0.06, 0.13), np.float32))
    if kind == 2:
        spots = np.zeros((1, 2))

    def make() -> Cube:
        decal = _blank()
        for _ in range(rng.integers(1, 3) if kind else 0):
            prints.disc(decal, _MIDDLE, rng.uniform(13, 21), (int(rng.integers(30, 200)),), int(rng.integers(1, 4)))
        if kind == 3:
            prints.sign(rng, decal, _MIDDLE, DECAL_PX * 0.8, FULL, int(rng.integers(8)))
        if kind == 4:
            for place in prints.ring_of(6):
                prints.disc(decal, _MIDDLE + place * 21, 4, FULL)
        return _piece(style, side, (1, 1, height), decal, spots)

    return make


def _bricks(rng: Rng) -> Maker:
    """Toy bricks, whose studs have the colour of the brick, and long things with rows of buttons or holes."""

    def make() -> Cube:
        style, studs = _plastic(rng), rng.random() < 0.5
        length = int(rng.choice((2, 3, 4) if studs else (4, 5, 6)))
        spots = np.array([(x - (length - 1) / 2, y) for x in range(length) for y in (-0.5, 0.5)])
        if studs:
            colours, radii = np.tile(style.body, (6, 1)), np.full(6, 0.31, np.float32)
            style = replace(style, pip_colours=colours, pip_radii=radii, pip_depth=-0.3, pip_rim=0.5, edge_radius=0.04)
        return _piece(style, between(rng, 0.7, 1.3), (length / 2, 1, between(rng, 0.3, 1)), _blank(), spots)

    return make


SETS = (_dominoes, _dominoes, _dominoes, _keys, _keys, _plugs, _counters, _counters, _bricks)


def lay_out(rng: Rng, camera: Pinhole, dice: list[Cube], count: int) -> list[Cube]:
    """Up to `count` pieces of one set, clear of the dice: strewn, or in rows as on a keyboard or in a game."""
    kind = SETS[rng.integers(len(SETS))]
    make, in_rows, gap = kind(rng), rng.choice((0, 0.6, 0.9)), between(rng, 1.01, 1.25)
    standing = rng.choice((0, 0.5)) if kind is _dominoes else 0
    return _laid(rng, camera, dice, count, make, in_rows, gap, standing)


def domino_game(rng: Rng, camera: Pinhole, dice: list[Cube]) -> list[Cube]:
    """Dominoes of all builds, in chains and standing on edge."""
    make, in_rows, standing = _dominoes(rng, rng.uniform(0.9, 1.4)), rng.choice((0.2, 0.7)), rng.choice((0, 0.4, 0.8))
    return _laid(rng, camera, dice, int(rng.integers(6, 13)), make, in_rows, between(rng, 1.01, 1.1), standing)


def _laid(
    rng: Rng, camera: Pinhole, dice: list[Cube], count: int, make: Maker, in_rows: float, gap: float, standing: float
) -> list[Cube]:
    """`in_rows` and `standing` are chances, and `gap` is the distance in a row as a share of the closest possible."""
    pieces: list[Cube] = []
    for _ in range(count):
        piece = make()
        for _ in range(6):
            if pieces and rng.random() < in_rows:
                last, axis = pieces[rng.integers(len(pieces))], int(rng.random() < 0.4)
                reach = (last.extent[axis, 0] * last.side + piece.extent[axis, 0] * piece.side) / 2
                turn, centre = last.turn, last.centre + last.turn[:, axis] * reach * gap * rng.choice((-1, 1))
            else:
                x, y = rng.uniform(0.05, 0.95, 2) * camera.shape[::-1]
                turn, centre = scene.spin(rng.uniform(0, 7)), camera.ground(x, y, 0)
                if rng.random() < standing:
                    turn = scene.spin(rng.normal(0, 0.5)) @ _ON_EDGE
            height = float(np.abs(turn[2]) @ piece.extent[:, 0]) * piece.side / 2
            piece = replace(piece, turn=turn, centre=np.array([*centre[:2], height]))
            if not scene.collides(piece, dice + pieces):
                pieces.append(piece)
                break
    return pieces


def with_print(rng: Rng, die: Cube) -> Cube:
    """A die with a faint serial number, a ring or scratches on its top face."""
    decal = _blank()
    if rng.random() < 0.5:
        prints.write(rng, decal, rng.normal(_MIDDLE, 2), rng.uniform(4, 8), (int(rng.integers(40, 170)),), 4)
    elif rng.random() < 0.5:
        prints.disc(decal, _MIDDLE, DECAL_PX * 0.48, (int(rng.integers(10, 60)),), 1)
    else:
        prints.polygon(decal, rng.uniform(0, DECAL_PX, (3, 2)), (int(rng.integers(10, 70)),), 1)
    return replace(die, decal=np.rot90(decal, int(rng.integers(4))))
