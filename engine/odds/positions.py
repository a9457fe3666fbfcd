"""Positions that people ask about: two players, default rules, checked before they are valued."""

from dataclasses import replace

from engine.actions import Seat
from engine.dice import FACES, Dice, ascending, spell
from engine.odds import flow
from engine.rules import is_bust
from engine.state import TARGET, Phase, State


class ImpossiblePosition(ValueError):
    """No game comes to this. The message says why."""


def turn_start(own: int, other: int, shop: Dice, seat: Seat) -> State:
    """The game in which the player in `seat`, with the score `own`, is about to throw."""
    if not set(shop) <= set(FACES):
        raise ImpossiblePosition(f"The shop cannot be {spell(shop)}: a die shows {FACES[0]} to {FACES[-1]}.")
    if ascending(shop) not in flow.SHOPS:
        raise ImpossiblePosition(f"The shop cannot be {spell(shop)}: its three dice must differ.")
    for score in (own, other):
        if is_bust(score, flow.SOLVED_RULES.bust_at):
            raise ImpossiblePosition(f"At a score of {score} the game is over: going past {flow.SCORES[0]} loses.")
    if not flow.throws_on(own):
        cause = "a player on it does not throw, and wins when the round ends"
        raise ImpossiblePosition(f"Nobody starts a turn on {own}: {cause}.")
    state = flow.position((other, own) if seat else (own, other), seat, ascending(shop))
    if seat == 0 and flow.passed_on(replace(state, active=1)).phase is Phase.OVER:
        # No round starts like this, but seat 1 can buy down to the target and leave seat 0 a poker, and a turn more.
        lowest = flow.SCORES[0] + min(ending.points for ending in flow.ENDINGS if ending.extra_turn)
        if own < lowest:
            cause = f"with seat 1 on {TARGET}, seat 0 throws only after a poker, which leaves it {lowest} or more"
            raise ImpossiblePosition(f"This position cannot arise: {cause}.")
        return replace(state, extra_turn=True)
    return state
