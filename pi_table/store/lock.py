"""One table to a data folder. The system drops a lock when its process dies, so none is ever stale."""

import errno
import hashlib
import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from pi_table.store import files

if sys.platform == "win32":
    import msvcrt

    def _open(path: Path) -> int:
        return os.open(path / "lock" if path.is_dir() else path, os.O_RDWR | os.O_CREAT)

    def _take(descriptor: int) -> None:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None

else:
    import fcntl

    def _open(path: Path) -> int:
        # Locking the folder itself needs no file, so it works on a full or read-only disk.
        return os.open(path, os.O_RDONLY)

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Lock:
    """Holds a folder until it is released. Raises `BlockingIOError` if another holder outlasts our patience."""

    def __init__(self, folder: Path, patience_seconds: float) -> None:
        descriptor = _open(folder)
        self._descriptor: int | None = descriptor
        try:
            _insist(lambda: _take(descriptor), patience_seconds)
        except OSError:
            self.release()
            raise

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


class FolderLock:
    """Makes a data folder and holds it, also when it is deleted or replaced. Raises `OSError`, as `Lock` does."""

    # A table that was just killed, or a look by `doctor`, lets go within a moment.
    _PATIENCE_SECONDS = 0.3

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: tuple[Lock, os.stat_result] | None = None
        self._name = ExitStack()
        try:
            self._hold_name()
            self.renew()
        except OSError:
            self.release()
            raise

    def renew(self) -> None:
        """Hold the folder that is at our path now."""
        files.make_folder(self._folder)
        found = self._folder.stat()
        if not (self._held and os.path.samestat(self._held[1], found)):
            old, self._held = self._held, (Lock(self._folder, self._PATIENCE_SECONDS), found)
            if old:
                old[0].release()

    def release(self) -> None:
        if self._held:
            self._held[0].release()
        self._name.close()

    def _hold_name(self) -> None:
        """On Linux a socket's name is a lock that no file stands behind. Nothing listens on it."""
        if sys.platform != "linux":
            return
        root = Path("/").stat()  # Two containers may each have a folder of their own at one path.
        place = f"{root.st_dev} {root.st_ino} {os.path.realpath(self._folder)}"
        name = b"\0pi-table-" + hashlib.sha256(os.fsencode(place)).hexdigest().encode()

        def bind() -> None:
            try:
                self._name.enter_context(socket.socket(socket.AF_UNIX)).bind(name)
            except OSError as error:  # Where such sockets are forbidden, the folder's own lock must do.
                self._name.close()
                if error.errno == errno.EADDRINUSE:
                    raise BlockingIOError from None

        _insist(bind, self._PATIENCE_SECONDS)


def _insist(take: Callable[[], None], patience_seconds: float) -> None:
    deadline = time.monotonic() + patience_seconds
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            return take()
        time.sleep(0.01)
    return take()


def in_use(folder: Path) -> bool:
    """Whether a table is running on this data folder. Changes nothing."""
    try:
        Lock(folder, patience_seconds=0).release()
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
