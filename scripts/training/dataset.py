"""The rendered scenes, kept on disk a batch at a time so that a stopped run goes on where it was."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scripts.training.paint import Array

BATCH = 250


def render(folder: Path, seeds: range, scene: Callable[[int], tuple[Array, Array]]) -> Iterator[str]:
    """Render the scenes that `folder` lacks, and report after each batch."""
    folder.mkdir(parents=True, exist_ok=True)
    for first in seeds[::BATCH]:
        if not (folder / f"{first}-faces.npz").exists():
            pictures, faces = zip(*map(scene, range(first, first + BATCH)), strict=True)
            np.save(folder / f"{first}.npy", np.array(pictures))
            np.savez(folder / f"{first}-faces.npz", faces=np.concatenate(faces), counts=list(map(len, faces)))
            yield f"rendered {first + BATCH} of {seeds.stop} {folder.name}"


@dataclass(frozen=True)
class Dataset:
    pictures: list[Array]
    faces: list[Array]

    @classmethod
    def load(cls, folder: Path, seeds: range) -> "Dataset":
        dataset = cls([], [])
        for first in seeds[::BATCH]:
            dataset.pictures.extend(np.asarray(np.load(folder / f"{first}.npy", mmap_mode="r")))
            with np.load(folder / f"{first}-faces.npz") as labels:
                dataset.faces.extend(np.split(labels["faces"], labels["counts"].cumsum()[:-1]))
        return dataset
