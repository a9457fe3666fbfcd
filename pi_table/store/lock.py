"""One table to a data folder. The system drops a lock when its process dies, so none is ever stale."""

import os
import sys
import time
from pathlib import Path
from typing import Self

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
        self._descriptor: int | None = _open(folder)
        deadline = time.monotonic() + patience_seconds
        while True:
            try:
                _take(self._descriptor)
                return
            except OSError as error:
                if not isinstance(error, BlockingIOError) or time.monotonic() >= deadline:
                    self.release()
                    raise
            time.sleep(0.01)

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


def in_use(folder: Path) -> bool:
    """Whether a table is running on this data folder. Changes nothing."""
    try:
        Lock(folder, patience_seconds=0).release()
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
