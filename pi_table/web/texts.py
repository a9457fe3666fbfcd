"""The pages' words. Each file in templates/texts is a section, with every language side by side."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "ru": "Русский"}
FOLDER = Path(__file__).parent / "templates" / "texts"


@cache
def section(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def text(key: str, language: str) -> str:
    """The words for a key such as "game.undo"."""
    name, _, entry = key.partition(".")
    return section(name)[entry][language]


def catalogue(names: Iterable[str], language: str) -> dict[str, str]:
    """These sections in one language, for a page's scripts."""
    return {f"{name}.{entry}": words[language] for name in names for entry, words in section(name).items()}
