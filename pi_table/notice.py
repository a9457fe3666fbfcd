"""Something missing or wrong, which every screen shows."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notice:
    """The dashboard translates by `code`, filling in `details`; `message` is the same in English."""

    code: str
    message: str
    details: dict[str, object] = field(default_factory=dict)
