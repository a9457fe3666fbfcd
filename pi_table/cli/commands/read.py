"""`pi-table read`: the dice in photos."""

import argparse
import json
import os
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from pi_table.errors import UserError
from vision import PictureError, Reading
from vision.annotate import annotate
from vision.picture import MOST_MEGAPIXELS, MOST_WHOLE_MEGAPIXELS, load, pixels_in
from vision.reader.reader import this_threads_reader
from vision.reading import DOUBTS, Image

# The last four cannot be decoded, but a photo that is passed over in silence would be worse than an error.
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".bmp", ".heic", ".heif", ".avif", ".jxl"}
MANY_FILES = 5
LONGEST_STEM_BYTES = 200
MOST_THREADS = 4
REUSED_BYTES = 12_000_000
PIXELS_AT_ONCE = 17_000_000
"""Photos are read side by side while they have no more than this together, which bounds the memory."""

Result = tuple[Reading, Image | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "images",
        nargs="+",
        metavar="IMAGE",
        help=f"a JPEG file of up to {MOST_MEGAPIXELS} megapixels, a PNG, WebP or BMP file of up to "
        f"{MOST_WHOLE_MEGAPIXELS}, or a folder of them",
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each photo")
    parser.add_argument("--annotate", type=Path, metavar="DIR", help="save each photo there with its reading drawn on")


def _photos_in(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder, onerror=_refuse_folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if Path(name).suffix.lower() in PHOTO_SUFFIXES and not name.startswith("."):
                yield str(Path(parent, name))


def _refuse_folder(error: OSError) -> None:
    raise UserError(f"{error.filename}: the folder cannot be read ({error.strerror}).")


def _files(name: str) -> list[str]:
    if not name:
        raise UserError("A file name is empty.")
    if not os.path.isdir(name):  # noqa: PTH112 - Path.is_dir raises on names that are too long or out of reach
        return [name]
    if files := list(_photos_in(name)):
        return files
    raise UserError(f"{name}: the folder holds no JPEG, PNG, WebP or BMP pictures.")


def _as_json(file: str, reading: Reading) -> str:
    dice = [
        {
            "value": d.value,
            "x": round(d.x),
            "y": round(d.y),
            "size": round(d.size),
            "confidence": round(d.confidence, 3),
        }
        for d in reading.dice
    ]
    doubts = [{"kind": d.kind, "x": round(d.x), "y": round(d.y), "size": round(d.size)} for d in reading.doubts]
    return json.dumps({"file": file, "sure": reading.sure, "dice": dice, "doubts": doubts})


def _as_text(file: str, reading: Reading) -> str:
    line = f"{file}: {' '.join(map(str, reading.values)) or 'no dice'}"
    reasons = dict.fromkeys(DOUBTS[doubt.kind] for doubt in reading.doubts)
    return _one_line(line if reading.sure else f"{line} (not sure: {'; '.join(reasons)})")


def _one_line(text: str) -> str:
    """A file name may hold line breaks and terminal codes."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


class _Drawings:
    """A folder of annotated pictures, none of which may replace another of this run, or a photo being read."""

    def __init__(self, folder: Path, photos: Sequence[str]) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"{folder}: cannot be used as a folder for the pictures ({error.strerror}).") from error
        self._folder = folder
        self._taken = {self._identity(photo) for photo in photos}

    @staticmethod
    def _identity(path: str | Path) -> str:
        return os.path.realpath(path).casefold()  # Memory cards and Macs ignore case.

    def save(self, file: str, picture: Image) -> None:
        stem = os.fsencode(Path(file).stem)[:LONGEST_STEM_BYTES].decode(errors="ignore")
        path, copies = self._folder / f"{stem}.jpg", 1
        while self._identity(path) in self._taken:
            copies += 1
            path = self._folder / f"{stem}-{copies}.jpg"
        self._taken.add(self._identity(path))
        encoded, data = cv2.imencode(".jpg", picture)
        if not encoded:
            raise UserError(f"{path}: the picture is too long to be saved as JPEG.")
        try:
            path.write_bytes(data.tobytes())
        except OSError as error:
            raise UserError(f"{path}: cannot be written ({error.strerror}).") from error


def _read(file: str, draw: bool) -> Result:
    photo = load(file)
    reading = this_threads_reader().read(photo.pyramid)
    return photo.in_original(reading), annotate(photo.pyramid[0], reading) if draw else None


def _results(files: Sequence[str], draw: bool) -> Iterator[Callable[[], Result]]:
    """For each file in order, a call that gives its result or raises its error. The next few are read meanwhile."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    started: deque[tuple[Callable[[], Result], float]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for file in files:
            pixels = pixels_in(file)
            while started and (
                len(started) > 2 * threads or pixels + sum(size for _, size in started) > PIXELS_AT_ONCE
            ):
                yield started.popleft()[0]
            if pixels > PIXELS_AT_ONCE:
                yield partial(_read, file, draw)  # In this thread, where Ctrl-C can end the wait for a pipe.
            else:
                started.append((pool.submit(_read, file, draw).result, pixels))
        yield from (result for result, _ in started)


def run(args: argparse.Namespace) -> int:
    failures: list[Exception] = []
    write: Callable[..., None] = print

    def fail(error: Exception) -> None:
        failures.append(error)
        write(_one_line(str(error)), file=sys.stderr)

    files: list[str] = []
    for name in args.images:
        try:
            files += _files(name)
        except UserError as error:
            fail(error)
    drawings = _Drawings(args.annotate, files) if args.annotate else None
    describe = _as_json if args.json else _as_text
    results: Iterable[tuple[str, Callable[[], Result]]] = zip(files, _results(files, bool(drawings)), strict=True)
    if len(files) >= MANY_FILES and sys.stderr.isatty():
        from tqdm import tqdm  # Only now, as it takes as long to load as two photos take to read.

        results, write = tqdm(results, total=len(files), unit="photo", leave=False), tqdm.write
    # OpenCV's own threads gain little on pictures of this size, and use processor time while they wait.
    cv2.setNumThreads(1)
    # Once a block this large has been freed, glibc reuses smaller ones, and need not ask the kernel for each picture.
    np.empty(REUSED_BYTES, np.uint8)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # As `load` does, but once for all threads.
        for file, result in results:
            try:
                reading, drawing = result()
                write(describe(file, reading), file=sys.stdout)
                if drawings and drawing is not None:
                    drawings.save(file, drawing)
            except (PictureError, UserError) as error:
                fail(error)
    return 1 if failures else 0
