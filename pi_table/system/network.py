"""The addresses at which a tablet can open the table. They are asked of the system; nothing is sent."""

import socket
import struct
import sys
from contextlib import suppress

_EVERY_ADDRESS = ("0.0.0.0", "::")
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "tun", "tailscale", "wg", "zt")


def table_urls(host: str, port: int) -> list[str]:
    """The best for a tablet first. Never empty."""
    hosts = [host]
    if host in _EVERY_ADDRESS:
        hosts = own_addresses()
        if hosts:
            hosts.append(f"{socket.gethostname().partition('.')[0].lower()}.local")
        hosts.append("127.0.0.1")
    return [f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/" for host in hosts]


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, other than loopback."""
    return [address for address in dict.fromkeys(_ask_system()) if not address.startswith("127.")]


if sys.platform == "linux":
    import fcntl

    _SIOCGIFADDR = 0x8915

    def _ask_system() -> list[str]:
        addresses = []
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            names = [name for _, name in socket.if_nameindex()]
            for name in sorted(names, key=lambda name: name.startswith(_VIRTUAL_INTERFACES)):
                with suppress(OSError):  # The interface has no address.
                    answer = fcntl.ioctl(handle, _SIOCGIFADDR, struct.pack("256s", name.encode()))
                    addresses.append(socket.inet_ntoa(answer[20:24]))
        return addresses

else:

    def _ask_system() -> list[str]:
        with suppress(OSError):
            return socket.gethostbyname_ex(socket.gethostname())[2]
        return []
