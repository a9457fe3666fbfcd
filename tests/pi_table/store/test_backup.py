"""Backup and restore, from the page and from the command line."""

import io
import zipfile
from random import Random

import pytest

from pi_table.cli import main
from pi_table.store import Settings, Store
from tests.support.store_kit import OPENED, commit, commit_games, no_room, records
from tests.support.web_kit import app_of, refusal


@pytest.fixture
def client(kit):
    return app_of(kit).test_client()


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """The backup and the records of another table, whose first game is on the table again."""
    folder = tmp_path_factory.mktemp("other")
    with Store(folder) as store:
        commit(store, *OPENED)
        commit_games(store, 2)
        store.resume(1)
        store.save_settings(Settings(region=(0, 0, 0.5, 0.5)))
        assert main(["backup", str(folder / "b.zip"), "--data", str(folder)]) == 0
        return (folder / "b.zip").read_bytes(), records(store)


def restore(client, content):
    return client.post("/api/restore", data=content, content_type="application/zip")


def repacked(backup, changes):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(backup)) as source, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            if content is not None:
                target.writestr(name, content)
    return result.getvalue()


def test_a_backup_of_a_running_table_restores_into_an_empty_folder(other, tmp_path, capsys):
    (tmp_path / "b.zip").write_bytes(other[0])
    assert main(["restore", str(tmp_path / "b.zip"), "--data", str(tmp_path / "new")]) == 0
    assert "Games added: 3." in capsys.readouterr().out
    with Store(tmp_path / "new") as store:
        assert (records(store), store.load_current().id, store.settings.region) == (other[1], 1, (0, 0, 0.5, 0.5))
        assert sum(player["wins"] for player in store.history.wins()) >= 2


def test_restoring_keeps_the_games_and_the_settings_that_were_there(kit, client, other):
    kit.start("Chloé", "Dima")
    client.post("/api/settings", json={"sounds": False})
    mine, settings = records(kit.store), (kit.folder / "settings.json").read_bytes()
    assert restore(client, other[0]).json == {"added": 3, "already_here": 0}
    assert records(kit.store) == mine | {game + 1: lines for game, lines in other[1].items()}
    assert (kit["players"], kit["game"], kit.table.region.right) == (["Anna", "Борис"], 2, 0.5)
    assert (kit.folder / "set-aside/before-restore-1/settings.json").read_bytes() == settings


def test_restoring_twice_adds_nothing_twice(kit, client, other):
    restore(client, other[0])
    wins = kit.store.history.wins()
    kit.start("Chloé", "Dima")
    assert restore(client, other[0]).json == {"added": 0, "already_here": 3}
    assert (kit.store.history.wins(), kit.store.history.count(), kit["game"]) == (wins, 4, 1)


def test_a_game_that_went_on_after_the_backup_is_kept_both_ways(kit, client):
    kit.start("Anna", "Boris")
    kit.turn(5, 5, 5, 1, 2)
    backup = client.get("/api/backup").data
    kit.turn(6, 6, 6, 1, 2)
    restore(client, backup)
    assert kit["scores"] == [5, 0]
    assert [game["scores"] for game in client.get("/api/games").json["games"]] == [[5, 0], [5, 6]]


def test_the_backup_of_an_empty_table_leaves_the_game_on_the_table(kit, client):
    backup = client.get("/api/backup").data
    kit.start("Anna", "Boris")
    assert restore(client, backup).json == {"added": 0, "already_here": 0}
    assert kit["players"] == ["Anna", "Boris"]


def test_a_backup_holds_no_pairing_secret_and_can_be_had_from_a_full_disk(kit, client):
    kit.start("Anna", "Boris")
    client.get("/api/pair/code")
    with no_room():
        backup = client.get("/api/backup").data
    assert sorted(zipfile.ZipFile(io.BytesIO(backup)).namelist()) == [
        "backup.json",
        "games/000001.jsonl",
        "settings.json",
    ]


def test_the_command_saves_the_games_of_a_table_that_cannot_write(tmp_path):
    with Store(tmp_path) as store:
        commit(store, *OPENED)
    with no_room():
        store = Store(tmp_path)
    with store:
        assert main(["backup", str(tmp_path / "b.zip"), "--data", str(tmp_path)]) == 0
    assert zipfile.ZipFile(tmp_path / "b.zip").read("games/000001.jsonl").count(b"\n") == 3


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"backup.json": None}, "bad_backup", "no backup.json"),
        ({"backup.json": '{"format": 2}'}, "newer_format", "newer release"),
        ({"backup.json": '{"format": 1, "games": [{"id": []}]}'}, "bad_backup", "backup.json is broken"),
        ({"settings.json": '{"format": 1, "sounds": 3}'}, "bad_backup", "settings.json"),
        ({"games/000003.jsonl": None}, "bad_backup", "000003"),
        ({"games/000003.jsonl": ""}, "bad_backup", "empty"),
        ({"games/000003.jsonl": '{"type": "stand"}'}, "bad_backup", "000003.jsonl:1"),
        ({"games/000003.jsonl": '{"type": "new", "players": ["A", "B"]}\n{"type": "pass"}'}, "bad_backup", "shop"),
        ({"games/000003.jsonl": " " * (17 << 20)}, "bad_backup", "too large"),
    ],
    ids=range(9),
)
def test_a_bad_backup_is_refused_whole(kit, client, other, changes, code, words):
    response = restore(client, repacked(other[0], changes))
    assert refusal(response) == (400, code)
    assert words in response.json["error"]["message"]
    assert (kit.store.history.count(), kit.store.settings) == (0, Settings())


def test_a_mangled_backup_is_refused_or_unharmed(kit, client, other):
    random, refused = Random(1), 0
    restore(client, other[0])
    for _ in range(200):
        content = bytearray(other[0])
        content[random.choice([random.randrange(len(content)), -random.randrange(1, 330)])] = random.randrange(256)
        response = restore(client, bytes(content[: random.choice([None] * 9 + [random.randrange(len(content))])]))
        refused += response.status_code != 200
        assert response.status_code == 200 or refusal(response) == (400, "bad_backup")
    assert refused > 100
    assert records(kit.store) == other[1]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("restore {tmp}/b.zip --data {tmp}/data", "set-up page, or stop it"),
        ("restore {tmp}/none.zip --data {tmp}/new", "none.zip: cannot be read"),
        ("restore {tmp}/b.zip --data {tmp}/new", "b.zip: This is not a whole backup"),
        ("backup {tmp}/b.zip --data {tmp}/data", "b.zip: this file exists"),
        ("backup {tmp}/no/b.zip --data {tmp}/data", "b.zip: cannot be written"),
        ("backup {tmp}/c.zip --data {tmp}/typo", "typo: there is no such data folder"),
        ("backup {tmp}/c.zip --data {tmp}", "no table has kept its games here"),
    ],
)
def test_the_commands_say_what_is_wrong_in_one_line(kit, tmp_path, capsys, command, words):
    (tmp_path / "b.zip").write_text("precious")
    assert main([word.format(tmp=tmp_path) for word in command.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert (tmp_path / "b.zip").read_text() == "precious"
