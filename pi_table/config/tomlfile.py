"""A TOML file whose errors name their line, which tomllib does only for faults of syntax."""

import re
import tomllib
from contextlib import suppress
from typing import Any

from pi_table.errors import UserError

Key = tuple[str, ...]

BACKSLASH_ADVICE = (
    r"In double quotes a backslash begins a code, such as \t for a tab."
    r" Put a Windows path in single quotes, like 'C:\dice\turn.mp4', or write / for each backslash."
)

_MOST_LINES_TRIED = 50


class TomlFile:
    """The parsed `text` of the file called `name`."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        # Text pasted from a manual brings code fences, and no-break spaces where TOML wants plain ones.
        self._lines = ["" if line.startswith("```") else _plain_spaces(line) for line in text.split("\n")]
        try:
            self.values: dict[str, Any] = tomllib.loads("\n".join(self._lines))
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None
        except RecursionError:
            raise UserError(f"{name}: brackets are nested too deeply.") from None
        except ValueError:
            raise UserError(f"{name}: a number in it is too long.") from None

    def has(self, key: Key) -> bool:
        """Whether the file sets `key`."""
        return _has(self.values, key)

    def line_of(self, key: Key) -> int | None:
        """The line that sets `key`: the last one that names it and before which it is not set."""
        names_it = re.compile(rf"""(^|[\s\[{{,."']){re.escape(key[-1])}["']?\s*[=.\]]""")
        candidates = [n for n, line in enumerate(self._lines) if names_it.search(line.partition("#")[0])]
        found = candidates[0] if candidates else None
        for n in candidates[:_MOST_LINES_TRIED]:
            with suppress(ValueError, RecursionError):  # That line is in the middle of a value.
                if _has(tomllib.loads("\n".join(self._lines[:n])), key):
                    break
                found = n
        return None if found is None else found + 1

    def error(self, key: Key, message: str) -> UserError:
        """An error about `key`, with the file and line in front."""
        line = self.line_of(key)
        return UserError(f"{self.name}:{line}: {message}" if line else f"{self.name}: {message}")

    def _syntax_error(self, complaint: str) -> UserError:
        cause, _, place = complaint.rpartition(" (at ")
        numbered = re.match(r"line (\d+)", place)
        last = max((n for n, line in enumerate(self._lines, 1) if line.strip()), default=1)
        number = int(numbered[1]) if numbered else last
        line = self._lines[number - 1].partition("#")[0]
        if re.search("[“”„‘’«»]", line):
            advice = ' Use straight quotes: "like this".'
        elif "\\" in line:
            advice = f" {BACKSLASH_ADVICE}"
        elif "overwrite" in cause or "twice" in cause:
            advice = " Each key and each [section] may appear only once."
        elif "array" in cause.lower():
            advice = " A list looks like [4, 17, 27]; check this line and the one before."
        else:
            advice = ' A line looks like port = 8021, source = "auto", done = false or lamps = [16, 20].'
        return UserError(f"{self.name}:{number}: this is not valid TOML ({(cause or complaint)[:80]}).{advice}")


def _plain_spaces(line: str) -> str:
    return "".join(
        piece if n % 2 else re.sub("[\u00a0\u2007\u202f]", " ", piece)
        for n, piece in enumerate(re.split(r"""("[^"]*"|'[^']*')""", line))
    )


def _has(values: Any, key: Key) -> bool:
    for name in key:
        if not isinstance(values, dict) or name not in values:
            return False
        values = values[name]
    return True
