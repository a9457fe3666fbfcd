"""Weighs the ways in which the dice of one rest could have become those of the next."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from operator import not_
from typing import NamedTuple

from vision.events import Values
from vision.tracking.accounting.costs import COSTS, Row
from vision.tracking.accounting.dice import IN_HAND, Dice, DieState, Followed, handfuls, in_state, values, without
from vision.tracking.rest import NEVER, SEEN_ROLLING, Arrival, Departure, Rest, Sighting, Way, apart
from vision.tracking.thresholds import THRESHOLDS

Habits = Mapping[Way, int]
"""Above 0 if dice that came in a way have mostly been thrown, and below 0 if they have mostly not."""

_HARDLY_A_DIE = ("maybe_die", "unreadable")
_BEAM = 40  # So many of the cheapest part-explanations are carried from one die to the next.


@dataclass(frozen=True)
class Explanation:
    """`moved` says that a die of the hand was put in another place, and `lost` that a thrown one was taken."""

    cost: float
    dice: Dice
    moved: bool = False
    lost: bool = False


class _Option(NamedTuple):
    """What one new die may be. `source` is the index of the die that it was before, if it is known."""

    cost: float
    die: Followed
    source: int | None = None
    by_hand: bool = False


def explain(
    dice: Dice, rest: Rest, count: int, habits: Habits, *, thrown_at: float, all_anew: bool, held: Values
) -> list[Explanation]:
    """The likeliest explanations, the best first. `thrown_at` is when the last throw was counted."""
    return _Weighing(dice, rest, count, habits, thrown_at, all_anew, held).explanations()


class _Weighing:
    def __init__(
        self, dice: Dice, rest: Rest, count: int, habits: Habits, thrown_at: float, all_anew: bool, held: Values
    ) -> None:
        self._thrown_at, self._held = thrown_at, held
        self._count, self._habits, self._t = count, habits, rest.t
        self._all_anew = all_anew or not in_state(dice, *IN_HAND, DieState.AWAY)
        self._shift = rest.shift
        now = {seen.number: seen for seen in rest.dice}
        self._departures = {departure.number: departure for departure in rest.departures}
        known = {die.seen.number for die in dice}
        self._new = [seen for seen in rest.dice if seen.number > max(known, default=-1)]
        # An older one was hidden, and taken for moved. If it shows again after all, it has not just come.
        self._new += [
            replace(seen, arrival=Arrival(Way.PRESENT, rest.t))
            for seen in rest.dice
            if not (seen.hidden or seen.number in known or seen in self._new)
        ]
        self._stayed: list[Followed] = []
        self._sources: list[Followed] = []
        for die in dice:
            seen = now.get(die.seen.number) if die.state is not DieState.AWAY else None
            (self._stayed if seen and not seen.hidden else self._sources).append(
                _read_again(die, seen) if seen else die
            )
        came = [*self._new, *(die.seen for die in in_state(self._stayed, DieState.THROWN))]
        rolling = SEEN_ROLLING if self._all_anew else (Way.ROLLED,)
        self._rolled_at = [seen.arrival.t for seen in came if seen.arrival.way in rolling]

    def explanations(self) -> list[Explanation]:
        beam: list[tuple[float, tuple[_Option, ...]]] = [(0, ())]
        for seen in self._new:
            options = sorted(self._options(seen), key=lambda option: option.cost)
            grown: dict[object, tuple[float, tuple[_Option, ...]]] = {}
            for cost, chosen in beam:
                used = frozenset(option.source for option in chosen)
                for option in options:
                    if option.source is None or option.source not in used:
                        # Alike dice that have only changed places make no other explanation.
                        key = (used | {option.source}, *((one.die.state, one.die.value) for one in (*chosen, option)))
                        if key not in grown or cost + option.cost < grown[key][0]:
                            grown[key] = (cost + option.cost, (*chosen, option))
            # A throw has costs that are added last, so those with none must not be crowded out.
            ranked = sorted(grown.values(), key=lambda entry: entry[0])
            throws = [any(option.die.state is DieState.THROWN for option in chosen) for _, chosen in ranked]
            beam = [*islice(compress(ranked, throws), _BEAM), *islice(compress(ranked, map(not_, throws)), _BEAM // 4)]
        return sorted((self._whole(*entry) for entry in beam), key=lambda explanation: explanation.cost)

    def _options(self, seen: Sighting) -> Iterator[_Option]:
        row = self._row(seen)
        if seen.outside:
            yield _Option(min(row.thrown, row.laid) + COSTS.outside, Followed.arrived(DieState.IDLE, seen))
        else:
            yield _Option(self._thrown_cost(seen, row), Followed.arrived(DieState.THROWN, seen))
            yield self._laid(seen, row)
        if seen.doubt:
            cost = COSTS.no_die if seen.doubt in _HARDLY_A_DIE else COSTS.poor_die
            yield _Option(cost, Followed.arrived(DieState.IDLE, seen))
        for index, die in enumerate(self._sources):
            same_spot = self._distance(die, seen) < THRESHOLDS.same_spot_sides
            if (_is_no_die(die) and not (same_spot and seen.die.value == die.face)) or not self._had_left(die, seen):
                continue
            # Explaining where a die went saves what it would cost for it just to be gone.
            extra = COSTS.other_colour * _unlike(die.seen, seen) - self._gone_cost(die)
            by_hand = not same_spot and seen.arrival.way is not Way.PRESENT
            yield from (_Option(cost + extra, after, index, by_hand) for cost, after in self._moved(die, seen, row))
            yield from (_Option(cost + extra, after, index) for cost, after in self._struck(die, seen))

    def _row(self, seen: Sighting) -> Row:
        # A heap that the sensor felt was not laid down, though its cover was not seen to stand.
        way = Way.CUPPED if seen.arrival.way is Way.HEAPED and seen.arrival.knock else seen.arrival.way
        if way not in (*SEEN_ROLLING, Way.PRESENT):
            # Others may roll on for long after it. But in mid-turn, a kept die may have been slid just before.
            lead = THRESHOLDS.throw_seconds if self._all_anew else THRESHOLDS.together_seconds
            if any(-THRESHOLDS.together_seconds <= t - seen.arrival.t <= lead for t in self._rolled_at):
                return COSTS.ways[Way.GLIMPSED]
            if self._habits.get(way, 0) > 0 and way in COSTS.habits:
                return COSTS.habits[way]
        return COSTS.ways[way]

    def _thrown_cost(self, seen: Sighting, row: Row) -> float:
        return min(row.thrown, COSTS.felt) if seen.arrival.knock and seen.arrival.way is not Way.PRESENT else row.thrown

    def _laid(self, seen: Sighting, row: Row) -> _Option:
        """A die that comes while the whole hand lies there is some other die."""
        near = COSTS.near * any(self._is_near(die, seen) for die in self._just_left())
        if self._all_anew:
            return _Option(row.laid + near, Followed.arrived(DieState.LAID, seen))
        if any(die.state is not DieState.IDLE and self._had_left(die, seen) for die in self._sources):
            return _Option(row.turned + near, Followed.arrived(DieState.LAID, seen))
        return _Option(row.laid, Followed.arrived(DieState.IDLE, seen))

    def _moved(self, die: Followed, seen: Sighting, row: Row) -> Iterator[tuple[float, Followed]]:
        """By a hand, within the tray or by way of somewhere else."""
        away, distance = die.state is DieState.AWAY, self._distance(die, seen)
        same, near = seen.die.value in (die.value, die.face), distance < THRESHOLDS.near_sides and not away
        in_play = [other.value for other in self._sources if other.state is not DieState.IDLE]
        candidates = max(1, len(in_play)) / max(1, in_play.count(die.value))
        cost = row.put_back + self._gone_cost(die) + COSTS.from_hiding * (die.seen.hidden and not away)
        cost += COSTS.near if near else COSTS.one_of_many * math.log(candidates)
        if seen.arrival.way is Way.HEAPED and self._habits.get(Way.HEAPED, 0) > 0:
            cost += COSTS.back_in_a_heap * (
                self._thrown_at < self._left_at(die) < seen.arrival.t - THRESHOLDS.throw_seconds
            )
        if same and distance < THRESHOLDS.same_spot_sides:
            cost = row.put_back + COSTS.same_spot
        elif self._all_anew and die.state in (DieState.AWAY, *IN_HAND) and not die.doubt:
            # Between two turns nobody minds which way up the dice are put back, so the same value says little.
            if away:
                return
            cost = max(cost, row.laid + COSTS.near * self._is_near(die, seen) + COSTS.same_between_turns)
        if same:
            yield cost, _followed(die, seen, DieState.COUNTED if away else die.state)
        elif die.doubt or (seen.doubt and near):
            state = DieState.COUNTED if die.state in (DieState.AWAY, DieState.KNOCKED) else die.state
            yield cost + COSTS.nudged, Followed.arrived(state, seen) if die.doubt else _followed(die, seen, state)

    def _struck(self, die: Followed, seen: Sighting) -> Iterator[tuple[float, Followed]]:
        """By another die or a bump, or it had not come to rest yet."""
        departure, came = self._departure(die), die.seen.arrival
        if not departure:
            return
        if seen.arrival.t > departure.t + THRESHOLDS.throw_seconds and seen.arrival.way is not Way.PRESENT:
            return
        distance, same = self._distance(die, seen), seen.die.value in (die.value, die.face)
        cost = COSTS.struck + COSTS.struck_a_side * distance
        cost += {True: COSTS.despite_hand, None: COSTS.maybe_hand, False: 0}[departure.hand]
        if same:
            after = _followed(die, seen, die.state)
        elif die.state in IN_HAND and not die.doubt:
            after = _followed(die, seen, DieState.KNOCKED)
            cost += COSTS.tipped + COSTS.tipped_a_side * distance
        else:
            after = Followed.arrived(die.state, seen)
            cost += COSTS.nudged
        just_thrown = came.way in (*SEEN_ROLLING, Way.UNSEEN) and departure.t - came.t < THRESHOLDS.freeze_seconds
        # A picture that thaws moves all the dice at once, so no hand can be taking others.
        others = (one for one in self._departures.values() if abs(one.t - departure.t) < THRESHOLDS.together_seconds)
        if just_thrown and not any(one.hand for one in others):
            cost = min(cost, COSTS.rolled_on + COSTS.nudged * (not same))
        yield cost, after

    def _whole(self, cost: float, chosen: Sequence[_Option]) -> Explanation:
        """Add what became of the dice that left, and the costs that fall on all the dice together."""
        used = {option.source for option in chosen}
        unused = [die for index, die in enumerate(self._sources) if index not in used]
        dice = [*self._stayed, *(option.die for option in chosen), *filter(None, map(self._after_leaving, unused))]
        came_at = sorted(one.die.t for one in chosen if one.die.state is DieState.THROWN and one.source is None)
        moved_at = [one.die.seen.arrival.t for one in chosen if one.by_hand and one.die.state in IN_HAND]
        if came_at:
            cost += self._throw_cost(dice, unused, came_at, moved_at)
        elif not in_state(dice, DieState.THROWN):  # Then nothing can have knocked a die over: it fell, or was turned.
            for _, die, source, _ in chosen:
                if (
                    die.state is DieState.KNOCKED
                    and source is not None
                    and self._sources[source].state is not die.state
                ):
                    dice.remove(die)
                    dice += [Followed.arrived(DieState.LAID, die.seen), Followed(DieState.AWAY, die.value, t=self._t)]
            if not self._all_anew:
                strays = [one.die for one in chosen if one.source is None and one.die.state is DieState.IDLE]
                moved_at += _take_back(dice, [*in_state(dice, DieState.LAID), *strays])
        back = [self._sources[one.source] for one in chosen if one.source is not None]
        cost += COSTS.part_of_handful * _handfuls_split(in_state(back, DieState.AWAY), in_state(unused, DieState.AWAY))
        lost = any(map(self._was_taken, in_state(unused, DieState.THROWN)))
        return Explanation(cost, tuple(dice), bool(moved_at), lost)

    def _throw_cost(
        self, dice: list[Followed], unused: list[Followed], came_at: list[float], moved_at: list[float]
    ) -> float:
        """Of a throw whose new dice came at these times, while kept dice were moved at those."""
        thrown, kept = in_state(dice, DieState.THROWN), [die for die in in_state(dice, *IN_HAND) if not die.seen.hidden]
        there = len(thrown) + (0 if self._all_anew or len(kept) == len(thrown) == self._count else len(kept))
        cost = COSTS.too_many * max(0, there - self._count) + COSTS.incomplete * (there < self._count)
        free = len(thrown) + len(without(values(kept), self._held))
        cost += COSTS.held_thrown * (bool(self._held) and free > self._count - len(self._held))
        left_at = sorted(self._left_at(die) for die in unused if die.state is not DieState.IDLE)
        # Dice that come together were thrown together, so all had left before the first of them came.
        first_at = (min(t for t in came_at if came - t < THRESHOLDS.together_seconds) for came in came_at)
        gone_for = (came - left for left, came in zip(left_at, first_at, strict=False))
        cost += COSTS.not_away * sum(seconds < THRESHOLDS.away_seconds for seconds in gone_for)
        witnessed = any(die.seen.arrival.way in SEEN_ROLLING or die.seen.arrival.knock for die in thrown)
        # A die that is hidden counts as taken only if something shows that there was a throw.
        taken = any(left > self._thrown_at or (left == NEVER and witnessed) for left in left_at)
        if left_at and not (taken or self._all_anew):
            cost += COSTS.none_taken
        # With no roll to go by, dice that come soon after one was put back are the next handful of the same.
        soon = THRESHOLDS.together_seconds if witnessed else THRESHOLDS.scoop_seconds
        if any(-THRESHOLDS.together_seconds < came - moved < soon for moved in moved_at for came in came_at):
            cost += COSTS.while_moving
        if not witnessed:
            habits = [self._habits.get(die.seen.arrival.way, 0) for die in thrown]
            cost += 0 if max(habits) > 0 else COSTS.no_roll + COSTS.against_habit * (min(habits) < 0)
            cost += COSTS.one_by_one * (came_at[-1] - came_at[0] > THRESHOLDS.scatter_seconds)
        return cost

    def _after_leaving(self, die: Followed) -> Followed | None:
        departure = self._departure(die)
        if not departure:
            return die
        return replace(die, state=DieState.AWAY, t=departure.t, visit=departure.visit) if die.state in IN_HAND else None

    def _was_taken(self, die: Followed) -> bool:
        """A die that is gone at once, with no hand seen, may only have been frozen in the picture."""
        departure = self._departure(die)
        if departure and departure.hand is None:
            return departure.t - die.t > THRESHOLDS.freeze_seconds
        return bool(departure and departure.hand)

    def _departure(self, die: Followed) -> Departure | None:
        return None if die.state is DieState.AWAY else self._departures.get(die.seen.number)

    def _just_left(self) -> list[Followed]:
        return [die for die in self._sources if self._departure(die)]

    def _left_at(self, die: Followed) -> float:
        """A die that is hidden may have left at any time."""
        departure = self._departure(die)
        return departure.t if departure else die.t if die.state is DieState.AWAY else NEVER

    def _had_left(self, die: Followed, seen: Sighting) -> bool:
        return self._left_at(die) <= seen.arrival.t + THRESHOLDS.rest_seconds

    def _gone_cost(self, die: Followed) -> float:
        departure = self._departure(die)
        if not departure or _is_no_die(die):
            return 0
        return {True: 0, None: COSTS.maybe_hand, False: COSTS.no_hand}[departure.hand]

    def _is_near(self, die: Followed, seen: Sighting) -> bool:
        """A die is turned where it lies. Of a whole handful, some fall near old places by chance."""
        alone = not any(
            other is not seen and abs(other.arrival.t - seen.arrival.t) <= THRESHOLDS.heap_seconds
            for other in self._new
            if seen.arrival.way in (Way.CUPPED, Way.HEAPED, Way.UNSEEN)
        )
        return alone and self._distance(die, seen) < THRESHOLDS.near_sides

    def _distance(self, die: Followed, seen: Sighting) -> float:
        was, (x, y) = die.seen.die, self._shift
        return min(apart(was, seen.die), apart(replace(was, x=was.x + x, y=was.y + y), seen.die))


def _take_back(dice: list[Followed], laid: list[Followed]) -> list[float]:
    """A die that was laid down with the value of one that is away is that one. Gives the times at which they came."""
    came_at = []
    for die in laid:
        away = [other for other in in_state(dice, DieState.AWAY) if other.value == die.value]
        if away and not (die.doubt or die.seen.outside or die.seen.arrival.way is Way.PRESENT):
            dice[dice.index(die)] = die.put(DieState.COUNTED)
            dice.remove(max(away, key=lambda other: other.t))
            came_at.append(die.t)
    return came_at


def _handfuls_split(back: list[Followed], still_away: list[Followed]) -> int:
    """If several dice are put back: of how many handfuls they are only a part."""
    groups = handfuls([*back, *still_away]) if len(back) > 1 else []
    return sum(any(die in back for die in group) and any(die not in back for die in group) for group in groups)


def _is_no_die(die: Followed) -> bool:
    """Whether it takes no part and reads poorly, or has always lain there and reads less than plainly, as a print."""
    may_be_print = die.seen.arrival.way is Way.PRESENT and die.seen.die.confidence < THRESHOLDS.plain_die
    return die.state in (DieState.IDLE, DieState.LAID) and (die.doubt in _HARDLY_A_DIE or may_be_print)


def _read_again(die: Followed, seen: Sighting) -> Followed:
    """It has not moved, but the reader may have made up its mind."""
    still_open = bool(die.doubt) or die.state is DieState.THROWN
    value = seen.die.value if still_open and die.value == die.face else die.value
    doubt = seen.doubt if still_open and die.doubt == die.seen.doubt else die.doubt
    return replace(die, seen=seen, value=value, doubt=doubt)


def _followed(die: Followed, seen: Sighting, state: DieState) -> Followed:
    """The same die in a new place. Two unclear readings that agree settle it."""
    if state is DieState.KNOCKED and seen.die.value == die.value:
        state = DieState.COUNTED
    doubt = seen.doubt if die.doubt and (seen.doubt != "unclear" or seen.die.value != die.face) else None
    return replace(
        die, state=state, seen=seen, doubt=doubt, t=die.t if die.state is DieState.THROWN else seen.arrival.t
    )


def _unlike(one: Sighting, other: Sighting) -> float:
    """How far two dice differ in colour beyond what the light does, from 0 to 1."""
    apart_by = sum(abs(a - b) for a, b in zip(one.colour, other.colour, strict=False))
    return max(0, apart_by / (sum(one.colour) + sum(other.colour) + 150) - 0.2)
