"""The training loops. Each saves a checkpoint, and reports, every few hundred steps."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch

from scripts.training import networks, samples
from scripts.training.album import Album
from scripts.training.networks import Network, Tensor
from scripts.training.paint import Array, Rng
from vision import inputs
from vision.finder import Finder
from vision.pyramid import Pyramid

STEPS_A_LESSON = 200
WINDOWS_A_STEP = 24
CROPS_A_STEP = 128

Lesson = Callable[[Rng, Tensor], Iterator[Tensor]]
"""Gives the loss of one batch after another. It may keep its own notes in the tensor, which is checkpointed."""


def _tensor(planes: Array) -> Tensor:
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last)


def _train(network: Network, lesson: Lesson, notes: Tensor, steps: int, weights: Path) -> Iterator[str]:
    network.to(memory_format=torch.channels_last)
    stepper, checkpoint, done = networks.Stepper(network), weights.with_suffix(".pt"), 0
    if checkpoint.exists():
        done, state, adam, stepper.momenta, notes = torch.load(checkpoint)
        network.load_state_dict(state)
        stepper.adam.load_state_dict(adam)
    for first in range(done, steps, STEPS_A_LESSON):
        network.train()
        total, last = 0.0, first + STEPS_A_LESSON
        for step, loss in zip(range(first, last), lesson(np.random.default_rng([1, first]), notes), strict=False):
            network.zero_grad()
            loss.backward()
            stepper.step(min((step + 1) / 50, 1, max(0.01, (1 - step / steps) / 0.7)))
            total += loss.item()
        networks.export(network, weights)
        torch.save((last, network.state_dict(), stepper.adam.state_dict(), stepper.momenta, notes), checkpoint)
        yield f"{weights.stem}: step {last} of {steps}, loss {total / STEPS_A_LESSON:.3f}"


def train_finder(album: Album, steps: int, weights: Path) -> Iterator[str]:
    torch.manual_seed(0)
    network = networks.finder()

    def lesson(rng: Rng, _: Tensor) -> Iterator[Tensor]:
        while True:
            batch = [samples.finder_sample(rng, album) for _ in range(WINDOWS_A_STEP)]
            windows, wanted = map(np.array, zip(*batch, strict=True))
            yield networks.finder_losses(network, _tensor(windows), torch.from_numpy(wanted)).mean()

    yield from _train(network, lesson, torch.zeros(0), steps, weights)


def list_places(album: Album, finder_weights: Path, places: Path) -> Iterator[str]:
    """Run the finder over the scenes, so that the judge learns to turn down just the mistakes that it will be shown."""
    if not places.exists():
        finder = Finder(finder_weights)
        found: list[list[Array]] = [[] for _ in album.pictures]
        for level, every in ((0, 8), (1, 1), (2, 1)):
            for scene in range(0, len(found), every):
                copy = Pyramid(album.pictures[scene])[level]
                found[scene].append(finder.find([(copy, 2**level)], least_chance=0.05)[:, :3])
        proposals = list(map(np.vstack, found))
        np.save(places, samples.places_to_judge(np.random.default_rng(2), album, proposals))
        yield "listed the places for the judge"


def train_judge(album: Album, places: Array, steps: int, weights: Path) -> Iterator[str]:
    torch.manual_seed(0)
    network, table = networks.judge(), samples.face_table(album)

    def lesson(rng: Rng, errors: Tensor) -> Iterator[Tensor]:
        # Places that were got wrong come up more often, but only so much more: some cannot be read at all.
        odds = places[:, 5] * (0.15 + errors.numpy())
        for chosen in rng.choice(len(places), (STEPS_A_LESSON, CROPS_A_STEP), p=odds / odds.sum()):
            crops, wanted = samples.judge_samples(rng, album, table, places[chosen])
            reading, rest = networks.judge_losses(network, _tensor(inputs.judge_input(crops)), torch.from_numpy(wanted))
            errors[chosen] = (errors[chosen] + reading.detach().clamp(max=1)) / 2
            yield (reading + rest).mean()

    yield from _train(network, lesson, torch.full((len(places),), 0.3), steps, weights)
