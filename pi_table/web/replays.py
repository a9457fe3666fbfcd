"""Answers that need a whole stored game: sheets, exports and reviews. Anybody may ask, so each is built only once."""

import gc
import io
import json
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager

from flask import Response, request
from werkzeug.wsgi import wrap_file

from pi_table.store.history import History, StoredGame

MAX_KEPT_BYTES = 16 << 20
MAX_KEPT_ANSWERS = 64


def is_replay(path: str) -> bool:
    """Whether a request for this address may take long, and so must queue apart from the game's own."""
    return path.startswith("/api/games/") and not path.endswith(("/resume", "delete"))


def json_bytes(value: Mapping[str, object]) -> bytes:
    """Lists are written an item at a time, as no other thread can run during one call of the encoder."""
    encode = json.JSONEncoder(separators=(",", ":")).encode
    fields = (
        f"{encode(name)}:[{','.join(map(encode, item))}]"
        if isinstance(item, list)
        else f"{encode(name)}:{encode(item)}"
        for name, item in value.items()
    )
    return f"{{{','.join(fields)}}}".encode()


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """It would stop every thread to walk through a long game, which has no cycles and is about to be dropped."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Replays:
    def __init__(self, history: History) -> None:
        self._history = history
        self._building = threading.Lock()
        self._kept: OrderedDict[Hashable, bytes] = OrderedDict()

    def answer(self, game_id: int, kind: Hashable, build: Callable[[StoredGame], bytes]) -> Response:
        """What `build` makes of a game, as JSON unless the caller says otherwise. Raises `Refusal`."""
        with self._building:
            key = game_id, kind, self._history.summary(game_id).to_text()
            if key not in self._kept:
                stored = self._history.game(game_id)
                key = game_id, kind, stored.summary.to_text()
                with _no_garbage_collection():
                    self._kept[key] = build(stored)
            self._kept.move_to_end(key)
            content = self._kept[key]
            self._make_room()
        # As a file, the bytes are shared by all who are still receiving them.
        response = Response(wrap_file(request.environ, io.BytesIO(content)), mimetype="application/json")
        response.direct_passthrough, response.content_length = True, len(content)
        return response

    def _make_room(self) -> None:
        kept = self._kept
        while len(kept) > MAX_KEPT_ANSWERS or (len(kept) > 1 and sum(map(len, kept.values())) > MAX_KEPT_BYTES):
            kept.popitem(last=False)
