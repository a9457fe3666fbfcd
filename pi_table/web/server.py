"""The app under waitress."""

import ctypes
import errno
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from flask import Flask

from pi_table.errors import UserError
from pi_table.system.network import table_urls
from pi_table.web.access import is_local_name
from pi_table.web.context import MAX_BODY_BYTES
from pi_table.web.streams import MAX_STREAMS
from pi_table.web.waitress_parts import Waitress

MAX_CONNECTIONS = 400
MAX_HEADER_BYTES = 32 * 1024
_THREADS_BESIDE_STREAMS = 16
_SILENT_PEER_MS = 20_000
_M_ARENA_MAX = -8
# A busy thread keeps Python to itself for this long. An action waits so dozens of times, and the default is 5 ms.
_SWITCH_SECONDS = 0.0002


class Server:
    """Binds at once, and raises `UserError` if it cannot."""

    def __init__(self, app: Flask, host: str, port: int) -> None:
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self._host = host
        self._stopping = False
        self._running = threading.Lock()
        self._waking = threading.RLock()
        _share_heaps()
        sys.setswitchinterval(_SWITCH_SECONDS)
        options = []
        if sys.platform == "linux":
            # A tablet that leaves the Wi-Fi sends no close, and TCP would wait a quarter of an hour for it.
            options.append((socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _SILENT_PEER_MS))
        self._waitress = Waitress(
            app,
            listener,
            MAX_STREAMS + _THREADS_BESIDE_STREAMS,
            options,
            ident="pi-table",
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=30,
            cleanup_interval=5,
            channel_request_lookahead=1,  # Lets a stream see at once that its screen has gone.
            clear_untrusted_proxy_headers=False,  # They are how we tell a proxy from this machine's own browser.
            max_request_body_size=MAX_BODY_BYTES + 1,
            max_request_header_size=MAX_HEADER_BYTES,
            outbuf_high_watermark=256 * 1024,
            log_socket_errors=False,
        )

    def addresses(self) -> list[str]:
        """The URLs to open on a tablet, the best first. Empty if only this machine can reach the table."""
        return [url for url in table_urls(self._host, self.port) if not is_local_name(urlsplit(url).hostname or "")]

    def run(self) -> None:
        """Serve until `close` is called or, on the main thread, until SIGINT or SIGTERM."""
        with self._running, self._stopped_by_signals():
            while not self._stopping:
                self._waitress.poll()
        self.close()

    def close(self) -> None:
        """Stop serving, from any thread, and give up the port."""
        self._stop()
        with self._running:
            self._waitress.close()

    def _stop(self, *_: object) -> None:
        with self._waking:
            if not self._stopping:
                self._stopping = True
                self._waitress.wake()

    @contextmanager
    def _stopped_by_signals(self) -> Iterator[None]:
        on_main_thread = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
        handlers = {number: signal.signal(number, self._stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def _share_heaps() -> None:
    """glibc gives threads up to eight heaps a core, and each would keep the megabytes of one camera picture."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 2)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OverflowError:
        raise UserError(f"There is no port {port}: choose one from 1 to 65535.") from None
    except ValueError as error:
        raise UserError(f"Cannot serve on {host}: {error}.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        raise UserError(f"Cannot serve on {host}, port {port}: {error.strerror}.") from None
