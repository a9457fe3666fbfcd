"""Refusals. Programs read the code and the details, people the message."""


class Refusal(Exception):
    """An action that was not taken. `details` holds the values that the message quotes, for translations."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def to_json(self) -> dict[str, object]:
        return {"code": self.code, "message": self.message, "details": self.details}


class MalformedAction(Refusal):
    """Not an action at all, whatever the state of the game."""


class IllegalAction(Refusal):
    """A well-formed action that the rules do not allow now."""
