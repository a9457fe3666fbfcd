"""Plays a tracker's log through the accounting again, with no pictures."""

from collections.abc import Iterable, Iterator
from typing import Any

from vision.events import Expectation
from vision.tracking.accounting.account import Account
from vision.tracking.accounting.step import Outcome, step
from vision.tracking.rest import Rest


def replay(log: Iterable[dict[str, Any]], count: int = 5) -> Iterator[Outcome]:
    """What is decided on the entries of `Tracker.log`."""
    account = Account(count)
    for entry in log:
        account, outcomes = step(account, Rest.from_json(entry["rest"]), Expectation.from_json(entry["expect"]))
        yield from outcomes
