"""Reads a game record: one action a line, or as an editor or `jq` lays it out, indented or in one array."""

import json
import re
from collections.abc import Iterator

from engine.actions import Action
from engine.errors import MalformedAction
from engine.notation import parse_action, parse_json

_SPACE = re.compile(r"\s*")
_ARRAY_START = re.compile(r"\s*\[(?=\s*\{)")
_LINE_END = re.compile(r"[^\S\n]*(\n|\Z)")
_DECODER = json.JSONDecoder()


class BadRecord(MalformedAction):
    """What is wrong in a record, and on which line."""

    def __init__(self, line: int, cause: MalformedAction) -> None:
        super().__init__(cause.code, cause.message, **cause.details)
        self.line = line


def read_record(text: str) -> Iterator[tuple[int, Action]]:
    """Each action, with the number of the line on which it starts. Raises `BadRecord` on reaching a fault."""
    array = _ARRAY_START.match(text)
    line, counted = 1, 0
    for start, end in _array_items(text, array.end()) if array else _entries(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            yield line, parse_action(parse_json(text[start:end]))
        except MalformedAction as cause:
            raise BadRecord(line, cause) from None


def _entries(text: str) -> Iterator[tuple[int, int]]:
    """Where each entry starts and ends. An entry is a line, or an object that runs over several."""
    end = 0
    while (start := _skip_space(text, end)) < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        first_line = text[start:end].rstrip()
        if first_line.startswith("{") and first_line.endswith(("{", "[", ",")):
            try:
                whole = _value_end(text, start)
                end = whole if _LINE_END.match(text, whole) else end
            except BadRecord:
                if first_line == "{":  # Any other line may have been cut short, and is then at fault itself.
                    raise
        yield start, start + len(text[start:end].rstrip())


def _array_items(text: str, position: int) -> Iterator[tuple[int, int]]:
    while True:
        start = _skip_space(text, position)
        end = _value_end(text, start)
        yield start, end
        position = _skip_space(text, end)
        if not text.startswith(",", position):
            break
        position += 1
    if not text.startswith("]", position):
        raise _not_json(text, position, 'an action in the array must be followed by "," or "]"')
    if (rest := _skip_space(text, position + 1)) < len(text):
        raise _not_json(text, rest, "nothing may follow the array")


def _value_end(text: str, start: int) -> int:
    try:
        return _DECODER.raw_decode(text, start)[1]
    except json.JSONDecodeError as error:
        raise _not_json(text, error.pos, error.msg) from None
    except (RecursionError, ValueError):
        raise _not_json(text, start, "it nests too deep, or a number has too many digits") from None


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    assert space
    return space.end()


def _not_json(text: str, position: int, cause: str) -> BadRecord:
    column = position - text.rfind("\n", 0, position)
    error = MalformedAction("bad_json", f"Not valid JSON at column {column}: {cause}.")
    return BadRecord(text.count("\n", 0, position) + 1, error)
