"""Pictures whose reading a player corrected, kept for a builder to send with a report."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from engine.dice import Dice
from pi_table.store import files

FORMAT = 1
FOLDER_NAME = "misreads"
MAX_BYTES = 20 << 20
MAX_PICTURES = 200


class Misreads:
    """Each is NUMBER.jpg, with both readings in NUMBER.json. The oldest make room for the newest."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / FOLDER_NAME

    def keep(self, jpeg: bytes, read: Dice, corrected: Dice) -> None:
        """Raises `OSError`."""
        if len(jpeg) > MAX_BYTES:
            return
        files.make_folder(self._folder)
        pictures = self._pictures()
        number = int(pictures[-1].stem) + 1 if pictures else 1
        total = len(jpeg) + sum(picture.stat().st_size for picture in pictures)
        while total > MAX_BYTES or len(pictures) >= MAX_PICTURES:
            oldest = pictures.pop(0)
            total -= oldest.stat().st_size
            oldest.with_suffix(".json").unlink(missing_ok=True)
            oldest.unlink()
        picture = self._folder / f"{number:06}.jpg"
        files.write_document(picture.with_suffix(".json"), FORMAT, {"read": read, "corrected": corrected})
        with files.replacing(picture) as file:
            file.write(jpeg)

    def count(self) -> int:
        return len(self._pictures())

    def write_zip(self, target: IO[bytes]) -> None:
        # A Pi that has never known the time may date its files before zip's year zero.
        with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
            for picture in self._pictures():
                for path in (picture, picture.with_suffix(".json")):
                    with suppress(FileNotFoundError):  # It has just made room for a newer one.
                        archive.write(path, path.name)

    def _pictures(self) -> list[Path]:
        numbered = (path for path in self._folder.glob("*.jpg") if path.stem.isdecimal())
        return sorted(numbered, key=lambda path: int(path.stem))
