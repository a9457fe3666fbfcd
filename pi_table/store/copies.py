"""A second copy of each game that is finished or off the table, so that damage to the database cannot lose it."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from zlib import crc32

from engine import Refusal
from pi_table.store import files, rows
from pi_table.store.history import StoredGame, read_game
from pi_table.store.summary import Summary, digest_of, to_record

FORMAT = 1
FOLDER_NAME = "records"


class Copies:
    """Each is NUMBER.jsonl, the game's record, and NUMBER.json, with its date, its edits and the checksums of both."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / FOLDER_NAME

    def numbers(self) -> list[int]:
        stems = (path.stem for path in self.folder.glob("*.jsonl"))
        return sorted({int(stem) for stem in stems if stem.isdecimal() and 0 < int(stem) < 1 << 32})

    def read(self, game_id: int) -> StoredGame | None:
        """The copy, if it is there and whole. Raises `NewerFormat`."""
        record = self._record(game_id)
        try:
            document = files.read_document(record.with_suffix(".json"), FORMAT)
            summary = Summary.from_json(document["game"])
            # The record is written first, so after a power cut it may be the longer of the two.
            lines = record.read_bytes().decode().split("\n")[: summary.length]
            if (document["checksum"], summary.digest) == (_checksum(summary), digest_of(lines)):
                return StoredGame(game_id, summary, lines)
        except (OSError, ValueError, KeyError, TypeError, Refusal):
            pass
        return None

    def games(self, numbers: Iterable[int] | None = None) -> Iterator[StoredGame]:
        return filter(None, map(self.read, self.numbers() if numbers is None else numbers))

    def write(self, game: StoredGame) -> None:
        """A copy that holds anything which this game lacks is set aside first. Raises `OSError`."""
        record, old = self._record(game.id), self.read(game.id)
        if old and not (old.is_same_game(game) and len(old.lines) <= len(game.lines)):
            files.copy_aside(record, self.folder.parent, "replaced")
        files.make_folder(self.folder)
        if not old or old.lines != game.lines:
            with files.replacing(record) as file:
                file.write(to_record(game.lines))
        document = {"checksum": _checksum(game.summary), "game": asdict(game.summary)}
        files.write_document(record.with_suffix(".json"), FORMAT, document)

    def are_ahead_of(self, connection: sqlite3.Connection, numbers: Iterable[int] | None) -> bool:
        """Whether they hold what the database must have lost. Only these games are looked at, or with None all."""
        for copy in self.games(numbers):
            summary = rows.read_summary(connection, copy.id)
            if summary is None:
                return True
            later = copy.summary.length > summary.length or copy.summary.edits.count > summary.edits.count
            if later and copy.is_same_game(read_game(connection, copy.id)):
                return True
        return False

    def _record(self, game_id: int) -> Path:
        return self.folder / f"{game_id:06}.jsonl"


def _checksum(summary: Summary) -> int:
    return crc32(summary.to_text().encode())
