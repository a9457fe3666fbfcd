"""Solve the two-player game and write the table of odds that ships with the package."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from engine.odds.flow import SCORES, SHOP_NUMBER
from engine.odds.solving import sweeps
from engine.shop import FIRST_SHOP
from pi_table.game.analysis.solution import TABLE_FILE

SETTLED_DIGITS = 6


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=TABLE_FILE, help="the .npy file to write (default: the package's)")
    args = parser.parse_args(argv)
    # The largest change shrinks by a steady factor, so the digits that have settled measure the progress.
    with tqdm(total=SETTLED_DIGITS, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}") as bar:
        for count, (table, change) in enumerate(sweeps(), 1):
            bar.set_postfix_str(f"sweep {count}, largest change {change:.1e}", refresh=False)
            bar.update(max(0, min(SETTLED_DIGITS, -np.log10(change)) - bar.n))
            if change < 10**-SETTLED_DIGITS:
                np.save(args.out, table)
                break
    opening = table[0, SCORES.index(0), SCORES.index(0), SHOP_NUMBER[FIRST_SHOP]]
    print(f"Wrote {args.out} after {count} sweeps. The opener's value is {opening:.6f}.")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
