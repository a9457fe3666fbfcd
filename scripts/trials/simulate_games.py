"""Play seeded whole games through frames and mock pins alone: python -m scripts.trials.simulate_games [SEED...].

Each game is checked, after every move, against the simulated players' own record of their throws and presses.
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2

from engine.state import State
from scripts.trials.jobs import play_all
from scripts.trials.simulated_players import Disagreement, Players
from scripts.trials.simulated_room import Room

GAMES = 20


@dataclass(frozen=True)
class Outcome:
    """`state` is the players' own record. `error` says where the table parted from it, which ends a game."""

    setting: str
    state: State
    tally: Counter[str]
    mishaps: Counter[str]
    error: str | None


def play_game(seed: int) -> Outcome:
    """A game for 2 to 6 players, by the seed."""
    cv2.setNumThreads(1)
    count = 2 + seed % 5
    with tempfile.TemporaryDirectory() as folder, closing(Room(seed, Path(folder))) as room:
        players, error = Players(room, seed, count), None
        try:
            players.play()
        except Disagreement as disagreement:
            error = str(disagreement)
    setting = f"{count} players, {room.look}, {room.fps} fps"
    return Outcome(setting, players.truth, players.tally, players.mishaps, error)


def _figures(tally: Counter[str], mishaps: Counter[str]) -> str:
    return (
        f"{tally['throw']} throws, {mishaps.total()} mishaps, {tally['buy']} purchases, "
        f"{tally['question']} questions besides {tally['cocked']} about {mishaps['cocked']} cocked dice, "
        f"{tally['undone']} cocked dice taken for flat and undone"
    )


def main(argv: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.trials.simulate_games", description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, metavar="SEED", help=f"default: 0 to {GAMES - 1}")
    parser.add_argument("--jobs", type=int, default=1, choices=range(1, 65), metavar="N", help="games played at once")
    args = parser.parse_args(argv)
    seeds = args.seeds or range(GAMES)
    tally: Counter[str] = Counter()
    mishaps: Counter[str] = Counter()
    errors = 0
    for seed, game in zip(seeds, play_all(play_game, seeds, args.jobs), strict=True):
        end = f"ERROR {game.error}" if game.error else f"scores {' '.join(map(str, game.state.scores))}"
        print(f"Game {seed} ({game.setting}): {_figures(game.tally, game.mishaps)}; {end}", flush=True)
        tally += game.tally
        mishaps += game.mishaps
        errors += game.error is not None
    print(f"{len(seeds)} games: {_figures(tally, mishaps)}; {errors} errors")
    print("Mishaps:", ", ".join(f"{kind} {count}" for kind, count in mishaps.most_common()))
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
