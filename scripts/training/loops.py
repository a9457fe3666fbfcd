"""The training loops. Each saves a checkpoint, and reports, every few hundred steps."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
import torch

from scripts.training import crowd, networks, samples
from scripts.training.dataset import Dataset
from scripts.training.networks import Network, Tensor
from scripts.training.paint import Array, Rng
from vision.reader import inputs
from vision.reader.finder import Finder
from vision.reader.pyramid import Pyramid

STEPS_A_LESSON = 200
WINDOWS_A_STEP = 24
CROPS_A_STEP = 128
WARM_UP_STEPS = 50
FINDER_PACE = {0: 1, 2000: 1, 10_000: 0}
"""The share of the full learning rate at some steps, with straight lines between. Training ends at the last."""
FINDER_AGAIN_PACE = {10_000: 0.05, 10_200: 0.3, 17_000: 0}
JUDGE_PACE = {0: 1, 3000: 1, 10_400: 0.5478, 12_000: 0.33, 27_000: 0}
COUNTER_PACE = {0: 1, 2000: 1, 24_000: 0}

Lesson = Callable[[Rng, Tensor], Iterator[Tensor]]
"""Gives the loss of one batch after another. The tensor is for its notes, and is checkpointed."""


def _tensor(planes: Array) -> Tensor:
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last)


def _train(network: Network, lesson: Lesson, notes: Tensor, paces: Mapping[int, float], weights: Path) -> Iterator[str]:
    network.to(memory_format=torch.channels_last)
    stepper, checkpoint, done = networks.Stepper(network), weights.with_suffix(".pt"), 0
    if checkpoint.exists():
        done, state, adam, stepper.momenta, notes = torch.load(checkpoint)
        network.load_state_dict(state)
        stepper.adam.load_state_dict(adam)
    steps = max(paces)
    for first in range(done, steps, STEPS_A_LESSON):
        network.train()
        total, last = 0.0, first + STEPS_A_LESSON
        for step, loss in zip(range(first, last), lesson(np.random.default_rng([1, first]), notes), strict=False):
            network.zero_grad()
            loss.backward()
            pace = float(np.interp(step, list(paces), list(paces.values())))
            stepper.step(min((step + 1) / WARM_UP_STEPS, max(0.01, pace)))
            total += loss.item()
        networks.export(network, weights)
        torch.save((last, network.state_dict(), stepper.adam.state_dict(), stepper.momenta, notes), checkpoint)
        yield f"{weights.stem}: step {last} of {steps}, loss {total / STEPS_A_LESSON:.3f}"


def train_finder(dataset: Dataset, weights: Path, *, again: bool = False) -> Iterator[str]:
    """The second time, it goes on from the first with most weight on 1s, which have the least to be known by."""
    torch.manual_seed(0)
    network = networks.finder()

    def lesson(rng: Rng, _notes: Tensor) -> Iterator[Tensor]:
        while True:
            batch = [samples.finder_sample(rng, dataset, ones=5 if again else 1) for _ in range(WINDOWS_A_STEP)]
            windows, wanted = map(np.array, zip(*batch, strict=True))
            yield networks.finder_losses(network, _tensor(windows), torch.from_numpy(wanted)).mean()

    yield from _train(network, lesson, torch.zeros(0), FINDER_AGAIN_PACE if again else FINDER_PACE, weights)


def list_places(dataset: Dataset, finder_weights: Path, places: Path) -> Iterator[str]:
    """Run the finder over the scenes, so that the judge learns to turn down just the mistakes that it will be shown."""
    if not places.exists():
        finder = Finder(finder_weights)
        found: list[list[Array]] = [[] for _ in dataset.pictures]
        for level, every in ((0, 8), (1, 1), (2, 1)):
            for scene in range(0, len(found), every):
                copy = Pyramid(dataset.pictures[scene])[level]
                found[scene].append(finder.find([(copy, 2**level)], least_chance=0.05)[:, :3])
        proposals = list(map(np.vstack, found))
        np.save(places, samples.places_to_judge(np.random.default_rng(2), dataset, proposals))
        yield "listed the places for the judge"


def train_judge(dataset: Dataset, listed: Path, weights: Path) -> Iterator[str]:
    torch.manual_seed(0)
    network, table, places = networks.judge(), samples.face_table(dataset), np.load(listed)

    def lesson(rng: Rng, errors: Tensor) -> Iterator[Tensor]:
        # Places that were got wrong come up more often, but only so much more: some cannot be read at all.
        odds = places[:, 5] * (0.1 + errors.numpy())
        for chosen in rng.choice(len(places), (STEPS_A_LESSON, CROPS_A_STEP), p=odds / odds.sum()):
            crops, wanted = samples.judge_samples(rng, dataset, table, places[chosen])
            planes = _tensor(inputs.crop_input(crops, inputs.CROP_FACE_PX))
            reading, rest = networks.judge_losses(network, planes, torch.from_numpy(wanted))
            errors[chosen] = 0.4 * errors[chosen] + 0.6 * reading.detach().clamp(max=1)
            yield (reading + rest).mean()

    yield from _train(network, lesson, torch.full((len(places),), 0.3), JUDGE_PACE, weights)


def train_counter(dataset: Dataset, weights: Path) -> Iterator[str]:
    torch.manual_seed(0)
    network, (faces, scenes) = networks.counter(), crowd.all_faces(dataset)

    def lesson(rng: Rng, errors: Tensor) -> Iterator[Tensor]:
        odds = 0.03 + errors.numpy().astype(float)
        for chosen in rng.choice(len(faces), (STEPS_A_LESSON, CROPS_A_STEP), p=odds / odds.sum()):
            crops, wanted = crowd.counter_samples(rng, dataset, faces[chosen], scenes[chosen])
            planes = _tensor(inputs.crop_input(crops, inputs.CLOSE_FACE_PX))
            reading, rest = networks.counter_losses(network, planes, torch.from_numpy(wanted))
            errors[chosen] = 0.4 * errors[chosen] + 0.6 * reading.detach().clamp(max=0.5)
            yield (reading + rest).mean()

    yield from _train(network, lesson, torch.full((len(faces),), 0.1), COUNTER_PACE, weights)
