"""Time a read beside a baseline, and measure its peak memory: python -m scripts.benchmarks.read [FOLDER].

FOLDER is searched for JPEG photos. Without it, the photos are rendered.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import cv2

from scripts.trials.fixed_table import random_table
from vision import read_file

ROUNDS = 2
PHONE_PHOTO = (8160, 6120)
# The child reports its own high-water mark: the figure that wait() gives would include this process's.
_READ_AND_REPORT = """
import sys
from pi_table.cli import main
status = main(["read", *sys.argv[1:]])
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
sys.exit(status)
"""


def _rendered(folder: Path) -> list[Path]:
    photos = [folder / f"table-{seed}.jpg" for seed in range(12)]
    for seed, photo in enumerate(photos):
        cv2.imwrite(str(photo), next(random_table(seed, (960, 1280)).throw()[0]))
    return photos


def _times_ms(photos: Sequence[Path]) -> tuple[float, float]:
    """Mean CPU time of a read and of the baseline. They take turns, so that a busy machine slows both alike."""
    blobs = cv2.SimpleBlobDetector.create()
    read_file(photos[0])
    reading = baseline = 0.0
    for photo in [*photos] * ROUNDS:
        started = time.process_time()
        read_file(photo)
        halfway = time.process_time()
        blobs.detect(cv2.imread(str(photo)))
        reading += halfway - started
        baseline += time.process_time() - halfway
    return reading * 1000 / len(photos) / ROUNDS, baseline * 1000 / len(photos) / ROUNDS


def _peak_megabytes(photos: Sequence[Path]) -> float:
    command = [sys.executable, "-c", _READ_AND_REPORT, *map(str, photos)]
    return int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()[-1]) * 1024 / 1e6


def main(argv: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmarks.read", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args(argv).folder
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        if folder:
            walk = os.walk(folder, followlinks=True)
            photos = sorted(Path(at, name) for at, _, names in walk for name in names if name.lower().endswith(".jpg"))
        else:
            photos = _rendered(Path(scratch))
        if not photos:
            parser.error(f"{folder} holds no .jpg photos")
        reading, baseline = _times_ms(photos)
        print(f"read, decoding included: {reading:.1f} ms a photo, over {len(photos)} from {folder or 'the renderer'}")
        print(f"cv2.imread + SimpleBlobDetector: {baseline:.1f} ms a photo")
        print(f"ratio: {reading / baseline:.2f}")
        if sys.platform == "linux":
            large = Path(scratch, "large.jpg")
            cv2.imwrite(str(large), cv2.resize(cv2.imread(str(photos[0])), PHONE_PHOTO))
            print(f"peak memory of pi-table read: {_peak_megabytes(photos):.0f} MB on these photos")
            print(f"peak memory of pi-table read: {_peak_megabytes([large]):.0f} MB on a 50-megapixel JPEG")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
