"""`pi-table restore`: adds the games of a backup to a data folder, and takes its settings."""

import argparse
from pathlib import Path

from engine import Refusal
from pi_table.config.config import default_data_dir
from pi_table.errors import UserError
from pi_table.store import Store, StoreError
from pi_table.store.restore import Restore
from pi_table.store.store import FolderInUse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a backup, from `pi-table backup` or the set-up page")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the table's data folder")


def run(args: argparse.Namespace) -> int:
    folder = args.data or default_data_dir()
    try:
        with args.file.open("rb") as source, Store(folder) as store:
            restored = Restore(source, store.history).apply(store)
    except FolderInUse:
        raise UserError(
            f"{folder}: a table is running on this folder. Restore from its set-up page, or stop it first"
            " (on a Pi: sudo systemctl stop pi-table)."
        ) from None
    except OSError as error:
        raise UserError(f"{args.file}: cannot be read: {error.strerror}.") from None
    except Refusal as refusal:
        raise UserError(f"{folder if isinstance(refusal, StoreError) else args.file}: {refusal.message}") from None
    print(f"Games added: {restored.added}. Already here: {restored.already_here}. No game was removed.")
    if restored.continued:
        print(f"Of those already here, {restored.continued} had gone further in the backup, and got its later moves.")
    return 0
