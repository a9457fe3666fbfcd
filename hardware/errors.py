"""Faults of devices. Programs read the code, people the message."""


class HardwareError(Exception):
    """A device is missing, busy or broken. The message names the cause and what to do about it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class CameraError(HardwareError):
    """No pictures can be had from a camera or a video file."""


class PanelError(HardwareError):
    """The GPIO pins, or one of them, cannot be used."""
