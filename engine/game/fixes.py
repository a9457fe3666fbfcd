"""Rewriting the history: a misread throw, one that was none, and one that was the next player's."""

from dataclasses import replace

from engine.actions import Action, Cancel, Claim, Correct, Decline, Hold, Pass, Source, Stand, Throw
from engine.dice import Dice, common, includes
from engine.errors import IllegalAction
from engine.game.history import Step
from engine.rules import apply
from engine.state import Phase, State

_FREE_ALL = Hold((), by=Source.TABLE)


def correct(latest: Step, correction: Correct) -> Step:
    """The history with one throw read anew."""
    misread, throw = find_throw(latest, correction.throw)
    kept = throw.kept and common(throw.kept, correction.dice)
    step = _rethrow(misread.before, replace(throw, dice=correction.dice, kept=kept))
    later = latest.since(misread)
    if misread.state.throw_count == latest.state.throw_count:
        # The players are still at this hand, so the shop can be offered again instead of replayed.
        later = [old for old in later if isinstance(old.action, Hold | Stand)]
    for old in later:
        try:
            step = _replay(step, old)
        except IllegalAction as cause:
            message = f"What was played after that throw would no longer be legal: {cause.message}"
            raise IllegalAction("later_illegal", message, cause=cause.to_json()) from None
    return step


def retract(latest: Step) -> Step:
    """The history up to the latest throw, without it."""
    return find_throw(latest, None)[0].before


def hand_over(latest: Step) -> tuple[Step, list[Throw]]:
    """The history in which the player stopped before a throw, and the throws that then belong to the next player.

    That throw is the latest of the turn in which all five dice were seen to be thrown, or else the latest of all.
    """
    doubtful = []
    for step, throw in latest.throws():
        if could_have_stopped(step.before.state):
            doubtful.append((step.before, throw))
        if not step.before.state.hand:
            break
    if not doubtful:
        raise IllegalAction("no_rethrow", "The latest throw began a turn, so it cannot be the next player's.")
    first = next((index for index, (_, throw) in enumerate(doubtful) if throw.kept == ()), 0)
    before = doubtful[first][0]
    return before.then(Stand() if before.state.hand else Decline()), [throw for _, throw in doubtful[first::-1]]


def could_have_stopped(state: State) -> bool:
    """Whether the active player may leave the next throw to the next player."""
    return bool(state.hand) or state.extra_turn_offered


def next_thrower(state: State) -> State:
    """The state in which somebody's first throw is due, if nobody buys and no extra turn is taken."""
    if state.phase is Phase.SHOP:
        state = apply(state, Pass())
    return apply(state, Decline()) if state.extra_turn_offered else state


def find_throw(latest: Step, number: int | None) -> tuple[Step, Throw]:
    """The game's throw of that number, or its latest."""
    count = latest.state.throw_count
    if count == 0:
        raise IllegalAction("no_throw", "Nothing has been thrown yet.")
    if number is not None and number > count:
        raise IllegalAction("no_such_throw", f"There is no throw {number}: the latest is throw {count}.")
    return next(found for found in latest.throws() if number in (None, found[0].state.throw_count))


def _rethrow(step: Step, throw: Throw) -> Step:
    """A throw on a fixed history, dropping a hold that it does not fit."""
    held: Dice = step.state.held
    return (step if includes(throw.dice, held) or throw.kept is not None else step.then(_FREE_ALL)).then(throw)


def _replay(step: Step, old: Step) -> Step:
    """Play an old move on a fixed history. Moves that scored nothing give way; throws and purchases never do."""
    action: Action = old.action
    if isinstance(action, Throw):
        return _rethrow(_reach_thrower(step, old.before.state), action)
    try:
        return step.then(action)
    except IllegalAction:
        if isinstance(action, Hold):
            return step.then(_FREE_ALL)
        if isinstance(action, Claim | Cancel | Pass | Decline):
            return step
        raise


def _reach_thrower(step: Step, then: State) -> Step:
    """Close a window or an extra turn that only the correction opened, so that a throw stays with its thrower."""
    if step.state.phase is Phase.SHOP:
        step = step.then(Pass())
    if step.state.extra_turn_offered and not then.extra_turn_offered:
        step = step.then(Decline(by=Source.TABLE))
    now = step.state
    if now.phase is not Phase.OVER and (now.phase, now.active, now.round) != (then.phase, then.active, then.round):
        name = then.players[then.active]
        raise IllegalAction("out_of_turn", f"{name} would have thrown out of turn.", name=name)
    return step
