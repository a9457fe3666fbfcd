"""Reads the top faces of the dice in one picture."""

import math
import threading
from collections.abc import Sequence

import cv2
import numpy as np

from vision.errors import PictureError
from vision.reader.classifier import EVEN_PRIOR, Classifier, Face
from vision.reader.finder import Finder
from vision.reader.inputs import FINDER_FACE_PX
from vision.reader.neighbours import astride, beside, by_likeness, by_lookalikes, hinted
from vision.reader.place import Place, PlaceIndex
from vision.reader.pyramid import Pyramid
from vision.reader.selection import PRESENT, SURELY_PRESENT, Selection, as_die, select
from vision.reading import Die, Image, Reading

QUICK_PIXELS = 30_000
"""Levels no larger than this cost so little that they are always searched."""
SMALL_PICTURE_PIXELS = 200_000
"""A picture no larger than this is also searched at its full size."""
SMALLEST_FOUND_PX = 9
"""The finder still sees a face of this size, though less surely than those it was trained on."""
MOST_GUESSES = 50
SIZE_RANGE = 1.8
"""How many times smaller than the smallest die found so far another may be, for the search to reach it."""

_this_thread = threading.local()


def as_colour_bytes(image: Image) -> Image:
    if not isinstance(image, np.ndarray):
        raise PictureError(f"A picture must be a numpy array, not {type(image).__name__}.")
    channels = image.shape[2] if image.ndim == 3 else 1
    if image.ndim not in (2, 3) or channels not in (1, 3, 4) or not image.size:
        raise PictureError(f"An array of shape {image.shape} is not a grey, BGR or BGRA picture.")
    if image.dtype == np.uint16:
        image = (image >> 8).astype(np.uint8)
    if image.dtype != np.uint8:
        raise PictureError(f"A picture must hold uint8 or uint16, not {image.dtype}.")
    if channels == 3:
        return np.ascontiguousarray(image)
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_BGRA2BGR)


class Reader:
    """Reads pictures, and remembers nothing from one to the next. Each thread needs its own."""

    def __init__(self) -> None:
        self._finder = Finder()
        self._classifier = Classifier()

    def read(self, image: Image | Pyramid, *, die_size: float | None = None, expected: int | None = None) -> Reading:
        """The dice in a picture.

        With `die_size`, the side of a die in pixels, only dice from about 0.7 to 1.6 times that size are looked for,
        which is several times quicker. When just the `expected` number of dice are plain to see, a further thing that
        only looks somewhat like a die raises no doubt; a plain one is still reported.
        """
        return self.weigh(image, die_size=die_size, expected=expected).reading

    def weigh(
        self,
        image: Image | Pyramid,
        *,
        die_size: float | None,
        expected: int | None,
        known_flat: Sequence[Face] = (),
        hints: Sequence[Die] = (),
    ) -> Selection:
        """As `read`, with the faces behind the reading.

        Faces from earlier pictures show how a flat die leans. `hints` are places to look at, whatever the finder says.
        """
        if die_size is not None and not 0 < die_size < math.inf:
            raise ValueError(f"die_size must be a positive number of pixels, not {die_size}.")
        pyramid = image if isinstance(image, Pyramid) else Pyramid(as_colour_bytes(image))
        if die_size is None:
            faces = self._at_any_size(pyramid, thorough=expected is not None)
        else:
            step = min(max(die_size / FINDER_FACE_PX, 1), 2**pyramid.top)
            faces = self._classifier.examine(pyramid, self._finder.find([(pyramid.reduced(step), step)]), thorough=True)
        guessed: list[Face] = []
        places = beside(pyramid, faces) + astride(faces, expected) + hinted(hints, faces)
        while places:  # A row is followed one die at a time.
            found = self._classifier.examine(pyramid, places, thorough=True)
            places = beside(pyramid, found, faces + guessed) if len(guessed) < MOST_GUESSES else []
            guessed += found
        weighed = by_likeness(pyramid, faces + guessed)
        if expected is None:  # Where dice are expected, what looks like a domino is two that touch.
            weighed = by_lookalikes(pyramid, weighed)
        # The finder has not spoken for the guessed places, so only a clear face counts there.
        faces = weighed[: len(faces)] + [face for face in weighed[len(faces) :] if face.confidence > SURELY_PRESENT]
        return select(faces, pyramid.width, pyramid.height, expected, known_flat)

    def look(self, image: Image, dice: Sequence[Die]) -> list[Die | None]:
        """The die that now lies at, or within half a side of, the place of each of `dice`. Far quicker than `read`."""
        pyramid = Pyramid(as_colour_bytes(image))
        places = [Place(die.x, die.y, die.size, prior=EVEN_PRIOR) for die in dice]
        faces = self._classifier.study(pyramid, self._classifier.glance(pyramid, places))
        return [
            as_die(face) if face.presence > PRESENT and face.place.distance(place) < place.size / 2 else None
            for place, face in zip(places, faces, strict=True)
        ]

    def _at_any_size(self, pyramid: Pyramid, *, thorough: bool) -> list[Face]:
        """Search from large dice to small. Each level costs four times the last, so stop once the size is plain."""
        pixels = pyramid.width * pyramid.height
        finest = 0 if pixels <= SMALL_PICTURE_PIXELS else 1
        quick = max(finest, math.ceil(math.log(pixels / QUICK_PIXELS, 4)))
        faces = self._search(
            pyramid, [(pyramid[level], 2**level) for level in range(quick, pyramid.top - 3)], [], thorough
        )
        for level in range(min(quick - 1, pyramid.top), finest - 1, -1):
            # One die is not enough to go by: a tray with a die in it can pass for a large 1.
            sizes = [face.place.size for face in faces if face.confidence > SURELY_PRESENT]
            needed = min(sizes) / SIZE_RANGE / SMALLEST_FOUND_PX if len(sizes) >= 2 else 0
            if needed > 1.8 * 2**level:
                break
            step = max(needed, 2**level)
            faces += self._search(pyramid, [(pyramid.reduced(step), step)], faces, thorough)
        return faces

    def _search(
        self, pyramid: Pyramid, levels: list[tuple[Image, float]], known: Sequence[Face], thorough: bool
    ) -> list[Face]:
        settled = PlaceIndex((face.place, face.place) for face in known if face.confidence > SURELY_PRESENT)
        new = [
            place
            for place in self._finder.find(levels)
            if not any(
                place.distance(old) < 0.3 * old.size and place.size > 0.6 * old.size for old in settled.near(place)
            )
        ]
        return self._classifier.examine(pyramid, new, thorough=thorough)


def this_threads_reader() -> Reader:
    if not hasattr(_this_thread, "reader"):
        _this_thread.reader = Reader()
    reader: Reader = _this_thread.reader
    return reader
