"""Play seeded whole games through frames and mock pins alone: python -m scripts.trials.simulate_games [SEED...].

Each seed is a family with a habit or two, such as a cup. After every move, the table is checked against the players'
own record. They answer its questions truthfully, and every question and tap is counted.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from engine.state import State
from scripts.trials.jobs import play_all
from scripts.trials.simulated_family import HABITS, Family
from scripts.trials.simulated_players import Disagreement, Players
from scripts.trials.simulated_room import Room
from vision.reading import Image

GAMES = 20


@dataclass(frozen=True)
class GameResult:
    """`state` is the players' own record. `error` says where the table parted from it, which ends a game."""

    setting: str
    state: State
    tally: Counter[str]
    mishaps: Counter[str]
    questions: Counter[str]
    error: str | None
    last_moves: list[str]


def play_game(seed: int, habits: Sequence[str] | None = None, pictures: Path | None = None) -> GameResult:
    """A game for 2 to 6 players, by the seed. With no `habits` given, the seed picks those too."""
    cv2.setNumThreads(1)
    count = 2 + seed % 5
    family = Family.by_seed(seed) if habits is None else Family(tuple(habits))
    with tempfile.TemporaryDirectory() as folder, closing(Room(seed, Path(folder), family)) as room:
        players, error = Players(room, family, seed, count), None
        try:
            players.play()
        except Disagreement as disagreement:
            error = str(disagreement)
    if error and pictures:
        _save_frames(room.last_frames, pictures / f"game-{seed}.png")
    setting = ", ".join([f"{count} players", room.look, f"{room.fps} fps", *family.habits])
    log = players.log
    return GameResult(setting, players.truth, log.tally, log.mishaps, log.questions, error, list(log.last_moves))


def _save_frames(frames: Sequence[tuple[float, Image]], path: Path) -> None:
    """One sheet of small pictures, each with its time."""
    small = [cv2.resize(frame, (240, 180), interpolation=cv2.INTER_AREA) for _, frame in frames]
    for (t, _), picture in zip(frames, small, strict=True):
        cv2.putText(picture, f"{t:.1f}", (4, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 255, 255))
    small += [np.zeros_like(small[0])] * (-len(small) % 8)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), np.vstack([np.hstack(small[n : n + 8]) for n in range(0, len(small), 8)]))


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{kind} {count}" for kind, count in counts.most_common()) or "none"


def _figures(tally: Counter[str], mishaps: Counter[str], questions: Counter[str]) -> str:
    return (
        f"{tally['throw']} throws, {mishaps.total()} mishaps, {tally['buy']} purchases, "
        f"{questions.total()} questions ({_listed(questions)}) and {tally['offer']} throws counted from an offer, "
        f"in {tally['tap']} taps; of {mishaps['cocked']} cocked dice {tally['cocked']} asked about, "
        f"{tally['undone']} taken for flat and undone"
    )


def main(argv: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.trials.simulate_games", description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, metavar="SEED", help=f"default: 0 to {GAMES - 1}")
    parser.add_argument("--jobs", type=int, default=1, choices=range(1, 65), metavar="N", help="games played at once")
    parser.add_argument(
        "--habits",
        nargs="*",
        choices=HABITS,
        metavar="HABIT",
        help=f"for every game, none or some of: {', '.join(HABITS)}",
    )
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="save the last frames before each error here")
    args = parser.parse_args(argv)
    seeds = args.seeds or range(GAMES)
    tally, mishaps, questions = Counter[str](), Counter[str](), Counter[str]()
    errors = 0
    play = partial(play_game, habits=args.habits, pictures=args.pictures)
    for seed, game in zip(seeds, play_all(play, seeds, args.jobs), strict=True):
        end = f"scores {' '.join(map(str, game.state.scores))}"
        if game.error:
            end = "\n  ".join([f"ERROR {game.error}", *game.last_moves])
        print(f"Game {seed} ({game.setting}): {_figures(game.tally, game.mishaps, game.questions)}; {end}", flush=True)
        tally += game.tally
        mishaps += game.mishaps
        questions += game.questions
        errors += game.error is not None
    print(f"{len(seeds)} games: {_figures(tally, mishaps, questions)}; {errors} errors")
    print("Mishaps:", _listed(mishaps))
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
