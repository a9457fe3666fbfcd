"""The store's own thread. It watches the files, writes second copies and backups, and so keeps that off the writer."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from pi_table.store import files, rows
from pi_table.store.copies import Copies
from pi_table.store.errors import StoreError
from pi_table.store.history import History
from pi_table.store.live import FileMarks, LiveDatabase

LOOK_EVERY_SECONDS = 1.0
CHECK_DELAY_SECONDS = 5.0
RETRY_SECONDS = 30.0
FINISH_WITHIN_SECONDS = 5.0
_MOST_TIME_SPENT_RETRYING = 0.05

_log = logging.getLogger(__name__)


class Maintenance:
    """`back_up` says whether it succeeded. `after_opening` follows each opening of the database."""

    def __init__(
        self, live: LiveDatabase, history: History, back_up: Callable[[], bool], after_opening: Callable[[], None]
    ) -> None:
        self._live, self._history, self._back_up, self._after_opening = live, history, back_up, after_opening
        self._copies = Copies(live.path.parent)
        self._working = threading.Lock()
        self._woken = threading.Event()
        self._changed: set[int | None] = set()
        self._openings = 0
        self._last_marks: FileMarks | None = None
        self._stop_at = math.inf
        self._due = {"open": 0.0, "check": math.inf, "copy": 0.0, "backup": math.inf}
        self._thread = threading.Thread(target=self._run, name="store", daemon=True)

    def start(self) -> None:
        if not self._live.is_small:
            self._due["check"] = time.monotonic() + CHECK_DELAY_SECONDS
        self._thread.start()

    def copy(self, game_id: int | None = None) -> None:
        """This game has changed for good or, with None, any may have."""
        self._changed.add(game_id)
        self._woken.set()

    def suspect(self) -> None:
        self._due["check"] = 0.0

    def catch_up(self, *, patient: bool = False) -> None:
        """Do the work that is waiting. Unless `patient`, that includes work whose time has not come."""
        with self._working:
            now = time.monotonic() if patient else math.nextafter(math.inf, 0)
            if not self._is_ready(now, patient):
                return
            if self._due["check"] <= now and not self._is_closing():
                self._due["check"] = math.inf
                self._live.check(self._is_closing)
                self._changed.add(None)
            if self._openings != self._live.openings:
                self._openings = self._live.openings
                self._after_opening()
                files.remove_drafts(self._copies.folder)
                # A long history's copies are read through after its check, so that they do not slow the start.
                is_checked_later = self._due["check"] < math.inf and not self._live.head.salvage
                self._changed.update(self._never_copied() if is_checked_later else [None])
                self._due["copy"] = 0.0
            if self._changed and self._due["copy"] <= now:
                self._due["backup"] = 0.0
                self._write_copies()
            if self._due["backup"] <= now:
                self._due["backup"] = math.inf if self._back_up() else time.monotonic() + RETRY_SECONDS

    def close(self) -> None:
        self._stop_at = min(self._stop_at, time.monotonic() + FINISH_WITHIN_SECONDS)
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(2 * FINISH_WITHIN_SECONDS)  # A backup stick that hangs must not stop the table's exit.

    def _is_closing(self) -> bool:
        return self._stop_at < math.inf

    def _run(self) -> None:
        while True:
            last = self._is_closing()
            self._woken.clear()
            try:
                self.catch_up(patient=not last)
            except Exception:
                _log.exception("The data folder could not be looked after")
            if last:
                return
            if not self._is_closing():
                self._woken.wait(LOOK_EVERY_SECONDS)

    def _is_ready(self, now: float, patient: bool) -> bool:
        """Open the database again if it needs that, but not while somebody is still moving its files about."""
        with self._live.writing:
            if self._live.is_ready:
                return True
            last_marks, self._last_marks = self._last_marks, self._live.marks()
            if self._due["open"] > now or (patient and last_marks != self._last_marks):
                return False
            if self._is_closing() and not (self._live.is_open and self._live.path.parent.is_dir()):
                return False
            started = time.monotonic()
            with suppress(StoreError):
                self._live.make_ready()
                self._last_marks = None
                return True
            self._due["open"] = started + (time.monotonic() - started) / _MOST_TIME_SPENT_RETRYING
            return False

    def _never_copied(self) -> set[int]:
        with self._history.reading() as connection:
            return set(range(1, rows.next_game_id(connection))) - set(self._copies.numbers())

    def _write_copies(self) -> None:
        changed = {self._changed.pop() for _ in range(len(self._changed))}
        try:
            with self._history.reading() as connection:
                current = rows.read_head(connection).current
                if None in changed:
                    games = list(rows.read_summaries(connection))
                else:
                    summaries = ((game_id, rows.read_summary(connection, game_id)) for game_id in filter(None, changed))
                    games = [(game_id, summary) for game_id, summary in summaries if summary]
            for game_id, summary in games:
                if time.monotonic() > self._stop_at:
                    return  # The next start goes on from here.
                if summary.is_finished or game_id != current:
                    copy = self._copies.read(game_id)
                    if not copy or copy.summary != summary:
                        self._copies.write(self._history.game(game_id))
        except (OSError, StoreError) as error:
            _log.warning("The second copies of the games could not be written: %s", error)
            self._changed |= changed
            self._due["copy"] = time.monotonic() + RETRY_SECONDS
