"""Score the reader on rendered five-dice throws: python -m scripts.fixed_table [--tables 100] [--throws 30].

A table is one camera, cloth, lamp and set of dice. Its seed is from a stream that training never draws on, so its dice
and cloth are new to the reader, though they come from the renderer that it was trained with. With --simulator the
pictures come from the demo's tray instead, which shares no code with that renderer but has only six looks.
"""

import argparse
import statistics
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from scripts.training import paint, scene
from scripts.training.cloth import random_cloth
from scripts.training.cube import Camera
from scripts.training.lens import Lens, uneven_light
from scripts.training.looks import Look, random_look
from scripts.training.paint import Rng, between
from vision.reader import Reader
from vision.reading import Image
from vision.simulator import LOOKS, Tray

DICE = 5
TABLE_STREAM = 21


@dataclass(frozen=True)
class Table:
    rng: Rng
    setting: scene.Setting
    looks: list[Look]

    def throw(self) -> tuple[Image, list[int]]:
        """A picture of five dice, about a third of them touching another, and their values, ascending."""
        dice = [(look, 1.0) for look in self.looks]
        cubes = scene.throw(self.rng, self.setting.camera, dice, huddle=0.25, margin_px=self.setting.die_px)
        return scene.photograph(self.rng, self.setting, cubes)[0], sorted(int(cube.values[-1]) for cube in cubes)


def random_table(seed: int, shape: tuple[int, int] = (480, 640)) -> Table:
    """A table as someone would build it: the camera within 10 degrees of straight down, in focus, under a lamp."""
    rng = np.random.default_rng([TABLE_STREAM, seed])
    die_px = shape[1] / rng.uniform(12, 20)
    camera = Camera.above(shape, die_px, shape[1] / die_px * rng.uniform(1.1, 2), np.radians(rng.uniform(0, 10)))
    cloth = random_cloth(rng, shape, die_px, paint.any_colour(rng), patterns=int(rng.random() < 0.4))
    lens = Lens.random(rng, die_px)
    gains = lens.gains / lens.gains.mean() * between(rng, 0.3, 1.3)
    lens = replace(lens, gains=gains, blur_px=min(lens.blur_px, die_px * 0.03), smear=np.zeros(2), shrink=1)
    light, shading = scene.random_light(rng), uneven_light(rng, shape)
    looks = [random_look(rng)] * DICE if rng.random() < 0.8 else [random_look(rng) for _ in range(DICE)]
    setting = scene.Setting(camera, light, cloth, shading / shading.max(), lens, die_px, between(rng, 1, 8))
    return Table(rng, setting, looks)


class SimulatedTable:
    def __init__(self, seed: int) -> None:
        self._tray = Tray(seed, list(LOOKS.values())[seed % len(LOOKS)])

    def throw(self) -> tuple[Image, list[int]]:
        tray = self._tray
        tray.pick_up([die for die in tray.dice if die.in_tray])
        tray.throw(tray.dice)
        tray.wait(2)
        return tray.frame(tray.now), list(tray.values)


def score(table: Table | SimulatedTable, throws: int, reader: Reader) -> Counter[str]:
    """Read one frame of each throw as a table does: first at the size of the last sure dice, accepting only five."""
    tally: Counter[str] = Counter()
    die_size = None
    for _ in range(throws):
        picture, values = table.throw()
        for hint in dict.fromkeys((die_size, None)):
            reading = reader.read(picture, die_size=hint, expected=DICE)
            if accepted := reading.sure and len(reading.dice) == DICE:
                die_size = statistics.median(die.size for die in reading.dice)
                break
        right = reading.values == values
        tally.update(throws=1, right=int(right), asked=int(not accepted), silent=int(accepted and not right))
    return tally


def main(argv: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.fixed_table", description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--throws", type=int, default=30, help="at each table")
    parser.add_argument("--first-seed", type=int, default=1000, help="tables below 1000 are for tuning")
    parser.add_argument("--simulator", action="store_true", help="take the pictures from the demo's tray")
    args = parser.parse_args(argv)
    cv2.setNumThreads(1)
    reader, total = Reader(), Counter[str]()
    for seed in range(args.first_seed, args.first_seed + args.tables):
        tally = score(SimulatedTable(seed) if args.simulator else random_table(seed), args.throws, reader)
        total.update(tally)
        if tally["asked"] or tally["silent"]:
            print(f"table {seed}: {tally['silent']} silent errors, {tally['asked']} asked", flush=True)
    print(
        f"{total['throws']} throws: {total['right']} right, {total['silent']} silent errors, "
        f"{total['asked']} asked ({total['asked'] / max(1, total['throws']):.1%})"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
