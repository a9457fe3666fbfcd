"""A game at one moment: who is likely to win, and what each move is worth."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from engine.actions import Seat
from engine.dice import Dice
from engine.odds import flow
from engine.odds.solution import NEGLIGIBLE, Solution
from engine.odds.throws import Values, keeps_of
from engine.rules import buyers, swaps_for
from engine.shop import Swap
from engine.state import THROWS_PER_TURN, Phase, State


class MoveKind(StrEnum):
    HOLD = "hold"
    STAND = "stand"
    BUY = "buy"
    PASS = "pass"
    EXTRA_TURN = "extra_turn"
    DECLINE = "decline"


@dataclass(frozen=True, slots=True)
class Move:
    """A decision. `dice` are those held while the rest are thrown, and `swap` is what is bought."""

    kind: MoveKind
    dice: Dice = ()
    swap: Swap | None = None

    @classmethod
    def keeping(cls, kept: Dice, hand: Dice) -> "Move":
        return cls(MoveKind.STAND) if kept == hand else cls(MoveKind.HOLD, kept)

    def to_json(self) -> dict[str, Any]:
        held = {"dice": list(self.dice)} if self.kind is MoveKind.HOLD else {}
        return {"move": self.kind.value, **held, **(self.swap._asdict() if self.swap else {})}


Options = dict[Move, Values]
"""A player's moves, their best first, each with every seat's chance after it."""


def throws_left(state: State) -> int:
    return THROWS_PER_TURN - state.throws


def deciders(state: State) -> list[Seat]:
    """Who has a choice to make."""
    if state.phase is Phase.SHOP:
        return buyers(state) if state.claimant is None else [state.claimant]
    return [state.active] if state.phase is Phase.TURN and (state.hand or state.extra_turn_offered) else []


def options(solution: Solution, state: State, seat: Seat) -> Options:
    """The moves of one of the `deciders`. Of equally good ones, the plainest comes first."""
    moves: Options
    if state.away:
        moves = options(solution, flow.without_absent(state), state.present.index(seat))
        return {move: flow.by_seat(state, worth) for move, worth in moves.items()}
    if state.phase is Phase.SHOP:
        plan = solution.plan(state)
        moves = {Move(MoveKind.PASS): plan.unsold(state.hand)}
        moves |= {Move(MoveKind.BUY, swap=swap): plan.bought(state.hand, seat, swap) for swap in swaps_for(state, seat)}
    elif state.hand:
        holds, left = solution.plan(state).holds, throws_left(state)
        moves = {Move.keeping(kept, state.hand): holds.worth(kept, left) for kept in keeps_of(state.hand)}
    else:
        moves = {
            Move(MoveKind.EXTRA_TURN): solution.before_turn(state),
            Move(MoveKind.DECLINE): solution.before_turn(state, declined=True),
        }
    top = max(worth[seat] for worth in moves.values()) - NEGLIGIBLE
    return dict(sorted(moves.items(), key=lambda option: -min(option[1][seat], top)))


def best(moves: Options) -> tuple[Move, Values]:
    return next(iter(moves.items()))


def chances(solution: Solution, state: State) -> Values:
    """Each seat's expected share of the win if all play their best from here. The opening counts as level."""
    if state.phase is Phase.OPENING:
        return np.full(len(state.scores), 1 / len(state.scores))
    if state.phase is Phase.OVER:
        return flow.shares(state)
    choices = [best(options(solution, state, seat)) for seat in deciders(state)]
    if not choices:
        return flow.by_seat(state, solution.before_turn(flow.without_absent(state)))
    purchases = [worth for move, worth in choices if move.kind is MoveKind.BUY]
    return np.array(purchases).mean(axis=0) if purchases else choices[0][1]
