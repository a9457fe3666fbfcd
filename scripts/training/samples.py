"""Cuts training examples, with the answers that are wanted, out of the rendered scenes."""

import cv2
import numpy as np

from scripts.training.album import Album
from scripts.training.looks import MOST_PIPS
from scripts.training.paint import Array, Rng, between
from scripts.training.scene import SCENE_PX
from vision import inputs
from vision.inputs import CELL_PX, CROP_FACE_PX, CROP_PX

WINDOW_PX = 96
NOTHING, FACE, COVERED = range(3)
NO_ANSWER = -100
"""Marks a case that could fairly be called either way, which the losses skip."""
LEAST_SHOWN, WHOLLY_SHOWN = 0.3, 0.85
_MIRROR = np.diag([1, -1])


def _recoloured(rng: Rng, picture: Array) -> Array:
    """The same shapes in other colours, so that a scene is new each time it is seen."""
    if rng.random() < 0.4:
        return picture
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.6 else np.eye(3)
    grey = 1 if rng.random() < 0.08 else rng.uniform(-0.2, 0.5)
    mix = (mix * (1 - grey) + grey / 3) * rng.uniform(0.8, 1.2, (3, 1))
    curve = (np.arange(256) / 255) ** between(rng, 0.65, 1.5) * 255
    return cv2.LUT(cv2.transform(picture, mix), curve.astype(np.uint8))


def finder_sample(rng: Rng, album: Album) -> tuple[Array, Array]:
    """A window, and planes of: face or not, whether that counts, whether the rest counts, x, y and size."""
    scene = rng.integers(len(album.pictures))
    picture, faces = album.pictures[scene], album.faces[scene]
    step = between(rng, 1.3, 3.3) if rng.random() < 0.93 else between(rng, 0.4, 1.3)
    axes = inputs.turned(rng.integers(4) * np.pi / 2) @ np.diag([rng.choice((-1, 1)), between(rng, 0.88, 1.14)]) * step
    centre = SCENE_PX / 2 + rng.uniform(-1, 1, 2) * max(8, (SCENE_PX - WINDOW_PX * step) / 2)
    if step > 1.8:
        window = inputs.cut(inputs.halved(picture), (centre - 0.5) / 2, axes / 2, WINDOW_PX)
    else:
        window = inputs.cut(picture, centre, axes, WINDOW_PX)
    cells = WINDOW_PX // CELL_PX
    wanted = np.zeros((6, cells, cells), np.float32)
    wanted[1] = 1
    if len(faces):
        places = ((faces["centre"] - centre) @ np.linalg.inv(axes).T + WINDOW_PX / 2) / CELL_PX - 0.5
        offsets = places[:, :, None, None] - np.mgrid[:cells, :cells][::-1]
        owner = ((offsets**2).sum(axis=1) / faces["size"][:, None, None]).argmin(axis=0)
        offset = np.take_along_axis(offsets, owner[None, None], axis=0)[0]
        size = faces["size"][owner] / step
        reach = np.hypot(*offset) * CELL_PX / size
        inside = (np.abs(offset).max(axis=0) <= 0.5) | (reach < 0.25)
        near = (inside | (reach < 0.5)) & (size < inputs.LARGEST_FACE_PX * 1.5)
        known = (size > inputs.SMALLEST_FACE_PX * 0.93) & (size < inputs.LARGEST_FACE_PX * 1.07)
        wanted[0] = inside & known & (faces["shown"][owner] > 0.5)
        wanted[1] = np.maximum(wanted[0], ~near)
        wanted[2] = near & (faces["shown"][owner] > 0.5)
        wanted[3:5], wanted[5] = offset, np.log(size / inputs.FINDER_FACE_PX)
    return inputs.finder_input(_recoloured(rng, window)), wanted


def places_to_judge(rng: Rng, album: Album, proposals: list[Array]) -> Array:
    """Rows of scene, x, y, size, angle and weight: every face, near misses of each, and the finder's mistakes."""
    rows: list[tuple[float, ...]] = []
    for scene, (faces, found) in enumerate(zip(album.faces, proposals, strict=True)):
        for face in faces[faces["shown"] > LEAST_SHOWN]:
            centre, size, angle = face["centre"], face["size"], face["angle"]
            rows.append((scene, *centre, size, angle, 1))
            beside = centre + inputs.turned(rng.uniform(0, 6.28))[0] * size * rng.uniform(0.55, 0.95)
            rows.append((scene, *beside, size * between(rng, 0.6, 1.2), angle, 0.15))
            scale = between(rng, 0.25, 0.5) if rng.random() < 0.6 else between(rng, 1.9, 3)
            rows.append((scene, *rng.normal(centre, size * 0.25), size * scale, angle, 0.08))
        for x, y, size in found:
            reach = np.hypot(*(faces["centre"] - (x, y)).T) / faces["size"]
            if not ((reach < 0.5) & (np.abs(np.log(size / faces["size"])) < 0.6)).any():
                rows.append((scene, x, y, size, rng.uniform(0, 6.28), 0.6))
        rows.append((scene, *rng.uniform(0, SCENE_PX, 2), between(rng, 20, 70), 0, 0.15))
    return np.array(rows)


def judge_sample(rng: Rng, album: Album, place: Array) -> tuple[Array, Array]:
    """A crop, and a row of: kind, value - 1, whether the rest counts, x, y, size, angle (2), slant (2) and pips."""
    faces = album.faces[int(place[0])]
    # The first look at a die is as rough as the finder, and the second is centred and squared up by the first.
    rough = rng.random() < 0.45
    size = place[3] * np.exp(rng.normal(0, 0.14 if rough else 0.06))
    centre = place[1:3] + rng.normal(0, size * (0.11 if rough else 0.035), 2)
    turn = inputs.turned(
        rng.uniform(0, 6.28) if rough else place[4] + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.07)
    )
    if rng.random() < 0.5:
        turn = turn @ _MIRROR
    squash, along = np.exp(rng.normal(0, 0.14 if rng.random() < 0.1 else 0.025)), inputs.turned(rng.uniform(0, 3.14))
    axes = along @ np.diag([squash, 1 / squash]) @ along.T @ turn * (size / CROP_FACE_PX)
    crop = _recoloured(rng, inputs.cut(album.pictures[int(place[0])], centre, axes))
    wanted = np.full(10 + 2 * MOST_PIPS, -1e3, np.float32)
    wanted[:10] = NOTHING, NO_ANSWER, *[0] * 8
    if not len(faces):
        return crop, wanted
    scales = np.log(faces["size"] / size)
    misses = np.maximum(np.hypot(*(faces["centre"] - centre).T) / faces["size"] / 0.5, np.abs(scales) / 0.6)
    best = (misses + (faces["shown"] < WHOLLY_SHOWN) * (misses < 1) * (1 - misses) * 0.5).argmin()
    face = faces[best]
    if misses[best] >= 1:
        return crop, wanted
    wanted[0] = NO_ANSWER
    if face["shown"] > LEAST_SHOWN:
        back = np.linalg.inv(axes)
        edge = back @ inputs.turned(face["angle"])[:, 0]
        angle = 4 * np.arctan2(edge[1], edge[0])
        offset = back @ (face["centre"] - centre) / CROP_FACE_PX
        wanted[2:10] = 1, *offset, scales[best], np.cos(angle), np.sin(angle), *turn.T @ face["slant"]
        wanted[10:] = ((face["pips"] - centre) @ back.T + (CROP_PX - 1) / 2).ravel()
        if misses[best] < 0.7:
            wanted[0] = COVERED if face["stacked"] or face["shown"] < WHOLLY_SHOWN else FACE
        pips = face["pips"][: face["value"]]
        if face["shown"] > WHOLLY_SHOWN and pips.min() > 0 and pips.max() < SCENE_PX:
            wanted[1] = face["value"] - 1
    return crop, wanted
