"""Render the scenes and train the networks: python -m scripts.training FOLDER.

Needs torch and onnx. This is the recipe of the weights in vision/data. A run can be stopped and started
again, and leaves finder.onnx, judge.onnx and counter.onnx in FOLDER.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import torch

from scripts.training import album, lessons
from scripts.training.crowd import random_crowd
from scripts.training.scene import random_scene

SEEDS = range(24_000)
CROWD_SEEDS = range(60_000)
UNFINISHED = 3


def _stages(folder: Path) -> Iterator[str]:
    scenes, finder, places = folder / "scenes", folder / "finder.onnx", folder / "places.npy"
    yield from album.render(scenes, SEEDS, random_scene)
    pictures = album.Album.load(scenes, SEEDS)
    yield from lessons.train_finder(pictures, finder)
    yield from lessons.list_places(pictures, finder, places)
    yield from lessons.train_judge(pictures, places, folder / "judge.onnx")
    yield from lessons.train_finder(pictures, finder, again=True)
    yield from album.render(folder / "crowds", CROWD_SEEDS, random_crowd)
    yield from lessons.train_counter(album.Album.load(folder / "crowds", CROWD_SEEDS), folder / "counter.onnx")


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
