"""Render the scenes and train both networks: python -m scripts.training FOLDER.

Needs torch and onnx. This is the recipe of the weights in vision/data. A run can be stopped and started
again, and leaves finder.onnx and judge.onnx in FOLDER.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch

from scripts.training import album, lessons

PLAIN_SEEDS = range(10_000)
STACK_SEEDS = range(10_000, 11_500)
UNFINISHED = 3


def _stages(folder: Path) -> Iterator[str]:
    scenes, finder = folder / "scenes", folder / "finder.onnx"
    plain_list, stack_list = folder / "places.npy", folder / "stack-places.npy"
    yield from album.render(scenes, PLAIN_SEEDS)
    yield from album.render(scenes, STACK_SEEDS, stacks=3)
    plain, stacks = album.Album.load(scenes, PLAIN_SEEDS), album.Album.load(scenes, STACK_SEEDS)
    yield from lessons.train_finder(plain, finder)
    yield from lessons.list_places(plain, finder, plain_list)
    yield from lessons.list_places(stacks, finder, stack_list)
    stack_places = np.load(stack_list)
    stack_places[:, 0] += len(PLAIN_SEEDS)
    both = album.Album(plain.pictures + stacks.pictures, plain.faces + stacks.faces)
    places = np.vstack([np.load(plain_list), stack_places])
    yield from lessons.train_judge(both, places, len(PLAIN_SEEDS), folder / "judge.onnx")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="where scenes (2.3 GB), checkpoints and weights are kept")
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
