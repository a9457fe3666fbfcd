"""Decides what the followed dice amount to: a throw, a question answered, a die turned, or nothing yet."""

from collections import Counter, deque
from collections.abc import Iterable

from vision.events import Event, Expectation, Reread, Throw, Turned, Values
from vision.reading import Reading
from vision.tracking.followed import Followed
from vision.tracking.ledger import Ledger

MISSING_SECONDS = 3.0
_STACKED_SECONDS = 5.0  # Time to fetch a die from the floor, before it is presumed to lie under another.
_SCENERY_THROWS = 2  # A sixth die that stays put for so many throws is printed on the tray, or meant to lie there.


class Rulings:
    """Remembers the last hand reported, and whether it is still in question."""

    def __init__(self, ledger: Ledger, count: int) -> None:
        self._ledger = ledger
        self._count = count
        self._hand: Values = ()
        self._earlier: deque[Values] = deque(maxlen=3)
        self._believed: Values = ()
        self._in_question = self._die_in_question = False

    def believe(self, hand: Values) -> None:
        """Learn from the players' answers and corrections, so that a kept die is not misread twice."""
        if hand == self._believed:
            return
        self._believed = hand
        wrong, right = _without(self._hand, hand), _without(hand, self._hand)
        if not wrong or len(hand) != self._count:
            return
        # An earlier hand comes back with an undo, and then it says nothing about the dice that lie there now.
        if not self._in_question and (len(wrong) > 2 or hand in self._earlier):
            return
        dice = [die for die in self._ledger.lying + self._ledger.away if not die.thrown]
        for value in right:
            if suspects := [die for die in dice if die.value in wrong]:
                die = min(suspects, key=lambda die: (die.face != value, not die.in_doubt, die.spot.die.confidence))
                wrong = _without(wrong, [die.value])
                die.value, die.knocked = value, False
        for die in dice:
            die.doubt = die.puzzle = None
        self._hand, self._in_question = hand, False

    def missing(self, expect: Expectation) -> int:
        """How many dice the throw under way still needs; 0 if there is none."""
        thrown, kept = self._split()
        if not thrown:
            return 0
        there = len(thrown) if expect.all_anew else len(thrown) + len(kept) + len(_lifted(expect, kept))
        return max(0, self._count - there)

    def decide(self, t: float, reading: Reading, expect: Expectation, *, waited: float) -> Event | None:
        """The event that the dice amount to, sure or not. `waited` is the time since the last die arrived."""
        thrown, kept = self._split()
        if not thrown:
            return self._handled(t, reading, expect, kept)
        missing = self.missing(expect)
        stacked = (
            missing == 1 and waited >= _STACKED_SECONDS and any("covered" in (die.doubt, die.puzzle) for die in thrown)
        )
        if missing and not stacked:
            return None
        prints = sorted((die for die in kept if die.may_be_print), key=lambda die: die.spot.die.confidence)
        kept = [die for die in kept if die not in prints[: max(0, len(thrown) + len(kept) - self._count)]]
        room = self._count - len(thrown) - len(kept)
        lifted = _lifted(expect, kept)
        doubts = [die.doubt for die in thrown] + [die.puzzle for die in thrown + kept]
        if room < 0:
            doubts.insert(0, "too_many")
        elif 0 < room < len(lifted):
            # Some held dice were thrown after all. Which ones? Or were they all, and is one still on the floor?
            if waited < MISSING_SECONDS:
                return None
            doubts.append("held")

        # Of too many dice, a doubtful newcomer is likelier to be the odd one than a die that was kept.
        spare = 0 if expect.all_anew else min(sum(die.in_doubt for die in thrown), len(thrown) - 1, max(0, -room))
        thrown = self._likeliest(thrown, min(self._count, len(thrown) - spare))
        kept = [] if expect.all_anew else self._likeliest(kept, self._count - len(thrown))
        kept_values = _sorted([*_values(kept), *lifted[: max(0, room)]])
        if _without(kept_values, expect.hand or self._hand or kept_values):
            doubts.append("kept")
        underneath = (self._ledger.away[-1:] or thrown)[:missing]
        dice = _sorted([*kept_values, *_values(thrown + underneath)])
        doubt = next((doubt for doubt in doubts if doubt), None)
        return Throw(t, dice, kept_values, doubt is None, reading, doubt)

    def announce(self, event: Event) -> None:
        """The event has been reported: what follows is measured from it."""
        if isinstance(event, Throw):
            self._earlier.append(self._hand)
            _, unthrown = self._split()
            unplayed = _without(_values(unthrown), event.kept)
            for die in unthrown:
                if die.value in unplayed and (die.value not in event.kept or not die.played):
                    die.outlasted += _SCENERY_THROWS if die.may_be_print else 1
            self._ledger.close_throw(_without(event.kept, _values(self._split()[1])))
            self._in_question = not event.sure
            self._die_in_question = any(die.in_doubt for die in self._ledger.lying)
        else:
            self._in_question = self._die_in_question = any(die.in_doubt for die in self._ledger.lying)
        self._hand = event.dice
        self._ledger.handled = self._ledger.turned = False

    def _handled(self, t: float, reading: Reading, expect: Expectation, lying: list[Followed]) -> Event | None:
        """With nothing thrown, the dice may still have been nudged flat or turned."""
        lifted = _lifted(expect, lying) if len(lying) < self._count else ()
        if len(lying) + len(lifted) != self._count:
            return None
        hand = _sorted([*_values(lying), *lifted])
        self._hand = self._hand or hand
        if not self._in_question:
            return Turned(t, hand, reading) if hand != self._hand and not expect.all_anew else None
        # A doubt about the whole hand lies on no die, so only a die moved or taken away can settle it.
        if not any(die.in_doubt for die in lying) and (self._die_in_question or self._ledger.handled):
            return Reread(t, hand, reading)
        return Turned(t, hand, reading) if self._ledger.turned and hand != self._hand else None

    def _split(self) -> tuple[list[Followed], list[Followed]]:
        visible = [die for die in self._ledger.lying if not die.hidden and die.outlasted < _SCENERY_THROWS]
        return [die for die in visible if die.thrown], [die for die in visible if not die.thrown]

    def _likeliest(self, dice: list[Followed], room: int) -> list[Followed]:
        def unlikely(die: Followed) -> tuple[bool, float]:
            return not die.thrown and die.value not in self._hand, -die.spot.die.confidence

        return sorted(dice, key=unlikely)[:room]


def _lifted(expect: Expectation, lying: list[Followed]) -> Values:
    """The held dice that are out of view."""
    return () if expect.all_anew else _without(expect.held, _values(lying))


def _values(dice: Iterable[Followed]) -> Values:
    return _sorted(die.value for die in dice)


def _sorted(values: Iterable[int]) -> Values:
    return tuple(sorted(values))


def _without(values: Iterable[int], others: Iterable[int]) -> Values:
    return _sorted((Counter(values) - Counter(others)).elements())
