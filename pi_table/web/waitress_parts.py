"""Every use of waitress beyond its documented settings. This is why pyproject.toml bounds its version.

Waitress has no supported hook for any of these:

- A body limit for one address. It reads a whole body before the app sees it, and only a restore may be large.
- Its own refusals as JSON, delivered even to a client that is still sending.
- A second queue. With one, a crowd that asks for exports would stand between a buzz and the table.
- Accepting all who wait. It takes one, and then looks at every connection before the next.
- Stopping from another thread, and an option for each socket.
"""

import json
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask
from werkzeug.http import HTTP_STATUS_CODES

from engine import Refusal
from pi_table.web.context import too_large
from pi_table.web.errors import status_of
from pi_table.web.guards import MAX_UPLOAD_BYTES, RESTORE_PATH, SAFETY_HEADERS
from pi_table.web.replays import is_replay
from pi_table.web.workers import Workers

MAX_LARGE_UPLOADS = 4
"""At once. They wait in temporary files, before the app has seen who sent them."""

_DRAIN_SECONDS = 5


class Waitress:
    """Serves on a socket that is listening. `settings` are waitress's documented ones."""

    def __init__(
        self, app: Flask, listener: socket.socket, threads: int, options: list[tuple[int, int, int]], **settings: Any
    ) -> None:
        self._sockets: dict[int, Any] = {}
        self._server: Any  # One socket gives the plain kind of server.
        self._server = create_server(app, map=self._sockets, sockets=[listener], threads=0, **settings)
        self._server.task_dispatcher = self._queues = _Queues(threads)
        self._server.channel_class = _Connection
        self._server.handle_accept = partial(self._accept_all, self._server.handle_accept)
        self._server.adj.socket_options = [*self._server.adj.socket_options, *options]

    def poll(self) -> None:
        """Do what the sockets are ready for, waiting a second at most."""
        wasyncore.loop(timeout=1, use_poll=True, map=self._sockets, count=1)

    def wake(self) -> None:
        """End a `poll`, from any thread."""
        self._server.pull_trigger()

    def close(self) -> None:
        if not self._sockets:
            return
        # Streams end once their connections are closed, and only then can their threads.
        for connection in list(self._server.active_channels.values()):
            connection.handle_close()
        self._queues.close()
        wasyncore.close_all(self._sockets)

    def _accept_all(self, accept_one: Callable[[], None]) -> None:
        while (before := len(self._sockets)) < self._server.adj.connection_limit:
            accept_one()
            if len(self._sockets) <= before:
                return


class _Queues:
    """Replays of past games wait for one thread of their own."""

    def __init__(self, threads: int) -> None:
        self._quick = Workers(threads, "web")
        self._replays = Workers(1, "web-replays")

    def add_task(self, connection: Any) -> None:
        queue = self._replays if is_replay(getattr(connection.requests[0], "path", "")) else self._quick
        queue.submit(connection.service)

    def close(self) -> None:
        for queue in (self._quick, self._replays):
            queue.close(patience_seconds=2)


class _Parser(HTTPRequestParser):
    channel: Any
    path: str
    is_large = False
    is_one_too_many = False

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.path == RESTORE_PATH and (self.chunked or self.content_length >= self.adj.max_request_body_size):
            channels = list(self.channel.server.active_channels.values())
            requests = (request for channel in channels for request in (channel.request, *channel.requests))
            self.is_one_too_many = sum(bool(other and other.is_large) for other in requests) >= MAX_LARGE_UPLOADS
            if not self.is_one_too_many:
                self.is_large, self.adj = True, copy(self.adj)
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
        if request.is_one_too_many:
            refusal = Refusal("too_many_uploads", "Other backups are being sent. Try again in a moment.")
        elif request.error.code in limits:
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


class _Connection(HTTPChannel):
    error_task_class = _Refuse
    refused_early = False

    def __init__(self, server: Any, sock: socket.socket, addr: Any, adj: Any, map: Any = None) -> None:
        self._sockets = map
        super().__init__(server, sock, addr, adj, map)

    def parser_class(self, adjustments: Any) -> _Parser:  # type: ignore[override]
        parser = _Parser(adjustments)
        parser.channel = self
        return parser

    def handle_close(self) -> None:
        if self.refused_early and self.socket:
            self.refused_early = False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                _Drain(self.socket.dup(), self._sockets)
        super().handle_close()
