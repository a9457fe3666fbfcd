"""What ten times as many corrections cost in a record, as a ratio of CPU time and of memory."""

import sys
import time
import tracemalloc

from engine import Game, play
from engine.actions import Action, Correct, Hold, New, Throw

CORRECTIONS = 2_000
MOST_RATIO = 13
"""Ten, and room for noise. A cost that grew with the square would give a hundred."""
RUNS = 3


def record(count: int, *, follow: bool) -> list[Action]:
    """One hand, held anew `count` times and then corrected as often."""
    opening = [New(("Anna", "Boris")), Throw((1, 2, 3, 6, 6)), Throw((1, 2, 3, 4, 6)), Throw((1, 2, 6, 6, 6))]
    holds = [Hold((6,) * (1 + number % 3)) for number in range(count)]
    return [*opening, *holds, *(Correct((1, 2 + number % 3, 6, 6, 6), follow=follow) for number in range(count))]


def replay(actions: list[Action]) -> float:
    start = time.process_time()
    game: Game | None = None
    for action in actions:
        game = play(game, action)
    return time.process_time() - start


def cost(actions: list[Action]) -> tuple[float, int]:
    """Seconds of CPU, and the peak in bytes."""
    seconds = min(replay(actions) for _ in range(RUNS))
    tracemalloc.start()
    replay(actions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main() -> int:
    ratios = []
    for follow in (False, True):
        (seconds, peak), (more_seconds, more_peak) = (cost(record(CORRECTIONS * n, follow=follow)) for n in (1, 10))
        ratios += [more_seconds / seconds, more_peak / peak]
        print(
            f"{CORRECTIONS:,} corrections{' with follow' * follow}: {seconds:.2f} s and {peak / 1e6:.1f} MB. "
            f"Ten times as many: {ratios[-2]:.1f} times the time, {ratios[-1]:.1f} times the memory."
        )
    return max(ratios) > MOST_RATIO


if __name__ == "__main__":
    sys.exit(main())
