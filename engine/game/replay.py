"""Playing again, on a history that a fix has changed, the moves that came after the change."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from engine.actions import Action, Buy, Cancel, Claim, Decline, Hold, Pass, Seating, Source, Stand, Throw
from engine.dice import includes
from engine.errors import IllegalAction
from engine.game.history import Step
from engine.state import Phase, State

_FREE_ALL = Hold((), by=Source.TABLE)


def replay_strictly(step: Step, later: Sequence[Step]) -> Step:
    """Moves that scored nothing give way. A throw or a purchase that no longer fits raises `IllegalAction`."""
    for old in later:
        if isinstance(old.action, Throw):
            step = throw_again(_reach_thrower(step, old.before.state), old.action)
        elif isinstance(old.action, Seating):
            step = _close_shop(step).then(old.action)
        elif isinstance(old.action, Buy | Stand):
            step = step.then(old.action)
        else:
            step = _if_it_fits(step, old.action)
    return step


def replay_what_fits(step: Step, later: Sequence[Step], changed: Mapping[Step, Action]) -> Step:
    """Play the later moves, or what `changed` has in their place. Only a person's throw never gives way.

    A purchase that no longer fits is refunded, and a computer whose turn has not come yet will play it again.
    """
    throws = [index for index, old in enumerate(later) if isinstance(old.action, Throw)]
    last_throw = max(throws, default=-1)
    last_by_person = max((index for index in throws if later[index].action.by is not Source.COMPUTER), default=-1)
    for index, old in enumerate(later):
        action, then = changed.get(old, old.action), old.before.state
        if step.state.phase is Phase.OVER:
            break
        if isinstance(action, Throw):
            if index > last_by_person and _turn_of(_close_shop(step).state) != _turn_of(then):
                return _seat_again(step, [rest.action for rest in later[index:]])
            if not then.hand:  # A false throw may have been all that ended the turn before.
                step = _if_it_fits(step, Stand(by=Source.TABLE))
            step = _reach_thrower(step, then)
            if step.state.phase is not Phase.OVER:
                step = throw_again(step, action)
        elif isinstance(action, Seating):
            step = _close_shop(step).then(action)
        elif not (isinstance(action, Claim | Cancel | Pass) and index > last_throw and step.state.hand != then.hand):
            step = _if_it_fits(step, action)  # The latest hand, if it has changed, is offered in the shop again.
    return step


def replay_for_next_player(step: Step, moves: Sequence[Action]) -> tuple[Step, tuple[Action, ...]]:
    """Play moves for whoever's turn it is. Gives also those that must wait, because a window has opened."""
    for index, move in enumerate(moves):
        state = step.state
        if state.phase is Phase.OVER:
            break
        if state.phase is Phase.SHOP and not isinstance(move, Buy | Pass):
            return step, tuple(moves[index:])
        if not isinstance(move, Throw):
            step = _if_it_fits(step, move)
        elif (move.by is Source.COMPUTER) == bool(state.setup.strength(state.active)):
            step = throw_again(step, move)
        else:
            return _seat_again(step, moves[index:]), ()
    return step, ()


def throw_again(step: Step, throw: Throw) -> Step:
    """A throw on a changed history, dropping a hold that it does not fit."""
    fits = includes(throw.dice, step.state.held) or throw.kept is not None
    return (step if fits else step.then(_FREE_ALL)).then(throw)


def _if_it_fits(step: Step, move: Action) -> Step:
    if isinstance(move, Buy) and not move.automatic and step.state.phase is Phase.TURN:
        with suppress(IllegalAction):  # People bought on this hand, so it stood, though it is a throw short now.
            return step.then(Stand(by=Source.TABLE)).then(move)
    with suppress(IllegalAction):
        return step.then(move)
    return step.then(_FREE_ALL) if isinstance(move, Hold) and step.state.held else step


def _seat_again(step: Step, dropped: Sequence[Action]) -> Step:
    """Whatever else is dropped, those who came or went have still done so."""
    for move in dropped:
        if isinstance(move, Seating):
            step = _if_it_fits(_close_shop(step), move)
    return step


def _close_shop(step: Step) -> Step:
    return step.then(Pass()) if step.state.phase is Phase.SHOP else step


def _turn_of(state: State) -> tuple[Phase, int, int]:
    return state.phase, state.active, state.round


def _reach_thrower(step: Step, then: State) -> Step:
    """Close a window or an extra turn that only the fix opened, so that a throw stays with its thrower."""
    step = _close_shop(step)
    if step.state.extra_turn_offered and not then.extra_turn_offered:
        step = step.then(Decline(by=Source.TABLE))
    if step.state.phase is not Phase.OVER and _turn_of(step.state) != _turn_of(then):
        name = then.players[then.active]
        raise IllegalAction("out_of_turn", f"{name} would have thrown out of turn.", name=name)
    return step
