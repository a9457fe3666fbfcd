"""Coming and going."""

import pytest

from engine import legal_actions
from engine.rules import rematch
from tests.support.game_kit import Play

ANNA, BORIS, VERA, DARA = range(4)


@pytest.fixture
def play():
    """Each of three has 5 points, and Anna begins round 2."""
    play = Play("Anna", "Boris", "Vera")
    play.score(5, 5, 5)
    return play


def test_a_player_who_left_is_passed_over_cannot_buy_and_keeps_their_score(play):
    play.act("leave", player=BORIS)
    play.stand_on(4, 4, 4, 1, 6)
    assert play.refusal("buy", player=BORIS, take=1, give=4).code == "away"
    play.act("pass")
    assert (play.active, play.scores, play.to_json()["away"]) == (VERA, (9, 5, 5), [BORIS])


def test_leaving_in_mid_turn_drops_the_hand_and_undo_brings_it_back(play):
    play.throw(6, 6, 6, 1, 2)
    play.act("hold", dice=[6])
    play.act("leave", player=ANNA)
    assert (play.active, play.hand, play.held, play.throws, play.scores) == (BORIS, (), (), 0, (5, 5, 5))
    play.act("undo")
    assert (play.active, play.hand, play.held) == (ANNA, (1, 2, 6, 6, 6), (6,))


def test_a_round_still_ends_at_the_seat_of_an_opener_who_left(play):
    play.act("leave", player=ANNA)
    play.score(7, 1, 7, 1, 2)
    assert (play.phase, play.round, play.active) == ("turn", 4, VERA)
    play.score(1)
    assert play.winners == (BORIS,)


def test_the_last_player_of_the_last_round_ends_the_game_by_leaving(play):
    play.score(7, 1, 1, 7, 1, 1, 2, 1)
    play.act("leave", player=VERA)
    assert (play.phase, play.winners) == ("over", (ANNA,))


def test_a_player_who_left_cannot_win_on_21_or_by_being_nearest(play):
    play.score(7, -6, -1, 7, -6, -1, 2)
    play.act("leave", player=ANNA)
    assert not play.last_round
    play.score(-6, -1, -6, -1, -6)
    assert (play.scores, play.winners, play.loser) == ((21, -25, 1), (VERA,), BORIS)


def test_a_newcomer_sits_last_with_no_points_and_a_returner_has_their_score(play):
    play.act("leave", player=BORIS)
    play.score(1)
    play.act("return", player=BORIS)
    play.act("join", name="Dara")
    play.score(2, 3, 4, 1)
    assert (play.players[DARA], play.scores) == ("Dara", (10, 6, 7, 3))


def test_nobody_comes_in_while_a_player_is_on_21(play):
    play.act("leave", player=VERA)
    play.score(7, 1, 7, 1, 2)
    assert play.refusal("return", player=VERA).code == play.refusal("join", name="Dara").code == "last_round"
    assert not {"leave", "return", "join"} & set(legal_actions(play.game))


def test_two_must_remain_and_six_is_the_most(play):
    assert play.refusal("return", player=ANNA).code == "not_away"
    assert play.refusal("leave", player=DARA).code == "no_such_player"
    play.act("leave", player=VERA)
    assert play.refusal("leave", player=VERA).code == "away"
    assert play.refusal("leave", player=BORIS).code == "too_few_players"
    for name in "DEF":
        play.act("join", name=name)
    assert play.refusal("join", name="G").code == "table_full"


@pytest.mark.parametrize(("kind", "fields"), [("leave", {"player": VERA}), ("join", {"name": "Dara"})])
def test_nobody_comes_or_goes_in_the_opening_in_the_shop_or_after_the_end(play, kind, fields):
    assert Play("Anna", "Boris", "Vera", opened=False).refusal(kind, **fields).code == "seats_fixed"
    play.stand_on(6, 6, 6, 6, 1)
    assert play.refusal(kind, **fields).code == "shop_open"
    play.act("pass")
    play.score(1, 1, 7, 1, 1, 2, 1, 1)
    assert play.refusal(kind, **fields).code == "game_over"


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("correct", {"dice": [6, 6, 6, 1, 2]}),
        ("correct", {"dice": [6, 6, 6, 1, 2], "follow": True}),
        ("retract", {}),
        ("retract", {"throw": 8}),
        ("handover", {}),
        ("handover", {"throw": 8}),
    ],
)
def test_no_fix_changes_who_is_at_the_table(play, kind, fields):
    play.throw(4, 4, 4, 1, 2)
    play.turn(5, 5, 5, 1, 2)
    play.act("join", name="Dara")
    play.act("leave", player=VERA)
    play.act(kind, **fields)
    while play.phase == "shop":
        play.act("pass")
    assert (len(play.players), play.away) == (4, {VERA})


def test_a_rematch_is_for_those_who_are_still_there():
    play = Play("Anna", "Boris", opened=False)
    play.act("new", players=["Anna", "Robot"], computers=[None, "easy"], hints=True)
    play.throw(6, 1, 2, 3, 4)
    play.throw(5, 1, 2, 3, 4)
    play.act("join", name="Dara")
    play.act("leave", player=ANNA)
    again = rematch(play.game.state)
    assert (again.players, again.computers, again.hints) == (("Robot", "Dara"), ("easy", None), True)
