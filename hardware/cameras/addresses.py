"""The address of a camera on the network. A password may stand anywhere in one, so only its host is ever shown."""

import re

_STREAM = re.compile(r"(https?|rtsps?)://", re.IGNORECASE)
_LIKE_AN_ADDRESS = re.compile(r"://|^\W*(https?|rtsps?):|^[^/\\]{2,}:[^\\]*@|^\d+\.\d+\.\d+\.\d+[:/]", re.IGNORECASE)
# With an "@" after the first "/", "?" or "#", nobody can tell where the password ends.
_PLAIN_HOST = re.compile(r"\w+://([^/?#]*@)?(?P<host>([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?)([/?#][^@]*)?")


def is_stream(source: str) -> bool:
    return _STREAM.match(source) is not None


def looks_like_address(source: str) -> bool:
    """Also true of a mistyped one, which must not be quoted in an error either."""
    return _LIKE_AN_ADDRESS.search(source) is not None


def shown(source: str) -> str:
    """A source as it may be shown or logged."""
    if not looks_like_address(source):
        return source
    plain = _PLAIN_HOST.fullmatch(source)
    return f"{source.partition(':')[0].lower()}://{plain['host']}" if plain else "(a network address)"
