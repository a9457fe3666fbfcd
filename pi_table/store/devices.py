"""The pairing code and the paired devices. The file is read at every look, as `pi-table pair` may change it."""

import hashlib
import hmac
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from engine import Refusal
from pi_table.notice import Notice
from pi_table.store import files
from pi_table.store.errors import explained
from pi_table.store.lock import Lock

FORMAT = 1
CODE_DIGITS = 8
MAX_DEVICES = 200
MAX_NAME_LENGTH = 64


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    paired: int
    """Unix time."""
    token_hash: str


@dataclass
class _Pairing:
    code: str = ""
    devices: list[Device] = field(default_factory=list)
    broken: bool = False


class Devices:
    """A method that changes something may raise `StoreError`."""

    def __init__(self, data_folder: Path) -> None:
        self._data_folder = data_folder
        self._path = data_folder / "pairing" / "devices.json"

    def fault(self) -> Notice | None:
        """Raises `NewerFormat`."""
        message = "The list of paired devices could not be read, so each must pair again."
        return Notice("pairing_reset", message) if self._read().broken else None

    def code(self) -> str:
        if code := self._read().code:
            return code
        with self._changing() as pairing:
            return pairing.code

    def is_code(self, guess: str) -> bool:
        code = self._read().code
        digits = re.sub(r"[\s-]", "", guess).encode(errors="replace")
        return bool(code) and hmac.compare_digest(digits, code.encode())

    def change_code(self) -> None:
        with self._changing() as pairing:
            pairing.code = _new_code()

    def all(self) -> list[Device]:
        return self._read().devices

    def find(self, token: str) -> Device | None:
        token_hash = _hashed(token)
        return next((device for device in self.all() if device.token_hash == token_hash), None)

    def add(self, name: str) -> tuple[Device, str]:
        """A newly paired device, and the token that it must show. Only the token's hash is stored."""
        token = secrets.token_urlsafe(32)
        shown = "".join(filter(str.isprintable, name))[:MAX_NAME_LENGTH].strip()
        device = Device(secrets.token_hex(4), shown, int(time.time()), _hashed(token))
        with self._changing() as pairing:
            if len(pairing.devices) >= MAX_DEVICES:
                message = f"At most {MAX_DEVICES} devices can be paired. Revoke some first."
                raise Refusal("too_many_devices", message, limit=MAX_DEVICES)
            pairing.devices.append(device)
        return device, token

    def revoke(self, device_id: str | None) -> None:
        """Shut out one device, or with None all. The code changes too, since they have seen it."""
        with self._changing() as pairing:
            kept = [device for device in pairing.devices if device_id not in (None, device.id)]
            if device_id is not None and kept == pairing.devices:
                raise Refusal("no_such_device", f"No paired device has the id {device_id[:20]!a}.")
            pairing.code, pairing.devices = _new_code(), kept

    def _read(self) -> _Pairing:
        try:
            document = files.read_document(self._path, FORMAT)
            devices = [
                Device(str(item["id"]), str(item["name"]), int(item["paired"]), str(item["token_hash"]))
                for item in document["devices"]
            ]
            if re.fullmatch(f"[0-9]{{{CODE_DIGITS}}}", document["code"]):
                return _Pairing(document["code"], devices)
        except FileNotFoundError:
            return _Pairing()
        except (OSError, ValueError, KeyError, TypeError, OverflowError):
            pass
        return _Pairing(broken=True)

    @contextmanager
    def _changing(self) -> Iterator[_Pairing]:
        with explained(self._data_folder):
            files.make_folder(self._path.parent)
            with Lock(self._path.parent, patience_seconds=5):
                pairing = self._read()
                pairing.code = pairing.code or _new_code()
                yield pairing
                if pairing.broken:
                    files.copy_aside(self._path, self._data_folder, "broken")
                document = {"code": pairing.code, "devices": [asdict(device) for device in pairing.devices]}
                files.write_document(self._path, FORMAT, document)


def _new_code() -> str:
    return f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
