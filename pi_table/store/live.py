"""The database of a running table. It makes sure that each write goes to the file that the next start will read."""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pi_table.notice import Notice
from pi_table.store import database, rows, salvage
from pi_table.store.copies import Copies
from pi_table.store.database import beside
from pi_table.store.errors import NewerFormat, StoreError, explain, explained, is_damage
from pi_table.store.history import StoredGame, read_game
from pi_table.store.lock import FolderLock
from pi_table.store.notices import Notices
from pi_table.store.rescue import Rescued, rescue
from pi_table.store.rows import Head

# A larger database is checked in the background, so that a long history does not slow the start.
CHECK_AT_START_BYTES = 1 << 20
_DISK_NOTICES = ("disk_full", "read_only", "disk_error", "folder_taken", "newer_format")

Write = Callable[[sqlite3.Connection, Head], Head]


class FileMarks(NamedTuple):
    """How the database's files look from outside. Only our own writes should change that."""

    identities: tuple[tuple[int, int] | None, ...]
    contents: tuple[tuple[int, int] | None, ...]


class LiveDatabase:
    """Hold `writing` to call anything but `connect`, `check` and `marks`, or to change `on_table`."""

    def __init__(self, folder: Path, lock: FolderLock, notices: Notices) -> None:
        self.path = folder / database.FILE_NAME
        self.writing = threading.RLock()
        self.head = Head()
        self.on_table: StoredGame | None = None
        self.openings = 0
        """Rises whenever the file is opened for writing, after which any game may be new."""
        self._lock, self._notices = lock, notices
        self._writer: sqlite3.Connection | None = None
        self._open_reader: Callable[[], sqlite3.Connection] | None = None
        self._rescued: Rescued | None = None
        self._marks = self.marks()

    @property
    def is_small(self) -> bool:
        return not self.path.exists() or self.path.stat().st_size <= CHECK_AT_START_BYTES

    @property
    def is_open(self) -> bool:
        return self._writer is not None

    @property
    def is_ready(self) -> bool:
        return self.is_open and self.marks() == self._marks

    def start(self) -> None:
        """A fault of the disk is only a notice: the games are shown if they can be read. Raises `NewerFormat`."""
        try:
            self._open()
        except (OSError, sqlite3.Error) as error:
            refusal = explain(error, self.path.parent)
            self._notices.add(Notice(refusal.code, refusal.message, refusal.details))

    def connect(self) -> sqlite3.Connection:
        """A reader. Games that cannot be read are an error, never an empty history."""
        return (self._open_reader or partial(database.open_untouched, self.path))()

    def marks(self) -> FileMarks:
        found = [_stat(path) for path in (self.path, beside(self.path, "-wal"), beside(self.path, "-shm"))]
        identities = tuple(file and (file.st_dev, file.st_ino) for file in found)
        return FileMarks(identities, tuple(file and (file.st_size, file.st_mtime_ns) for file in found[:2]))

    def write(self, change: Write) -> None:
        """All or nothing, and on the disk when this returns. Raises `StoreError`."""
        with explained(self.path.parent):
            try:
                self._transact(self.make_ready(), change)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self._transact(self.make_ready(damaged=True), change)
        self._notices.dismiss(*_DISK_NOTICES)

    def make_ready(self, *, damaged: bool = False) -> sqlite3.Connection:
        """The writer, after any salvage that is needed. Raises `StoreError`."""
        if self._writer and not damaged and (marks := self.marks()) != self._marks:
            damaged = marks.identities != self._marks.identities or not self._is_as_we_left_it()
            self._marks = self._marks if damaged else marks
        if self._writer and not damaged:
            return self._writer
        try:
            with explained(self.path.parent):
                self._renew_lock()
                return self._open(damaged=damaged)
        except NewerFormat as error:
            raise StoreError("newer_format", str(error)) from None

    def check(self, stop: Callable[[], bool]) -> None:
        """Read the whole database beside the writer, and salvage it if it is damaged."""
        opening = self.openings
        try:
            with closing(self.connect()) as connection:
                connection.set_progress_handler(stop, 1000)
                sound = salvage.passes_check(connection, thorough=True)
        except sqlite3.Error as error:
            sound = not is_damage(error)
        with self.writing, suppress(StoreError):  # The next write tries again, and says what is wrong.
            if not sound and not stop() and opening == self.openings:
                self.make_ready(damaged=True)

    def close(self, *, keep_log: bool = False) -> None:
        if self._writer is None:
            return
        # The last connection to close folds the log into the file, unless it is a reader.
        reader = None
        if keep_log:
            with suppress(sqlite3.Error):
                reader = database.open_reader(self.path)
        self._writer.close()
        self._writer = None
        if reader:
            reader.close()

    def _renew_lock(self) -> None:
        try:
            self._lock.renew()
        except BlockingIOError:
            raise StoreError("folder_taken", "Another table has taken the data folder. Stop one of them.") from None

    def _is_as_we_left_it(self) -> bool:
        try:
            with closing(database.open_reader(self.path)) as connection:
                return salvage.passes_check(connection, thorough=True) and rows.read_head(connection) == self.head
        except sqlite3.Error:
            return False

    def _open(self, *, damaged: bool = False) -> sqlite3.Connection:
        """Open the database for writing. If only that last step fails, it can still be read."""
        path = self.path
        if not self._rescued:
            if not damaged:
                salvage.finish_salvage(path)
                damaged = not self._create_if_new() and not self._is_sound()
            if damaged:
                self._rescue()
        if self._rescued:
            try:
                salvage.put_in_place(self._rescued, path)
            except (OSError, sqlite3.Error):
                self._notices.add(Notice("damaged", "The saved games are damaged. They are saved once there is room."))
                raise
            self._rescued = None
        self._read_from(partial(database.open_untouched, path))
        writer = database.open_writer(path)
        self._open_reader = partial(database.open_reader, path)
        try:
            database.migrate(writer)
        except sqlite3.Error as error:
            writer.close()
            self._open_reader = partial(database.open_untouched, path)
            if is_damage(error) and not damaged:
                return self._open(damaged=True)
            raise
        self._writer, self._marks = writer, self.marks()
        self.openings += 1
        self._notices.dismiss("damaged", *_DISK_NOTICES)
        if self.head.salvage:
            self._notices.add(salvage.notice_of(self.head.salvage))
        return writer

    def _create_if_new(self) -> bool:
        path = self.path
        if self.on_table or path.exists() or beside(path, "-wal").exists() or Copies(path.parent).numbers():
            return False
        self._open_reader = database.open_empty
        with closing(database.open_empty()) as connection:
            database.save(connection, path)
        return True

    def _is_sound(self) -> bool:
        if not salvage.is_sound(self.path, thorough=self.is_small):
            return False
        with closing(database.open_untouched(self.path)) as connection:
            return self.on_table is None or rows.read_head(connection) == self.head

    def _rescue(self) -> None:
        same_file = self.is_open and self.marks().identities[0] == self._marks.identities[0]
        if not same_file:
            salvage.refuse_newer(self.path)
        self._rescued = rescue(self.path, self._writer, self.on_table, self.head.revision)
        self._read_from(partial(database.open_image, self._rescued.image))
        self.close(keep_log=same_file)

    def _read_from(self, open_reader: Callable[[], sqlite3.Connection]) -> None:
        with closing(open_reader()) as connection:
            head = rows.read_head(connection)
            if head.current and not self.on_table:
                self.on_table = read_game(connection, head.current)
        self._open_reader, self.head = open_reader, head

    def _transact(self, connection: sqlite3.Connection, change: Write) -> None:
        try:
            with database.transaction(connection):
                head = change(connection, replace(self.head, revision=self.head.revision + 1, salvage=None))
                rows.write_head(connection, head)
            self.head = head
        except sqlite3.OperationalError:
            # What a refused write left in the log takes up room, and a salvage could take it for games.
            with suppress(sqlite3.Error):
                database.empty_log(connection)
            raise
        finally:
            # A file that was swapped during this write must still be noticed before the next.
            self._marks = self._marks._replace(contents=self.marks().contents)


def _stat(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None
