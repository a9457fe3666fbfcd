"""The data folder of a running table, and its one writer."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from engine import Game, Refusal
from engine.actions import Action, New
from engine.dice import Dice
from pi_table.errors import UserError
from pi_table.notice import Notice
from pi_table.store import database, files, rows, salvage, settings
from pi_table.store.devices import Devices
from pi_table.store.errors import explain, explained, is_damage
from pi_table.store.history import History, StoredGame, read_game
from pi_table.store.lock import Lock
from pi_table.store.misreads import Misreads
from pi_table.store.rows import Head
from pi_table.store.settings import Settings
from pi_table.store.summary import Summary, from_line, summarise, to_line

# A larger database is checked in the background, so that a long history does not slow the start.
CHECK_AT_START_BYTES = 1 << 20
CHECK_DELAY_SECONDS = 5.0
_DISK_NOTICES = ("disk_full", "read_only", "disk_error")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Current:
    """The game on the table."""

    id: int
    game: Game
    pending: list[dict[str, Any]]
    length: int
    last_action: Action


class FolderInUse(UserError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"{folder}: another pi-table is already running on this data folder. Stop it first.")


class Store:
    """Locks the folder, checks it, and salvages it if need be. Raises `UserError` if it cannot be used at all.

    A method that writes returns once the change is on the disk, or raises `StoreError` and changes nothing.
    """

    def __init__(self, folder: Path, *, backup_folder: Path | None = None) -> None:
        self.folder = folder.absolute()
        self.history = History(self.folder, lambda: self._open_reader())
        self.misreads = Misreads(self.folder)
        self.now: Callable[[], float] = time.time
        """The date for the history, in Unix time. A table with no clock of its own may be given a better one."""
        self.devices = Devices(self.folder, lambda: self.now())
        self.notices: list[Notice] = []
        self._path = self.folder / database.FILE_NAME
        self._writer: sqlite3.Connection | None = None
        self._open_reader: Callable[[], sqlite3.Connection] = database.open_empty
        self._head = Head()
        self._current: tuple[StoredGame, Game] | None = None
        self._writing = threading.RLock()
        self._closed = threading.Event()
        self._checker: threading.Thread | None = None
        self._lock = _lock_folder(self.folder)
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    @property
    def revision(self) -> int:
        return self._head.revision

    def load_current(self) -> Current | None:
        if self._current is None:
            return None
        stored, game = self._current
        return Current(stored.id, game, list(stored.summary.pending), len(stored.lines), from_line(stored.lines[-1]))

    def commit(self, actions: Sequence[Action], game: Game, pending: list[dict[str, Any]]) -> int:
        """Store the actions that led to `game`, with the throws that wait. Gives the game's number."""
        lines = [to_line(action) for action in actions]
        with self._writing:
            if actions and isinstance(actions[0], New):
                summary = summarise(int(self.now()), lines, game, pending)
                self._write(lambda connection, head: _add_game(connection, head, summary, lines))
                self._current = StoredGame(self._head.current, summary, lines), game
                return self._head.current

            assert self._current is not None, "a game starts with New"
            stored, _ = self._current
            summary = stored.summary.extended(lines, game, pending)

            def extend(connection: sqlite3.Connection, head: Head) -> Head:
                rows.write_lines(connection, stored.id, stored.summary.length, lines)
                return rows.write_summary(connection, head, stored.id, stored.summary, summary)

            self._write(extend)
            stored.lines.extend(lines)
            self._current = replace(stored, summary=summary), game
            return stored.id

    def resume(self, game_id: int) -> None:
        """Put a game of the history back on the table. Raises `NoSuchGame`."""
        with self._writing:
            stored = self.history.game(game_id)
            game = stored.replay()
            self._write(lambda _, head: replace(head, current=game_id))
            self._current = stored, game

    def add_games(self, games: Callable[[], Iterable[tuple[Summary, list[str], bool]]], current: int | None) -> None:
        """Add whole games to the history. One that comes with True goes on the table, or else game `current`."""

        def add(connection: sqlite3.Connection, head: Head) -> Head:
            on_table = current or head.current
            for summary, lines, chosen in games():
                head = _add_game(connection, head, summary, lines)
                on_table = head.current if chosen else on_table
            return replace(head, current=on_table)

        with self._writing:
            self._write(add)
            self._load()

    def save_settings(self, changed: Settings) -> None:
        with explained(self.folder):
            settings.save(self.folder, changed)
        self.settings = changed
        self.dismiss("settings_reset")

    def keep_misread(self, jpeg: bytes, read: Dice, corrected: Dice) -> None:
        try:
            self.misreads.keep(jpeg, read, corrected)
        except OSError as error:
            _log.warning("The misread picture was not kept: %s", error)

    def notify(self, notice: Notice) -> None:
        _log.warning("%s", notice.message)
        self.notices = [*(old for old in self.notices if old.code != notice.code), notice]

    def dismiss(self, *codes: str) -> None:
        self.notices = [notice for notice in self.notices if notice.code not in codes]

    def check(self) -> None:
        """Read the whole database beside the writer, and salvage it if it is damaged."""
        try:
            with closing(self._open_reader()) as connection:
                connection.set_progress_handler(self._closed.is_set, 1000)
                sound = salvage.passes_check(connection, thorough=True)
        except sqlite3.Error as error:
            sound = not is_damage(error)
        with self._writing:
            if not sound and not self._closed.is_set():
                with suppress(OSError, sqlite3.Error):  # The next write tries again, and says what is wrong.
                    self._open(known_damaged=True)

    def close(self) -> None:
        self._closed.set()
        if self._checker:
            self._checker.join()
        with self._writing:
            self._close_writer()
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self.settings, broken = settings.load(self.folder)
        for notice in filter(None, (broken, self.devices.fault())):
            self.notify(notice)
        try:
            self._open()
        except (OSError, sqlite3.Error) as error:
            if self._path.exists() and not self._path.is_file():
                raise UserError(f"{self._path}: this must be the table's database, but it is not a file.") from None
            refusal = explain(error, self.folder)
            self.notify(Notice(refusal.code, refusal.message, refusal.details))
        try:
            self._load()
        except Refusal as refusal:
            raise UserError(f"{self._path}: the last game cannot be read: {refusal.message}") from None
        if self._writer and not self._is_small():
            self._checker = threading.Thread(target=self._check_later, name="store-check", daemon=True)
            self._checker.start()

    def _check_later(self) -> None:
        if not self._closed.wait(CHECK_DELAY_SECONDS):
            self.check()

    def _is_small(self) -> bool:
        return not self._path.exists() or self._path.stat().st_size <= CHECK_AT_START_BYTES

    def _open(self, *, known_damaged: bool = False) -> sqlite3.Connection:
        """Open the database for writing. If only that last step fails, it can still be read."""
        path = self._path
        self._close_writer(keep_log=known_damaged)
        salvage.finish_salvage(path)
        if not path.exists() and not database.beside(path, "-wal").exists() and self._current is None:
            with database.building(path):
                pass
        elif known_damaged or not salvage.is_sound(path, thorough=self._is_small()):
            try:
                salvage.salvage(path, self._current[0] if self._current else None, self.revision)
            except (OSError, sqlite3.Error):
                self.notify(Notice("damaged", "The saved games are damaged. They are salvaged once there is room."))
                raise
        self._open_reader = lambda: database.open_untouched(path)
        self._writer = database.open_writer(path)
        self._open_reader = lambda: database.open_reader(path)
        head = rows.read_head(self._writer)
        self.dismiss("damaged")
        if head.salvage:
            self.notify(salvage.notice_of(head.salvage))
        # To the people at the table nothing has changed, if the game in memory outlived the file.
        self._head = replace(head, current=self._head.current, revision=self.revision) if self._current else head
        return self._writer

    def _close_writer(self, *, keep_log: bool = False) -> None:
        if self._writer is None:
            return
        # The last connection to close folds the log into the file, unless it is a reader.
        witness = None
        if keep_log:
            with suppress(sqlite3.Error):
                witness = database.open_reader(self._path)
        self._writer.close()
        self._writer = None
        if witness:
            witness.close()

    def _load(self) -> None:
        with self.history.reading() as connection:
            self._head = rows.read_head(connection)
            stored = read_game(connection, self._head.current) if self._head.current else None
        self._current = (stored, stored.replay()) if stored else None

    def _write(self, change: Callable[[sqlite3.Connection, Head], Head]) -> None:
        assert not self._closed.is_set(), "the store is closed"
        with explained(self.folder):
            try:
                # A deleted file would go on taking writes, and lose them all at the next start.
                self._transact(self._writer if self._writer and self._path.exists() else self._open(), change)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self._transact(self._open(known_damaged=True), change)
        self.dismiss(*_DISK_NOTICES)

    def _transact(self, connection: sqlite3.Connection, change: Callable[[sqlite3.Connection, Head], Head]) -> None:
        with database.transaction(connection):
            head = change(connection, replace(self._head, revision=self.revision + 1, salvage=None))
            rows.write_head(connection, head)
        self._head = head


def _add_game(connection: sqlite3.Connection, head: Head, summary: Summary, lines: list[str]) -> Head:
    game_id = rows.next_game_id(connection)
    rows.write_lines(connection, game_id, 0, lines)
    return replace(rows.write_summary(connection, head, game_id, None, summary), current=game_id)


def _lock_folder(folder: Path) -> Lock:
    try:
        files.make_folder(folder)
        # A table that was just killed, or a look by `doctor`, lets go within a moment.
        return Lock(folder, patience_seconds=0.3)
    except BlockingIOError:
        raise FolderInUse(folder) from None
    except OSError as error:
        cause = "a file is in its way" if isinstance(error, FileExistsError) else error.strerror
        raise UserError(f"{folder}: cannot be used as the data folder: {cause}.") from None
