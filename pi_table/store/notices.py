"""What is wrong with the data folder, for the screens."""

import logging
import threading

from pi_table.notice import Notice

_log = logging.getLogger(__name__)


class Notices:
    """One for each code. Any thread may use it."""

    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self._changing = threading.Lock()

    def add(self, notice: Notice) -> None:
        with self._changing:
            if notice not in self.shown:
                _log.warning("%s", notice.message)
                self.shown = [*(old for old in self.shown if old.code != notice.code), notice]

    def dismiss(self, *codes: str) -> None:
        with self._changing:
            self.shown = [notice for notice in self.shown if notice.code not in codes]
