"""What the outer structure of a video file says about its length. OpenCV gives a length, but not of which track."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Literal

Container = Literal["counted", "whole", "broken", "bare"]
"""counted: it states its number of frames. whole, broken: it states only its longest track, which may be the sound.
bare: pictures one after another, with no times."""

_MATROSKA = bytes.fromhex("1a45dfa3")
_MATROSKA_SEGMENT = 0x18538067  # The element that holds all the others.
_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_BARE_STARTS = (b"\xff\xd8", b"--", b"\r\n--", b"\0\0\0\1")  # JPEGs, JPEGs as a web camera sends them, and H.264.


def examine(path: Path) -> Container:
    """The kind of a file's container. One that cannot be examined, such as a pipe, is taken to be whole."""
    if not path.is_file():
        return "whole"
    with path.open("rb") as file:
        start, size = file.read(12), path.stat().st_size
        file.seek(0)
        if start.startswith(b"RIFF"):
            return "counted"
        if start[4:8] in _MP4_FIRST_BOXES:
            return _mp4(file, size)
        if start.startswith(_MATROSKA):
            return _matroska(file, size)
        if start.startswith(b"FLV"):
            return _flv(file, size)
    return "bare" if start.startswith(_BARE_STARTS) else "whole"


def shown_seconds(path: Path) -> float | None:
    """How long an MP4 shows its pictures. One that was trimmed on a phone still counts the frames that were cut."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        ticks_a_second = 0
        for name, start, end in _boxes(file, 0, path.stat().st_size, within=(b"moov", b"trak")):
            file.seek(start)
            box = file.read(min(end - start, 96))
            wide = box[:1] == b"\1"  # Its times take 8 bytes, not 4.
            if name == b"mvhd":
                ticks_a_second = int.from_bytes(box[20:24] if wide else box[12:16])
            elif name == b"tkhd" and ticks_a_second and any(box[-8:]):  # Only pictures have a width and a height.
                return int.from_bytes(box[28:36] if wide else box[20:24]) / ticks_a_second or None
    return None


def _mp4(file: BinaryIO, size: int) -> Container:
    at, in_fragments = 0, False
    for name, _, end in _boxes(file, 0, size):
        at, in_fragments = end, in_fragments or name == b"moof"
    return "counted" if not in_fragments else "whole" if at == size else "broken"


def _boxes(file: BinaryIO, at: int, end: int, within: tuple[bytes, ...] = ()) -> Iterator[tuple[bytes, int, int]]:
    """The name of each MP4 box, and where its content starts and ends. Those named `within` are opened."""
    while at < end:
        file.seek(at)
        head = file.read(16)
        name, length, start = head[4:8], int.from_bytes(head[:4]) or end - at, at + 8
        if length == 1:
            length, start = int.from_bytes(head[8:]), at + 16
        if at + length < start or not name.isalnum():
            return
        yield name, start, at + length
        at = start if name in within else at + length


def _matroska(file: BinaryIO, size: int) -> Container:
    while file.tell() < size:
        name, length = _marked_number(file), _marked_number(file)
        if not (name and length):
            return "broken"
        marker = 1 << (length.bit_length() - 1)
        if length == 2 * marker - 1:  # A recorder that cannot go back leaves the length open.
            continue
        if file.tell() + length - marker > size:
            return "broken"
        if name != _MATROSKA_SEGMENT:
            file.seek(length - marker, os.SEEK_CUR)
    return "whole"


def _marked_number(file: BinaryIO) -> int:
    """A Matroska number, whose highest set bit marks how many bytes it has. Zero is no valid one."""
    first = int.from_bytes(file.read(1))
    return first and int.from_bytes(bytes([first]) + file.read(8 - first.bit_length()))


def _flv(file: BinaryIO, size: int) -> Container:
    """Each piece is followed by its own length, which its 11 bytes of header state too."""
    file.seek(size - 4)
    length = int.from_bytes(file.read(4))
    file.seek(max(size - 3 - length, 0))
    return "whole" if int.from_bytes(file.read(3)) + 11 == length else "broken"
