"""The counter's examples, from scenes with as many dice as fit, most of them hard to read."""

from dataclasses import replace

import numpy as np

from scripts.training import paint, scene
from scripts.training.cloth import random_cloth
from scripts.training.cube import Pinhole
from scripts.training.dataset import Dataset
from scripts.training.lens import Lens, uneven_light
from scripts.training.paint import Array, Rng, between
from scripts.training.samples import rotations, varied
from scripts.training.styles import hard_style
from vision.reader.inputs import CLOSE_FACE_PX, CROP_PX, cut

CROWD_PX = 192
CROWD_STREAM = 7
BLANKS = 0.05
"""The share of crops that are taken beside their face, where every value is as good as another."""


def random_crowd(seed: int) -> tuple[Array, Array]:
    """One picture and its faces."""
    rng = np.random.default_rng([CROWD_STREAM, seed])
    shape, die_px = (CROWD_PX, CROWD_PX), between(rng, 27, 50)
    slant = np.radians(rng.uniform(25, 42) if rng.random() < 0.12 else abs(rng.normal(0, 16)))
    camera = Pinhole.above(shape, die_px, between(rng, 10, 50), min(slant, 0.75))
    count = round(0.4 * (CROWD_PX / die_px - 0.5) ** 2)
    styles = [hard_style(rng, faults) for faults in rng.choice(3, count, p=(0.25, 0.4, 0.35))]
    if rng.random() < 0.2:
        styles = [replace(styles[0], pip_depth=style.pip_depth, wear=style.wear, veil=style.veil) for style in styles]
    colour = paint.any_colour(rng)
    if rng.random() < 0.2:
        colour = styles[0].body * np.exp(rng.normal(-0.15, 0.15, 3)).astype(np.float32)
    cloth = random_cloth(rng, shape, die_px, colour, int(rng.choice((0, 0, 1, 1, 2))))
    cubes = scene.throw(rng, camera, [(style, 1.0) for style in styles], huddle=0.2, margin_px=0.65 * die_px)
    light, shading, lens = scene.random_light(rng), uneven_light(rng, shape), Lens.random(rng, die_px)
    setting = scene.Setting(camera, light, cloth, shading, lens, die_px, between(rng, 0.7, 9))
    return scene.photograph(rng, setting, cubes)


def all_faces(dataset: Dataset) -> tuple[Array, Array]:
    """Every face, and the scene that each is in. Those that cannot be read teach the counter when to doubt."""
    return np.concatenate(dataset.faces), np.repeat(np.arange(len(dataset.faces)), list(map(len, dataset.faces)))


def counter_samples(rng: Rng, dataset: Dataset, faces: Array, scenes: Array) -> tuple[Array, Array]:
    """Centred crops, and rows of: whether it is a face, the chance of each value, and pips."""
    count = len(faces)
    roughness = np.where(rng.random(count) < 0.15, 2, 1)
    sizes = faces["size"] * np.exp(rng.normal(0, 0.05 * roughness))
    centres = faces["centre"] + rng.normal(0, sizes * 0.028 * roughness, (2, count)).T
    blank = rng.random(count) < BLANKS
    centres += rotations(rng.uniform(0, 6.28, count))[:, 0] * (blank * sizes * rng.uniform(0.55, 0.7, count))[:, None]
    # The classifier cannot square up a die that is nearly round.
    astray = rng.normal(0, np.where(rng.random(count) < 0.08, 9, 0.06 * roughness))
    axes = rotations(faces["angle"] + rng.integers(4, size=count) * np.pi / 2 + astray)
    axes[:, :, 1] *= rng.choice((-1, 1), (count, 1))
    axes *= np.exp(rng.normal(0, 0.025, (count, 2, 1))) * (sizes / CLOSE_FACE_PX)[:, None, None]
    crops = np.array([cut(dataset.pictures[scenes[at]], centres[at], axes[at]) for at in range(count)])
    chances = np.where(blank[:, None], 1 / 6, np.eye(6)[faces["value"] - 1])
    pips = (faces["pips"] - centres[:, None]) @ np.linalg.inv(axes).transpose(0, 2, 1) + (CROP_PX - 1) / 2
    return varied(rng, crops), np.column_stack([~blank, chances, pips.reshape(count, -1)]).astype(np.float32)
