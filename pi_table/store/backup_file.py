"""Reading a backup, also one that was unpacked, opened in an editor and zipped again."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from engine import MalformedAction, Refusal
from engine.actions import New
from engine.game.record import BadRecord, read_record
from pi_table.config.textfile import decode
from pi_table.errors import UserError
from pi_table.store import backup, files, settings
from pi_table.store.backup import MANIFEST, record_name
from pi_table.store.edits import Edits
from pi_table.store.errors import NewerFormat
from pi_table.store.settings import Settings
from pi_table.store.summary import MAX_GAME_LENGTH, to_line

MAX_MEMBER_BYTES = 16 << 20
MAX_GAMES = 100_000
_LAST_SECOND = 253_402_300_799  # Of the year 9999.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class BadBackup(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__("bad_backup", f"This is not a whole backup of the table: {cause}", cause=cause)


@dataclass(frozen=True)
class Listed:
    """What a backup says of a game, beside its record."""

    started: int
    edits: Edits


class BackupFile:
    """Raises `Refusal` at any fault."""

    def __init__(self, source: IO[bytes]) -> None:
        with _zip_faults():
            self._archive = zipfile.ZipFile(source)
        self._members = {_plain_path(member.filename): member for member in self._archive.infolist()}
        self._root = _find_root(self._members)
        self.games, self.current = _parse_manifest(self._document(MANIFEST, backup.FORMAT))
        try:
            self.settings = Settings().changed(self._document(settings.FILE_NAME, settings.FORMAT))
        except MalformedAction as refusal:
            raise BadBackup(f"{settings.FILE_NAME}: {refusal.message}") from None

    def lines(self, game_id: int) -> list[str]:
        """A game's record, spelled as the store spells it."""
        name = record_name(game_id)
        lines: list[str] = []
        try:
            for number, action in read_record(decode(self._read(name), name=name)):
                if isinstance(action, New) == bool(lines):
                    raise BadBackup(f'{name}:{number}: a game has one "new", at its start.')
                if len(lines) == MAX_GAME_LENGTH:
                    raise BadBackup(f"{name}: a game may have at most {MAX_GAME_LENGTH:,} actions.")
                lines.append(to_line(action))
        except BadRecord as fault:
            raise BadBackup(f"{name}:{fault.line}: {fault.message}") from None
        except UserError as error:
            raise BadBackup(str(error)) from None
        if not lines:
            raise BadBackup(f"{name} is empty.")
        return lines

    def _read(self, name: str) -> bytes:
        member = self._members.get(self._root / name)
        if member is None:
            raise BadBackup(f"it has no {name}.")
        if member.file_size > MAX_MEMBER_BYTES:
            raise BadBackup(f"{name} is too large: the limit is {MAX_MEMBER_BYTES >> 20} MiB.")
        if member.compress_type not in _PACKINGS or member.flag_bits & 1:
            raise BadBackup(f"{name} has a password, or is packed in an unusual way. Make a plain zip file.")
        with _zip_faults(), self._archive.open(member) as file:
            return file.read(MAX_MEMBER_BYTES + 1)

    def _document(self, name: str, known_format: int) -> dict[str, Any]:
        try:
            return files.parse_document(self._read(name), Path(name), known_format)
        except ValueError:
            raise BadBackup(f"{name} is broken.") from None
        except NewerFormat:
            raise Refusal("newer_format", "This backup is from a newer release. Update pi-table first.") from None


def _plain_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/").lower())


def _find_root(members: dict[PurePosixPath, zipfile.ZipInfo]) -> PurePosixPath:
    """The folder of the zip that holds the backup. Nothing is ever unpacked, so any path is harmless."""
    roots = [path.parent for path in members if path.name == MANIFEST]
    if not roots:
        raise BadBackup(f"it has no {MANIFEST}.")
    depth = min(len(root.parts) for root in roots)
    first, *others = (root for root in roots if len(root.parts) == depth)
    if others:
        raise BadBackup("it holds several backups. Zip each one by itself.")
    return first


def _parse_manifest(manifest: dict[str, Any]) -> tuple[dict[int, Listed], int]:
    """The games by their numbers, and the number of the one on the table, or 0."""
    try:
        games = {
            game["id"]: Listed(game["started"], Edits.from_json(game.get("edits", {}))) for game in manifest["games"]
        }
        if len(games) > MAX_GAMES:
            raise BadBackup(f"it may have at most {MAX_GAMES:,} games.")
        numbers = (number for game_id, game in games.items() for number in (game_id, game.started, game.edits.count))
        numbers_fit = all(type(n) is int and 0 <= n <= _LAST_SECOND for n in numbers)
        if numbers_fit and (not games or manifest["current"] in games):
            return games, manifest["current"] if games else 0
    except (KeyError, TypeError, MalformedAction):
        pass
    raise BadBackup(f"{MANIFEST} is broken.")


@contextmanager
def _zip_faults() -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS:
        raise BadBackup("it is no zip file, or a damaged one.") from None
