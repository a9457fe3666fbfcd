"""Whole games through frames and mock pins alone. `python -m scripts.trials.simulate_games` plays twenty."""

import re

import pytest

from engine.state import TARGET, Phase
from scripts.trials import simulate_games
from scripts.trials.simulate_games import play_game
from vision.tracker import Tracker


@pytest.mark.parametrize("seed", [0, 1])
def test_a_whole_game_with_mishaps_is_played_to_a_win(seed):
    game = play_game(seed, habits=[])
    assert game.error is None
    assert game.state.phase is Phase.OVER
    assert {game.state.scores[seat] for seat in game.state.winners} == {TARGET}
    assert game.tally["buy"] > 0
    assert len(game.mishaps) >= 8


def test_a_table_that_misses_a_throw_is_caught(monkeypatch, capsys):
    monkeypatch.setattr(Tracker, "feed", lambda *_: [])
    assert simulate_games.main(["0"]) == 1
    report = capsys.readouterr().out
    assert "ERROR after throw 1 " in report
    assert re.search(r"\n +\d+\.\d s  Anna throws \d \d \d \d \d", report)
