"""A game looked back on: what each decision cost, and what was left to luck."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.actions import Buy, Cancel, Decline, Pass, Seat, Stand, Throw
from engine.dice import common, includes
from engine.game.history import Step
from engine.odds.advice import Move, MoveKind, Options, best, chances, deciders, options
from engine.odds.solution import Solution
from engine.odds.throws import Values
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

    @property
    def cost(self) -> float:
        return max(0.0, -float(self.effect[self.seat]))

    @property
    def turn(self) -> int:
        """The number of the turn, as on the score sheet."""
        return _turns_scored(self.state) + 1


@dataclass(frozen=True, slots=True)
class Review:
    chances: list[Values]
    """Each seat's chance once the opening is settled, then after each turn."""
    decisions: list[Decision]
    choice: Values
    """By seat: what all the decisions, its own and the others', did to its chance."""
    luck: Values
    """By seat: the rest of the way from an even chance to the result. The opening is part of it."""


def review(solution: Solution, steps: Iterable[Step]) -> Review:
    """Judge a game from its steps, in order and starting with the first."""
    remaining = iter(steps)
    state = next(remaining).state
    even = chances(solution, state)
    line: list[Values] = []
    decisions: list[Decision] = []
    for step in remaining:
        decisions += _decisions(solution, step)
        state = step.state
        turns = _turns_scored(state)
        # A game can also end by a declined extra turn, after its last turn was scored.
        if state.phase is Phase.OVER or (state.phase is Phase.TURN and len(line) == turns):
            line[turns:] = [chances(solution, state)]
    choice = sum((decision.effect for decision in decisions), 0 * even)
    return Review(line, decisions, choice, chances(solution, state) - even - choice)


def _turns_scored(state: State) -> int:
    return state.last_turn.number if state.last_turn else 0


def _decisions(solution: Solution, step: Step) -> Iterator[Decision]:
    state = step.before.state
    for seat in _who_decided(step):
        moves = options(solution, state, seat)
        played = _played(step, moves)
        better, worth = best(moves)
        yield Decision(state, seat, played, better, moves[played] - worth)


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
            alike = common(before.hand, action.dice)
            known = (before.held or None) if action.kept is None else common(action.kept, before.hand)
            if known is not None and Move(MoveKind.HOLD, known) in moves:
                return Move(MoveKind.HOLD, known)
            # The dice were typed in with no word of what was kept: assume the best hold that fits them.
            return next(move for move in moves if move.kind is MoveKind.HOLD and includes(alike, move.dice))
    return Move(MoveKind.PASS)
