from itertools import combinations_with_replacement

import pytest

from engine.scoring import combination, is_poker, points
from tests.support.plain_rules import plain_points

ALL_HANDS = list(combinations_with_replacement(range(1, 7), 5))


@pytest.mark.parametrize(
    ("hand", "expected", "name"),
    [
        ((1, 2, 2, 2, 3), 2, "three"),
        ((2, 2, 2, 2, 5), 3, "four"),
        ((4, 4, 4, 4, 4), 6, "poker"),
        ((2, 2, 4, 4, 6), -4, "pair"),
        ((1, 2, 4, 5, 6), -6, "no_pair"),
    ],
)
def test_the_examples_in_the_rules(hand, expected, name):
    assert (points(hand), combination(hand)) == (expected, name)


def test_three_alike_with_a_pair_scores_as_the_three_alike():
    assert points((2, 2, 2, 6, 6)) == 2


def test_all_252_hands_agree_with_the_plain_table():
    assert len(ALL_HANDS) == 252
    assert [points(hand) for hand in ALL_HANDS] == [plain_points(hand) for hand in ALL_HANDS]
    assert [hand for hand in ALL_HANDS if is_poker(hand)] == [(face,) * 5 for face in range(1, 7)]
