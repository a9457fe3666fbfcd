"""What the outer structure of a video file says about its length. OpenCV gives a length, but not of which track."""

import os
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


def _mp4(file: BinaryIO, size: int) -> Container:
    at, in_fragments = 0, False
    while at < size:
        file.seek(at)
        head = file.read(16)
        length = int.from_bytes(head[:4]) or size - at
        length = int.from_bytes(head[8:]) if length == 1 else length
        if length < 8 or not head[4:8].isalnum():
            break
        at, in_fragments = at + length, in_fragments or head[4:8] == b"moof"
    return "counted" if not in_fragments else "whole" if at == size else "broken"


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
