"""What the dice of one explanation amount to: a throw, part of one, or the hand as it lies."""

from dataclasses import dataclass
from itertools import pairwise

from vision.events import Values
from vision.tracking.accounting.dice import IN_HAND, Dice, DieState, Followed, handfuls, in_state, values, without
from vision.tracking.rest import SEEN_ROLLING, Way
from vision.tracking.thresholds import THRESHOLDS


@dataclass(frozen=True)
class Hand:
    """The dice of a throw. If it lacks some, `missing` says how many, and the best guess at them is among the kept."""

    thrown: Dice
    kept: Dice = ()
    doubt: str | None = None
    missing: int = 0
    may_change: bool = False
    """Whether a hand hides something that may yet change it, or dice are still coming one by one."""

    @property
    def values(self) -> Values:
        return values((*self.thrown, *self.kept))

    @property
    def t(self) -> float:
        """When the last die came."""
        return max(die.t for die in self.thrown)


def throw_in(dice: Dice, count: int, held: Values, *, all_anew: bool, since: float) -> Hand | None:
    """The throw that is under way, if a die has been thrown. The one before was counted at `since`."""
    thrown = in_state(dice, DieState.THROWN)
    if not thrown:
        return None
    kept = [] if all_anew else in_state(dice, *IN_HAND)
    if len(kept) == len(thrown) == count:
        kept = []  # These are another player's dice.
    # A die that is hidden may have been taken, or only slid here. With too many, a plain roll settles that.
    hidden = any(die.seen.hidden for die in kept)
    if len(thrown) + len(kept) > count:
        kept = _without_hidden(kept, len(thrown) + len(kept) - count)
    if len(thrown) + len(kept) > count:
        # A doubtful newcomer is likelier to be the odd one than a die that was kept.
        spare = min(sum(bool(die.doubt) for die in thrown), len(thrown) - 1, len(thrown) + len(kept) - count)
        thrown = _surest(thrown, min(count, len(thrown) - spare))
        return Hand(tuple(thrown), tuple(_surest(kept, count - len(thrown))), "too_many")

    began_at = min(die.t for die in thrown) - THRESHOLDS.throw_seconds
    laid = sorted(in_state(dice, DieState.LAID), key=lambda die: -die.t)[: count - len(thrown) - len(kept)]
    late = [die for die in laid if die.t >= began_at and die.seen.arrival.way is not Way.PRESENT]
    early = [die for die in laid if die not in late and not all_anew]
    thrown, kept = thrown + late, kept + early
    doubts = [*(die.doubt for die in thrown), *(die.doubt for die in kept if die.doubt == "knocked")]
    doubts += ["set_down" if late or _put_in(thrown) else None, "kept" if early else None]

    room = count - len(thrown) - len(kept)
    away = [] if all_anew else sorted(in_state(dice, DieState.AWAY), key=lambda die: die.t)
    lifted, why = _kept_away(away, room, without(held, values(kept)), thrown)
    if held and without(values(die for die in lifted if die.t <= since), held):
        why = why or "which_kept"  # It was kept before, but its Hold has been released.
    plain_roll = any(die.seen.arrival.way is Way.ROLLED for die in thrown)
    hidden = any(die.seen.hidden for die in kept) or (hidden and not plain_roll)
    one_by_one = max(die.t for die in thrown) - min(die.t for die in thrown) > THRESHOLDS.scatter_seconds
    # Dice that were kept a throw ago may be thrown after all, and then one die is only the first of several.
    one_by_one |= len(thrown) == 1 and bool(without(values(lifted), held)) and len(handfuls(lifted)) > 1
    doubt = next(filter(None, [*doubts, why]), None)
    return Hand(tuple(thrown), (*kept, *lifted), doubt, room if why else 0, hidden or (one_by_one and bool(lifted)))


def as_it_lies(dice: Dice, count: int, since: float) -> Dice | None:
    """The hand with the dice that were laid in it, if it is whole. Dice that left before `since` may stay away."""
    laid, lying = in_state(dice, DieState.LAID), in_state(dice, *IN_HAND)
    # People saw which die was knocked over. If they turn another back than we asked for, ours was a thrown one.
    turned_to = values(die for die in (*laid, *in_state(lying, DieState.COUNTED)) if die.t > since)
    lying = [
        Followed.arrived(DieState.LAID, die.seen) if die.state is DieState.KNOCKED and die.value in turned_to else die
        for die in lying
    ]
    away = [die for die in in_state(dice, DieState.AWAY) if die.t <= since]
    if len(lying) + len(laid) == count:
        away = []
    hand = (*lying, *laid, *away)
    return hand if len(hand) == count and not any(die.seen.hidden for die in (*lying, *laid)) else None


def is_row(dice: list[Followed]) -> bool:
    """Whether the dice lie side by side in one straight line."""
    places = [complex(die.seen.die.x, die.seen.die.y) for die in dice]
    if len(places) < 2:
        return False
    side = sum(die.seen.die.size for die in dice) / len(dice)
    first, last = max(((one, other) for one in places for other in places), key=lambda ends: abs(ends[0] - ends[1]))
    along = sorted(
        ((place - first) * abs(last - first) / (last - first) / side for place in places), key=lambda place: place.real
    )
    straight = max(place.imag for place in along) - min(place.imag for place in along) < THRESHOLDS.row_bend_sides
    return straight and all(abs(other - one) < 1 + THRESHOLDS.row_gap_sides for one, other in pairwise(along))


def _kept_away(
    away: list[Followed], room: int, held: Values, thrown: list[Followed]
) -> tuple[list[Followed], str | None]:
    """Which of the dice that are out of view were kept, and the doubt if that is a guess.

    Held dice were. Of the others, those that left last are the thrown ones, if they left together after a pause.
    """
    if not room:
        return [], None
    lifted: list[Followed] = []
    others: list[Followed] = []
    for die in away:
        is_held = die.value in without(held, values(lifted))
        (lifted if is_held else others).append(die)
    if len(lifted) >= room:
        return lifted[:room], "held" if len(lifted) > room else None
    kept, rest = others[: room - len(lifted)], others[room - len(lifted) :]
    groups = handfuls(others)
    if kept and rest == groups[-1] and rest[-1].t < min(die.t for die in thrown):
        return lifted + kept, None
    # Dice that were kept earlier may have been thrown after all: guess at a group of the right size.
    for group in groups:
        if len(group) == len(rest):
            kept = [die for other in groups if other is not group for die in other]
    return lifted + kept, "which_kept"


def _put_in(thrown: list[Followed]) -> bool:
    """Whether a die has come from under a hand, long before others rolled or after they had stopped."""
    rolled_at = [die.t for die in thrown if die.seen.arrival.way in SEEN_ROLLING]
    by_hand = [
        die
        for die in thrown
        if die.seen.arrival.way in (Way.UNCOVERED, Way.PLACED, Way.UNSEEN) and not die.seen.arrival.knock
    ]
    if not rolled_at:
        return False
    earliest, latest = min(rolled_at) - THRESHOLDS.throw_seconds, max(rolled_at) + THRESHOLDS.together_seconds
    return any(not earliest <= die.t <= latest for die in by_hand)


def _without_hidden(kept: list[Followed], surplus: int) -> list[Followed]:
    """A die that cannot be seen may have been taken."""
    taken = [die for die in kept if die.seen.hidden][:surplus]
    return [die for die in kept if die not in taken]


def _surest(dice: list[Followed], room: int) -> list[Followed]:
    return sorted(dice, key=lambda die: -die.seen.die.confidence)[:room]
