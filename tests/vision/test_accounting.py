"""The deciding alone, on plain records of rests."""

import ast
import gzip
import json
from dataclasses import asdict, replace
from itertools import count, permutations
from pathlib import Path

import pytest

from scripts.trials.simulated_family import HABITS
from vision.events import Expectation, Feedback
from vision.reading import Die
from vision.tracking import accounting
from vision.tracking.accounting.account import Account
from vision.tracking.accounting.dice import DieState
from vision.tracking.accounting.replay import replay
from vision.tracking.accounting.status import status
from vision.tracking.accounting.step import Outcome, next_step_at, step
from vision.tracking.rest import Arrival, Departure, Rest, Sighting, Way

RESTS = Path(__file__).parents[1] / "fixtures" / "rests"
HAND = (1, 2, 3, 5, 6)


class Rests:
    """Dice that come and go in a row of places, 3 sides apart."""

    def __init__(self):
        self.account, self.expect = Account(5), Expectation()
        self.t, self.lying, self._numbers = 0, [], count()

    def new(self, value, way, after=0):
        number = next(self._numbers)
        return Sighting(number, Die(value, 150 * number, 100, 50, 1), Arrival(way, self.t + 2.8 - after))

    def rest(self, *came, left=()):
        """Three seconds pass, in which a hand takes the dice of these values and then others come."""
        gone = [next(seen for seen in self.lying if seen.die.value == value) for value in left]
        departures = tuple(Departure(seen.number, self.t + 0.5, True, self.t + 0.3) for seen in gone)
        self.lying = [seen for seen in self.lying if seen not in gone] + list(came)
        self.t += 3
        self.account, outcomes = step(self.account, Rest(self.t, tuple(self.lying), departures), self.expect)
        return outcomes


@pytest.fixture
def rests():
    rests = Rests()
    assert rests.rest(*(rests.new(value, Way.ROLLED) for value in HAND)) == [Outcome("throw", HAND)]
    return rests


@pytest.mark.parametrize("way", [Way.UNCOVERED, Way.PLACED, Way.UNSEEN, Way.HEAPED])
def test_one_poorly_seen_die_never_cancels_four_that_rolled(rests, way):
    rests.expect = Expectation(all_anew=True)
    came = [*(rests.new(value, Way.ROLLED) for value in (1, 1, 4, 4)), rests.new(6, way, after=0.3)]
    assert rests.rest(*came, left=HAND) == [Outcome("throw", (1, 1, 4, 4, 6))]


@pytest.mark.parametrize(
    ("way", "value", "expected"),
    [
        (Way.ROLLED, 1, [Outcome("throw", HAND, (2, 3, 5, 6))]),
        (Way.PLACED, 1, []),
        (Way.PLACED, 4, [Outcome("turned", (2, 3, 4, 5, 6))]),
        (Way.UNCOVERED, 1, []),
        (Way.UNCOVERED, 4, [Outcome("throw", (2, 3, 4, 5, 6), (2, 3, 5, 6), "hidden")]),
        (Way.UNSEEN, 1, [Outcome("throw", HAND, (2, 3, 5, 6), "unseen")]),
    ],
)
def test_a_die_that_comes_back_is_weighed_by_its_way_and_its_value(rests, way, value, expected):
    assert rests.rest(rests.new(value, way), left=[1]) == expected


@pytest.mark.parametrize(("kind", "doubts"), [("accepted", [None]), ("refused", [])])
def test_an_answer_teaches_a_habit(rests, kind, doubts):
    (asked,) = rests.rest(rests.new(4, Way.SHAKEN), left=[1])
    assert asked.doubt == "hidden"
    rests.expect = Expectation(feedback=Feedback(0, kind))
    thrown = [one for one in rests.rest(rests.new(1, Way.SHAKEN), left=[2]) if one.kind == "throw"]
    assert [one.doubt for one in thrown] == doubts


def test_a_heap_is_a_throw_even_if_its_dice_fall_near_the_old_places(rests):
    rests.account, rests.expect = replace(rests.account, habits={Way.HEAPED: 2}), Expectation(all_anew=True)
    came = [rests.new(value, Way.HEAPED) for value in (4, 4, 4, 1, 1)]
    came = [replace(new, die=replace(new.die, x=old.die.x + 40)) for new, old in zip(came, rests.lying, strict=True)]
    assert rests.rest(*came, left=HAND) == [Outcome("throw", (1, 1, 4, 4, 4))]


def test_dice_that_come_together_between_two_frames_were_not_turned_where_they_lay(rests):
    came = [rests.new(4, Way.UNSEEN) for _ in range(2)]
    came = [replace(new, die=replace(new.die, x=old.die.x + 40)) for new, old in zip(came, rests.lying, strict=False)]
    assert [(one.kind, one.dice) for one in rests.rest(*came, left=[1, 2])] == [("throw", (3, 4, 4, 5, 6))]


def test_dice_that_a_hand_lays_down_one_by_one_are_no_throw_for_a_family_with_a_cup(rests):
    rests.account = replace(rests.account, habits={Way.PLACED: 2, Way.CUPPED: 2, Way.HEAPED: 2})
    came = [rests.new(value, Way.PLACED, after) for value, after in ((4, 1.6), (4, 0))]
    assert not [one for one in rests.rest(*came, left=[1, 2]) if one.kind == "throw" and not one.doubt]


def test_a_die_that_comes_after_the_question_about_it_corrects_the_throw_though_the_turn_is_over(rests):
    rests.rest(left=HAND)
    rests.rest(*(rests.new(4, Way.ROLLED) for _ in range(4)))
    (asked,) = rests.rest() + rests.rest()
    assert asked.doubt == "which_kept"
    rests.expect = Expectation(all_anew=True)
    assert rests.rest(rests.new(4, Way.ROLLED)) == [Outcome("reread", (4, 4, 4, 4, 4))]


def test_two_new_dice_among_the_old_are_offered_between_turns_and_one_from_the_shop_is_not(rests):
    rests.expect = Expectation(all_anew=True)
    rests.rest(rests.new(4, Way.PLACED), left=[1])
    assert status(rests.account, Rest(rests.t, tuple(rests.lying))).uncounted is None
    rests.rest(rests.new(4, Way.PLACED), left=[2])
    assert status(rests.account, Rest(rests.t, tuple(rests.lying))).uncounted.dice == (3, 4, 4, 5, 6)


def test_a_die_that_is_laid_down_with_the_value_of_one_that_is_away_is_that_die(rests):
    came = rests.new(1, Way.UNSEEN)
    came = replace(came, die=replace(came.die, x=rests.lying[1].die.x + 50))
    assert rests.rest(came, rests.new(2, Way.PLACED, after=1), left=[1, 2]) == []
    assert {die.state for die in rests.account.latest} == {DieState.COUNTED}


@pytest.mark.parametrize("felt", [True, False])
def test_a_heap_with_the_old_values_is_a_throw_from_the_cup_and_sure_if_the_sensor_felt_it(rests, felt):
    rests.account = replace(rests.account, habits={Way.HEAPED: 2, Way.CUPPED: 2})
    came = [rests.new(value, Way.HEAPED) for value in (1, 2, 3)]
    came = [replace(seen, arrival=replace(seen.arrival, knock=felt)) for seen in came]
    assert rests.rest(*came, left=[1, 2, 3]) == [Outcome("throw", HAND, (5, 6), None if felt else "hidden")]


@pytest.mark.parametrize(("held", "guess"), [((), (2, 3, 4, 4, 6)), ((2, 3, 5, 6), (2, 3, 4, 5, 6))])
def test_a_held_die_is_likelier_knocked_over_than_thrown(rests, held, guess):
    far, near = rests.new(4, Way.ROLLED), rests.new(4, Way.ROLLED)
    near = replace(near, die=replace(near.die, x=rests.lying[3].die.x, y=170))
    gone = (Departure(0, 3.5, True), Departure(3, 5, None))
    rest = Rest(6, (*rests.lying[1:3], rests.lying[4], far, near), gone)
    assert step(rests.account, rest, Expectation(held=held))[1][0].dice == guess


def test_a_die_whose_hold_was_released_out_of_view_is_waited_for(rests):
    rests.rest(left=[6])
    assert rests.rest(*(rests.new(value, Way.ROLLED) for value in (1, 1, 2, 3)), left=[1, 2, 3, 5])
    rests.expect = Expectation(held=(1, 1))
    assert rests.rest(rests.new(3, Way.ROLLED), rests.new(5, Way.ROLLED), left=[2, 3]) == []
    assert rests.rest(rests.new(2, Way.ROLLED)) == [Outcome("throw", (1, 1, 2, 3, 5), (1, 1))]


def test_dice_put_back_between_turns_make_no_throw_when_they_are_picked_up(rests):
    rests.account, rests.expect = replace(rests.account, habits={Way.HEAPED: 2}), Expectation(all_anew=True)
    rests.rest(left=[1, 2, 3, 5])
    came = [*(rests.new(value, Way.UNCOVERED, 0.7) for value in (1, 2)), *(rests.new(n, Way.HEAPED) for n in (3, 5))]
    assert rests.rest(*came) + rests.rest(left=HAND) == []


def test_an_answer_that_names_the_dice_of_a_rethrow_takes_them_in(rests):
    rests.rest(left=HAND)
    rests.account = replace(rests.account, question="cocked")
    assert rests.rest(*(rests.new(4, Way.ROLLED) for _ in range(3))) == []
    rests.expect = Expectation(hand=(4, 4, 4, 5, 6), feedback=Feedback(0, "accepted"))
    assert rests.rest() + rests.rest() == []


def test_the_order_in_which_dice_are_listed_does_not_matter(rests):
    came = [rests.new(4, Way.ROLLED), rests.new(2, Way.UNCOVERED, after=0.2), rests.new(3, Way.PLACED, after=1.5)]
    departures = tuple(Departure(seen.number, 3.5, True) for seen in rests.lying[:3])
    for order in permutations(came):
        rest = Rest(6, (*rests.lying[3:], *order), departures)
        assert step(rests.account, rest, Expectation())[1] == [Outcome("throw", (2, 3, 4, 5, 6), (3, 5, 6))]


def test_a_rest_and_an_expectation_come_back_whole_from_json(rests):
    seen = replace(rests.lying[0], colour=(1, 2, 3), doubt="cocked", hidden=True)
    rest = Rest(1.5, (seen,), (Departure(7, 1.0, None),), settled=False, hand=True, shift=(2.5, 0))
    expect = Expectation(hand=HAND, held=(6,), feedback=Feedback(3, "entered", HAND))
    assert Rest.from_json(json.loads(json.dumps(asdict(rest), allow_nan=False))) == rest
    assert Expectation.from_json(json.loads(json.dumps(asdict(expect)))) == expect


def test_the_accounting_touches_no_picture():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(accounting.__file__).parent.glob("*.py")]
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert "vision.tracking.rest" in names
    assert not [name for name in names if name.startswith(("cv2", "numpy", "vision.tracking.observation"))]


@pytest.mark.parametrize("habit", HABITS)
def test_recorded_rests_give_the_throws_that_the_players_made(habit):
    """`python -m scripts.trials.record_rests` makes these files. The throws in them are the players' own record."""
    recorded = json.loads(gzip.decompress((RESTS / f"{habit}.json.gz").read_bytes()))
    throws = []
    for outcome in replay(recorded["log"]):
        if outcome.kind == "throw":
            throws.append(list(outcome.dice))
        elif outcome.kind == "reread":
            throws[-1] = list(outcome.dice)
    assert throws == recorded["throws"]


def test_a_die_that_a_hand_takes_with_others_has_not_rolled_on(rests):
    came_at = rests.lying[0].arrival.t
    departures = (Departure(0, came_at + 1.1, None), Departure(1, came_at + 1, True))
    new = [
        replace(rests.new(4, Way.ROLLED), arrival=Arrival(Way.ROLLED, came_at + 2.5)),
        replace(rests.new(4, Way.ROLLED), arrival=Arrival(Way.ROLLED, came_at + 2.6)),
    ]
    _, outcomes = step(rests.account, Rest(came_at + 2.8, (*rests.lying[2:], *new), departures), rests.expect)
    assert outcomes == [Outcome("throw", (3, 4, 4, 5, 6), (3, 5, 6))]


def test_a_slide_becomes_final_with_time_alone(rests):
    rests.rest(slid := rests.new(1, Way.UNCOVERED), left=[1])
    assert slid not in [die.seen for die in rests.account.dice]
    later = Rest(next_step_at(rests.account, rests.t), tuple(rests.lying))
    account, outcomes = step(rests.account, later, rests.expect)
    assert slid in [die.seen for die in account.dice]
    assert not outcomes


@pytest.mark.parametrize(
    ("visits", "expected"), [([[1, 2], [3, 5, 6]], [Outcome("reread", (1, 2, 4, 4, 4))]), ([[1, 2], [3, 5], [6]], [])]
)
def test_a_late_die_settles_which_were_kept_only_if_it_completes_the_last_handful(rests, visits, expected):
    for left in visits:
        rests.rest(left=left)
    rests.rest(rests.new(4, Way.ROLLED), rests.new(4, Way.ROLLED))
    (asked,) = rests.rest() + rests.rest()
    assert asked.doubt == "which_kept"
    assert rests.rest(rests.new(4, Way.ROLLED)) + rests.rest() == expected


def test_a_kept_die_that_left_as_the_others_landed_was_knocked_over_and_not_thrown(rests):
    rests.rest(left=[5, 6])
    kept, t = rests.lying[0], rests.t + 2
    tipped = Sighting(5, replace(kept.die, value=6, y=150), Arrival(Way.ROLLED, t + 0.4))
    thrown = [Sighting(n, Die(4, 150 * n, 400, 50, 1), Arrival(Way.ROLLED, t + 0.6)) for n in (6, 7)]
    rest = Rest(t + 0.8, (*rests.lying[1:], tipped, *thrown), (Departure(kept.number, t, True),))
    (throw,) = step(rests.account, rest, Expectation(held=(1, 2, 3)))[1]
    assert throw.dice == (1, 2, 3, 4, 4)


def test_a_spare_die_that_may_be_a_print_moves_with_a_nudged_camera(rests):
    spare = Sighting(5, Die(3, 100, 400, 50, 0.98), Arrival(Way.PRESENT, 0))
    rests.rest(spare)
    t = rests.t + 2
    moved = [
        Sighting(seen.number + 6, replace(seen.die, x=seen.die.x + 30), Arrival(Way.GLIMPSED, t, knock=True))
        for seen in rests.lying
    ]
    departures = tuple(Departure(seen.number, t - 0.1, False) for seen in rests.lying)
    account, outcomes = step(rests.account, Rest(t + 0.2, tuple(moved), departures, shift=(30, 0)), rests.expect)
    assert not outcomes
    assert [die.seen for die in account.latest if die.state is not DieState.COUNTED] == moved[-1:]


def test_dice_that_are_put_back_in_handfuls_are_no_throw_from_the_cup(rests):
    rests.account = replace(rests.account, habits={Way.HEAPED: 3, Way.CUPPED: 3, Way.PLACED: 3})
    rests.rest(left=HAND)
    ways = {1: (Way.PLACED, 1), 2: (Way.HEAPED, 0.2), 3: (Way.CUPPED, 0), 5: (Way.CUPPED, 0), 6: (Way.CUPPED, 0)}
    outcomes = rests.rest(*(rests.new(value, way, after) for value, (way, after) in ways.items()))
    assert not [one for one in outcomes if not one.doubt]


def test_no_offer_holds_a_die_that_a_hand_hides(rests):
    rests.expect = Expectation(all_anew=True)
    rests.lying[-1] = replace(rests.lying[-1], hidden=True)
    rests.rest(*(rests.new(4, Way.ROLLED) for _ in range(4)), left=HAND[:4])
    assert status(rests.account, Rest(rests.t, tuple(rests.lying))).uncounted is None


def test_a_die_that_is_found_only_after_a_snatch_belongs_to_the_throw_before_it(rests):
    hidden_by_the_hand = Arrival(Way.ROLLED, rests.t + 2.8)
    rests.rest(rests.new(4, Way.ROLLED), rests.new(1, Way.ROLLED), left=[1, 2, 3])
    outcomes = rests.rest(replace(rests.new(2, Way.ROLLED), arrival=hidden_by_the_hand), left=[1])
    assert outcomes == [Outcome("throw", (1, 2, 4, 5, 6), (5, 6))]
    assert not [die for die in rests.account.latest if die.state is DieState.THROWN]
