"""The text of a row. Each says what it is and carries a checksum, so it can be found in a damaged database."""

import json
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from pi_table.store.errors import Damaged

_ENTRY = rb"(?P<body>@(?:%s) \d{1,12} \d{1,18} \{[^\x00-\x1f]{0,4000}\})\t(?P<checksum>[0-9a-f]{8})"


class Kind(StrEnum):
    ACTION = "action"
    GAME = "game"
    TABLE = "table"


class Entry(NamedTuple):
    kind: str
    game: int
    number: int
    """An action's place in its game, from 0. For the other kinds, the revision that wrote the entry."""
    text: str

    def sealed(self) -> str:
        body = f"@{self.kind} {self.game} {self.number} {self.text}"
        return f"{body}\t{crc32(body.encode()):08x}"


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def unseal(row: object) -> Entry:
    body, _, checksum = row.rpartition(b"\t") if isinstance(row, bytes) else (b"", b"", b"")
    if checksum != b"%08x" % crc32(body):
        raise Damaged("a row does not match its checksum")
    kind, game, number, text = body[1:].decode().split(" ", 3)
    return Entry(kind, int(game), int(number), text)


def entries_in(path: Path, *kinds: Kind) -> Iterator[Entry]:
    """Each whole entry of these kinds, or of any kind, in the raw bytes of a file."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            yield from _find_entries(content, kinds or Kind)


def _find_entries(content: mmap, kinds: Iterable[Kind]) -> Iterator[Entry]:
    pattern, position = re.compile(_ENTRY % "|".join(kinds).encode()), 0
    while found := pattern.search(content, position):
        if crc32(found["body"]) == int(found["checksum"], 16):
            yield unseal(found[0])
            position = found.end()
        else:
            position = found.start() + 1  # The start of an old row may run into a whole one.
