"""Who is asking: the table's own machine, an owner's screen, a guest, or somebody who may only watch."""

import ipaddress
import re
import socket
import threading
from collections import deque
from collections.abc import Mapping
from math import ceil
from typing import Any

from werkzeug.http import parse_cookie

from engine import Refusal
from pi_table.clock import Clock
from pi_table.config.config import Config
from pi_table.store.devices import Device, Devices

COOKIE = "pi_table_device"

Environ = Mapping[str, Any]

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")
_PROXY_HEADER = re.compile(r"HTTP_(.*FORWARDED.*|VIA|.*(REAL|CLIENT|CONNECTING)_IP)")
# What home routers and Avahi put after a machine's name. Nobody can register a name under any of them.
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")


class Access:
    def __init__(self, config: Config, devices: Devices) -> None:
        self._devices = devices
        self._behind_proxy = config.behind_proxy
        own_name = socket.gethostname().lower()
        short_name = own_name.partition(".")[0]
        self._names = {own_name, config.host, *config.allowed_hosts, *(short_name + end for end in _HOME_DOMAINS)}

    def knows_host(self, header: str) -> bool:
        """Any other name may be a stranger's, pointed at this address to get round the browser's same-origin rule."""
        name = host_name(header)
        return name is not None and (name in self._names or is_local_name(name) or parse_address(name) is not None)

    def is_proxied(self, environ: Environ) -> bool:
        return self._behind_proxy or any(map(_PROXY_HEADER.fullmatch, environ))

    def is_loopback(self, environ: Environ) -> bool:
        """Whether the request began on this machine. A proxy here connects from loopback too, on anybody's behalf."""
        address = parse_address(environ.get("REMOTE_ADDR", ""))
        return address is not None and address.is_loopback and not self.is_proxied(environ)

    def device(self, environ: Environ) -> Device | None:
        token = parse_cookie(environ.get("HTTP_COOKIE", "")).get(COOKIE)
        return self._devices.find(token) if token else None

    def is_paired(self, environ: Environ) -> bool:
        return self.is_loopback(environ) or self.device(environ) is not None

    def is_owner(self, environ: Environ) -> bool:
        return self.is_loopback(environ) or ((device := self.device(environ)) is not None and not device.guest)


class Guesses:
    """Limits wrong pairing codes from each address and, as addresses are cheap, from all together."""

    EACH = 5, 60
    ALL = 30, 600
    """So many wrong guesses in so many seconds."""

    def __init__(self, clock: Clock) -> None:
        self.turn = threading.Lock()
        """Held from `admit` to `count_wrong`, so that guesses sent at once cannot all slip through."""
        self._clock = clock
        self._wrong: deque[tuple[float, str]] = deque(maxlen=self.ALL[0])

    def admit(self, address: str) -> None:
        everybody = [when for when, _ in self._wrong]
        this_one = [when for when, source in self._wrong if source == address]
        for times, (limit, seconds) in ((everybody, self.ALL), (this_one, self.EACH)):
            if len(times) >= limit and (wait := ceil(times[-limit] + seconds - self._clock())) > 0:
                raise Refusal("too_many_guesses", f"Too many wrong codes. Try again in {wait} s.", seconds=wait)

    def count_wrong(self, address: str) -> None:
        self._wrong.append((self._clock(), address))


def host_name(header: str) -> str | None:
    """The name or address in a Host header, without its port."""
    found = _HOST.fullmatch(header.lower())
    return (found["v6"] or found["name"]) if found else None


def is_local_name(name: str) -> bool:
    address = parse_address(name)
    return address.is_loopback or address.is_unspecified if address else f".{name}".endswith(".localhost")


def parse_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, ipaddress.IPv6Address) else address
