"""Reads text files as people's editors save them."""

import codecs
import re
from pathlib import Path

from pi_table.errors import UserError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def read_text(path: str | Path, *, limit: int) -> str:
    """The text of a file of at most `limit` bytes, as `decode` gives it. Any fault is a UserError that names it."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise UserError(f"{path}: there is no such file.") from None
    except IsADirectoryError:
        raise UserError(f"{path}: this is a folder, not a file.") from None
    except OSError as error:
        raise UserError(f"{path}: the file cannot be read ({error.strerror}).") from None
    if len(data) > limit:
        raise UserError(f"{path}: the file is too large (the limit is {limit:,} bytes).")
    text = decode(data, name=str(path))
    if not text.strip():
        raise UserError(f"{path}: the file is empty.")
    return text


def decode(data: bytes, *, name: str = "file") -> str:
    """UTF-8, UTF-16 or UTF-32 as text with no byte order mark and "\\n" between lines. `name` begins any UserError."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or b"\0" in data:
            raise UserError(f"{name}: this is not a text file, or it is damaged.") from None
        # An old code page cannot be told from another, and a guess would garble names in silence.
        line = len(data[: error.start + 1].splitlines())
        raise UserError(f"{name}:{line}: this is not UTF-8 text. Save the file again as UTF-8.") from None
    if "\0" in text:
        raise UserError(f"{name}: this is not a text file, or it is damaged.")
    text = re.sub(r"\r\r\n|\r\n|\r", "\n", text)
    # Files that were joined end to end have a mark at the start of each.
    return re.sub("^\ufeff+", "", text, flags=re.MULTILINE)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: our files begin with an ASCII character, whose other byte is zero.
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"
