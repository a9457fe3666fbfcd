"""The scenes of the second stage: dice among things that look like dice, unusual dice, close-ups and steep views."""

import cv2
import numpy as np

from scripts.training import clutter, household, paint, pieces, prints, scene
from scripts.training.cloth import random_cloth
from scripts.training.cube import Cube, Pinhole
from scripts.training.lens import Lens, uneven_light
from scripts.training.paint import Array, Rng, between
from scripts.training.scene import SCENE_PX
from scripts.training.styles import DieStyle, hard_style, random_style, unusual_style

HARD_STREAM = 11
STEEPEST_TOP = np.radians(68)
SHAPE = (SCENE_PX, SCENE_PX)
ORDINARY = 0.15
"""The share of scenes like those of the first stage, so that the networks do not forget them."""


def _surface(rng: Rng, die_px: float, slant: float, lamp: Array, body: Array) -> Array:
    """Whatever the dice and the pieces lie on."""
    if rng.random() < 0.45:
        surface = prints.random_print(rng, SCENE_PX, die_px, slant)
    else:
        colour = body * np.exp(rng.normal(-0.15, 0.15, 3)) if rng.random() < 0.15 else paint.any_colour(rng)
        surface = random_cloth(rng, SHAPE, die_px, colour.astype(np.float32), int(rng.choice((0, 1, 1, 2))))
        if rng.random() < 0.12:
            household.keyboard(rng, surface, die_px, lamp)
    household.scatter(rng, surface, die_px, int(rng.choice((0, 0, 0, 2, 5, 9))), lamp)
    clutter.scatter(rng, surface, die_px, int(rng.choice((0, 0, 0, 1, 3))))
    if rng.random() < 0.1:
        clutter.dust(rng, surface, die_px)
    return surface


def _dice(rng: Rng, camera: Pinhole, styles: list[DieStyle], count: int, margin_px: float) -> list[Cube]:
    dice = [(styles[index % len(styles)], 1.0) for index in range(count)]
    cubes = scene.throw(rng, camera, dice, rng.choice((0.1, 0.4, 0.95)), margin_px)
    cubes = [pieces.with_print(rng, cube) if rng.random() < 0.12 else cube for cube in cubes]
    if cubes and rng.random() < 0.1:
        return [*cubes, scene.stacked_on(rng, cubes[0])]
    return [scene.cocked(rng, cube, rng.uniform(0.3, 0.8)) if rng.random() < 0.12 else cube for cube in cubes]


def _vivid(rng: Rng, picture: Array) -> Array:
    """With the strong colours and contrast that a phone or a cheap camera adds."""
    colour, contrast = rng.uniform(1, 1.7), rng.uniform(1, 1.5)
    mix = (np.eye(3) * colour + (1 - colour) / 3) * contrast
    return cv2.transform(picture, np.column_stack([mix, np.full(3, (1 - contrast) * picture.mean() * 0.7)]))


def random_hard_scene(seed: int) -> tuple[Array, Array]:
    """One training picture and its faces."""
    rng = np.random.default_rng([HARD_STREAM, seed])
    if rng.random() < ORDINARY:
        return scene.random_scene(int(rng.integers(2**20, 2**40)))
    close, steep = rng.random() < 0.05, rng.random() < 0.14
    die_px = rng.uniform(65, 110) if close else rng.uniform(28, 42)
    slant = np.radians(rng.uniform(35, 66) if steep else abs(rng.normal(0, 15)))
    distance = between(rng, 4, 20) if close else between(rng, 16 if steep else 9, 50)
    camera, light = Pinhole.above(SHAPE, die_px, distance, min(slant, 1.15)), scene.random_light(rng)
    makers = (random_style, hard_style, unusual_style)
    styles = [makers[rng.choice(3, p=(0.52, 0.2, 0.28))](rng) for _ in range(1 if rng.random() < 0.3 else 6)]
    surface = _surface(rng, die_px, slant, light.directions[0] * np.array([1, -1, 1], np.float32), styles[0].body)
    among_pieces = not close and rng.random() < 0.42
    count = rng.integers(1, 3) if close else rng.integers(0, 4) if among_pieces else rng.integers(2, 9)
    cubes = _dice(rng, camera, styles, int(count), die_px * rng.choice((0.3, 0.7, 0.8)))
    if among_pieces:
        cubes += pieces.lay_out(rng, camera, cubes, int(rng.integers(4, 12)))
    lens, shading = Lens.random(rng, np.clip(die_px, 28, 60)), uneven_light(rng, SHAPE)
    shadow_depth = rng.uniform(0, 0.6) if rng.random() < 0.15 else 1  # As under a ring light, or on a lit floor.
    setting = scene.Setting(
        camera, light, surface, shading, lens, die_px, between(rng, 0.7, 9), STEEPEST_TOP, shadow_depth
    )
    picture, faces = scene.photograph(rng, setting, cubes, hand=rng.random() < 0.08)
    return _vivid(rng, picture) if rng.random() < 0.2 else picture, faces
