"""A backup is a zip of game records and the settings. Restoring one adds to the history, and removes nothing."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from engine import MalformedAction, Refusal, parse_action
from engine.actions import New
from engine.notation import parse_json
from pi_table.store import files, rows, settings
from pi_table.store.errors import NewerFormat, explained
from pi_table.store.history import History
from pi_table.store.settings import Settings
from pi_table.store.store import Store
from pi_table.store.summary import Summary, digest_of, replay, summarise, to_line, to_record

FORMAT = 1
MAX_MEMBER_BYTES = 16 << 20
MAX_GAMES = 100_000
_MANIFEST = "backup.json"
_LAST_SECOND = 253_402_300_799  # Of the year 9999.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class BadBackup(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__("bad_backup", f"This is not a whole backup of the table: {cause}", cause=cause)


def write_backup(history: History, saved: Settings, target: IO[bytes]) -> int:
    """Write everything as it is at one moment, without holding up a running table. Gives the number of games."""
    with history.reading() as connection, zipfile.ZipFile(target, "w") as archive:
        games = []
        for game_id, summary in rows.read_summaries(connection):
            _put(archive, _record_name(game_id), to_record(rows.read_lines(connection, game_id, summary)))
            games.append({"id": game_id, "started": summary.started})
        current = rows.read_head(connection).current or None
        _put(archive, settings.FILE_NAME, files.spell_document(settings.FORMAT, saved.to_json()))
        _put(archive, _MANIFEST, files.spell_document(FORMAT, {"current": current, "games": games[::-1]}))
    return len(games)


@dataclass(frozen=True)
class Restored:
    added: int
    already_here: int


class Restore:
    """Checks a whole backup, which takes time and needs no writer; `apply` then stores it. Raises `Refusal`."""

    def __init__(self, source: IO[bytes], history: History) -> None:
        with _zip_faults():
            self._archive = zipfile.ZipFile(source)
        started, self._current = _parse_manifest(self._document(_MANIFEST, FORMAT))
        try:
            self._settings = Settings().changed(self._document(settings.FILE_NAME, settings.FORMAT))
        except MalformedAction as refusal:
            raise BadBackup(f"{settings.FILE_NAME}: {refusal.message}") from None

        here = defaultdict(list)
        with history.reading() as connection:
            for game_id, summary in rows.read_summaries(connection):
                here[summary.fingerprint].append(game_id)
        self._known: dict[int, int] = {}
        self._missing: dict[int, Summary] = {}
        for game_id, when in started.items():
            lines = self._lines(game_id)
            if same := here[when, len(lines), digest_of(lines)]:
                self._known[game_id] = same.pop()
                continue
            try:
                self._missing[game_id] = summarise(when, lines, replay(lines), [])
            except Refusal as refusal:
                raise BadBackup(f"{_record_name(game_id)}: {refusal.message}") from None

    def apply(self, store: Store) -> Restored:
        """Add the games that the history lacks, put the backup's game on the table, and take its settings."""

        def missing() -> Iterator[tuple[Summary, list[str], bool]]:
            for game_id, summary in self._missing.items():
                yield summary, self._lines(game_id), game_id == self._current

        store.add_games(missing, self._known.get(self._current))
        if self._settings != store.settings:
            with explained(store.folder):
                files.copy_aside(store.folder / settings.FILE_NAME, store.folder, "before-restore")
            store.save_settings(self._settings)
        return Restored(len(self._missing), len(self._known))

    def _read(self, name: str) -> bytes:
        try:
            member = self._archive.getinfo(name)
        except KeyError:
            raise BadBackup(f"it has no {name}.") from None
        if member.file_size > MAX_MEMBER_BYTES or member.compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):
            raise BadBackup(f"{name} is too large, or packed in another way.")
        with _zip_faults(), self._archive.open(member) as file:
            return file.read(MAX_MEMBER_BYTES + 1)

    def _document(self, name: str, known_format: int) -> dict[str, Any]:
        try:
            return files.parse_document(self._read(name), Path(name), known_format)
        except ValueError:
            raise BadBackup(f"{name} is broken.") from None
        except NewerFormat:
            raise Refusal("newer_format", "This backup is from a newer release. Update pi-table first.") from None

    def _lines(self, game_id: int) -> list[str]:
        name = _record_name(game_id)
        lines: list[str] = []
        for number, line in enumerate(self._read(name).splitlines(), 1):
            try:
                action = parse_action(parse_json(line.decode()))
            except (Refusal, UnicodeDecodeError) as error:
                raise BadBackup(f"{name}:{number}: {error}") from None
            if isinstance(action, New) == bool(lines):
                raise BadBackup(f'{name}:{number}: a game has one "new", at its start.')
            lines.append(to_line(action))
        if not lines:
            raise BadBackup(f"{name} is empty.")
        return lines


def _parse_manifest(manifest: dict[str, Any]) -> tuple[dict[int, int], int]:
    """When each game started, by its number, and the number of the game on the table, or 0."""
    try:
        started = {game["id"]: game["started"] for game in manifest["games"]}
        numbers_fit = all(type(n) is int and 0 <= n <= _LAST_SECOND for pair in started.items() for n in pair)
        if numbers_fit and len(started) <= MAX_GAMES and (manifest["current"] in started or not started):
            return started, manifest["current"] if started else 0
    except (KeyError, TypeError):
        pass
    raise BadBackup(f"{_MANIFEST} is broken.")


@contextmanager
def _zip_faults() -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS:
        raise BadBackup("it is no zip file, or a damaged one.") from None


def _record_name(game_id: int) -> str:
    return f"games/{game_id:06}.jsonl"


def _put(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A bare ZipInfo has a fixed date; the clock of a Pi may lie before any that a zip can hold.
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)
