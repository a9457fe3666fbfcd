"""People move, copy and delete the data folder's files, also under a running table. No game is lost to that."""

import shutil
import sys

import pytest

from pi_table.errors import UserError
from pi_table.store import Settings, Store, StoreError
from tests.support.store_kit import NEW, OPENED, at_one_moment, codes, commit, commit_games, contents, records, throw

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")


@pytest.fixture
def older(tmp_path):
    """A copy of the data folder from when it had one finished game."""
    with Store(tmp_path / "data") as store:
        commit_games(store, 1)
    return shutil.copytree(tmp_path / "data", tmp_path / "older")


def put_in_place(folder, other):
    folder.rename(folder.with_name("moved"))
    shutil.copytree(other, folder)


HARMS = {
    "the folder deleted": lambda folder, older: shutil.rmtree(folder),
    "the folder replaced": put_in_place,
    "the log deleted": lambda folder, older: (folder / "table.db-wal").unlink(),
    "the log emptied": lambda folder, older: (folder / "table.db-wal").write_bytes(b""),
    "the log's index deleted": lambda folder, older: (folder / "table.db-shm").unlink(),
    "the file deleted": lambda folder, older: (folder / "table.db").unlink(),
    "the file emptied": lambda folder, older: (folder / "table.db").write_bytes(b""),
    "the file replaced": lambda folder, older: (older / "table.db").replace(folder / "table.db"),
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("played_on", [True, False])
def test_all_that_was_acknowledged_is_there_after_a_power_cut(older, tmp_path, harm, played_on):
    with Store(tmp_path / "data") as store:
        commit_games(store, 1)
        commit(store, *OPENED)
        store.save_settings(Settings(sounds=False))
        store.catch_up()
        expected, revision = records(store), store.revision
        with at_one_moment(store):
            HARMS[harm](store.folder, older)
        if played_on:
            commit(store, throw(5, 5, 5, 1, 2))
            expected[3].append('{"type":"throw","dice":[1,2,5,5,5]}')
        store.catch_up()
        assert (codes(store), store.revision) == (["database_damaged"], revision + played_on)
        with at_one_moment(store):
            shutil.copytree(store.folder, tmp_path / "cut")
    with Store(tmp_path / "cut") as store:
        assert (records(store), store.load_current().id, store.settings.sounds) == (expected, 3, False)


def test_the_second_copies_are_written_again_after_the_folder_was_deleted(older):
    record = (older / "records" / "000001.jsonl").read_bytes()
    with Store(older) as store:
        with at_one_moment(store):
            shutil.rmtree(older)
        store.catch_up()
        assert (older / "records" / "000001.jsonl").read_bytes() == record


def test_a_file_that_was_only_touched_is_no_damage(older):
    with Store(older) as store:
        (older / "table.db").touch()
        commit(store, NEW)
        assert (codes(store), store.history.count()) == ([], 2)


def test_another_tables_folder_that_is_put_in_place_adds_its_games(older, tmp_path):
    with Store(older) as store:
        theirs = records(store)[1]
    with Store(tmp_path / "mine") as store:
        commit(store, *OPENED)
        with at_one_moment(store):
            put_in_place(store.folder, older)
        commit(store, throw(5, 5, 5, 1, 2))
    with Store(tmp_path / "mine") as store:
        assert (store.load_current().length, records(store)[2], store.history.count()) == (4, theirs, 2)


def test_a_newer_releases_folder_that_is_put_in_place_is_refused_untouched(older, tmp_path):
    with (older / "table.db").open("r+b") as file:
        file.seek(60)
        file.write((99).to_bytes(4))
    with Store(tmp_path / "data") as store:
        with at_one_moment(store):
            put_in_place(store.folder, older)
        with pytest.raises(StoreError, match="newer release"):
            commit(store, NEW)
        assert contents(store.folder) == contents(older)
    assert contents(store.folder) == contents(older)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the table takes the new folder within seconds")
def test_a_deleted_folder_lets_no_second_table_start(tmp_path):
    with Store(tmp_path / "data") as store:
        with at_one_moment(store):
            shutil.rmtree(store.folder)
        with pytest.raises(UserError, match="already running"):
            Store(tmp_path / "data")


def test_an_older_database_gets_the_later_games_back_from_their_copies(older, tmp_path):
    with Store(tmp_path / "data") as store:
        commit_games(store, 2)
        expected = records(store)
    shutil.copy(older / "table.db", store.folder)
    with Store(store.folder) as store:
        assert (records(store), codes(store), store.load_current().id) == (expected, ["database_damaged"], 3)


def test_a_second_copy_is_the_games_record_and_is_written_again_if_it_is_spoiled(older):
    copy = older / "records" / "000001.jsonl"
    record = copy.read_text(encoding="utf-8")
    copy.write_text(record.replace("throw", "thr0w"), encoding="utf-8")
    with Store(older) as store:
        assert (records(store)[1], codes(store)) == (record.splitlines(), [])
    assert copy.read_text(encoding="utf-8") == record
