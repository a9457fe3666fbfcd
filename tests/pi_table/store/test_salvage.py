"""A damaged database is set aside as it is, and what can be saved is saved."""

import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from pi_table.store import Store, database, files, live
from tests.support.store_kit import OPENED, at_one_moment, codes, commit, commit_games, no_room, records, throw
from tests.support.table_kit import Kit
from tests.support.web_kit import app_of, refusal

PAGE = 4096


class Original:
    def __init__(self, folder):
        with Store(folder / "clean") as store:
            commit_games(store, 6)
        with Store(folder / "clean") as store:
            commit(store, *OPENED, throw(5, 5, 5, 1, 2, by="camera"))
            store.catch_up()
            self.records, self.wins, self.revision = records(store), store.history.wins(), store.revision
            with at_one_moment(store):
                shutil.copytree(folder / "clean", folder / "killed")
        self.folder = folder

    def copy(self, kind, target):
        shutil.copytree(self.folder / kind, target, dirs_exist_ok=True)
        return target / "table.db"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Original(tmp_path_factory.mktemp("original"))


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def test_a_lost_header_and_lost_index_pages_cost_no_action(original, tmp_path):
    path = original.copy("clean", tmp_path)
    shutil.rmtree(tmp_path / "records")
    overwrite(path, 0, Random(1).randbytes(2 * PAGE))
    damaged = path.read_bytes()
    with Store(tmp_path) as store:
        assert (records(store), store.history.wins()) == (original.records, original.wins)
        assert (store.load_current().id, store.history.faces()) == (7, (1, 1, 0, 0, 3, 0))
        assert store.revision > original.revision
        (notice,) = store.notices
        assert (notice.code, notice.details["saved"], notice.details["incomplete"]) == ("database_damaged", 7, 0)
        commit(store, {"type": "stand"})
    assert (tmp_path / notice.details["folder"] / "table.db").read_bytes() == damaged
    with Store(tmp_path) as store:
        assert (store.load_current().game.state.scores, store.notices) == ((5, 0), [])


@pytest.mark.parametrize("found", [b"format 3\0\x10\0\2", b"place INTEGER", b"wins INTEGER NOT"])
def test_one_wrong_byte_in_the_header_or_the_schema_is_damage(original, tmp_path, found):
    path = original.copy("clean", tmp_path)
    path.write_bytes(path.read_bytes().replace(found, found[:-1] + b"x"))
    with Store(tmp_path) as store:
        assert (records(store), codes(store)) == (original.records, ["database_damaged"])


def test_a_changed_die_that_sqlite_cannot_notice_cuts_the_game_there(original, tmp_path):
    path = original.copy("clean", tmp_path)
    path.write_bytes(path.read_bytes().replace(b'[1,2,5,5,5],"by"', b'[1,2,5,5,6],"by"'))
    with Store(tmp_path) as store:
        assert records(store) == original.records | {7: original.records[7][:3]}
        assert store.notices[0].details["incomplete"] == 1


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "empty"])
def test_the_log_of_a_lost_database_is_still_read_and_kept(original, tmp_path, harm):
    harm(original.copy("killed", tmp_path))
    log = (tmp_path / "table.db-wal").read_bytes()
    with Store(tmp_path) as store:
        assert records(store)[7] == original.records[7]
        assert codes(store) == ["database_damaged"]
    assert (tmp_path / "set-aside/damaged-1/table.db-wal").read_bytes() == log


@pytest.mark.parametrize("offset", [0, 4, 20, 6000, 25_000])
@pytest.mark.parametrize("index_lost", [False, True])
def test_a_damaged_log_is_noticed_though_sqlite_would_quietly_drop_it(original, tmp_path, offset, index_lost):
    original.copy("killed", tmp_path)
    if index_lost:
        (tmp_path / "table.db-shm").unlink()
    overwrite(tmp_path / "table.db-wal", offset, b"scratch")
    log = (tmp_path / "table.db-wal").read_bytes()
    with Store(tmp_path) as store:
        assert (records(store), codes(store)) == (original.records, ["database_damaged"])
    assert (tmp_path / "set-aside/damaged-1/table.db-wal").read_bytes() == log


def test_a_commit_torn_by_a_power_cut_is_absent_and_is_no_damage(original, tmp_path):
    original.copy("killed", tmp_path)
    log = tmp_path / "table.db-wal"
    overwrite(log, log.stat().st_size - 2000, b"torn")
    with Store(tmp_path) as store:
        assert (records(store), codes(store)) == (original.records | {7: original.records[7][:3]}, [])


@pytest.mark.parametrize("size", [0, 10, 32, 33, 56, 5000])
@pytest.mark.parametrize("reached_the_disk", [True, False])
def test_a_log_that_was_cut_off_as_it_began_is_no_damage(original, tmp_path, size, reached_the_disk):
    original.copy("killed", tmp_path)
    log = tmp_path / "table.db-wal"
    log.write_bytes(log.read_bytes()[:size] if reached_the_disk else bytes(size))
    with Store(tmp_path) as store:
        assert (store.history.count(), codes(store)) == (6, [])


def test_a_second_damage_does_not_overwrite_the_first(tmp_path):
    for content in (b"first", b"second"):
        (tmp_path / "table.db").write_bytes(content)
        with Store(tmp_path) as store:
            assert (store.load_current(), codes(store)) == (None, ["database_damaged"])
    assert [path.read_bytes() for path in sorted(tmp_path.glob("set-aside/*/table.db"))] == [b"first", b"second"]


@pytest.mark.parametrize("seed", range(40))
def test_any_damage_leaves_a_playable_table_with_every_finished_game_and_invents_nothing(original, tmp_path, seed):
    random = Random(seed)
    path = original.copy(random.choice(["clean", "killed"]), tmp_path)
    size = path.stat().st_size
    if seed % 4 == 0:
        path.write_bytes(path.read_bytes()[: random.randrange(size)])
    else:
        offset = random.randrange(size) if seed % 4 > 1 else random.randrange(PAGE)
        overwrite(path, offset, random.randbytes(random.choice([1, 8, 300, PAGE])))
    damaged = path.read_bytes()
    with Store(tmp_path) as store:
        saved = records(store)
        assert all(lines == original.records[game][: len(lines)] for game, lines in saved.items())
        if store.notices:
            assert (tmp_path / "set-aside/damaged-1/table.db").read_bytes() == damaged
        else:
            assert saved == original.records
        assert all(saved[game] == original.records[game] for game in range(1, 7))
        commit(store, *OPENED)


@pytest.mark.parametrize("moves_made", range(5))
def test_a_power_cut_in_the_middle_of_a_salvage_loses_nothing(original, tmp_path, monkeypatch, moves_made):
    path = original.copy("killed", tmp_path)
    path.write_bytes(path.read_bytes().replace(b"@action 1 9 ", b"@action 1 8 "))
    damaged, move, moves = path.read_bytes(), files.move, iter(range(moves_made))

    def move_until_the_cut(source, target):
        if next(moves, None) is None:
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files, "move", move_until_the_cut)
        Store(tmp_path)
    with Store(tmp_path) as store:
        assert records(store) == original.records
        assert codes(store) == ["database_damaged"]
    assert [path.read_bytes() for path in tmp_path.glob("set-aside/*/table.db")] == [damaged]


def test_damage_on_a_full_disk_is_left_alone_and_salvaged_as_soon_as_there_is_room(original, tmp_path):
    path = original.copy("clean", tmp_path)
    path.write_bytes(damaged := path.read_bytes()[: 2 * PAGE])
    with no_room():
        kit = Kit(tmp_path)
        backup = app_of(kit).test_client().get("/api/backup").data
        assert (path.read_bytes(), "damaged" in codes(kit.store)) == (damaged, True)
    with closing(kit):
        finished = {game: original.records[game] for game in range(1, 7)}
        with zipfile.ZipFile(io.BytesIO(backup)) as archive:
            assert {game: archive.read(f"games/{game:06}.jsonl").decode().splitlines() for game in finished} == finished
        kit.store.catch_up()
        assert (codes(kit.store), records(kit.store)) == (["database_damaged"], finished)
        assert (tmp_path / "set-aside/damaged-1/table.db").read_bytes() == damaged


def test_games_that_cannot_be_read_are_never_given_as_an_empty_backup(original, tmp_path, monkeypatch):
    def refuse(*_):
        raise sqlite3.OperationalError("unable to open database file")

    original.copy("clean", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(database, "_connect", refuse)
        kit = Kit(tmp_path)
        assert refusal(app_of(kit).test_client().get("/api/backup")) == (409, "disk_error")
    with closing(kit):
        kit.store.catch_up()
        assert (codes(kit.store), kit.store.load_current().id) == ([], 7)


def test_damage_deep_in_a_long_history_is_fixed_while_the_game_goes_on(original, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "CHECK_AT_START_BYTES", 0)
    path = original.copy("clean", tmp_path)
    path.write_bytes(path.read_bytes().replace(b"@action 1 9 ", b"@action 1 8 "))
    damaged = path.read_bytes()
    with Store(tmp_path) as store:
        assert store.notices == []
        commit(store, {"type": "stand"})
        revision = store.revision
        store.check()
        assert (codes(store), store.revision) == (["database_damaged"], revision)
        assert (tmp_path / "set-aside/damaged-1/table.db").read_bytes() == damaged
        commit(store, throw(1, 1, 2, 3, 4))
    with Store(tmp_path) as store:
        assert (store.load_current().length, len(records(store)[1]), store.history.count()) == (
            6,
            len(original.records[1]),
            7,
        )


def test_the_game_on_the_table_outlives_its_deleted_folder(tmp_path):
    with Store(tmp_path / "data") as store:
        commit(store, *OPENED)
        with at_one_moment(store):
            shutil.rmtree(store.folder)
        commit(store, throw(5, 5, 5, 1, 2))
        assert codes(store) == ["database_damaged"]
    with Store(tmp_path / "data") as store:
        assert store.load_current().length == 4


def test_damage_that_a_write_runs_into_is_fixed_and_the_write_goes_through(original, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "CHECK_AT_START_BYTES", 0)
    path = original.copy("clean", tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'players_by_wins'").fetchone()
    overwrite(path, (page - 1) * PAGE, b"x" * PAGE)
    with Store(tmp_path) as store:
        assert store.notices == []
        commit(store, {"type": "new", "players": ["New", "Comer"]})
        assert (codes(store), store.history.count(), store.history.wins()) == (["database_damaged"], 8, original.wins)


def test_the_check_leaves_a_sound_database_alone(original, tmp_path):
    original.copy("killed", tmp_path)
    with Store(tmp_path) as store:
        store.check()
        assert (store.notices, records(store)) == ([], original.records)
    assert not (tmp_path / "set-aside").exists()
