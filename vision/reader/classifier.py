"""The second stage: looks closely at a proposed place, and says whether a top face lies there and what it shows."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.reader.inputs import CLOSE_FACE_PX, CROP_FACE_PX, Floats, crop_input
from vision.reader.network import WEIGHTS, Network
from vision.reader.place import Place, PlaceIndex
from vision.reader.pyramid import Pyramid

BATCH = 16
"""At most this many crops go through a network at once, which bounds its memory."""
HOPELESS = 0.03
BEYOND_QUESTION = 0.985
MAYBE_COVERED = 0.35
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
    length is the sine of the lean.
    """

    place: Place
    presence: float
    covered: float
    chances: Floats
    slant: Floats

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
        return replace(self, presence=presence, covered=self.covered * presence / max(self.presence, 1e-9))


def _softmax(odds: Floats) -> Floats:
    raised = np.exp(odds - odds.max(axis=1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=1, keepdims=True)
    return chances


def _answers(network: Network, pyramid: Pyramid, places: Sequence[Place], face_px: int) -> Floats:
    """A row for each place, from a crop in which its face is `face_px` wide."""
    batches = (places[first : first + BATCH] for first in range(0, len(places), BATCH))
    crops = (np.array([pyramid.crop(place, face_px) for place in batch]) for batch in batches)
    return np.concatenate([network(crop_input(batch, face_px)) for batch in crops]).reshape(len(places), -1)


def _faces(views: Sequence[Place], answers: Floats) -> Iterator[Face]:
    rows = zip(
        views, _softmax(answers[:, :3]).tolist(), _softmax(answers[:, 3:9]), answers[:, 9:].tolist(), strict=True
    )
    for view, (nothing, _, covered), chances, (across, down, scale, cos, sin, lean_across, lean_down) in rows:
        turn = cmath.rect(1, view.angle)
        shift, slant = complex(across, down) * turn * view.size, complex(lean_across, lean_down) * turn
        size = view.size * math.exp(min(max(scale, -0.6), 0.6))
        angle = view.angle + math.atan2(sin, cos) / 4
        place = Place(view.x + shift.real, view.y + shift.imag, size, angle, view.prior)
        yield Face(place, 1 - nothing, covered, chances, np.array([slant.real, slant.imag]))


def _consensus(views: Sequence[Face]) -> Face:
    return Face(
        views[0].place,
        sum(view.presence for view in views) / len(views),
        sum(view.covered for view in views) / len(views),
        np.mean([view.chances for view in views], axis=0),
        np.mean([view.slant for view in views], axis=0),
    )


def _with_prior(face: Face) -> Face:
    """The finder errs in other places than the judge, so its chance shifts the classifier's odds, within bounds."""
    prior = face.place.prior
    weight = min(prior / (1.001 - prior) / 3, 5)
    return face.weighed(weight)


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
    def __init__(self) -> None:
        self._network = Network(WEIGHTS / "classifier.onnx")
        self._counter = Network(WEIGHTS / "pip_counter.onnx")

    def glance(self, pyramid: Pyramid, places: Sequence[Place]) -> list[Face]:
        """One view of each place."""
        return list(_faces(places, _answers(self._network, pyramid, places, CROP_FACE_PX))) if places else []

    def study(self, pyramid: Pyramid, glances: Sequence[Face]) -> list[Face]:
        """A view of each face centred and squared up, and more views where the answer is close or has changed."""
        faces = self.glance(pyramid, [face.place for face in glances])
        close = [
            index
            for index, (first, face) in enumerate(zip(glances, faces, strict=True))
            if max(first.presence, face.presence) > 3 * HOPELESS
            and (face.confidence < BEYOND_QUESTION or face.value != first.value or face.covered > MAYBE_COVERED)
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

    def examine(self, pyramid: Pyramid, places: Sequence[Place]) -> list[Face]:
        """The faces that may lie at or near some proposed places."""
        hopeful = [face for face in self.glance(pyramid, places) if face.presence > HOPELESS]
        return [_with_prior(face) for face in self.study(pyramid, _distinct(hopeful))]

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
