"""Render the scenes and train the networks: python -m scripts.training FOLDER.

Needs torch and onnx. This is the recipe of the weights in vision/data. A run can be stopped and started
again, and leaves finder.onnx, classifier.onnx and pip_counter.onnx in FOLDER.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import torch

from scripts.training import dataset, loops
from scripts.training.crowd import random_crowd
from scripts.training.scene import random_scene

SEEDS = range(24_000)
CROWD_SEEDS = range(60_000)
UNFINISHED = 3


def _stages(folder: Path) -> Iterator[str]:
    scenes, finder, places = folder / "scenes", folder / "finder.onnx", folder / "places.npy"
    yield from dataset.render(scenes, SEEDS, random_scene)
    pictures = dataset.Dataset.load(scenes, SEEDS)
    yield from loops.train_finder(pictures, finder)
    yield from loops.list_places(pictures, finder, places)
    yield from loops.train_judge(pictures, places, folder / "classifier.onnx")
    yield from loops.train_finder(pictures, finder, again=True)
    yield from dataset.render(folder / "crowds", CROWD_SEEDS, random_crowd)
    yield from loops.train_counter(dataset.Dataset.load(folder / "crowds", CROWD_SEEDS), folder / "pip_counter.onnx")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="where scenes (11 GB), checkpoints and weights are kept")
    parser.add_argument("--minutes", type=float, help=f"pause after about this long, with exit status {UNFINISHED}")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    started = time.monotonic()
    for report in _stages(args.folder):
        minutes = (time.monotonic() - started) / 60
        print(f"{minutes:5.1f} min  {report}", flush=True)
        if args.minutes and minutes > args.minutes:
            return UNFINISHED
    return 0


if __name__ == "__main__":
    sys.exit(main())
