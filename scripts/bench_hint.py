"""The CPU time of a hint and of a review, beside a baseline from the same run: scoring 7,776 throws."""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from engine.dice import FACES, HAND_SIZE, ascending
from engine.odds.advice import deciders
from engine.odds.players import strong
from engine.scoring import points
from pi_table.analysis.aids import hints_to_json, review_to_json
from pi_table.analysis.solution import solution
from scripts.tournament import play_game

BUDGET_MS = 10


def baseline() -> float:
    """The mean points of one throw, by trying every way that five dice can fall."""
    return statistics.fmean(points(ascending(dice)) for dice in product(FACES, repeat=HAND_SIZE))


def milliseconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return (time.thread_time() - start) * 1000


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="for each size of table")
    args = parser.parse_args(argv)
    print(f"Loading the table, once: {milliseconds(solution):.0f} ms")
    for players in (2, 4, 6):
        dice, hints, reviews, baselines = random.Random(players), [], [], []
        for _ in range(args.games):
            game = play_game(solution(), [strong] * players, dice)
            for state in (step.state for step in game.latest.since() if deciders(step.state)):
                solution().forget_plans()  # Only the first hint of a turn has to plan it: time that one.
                hints.append(milliseconds(partial(hints_to_json, state)))
            reviews.append(milliseconds(partial(review_to_json, game)))
            baselines.append(milliseconds(baseline))
        hint, base = statistics.median(hints), statistics.median(baselines)
        print(
            f"{players} players: a hint {hint:.2f} ms ({hint / base:.2f} of the baseline's {base:.1f} ms),"
            f" the slowest of {len(hints)} {max(hints):.2f} ms (budget {BUDGET_MS});"
            f" a review {statistics.median(reviews):.0f} ms"
        )
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
