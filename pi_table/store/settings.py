"""What the set-up page saves."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from engine import MalformedAction
from pi_table.notice import Notice
from pi_table.store import files

FORMAT = 1
FILE_NAME = "settings.json"
MIN_REGION_SIDE = 0.05

Region = tuple[float, float, float, float]


@dataclass(frozen=True)
class Settings:
    region: Region | None = None
    """The tray's left, top, right and bottom, as fractions of the picture."""
    sounds: bool = True
    """Whether the piezo plays."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """These settings with some replaced by values from JSON. Raises `MalformedAction`."""
        parsers = {"region": _region, "sounds": _sounds}
        for name in changes:
            if name not in parsers:
                raise MalformedAction("unknown_field", f"The settings are {' and '.join(parsers)}, not {name[:40]!a}.")
        parsed: dict[str, Any] = {name: parsers[name](value) for name, value in changes.items()}
        return replace(self, **parsed)


def load(folder: Path) -> tuple[Settings, Notice | None]:
    """The saved settings, or the defaults and the reason. Raises `NewerFormat`."""
    try:
        return Settings().changed(files.read_document(folder / FILE_NAME, FORMAT)), None
    except FileNotFoundError:
        return Settings(), None
    except (OSError, ValueError, MalformedAction):
        message = f"The saved settings ({FILE_NAME}) could not be read, so the defaults are in use."
        return Settings(), Notice("settings_reset", message, {"file": FILE_NAME})


def save(folder: Path, settings: Settings) -> None:
    if load(folder)[1]:
        files.copy_aside(folder / FILE_NAME, folder, "broken")
    files.write_document(folder / FILE_NAME, FORMAT, settings.to_json())


def _region(value: object) -> Region | None:
    if value is None:
        return None
    sides = list(value) if isinstance(value, list | tuple) else []
    if len(sides) == 4 and all(type(side) in (int, float) and 0 <= side <= 1 for side in sides):
        left, top, right, bottom = map(float, sides)
        if round(min(right - left, bottom - top), 9) >= MIN_REGION_SIDE:
            return left, top, right, bottom
    raise MalformedAction(
        "bad_region",
        f'"region" must be null, or left, top, right and bottom from 0 to 1, at least {MIN_REGION_SIDE} apart.',
    )


def _sounds(value: object) -> bool:
    if not isinstance(value, bool):
        raise MalformedAction("bad_value", '"sounds" must be true or false.')
    return value
