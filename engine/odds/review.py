"""A game looked back on: what each decision cost, and what was left to luck."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.actions import Buy, Cancel, Decline, Pass, Seat, Seating, Stand, Throw
from engine.dice import Dice, common, includes
from engine.game.history import Step
from engine.odds.advice import Move, MoveKind, Options, best, chances, deciders, options
from engine.odds.solution import Solution
from engine.odds.throws import Values
from engine.rules import kept_in
from engine.shop import Swap
from engine.state import Phase, State


@dataclass(frozen=True, slots=True)
class Decision:
    state: State
    """The game as the player saw it."""
    seat: Seat
    played: Move
    best: Move
    effect: Values
    """What playing that instead of the best move did to each seat's chance."""
    chance: float
    """The player's own chance after the best move."""
    assumed: bool
    """Whether nobody said what was held, so that `played` is the best hold that fits the dice."""

    @property
    def cost(self) -> float:
        return max(0.0, -float(self.effect[self.seat]))

    @property
    def turn(self) -> int:
        """The number of the turn in the whole game."""
        return _turns_scored(self.state) + 1


@dataclass(frozen=True, slots=True)
class Review:
    chances: list[Values]
    """Each seat's chance once the opening is settled, then after each turn."""
    decisions: list[Decision]
    choice: Values
    """By seat: what all the decisions, its own and the others', did to its chance."""
    luck: Values
    """By seat: the rest of the way from an even chance to the result. The opening is part of it.

    What somebody's coming or going did to the chances is neither luck nor choice, and is left out of both.
    """


def review(solution: Solution, steps: Iterable[Step]) -> Review:
    """Judge a game from its steps, in order and starting with the first."""
    remaining = iter(steps)
    state = next(remaining).state
    even = chances(solution, state)
    line: list[Values] = []
    decisions: list[Decision] = []
    reseated: list[Values] = []
    for step in remaining:
        decisions += _decisions(solution, step)
        if isinstance(step.action, Seating):
            reseated += [chances(solution, step.state), -chances(solution, state)]
        state = step.state
        turns = _turns_scored(state)
        # A game can also end by a declined extra turn or by a player leaving, after its last turn was scored.
        if state.phase is Phase.OVER or (state.phase is Phase.TURN and len(line) == turns):
            line[turns:] = [chances(solution, state)]

    def total(parts: Iterable[Values]) -> Values:
        """Their sum, with a place for each seat that the game ended with."""
        values = np.zeros(len(state.scores))
        for part in parts:
            values[: len(part)] += part
        return values

    choice = total(decision.effect for decision in decisions)
    luck = chances(solution, state) - total([even, choice, *reseated])
    return Review([total([point]) for point in line], decisions, choice, luck)


def _turns_scored(state: State) -> int:
    return state.last_turn.number if state.last_turn else 0


def _decisions(solution: Solution, step: Step) -> Iterator[Decision]:
    state = step.before.state
    for seat in _who_decided(step):
        moves = options(solution, state, seat)
        assumed = isinstance(step.action, Throw) and bool(state.hand) and _known_hold(state, step.action) is None
        played = _played(step, moves)
        better, worth = best(moves)
        yield Decision(state, seat, played, better, moves[played] - worth, float(worth[seat]), assumed)


def _who_decided(step: Step) -> list[Seat]:
    if isinstance(step.action, Buy):  # Whoever lost the race to the buzzer is not to blame.
        return [step.action.player]
    return deciders(step.before.state) if isinstance(step.action, Throw | Stand | Decline | Pass | Cancel) else []


def _played(step: Step, moves: Options) -> Move:
    action, before = step.action, step.before.state
    match action:
        case Buy():
            return Move(MoveKind.BUY, swap=Swap(action.take, action.give))
        case Stand():
            return Move(MoveKind.STAND)
        case Decline():
            return Move(MoveKind.DECLINE)
        case Throw() if not before.hand:
            return Move(MoveKind.EXTRA_TURN)
        case Throw():
            if (known := _known_hold(before, action)) is not None:
                return Move(MoveKind.HOLD, known)
            alike = common(before.hand, action.dice)
            return next(move for move in moves if move.kind is MoveKind.HOLD and includes(alike, move.dice))
    return Move(MoveKind.PASS)


def _known_hold(before: State, throw: Throw) -> Dice | None:
    """None if the dice were typed in with no word of what was kept."""
    kept = kept_in(before, throw)
    return None if kept == before.hand or (throw.kept is None and not kept) else kept
