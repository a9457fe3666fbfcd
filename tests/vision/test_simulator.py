"""The simulated tray."""

import itertools
import math

import numpy as np
import pytest

from vision import read_image
from vision.simulator import FAR, LEFT, LOOKS, NEAR, RIGHT, Tray


def changed(one, other):
    """Pixels that differ by more than the camera's noise."""
    return int((np.abs(one.astype(int) - other).max(axis=2) > 12).sum())


def thrown(seed, look=None):
    tray = Tray(seed, look)
    tray.throw(tray.dice)
    return tray


def test_the_same_seed_gives_the_same_frames_and_another_seed_others():
    first, again, other = (thrown(seed).frame(0.5) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert changed(first, other) > 1000


def test_dice_visibly_roll_and_then_rest():
    tray = thrown(1)
    frames = [tray.frame(t) for t in (0.45, 0.55, tray.now, tray.now + 1)]
    assert changed(frames[0], frames[1]) > 1000
    assert changed(frames[2], frames[3]) == 0


@pytest.mark.parametrize("look", LOOKS)
def test_the_picture_shows_the_values_on_record(look):
    tray = Tray(4, LOOKS[look])
    tray.lay((1, 2, 3, 4, 5))
    tray.set_down(tray.spare, 6)
    assert read_image(tray.frame(tray.now)).values == [*tray.values, 6] == [1, 2, 3, 4, 5, 6]


def test_dice_that_are_picked_up_leave_an_empty_tray():
    tray = thrown(1)
    empty = tray.frame(0)
    tray.pick_up(tray.dice)
    assert changed(empty, tray.frame(tray.now)) == 0


def test_a_landing_is_felt_once():
    tray = thrown(1)
    assert [len(tray.impacts(t)) for t in (0.1, tray.now, tray.now + 1)] == [0, 1, 0]


WAYS = ["throw", "pour", "turn_cup", "use_tower", "drop"]


def film(tray, fps=15):
    return [tray.frame(t) for t in np.arange(0, tray.now + 1 / fps, 1 / fps)]


def distances(dice):
    """From each die to its nearest neighbour."""
    return [min(math.dist(die.pose.place, other.pose.place) for other in dice if other is not die) for die in dice]


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_throwing_ends_with_its_own_random_values_in_the_picture(way):
    tray, hands = Tray(2, tower=way == "use_tower"), set()
    for side in (NEAR, RIGHT, FAR):
        tray.side = side
        tray.pick_up(tray.dice)
        getattr(tray, way)(tray.dice)
        assert tuple(read_image(tray.frame(tray.now)).values) == tray.values
        assert len(tray.impacts(tray.now)) == 1
        hands.add(tray.values)
    assert len(hands) == 3


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("count", [1, 8])
def test_any_number_of_dice_get_the_values_asked_for(way, count):
    tray, values = Tray(3, count=count, tower=True), [6, 1, 2, 3, 4, 5, 6, 1][:count]
    getattr(tray, way)(tray.dice, values)
    assert [die.pose.value for die in tray.dice] == values


def test_under_a_cup_no_die_is_seen_until_it_is_lifted():
    ones, sixes = Tray(5), Tray(5)
    ones.turn_cup(ones.dice, [1] * 5, seconds=4, let_go=True)
    sixes.turn_cup(sixes.dice, [6] * 5, seconds=4, let_go=True)
    differ = [changed(*pair) > 0 for pair in zip(film(ones, 10), film(sixes, 10), strict=True)]
    assert not any(differ[:45])
    assert differ[-1]


@pytest.mark.parametrize(
    ("side", "edge"), [(NEAR, np.s_[-1:]), (FAR, np.s_[:1]), (LEFT, np.s_[:, :1]), (RIGHT, np.s_[:, -1:])]
)
def test_an_arm_crosses_the_edge_at_its_side_and_leaves_without_a_jump(side, edge):
    tray = Tray(1)
    tray.side, empty = side, tray.frame(0)
    tray.hover((0, 0), 0.2)
    assert changed(empty[edge], tray.frame(tray.now)[edge]) > 100
    tray.withdraw()
    assert changed(empty, tray.frame(tray.now - 0.001)) == 0


def test_a_fist_that_drops_the_dice_stays_in_view():
    tray = Tray(1)
    empty = tray.frame(0)
    tray.drop(tray.dice)
    assert all(changed(empty[-8:], frame[-8:]) for frame in film(tray)[3:])


def test_dice_land_apart_or_touching():
    apart, touching = thrown(1), Tray(1)
    touching.throw(touching.dice, land="touching")
    assert 1 <= min(distances(touching.dice)) <= max(distances(touching.dice)) < 1.43 < min(distances(apart.dice))


def test_snatched_dice_lie_uncovered_just_for_their_rest():
    tray = thrown(1)
    tray.snatch(tray.dice, rest=0.3)
    first, last, later = (tray.frame(tray.rested_at + after)[:440] for after in (0, 0.3, 0.45))
    assert changed(first, last) == 0
    assert changed(first, later) > 1000


def test_dice_beside_the_tray_are_seen_and_can_be_put_back():
    tray = Tray(1, wide=True, width=800)
    tray.lay((1, 2, 3, 4, 5))
    tray.add_dice((6, 6))
    tray.lay_beside(tray.dice[:2])
    assert [die.in_tray for die in tray.dice] == [False, False, True, True, True]
    assert read_image(tray.frame(tray.now)).values == [1, 2, 3, 4, 5, 6, 6]
    tray.lay_down(tray.dice[:2], together=True)
    assert all(die.in_tray for die in tray.dice)
    assert read_image(tray.frame(tray.now)).values == [1, 2, 3, 4, 5, 6, 6]
    assert tray.impacts(tray.now) == []


def test_a_narrow_view_has_no_place_beside_the_tray():
    with pytest.raises(ValueError, match="wide=True"):
        Tray(1).add_dice([1])


def test_dice_are_pushed_into_one_row():
    tray = thrown(1)
    values = tray.values
    tray.line_up(tray.dice, gap=0.2)
    longest = max(math.dist(a.pose.place, b.pose.place) for a, b in itertools.combinations(tray.dice, 2))
    assert longest == pytest.approx(4.8)
    assert distances(tray.dice) == pytest.approx([1.2] * 5)
    assert tuple(read_image(tray.frame(tray.now)).values) == values


def test_a_frozen_or_slow_camera_repeats_its_last_frame_exactly():
    frozen, slow = Tray(1), Tray(1)
    frozen.freeze(0.3, after=0.35)
    slow.new_frames_per_second = 5
    for tray, expected in ((frozen, "nnrrrnnn"), (slow, "nrnrnrnr")):
        tray.throw(tray.dice)
        frames = [tray.frame(0.1 * n + 0.11) for n in range(9)]
        assert "".join("nr"[np.array_equal(*pair)] for pair in itertools.pairwise(frames)) == expected
