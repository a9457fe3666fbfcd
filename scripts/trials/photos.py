"""Score the reader on your own photos: python -m scripts.trials.photos FOLDER.

FOLDER, or any folder inside it, holds photos and a file labels.json with the true values of the dice in each:

    {"images": {"kitchen.jpg": [1, 3, 3, 5, 6], "empty-tray.jpg": []}}

A photo is correct when just those values are read. A silent error is a wrong reading that is marked sure. An optional
"view", such as "overhead", names a group of folders that is totalled apart.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
from tqdm import tqdm

from vision import PictureError, read_file

LabelledPhoto = tuple[str, Path, list[int]]
"""Its view, its file, and its values in ascending order."""


def _labelled(path: Path) -> list[LabelledPhoto]:
    try:
        labels = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ValueError(f"{path} cannot be read: {error}") from None
    if not isinstance(labels, dict) or not isinstance(labels.get("images"), dict):
        raise ValueError(f'{path} must have the form {{"images": {{"photo.jpg": [1, 3, 6]}}}}')
    for name, values in labels["images"].items():
        if not isinstance(values, list) or not all(type(value) is int and 1 <= value <= 6 for value in values):
            raise ValueError(f"{path}: {name} must have a list of numbers from 1 to 6, not {json.dumps(values)}")
    view = str(labels.get("view", "all photos"))
    return [(view, path.parent / name, sorted(values)) for name, values in labels["images"].items()]


def labelled_photos(folder: Path) -> list[LabelledPhoto]:
    """Raises ValueError if there are none, or a label is faulty."""
    if photos := [photo for path in sorted(folder.rglob("labels.json")) for photo in _labelled(path)]:
        return photos
    raise ValueError(f"{folder} holds no labels.json that names a photo")


def score(photos: Sequence[LabelledPhoto]) -> dict[str, Counter[str]]:
    """Totals for each view. Prints each photo that is wrong or not sure, and each file that cannot be read."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for view, path, values in tqdm(photos, unit="photo", leave=False, disable=None):
        try:
            reading = read_file(path)
        except PictureError as error:
            tqdm.write(str(error), file=sys.stderr)
            totals[view].update(unreadable=1)
            continue
        correct = reading.values == values
        totals[view].update(photos=1, correct=int(correct), unsure=int(not reading.sure))
        totals[view].update(silent=int(reading.sure and not correct))
        if not (correct and reading.sure):
            doubts = ", ".join(sorted({doubt.kind for doubt in reading.doubts})) or "marked sure"
            tqdm.write(f"{path}: {'correct' if correct else f'is {values}, read as {reading.values}'} ({doubts})")
    return totals


def main(argv: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m scripts.trials.photos", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    try:
        photos = labelled_photos(parser.parse_args(argv).folder)
    except ValueError as error:
        print(f"{error}.", file=sys.stderr)
        return 1
    cv2.setNumThreads(1)
    totals = score(photos)
    for view, total in totals.items():
        print(
            f"{view}: {total['correct']} of {total['photos']} correct, "
            f"{total['silent']} silent errors, {total['unsure']} not sure"
        )
    return int(any(total["unreadable"] for total in totals.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
