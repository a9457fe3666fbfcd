"""`pi-table play` as a user starts it."""

import json

import pytest

from tests.support.process_kit import pi_table, serving


def open_a_game(table):
    table.act("new", players=["Anna", "Boris"])
    table.act("throw", dice=[6, 6, 1, 2, 3])
    return table.act("throw", dice=[6, 4, 1, 2, 3])


def test_with_no_camera_and_no_pins_it_says_so_plays_and_resumes(tmp_path):
    (tmp_path / "config.toml").write_text("[pins]\nchip = 99\n")
    words = ("play", "--camera", "none", "--data", tmp_path / "data", "--config", tmp_path / "config.toml")
    with serving(*words) as table:
        assert "No camera" in table.greeting
        assert "The screen has every button" in table.greeting
        open_a_game(table)
        table.act("throw", dice=[5, 5, 5, 1, 2])
        before = table.act("hold", dice=[5, 5])
    with serving(*words) as table:
        assert json.loads(table.get("/api/state")) == before
        assert table.act("stand")["scores"] == [5, 0]


def test_the_window_closes_by_itself(tmp_path):
    with serving("play", "--camera", "none", "--data", tmp_path, env={"GPIOZERO_PIN_FACTORY": "mock"}) as table:
        assert table.act("new", players=["Anna", "Boris"], rules={"shop_seconds": 0.1})["panel"]["state"] == "ok"
        for dice in ([6, 6, 1, 2, 3], [6, 4, 1, 2, 3], *[[5, 5, 5, 1, 2]] * 6):
            table.act("throw", dice=dice)
        assert table.state_when(lambda state: state["phase"] == "turn")["scores"] == [5, 5]


def test_a_filmed_turn_is_scored_with_no_other_input(tmp_path, shared):
    clip = shared / "clips" / "plain-1.mp4"
    filmed = [throw["dice"] for throw in json.loads(clip.with_suffix(".json").read_text())["throws"]]
    with serving("play", "--camera", "none", "--data", tmp_path) as table:
        open_a_game(table)
    with serving("play", "--camera", clip, "--data", tmp_path) as table:
        state = table.state_when(lambda state: state["last_turn"])
    assert [throw["dice"] for throw in state["recent_throws"][2::-1]] == filmed
    assert state["scores"] == [state["last_turn"]["points"], 0]


def test_a_port_in_use_is_named(tmp_path):
    with serving("play", "--camera", "none", "--data", tmp_path / "first") as table:
        second = pi_table("play", "--camera", "none", "--data", tmp_path / "second", "--port", table.port)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert str(table.port) in second.stderr


@pytest.mark.parametrize(
    "words", [("--camera", "gone.mp4"), ("--config", "gone.toml"), ("--port", "70000"), ("--data", "a-file")]
)
def test_a_bad_flag_gets_one_line_that_names_it(tmp_path, words):
    (tmp_path / "a-file").write_text("not a folder")
    result = pi_table("play", "--camera", "none", "--data", "data", *words, cwd=tmp_path)
    assert (result.returncode > 0, result.stderr.count("\n")) == (True, 1)
    assert words[1] in result.stderr
