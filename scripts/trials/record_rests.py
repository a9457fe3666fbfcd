"""Record what the tracker observes of each habit, for its quick tests: python -m scripts.trials.record_rests.

Each file has the first throws of a simulated game: the tracker's log, and the players' own record of those throws.
"""

import gzip
import json
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import cv2

from engine.actions import Action, Throw
from scripts.trials.simulated_family import HABITS, Family
from scripts.trials.simulated_players import Players
from scripts.trials.simulated_room import Room

FOLDER = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "rests"
THROWS = 14


class _Enough(Exception):
    """All the throws that are wanted have been made."""


class _FirstThrows(Players):
    throws: list[list[int]]

    def _record(self, action: Action) -> None:
        super()._record(action)
        if isinstance(action, Throw):
            self.throws.append(list(action.dice))
            if len(self.throws) == THROWS:
                raise _Enough


def record(habit: str, seed: int) -> None:
    family = Family((habit,))
    with tempfile.TemporaryDirectory() as folder, closing(Room(seed, Path(folder), family)) as room:
        players = _FirstThrows(room, family, seed, 2)
        players.throws = []
        with suppress(_Enough):
            players.play()
        room.film(2)
        assert room.table.camera_worker
        text = json.dumps({"throws": players.throws, "log": room.table.camera_worker.observations()})
    rounded = json.dumps(json.loads(text, parse_float=lambda number: round(float(number), 3)), separators=(",", ":"))
    (FOLDER / f"{habit}.json.gz").write_bytes(gzip.compress(rounded.encode(), mtime=0))


def main() -> int:
    cv2.setNumThreads(1)
    FOLDER.mkdir(exist_ok=True)
    for seed, habit in enumerate(HABITS):
        record(habit, seed)
    return 0


if __name__ == "__main__":
    sys.exit(main())
