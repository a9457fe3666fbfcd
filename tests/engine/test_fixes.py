"""Undo, correct, retract and handover."""

import pytest

from tests.support.game_kit import Play


@pytest.fixture
def play():
    """Anna has 5 points, and it is Boris's turn. Three throws have been made."""
    play = Play("Anna", "Boris")
    play.score(5)
    return play


def test_undo_takes_the_closing_of_the_window_back_with_the_stand(play):
    play.turn(4, 4, 4, 1, 6)
    play.act("undo")
    assert (play.phase, play.active, play.hand, play.scores) == ("turn", 1, (1, 4, 4, 4, 6), (5, 0))


def test_undoing_a_purchase_reopens_the_window(play):
    play.stand_on(4, 4, 4, 1, 6)
    play.act("claim", player=0)
    play.act("buy", player=0, take=1, give=4)
    play.act("undo")
    assert (play.phase, play.claimant, play.scores, play.shop) == ("shop", None, (5, 0), (1, 2, 3))


def test_undo_steps_over_a_computers_moves(play):
    play.act("throw", dice=[1, 2, 3, 4, 5], by="computer")
    play.act("undo")
    assert (play.active, play.hand) == (0, (1, 5, 5, 5, 6))


def test_undo_stops_at_the_start_of_the_game():
    play = Play("Anna", "Boris")
    play.act("undo")
    play.act("undo")
    assert play.refusal("undo").code == "nothing_to_undo"
    assert play.refusal("correct", dice=[1, 1, 1, 1, 1]).code == "no_throw"


@pytest.mark.parametrize(("kind", "fields"), [("undo", {}), ("correct", {"dice": [1, 2, 3, 4, 5]})])
def test_a_finished_game_can_be_fixed(kind, fields):
    play = Play("Anna", "Boris")
    play.score(1, 7, 1, 7, 1, 7)
    assert play.phase == "over"
    play.act(kind, **fields)
    assert (play.scores, play.winners) == ((3, 14), ())


def test_a_correction_refunds_the_purchase_and_opens_the_window_anew(play):
    play.stand_on(4, 4, 4, 1, 6)
    play.act("buy", player=0, take=1, give=4)
    play.act("correct", dice=[4, 4, 4, 4, 6])
    assert (play.phase, play.scores, play.shop, play.hand) == ("shop", (5, 0), (1, 2, 3), (4, 4, 4, 4, 6))
    play.act("undo")
    assert play.scores == (4, -4)


@pytest.mark.parametrize(("dice", "held"), [([4, 4, 1, 2, 5], (4, 4)), ([4, 5, 1, 2, 3], ())])
@pytest.mark.parametrize("thrown_again", [False, True])
def test_a_correction_drops_only_a_hold_that_no_longer_fits(play, dice, held, thrown_again):
    play.throw(4, 4, 1, 2, 3)
    play.act("hold", dice=[4, 4])
    if thrown_again:
        play.throw(4, 4, 6, 6, 3)
    play.act("correct", dice=dice)
    assert (play.hand, play.held) == (tuple(sorted(dice)), held)


def test_correcting_an_opening_throw_changes_the_opener():
    play = Play("Anna", "Boris")
    play.act("correct", dice=[6, 6, 1, 2, 3])
    assert play.active == 1


def test_the_last_players_hand_is_fixed_after_the_next_has_thrown(play):
    play.stand_on(4, 4, 4, 1, 6)
    play.act("buy", player=0, take=1, give=6)
    play.throw(1, 2, 3, 4, 5)
    play.act("correct", dice=[5, 5, 5, 1, 6], throw=4)
    assert (play.scores, play.active, play.hand) == ((4, 5), 0, (1, 2, 3, 4, 5))


def test_an_earlier_correction_is_refused_if_a_purchase_could_not_have_been_paid(play):
    play.stand_on(4, 4, 4, 1, 6)
    play.act("buy", player=0, take=3, give=6)
    refusal = play.refusal("correct", dice=[2, 2, 2, 1, 6], throw=3)
    assert refusal.code == "later_illegal"
    assert "Anna has a score of 2" in refusal.message
    assert play.refusal("correct", dice=[2, 2, 2, 1, 6], throw=5).code == "no_such_throw"


def test_a_window_or_extra_turn_that_only_the_correction_opens_is_passed_over():
    play = Play("Anna", "Boris")
    play.score(-1, -2)
    play.throw(1, 2, 3, 4, 5)
    play.act("correct", dice=[3, 3, 3, 3, 3], throw=3)
    assert (play.scores, play.active, play.round, play.throws) == ((5, -2), 0, 2, 1)


def test_a_correction_never_gives_a_later_throw_to_somebody_else():
    play = Play("Anna", "Boris")
    play.turn(3, 3, 3, 3, 3)
    play.throw(1, 2, 3, 4, 5)
    assert "Anna would have thrown out of turn" in play.refusal("correct", dice=[3, 3, 3, 3, 1], throw=3).message


def test_retract_removes_the_throw_and_what_was_held_from_it(play):
    play.throw(4, 4, 1, 2, 3)
    play.throw(4, 4, 6, 6, 3)
    play.act("hold", dice=[6, 6])
    play.act("retract")
    assert (play.hand, play.held, play.throws) == ((1, 2, 3, 4, 4), (), 1)


def test_handover_stands_on_the_hand_before_the_rethrow(play):
    play.throw(4, 4, 4, 2, 3)
    assert play.refusal("handover").code == "no_rethrow"
    play.throw(1, 2, 3, 5, 6)
    play.act("handover")
    assert (play.phase, play.hand) == ("shop", (2, 3, 4, 4, 4))


def test_the_score_sheet_follows_the_fixed_game(play):
    play.score(4, -2)
    play.act("correct", dice=[6, 6, 6, 1, 2], throw=4)
    assert [(turn.round, turn.seat, turn.points) for turn in play.game.latest.sheet()] == [
        (1, 0, 5),
        (1, 1, 6),
        (2, 0, -2),
    ]
