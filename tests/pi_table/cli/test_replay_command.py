import json
from pathlib import Path

import pytest

from pi_table.cli import main

RECORD = Path(__file__).parents[2] / "fixtures" / "records" / "short-game.jsonl"
TEXT = RECORD.read_text(encoding="utf-8")


def replay(capsys, *words):
    status = main(["replay", *map(str, words)])
    return status, *capsys.readouterr()


def test_it_prints_the_state_after_each_line_of_each_record(capsys):
    status, out, err = replay(capsys, RECORD, RECORD, "--json")
    states = [json.loads(line) for line in out.splitlines()]
    assert (status, err, len(states)) == (0, "", 2 * 19)
    assert states[12]["scores"] == [14, -4]  # 8 for the poker, 7 in the extra turn, 1 paid.
    expected = {"phase": "over", "active": None, "scores": [21, -2], "shop": [2, 3, 4], "winners": [0], "loser": None}
    assert expected.items() <= states[18].items()
    assert states[19:] == states[:19]


def test_without_json_it_speaks_of_the_players(capsys):
    assert replay(capsys, RECORD)[1].splitlines()[-1] == f"{RECORD}:19: Аня 21, Boris -2; won by Аня"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", " \n\n").encode(),
        TEXT.strip().encode(),
    ],
    ids=["bom", "notepad", "blank lines", "no last newline"],
)
def test_a_record_saved_another_way_gives_the_same_states(capsys, tmp_path, data):
    path = tmp_path / "партия 1.jsonl"
    path.write_bytes(data)
    assert replay(capsys, path, "--json") == replay(capsys, RECORD, "--json")


ACTIONS = [json.loads(line) for line in TEXT.splitlines()]
INDENTED = "\n".join(json.dumps(action, indent=2) for action in ACTIONS)
ARRAY = json.dumps(ACTIONS, indent=1)


@pytest.mark.parametrize(
    "text",
    [INDENTED, ARRAY, json.dumps(ACTIONS), TEXT.replace(', "', ',\n  "'), ARRAY.replace("\n", "\r\n")],
    ids=["indented", "array", "array on one line", "wrapped", "array with CRLF"],
)
def test_a_record_laid_out_another_way_gives_the_same_states(capsys, tmp_path, text):
    path = tmp_path / "game.json"
    path.write_bytes(text.encode())
    assert replay(capsys, path, "--json") == replay(capsys, RECORD, "--json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n "type": "new",\n "players": ["A" "B"]\n}', ":3: Not valid JSON at column 18"),
        ('{"type": "new",\n{"type": "stand"}', ":1: Not valid JSON"),
        ('[\n{"type": "new", "players": ["A", "B"]},\n\n{"type": "stand"}]', ":4: In the opening"),
        ('[{"type": "new", "players": ["A", "B"]},\n 7]', ":2: An action must be a JSON object"),
        ('[{"type": "new", "players": ["A", "B"]}\n', ":2: Not valid JSON at column 1: an action in the array"),
        ('[{"type": "new", "players": ["A", "B"]}]\n{"type": "undo"}', ":2: Not valid JSON at column 1: nothing may"),
        ('[{"a":' + "[" * 100_000, ":1: Not valid JSON"),
    ],
    ids=["indented", "cut line", "illegal", "no object", "cut array", "after the array", "deep"],
)
def test_a_fault_in_any_layout_is_given_with_its_line(capsys, tmp_path, text, cause):
    path = tmp_path / "game.json"
    path.write_text(text)
    status, _, err = replay(capsys, path, "--json")
    assert status == 1
    assert err.startswith(f"{path}{cause}")


def test_it_stops_at_an_illegal_action_and_names_its_line(capsys, tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_text("\n" + TEXT.replace('"take": 1', '"take": 5'), encoding="utf-8")
    status, out, err = replay(capsys, path, "--json")
    assert (status, len(out.splitlines())) == (1, 12)
    assert err == f"{path}:14: The shop has 1 2 3, and no 5.\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(None, "no such file"), (b"", "empty"), (b'{"type": "stand"}', ":1: No game"), (b"{oops", ":1: Not valid JSON")],
)
def test_a_bad_record_gets_one_line_with_its_name(capsys, tmp_path, data, cause):
    path = tmp_path / "game.jsonl"
    if data is not None:
        path.write_bytes(data)
    status, out, err = replay(capsys, path, "--json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(str(path))
    assert cause in err
