"""The table's part in a handover: whom to offer it to, and the throws that it must play or ask about."""

from dataclasses import replace

from engine.actions import Handover, Seat, Source, Stand, Throw
from engine.dice import common
from engine.game import Game, left_to_the_table
from engine.game.fixes import could_have_stopped, latest_rethrows, next_thrower
from engine.game.history import Step
from engine.state import THROWS_PER_TURN, Phase
from pi_table.game.waiting import Waiting


def next_player(throw: Step) -> Seat | None:
    """The person whose throw this could really have been."""
    before = throw.before.state
    if throw.action.by is Source.COMPUTER or not could_have_stopped(before):
        return None
    following = next_thrower(before)
    plays = following.phase is Phase.TURN and following.active != before.active
    return following.active if plays and not before.setup.strength(following.active) else None


def throw_to_take_over(game: Game, seat: Seat) -> int | None:
    """The number of the throw in the latest turn that is the likeliest to have been this player's first."""

    def likeness(found: tuple[Step, Throw]) -> int:
        step, throw = found
        return -1 if throw.kept == () else len(common(throw.dice, step.before.state.hand))

    possible = [found for found in latest_rethrows(game.latest) if not found[1].kept and next_player(found[0]) == seat]
    return min(possible, key=likeness)[0].state.throw_count if possible else None


def throws_to_wait(game: Game, handover: Handover, *, early: bool) -> list[Waiting]:
    """The throws that the engine leaves to the table. One with the last player's dice in it is put in question."""
    waiting: list[Waiting] = []
    borrowed = None
    for move in left_to_the_table(game, handover):
        if isinstance(move, Throw):
            borrowed = common(move.kept or (), move.dice if borrowed is None else borrowed)
            kept = (None if borrowed else move.kept) if waiting else ()
            seen = move.by is Source.CAMERA and not borrowed
            doubt = "own_dice" if borrowed else None
            waiting.append(Waiting(move.dice, kept, doubt, early=early, handed_over=True, seen=seen))
        elif isinstance(move, Stand) and handover.throw:
            waiting[-1] = replace(waiting[-1], stands=True)
    return waiting


def undos_needed(game: Game) -> int:
    """How many `undo` actions take back the latest thing that a person did.

    A handover with no `throw` is followed in the record by the throws that it moved, and they go with it.
    """
    throws = 0
    while isinstance(game.cause, Throw) and game.undone and throws < THROWS_PER_TURN:
        game, throws = game.undone, throws + 1
    if isinstance(game.cause, Handover) and not game.cause.throw and game.undone:
        moved = sum(isinstance(move, Throw) for move in left_to_the_table(game.undone, game.cause))
        if throws <= moved:
            return throws + 1
    return 1
