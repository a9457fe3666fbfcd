"""All that the tracker believes between two rests, and how people's word changes it."""

from dataclasses import dataclass, field, replace

from vision.events import Expectation, Feedback, Values
from vision.tracking.accounting.dice import IN_HAND, Dice, DieState, Followed, changed, in_state, values, without
from vision.tracking.accounting.hand import Hand, throw_in
from vision.tracking.accounting.weighing import Habits
from vision.tracking.rest import NEVER, SEEN_ROLLING, Departure, Way
from vision.tracking.thresholds import THRESHOLDS

GUESSED = ("which_kept", "held", "covered")
"""Doubts about dice that were not seen, which their coming settles."""

_ONE_HABIT = (Way.CUPPED, Way.HEAPED)


@dataclass(frozen=True)
class Account:
    count: int
    """How many dice are in play."""
    dice: Dice = ()
    """As they lay when they were last settled. Each rest is weighed against these, so a later one can overrule it."""
    departures: tuple[Departure, ...] = ()
    """Since then."""
    latest: Dice = ()
    """As they seem to lie now, though some may be hidden or in doubt."""
    hand: Values = ()
    earlier: tuple[Values, ...] = ()
    """The hands before this one, to which an undo may go back."""
    told: Values = ()
    """The dice of the last event."""
    thrown_at: float = NEVER
    """When the last throw was counted."""
    awaited: Values = ()
    """Those of its dice that people have entered, and the camera has not seen yet."""
    ways: frozenset[Way] = frozenset()
    """How its dice came, if none was seen to roll."""
    question: str | None = None
    """Its doubt, until that is settled."""
    passed_over: Dice = ()
    """The dice out of view that it did not take for kept. If that was a guess, a late die can show them to be."""
    arranged: bool = False
    """Whether a hand has moved its dice since."""
    habits: Habits = field(default_factory=dict)
    expect: Expectation = field(default_factory=Expectation)

    def throw_in(self, dice: Dice) -> Hand | None:
        """The throw that these dice make, whole or not."""
        late = self.lacks_dice(dice)
        dice += self.passed_over if late and self.question == "which_kept" else ()
        all_anew = self.expect.all_anew and not late
        return throw_in(dice, self.count, self.expect.held, all_anew=all_anew, since=self.thrown_at)

    def lacks_dice(self, dice: Dice) -> bool:
        """Whether new dice are the rest of the last throw: some of it was a guess, and none has left since."""
        return self.question in GUESSED and all(die.t <= self.thrown_at for die in in_state(dice, DieState.AWAY))

    def settled_on(self, dice: Dice) -> "Account":
        """The next rest is weighed against these dice."""
        return replace(self, dice=dice, latest=dice, departures=())

    def with_hand(self, hand: Values) -> "Account":
        earlier = self.earlier if hand == self.hand else (*self.earlier[-3:], self.hand)
        return replace(self, hand=hand, told=hand, earlier=earlier)


def unseen_ways(dice: Dice) -> frozenset[Way]:
    ways = frozenset(die.seen.arrival.way for die in dice)
    return frozenset() if ways & set(SEEN_ROLLING) else ways


def inform(account: Account, expect: Expectation, t: float) -> Account:
    """Take in what the game has come to expect, and what people have said, since the last step."""
    before, account = account.expect, replace(account, expect=expect)
    feedback = expect.feedback if expect.feedback != before.feedback else None
    late = account.lacks_dice(account.latest)
    if feedback:
        account = _take(account, feedback, t)
    if expect.all_anew and not before.all_anew:
        # The hand has stood, so what was half thrown for it will never be finished.
        account = replace(account.settled_on(changed(account.latest, DieState.THROWN, DieState.LAID)), arranged=False)
    if expect.hand and expect.hand != before.hand and expect.hand != account.hand:
        # An earlier hand comes back with an undo, and then it says nothing about the dice that lie there now.
        undone = expect.hand in account.earlier and not (feedback and feedback.kind == "accepted")
        thrown = values(in_state(account.latest, DieState.THROWN))
        # An answer is about an older throw, unless it names dice of this one that the older did not have.
        older = feedback and not late and not without(thrown, account.hand)
        if thrown and not (undone or older or without(thrown, expect.hand)):
            return enter(account, expect.hand, t)  # The hand was corrected to the throw that is half seen.
        misread = () if undone or not account.hand else (*IN_HAND, DieState.AWAY, DieState.LAID)
        account = adopt(account, expect.hand, t, misread, spare=DieState.LAID)
    return account


def adopt(account: Account, hand: Values, t: float, misread: tuple[DieState, ...], *, spare: DieState) -> Account:
    """Find the hand among the dice.

    A value that none shows goes to a die in one of the states `misread`, or else to one out of view. The dice that
    were in play and are left over become `spare`.
    """
    order: tuple[DieState, ...] = (DieState.THROWN, *IN_HAND, DieState.LAID, DieState.AWAY, DieState.IDLE)
    # A throw under way is no part of this hand, unless it may be misread. Nor is an idle die, once one is known.
    order = order[DieState.THROWN not in misread : -1 if account.hand else None]
    free = sorted(in_state(account.latest, *order), key=lambda die: (order.index(die.state), die.t))
    others, found, lacking = [die for die in account.latest if die.state not in order], [], []
    for value in hand:
        fitting = (die for die in free if die.value == value or (die.face == value and die.state is not DieState.AWAY))
        if die := next(fitting, None):
            free.remove(die)
            found.append((die, value))
        else:
            lacking.append(value)
    suspects = sorted(
        in_state(free, *misread), key=lambda die: (die.state is DieState.AWAY, not die.doubt, die.seen.die.confidence)
    )
    for die, value in zip(suspects, lacking, strict=False):
        free.remove(die)
        found.append((die, value))
    dice = [_counted(die, value) for die, value in found]
    dice += [Followed(DieState.AWAY, value, t=t) for value in without(hand, values(dice))]
    dice += [
        die if die.state is DieState.IDLE else replace(die, state=spare, value=die.face)
        for die in free
        if die.state is not DieState.AWAY
    ]
    account = account.with_hand(hand).settled_on((*dice, *others))
    lying = in_state(dice, *IN_HAND, DieState.LAID)
    return replace(account, question=None, told=values(lying) if len(lying) == account.count else hand)


def enter(account: Account, hand: Values, t: float) -> Account:
    """People have counted this throw themselves, so the dice that have just come are its dice."""
    account = adopt(account, hand, t, (DieState.THROWN, DieState.LAID), spare=DieState.IDLE)
    awaited = values(die for die in in_state(account.dice, DieState.AWAY) if t - die.t < THRESHOLDS.entered_seconds)
    return replace(account, thrown_at=t, awaited=awaited, ways=frozenset(), arranged=False)


def _take(account: Account, feedback: Feedback, t: float) -> Account:
    if feedback.kind == "entered":
        new = in_state(account.latest, DieState.THROWN, DieState.LAID)
        account = learn(account, unseen_ways(tuple(new)) & set(_ONE_HABIT), thrown=True)
        return enter(account, feedback.dice, t)
    if feedback.dice and account.lacks_dice(account.latest) and in_state(account.latest, DieState.THROWN):
        return enter(account, feedback.dice, t)  # The answer takes in the dice that came after the question.
    if feedback.kind != "ignored":
        account = learn(account, account.ways, thrown=feedback.kind == "accepted")
    dice = tuple(replace(die, doubt=None) if die.state in IN_HAND else die for die in account.latest)
    if feedback.kind == "refused" and account.ways and unseen_ways(tuple(in_state(dice, DieState.THROWN))):
        dice = changed(dice, DieState.THROWN, DieState.LAID)  # Nor are those a throw that came just after.
    account = replace(account.settled_on(dice), question=None, ways=frozenset())
    if feedback.kind != "accepted" and account.expect.all_anew:
        return adopt(account, (), t, (), spare=DieState.LAID)
    return account


def learn(account: Account, ways: frozenset[Way], *, thrown: bool) -> Account:
    """A cup gives a heap, and stands for longer at some times than at others."""
    ways = ways | {*_ONE_HABIT, Way.PLACED} if ways & set(_ONE_HABIT) else ways
    habits = dict(account.habits)
    for way in ways - {Way.PRESENT, Way.UNSEEN}:
        # One refusal must not undo a settled habit, and one throw that was counted must undo any refusals.
        votes = habits.get(way, 0)
        habits[way] = min(max(votes, 0) + 1, THRESHOLDS.habit_votes) if thrown else votes - 1
    return replace(account, habits=habits)


def _counted(die: Followed, value: int) -> Followed:
    if die.state is DieState.AWAY:
        return replace(die, value=value, doubt=None)
    knocked = die.state is DieState.KNOCKED and value == die.value
    return replace(die, state=DieState.KNOCKED if knocked else DieState.COUNTED, value=value, doubt=None)
