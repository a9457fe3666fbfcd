"""Past games and their exports, as the history page asks for them."""

import csv
import io
import json

import pytest

from pi_table.cli import main
from tests.support.store_kit import commit_games
from tests.support.web_kit import app_of, device, refusal


@pytest.fixture
def client(kit):
    return app_of(kit).test_client()


def play_a_purchase(kit, first="Anna", second="Борис"):
    kit.start(first, second)
    kit.throw(1, 2, 3, 5, 5)
    kit.turn(5, 5, 5, 1, 2)
    kit.throw(4, 4, 4, 1, 6)
    kit.act("stand")
    kit.act("buy", player=0, take=1, give=4)


def win(kit, *players, **fields):
    """The second player goes bust: -6 four times."""
    kit.start(*players, **fields)
    for _ in range(4):
        kit.turn(1, 1, 2, 3, 4)
        kit.turn(6, 6, 2, 3, 4)


def test_a_game_is_told_turn_by_turn(kit):
    play_a_purchase(kit)
    game = device(app_of(kit)).get("/api/games/1").json
    assert (game["players"], game["scores"], game["current"]) == (["Anna", "Борис"], [4, -4], True)
    assert [throw["seat"] for throw in game["opening"]] == [0, 1]
    first, second = game["turns"]
    assert [throw["dice"] for throw in first["throws"]] == [[1, 2, 3, 5, 5], [1, 2, 5, 5, 5]]
    assert (second["stood"], second["hand"], second["points"]) == ([1, 4, 4, 4, 6], [1, 1, 4, 4, 6], -4)
    assert second["purchase"] == {"player": 0, "take": 1, "give": 4, "price": 1}


def test_a_record_is_exported_whole_and_replays_to_the_same_state(kit, client, tmp_path, capsys):
    play_a_purchase(kit)
    kit.act("undo")
    kit.act("correct", dice=[4, 4, 4, 4, 6])
    kit.advance(6)
    record = tmp_path / "game.jsonl"
    record.write_bytes(client.get("/api/games/1.jsonl").data)
    kinds = [json.loads(line)["type"] for line in record.read_bytes().splitlines()]
    assert kinds[-4:] == ["buy", "undo", "correct", "pass"]

    assert main(["replay", str(record), "--json"]) == 0
    replayed = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert replayed["scores"] == [5, 5]
    assert replayed.items() <= kit.table.view().items()


def test_csv_keeps_names_as_text_and_negative_scores_as_numbers(kit, client):
    play_a_purchase(kit, "=1+1", 'Борис, "Б"')
    response = client.get("/api/games/1.csv")
    assert response.data.startswith(b"\xef\xbb\xbf")
    assert response.headers["Content-Disposition"] == "attachment; filename=game-1.csv"
    heading, _, last = csv.reader(io.StringIO(response.data.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC)
    assert heading[-2:] == ["'=1+1", 'Борис, "Б"']
    assert last == [2, 1, 'Борис, "Б"', 1, 1, 4, 4, 6, -4, "'=1+1", 1, 4, 1, 4, -4]


@pytest.mark.parametrize("name", ["+7", "-x", "@x", " =x", "＝x"])
def test_no_name_can_start_a_formula(kit, client, name):
    kit.start(name, "Anna")
    assert f'"\'{name}"' in client.get("/api/games/1.csv").text


def test_russian_csv_has_semicolons(kit, client):
    play_a_purchase(kit)
    assert client.get("/api/games/1.csv?lang=ru").text.startswith('\ufeff"Ход";')
    assert refusal(client.get("/api/games/1.csv?lang=xx")) == (400, "bad_value")


def test_wins_follow_an_undo_of_the_last_move(kit, client):
    def wins():
        return [(player["name"], player["wins"], player["played"]) for player in client.get("/api/games").json["wins"]]

    name = "Robert'); DROP TABLE players;--"
    win(kit, name, "Anna")
    win(kit, "Anna", name)
    win(kit, "Anna", name)
    assert wins() == [("Anna", 2, 3), (name, 1, 3)]
    kit.act("undo")
    assert sorted(wins()) == [("Anna", 1, 2), (name, 1, 2)]


def test_people_are_remembered_latest_first_and_computers_are_not(kit, client):
    kit.act("new", players=["Anna", "Boris"])
    kit.act("new", players=["Robot", "Boris"], computers=["easy", None])
    assert client.get("/api/names").json == {"names": ["Boris", "Anna"]}


def test_the_history_comes_in_pages(kit, client):
    commit_games(kit.store, 5)
    pages, before = [], 1000
    while before:
        page = client.get(f"/api/games?limit=2&before={before}").json
        pages.append([game["id"] for game in page["games"]])
        before = page["next"]
    assert (pages, page["total"]) == ([[5, 4], [3, 2], [1]], 5)


def test_an_unfinished_game_is_kept_under_a_new_one_and_can_be_resumed(kit, client):
    play_a_purchase(kit)
    stale = kit.act("new", players=["Chloé", "Dima"])["revision"]
    state = client.post("/api/games/1/resume", json={}).json
    assert (state["game"], state["scores"], state["revision"]) == (1, [4, -4], stale + 1)
    assert kit.act("undo")["scores"] == [5, 0]


@pytest.mark.parametrize("path", ["0", "9", "9.csv", "9.jsonl", "9" * 30])
def test_a_game_that_never_was(client, path):
    assert refusal(client.get(f"/api/games/{path}")) == (404, "no_such_game")
