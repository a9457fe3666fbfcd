"""One HTTP connection under waitress: it refuses an oversized or broken request at once, and as JSON."""

import json
import socket
import time
from contextlib import suppress
from copy import copy
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask
from werkzeug.http import HTTP_STATUS_CODES

from engine import Refusal
from pi_table.store.backup import MAX_UPLOAD_BYTES
from pi_table.web.context import EXTENSION, too_large
from pi_table.web.errors import status_of
from pi_table.web.guards import RESTORE_PATH, SAFETY_HEADERS

_DRAIN_SECONDS = 5


class _Parser(HTTPRequestParser):
    """Waitress takes in a whole body before the app sees it, so the one large limit has to be granted here."""

    channel: Any
    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.path == RESTORE_PATH:
            environ = {f"HTTP_{name}": value for name, value in self.headers.items()}
            access = self.channel.server.application.extensions[EXTENSION].access
            if access.is_owner(environ | {"REMOTE_ADDR": self.channel.addr[0]}):
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = MAX_UPLOAD_BYTES + 1

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.error:
            self.expect_continue = False  # Or waitress would invite the body that it has just refused.
        return consumed


class _Refuse(ErrorTask):
    def execute(self) -> None:
        request: Any = self.request
        limits = {413: request.adj.max_request_body_size - 1, 431: request.adj.max_request_header_size}
        if request.error.code in limits:
            refusal = too_large(limits[request.error.code])
        elif request.error.code == 500:
            refusal = Refusal("internal_error", "The table made a mistake. Its log has the details.")
        else:
            refusal = Refusal("bad_request", f"The request could not be read: {request.error.body[:80]}")
        body = json.dumps({"error": refusal.to_json()}).encode()
        status = status_of(refusal)
        self.status = f"{status} {HTTP_STATUS_CODES[status]}"
        self.response_headers = [("Content-Type", "application/json"), *SAFETY_HEADERS.items()]
        self.content_length = len(body)
        self.close_on_finish = True
        channel: Any = self.channel
        channel.refused_early = True
        self.write(body)


class _Drain(wasyncore.dispatcher):
    """Discards the rest of a refused request. Closing on unread data would reset the link and lose the answer."""

    def __init__(self, connection: socket.socket, sockets: Any) -> None:
        super().__init__(connection, sockets)
        self.connected = True
        self._deadline = time.monotonic() + _DRAIN_SECONDS

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return time.monotonic() > self._deadline

    def handle_read(self) -> None:
        self.recv(1 << 18)

    def handle_write(self) -> None:
        self.close()

    def handle_close(self) -> None:
        self.close()


class Connection(HTTPChannel):
    error_task_class = _Refuse
    refused_early = False

    def parser_class(self, adjustments: Any) -> _Parser:  # type: ignore[override]
        parser = _Parser(adjustments)
        parser.channel = self
        return parser

    def handle_close(self) -> None:
        if self.refused_early and self.socket:
            self.refused_early = False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                _Drain(self.socket.dup(), vars(self)["_map"])
        super().handle_close()
