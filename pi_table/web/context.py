"""What a view can reach: the running table, and who is asking."""

from dataclasses import dataclass
from typing import Any, Protocol

from flask import current_app, request

from engine import MalformedAction, Refusal
from engine.notation import parse_json
from pi_table.config.config import Config
from pi_table.web.access import Access, Guesses
from pi_table.web.streams import Streams
from pi_table.writer.table import Table

EXTENSION = "pi_table"
MAX_BODY_BYTES = 64 * 1024


class Demo(Protocol):
    """The hands at a simulated table. Either method may raise `Refusal`."""

    def throw(self) -> None: ...

    def press(self, part: str, index: int, long: bool) -> None: ...


@dataclass(frozen=True)
class Site:
    table: Table
    config: Config
    demo: Demo | None
    access: Access
    guesses: Guesses
    streams: Streams


def site() -> Site:
    found: Site = current_app.extensions[EXTENSION]
    return found


def table() -> Table:
    return site().table


def is_paired() -> bool:
    return site().access.is_paired(request.environ)


def need_pairing() -> None:
    if not is_paired():
        raise Refusal("not_paired", "This device may only watch. Pair it with the code from a paired screen.")


def too_large(limit_bytes: int) -> Refusal:
    return Refusal("too_large", f"This request may have at most {limit_bytes} bytes.", limit=limit_bytes)


def json_body() -> dict[str, Any]:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large(MAX_BODY_BYTES)
    try:
        return parse_json(request.get_data().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise MalformedAction("bad_json", "The request is not UTF-8 text.") from None


def query_number(name: str, default: int, allowed: range) -> int:
    text = request.args.get(name)
    if text is None:
        return default
    if not (text.isascii() and text.isdecimal() and len(text) < 20 and int(text) in allowed):
        raise MalformedAction("bad_value", f'"{name}" must be a whole number from {allowed[0]} to {allowed[-1]}.')
    return int(text)
