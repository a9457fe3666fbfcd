"""Ways to play, from perfect to naive. Each picks a move for one of `advice.deciders`; none throws any dice."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.actions import Seat, Strength
from engine.odds.advice import Move, MoveKind, best, options, throws_left
from engine.odds.flow import ENDING_OF_HAND, HIGHEST_SCORE, POINTS, without_absent
from engine.odds.solution import Solution
from engine.odds.throws import HoldPlan
from engine.rules import swaps_for
from engine.scoring import points
from engine.shop import price
from engine.state import TARGET, Phase, State

Player = Callable[[Solution, State, Seat], Move]

OBVIOUS_GAIN = 0.03
"""The gain in win chance from which the medium player notices a purchase."""
TARGET_BONUS = 6
"""How many points of distance the simpler players would risk to land exactly on the target."""

_HAND_POINTS = POINTS[ENDING_OF_HAND][:, None].astype(float)


def strong(solution: Solution, state: State, seat: Seat) -> Move:
    """Always the best move."""
    if state.phase is Phase.TURN and state.hand:
        return _keep(solution.plan(without_absent(state)).holds, state)
    return best(options(solution, state, seat))[0]


def medium(solution: Solution, state: State, seat: Seat) -> Move:
    """Throws for the target with no thought of the shop or the other scores, and buys when the gain is obvious."""
    if state.phase is Phase.SHOP:
        moves = options(solution, state, seat)
        move, worth = best(moves)
        return move if worth[seat] - moves[Move(MoveKind.PASS)][seat] >= OBVIOUS_GAIN else Move(MoveKind.PASS)
    if state.hand:
        return _keep(_nearest_target(min(state.scores[seat], HIGHEST_SCORE)), state)
    return strong(solution, state, seat)


def easy(solution: Solution, state: State, seat: Seat) -> Move:
    """Stands on the first hand that brings the target nearer, and buys only to come down to it."""
    score = state.scores[seat]
    if state.phase is Phase.SHOP:
        swap = next((swap for swap in swaps_for(state, seat) if score - price(swap.take) == TARGET), None)
        return Move(MoveKind.BUY, swap=swap) if swap else Move(MoveKind.PASS)
    if not state.hand:
        return Move(MoveKind.EXTRA_TURN if score < TARGET else MoveKind.DECLINE)
    if abs(TARGET - score - points(state.hand)) < abs(TARGET - score):
        return Move(MoveKind.STAND)
    return _keep(_nearest_target(min(score, HIGHEST_SCORE)), state)


def greedy(solution: Solution, state: State, seat: Seat) -> Move:
    """The yardstick: the most points from each turn, wherever they lead, and never a purchase."""
    if state.phase is Phase.SHOP:
        return Move(MoveKind.PASS)
    return _keep(most_points(), state) if state.hand else Move(MoveKind.EXTRA_TURN)


PLAYERS: dict[Strength, Player] = {Strength.EASY: easy, Strength.MEDIUM: medium, Strength.STRONG: strong}


@cache
def most_points() -> HoldPlan:
    return HoldPlan(_HAND_POINTS, 0)


@cache
def _nearest_target(score: int) -> HoldPlan:
    distances = np.abs(TARGET - score - _HAND_POINTS)
    return HoldPlan(TARGET_BONUS * (distances == 0) - distances, 0)


def _keep(plan: HoldPlan, state: State) -> Move:
    return Move.keeping(plan.best(state.hand, throws_left(state)), state.hand)
