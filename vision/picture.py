"""Loads a photo from a file, upright and no larger than the reader needs."""

import io
import math
import os
import struct
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image

from vision.errors import PictureError
from vision.reader.pyramid import Pyramid
from vision.reading import Image, Reading

FORMATS = ("JPEG", "PNG", "WEBP", "BMP")
MOST_MEGAPIXELS = 64
MOST_WHOLE_MEGAPIXELS = 32
"""For the formats other than JPEG, which can only be decoded at their full size."""
WORKING_PIXELS = 13_000_000
"""A larger photo is shrunk by a whole number while it loads."""
HALVED_PIXELS = 600_000
"""A larger JPEG is first decoded at half its width, which is quicker, and enough for all but small dice."""
STRIP_PIXELS = 2_100_000
EXIF_ORIENTATION = 0x0112

_OTHER_FORMATS = (
    ("HEIC", 4, (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")),
    ("AVIF", 4, (b"ftypavi",)),
    ("video", 4, (b"ftyp",)),
    ("GIF", 0, (b"GIF8",)),
    ("TIFF or camera raw", 0, (b"II*\0", b"MM\0*")),
    ("JPEG XL", 0, (b"\xff\x0a", b"\0\0\0\x0cJXL ")),
    ("JPEG 2000", 0, (b"\0\0\0\x0cjP  ",)),
    ("PDF", 0, (b"%PDF",)),
)
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, struct.error)
_OWN_MARKS = (b"\xff\xd8", b"\x89PNG", b"BM")


@dataclass(frozen=True)
class Photo:
    """An upright picture, which is `step` times smaller than the file's."""

    pyramid: Pyramid
    step: float

    def in_original(self, reading: Reading) -> Reading:
        """A reading of `pyramid`, in pixels of the upright original."""
        step, shift = self.step, (self.step - 1) / 2
        return Reading(
            tuple(replace(d, x=d.x * step + shift, y=d.y * step + shift, size=d.size * step) for d in reading.dice),
            tuple(replace(d, x=d.x * step + shift, y=d.y * step + shift, size=d.size * step) for d in reading.doubts),
        )


def _why_unknown(head: bytes) -> str:
    if not head:
        return "the file is empty"
    for name, offset, marks in _OTHER_FORMATS:
        if head[offset:].startswith(marks):
            return f"{name} files cannot be decoded; save the picture as JPEG, PNG, WebP or BMP"
    if head.startswith(_OWN_MARKS) or head[8:12] == b"WEBP":
        return "the picture is damaged or cut short"
    return "not a JPEG, PNG, WebP or BMP picture"


def _colour_bytes(strip: PIL.Image.Image) -> Image:
    if strip.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling.
        strip = PIL.Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    if "A" in strip.mode or "transparency" in strip.info:
        # Mid grey, so that a cut-out die keeps its outline whether it is white or black.
        strip = PIL.Image.alpha_composite(PIL.Image.new("RGBA", strip.size, "grey"), strip.convert("RGBA"))
    packed = (strip if strip.mode == "RGB" else strip.convert("RGB")).tobytes("raw", "BGR")
    return np.frombuffer(packed, np.uint8).reshape(strip.height, strip.width, 3)


def _shrink_for(width: int, height: int) -> int:
    return min(math.ceil(math.sqrt(width * height / WORKING_PIXELS)), width, height)


def _pixels(picture: PIL.Image.Image, shrink: int) -> Image:
    """Converts a strip at a time, so that a large photo is never in memory twice."""
    if picture.width * picture.height <= STRIP_PIXELS:
        picture.load()
        return _colour_bytes(picture)
    width, height = picture.width // shrink, picture.height // shrink
    image = np.empty((height, width, 3), np.uint8)
    rows = max(1, STRIP_PIXELS // (width * shrink * shrink))
    for top in range(0, height, rows):
        bottom = min(top + rows, height)
        strip = _colour_bytes(picture.crop((0, top * shrink, width * shrink, bottom * shrink)))
        image[top:bottom] = cv2.resize(strip, (width, bottom - top), interpolation=cv2.INTER_AREA)
    return image


def _orientation(picture: PIL.Image.Image) -> object:
    try:
        return picture.getexif().get(EXIF_ORIENTATION)
    except (SyntaxError, ValueError, struct.error):
        return None  # Damaged notes are no reason to refuse sound pixels.


def _upright(image: Image, orientation: object) -> Image:
    if orientation in (5, 6, 7, 8):
        image = cv2.transpose(image)
    for flip, orientations in ((1, (2, 6)), (-1, (3, 7)), (0, (4, 8))):
        if orientation in orientations:
            return cv2.flip(image, flip)
    return image


def _decode(file: BinaryIO, whole: Callable[[], Image] | None) -> Photo:
    """`whole` decodes the file again, if that can be done."""
    too_large = f"larger than the limit of {MOST_MEGAPIXELS} megapixels"
    try:
        picture = PIL.Image.open(file, formats=FORMATS)
    except PIL.Image.DecompressionBombError:
        raise PictureError(f"the picture is {too_large}") from None
    except PIL.UnidentifiedImageError:
        file.seek(0)
        raise PictureError(_why_unknown(file.read(16))) from None
    with picture:
        width, height = picture.size
        if width * height > MOST_MEGAPIXELS * 1_000_000:
            raise PictureError(f"{width} x {height} pixels is {too_large}")
        is_jpeg = picture.format not in FORMATS[1:]  # Pillow calls some JPEGs "MPO".
        if not is_jpeg and width * height > MOST_WHOLE_MEGAPIXELS * 1_000_000:
            limit = f"the limit of {MOST_WHOLE_MEGAPIXELS} megapixels for {picture.format}"
            raise PictureError(f"{width} x {height} pixels is larger than {limit}; save the picture as JPEG")
        # A JPEG can be decoded straight to a half, a quarter or an eighth. Other formats ignore this.
        power = 2 ** math.ceil(math.log2(_shrink_for(width, height)))
        progressive = picture.info.get("progressive")
        if progressive and width * height > 2 * WORKING_PIXELS:
            power *= 2  # Its decoder holds the whole photo whatever the size asked for, which leaves less room.
        if whole and is_jpeg and not progressive and power == 1 and width * height > HALVED_PIXELS:
            power = 2
        else:
            whole = None
        picture.draft(None, (max(1, width // power), max(1, height // power)))
        shrink = _shrink_for(*picture.size)
        step = round(width / picture.width) * shrink
        image = _upright(_pixels(picture, shrink), _orientation(picture))
    return Photo(Pyramid(image, whole), 1) if whole and step == 2 else Photo(Pyramid(image), step)


def pixels_in(path: str) -> float:
    """How large the photo in a file is, by its header. Infinite if that is not known, as for a pipe."""
    try:
        if Path(path).is_file():
            with PIL.Image.open(path, formats=FORMATS) as picture:
                return picture.width * picture.height
    except (*_DAMAGE, PIL.Image.DecompressionBombError):
        pass  # `load` names the cause.
    return math.inf


def load(path: str | os.PathLike[str], *, at_once: bool = False) -> Photo:
    """The photo in a file, whatever its name says about its format. Raises PictureError.

    Unless it is wanted `at_once`, its full size may be decoded only when that is first used.
    """
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's remarks on size and EXIF: both are dealt with here.
            if not file.seekable():
                return _decode(io.BytesIO(file.read()), None)
            return _decode(file, None if at_once else lambda: load(path, at_once=True).pyramid[0])
    except PictureError as error:
        raise PictureError(f"{name}: {error}.") from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or "the picture is damaged or cut short"
        raise PictureError(f"{name}: {cause[0].lower()}{cause[1:]}.") from error
