"""The second stage: looks closely at a proposed place, and says whether a top face lies there and what it shows."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from vision.reader.inputs import CLOSE_FACE_PX, CROP_FACE_PX, USUAL_SLANT_ERROR, Floats, crop_input
from vision.reader.network import WEIGHTS, Network
from vision.reader.place import Place, PlaceIndex
from vision.reader.pyramid import Pyramid

BATCH = 16
"""At most this many crops go through a network at once, which bounds its memory."""
HOPELESS, HOPELESS_WHEN_CENTRED = 0.03, 0.15
"""A face with less confidence than this gets no more views."""
STRONG_PRIOR = 0.7
"""A place that the finder gave this chance always gets a second view, since the first may be at a wrong size."""
EVEN_SLANT_ERROR = 0.21
"""A die's edges and sides show its slant. A likely error below this speaks for a die, and one above against."""
BEYOND_QUESTION = 0.98
MAYBE_COVERED = 0.35
EVEN_PRIOR, MOST_PRIOR_WEIGHT = 0.45, 15
"""The finder's chance that speaks neither for nor against a die, and the most by which it multiplies the odds."""
UPRIGHT_WEIGHT = 3
"""Photos are mostly upright, so a face that leans up the picture is seldom a side. In log odds for a unit of slant."""
FURTHER_VIEWS = ((math.pi / 2, 1.07), (math.pi, 0.94), (-math.pi / 2, 1.0))
"""The turn and the zoom of each further view that a close call gets."""
WORTH_A_RECOUNT, BEYOND_RECOUNT = 0.5, 0.999
"""Of a face's presence, and of the chance of its value."""
CLASSIFIER_WEIGHT, COUNTER_WEIGHT = 0.35, 0.7


@dataclass(frozen=True, eq=False)
class Face:
    """The classifier's opinion of a place.

    `presence` is the chance that a die is there, and `covered` the chance that it is stacked or partly hidden.
    `chances` are those of the values 1 to 6. `slant` points the way that the face leans in the picture, and its
    length is the sine of the lean. `slant_error` is how far off that is likely to be. `side` is the chance that the
    face is a side of its die, and not the top.
    """

    place: Place
    presence: float
    covered: float
    chances: Floats
    slant: Floats
    slant_error: float
    side: float

    @cached_property
    def value(self) -> int:
        return int(self.chances.argmax()) + 1

    @cached_property
    def value_chance(self) -> float:
        return float(self.chances[self.value - 1])

    @cached_property
    def lean(self) -> float:
        """The sine of the angle at which the face is seen."""
        return math.hypot(*self.slant.tolist())

    @property
    def confidence(self) -> float:
        """The chance that a die is there and shows `value`."""
        return self.presence * self.value_chance

    def weighed(self, evidence: float) -> "Face":
        """The same face, with the odds that it is a die multiplied by `evidence`."""
        presence = self.presence * evidence / (self.presence * evidence + 1 - self.presence)
        covered = self.covered * presence / max(self.presence, 1e-9)
        return Face(self.place, presence, covered, self.chances, self.slant, self.slant_error, self.side)


def _softmax(odds: Floats) -> Floats:
    raised = np.exp(odds - odds.max(axis=1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=1, keepdims=True)
    return chances


def _answers(network: Network, pyramid: Pyramid, places: Sequence[Place], face_px: int) -> Floats:
    """A row for each place, from a crop in which its face is `face_px` wide."""
    batches = (places[first : first + BATCH] for first in range(0, len(places), BATCH))
    crops = (np.array([pyramid.crop(place, face_px) for place in batch]) for batch in batches)
    return np.concatenate([network(crop_input(batch, face_px)) for batch in crops]).reshape(len(places), -1)


def _other_evidence(face: Face) -> float:
    """The finder errs in other places than the classifier, so its chance shifts the odds. So does the slant's error."""
    prior = face.place.prior
    by_finder = min(prior * (1 - EVEN_PRIOR) / max((1 - prior) * EVEN_PRIOR, 1e-9), MOST_PRIOR_WEIGHT)
    return by_finder * min(1.6, EVEN_SLANT_ERROR / face.slant_error) ** 4


def _faces(views: Sequence[Place], answers: Floats) -> Iterator[Face]:
    rows = zip(
        views, _softmax(answers[:, :3]).tolist(), _softmax(answers[:, 3:9]), answers[:, 9:].tolist(), strict=True
    )
    for view, (nothing, _, covered), chances, numbers in rows:
        across, down, scale, cos, sin, lean_across, lean_down, side_odds, error = numbers
        turn = cmath.rect(1, view.angle)
        shift, slant = complex(across, down) * turn * view.size, complex(lean_across, lean_down) * turn
        size = view.size * math.exp(min(max(scale, -0.6), 0.6))
        angle = view.angle + math.atan2(sin, cos) / 4
        place = Place(view.x + shift.real, view.y + shift.imag, size, angle, view.prior)
        side = (1 + math.tanh((side_odds + UPRIGHT_WEIGHT * slant.imag) / 2)) / 2
        slant_error = USUAL_SLANT_ERROR * math.exp(error)
        yield Face(place, 1 - nothing, covered, chances, np.array([slant.real, slant.imag]), slant_error, side)


def _consensus(views: Sequence[Face]) -> Face:
    return Face(
        views[0].place,
        sum(view.presence for view in views) / len(views),
        sum(view.covered for view in views) / len(views),
        np.mean([view.chances for view in views], axis=0),
        np.mean([view.slant for view in views], axis=0),
        sum(view.slant_error for view in views) / len(views),
        sum(view.side for view in views) / len(views),
    )


def _is_plain(face: Face) -> bool:
    return face.confidence > BEYOND_QUESTION and face.covered < MAYBE_COVERED


def _is_hopeful(face: Face) -> bool:
    return face.confidence > HOPELESS or face.place.prior > STRONG_PRIOR


def _distinct(faces: Sequence[Face]) -> list[Face]:
    """Without the faces that have only found their way to the place of a likelier one."""
    kept = PlaceIndex[Face]()
    for face in sorted(faces, key=lambda face: -face.place.prior):
        here = face.place
        others = (other.place for other in kept.near(here))
        if not any(here.distance(there) < 0.2 * there.size and 0.8 < here.size / there.size < 1.25 for there in others):
            kept.add(here, face)
    return kept.items


class Classifier:
    def __init__(self, weights: Path = WEIGHTS / "classifier.onnx") -> None:
        self._network = Network(weights)
        self._counter = Network(WEIGHTS / "pip_counter.onnx")

    def answers(self, pyramid: Pyramid, places: Sequence[Place]) -> list[Face]:
        """What the network alone makes of each place."""
        return list(_faces(places, _answers(self._network, pyramid, places, CROP_FACE_PX))) if places else []

    def glance(self, pyramid: Pyramid, places: Sequence[Place]) -> list[Face]:
        """One view of each place."""
        return [face.weighed(_other_evidence(face)) for face in self.answers(pyramid, places)]

    def study(self, pyramid: Pyramid, glances: Sequence[Face]) -> list[Face]:
        """A view of each face centred and squared up, and more views where the answer is close or has changed."""
        faces = self.glance(pyramid, [face.place for face in glances])
        close = [
            index
            for index, (first, face) in enumerate(zip(glances, faces, strict=True))
            if first.confidence > 0.5 or face.confidence > HOPELESS_WHEN_CENTRED
            if not _is_plain(face) or face.value != first.value
        ]
        places = [
            replace(place, angle=place.angle + turn, size=place.size * zoom)
            for place in (faces[index].place for index in close)
            for turn, zoom in FURTHER_VIEWS
        ]
        views = iter(self.glance(pyramid, places))
        for index in close:
            faces[index] = _consensus([faces[index], *(next(views) for _ in FURTHER_VIEWS)])
        return self._recounted(pyramid, faces)

    def examine(self, pyramid: Pyramid, places: Sequence[Place], *, thorough: bool) -> list[Face]:
        """The faces at or near some proposed places, with those that are no dice.

        A face that is plain at first sight gets a second view only if `thorough`, which gives a more exact slant.
        """
        glances = self.glance(pyramid, places)
        hopeful = _distinct([face for face in glances if _is_hopeful(face)])
        done = [face for face in glances if not _is_hopeful(face)]
        done += [] if thorough else [face for face in hopeful if _is_plain(face)]
        return done + self.study(pyramid, [face for face in hopeful if thorough or not _is_plain(face)])

    def _recounted(self, pyramid: Pyramid, faces: list[Face]) -> list[Face]:
        """With the opinion of the counter, which knows only values, but sees a face closer and has seen harder ones."""
        open_ = [face for face in faces if face.presence > WORTH_A_RECOUNT and face.value_chance < BEYOND_RECOUNT]
        if not open_:
            return faces
        views = [replace(face.place, angle=face.place.angle + turn) for face in open_ for turn in (0, math.pi / 2)]
        counted = _answers(self._counter, pyramid, views, CLOSE_FACE_PX).reshape(len(open_), 2, -1).mean(axis=1)
        first = np.log(np.array([face.chances for face in open_]) + 1e-7)
        chances = dict(zip(open_, _softmax(CLASSIFIER_WEIGHT * first + COUNTER_WEIGHT * counted), strict=True))
        return [replace(face, chances=chances[face]) if face in chances else face for face in faces]
