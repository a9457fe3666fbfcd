"""Which computer this is."""

from pathlib import Path

MODEL = Path("/proc/device-tree/model")


def model() -> str:
    """Such as "Raspberry Pi 5 Model B Rev 1.0". It is empty on a laptop."""
    try:
        return MODEL.read_bytes().rstrip(b"\0").decode(errors="replace")
    except OSError:
        return ""


def is_pi() -> bool:
    """Whether this is a Raspberry Pi. Laptops have GPIO chips too, for their own insides."""
    return "Raspberry Pi" in model()
