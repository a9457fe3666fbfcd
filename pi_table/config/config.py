"""The builder's settings: a TOML file laid over the defaults, and checked once."""

import difflib
import ipaddress
import json
import os
import re
import tomllib
from dataclasses import dataclass, field, fields
from importlib import resources
from pathlib import Path
from typing import Any

import platformdirs

from hardware.cameras.addresses import is_stream, looks_like_address
from hardware.cameras.camera import CameraTuning
from hardware.cameras.sources import is_live
from hardware.panel.pins import MOST_OF, USABLE_PINS, Pins, PinUse
from pi_table.config.textfile import read_text
from pi_table.config.tomlfile import BACKSLASH_ADVICE, Key, TomlFile
from pi_table.errors import UserError

FORMAT = 1
LIMIT_BYTES = 64_000

_TEXT_KEYS = ("source", "host", "allowed_hosts", "backup_folder")
_HOST_NAME = re.compile(r"[a-z0-9_]([a-z0-9_.-]{0,251}[a-z0-9])?")


@dataclass(frozen=True)
class Config:
    """`camera` is "auto", "picamera", "usb:N", "none", a stream or the path of a video. `gpio_chip` None: find it."""

    camera: str = field(repr=False)  # A stream's address may hold a password.
    tuning: CameraTuning
    pins: Pins
    gpio_chip: int | None
    host: str
    port: int
    allowed_hosts: tuple[str, ...]
    behind_proxy: bool
    backup_folder: Path | None = None


def default_config_text() -> str:
    """A config file that sets every key to its default, with comments."""
    return (resources.files("pi_table") / "data" / "default.toml").read_text(encoding="utf-8")


def load_config(path: Path | None) -> Config:
    """The settings in the file at `path`, or the defaults for None. A fault is a UserError with the file and line."""
    if path is None:
        return parse_config("", Path("default.toml"))
    return parse_config(read_text(path, limit=LIMIT_BYTES), Path(path))


def parse_config(text: str, path: Path) -> Config:
    """The settings in `text`, which came from `path`."""
    settings = _Settings(TomlFile(text, str(path)))
    return Config(
        camera=_camera(settings, path),
        tuning=CameraTuning(
            fps=settings.number(("camera", "fps"), range(10, 31), "a whole number from 10 to 30"),
            mains_hz=settings.number(("camera", "mains_hz"), (0, 50, 60), "50, 60 or 0"),
            lock_exposure=settings.flag(("camera", "lock_exposure")),
            focus_cm=settings.number_or_auto(("camera", "focus_cm"), range(5, 301), "a whole number from 5 to 300"),
            webcam_focus=settings.number_or_auto(("camera", "webcam_focus"), range(1024), "a whole number up to 1023"),
        ),
        pins=_pins(settings),
        gpio_chip=settings.number_or_auto(("pins", "chip"), range(1000), "a number"),
        host=_host(settings, ("web", "host"), settings.get(("web", "host"))),
        port=settings.number(("web", "port"), range(65536), "a whole number up to 65535"),
        allowed_hosts=_allowed_hosts(settings),
        behind_proxy=settings.flag(("web", "behind_proxy")),
        backup_folder=_backup_folder(settings, path),
    )


def default_config_path() -> Path | None:
    """The installed table's config file, when running as its service or through its `pi-table` command."""
    folder = _systemd_folder("CONFIGURATION_DIRECTORY")
    return folder / "config.toml" if folder and (folder / "config.toml").exists() else None


def default_data_dir() -> Path:
    """Where games are kept: the service's folder, or else the user's own data folder."""
    if folder := _systemd_folder("STATE_DIRECTORY"):
        return folder
    # Every release has followed this variable on every system, and only if it is absolute. platformdirs does not.
    chosen = os.environ.get("XDG_DATA_HOME", "")
    if Path(chosen).is_absolute():
        return Path(chosen) / "pi-table"
    usual = platformdirs.user_data_path("pi-table", appauthor=False)
    return usual if usual.is_absolute() else Path.home() / ".local/share/pi-table"


def _systemd_folder(variable: str) -> Path | None:
    first = os.environ.get(variable, "").split(os.pathsep)[0]
    return Path(first).absolute() if first else None


class _Settings:
    """A file's values over the defaults, with no key in it that the defaults lack."""

    def __init__(self, file: TomlFile) -> None:
        self.file = file
        self._defaults = tomllib.loads(default_config_text())
        # First, as a newer release's file will also have keys that this one does not know.
        version = self.number(("format",), range(1, 10**9), "a whole number from 1")
        if version > FORMAT:
            message = f"this config has format {version}, and this release reads up to {FORMAT}. Update pi-table."
            raise file.error(("format",), message)
        self._refuse_unknown_keys((), file.values, self._defaults)

    def get(self, key: Key) -> Any:
        value: Any = self.file.values if self.file.has(key) else self._defaults
        for name in key:
            value = value[name]
        return value if key[-1] in _TEXT_KEYS else _unquoted(value)

    def number(self, key: Key, allowed: range | tuple[int, ...], wanted: str) -> int:
        value = self.get(key)
        if type(value) is not int or value not in allowed:
            raise self.wrong(key, value, wanted)
        return value

    def number_or_auto(self, key: Key, allowed: range, wanted: str) -> int | None:
        return None if self.get(key) == "auto" else self.number(key, allowed, f'"auto" or {wanted}')

    def flag(self, key: Key) -> bool:
        value = self.get(key)
        if not isinstance(value, bool):
            raise self.wrong(key, value, "true or false")
        return value

    def wrong(self, key: Key, value: Any, wanted: str) -> UserError:
        return self.file.error(key, f"{key[-1]} must be {wanted}, not {_shown(value)}.")

    def _refuse_unknown_keys(self, section: Key, values: dict[str, Any], known: dict[str, Any]) -> None:
        for name, value in values.items():
            key = (*section, name)
            if name not in known:
                raise self.file.error(key, f"there is no setting {_shown(name)}. {self._nearest(key, value)}")
            if isinstance(known[name], dict):
                if not isinstance(value, dict):
                    example = {"web": "port"}.get(name, next(iter(known[name])))
                    raise self.file.error(key, f"{name} is a section: write [{name}], and below it {example} = ...")
                self._refuse_unknown_keys(key, value, known[name])

    def _nearest(self, key: Key, value: Any) -> str:
        sections = {name: keys for name, keys in self._defaults.items() if isinstance(keys, dict)}
        typed = key[-1][:60].lower()

        def likeness(name: str) -> float:
            return difflib.SequenceMatcher(None, typed, name).ratio()

        if isinstance(value, dict):
            return f"Did you mean [{max(sections, key=likeness)}]?"
        homes: dict[str, Key] = {"format": ()} | {name: (home,) for home, keys in sections.items() for name in keys}
        nearest = max(homes, key=lambda name: likeness(name) + 0.2 * (homes[name] == key[:-1]))
        if homes[nearest] == key[:-1]:
            return f"Did you mean {nearest}?"
        return f"Did you mean {nearest}, " + (f"under [{homes[nearest][0]}]?" if homes[nearest] else "at the very top?")


def _unquoted(value: Any) -> Any:
    """A number or a truth in quotes can mean only one thing."""
    if isinstance(value, list):
        return [item if isinstance(item, list) else _unquoted(item) for item in value]
    return (
        json.loads(value) if isinstance(value, str) and re.fullmatch(r"0|[1-9][0-9]{0,8}|true|false", value) else value
    )


def _shown(value: Any) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, RecursionError):
        return "that"
    if re.search(r"://.*[@?]|:.*@", text):  # It may hold a password.
        return "that"
    text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:61])
    return text if len(text) <= 60 else text[:57] + "..."


def _camera(settings: _Settings, path: Path) -> str:
    key = ("camera", "source")
    source = settings.get(key)
    if isinstance(source, str):
        word = source.strip()
        if is_stream(word) and word.isprintable():
            return word
        if looks_like_address(word):
            raise settings.file.error(key, "the address of a camera must begin with http://, https:// or rtsp://.")
        if word.lower() == "none" or is_live(word.lower()):
            return word.lower()
        # A bare word is far more likely a slip than a video with no extension.
        if re.search(r"[./\\]", source):
            return str(_path(settings, key, path))
    raise settings.wrong(key, source, '"auto", "picamera", "usb:0", "none", an address or the path of a video')


def _backup_folder(settings: _Settings, path: Path) -> Path | None:
    key = ("data", "backup_folder")
    folder = settings.get(key)
    if folder is False or folder == "":
        return None
    if not isinstance(folder, str):
        raise settings.wrong(key, folder, "false or the path of a folder")
    return _path(settings, key, path)


def _path(settings: _Settings, key: Key, config_path: Path) -> Path:
    """A path that is relative counts from the config file's folder."""
    text: str = settings.get(key)
    if re.search(r"[\0-\x1f]", text):
        raise settings.file.error(key, f"{key[-1]} holds a tab or another hidden character. {BACKSLASH_ADVICE}")
    return config_path.absolute().parent / os.path.expanduser(text)  # noqa: PTH111 (never raises)


def _host(settings: _Settings, key: Key, value: Any) -> str:
    if isinstance(value, str):
        name = value.strip().lower().removesuffix(".")
        try:
            return str(ipaddress.ip_address(name))
        except ValueError:
            pass
        try:
            name = name.encode("idna").decode("ascii")  # As a browser sends it.
        except UnicodeError:
            name = ""
        if _HOST_NAME.fullmatch(name):
            return name
    raise settings.wrong(key, value, "a host name or an IP address, with no http:// and no port")


def _allowed_hosts(settings: _Settings) -> tuple[str, ...]:
    key = ("web", "allowed_hosts")
    names = settings.get(key)
    return tuple(_host(settings, key, name) for name in (names if isinstance(names, list) else [names]))


def _pins(settings: _Settings) -> Pins:
    wiring: dict[str, Any] = {part.name: _pin_numbers(settings, part.name) for part in fields(Pins)}
    pins = Pins(**wiring)
    if not settings.flag(("pins", "enabled")):
        return Pins()
    taken: dict[int, PinUse] = {}
    for use in pins.uses():
        if use.pin in taken:
            raise _used_twice(settings.file, taken[use.pin], use)
        taken[use.pin] = use
    return pins


def _pin_numbers(settings: _Settings, name: str) -> tuple[int, ...] | int | None:
    key = ("pins", name)
    value = settings.get(key)
    wanted = f"from {USABLE_PINS[0]} to {USABLE_PINS[-1]} (the GPIO number, not the place on the header)"
    if name not in MOST_OF:
        return None if value is False else settings.number(key, USABLE_PINS, f"false or a pin {wanted}")
    if value is False:
        return ()
    if not isinstance(value, list) or len(value) > MOST_OF[name]:
        raise settings.wrong(key, value, f"a list of up to {MOST_OF[name]} pins")
    for pin in value:
        if type(pin) is not int or pin not in USABLE_PINS:
            raise settings.wrong(key, pin, f"pins {wanted}")
    return tuple(value)


def _used_twice(file: TomlFile, *uses: PinUse) -> UserError:
    def line(use: PinUse) -> int:
        return (file.has(("pins", use.field)) and file.line_of(("pins", use.field))) or 0

    first, second = sorted(uses, key=line)
    where = f"line {line(first)}" if line(first) else f"by default; {first.field} = false frees it"
    return file.error(
        ("pins", second.field),
        f"GPIO {first.pin} is used twice: for {second.label} ({second.field})"
        f" and for {first.label} ({first.field}, {where}).",
    )
