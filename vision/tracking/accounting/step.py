"""The one step from rest to rest: the best explanation is the answer, and a close second is a question."""

from dataclasses import dataclass, replace
from typing import Literal

from vision.events import Expectation, Values
from vision.tracking.accounting.account import GUESSED, Account, adopt, enter, inform, learn, unseen_ways
from vision.tracking.accounting.costs import COSTS
from vision.tracking.accounting.dice import IN_HAND, Dice, DieState, Followed, changed, in_state, values, without
from vision.tracking.accounting.hand import Hand, as_it_lies
from vision.tracking.accounting.weighing import Explanation, explain
from vision.tracking.rest import NEVER, SEEN_ROLLING, Rest, Way
from vision.tracking.thresholds import THRESHOLDS

_WAS_IT_A_THROW = ("hidden", "unseen", "set_down")
"""Doubts that only people can settle."""


@dataclass(frozen=True)
class Outcome:
    """An event, without the picture's reading."""

    kind: Literal["throw", "reread", "turned"]
    dice: Values
    kept: Values = ()
    doubt: str | None = None


def step(account: Account, rest: Rest, expect: Expectation) -> tuple[Account, list[Outcome]]:
    """Account for the dice at a rest. It may be the same rest as before, later or with another expectation."""
    account = inform(account, expect, rest.t)
    outcomes: list[Outcome] = []
    if _came_and_went(account, rest):
        account = account.settled_on(account.latest)
    best, hand = _weigh(account, rest)
    if best.lost and (taken := _throw_picked_up(account, rest)):
        # Thrown dice are being picked up, so nothing more will be learnt of their throw, or of a die that never showed.
        account, outcomes = _report(account, *taken)
        best, hand = _weigh(account, rest)
    elif best.lost and not any(die.seen.arrival.way is Way.ROLLED for die in in_state(best.dice, DieState.THROWN)):
        # Part of what seemed a throw has been picked up, and nothing speaks for the rest of it.
        account = account.settled_on(changed(best.dice, DieState.THROWN, DieState.LAID))
        best, hand = _weigh(account, replace(rest, departures=()))

    departures = (*account.departures, *rest.departures)
    account = replace(account, latest=best.dice, departures=departures, arranged=account.arranged or best.moved)
    if _were_entered(account, best.dice, rest.t):
        return replace(enter(account, account.hand, rest.t), awaited=()), outcomes
    if not rest.settled:
        return account, outcomes
    if all(_is_plain(die, rest.t) for die in best.dice):
        account = account.settled_on(best.dice)
    if hand:
        account, more = _report(account, best.dice, hand, rest.t) if rest.t >= due_at(account, hand) else (account, [])
    else:
        account, more = _handled(account, rest)
    return account, outcomes + more


def next_step_at(account: Account, t: float) -> float | None:
    """When, after `t`, time alone may change what the dice amount to."""
    hand = account.throw_in(account.latest)
    times = [due_at(account, hand), hand.t + THRESHOLDS.missing_seconds] if hand else []
    if account.latest != account.dice:  # Dice that were moved become plain by lying there.
        times.append(max((die.seen.arrival.t for die in account.latest), default=t) + THRESHOLDS.throw_seconds + 0.01)
    return min((at for at in times if at > t), default=None)


def due_at(account: Account, hand: Hand) -> float:
    """When to report the throw. One that lacks dice waits for them, and for ever if they have plainly been dropped."""
    if not hand.missing:
        wait = THRESHOLDS.missing_seconds if unseen_ways(hand.thrown) else THRESHOLDS.change_seconds
        return hand.t + wait * hand.may_change
    if hand.doubt == "held":
        return hand.t + THRESHOLDS.missing_seconds
    stacked = hand.missing == 1 and (hand.doubt == "covered" or in_state(hand.kept, DieState.KNOCKED))
    if stacked or (len(hand.values) == account.count and not in_state(hand.kept, *IN_HAND)):
        return hand.t + (THRESHOLDS.ask_seconds if hand.missing == 1 else THRESHOLDS.missing_seconds)
    return -NEVER


def _came_and_went(account: Account, rest: Rest) -> bool:
    """Whether a die that came since the last clear rest has gone, or may have. A doubtful glimpse is forgotten."""
    gone = {departure.number for departure in rest.departures} | {seen.number for seen in rest.dice if seen.hidden}
    gone -= {die.seen.number for die in account.dice}
    return any(
        die.seen.number in gone and (die.state is DieState.THROWN or not die.seen.doubt) for die in account.latest
    )


def _throw_picked_up(account: Account, rest: Rest) -> tuple[Dice, Hand, float] | None:
    """The dice, their throw and its last moment, if some of a throw that is worth a report have left at this rest."""
    dice, hand = account.latest, account.throw_in(account.latest)
    thrown = {die.seen.number for die in hand.thrown} if hand else ()
    taken_at = min((gone.t for gone in rest.departures if gone.number in thrown), default=None)
    if not hand or taken_at is None:
        return None
    # Dice that are only found now may have lain there already, hidden by the hand.
    newest = max(die.seen.number for die in dice)
    if hand.missing and (found := [seen for seen in rest.dice if seen.number > newest and seen.arrival.t < taken_at]):
        lying = [die.seen for die in dice if die.state is not DieState.AWAY]
        best, hand = _weigh(account, replace(rest, dice=(*lying, *found), departures=()))
        dice = best.dice
    return (dice, hand, taken_at - 0.01) if hand and _is_enough(hand, account.count) else None


def _is_enough(hand: Hand, count: int) -> bool:
    """Whether a throw is worth a report as it is. One die may be lacking, unless the rest may all have been laid."""
    may_be_laid = bool(in_state(hand.thrown, DieState.LAID) and unseen_ways(hand.thrown))
    return len(hand.values) >= count - (count > 2 and not may_be_laid)


def _were_entered(account: Account, dice: Dice, t: float) -> bool:
    """Whether the new dice are just those that people have entered already, with none picked up since."""
    if not account.awaited or t - account.thrown_at > THRESHOLDS.entered_seconds:
        return False
    new = values(in_state(dice, DieState.THROWN, DieState.LAID))
    absent = values(die for die in in_state(dice, DieState.AWAY) if die.t <= account.thrown_at)
    return new == account.awaited and not without(new, absent)


def _is_plain(die: Followed, t: float) -> bool:
    """Whether no later rest could give the die another meaning."""
    if die.state is DieState.AWAY:
        return True
    lain = t - die.seen.arrival.t > THRESHOLDS.throw_seconds
    return lain and not die.seen.hidden and die.state not in (DieState.THROWN, DieState.LAID)


def _weigh(account: Account, rest: Rest) -> tuple[Explanation, Hand | None]:
    """The best explanation and its throw. If a close second gives another hand, the throw is in doubt."""
    rest = replace(rest, departures=(*account.departures, *rest.departures))
    all_anew = account.expect.all_anew and (bool(rest.departures) or not account.lacks_dice(account.latest))
    explanations = explain(
        account.dice,
        rest,
        account.count,
        account.habits,
        thrown_at=account.thrown_at,
        all_anew=all_anew,
        held=account.expect.held,
    )
    close = [one for one in explanations if one.cost < explanations[0].cost + COSTS.close]
    hands = [account.throw_in(one.dice) for one in close]
    whole = [index for index, hand in enumerate(hands) if hand and not hand.missing]
    index = whole[0] if whole else 0
    best, hand = close[index], hands[index]
    if not hand:
        return best, None
    if None in hands:
        doubt = _no_roll_doubt(hand)
    elif any(other and other.missing == hand.missing and other.values != hand.values for other in hands):
        doubt = "knocked"
    elif index:
        doubt = "unclear"
    else:
        return best, hand
    dice = tuple(replace(die, doubt=die.doubt or doubt) if die in hand.thrown else die for die in best.dice)
    return replace(best, dice=dice), account.throw_in(dice)


def _no_roll_doubt(hand: Hand) -> str:
    return "unseen" if any(die.seen.arrival.way in (Way.UNSEEN, *SEEN_ROLLING) for die in hand.thrown) else "hidden"


def _report(account: Account, dice: Dice, hand: Hand, t: float) -> tuple[Account, list[Outcome]]:
    """The throw's dice become the hand."""
    if len(hand.values) < account.count:  # One lies under another or under a hand, and may show anything.
        hand = replace(hand, doubt="covered", kept=(*hand.kept, Followed(DieState.AWAY, hand.thrown[0].value, t=t)))
    chosen = (*hand.thrown, *hand.kept)
    late = account.lacks_dice(dice)
    spare = DieState.LAID if hand.doubt == "too_many" else DieState.IDLE
    counted = [die if die.state in (DieState.KNOCKED, DieState.AWAY) else die.put(DieState.COUNTED) for die in chosen]
    counted = [die if index < len(hand.thrown) else replace(die, doubt=None) for index, die in enumerate(counted)]
    others = [
        die.put(DieState.IDLE if die.state is DieState.IDLE else spare)
        for die in dice
        if die not in chosen and die.state is not DieState.AWAY
    ]
    account = replace(
        account.with_hand(hand.values).settled_on((*counted, *others)),
        thrown_at=t,
        awaited=(),
        ways=unseen_ways(hand.thrown),
        question=hand.doubt,
        passed_over=tuple(die for die in in_state(dice, DieState.AWAY) if die not in chosen),
        arranged=False,
    )
    if not hand.doubt:
        account = learn(account, account.ways, thrown=True)
    if late and len(hand.thrown) < account.count:
        in_doubt = hand.doubt in GUESSED or any(die.seen.doubt for die in hand.thrown)
        return account, [Outcome("turned" if in_doubt else "reread", hand.values)]
    kept = () if account.expect.all_anew else values(hand.kept)
    return account, [Outcome("throw", hand.values, kept, hand.doubt)]


def _handled(account: Account, rest: Rest) -> tuple[Account, list[Outcome]]:
    """With nothing thrown, the dice may still have been nudged flat or turned."""
    lying = as_it_lies(account.latest, account.count, account.thrown_at)
    if not account.hand and not account.expect.all_anew and (hand := account.expect.hand or (lying and values(lying))):
        return adopt(account, hand, rest.t, (), spare=DieState.IDLE), []
    if not lying or not account.hand:
        return account, []
    hand, question = values(lying), account.question
    if question and question not in _WAS_IT_A_THROW and _answers(account, lying):
        account = adopt(account, hand, rest.t, (), spare=DieState.IDLE)
        return account, [Outcome("reread", hand)]
    left_alone = not rest.hand_at_dice or all(rest.t - die.t > THRESHOLDS.throw_seconds for die in lying)
    if hand != account.told and left_alone and (question or not account.expect.all_anew):
        return replace(account, told=hand), [Outcome("turned", hand)]
    return account, []


def _answers(account: Account, lying: Dice) -> bool:
    """Whether the dice now show the answer: the one in doubt was moved or reads surely, or the odd one has gone."""
    if account.question in GUESSED and in_state(lying, DieState.AWAY):
        return False
    if account.question == "knocked":
        return not in_state(lying, DieState.KNOCKED) and any(die.t > account.thrown_at for die in lying)
    if account.question == "kept":
        return any(die.t > account.thrown_at for die in lying)
    return not any(die.doubt for die in lying)
