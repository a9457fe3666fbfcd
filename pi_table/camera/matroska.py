"""A recording as a Matroska video. OpenCV's writer would compress each frame again, and knows only even spacing."""

import struct
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import median

from pi_table.camera.recorder import RecordedFrame


def video_times(frames: Sequence[RecordedFrame]) -> list[float]:
    """The second of the video at which each frame plays."""
    return list(accumulate((frame.step for frame in frames[1:]), initial=0.0))[: len(frames)]


def matroska(frames: Sequence[RecordedFrame]) -> Iterator[bytes]:
    """The file, piece by piece. There must be at least one frame. The elements' names are those of RFC 9559."""
    times, step = video_times(frames), median(frame.step for frame in frames)
    width, height = frames[0].size
    info = _element(
        "1549a966",  # Info
        _number("2ad7b1", 1_000_000),  # TimestampScale: milliseconds
        _element("4489", struct.pack(">d", (times[-1] + step) * 1000)),  # Duration
        _element("4d80", b"pi-table"),  # MuxingApp
        _element("5741", b"pi-table"),  # WritingApp
    )
    track = _element(
        "ae",  # TrackEntry
        _number("d7", 1),  # TrackNumber
        _number("73c5", 1),  # TrackUID
        _number("83", 1),  # TrackType: video
        _element("86", b"V_MJPEG"),  # CodecID
        _number("23e383", round(step * 1e9)),  # DefaultDuration
        _element("e0", _number("b0", width), _number("ba", height)),  # Video: PixelWidth, PixelHeight
    )
    start = info + _element("1654ae6b", track)  # Tracks
    length = len(start) + sum(len(_cluster(0, b"")) + len(frame.jpeg) for frame in frames)
    yield _element("1a45dfa3", _element("4282", b"matroska"), _number("4287", 2), _number("4285", 2))  # EBML: DocType
    yield _head("18538067", length) + start  # Segment
    for t, frame in zip(times, frames, strict=True):
        yield _cluster(t, frame.jpeg)


def _cluster(t: float, jpeg: bytes) -> bytes:
    """A Cluster with its Timestamp and one SimpleBlock: on track 1, at that very time, a key frame."""
    return _element("1f43b675", _number("e7", round(t * 1000)), _element("a3", b"\x81\0\0\x80", jpeg))


def _number(name: str, value: int) -> bytes:
    return _element(name, value.to_bytes(8))


def _element(name: str, *content: bytes) -> bytes:
    return b"".join((_head(name, sum(map(len, content))), *content))


def _head(name: str, length: int) -> bytes:
    return bytes.fromhex(name) + b"\1" + length.to_bytes(7)
