"""The training loops. Each saves a checkpoint, and reports, every few hundred steps."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
import torch

from scripts.training import crowd, networks, samples
from scripts.training.dataset import Dataset
from scripts.training.networks import Network, Tensor
from scripts.training.paint import Array, Rng
from vision.colours import body_colours, difference
from vision.reader import inputs
from vision.reader.classifier import Classifier
from vision.reader.finder import Finder
from vision.reader.place import Place
from vision.reader.pyramid import Pyramid

STEPS_PER_CHECKPOINT = 200
WINDOWS_PER_STEP = 24
CROPS_PER_STEP = 128
WARM_UP_STEPS = 50
FINDER_RATES = {0: 1, 2000: 1, 10_000: 0}
"""The share of the full learning rate at some steps, with straight lines between. Training ends at the last."""
FINDER_AGAIN_RATES = {10_000: 0.05, 10_200: 0.3, 17_000: 0}
CLASSIFIER_RATES = {0: 1, 3000: 1, 10_400: 0.5478, 12_000: 0.33, 27_000: 0}
COUNTER_RATES = {0: 1, 2000: 1, 24_000: 0}
FINE_FINDER_RATES = {0: 0.4, 2000: 0.4, 8000: 0}
FINE_CLASSIFIER_RATES = {0: 0.35, 2600: 0.35}
CENTRED_CLASSIFIER_RATES = {2600: 0.25, 5800: 0.25 * (11_000 - 5800) / 8400}
LAST_CLASSIFIER_RATES = {**CENTRED_CLASSIFIER_RATES, 7600: CENTRED_CLASSIFIER_RATES[5800] * 4 / 7, 9000: 0}
ROW_CLASSIFIER_RATES = {9000: 0.03, 9400: 0.3, 12_000: 0.3, 25_000: 0}

Batches = Callable[[Rng, Tensor], Iterator[Tensor]]
"""Gives the loss of one batch after another. The tensor holds the recent error on each example, and is saved."""


def _tensor(planes: Array) -> Tensor:
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last)


def _train(
    network: Network, batches: Batches, errors: Tensor, rates: Mapping[int, float], weights: Path
) -> Iterator[str]:
    network.to(memory_format=torch.channels_last)
    optimizer, checkpoint, done = networks.Optimizer(network), weights.with_suffix(".pt"), 0
    if checkpoint.exists():
        done, state, adam, optimizer.momenta, saved = torch.load(checkpoint)
        errors = saved if done > min(rates) else errors  # A new table of rates may come with new examples.
        network.load_state_dict(state)
        optimizer.adam.load_state_dict(adam)
    steps = max(rates)
    for first in range(done, steps, STEPS_PER_CHECKPOINT):
        network.train()
        total, last = 0.0, first + STEPS_PER_CHECKPOINT
        for step, loss in zip(range(first, last), batches(np.random.default_rng([1, first]), errors), strict=False):
            network.zero_grad()
            loss.backward()
            rate = float(np.interp(step, list(rates), list(rates.values())))
            optimizer.step(min((step + 1) / WARM_UP_STEPS, max(0.01, rate)))
            total += loss.item()
        networks.export(network, weights)
        torch.save((last, network.state_dict(), optimizer.adam.state_dict(), optimizer.momenta, errors), checkpoint)
        yield f"{weights.stem}: step {last} of {steps}, loss {total / STEPS_PER_CHECKPOINT:.3f}"


def _finder_batch(rng: Rng, dataset: Dataset, ones: float) -> tuple[Tensor, Tensor]:
    batch = [samples.finder_sample(rng, dataset, ones) for _ in range(WINDOWS_PER_STEP)]
    windows, wanted = map(np.array, zip(*batch, strict=True))
    return _tensor(windows), torch.from_numpy(wanted)


def train_finder(
    dataset: Dataset, weights: Path, rates: Mapping[int, float], ones: float, start: Path | None = None
) -> Iterator[str]:
    """A face that shows 1, which has the least to be known by, counts `ones` times. `start` is an exported finder."""
    torch.manual_seed(0)
    network = networks.finder()
    if start:
        rng = np.random.default_rng(3)
        networks.restore(network, start, torch.cat([_finder_batch(rng, dataset, ones)[0] for _ in range(8)]))

    def batches(rng: Rng, _errors: Tensor) -> Iterator[Tensor]:
        while True:
            yield networks.finder_losses(network, *_finder_batch(rng, dataset, ones)).mean()

    yield from _train(network, batches, torch.zeros(0), rates, weights)


def list_places(dataset: Dataset, finder_weights: Path, places: Path, least_chance: float) -> Iterator[str]:
    """Run the finder over the scenes, so that the classifier learns to refuse the mistakes that it will be shown."""
    if not places.exists():
        finder = Finder(finder_weights)
        found: list[list[Place]] = [[] for _ in dataset.pictures]
        for level, every in ((0, 8), (1, 1), (2, 1)):
            for scene in range(0, len(found), every):
                copy = Pyramid(dataset.pictures[scene])[level]
                found[scene] += finder.find([(copy, 2**level)], least_chance)
        np.save(places, samples.places_to_classify(np.random.default_rng(2), dataset, found))
        yield "listed the places for the classifier"


def centre_mistakes(dataset: Dataset, listed: Path, classifier_weights: Path, centred: Path) -> Iterator[str]:
    """Move the finder's mistakes to where the classifier would look next, and weight them by how well they deceive it.

    Without this, only true faces are seen centred and squared up, and a second look makes anything seem more a die.
    """
    if not centred.exists():
        classifier, rows = Classifier(classifier_weights), np.load(listed)
        mistakes = np.flatnonzero(rows[:, 5] == samples.MISTAKE_WEIGHT)
        for chosen in np.split(mistakes, np.flatnonzero(np.diff(rows[mistakes, 0])) + 1):
            pyramid = Pyramid(dataset.pictures[int(rows[chosen[0], 0])])
            faces = classifier.answers(pyramid, [Place(*row) for row in rows[chosen, 1:5].tolist()])
            for at, face in zip(chosen, faces, strict=True):
                rows[at, 5] = 0.1 + 2 * face.presence
                if face.presence > 0.03:
                    rows[at, 1:5] = face.place.x, face.place.y, face.place.size, face.place.angle
        np.save(centred, rows)
        yield "centred the mistakes"


def stress_lookalikes(dataset: Dataset, listed: Path, stressed: Path) -> Iterator[str]:
    """Give more weight to the true faces that look most like other things: a 1, and two of one make side by side."""
    if not stressed.exists():
        rows = np.load(listed)
        for at in np.flatnonzero(rows[:, 5] == 1):
            picture, faces = dataset.pictures[int(rows[at, 0])], dataset.faces[int(rows[at, 0])]
            reach = np.hypot(*(faces["centre"] - rows[at, 1:3]).T) / rows[at, 3]
            beside = faces[(reach > 0.85) & (reach < 1.2)]
            rows[at, 5] = 1.5 if faces["value"][reach.argmin()] == 1 else 1
            if len(beside):
                places = [Place(*rows[at, 1:4]), *(Place(x, y, size) for (x, y), size in beside[["centre", "size"]])]
                own, *others = body_colours(picture, places)
                rows[at, 5] *= 3 if any(difference(own, other) < 0.1 for other in others) else 1
        np.save(stressed, rows)
        yield "stressed the dice that look like other things"


def train_classifier(
    dataset: Dataset,
    listed: Path,
    weights: Path,
    rates: Mapping[int, float],
    start: Path | None = None,
    squashed: float = 0.08,
) -> Iterator[str]:
    """`start` is an exported classifier of the first stage."""
    torch.manual_seed(0)
    network = networks.fine_classifier() if start else networks.classifier()
    table, places = samples.face_table(dataset), np.load(listed)

    def batch(rng: Rng, chosen: Array) -> tuple[Tensor, Tensor]:
        crops, wanted = samples.classifier_samples(rng, dataset, table, places[chosen], squashed)
        return _tensor(inputs.crop_input(crops, inputs.CROP_FACE_PX)), torch.from_numpy(wanted)

    def batches(rng: Rng, errors: Tensor) -> Iterator[Tensor]:
        # Places that were got wrong come up more often, but only so much more: some cannot be read at all.
        odds = places[:, 5] * (0.1 + errors.numpy())
        for chosen in rng.choice(len(places), (STEPS_PER_CHECKPOINT, CROPS_PER_STEP), p=odds / odds.sum()):
            reading, rest = networks.classifier_losses(network, *batch(rng, chosen))
            errors[chosen] = 0.4 * errors[chosen] + 0.6 * reading.detach().clamp(max=1)
            yield (reading + rest).mean()

    if start:
        rng = np.random.default_rng(3)
        networks.restore(
            network, start, batch(rng, rng.choice(len(places), 1024, p=places[:, 5] / places[:, 5].sum()))[0]
        )
    yield from _train(network, batches, torch.full((len(places),), 0.3), rates, weights)


def train_counter(dataset: Dataset, weights: Path) -> Iterator[str]:
    torch.manual_seed(0)
    network, (faces, scenes) = networks.counter(), crowd.all_faces(dataset)

    def batches(rng: Rng, errors: Tensor) -> Iterator[Tensor]:
        odds = 0.03 + errors.numpy().astype(float)
        for chosen in rng.choice(len(faces), (STEPS_PER_CHECKPOINT, CROPS_PER_STEP), p=odds / odds.sum()):
            crops, wanted = crowd.counter_samples(rng, dataset, faces[chosen], scenes[chosen])
            planes = _tensor(inputs.crop_input(crops, inputs.CLOSE_FACE_PX))
            reading, rest = networks.counter_losses(network, planes, torch.from_numpy(wanted))
            errors[chosen] = 0.4 * errors[chosen] + 0.6 * reading.detach().clamp(max=0.5)
            yield (reading + rest).mean()

    yield from _train(network, batches, torch.full((len(faces),), 0.1), COUNTER_RATES, weights)
