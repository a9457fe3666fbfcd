"""Throws dice on a cloth, photographs them, and says where each face lies."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from scripts.training import clutter, paint
from scripts.training.cloth import random_cloth
from scripts.training.cube import CORNERS, Cube, Lighting, Pinhole, draw
from scripts.training.lens import Lens, uneven_light
from scripts.training.paint import Array, Rng, between
from scripts.training.styles import MOST_PIPS, DieStyle, hard_style, random_style

SCENE_PX = 256
FAINTEST_PIPS = 9
STEEPEST_FACE = np.radians(50)
"""A face seen at more of a slant than this has no label, unless it is a top face and the setting asks for it."""

FACE = np.dtype(
    [
        ("centre", "f4", 2),
        ("size", "f4"),
        ("angle", "f4"),
        ("slant", "f4", 2),
        ("value", "i1"),
        ("shown", "f4"),
        ("stacked", "?"),
        ("upward", "f4"),
        ("pips", "f4", (MOST_PIPS, 2)),
    ]
)
"""A face's label. `slant` is the way it leans, times the sine of its lean; `shown` is the share in view.

`upward` is 1 for the top of a flat die, and 0 for its sides.
"""

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_DISC = np.array([(np.cos(turn), np.sin(turn), z) for turn in np.arange(12) * np.pi / 6 for z in (-0.9, 0.7)]).T
_PROBES = np.mgrid[-2:3, -2:3].reshape(2, -1).T * 0.33


@dataclass(frozen=True)
class Setting:
    """Everything in a scene but the dice."""

    camera: Pinhole
    light: Lighting
    cloth: Array
    shading: Array
    lens: Lens
    die_px: float
    shadow_px: float
    steepest_top: float = STEEPEST_FACE
    shadow_depth: float = 1


def random_light(rng: Rng) -> Lighting:
    lamps = int(rng.integers(1, 4))
    directions = np.array([paint.direction(rng.uniform(0.05, 1.1), rng.uniform(0, 6.28)) for _ in range(lamps)])
    ambient = rng.uniform(0.12, 0.85)
    shares = rng.dirichlet(np.ones(lamps)) * (1 - ambient)
    return Lighting(directions, (shares / directions[:, 2]).astype(np.float32), ambient, rng.uniform(0.3, 1))


def _footprint(cube: Cube) -> tuple[tuple[float, float], tuple[float, float], float]:
    width, depth = (
        cube.extent[[0, 1 if abs(cube.turn[2, 2]) > 0.5 else 2], 0].astype(float) * cube.side * 98.5
    ).tolist()
    angle = float(np.degrees(np.arctan2(cube.turn[1, 0], cube.turn[0, 0])))
    return (float(cube.centre[0]) * 100, float(cube.centre[1]) * 100), (width, depth), angle


def collides(cube: Cube, others: list[Cube]) -> bool:
    return any(cv2.rotatedRectangleIntersection(_footprint(cube), _footprint(other))[0] for other in others)


def spin(angle: float) -> Array:
    return cv2.Rodrigues(np.array([0, 0, angle], np.float32))[0]


def _values(rng: Rng) -> Array:
    firsts = [value if rng.random() < 0.5 else 7 - value for value in rng.permutation(3) + 1]
    return np.array([value for first in firsts for value in (first, 7 - first)])


def throw(rng: Rng, camera: Pinhole, dice: list[tuple[DieStyle, float]], huddle: float, margin_px: float) -> list[Cube]:
    """Lay dice, given as style and side, flat in view. Each lies against an earlier one with the chance `huddle`."""
    cubes: list[Cube] = []
    rows = rng.random() < 0.4
    low, high = np.full(2, margin_px), np.array(camera.shape[::-1]) - margin_px
    for style, side in dice:
        for _ in range(30):
            x, y = rng.uniform(low, high)
            cube = Cube(
                style, camera.ground(x, y, side) - (0, 0, side / 2), spin(rng.uniform(0, 7)), side, _values(rng)
            )
            if cubes and rng.random() < huddle:
                beside = cubes[rng.integers(len(cubes))]
                away = paint.direction(np.pi / 2, rng.uniform(0, 6.28))
                if rows:
                    away = beside.turn @ spin(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.08))[:, 0]
                    cube = replace(cube, turn=beside.turn @ spin(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.03)))
                for gap in np.arange(1, 1.6, 0.04):
                    centre = beside.centre + away * gap * (side + beside.side) / 2
                    cube = replace(cube, centre=np.array([*centre[:2], side / 2]))
                    if not collides(cube, [beside]):
                        break
            top = camera.project(cube.world(np.array([[0], [0], [1]])))[0]
            if (top >= low).all() and (top <= high).all() and not collides(cube, cubes):
                cubes.append(cube)
                break
    return cubes


def cocked(rng: Rng, cube: Cube, lean: float) -> Cube:
    axis = cube.turn @ paint.direction(np.pi / 2, rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25))
    turn = cv2.Rodrigues(axis * lean)[0] @ cube.turn
    return replace(cube, turn=turn, centre=np.array([*cube.centre[:2], np.abs(turn[2]).sum() * cube.side / 2]))


def stacked_on(rng: Rng, cube: Cube) -> Cube:
    centre = cube.centre + np.array([*rng.uniform(-0.42, 0.42, 2), 1]) * cube.side
    return replace(cube, centre=centre, turn=spin(rng.uniform(0, 7)), values=_values(rng), stacked=True)


def _shadows(setting: Setting, cubes: list[Cube]) -> Array:
    camera, light = setting.camera, setting.light
    lit = np.ones(camera.shape, np.float32)
    sources = [
        (lamp, strength * lamp[2], setting.shadow_px)
        for lamp, strength in zip(light.directions, light.strengths, strict=True)
    ]
    for lamp, share, softness_px in [*sources, (np.array([0, 0, 1]), light.ambient * 0.9, setting.die_px * 0.16)]:
        mask = np.zeros(camera.shape, np.uint8)
        for cube in cubes:
            rounded = min(1, cube.style.corner_reach / 1.62)
            corners = np.hstack([CORNERS * rounded * 0.92, CORNERS * [[0.97], [0.97], [0]]])
            points = cube.world(_DISC if cube.style.corner_reach < 1.2 else corners)
            outline = camera.project(points - lamp[:, None] * points[2] / lamp[2]).astype(np.int32)
            cv2.fillConvexPoly(mask, cv2.convexHull(outline), (255 - 90 * cube.style.clearness,))
        lit -= paint.blur(mask, softness_px) * np.float32(share * setting.shadow_depth / 255)
    return lit


def _labels(cube: Cube, setting: Setting, depths: Array) -> list[tuple[object, ...]]:
    camera = setting.camera
    labels: list[tuple[object, ...]] = []
    for face, value in enumerate(cube.values):
        axis, sign = face // 2, face % 2 * 2 - 1
        normal = cube.turn[:, axis] * sign
        middle = cube.centre + normal * cube.side / 2
        facing = float(normal @ paint.unit(camera.place - middle))
        if facing < np.cos(setting.steepest_top if normal[2] > 0.7 else STEEPEST_FACE):
            continue
        flat = np.vstack([_SQUARE, cube.style.pip_places[value - 1, :value], _PROBES])
        points = cube.world(np.roll(np.vstack([np.full(len(flat), sign), flat.T]), axis, axis=0))
        pixels = camera.project(points)
        centre, below = camera.project(np.column_stack([middle, middle - normal * 0.01]))
        xs, ys = np.clip(pixels[-len(_PROBES) :].round().astype(int), 0, np.array(camera.shape[::-1]) - 1).T
        reach = np.linalg.norm(points[:, -len(_PROBES) :] - camera.place[:, None], axis=0)
        inside = (np.abs(pixels[-len(_PROBES) :] - np.column_stack([xs, ys])) < 1).all(axis=1)
        shown = np.mean((depths[ys, xs] > reach - 0.3) | ~inside)
        edges = (pixels[:4] - np.roll(pixels[:4], 1, axis=0)) @ (1, 1j)
        pips = np.full((MOST_PIPS, 2), -1e3)
        pips[:value] = pixels[4 : 4 + value]
        size = np.sqrt(cv2.contourArea(pixels[:4].astype(np.float32)) / facing)
        slant = paint.unit(centre - below) * np.sqrt(max(0, 1 - facing**2))
        angle = np.angle((edges**4).sum()) / 4
        labels.append((centre, size, angle, slant, value, shown, cube.stacked, normal[2], pips))
    return labels


def _legible(picture: Array, face: Array) -> bool:
    """Whether darkness or glare has left anything of the pips. Training on a blank face would teach guessing."""
    around = cv2.getRectSubPix(picture, (int(face["size"] * 0.65),) * 2, face["centre"].clip(0).tolist())
    body = np.quantile(around.reshape(-1, 3), (0.15, 0.85), axis=0)
    xs, ys = face["pips"][: face["value"]].round().astype(int).clip(0, np.array(picture.shape[1::-1]) - 1).T
    return bool(np.abs(picture[ys, xs].mean(axis=0) - body).max() > FAINTEST_PIPS)


def expose(rng: Rng, setting: Setting, cubes: list[Cube], hand: bool = False) -> tuple[Array, Array]:
    """The light that some dice send to the lens, and a row of FACE for each face that is turned to it."""
    camera = setting.camera
    picture = paint.shade(setting.cloth, _shadows(setting, cubes))
    depths = np.full(camera.shape, np.inf, np.float32)
    for cube in sorted(cubes, key=lambda cube: -float(np.linalg.norm(cube.centre - camera.place))):
        draw(rng, cube, camera, setting.light, picture, depths)
    if hand:
        depths[clutter.hand(rng, picture, rng.uniform(0, camera.shape[::-1]), setting.die_px) > 127] = 0
    dice = [cube for cube in cubes if cube.spots is None]
    faces = np.array([label for cube in dice for label in _labels(cube, setting, depths)], FACE)
    return paint.shade(picture, setting.shading), faces


def photograph(rng: Rng, setting: Setting, cubes: list[Cube], hand: bool = False) -> tuple[Array, Array]:
    """The picture of some dice, and their faces."""
    light, faces = expose(rng, setting, cubes, hand)
    developed = setting.lens.develop(rng, light)
    faces["shown"] *= np.array([_legible(developed, face) for face in faces], bool)
    return developed, faces


def random_scene(seed: int) -> tuple[Array, Array]:
    """One training picture and its faces."""
    rng = np.random.default_rng(seed)
    view = rng.choice(("table", "afar", "close"), p=(0.91, 0.07, 0.02))
    shape = (SCENE_PX, SCENE_PX)
    die_px = rng.uniform(*{"table": (28, 42), "afar": (8, 15), "close": (70, 110)}[view])
    slant = np.radians(rng.uniform(25, 48) if rng.random() < 0.17 else abs(rng.normal(0, 15)))
    camera = Pinhole.above(shape, die_px, between(rng, 10, 50) * (3 if view == "afar" else 1), min(slant, 0.8))
    makes = 1 if rng.random() < 0.35 else 8
    styles = [(hard_style if rng.random() < 0.3 else random_style)(rng) for _ in range(makes)]
    colour = paint.any_colour(rng)
    if rng.random() < 0.18:
        colour = styles[0].body * np.exp(rng.normal(-0.15, 0.15, 3)).astype(np.float32)
    empty = rng.random() < 0.17
    cloth = random_cloth(rng, shape, die_px, colour, int(rng.choice((1, 1, 2, 3) if empty else (0, 0, 1, 1, 1, 2))))
    clutter.scatter(rng, cloth, die_px, int(rng.integers(2, 12) if empty else rng.choice((0, 0, 1, 2, 4))))
    if rng.random() < 0.15:
        clutter.dust(rng, cloth, die_px)
    variety = 0.17 if len(styles) > 1 and rng.random() < 0.5 else 0.01
    count = 0 if empty else int(rng.integers(4, 12))
    margin_px = die_px * rng.choice((0.25, 0.7, 0.8))
    if view == "afar":
        side_px = die_px * rng.uniform(6, 13)
        clutter.sheet(rng, cloth, side_px)
        margin_px = (SCENE_PX - side_px * 0.8) / 2
    if view != "table":
        count = min(count, int(rng.integers(1, 7)))
    dice = [(styles[index % len(styles)], float(np.exp(rng.normal(0, variety)))) for index in range(count)]
    cubes = throw(rng, camera, dice, rng.choice((0.1, 0.5, 0.95)), margin_px)
    if cubes and rng.random() < 0.35:
        cubes[-1] = cocked(rng, cubes[-1], rng.uniform(0.2, 0.8))
    cubes += [stacked_on(rng, cube) for cube in cubes[:-1][: rng.choice((0, 1, 3), p=(0.72, 0.16, 0.12))]]
    lens = Lens.random(rng, np.clip(die_px, 28, 60))
    setting = Setting(camera, random_light(rng), cloth, uneven_light(rng, shape), lens, die_px, between(rng, 0.7, 9))
    return photograph(rng, setting, cubes, hand=rng.random() < (0.35 if empty else 0.07))
