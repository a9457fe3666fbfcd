"""Render the scenes and train both networks: python -m scripts.training FOLDER.

Needs torch and onnx. The defaults are the recipe of the weights in vision/data. A run can be stopped and started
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

UNFINISHED = 3


def _stages(folder: Path, scenes: int, finder_steps: int, judge_steps: int) -> Iterator[str]:
    yield from album.render(folder / "scenes", scenes)
    rendered = album.Album.load(folder / "scenes", scenes)
    yield from lessons.train_finder(rendered, finder_steps, folder / "finder.onnx")
    yield from lessons.list_places(rendered, folder / "finder.onnx", folder / "places.npy")
    yield from lessons.train_judge(rendered, np.load(folder / "places.npy"), judge_steps, folder / "judge.onnx")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.training", description=__doc__)
    parser.add_argument("folder", type=Path, help="where scenes (200 kB each), checkpoints and weights are kept")
    parser.add_argument("--scenes", type=int, default=10000)
    parser.add_argument("--finder-steps", type=int, default=5000)
    parser.add_argument("--judge-steps", type=int, default=9000)
    parser.add_argument("--minutes", type=float, help=f"pause after about this long, with exit status {UNFINISHED}")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    started = time.monotonic()
    for report in _stages(args.folder, args.scenes, args.finder_steps, args.judge_steps):
        minutes = (time.monotonic() - started) / 60
        print(f"{minutes:5.1f} min  {report}", flush=True)
        if args.minutes and minutes > args.minutes:
            return UNFINISHED
    return 0


if __name__ == "__main__":
    sys.exit(main())
