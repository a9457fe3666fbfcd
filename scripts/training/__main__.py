"""Render the scenes and train the networks: python -m scripts.training FOLDER.

Needs torch and onnx. This is the recipe of the weights in vision/data. A run can be stopped and started
again, and leaves finder.onnx, classifier.onnx and pip_counter.onnx in FOLDER.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import cv2
import torch

from scripts.training import dataset, loops
from scripts.training.crowd import random_crowd
from scripts.training.hard_scene import random_hard_scene
from scripts.training.row_scene import random_row_scene
from scripts.training.scene import random_scene

SEEDS = range(24_000)
CROWD_SEEDS = range(60_000)
HARD_SEEDS = range(16_000)
ROW_SEEDS = range(10_000)
UNFINISHED = 3


def _first_stage(folder: Path) -> Iterator[str]:
    """All three networks from nothing, on dice in plain surroundings."""
    finder, classifier, places = folder / "first-finder.onnx", folder / "first-classifier.onnx", folder / "places.npy"
    yield from dataset.render(folder / "scenes", SEEDS, random_scene)
    scenes = dataset.Dataset.load(folder / "scenes", SEEDS)
    yield from loops.train_finder(scenes, finder, loops.FINDER_RATES, ones=1)
    yield from loops.list_places(scenes, finder, places, least_chance=0.05)
    yield from loops.train_classifier(scenes, places, classifier, loops.CLASSIFIER_RATES)
    yield from loops.train_finder(scenes, finder, loops.FINDER_AGAIN_RATES, ones=5)
    yield from dataset.render(folder / "crowds", CROWD_SEEDS, random_crowd)
    yield from loops.train_counter(dataset.Dataset.load(folder / "crowds", CROWD_SEEDS), folder / "pip_counter.onnx")


def _second_stage(folder: Path) -> Iterator[str]:
    """The finder and the classifier go on from the first stage, among things that look like dice."""
    finder, classifier = folder / "first-finder.onnx", folder / "first-classifier.onnx"
    places, centred, stressed = (folder / f"{name}-places.npy" for name in ("hard", "centred", "stressed"))
    weights = folder / "classifier.onnx"
    yield from dataset.render(folder / "hard-scenes", HARD_SEEDS, random_hard_scene)
    scenes = dataset.Dataset.load(folder / "hard-scenes", HARD_SEEDS)
    yield from loops.list_places(scenes, finder, places, least_chance=0.2)
    yield from loops.train_finder(scenes, folder / "finder.onnx", loops.FINE_FINDER_RATES, ones=3, start=finder)
    yield from loops.train_classifier(scenes, places, weights, loops.FINE_CLASSIFIER_RATES, classifier)
    yield from loops.centre_mistakes(scenes, places, weights, centred)
    yield from loops.train_classifier(scenes, centred, weights, loops.CENTRED_CLASSIFIER_RATES, classifier, 0.2)
    yield from loops.stress_lookalikes(scenes, centred, stressed)
    yield from loops.train_classifier(scenes, stressed, weights, loops.LAST_CLASSIFIER_RATES, classifier, 0.2)


def _third_stage(folder: Path) -> Iterator[str]:
    """The classifier goes on, with dominoes and touching dice added to the scenes of the second stage."""
    places, centred, stressed = (folder / f"row-{name}-places.npy" for name in ("listed", "centred", "stressed"))
    weights, first = folder / "classifier.onnx", folder / "first-classifier.onnx"
    yield from dataset.render(folder / "row-scenes", ROW_SEEDS, random_row_scene)
    hard = dataset.Dataset.load(folder / "hard-scenes", HARD_SEEDS)
    rows = dataset.Dataset.load(folder / "row-scenes", ROW_SEEDS)
    scenes = dataset.Dataset(hard.pictures + rows.pictures, hard.faces + rows.faces)
    yield from loops.list_places(scenes, folder / "finder.onnx", places, least_chance=0.07)
    yield from loops.centre_mistakes(scenes, places, weights, centred)
    yield from loops.stress_lookalikes(scenes, centred, stressed)
    yield from loops.train_classifier(scenes, stressed, weights, loops.ROW_CLASSIFIER_RATES, first, 0.15)


STAGES = (_first_stage, _second_stage, _third_stage)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="where scenes (15 GB), checkpoints and weights are kept")
    parser.add_argument("--minutes", type=float, help=f"pause after about this long, with exit status {UNFINISHED}")
    parser.add_argument("--stage", type=int, choices=(1, 2, 3), default=1, help="the folder holds the earlier ones")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    started = time.monotonic()
    for report in chain.from_iterable(stage(args.folder) for stage in STAGES[args.stage - 1 :]):
        minutes = (time.monotonic() - started) / 60
        print(f"{minutes:5.1f} min  {report}", flush=True)
        if args.minutes and minutes > args.minutes:
            return UNFINISHED
    return 0


if __name__ == "__main__":
    sys.exit(main())
