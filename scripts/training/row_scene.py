"""The scenes of the third stage: dominoes, and dice of one make that touch. Only small things tell the two apart."""

import numpy as np

from scripts.training import paint, pieces, scene
from scripts.training.cloth import random_cloth
from scripts.training.cube import Pinhole
from scripts.training.hard_scene import SHAPE, STEEPEST_TOP
from scripts.training.lens import Lens, uneven_light
from scripts.training.paint import Array, between
from scripts.training.styles import hard_style, random_style

ROW_STREAM = 12
ORDINARY = 0.35
"""The share of scenes like those of the first stage."""


def random_row_scene(seed: int) -> tuple[Array, Array]:
    """One training picture and its faces."""
    rng = np.random.default_rng([ROW_STREAM, seed])
    if rng.random() < ORDINARY:
        return scene.random_scene(int(rng.integers(2**20, 2**40)))
    dominoes, die_px = rng.random() < 0.45, rng.uniform(26, 42)
    slant = rng.uniform(25, 60) if rng.random() < (0.55 if dominoes else 0.2) else min(abs(rng.normal(0, 12)), 40)
    camera = Pinhole.above(SHAPE, die_px, between(rng, 14, 50), np.radians(slant))
    style = (hard_style if rng.random() < 0.4 else random_style)(rng)
    colour = style.body * np.exp(rng.normal(-0.15, 0.15, 3)) if rng.random() < 0.15 else paint.any_colour(rng)
    cloth = random_cloth(rng, SHAPE, die_px, colour.astype(np.float32), int(rng.choice((0, 0, 1, 1))))
    count = int(rng.integers(0, 3) if dominoes else rng.integers(5, 11))
    cubes = scene.throw(rng, camera, [(style, 1.0)] * count, 0.7, die_px * 0.7)
    cubes = [scene.cocked(rng, cube, rng.uniform(0.3, 0.8)) if rng.random() < 0.1 else cube for cube in cubes]
    if dominoes:
        cubes += pieces.domino_game(rng, camera, cubes)
    light, shading, lens = scene.random_light(rng), uneven_light(rng, SHAPE), Lens.random(rng, max(die_px, 28))
    setting = scene.Setting(camera, light, cloth, shading, lens, die_px, between(rng, 0.7, 9), STEEPEST_TOP)
    return scene.photograph(rng, setting, cubes, hand=False)
