"""Each rule and ruling, by name."""

import pytest

from engine import legal_actions
from engine.rules import buyers, swaps_for
from tests.support.game_kit import Play


@pytest.fixture
def shop():
    """Anna has 5 points and Vera 2, and Boris stands on 1 4 4 4 6."""
    play = Play("Anna", "Vera", "Boris")
    play.score(5, 2)
    play.stand_on(4, 4, 4, 1, 6)
    return play


def test_most_sixes_goes_first_and_play_goes_round_from_there():
    play = Play("Anna", "Boris", "Vera", opened=False)
    for dice in [(6, 1, 1, 1, 1), (6, 6, 1, 2, 3), (5, 5, 5, 5, 5)]:
        play.throw(*dice)
    assert (play.phase, play.active, play.scores) == ("turn", 1, (0, 0, 0))
    play.score(-1, -2)
    assert (play.active, play.round) == (0, 1)
    play.score(-3)
    assert (play.active, play.round, play.scores) == (1, 2, (-3, -1, -2))


def test_tied_leaders_throw_again_in_seat_order():
    play = Play("Anna", "Boris", "Vera", opened=False)
    for dice in [(6, 1, 1, 1, 1), (1, 1, 1, 2, 3), (6, 5, 5, 5, 5), (1, 2, 3, 4, 5)]:
        play.throw(*dice)
    assert (play.phase, play.active) == ("opening", 2)
    play.throw(6, 2, 3, 4, 5)
    assert (play.phase, play.active) == ("turn", 2)


def test_nothing_is_held_or_stood_on_without_a_hand():
    assert Play("Anna", "Boris", opened=False).refusal("stand").code == "opening"
    assert Play("Anna", "Boris").refusal("hold", dice=[1]).code == "no_hand"


def test_the_third_throw_stands_by_itself():
    play = Play("Anna", "Boris")
    for _ in range(3):
        play.throw(3, 3, 3, 1, 2)
    assert (play.scores, play.active) == ((3, 0), 1)


def test_a_hold_lasts_until_the_next_and_a_throw_must_include_it():
    play = Play("Anna", "Boris")
    play.throw(3, 3, 4, 1, 2)
    assert play.refusal("hold", dice=[3, 3, 3]).code == "not_in_hand"
    play.act("hold", dice=[3, 3])
    play.throw(3, 3, 5, 5, 6)
    assert play.refusal("throw", dice=[3, 1, 1, 1, 1]).code == "held_missing"


def test_a_die_kept_once_may_be_thrown_on_the_next_throw():
    play = Play("Anna", "Boris")
    play.throw(3, 3, 4, 1, 2)
    play.act("hold", dice=[3, 3])
    play.throw(3, 3, 5, 5, 6)
    play.act("hold", dice=[5, 5])
    play.throw(5, 5, 5, 1, 2)
    assert play.scores == (5, 0)


def test_a_held_die_that_was_seen_thrown_is_freed():
    play = Play("Anna", "Boris")
    play.throw(3, 3, 4, 1, 2)
    play.act("hold", dice=[3, 3])
    play.act("throw", dice=[3, 4, 6, 6, 6], kept=[3, 4])
    assert (play.held, play.kept) == ((3,), (3, 4))


def test_the_points_paid_go_to_nobody_and_the_swapped_hand_is_scored(shop):
    shop.act("buy", player=0, take=1, give=4)
    assert (shop.scores, shop.shop) == ((4, 2, -4), (2, 3, 4))


def test_a_buyer_may_reach_0_but_not_drop_below(shop):
    assert shop.refusal("buy", player=1, take=3, give=4).message == "Vera has a score of 2, and the shop's 3 costs 3."
    shop.act("buy", player=1, take=2, give=6)
    assert shop.scores == (5, 0, 4)


def test_the_shop_must_hold_three_different_values(shop):
    assert shop.refusal("buy", player=0, take=2, give=1).code == "shop_repeats"
    assert swaps_for(shop.game.state, 1) == [(1, 1), (1, 4), (1, 6), (2, 4), (2, 6)]


def test_swapping_a_die_for_one_of_the_same_value_only_spends_points(shop):
    shop.act("buy", player=0, take=1, give=1)
    assert (shop.scores, shop.shop) == ((4, 2, 4), (1, 2, 3))


def test_one_purchase_at_most_and_none_by_the_active_player(shop):
    assert shop.refusal("buy", player=2, take=1, give=4).code == "own_hand"
    assert shop.refusal("buy", player=5, take=1, give=4).code == "no_such_player"
    assert shop.refusal("buy", player=0, take=4, give=6).code == "not_in_shop"
    assert shop.refusal("buy", player=0, take=1, give=5).code == "not_in_hand"
    assert shop.refusal("throw", dice=[1, 1, 1, 1, 1]).code == "shop_open"
    shop.act("buy", player=0, take=1, give=4)
    assert shop.refusal("buy", player=1, take=2, give=6).code == "shop_closed"


def test_with_no_legal_purchase_the_hand_scores_at_once():
    play = Play("Anna", "Boris")
    play.score(1)
    play.stand_on(2, 2, 2, 3, 3)  # Anna can pay for the 1 alone, and the shop already has a 2 and a 3.
    assert (play.phase, play.scores) == ("turn", (1, 2))


def test_the_first_to_buzz_has_the_choice(shop):
    shop.act("claim", player=1)
    assert shop.refusal("claim", player=0).code == "claimed"
    assert shop.refusal("buy", player=0, take=1, give=4).code == "claimed"


def test_cancelling_costs_nothing_and_bars_that_player_for_this_hand(shop):
    shop.act("claim", player=1)
    shop.act("cancel")
    assert (shop.phase, shop.scores, buyers(shop.game.state)) == ("shop", (5, 2, 0), [0])
    assert shop.refusal("claim", player=1).code == "barred"
    shop.act("claim", player=0)
    shop.act("cancel")
    assert shop.scores == (5, 2, 4)
    shop.stand_on(1, 2, 3, 4, 5)
    assert buyers(shop.game.state) == [1, 2]


def test_extra_turns_chain_and_belong_to_the_same_round():
    play = Play("Anna", "Boris")
    play.turn(1, 1, 1, 1, 1)
    play.turn(2, 2, 2, 2, 2)
    assert (play.active, play.round, play.scores) == (0, 1, (7, 0))
    play.throw(1, 2, 3, 4, 5)
    assert play.refusal("decline").code == "no_extra_turn"


def test_the_extra_turn_may_be_declined():
    play = Play("Anna", "Boris")
    play.turn(1, 1, 1, 1, 1)
    assert "decline" in legal_actions(play.game)
    play.act("decline")
    assert (play.active, play.scores) == (1, (3, 0))


@pytest.mark.parametrize(("hand", "give", "active"), [((2, 2, 2, 2, 6), 6, 1), ((5, 5, 5, 5, 5), 5, 0)])
def test_a_poker_is_judged_after_the_swap(hand, give, active):
    play = Play("Anna", "Boris")
    play.score(5)
    play.stand_on(*hand)
    play.act("buy", player=0, take=2, give=give)
    assert play.active == active


def test_the_round_is_finished_after_somebody_reaches_21():
    play = Play("Anna", "Boris")
    play.score(7, 1, 7, 1, 7)
    assert (play.phase, play.last_round) == ("turn", True)
    play.score(1)
    assert (play.phase, play.winners, play.loser) == ("over", (0,), None)
    assert play.refusal("throw", dice=[1, 1, 1, 1, 1]).code == "game_over"


def test_two_on_21_share_the_win():
    play = Play("Anna", "Boris")
    play.score(*[7] * 6)
    assert play.winners == (0, 1)


def test_above_21_play_goes_on_and_buying_down_to_21_counts():
    play = Play("Anna", "Boris")
    play.score(7, 1, 7, 1, 6, 1, 3)
    play.stand_on(4, 4, 4, 5, 6)
    play.act("buy", player=0, take=2, give=6)
    assert (play.scores, play.winners) == ((21, 7), (0,))


def test_a_player_on_21_is_passed_over():
    play = Play("Anna", "Boris", "Vera")
    play.score(1, 7, 1, 1, 7, 1, 1, 6, 1, 1, 2, 1)
    play.stand_on(4, 4, 4, 5, 6)
    play.act("buy", player=1, take=1, give=6)
    assert (play.scores, play.active) == ((8, 21, 4), 2)


def test_a_poker_that_lands_on_21_gives_no_extra_turn():
    play = Play("Anna", "Boris")
    play.score(7, 1, 7, 1)
    play.turn(5, 5, 5, 5, 5)
    assert (play.scores[0], play.active) == (21, 1)


def test_a_player_on_21_may_buy_and_so_leave_it():
    play = Play("Anna", "Boris")
    play.score(7, 7, 7, 7, 7)
    play.stand_on(6, 6, 6, 6, 5)
    play.act("buy", player=0, take=1, give=6)
    assert (play.phase, play.scores, play.round) == ("turn", (20, 20), 4)


@pytest.mark.parametrize(("bust_at", "phase"), [(-22, "turn"), (-21, "over")])
def test_minus_21_itself_loses_only_by_house_rule(bust_at, phase):
    play = Play("Anna", "Boris", bust_at=bust_at)
    play.score(-6, 1, -6, 1, -6, 1, -3)
    assert play.phase == phase


def test_going_past_minus_21_ends_the_game_at_once_and_the_nearest_to_21_win():
    play = Play("Anna", "Boris", "Vera", "Gleb")
    play.score(-6, 7, 7, 1, -6, 7, 7, 1, -5, 6, 6, 1, -1, -1, 3, 1, -4)
    assert (play.scores, play.winners, play.loser) == ((-22, 19, 23, 4), (1, 2), 0)
    assert play.game.state.to_json()["active"] is None
