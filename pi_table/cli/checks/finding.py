"""What a check has to say."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """Only a "fault" fails the doctor. Programs read the code; the message gives the cause and what to do."""

    verdict: Literal["ok", "skipped", "warning", "fault"]
    code: str
    message: str
