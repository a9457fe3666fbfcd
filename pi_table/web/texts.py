"""The pages' words. Each file or folder in templates/texts is a section, with the languages side by side."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from engine.state import TARGET

LANGUAGES = {"en": "English", "ru": "Русский"}
FOLDER = Path(__file__).parent / "templates" / "texts"


def sections() -> list[str]:
    return sorted(path.stem for path in FOLDER.iterdir())


@cache
def section(name: str) -> dict[str, dict[str, str]]:
    """Its entries, each by language, with the score that wins in place of "{target}"."""
    entries: dict[str, dict[str, str]] = {}
    for path in sorted(FOLDER.glob(f"{name}/*.toml")) or [FOLDER / f"{name}.toml"]:
        entries |= tomllib.loads(path.read_text(encoding="utf-8").replace("{target}", str(TARGET)))
    return entries


def text(key: str, language: str) -> str:
    """The words for a key such as "game.undo"."""
    name, _, entry = key.partition(".")
    return section(name)[entry][language]


def catalogue(names: Iterable[str], language: str) -> dict[str, str]:
    """These sections in one language, for a page's scripts."""
    return {f"{name}.{entry}": words[language] for name in names for entry, words in section(name).items()}
