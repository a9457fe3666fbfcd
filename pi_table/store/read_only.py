"""Looking into a data folder from the command line, whether or not a table is running on it."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from pi_table.errors import UserError
from pi_table.store import database, salvage
from pi_table.store.errors import Damaged
from pi_table.store.history import History
from pi_table.store.lock import in_use


def need_data_folder(folder: Path) -> None:
    """A mistyped folder must not pass for an empty table."""
    try:
        folder.stat()
        if not folder.is_dir():
            raise UserError(f"{folder}: this is not a folder.")
        if not os.access(folder, os.R_OK | os.X_OK):
            raise PermissionError
    except FileNotFoundError:
        raise UserError(f"{folder}: there is no such data folder. Start the table, or name it with --data.") from None
    except PermissionError:
        raise UserError(f"{folder}: permission denied. Run this as the table's own user, or with sudo.") from None
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}.") from None


def history_in(folder: Path) -> History:
    need_data_folder(folder)
    path = folder / database.FILE_NAME
    if not path.exists():
        raise UserError(f"{folder}: no table has kept its games here. Name the right folder with --data.")

    def connect() -> sqlite3.Connection:
        running = in_use(folder)
        if not running and not salvage.is_sound(path, thorough=True):
            raise Damaged
        # A table on a read-only or full disk may be running with no writer, and no index of the log to share.
        if running and database.beside(path, "-shm").exists():
            with suppress(sqlite3.OperationalError):
                return database.open_reader(path)
        return database.open_untouched(path)

    return History(folder, connect)
