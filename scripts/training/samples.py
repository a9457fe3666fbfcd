"""Cuts training examples, with the answers that are wanted, out of the rendered scenes."""

import cv2
import numpy as np

from scripts.training import paint
from scripts.training.dataset import Dataset
from scripts.training.paint import Array, Rng, between
from scripts.training.scene import SCENE_PX
from vision.reader import inputs
from vision.reader.inputs import CELL_PX, CROP_FACE_PX, CROP_PX
from vision.reader.place import Place

WINDOW_PX = 96
NOTHING, FACE, COVERED = range(3)
NO_ANSWER = -100
"""Marks a case that could fairly be called either way, which the losses skip."""
LEAST_SHOWN, WHOLLY_SHOWN = 0.3, 0.85
SMALLEST_LABELLED_PX = 17
MISTAKE_WEIGHT = 0.5
"""Of a place that the finder proposed in error. No other kind of place has this weight."""


def _recoloured(rng: Rng, picture: Array) -> Array:
    """The same shapes in other colours, so that a scene is new each time it is seen."""
    if rng.random() < 0.4:
        return picture
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.6 else np.eye(3)
    grey = 1 if rng.random() < 0.08 else rng.uniform(-0.2, 0.5)
    mix = (mix * (1 - grey) + grey / 3) * rng.uniform(0.8, 1.2, (3, 1))
    curve = (np.arange(256) / 255) ** between(rng, 0.65, 1.3) * 255
    return cv2.LUT(cv2.transform(picture, mix), curve.astype(np.uint8))


def _spoiled(rng: Rng, crops: Array) -> Array:
    """Some of the crops with the edge of a shadow across them, and some blurred or noisy."""
    for at in np.flatnonzero(rng.random(len(crops)) < 0.2):
        crop = crops[at].astype(np.float32)
        match rng.integers(3):
            case 0:
                ys, xs = np.ogrid[:CROP_PX, :CROP_PX]
                (across, down), (x, y) = inputs.turned(rng.uniform(0, 6.28))[0], rng.normal(CROP_PX / 2, 6, 2)
                inside = np.clip(((xs - x) * across + (ys - y) * down) * between(rng, 0.2, 1.5), 0, 1)
                crop *= 1 - inside[..., None] * rng.uniform(0.2, 0.6)
            case 1:
                crop = paint.blur(crop, rng.uniform(0.5, 1))
            case _:
                grain = paint.static(rng, CROP_PX, 3 * CROP_PX).reshape(crop.shape)
                crop += grain * crop[12:28, 12:28].std() * rng.uniform(0.05, 0.3)
        crops[at] = crop.clip(0, 255)
    return crops


def varied(rng: Rng, crops: Array) -> Array:
    """A batch of crops, spoiled and recoloured."""
    return np.concatenate(
        [_recoloured(rng, few.reshape(-1, CROP_PX, 3)).reshape(few.shape) for few in np.split(_spoiled(rng, crops), 16)]
    )


def finder_sample(rng: Rng, dataset: Dataset, ones: float) -> tuple[Array, Array]:
    """A window, and planes of: face or not, how much that counts, whether the rest counts, x, y and size.

    A face that shows 1 counts `ones` times as much as another.
    """
    scene = rng.integers(len(dataset.pictures))
    picture, faces = dataset.pictures[scene], dataset.faces[scene]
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
        wanted[0] = inside & known & (faces["shown"][owner] > 0.5) & (faces["size"][owner] > SMALLEST_LABELLED_PX)
        wanted[1] = np.maximum(wanted[0] * np.where(faces["value"][owner] == 1, ones, 1), ~near)
        wanted[2] = near & (faces["shown"][owner] > 0.5)
        wanted[3:5], wanted[5] = offset, np.log(size / inputs.FINDER_FACE_PX)
    return inputs.finder_input(_recoloured(rng, window)), wanted


def places_to_classify(rng: Rng, dataset: Dataset, proposals: list[list[Place]]) -> Array:
    """Rows of scene, x, y, size, angle and weight: every face, near misses of each, and the finder's mistakes."""
    rows: list[tuple[float, ...]] = []
    for scene, (faces, found) in enumerate(zip(dataset.faces, proposals, strict=True)):
        for face in faces[(faces["shown"] > LEAST_SHOWN) & (faces["size"] > SMALLEST_LABELLED_PX)]:
            centre, size, angle = face["centre"], face["size"], face["angle"]
            rows.append((scene, *centre, size, angle, 1.3 if face["stacked"] else 1))
            beside = centre + inputs.turned(rng.uniform(0, 6.28))[0] * size * rng.uniform(0.55, 0.95)
            rows.append((scene, *beside, size * between(rng, 0.6, 1.2), angle, 0.15))
            if (lean := np.hypot(*face["slant"])) > 0.3:
                side = centre - inputs.turned(rng.normal(0, 0.5)) @ face["slant"] / lean * size * rng.uniform(0.6, 0.8)
                rows.append((scene, *side, size * between(rng, 0.55, 1), angle, 0.25))
            scale = between(rng, 0.25, 0.5) if rng.random() < 0.6 else between(rng, 1.9, 3)
            rows.append((scene, *rng.normal(centre, size * 0.25), size * scale, angle, 0.08))
        for x, y, size in ((place.x, place.y, place.size) for place in found):
            reach = np.hypot(*(faces["centre"] - (x, y)).T) / faces["size"]
            if not ((reach < 0.5) & (np.abs(np.log(size / faces["size"])) < 0.6)).any():
                rows.append((scene, x, y, size, rng.uniform(0, 6.28), MISTAKE_WEIGHT))
        rows.append((scene, *rng.uniform(0, SCENE_PX, 2), between(rng, 20, 70), 0, 0.15))
    return np.array(rows)


def rotations(angles: Array) -> Array:
    return inputs.turned(angles).transpose(2, 0, 1)


def _views(rng: Rng, places: Array, squashed: float) -> tuple[Array, Array, Array, Array]:
    """For each place a centre, a size, a turn that may mirror, and the crop's axes, which may also squash."""
    count = len(places)
    # The first look at a die is as rough as the finder, and the second is centred and squared up by the first.
    rough = rng.random(count) < 0.42
    sizes = places[:, 3] * np.exp(rng.normal(0, np.where(rough, 0.14, 0.065)))
    centres = places[:, 1:3] + rng.normal(0, sizes * np.where(rough, 0.11, 0.04), (2, count)).T
    turns = rotations(places[:, 4] + rng.integers(4, size=count) * np.pi / 2 + rng.normal(0, np.where(rough, 9, 0.09)))
    turns[:, :, 1] *= rng.choice((-1, 1), (count, 1))
    squash = rng.normal(0, np.where(rng.random(count) < squashed, 0.13, 0.02))[:, None, None] * (1, -1)
    along = rotations(rng.uniform(0, np.pi, count))
    axes = (along * np.exp(squash)) @ along.transpose(0, 2, 1) @ turns * (sizes / CROP_FACE_PX)[:, None, None]
    return centres, sizes, turns, axes


def _crop(picture: Array, centre: Array, size: float, axes: Array) -> Array:
    while size > 2.2 * CROP_FACE_PX:
        picture, centre, size, axes = inputs.halved(picture), (centre - 0.5) / 2, size / 2, axes / 2
    return inputs.cut(picture, centre, axes)


def face_table(dataset: Dataset) -> Array:
    """The faces of each scene as one row, filled up with faces that lie far away."""
    table = np.zeros((len(dataset.faces), max(map(len, dataset.faces))), dataset.faces[0].dtype)
    table["centre"], table["size"] = -1e4, 1
    for row, faces in zip(table, dataset.faces, strict=True):
        row[: len(faces)] = faces
    return table


def classifier_samples(rng: Rng, dataset: Dataset, table: Array, places: Array, squashed: float) -> tuple[Array, Array]:
    """Crops, and rows of: kind, value - 1, whether the rest counts, x, y, size, angle (2), slant (2), upward, pips.

    The share `squashed` of the crops is out of proportion, as from an analogue camera.
    """
    scenes = places[:, 0].astype(int)
    centres, sizes, turns, axes = _views(rng, places, squashed)
    crops = np.array(
        [_crop(dataset.pictures[scenes[at]], centres[at], sizes[at], axes[at]) for at in range(len(places))]
    )
    crops = varied(rng, crops)

    faces = table[scenes]
    scales = np.log(faces["size"] / sizes[:, None])
    reach = np.linalg.norm(faces["centre"] - centres[:, None], axis=2) / faces["size"]
    misses = np.maximum(reach / 0.48, np.abs(scales) / 0.55)
    hidden = faces["shown"] < WHOLLY_SHOWN
    best = np.arange(len(places)), (misses + hidden * np.maximum(1 - misses, 0) / 2).argmin(axis=1)
    face, miss, scale = faces[best], misses[best], scales[best]
    usable = (face["shown"] > LEAST_SHOWN) & (face["size"] > SMALLEST_LABELLED_PX)
    kind = np.where(face["stacked"] | hidden[best], COVERED, FACE)
    kind = np.where(miss >= 1, NOTHING, np.where(usable & (miss < 0.7), kind, NO_ANSWER))
    cut_off = ((face["pips"] > -500) & ((face["pips"] < 0) | (face["pips"] > SCENE_PX))).any(axis=(1, 2))
    value = np.where(usable & (miss < 0.85) & ~hidden[best] & ~cut_off, face["value"] - 1, NO_ANSWER)

    back = np.linalg.inv(axes)
    edge = (back @ rotations(face["angle"]))[:, :, 0]
    angle = 4 * np.arctan2(edge[:, 1], edge[:, 0])
    offset = (back @ (face["centre"] - centres)[:, :, None])[:, :, 0] / CROP_FACE_PX
    slant = (face["slant"][:, None] @ turns)[:, 0]
    pips = (face["pips"] - centres[:, None]) @ back.transpose(0, 2, 1) + (CROP_PX - 1) / 2
    placed = usable * np.where(miss < 1, 1, (miss < 1.5) * 0.15)  # A near miss should still point to the face.
    columns = [kind, value, placed, offset, scale, np.cos(angle), np.sin(angle), slant, face["upward"]]
    return crops, np.column_stack([*columns, pips.reshape(len(places), -1)]).astype(np.float32)
