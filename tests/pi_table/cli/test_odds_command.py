import json
import subprocess
import sys

import pytest

from pi_table.cli import main
from tests.support.game_kit import Play


@pytest.fixture
def odds(capsys):
    def run(words):
        status = main(["odds", *words.split()])
        out, err = capsys.readouterr()
        assert (status, err) == (0, "")
        return json.loads(out) if "--json" in words else out

    return run


def test_the_openers_value(odds):
    assert odds("--scores 0 0 --shop 1 2 3 --seat 0 --json") == {"value": 0.5409}
    assert "54.09%" in odds("")


def test_negative_scores_and_a_shop_in_any_order(odds):
    behind = odds("--scores -21 -3 --shop 6 1 4 --seat 1 --json")
    assert behind == odds("--seat 1 --json --shop 1 4 6 --scores -21 -3")
    assert 0 < behind["value"] < 0.2


def test_the_second_seat_may_answer_a_21(odds):
    # Nothing that one hand scores brings -10 to 21, and only a string of pokers could.
    assert odds("--scores -10 21 --seat 1 --json") == {"value": 0}
    assert 0.05 < odds("--scores 15 21 --seat 1 --json")["value"] < 0.5


def test_the_opener_faces_a_21_only_in_an_extra_turn(odds):
    game = Play("Anna", "Boris")
    game.score(-6, 7, -6, 7, -6, 5, -3, 3)
    game.stand_on(1, 1, 1, 1, 5)
    game.act("buy", player=1, take=1, give=5)
    assert (game.scores, game.active, game.shop, game.extra_turn_offered) == ((-18, 21), 0, (2, 3, 5), True)
    assert "extra turn" in odds("--scores -18 21 --shop 2 3 5 --seat 0")


def test_holds_are_ranked(odds):
    answer = odds("--scores 0 0 --hand 6 1 6 2 4 --throws-left 2 --json")
    values = [hold["value"] for hold in answer["holds"]]
    assert answer["holds"][0] == {"move": "hold", "dice": [6, 6], "value": answer["value"]}
    assert values == sorted(values, reverse=True)
    assert len(values) == 3 * 2 * 2 * 2  # No, one or two sixes, and each other die or not.
    assert odds("--hand 6 1 6 2 4").splitlines()[4].startswith("hold 6 6 ")


def test_with_no_throw_left_the_hand_stands(odds):
    answer = odds("--scores 17 0 --seat 1 --hand 4 4 4 1 2 --throws-left 0 --json")
    assert answer == {"value": 1, "holds": [{"move": "stand", "value": 1}]}


def test_a_score_above_the_clamp_is_called_an_estimate(odds):
    assert odds(f"--scores {10**30} 0 --json") == {**odds("--scores 45 0 --json"), "estimate": True}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--shop 1 1 2", "must differ"),
        ("--shop 1 2 7", "1 to 6"),
        ("--shop 0 1 2", "1 to 6"),
        ("--scores -22 0", "-22 the game is over"),
        ("--scores 0 -30 --seat 1", "-30 the game is over"),
        ("--scores 21 0 --seat 0", "Nobody starts a turn on 21"),
        ("--scores 21 21 --seat 1", "Nobody starts a turn on 21"),
        ("--scores -19 21 --seat 0", "cannot arise"),
        ("--hand 1 2 3 4 9", "1 to 6"),
        ("--throws-left 1", "needs a --hand"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(capsys, words, cause):
    assert main(["odds", "--json", *words.split()]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_nothing_is_loaded_until_it_is_needed():
    script = (
        "import sys, engine; assert 'numpy' not in sys.modules;"
        "import pi_table.game.analysis.computer, pi_table.web; assert 'engine.odds' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
