"""Pictures of dice laid out by hand, for the reader's tests."""

from dataclasses import replace

import cv2
import numpy as np

from scripts.training import paint, scene
from scripts.training.cube import Cube, Lighting, Pinhole
from scripts.training.lens import Lens
from scripts.training.styles import random_style

WHITE, BLACK, RED, GREEN = (0.8, 0.8, 0.8), (0.01, 0.01, 0.01), (0.02, 0.02, 0.6), (0.06, 0.2, 0.03)
SHAPE = (360, 480)


def style(body=WHITE, pips=BLACK, **changes):
    plain = replace(
        random_style(np.random.default_rng(3)),
        body=np.array(body, np.float32),
        pip_colours=np.array([pips] * 6, np.float32),
        vein_strength=0,
        clearness=0,
        pip_eye=0,
        edge_radius=0.15,
        corner_reach=1.6,
    )
    return replace(plain, **changes)


def die(value, x, y, degrees=0, make=None, side=1):
    """A die showing `value`, `x` sides right of the middle of the cloth and `y` sides up the picture."""
    first, second = (low for low in (1, 2, 3) if low not in (value, 7 - value))
    values = np.array([first, 7 - first, second, 7 - second, 7 - value, value])
    turn = cv2.Rodrigues(np.array([0, 0, np.radians(degrees)]))[0]
    return Cube(make or style(), np.array([x, y, side / 2]), turn, side, values)


def all_six(make=None):
    return [die(value, (value - 1) % 3 * 2.2 - 2.2, (value > 3) * 2.2 - 1.1, value * 17, make) for value in range(1, 7)]


def photo(cubes, *, die_px=44, shape=SHAPE, tilt=0, cloth=GREEN, exposure=1, noise=1.5, blur_px=0.6):
    """`cloth` is a colour or a whole picture, in linear light."""
    camera = Pinhole.above(shape, die_px, 22, np.radians(tilt))
    light = Lighting(np.array([paint.direction(0.6, 2)]), np.array([0.55], np.float32), 0.55, 0.6)
    lens = Lens(np.full(3, exposure, np.float32), 0.003, 0.5, blur_px, np.zeros(2), 1, noise, 1, 0, 92)
    ground = np.ones((*shape, 3), np.float32) * np.array(cloth, np.float32)
    setting = scene.Setting(camera, light, ground, np.ones(shape, np.float32), lens, die_px, 2)
    return scene.photograph(np.random.default_rng(0), setting, cubes)[0]
