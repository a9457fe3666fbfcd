"""A program that uses a table on this machine, as any other could."""

import json
import socket
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

HOST = "127.0.0.1"
PATIENCE_SECONDS = 30


class Failure(Exception):
    """The table did not do what it promises."""


def fetch(port: int, path: str, body: object = None) -> bytes:
    """The answer to a GET or, with a body, to a POST. Any status but 200 is a `Failure`."""
    with closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)) as connection:
        if body is None:
            connection.request("GET", path)
        else:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        content = response.read()
    if response.status != 200:
        raise Failure(f"{path} answered {response.status}: {content.decode()}")
    return content


def ask(port: int, path: str, body: object = None) -> Any:
    return json.loads(fetch(port, path, body))


class Screen:
    """An open event stream. With a small `buffer_bytes`, one that is not read soon stalls."""

    def __init__(self, port: int, buffer_bytes: int | None = None) -> None:
        self.socket = socket.socket()
        self.socket.settimeout(PATIENCE_SECONDS)
        if buffer_bytes:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer_bytes)
        self._lines = self.socket.makefile("rb")
        try:
            self.socket.connect((HOST, port))
            # HTTP/1.0, so that the stream comes as plain lines and not in chunks.
            self.socket.sendall(f"GET /api/events HTTP/1.0\r\nHost: {HOST}:{port}\r\n\r\n".encode())
            status = self._lines.readline().split()[1:2]
            if status != [b"200"]:
                raise Failure(f"a stream was refused: {status}") if status else ConnectionResetError
        except BaseException:
            self.close()
            raise

    def states(self) -> Iterator[dict[str, Any]]:
        for line in self._lines:
            if line.startswith(b"data: ") and line.endswith(b"\n"):
                yield json.loads(line[6:])

    def wait_for(self, revision: int) -> None:
        if not any(state["revision"] >= revision for state in self.states()):
            raise Failure("a stream ended early")

    def close(self) -> None:
        self._lines.close()
        self.socket.close()
