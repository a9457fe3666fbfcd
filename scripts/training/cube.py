"""Ray-casts one die: a cube with rounded edges, cut by a ball, with pips drilled or printed on it.

With other proportions and marks, the same solid is a domino, a key or a button. So the networks cannot tell these from
dice by the way in which they are drawn.
"""

from dataclasses import dataclass, field
from itertools import product

import cv2
import numpy as np

from scripts.training.paint import Array, Rng, direction, unit
from scripts.training.styles import DieStyle

CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32).T
GLASS_INDEX = 1.5


@dataclass(frozen=True)
class Pinhole:
    """A pinhole above the cloth, which is the plane z = 0. The rows of `axes` point right, down and ahead."""

    place: Array
    axes: Array
    focal_px: float
    shape: tuple[int, int]

    @classmethod
    def above(cls, shape: tuple[int, int], die_px: float, distance: float, slant: float) -> "Pinhole":
        """A camera `distance` die sides from the origin, where a die shows about `die_px` wide."""
        back = direction(slant, -np.pi / 2)
        axes = np.array([(1, 0, 0), np.cross(-back, (1, 0, 0)), -back], np.float32)
        return cls(back * distance, axes, die_px * (distance - 1), shape)

    def project(self, points: Array) -> Array:
        """Columns of x, y, z as rows of pixel x, y."""
        seen = self.axes @ (points - self.place[:, None])
        pixels: Array = (seen[:2] / seen[2] * self.focal_px).T + np.array(self.shape[::-1]) / 2
        return pixels

    def rays(self, xs: Array, ys: Array) -> Array:
        ahead = [xs - self.shape[1] / 2, ys - self.shape[0] / 2, np.full(len(xs), self.focal_px)]
        return unit(self.axes.T @ np.array(ahead, np.float32))

    def ground(self, x: float, y: float, height: float) -> Array:
        """The point `height` above the cloth that shows at a pixel."""
        ray = self.rays(np.array([x]), np.array([y]))[:, 0]
        point: Array = self.place + ray * (height - self.place[2]) / ray[2]
        return point


@dataclass(frozen=True)
class Lighting:
    """Lamps as rows of `directions` with their `strengths`, over an even `ambient` light."""

    directions: Array
    strengths: Array
    ambient: float
    side_light: float


@dataclass(frozen=True)
class Cube:
    """A die in the world. `values` gives the faces -x, +x, -y, +y, -z, +z of its own frame, which `turn` rotates.

    `extent` is a column of its three half lengths, in halves of `side`. `decal` is a mask of bytes, printed on +z.
    A thing that is no die has `spots`: rows of x and y on +z, which take the place of all pips.
    """

    style: DieStyle
    centre: Array
    turn: Array
    side: float
    values: Array
    stacked: bool = False
    extent: Array = field(default_factory=lambda: np.ones((3, 1), np.float32))
    decal: Array | None = None
    spots: Array | None = None

    def world(self, points: Array) -> Array:
        placed: Array = self.turn @ (points * self.extent) * (self.side / 2) + self.centre[:, None]
        return placed


def _slabs(start: Array, rays: Array, extent: Array) -> tuple[Array, Array]:
    """How far along each ray it enters and leaves the sharp cube."""
    inverse = 1 / np.where(np.abs(rays) < 1e-6, np.float32(1e-6), rays)
    middle, half = -start * inverse, np.abs(inverse) * extent
    return (middle - half).max(axis=0), (middle + half).min(axis=0)


def _surface(cube: Cube, eye: Array, rays: Array) -> tuple[Array, Array, Array]:
    """Which rays hit, and for those the distance and the point."""
    style = cube.style
    enter, leave = _slabs(eye, rays, cube.extent)
    nearest = -(eye * rays).sum(axis=0)
    chord = style.corner_reach**2 - ((eye + rays * nearest) ** 2).sum(axis=0)
    half_chord = np.sqrt(np.maximum(chord, 0))
    enter, leave = np.maximum(enter, nearest - half_chord), np.minimum(leave, nearest + half_chord)
    hit = np.flatnonzero(enter < leave)
    rays, depth = rays[:, hit], enter[hit]
    for _ in range(4):
        beyond = np.maximum(np.abs(eye + rays * depth) - (cube.extent - style.edge_radius), 0)
        gap = np.sqrt((beyond * beyond).sum(axis=0)) - style.edge_radius
        depth = depth + gap * 1.3
    kept = (np.abs(gap) < 0.025) & (depth < leave[hit])
    return hit[kept], depth[kept], (eye + rays * depth)[:, kept]


def _on_top(cube: Cube, points: Array) -> Array:
    on: Array = points[2] > cube.extent[2] - cube.style.edge_radius * 0.5 - 0.02
    return on


def _from_spots(cube: Cube, spots: Array, points: Array) -> Array:
    offsets = np.full_like(points, 9)
    if len(spots):
        on = _on_top(cube, points)
        nearest = spots[((points[:2, on] - spots[:, :, None]) ** 2).sum(axis=1).argmin(axis=0)]
        offsets[:2, on], offsets[2, on] = (points[:2, on] - nearest.T) / cube.style.pip_radii[0], 0
    return offsets


def _printed(cube: Cube, decal: Array, points: Array) -> Array:
    columns, rows = ((points[:2] / cube.extent[:2] + 1) / 2).clip(0, 0.999) * np.array(decal.shape[::-1])[:, None]
    ink: Array = decal[rows.astype(int), columns.astype(int)] * _on_top(cube, points) / np.float32(255)
    return ink


def _pips(cube: Cube, points: Array) -> tuple[Array, Array]:
    """For points on the surface, the value - 1 of their face, and their offset from its nearest pip in pip radii."""
    if cube.spots is not None:
        return np.zeros(points.shape[1], int), _from_spots(cube, cube.spots, points)
    axes = np.abs(points).argmax(axis=0)
    every = np.arange(len(axes))
    faces = axes * 2 + (points[axes, every] > 0)
    offsets = np.zeros_like(points)
    for face in np.flatnonzero(np.bincount(faces)):
        on, value = np.flatnonzero(faces == face), cube.values[face]
        u, v = (face // 2 + 1) % 3, (face // 2 + 2) % 3
        places = cube.style.pip_places[value - 1, :value]
        us, vs = points[u, on], points[v, on]
        pip = places[((us - places[:, :1]) ** 2 + (vs - places[:, 1:]) ** 2).argmin(axis=0)]
        radius = cube.style.pip_radii[value - 1]
        offsets[u, on], offsets[v, on] = (us - pip[:, 0]) / radius, (vs - pip[:, 1]) / radius
    return cube.values[faces] - 1, offsets


def _normals(cube: Cube, points: Array) -> Array:
    style = cube.style
    flat = unit(np.maximum(np.abs(points) - (cube.extent - style.edge_radius), 0) * np.sign(points))
    reach = np.sqrt((points * points).sum(axis=0))
    ball = np.clip((reach - style.corner_reach) / (style.edge_radius * 0.4 + 0.01) + 1, 0, 1)
    return unit(flat * (1 - ball) + points / reach * ball)


def _seen_through(rng: Rng, cube: Cube, points: Array, normals: Array, rays: Array, cloth: Array) -> Array:
    """The colour of a clear body: the cloth, the inner walls and the pips of the far faces, all tinted."""
    style = cube.style
    facing = -(rays * normals).sum(axis=0)
    bent = rays / GLASS_INDEX + normals * (facing / GLASS_INDEX - np.sqrt(1 - (1 - facing**2) / GLASS_INDEX**2))
    far = points + bent * _slabs(points, bent, cube.extent)[1]
    values, offsets = _pips(cube, far * np.float32(rng.uniform(1, 1.3)))
    ghosts = np.clip((1.1 - np.sqrt((offsets * offsets).sum(axis=0))) * 4, 0, 1) * style.ghost
    walls = rng.uniform(0.35, 1.1, 6).astype(np.float32)[values] * (0.25 + 0.7 * np.sqrt(cloth))
    walls *= 1 + (1 - np.abs(normals).max(axis=0)) * np.float32(rng.uniform(-1.5, 3))
    behind = walls * (1 - ghosts) + (style.pip_colours[0] * rng.uniform(0.8, 1.5))[:, None] * ghosts
    tinted: Array = (style.body + rng.uniform(0, 0.06))[:, None] * behind
    return tinted


def _colours(rng: Rng, cube: Cube, light: Lighting, points: Array, rays: Array, cloth: Array) -> Array:
    style = cube.style
    normals = _normals(cube, points)
    waves = style.vein_waves @ points + np.float32(rng.uniform(0, 6))
    veins = (0.5 + 0.5 * np.sin(waves[0] + 1.5 * np.sin(waves[1]) + np.sin(waves[2]))) * style.vein_strength
    body = style.body[:, None] + (style.vein - style.body)[:, None] * veins
    if style.clearness:
        body += (_seen_through(rng, cube, points, normals, rays, cloth) - body) * style.clearness
    if style.speckle:
        body = body * np.exp(rng.normal(0, style.speckle, points.shape[1])).astype(np.float32)
    values, offsets = _pips(cube, points)
    reach = np.sqrt((offsets * offsets).sum(axis=0))
    pip = np.clip((1 - reach) * 5 + 0.5, 0, 1)
    ink = pip * (1 - style.pip_eye * np.exp(-(((reach - 0.5) * 5) ** 2)))
    ink *= 1 - style.wear * np.sin(waves[1] + waves[2]) ** 2
    if cube.decal is not None:
        ink = np.maximum(ink, _printed(cube, cube.decal, points))
    colours = body + (style.pip_colours.T[:, values] - body) * ink
    colours *= 1 - style.pip_rim * np.exp(-(((reach - 1) * 5) ** 2))
    normals = unit(normals - offsets * (pip * style.pip_depth))

    lamps = light.directions @ cube.turn
    upward = cube.turn[2] @ normals
    lit = light.strengths @ np.maximum(lamps @ normals, 0)
    lit += light.ambient * (light.side_light + (1 - light.side_light) * np.maximum(upward, 0))
    height = cube.turn[2] @ points
    lit *= np.clip(0.95 + 0.2 * height, 0.5, 1)
    lit += (1 - lit) * (0.5 * style.clearness)
    facing = -(rays * normals).sum(axis=0)
    mirrored = rays + normals * (2 * facing)
    glints = np.sqrt(light.strengths) @ np.exp(np.maximum((lamps @ mirrored - 1) * style.polish, -20))
    # A flat face that mirrors a lamp is veiled, but a photo in which it hides the pips has no right answer.
    flat = (np.abs(normals).max(axis=0) > 0.995) & ((pip < 0.5) | (style.pip_depth == 0))
    glints *= style.gloss + (style.pip_gloss - style.gloss) * pip
    room = np.sin(rng.normal(0, 2.5, (2, 3)).astype(np.float32) @ mirrored + np.float32(rng.uniform(0, 6))).prod(axis=0)
    glints += np.clip(room * 6 - 4, 0, 1) * np.where(pip > 0.5, style.pip_gloss, style.gloss) * rng.uniform(0, 0.7) ** 2
    sheen = np.clip(0.6 + rng.normal(0, 0.4, 3) @ points, 0, 1.2) * (upward > 0.9) * style.veil * rng.random()
    glints = np.where(flat, np.minimum(glints, 0.16) + sheen, glints)
    shown: Array = colours * lit + glints + min(style.gloss, 0.3) * (1 - np.clip(facing, 0, 1)) ** 4 * 0.5
    return shown.T


def draw(rng: Rng, cube: Cube, camera: Pinhole, light: Lighting, picture: Array, depths: Array) -> None:
    """Draw a die into `picture` wherever it is nearer than `depths`, which is kept up to date."""
    outline = camera.project(cube.world(CORNERS))
    left, top = np.maximum(outline.min(axis=0).astype(int) - 2, 0)
    right, bottom = np.minimum(outline.max(axis=0).astype(int) + 3, camera.shape[::-1])
    if left >= right or top >= bottom:
        return
    box = np.s_[top:bottom, left:right]
    ys, xs = np.mgrid[box].reshape(2, -1)
    turn = cube.turn.astype(np.float32)
    rays = turn.T @ camera.rays(xs, ys)
    eye = (turn.T @ (camera.place - cube.centre) * (2 / cube.side)).astype(np.float32)[:, None]
    hit, depth, points = _surface(cube, eye, rays)
    depth = depth * (cube.side / 2)
    nearer = depth < depths[ys[hit], xs[hit]]
    hit, depth, points = hit[nearer], depth[nearer], points[:, nearer]
    if not len(hit):
        return
    depths[ys[hit], xs[hit]] = depth
    layer = np.zeros((bottom - top, right - left, 4), np.float32)
    layer.reshape(-1, 4)[hit, :3] = _colours(rng, cube, light, points, rays[:, hit], picture[ys[hit], xs[hit]].T)
    layer.reshape(-1, 4)[hit, 3] = 1
    smooth = cv2.GaussianBlur(layer, (3, 3), 0.5)
    picture[box] = picture[box] * (1 - smooth[..., 3:]) + smooth[..., :3]
