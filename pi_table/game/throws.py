"""The latest throws as screens are told them, and the fixes that each is offered."""

from itertools import islice
from typing import Any

from engine.actions import Source, Throw
from engine.game import Game
from engine.game.history import Step
from engine.rules import kept_in
from engine.state import Phase
from pi_table.game.handover import next_player

RECENT_THROWS = 6
THROWS_SEARCHED = 60
"""For those of people: a few rounds, even at a table of five computers."""


def recent_throws(game: Game) -> list[dict[str, Any]]:
    return [_throw_to_json(step, throw) for step, throw in islice(game.latest.throws(), RECENT_THROWS)]


def fixable_throws(game: Game) -> list[dict[str, Any]]:
    """People's latest throws, however many a computer has made since.

    `next` is whom a throw can be handed to. It can be retracted unless its turn would be left with no throw at all.
    """
    found: list[dict[str, Any]] = []
    thrown_again = True
    for step, throw in islice(game.latest.throws(), THROWS_SEARCHED):
        if throw.by is not Source.COMPUTER:
            rethrow = bool(step.before.state.hand)
            offers = {"next": next_player(step), "retract": (rethrow or thrown_again) and not game.handed}
            found.append(_throw_to_json(step, throw) | offers)
            thrown_again = rethrow
        if len(found) == RECENT_THROWS:
            break
    return found


def _throw_to_json(step: Step, throw: Throw) -> dict[str, Any]:
    before = step.before.state
    return {
        "number": step.state.throw_count,
        "seat": before.active,
        "round": before.round,
        "throw": 0 if before.phase is Phase.OPENING else before.throws + 1,
        "dice": list(throw.dice),
        "kept": list(kept_in(before, throw)),
        "by": throw.by,
    }
