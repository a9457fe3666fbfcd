"""The solved table, read from the package's data when it is first needed."""

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine import Refusal

if TYPE_CHECKING:
    from engine.odds.solution import Solution

TABLE_FILE = Path(__file__).parents[2] / "data" / "odds.npy"

_loading = threading.Lock()


def solution() -> "Solution":
    """The one solution that all threads share. Raises `Refusal` if the file is missing or damaged."""
    with _loading:
        return _shared()


@cache
def _shared() -> "Solution":
    from engine.odds import flow

    for shop in flow.SHOPS:  # Now, so that no later hint has to wait for it.
        flow.offer(shop)
    return load()


def load(file: Path = TABLE_FILE, plans_kept: int = 8) -> "Solution":
    import numpy as np

    from engine.odds.solution import Solution

    try:
        return Solution(np.load(file), plans_kept)
    except (OSError, ValueError, EOFError) as error:
        message = f"{file}: cannot read the table of odds ({error}). Install pi-table again."
        raise Refusal("odds_unreadable", message) from None
