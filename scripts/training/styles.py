"""The ways in which one set of dice differs from another."""

from dataclasses import dataclass, replace

import numpy as np

from scripts.training import paint
from scripts.training.paint import Array, Rng, between

MOST_PIPS = 6
NOWHERE = 99.0
"""Where the pips that a face lacks are kept, so that all faces fit one table."""


@dataclass(frozen=True)
class DieStyle:
    """A make of die. Lengths are in halves of its side, and tables are indexed by value - 1."""

    body: Array
    vein: Array
    vein_strength: float
    vein_waves: Array
    edge_radius: float
    corner_reach: float
    pip_places: Array
    pip_radii: Array
    pip_colours: Array
    pip_depth: float
    pip_rim: float
    pip_eye: float
    pip_gloss: float
    gloss: float
    polish: float
    clearness: float
    ghost: float
    veil: float
    wear: float
    speckle: float = 0


def _pip_places(rng: Rng, spread: float, radius: float, asian: bool) -> Array:
    long = max(spread * rng.uniform(1, 1.18), radius * 2.1)
    narrow = spread * rng.uniform(0.72 if rng.random() < 0.4 else 0.95, 1)
    two = spread * rng.uniform(0.75 if rng.random() < 0.3 else 0.97, 1)
    four = spread * rng.uniform(0.8 if asian else 0.95, 1)
    corners = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)])
    faces = [
        [(0, 0)],
        [(0, -two), (0, two)] if rng.random() < (0.5 if asian else 0.03) else corners[:2] * two,
        [(0, 0), *corners[:2] * spread],
        corners * four,
        [(0, 0), *corners * spread],
        [(across * narrow, along * long) for across in (-1, 1) for along in (-1, 0, 1)],
    ]
    places = np.full((6, MOST_PIPS, 2), NOWHERE, np.float32)
    for index, face in enumerate(faces):
        places[index, : index + 1] = np.array(face) + rng.normal(0, 0.01, (index + 1, 2))
    return places


def _pip_colour(rng: Rng, body: Array) -> Array:
    while True:
        colour = (paint.black, paint.white, paint.any_colour)[rng.choice(3, p=(0.42, 0.46, 0.12))](rng)
        if abs(paint.lightness(colour) - paint.lightness(body)) > 0.24:
            return colour


def random_style(rng: Rng) -> DieStyle:
    colours = (paint.white, paint.black, paint.red, paint.wood, paint.vivid, paint.any_colour)
    colour = colours[rng.choice(6, p=(0.36, 0.09, 0.12, 0.11, 0.25, 0.07))]
    body = colour(rng)
    clear = colour in (paint.red, paint.vivid) and rng.random() < 0.5
    asian = rng.random() < (0.33 if colour is paint.white else 0.08)
    corner_reach = rng.uniform(1.33, 1.5) if rng.random() < 0.5 else rng.uniform(1.5, 1.8)
    radius = float(np.clip(rng.normal(0.19, 0.037), 0.105, 0.26))
    widest = min(0.6, 0.86 - radius, (np.sqrt(corner_reach**2 - 1) - radius * 0.8) / 1.414)
    spread = rng.uniform(min(max(0.35, radius * 1.85), widest), widest)
    radii = np.full(6, radius, np.float32)
    pips = np.tile(paint.white(rng) if clear and rng.random() < 0.85 else _pip_colour(rng, body), (6, 1))
    if asian or rng.random() < 0.12:
        radii[0] = rng.uniform(0.27, 0.5) if asian else radius * rng.uniform(1.1, 1.6)
        radii[1:4] *= rng.uniform(1, 1.15)
    if colour is paint.white and asian:
        if rng.random() < 0.5:
            pips[:] = paint.hsv(rng.normal(0.62, 0.03), rng.uniform(0.6, 1), rng.uniform(0.25, 0.75))
        pips[[0, 3] if rng.random() < 0.7 else [0]] = paint.red(rng)
    elif rng.random() < 0.04:
        pips = np.array([_pip_colour(rng, body) for _ in range(6)])
    veined = colour is paint.wood or rng.random() < 0.14
    return DieStyle(
        body=body,
        vein=body * rng.uniform(0.35, 0.8) if rng.random() < 0.7 else body * 0.6 + paint.any_colour(rng) * 0.4,
        vein_strength=rng.uniform(0.2, 1) if veined else rng.uniform(0, 0.1),
        vein_waves=rng.normal(0, between(rng, 1.5, 9), (3, 3)).astype(np.float32),
        edge_radius=between(rng, 0.04, 0.42 if corner_reach > 1.5 else 0.25),
        corner_reach=corner_reach,
        pip_places=_pip_places(rng, spread, radius, asian),
        pip_radii=radii,
        pip_colours=pips,
        pip_depth=rng.uniform(0.3, 1.3) if rng.random() < 0.75 else 0,
        pip_rim=rng.uniform(0, 0.7) if rng.random() < 0.4 else 0,
        pip_eye=rng.uniform(0.2, 0.8) if rng.random() < 0.08 else 0,
        pip_gloss=between(rng, 0.05, 2),
        gloss=between(rng, 0.03, 0.2) if colour is paint.wood else between(rng, 0.08, 2),
        polish=between(rng, 10, 200),
        clearness=rng.uniform(0.3, 1) if clear else 0,
        ghost=rng.uniform(0.1, 1),
        veil=rng.uniform(0.03, 0.35) if rng.random() < (0.45 if clear else 0.12) else 0,
        wear=rng.uniform(0.1, 0.55) if rng.random() < 0.15 else 0,
    )


def hard_style(rng: Rng, faults: int = 1) -> DieStyle:
    """A make that is hard to read. Plain dice are soon learnt, so these come up more often than they do in life."""
    style = random_style(rng)
    for _ in range(faults):
        style = _with_a_fault(rng, style)
    return style


def _with_a_fault(rng: Rng, style: DieStyle) -> DieStyle:
    match rng.integers(5):
        case 0:
            faded = (style.body**0.5 + (style.pip_colours**0.5 - style.body**0.5) * rng.uniform(0.3, 0.7)) ** 2
            return replace(style, pip_colours=faded)
        case 1:
            return replace(style, wear=rng.uniform(0.3, 0.6), veil=rng.uniform(0, 0.3))
        case 2:
            body = (paint.red if rng.random() < 0.4 else paint.vivid)(rng)
            pips = np.tile(paint.white(rng) if rng.random() < 0.6 else _pip_colour(rng, body), (6, 1))
            return replace(style, body=body, pip_colours=pips, clearness=rng.uniform(0.5, 1), ghost=rng.uniform(0.5, 1))
        case 3:
            return replace(style, vein_strength=rng.uniform(0.6, 1), wear=rng.uniform(0, 0.5))
    return replace(style, pip_depth=rng.uniform(0.5, 1.3), pip_gloss=rng.uniform(0.8, 2), polish=between(rng, 8, 50))


def unusual_style(rng: Rng) -> DieStyle:
    """A casino die, a die of colourless glass, a tinted clear one, or one with glitter in it."""
    style = random_style(rng)
    white = np.tile(paint.white(rng), (6, 1))
    match rng.integers(5):
        case 0 | 1:
            radius = rng.uniform(0.15, 0.24)
            return replace(
                style,
                body=(paint.red if rng.random() < 0.6 else paint.vivid)(rng),
                vein_strength=0,
                edge_radius=between(rng, 0.02, 0.06),
                corner_reach=1.8,
                pip_places=_pip_places(rng, rng.uniform(0.46, 0.85 - radius), radius, asian=False),
                pip_radii=np.full(6, radius, np.float32),
                pip_colours=white,
                pip_depth=0,
                pip_rim=0,
                clearness=rng.uniform(0, 0.9),
                ghost=rng.uniform(0, 0.6),
            )
        case 2:
            pips = np.tile((paint.black, paint.white, paint.vivid)[rng.integers(3)](rng), (6, 1))
            body = paint.hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.8, 1))
            return replace(style, body=body, pip_colours=pips, clearness=rng.uniform(0.8, 1), gloss=rng.uniform(0.5, 2))
        case 3:
            glitter = rng.uniform(0, 0.5) * rng.integers(2)
            return replace(style, body=paint.vivid(rng), pip_colours=white, clearness=1, speckle=glitter)
    return replace(style, speckle=rng.uniform(0.2, 0.7))
