"""Which computer this is."""

from pathlib import Path

MODEL = Path("/proc/device-tree/model")


def is_pi() -> bool:
    """Whether this is a Raspberry Pi. Laptops have GPIO chips too, for their own insides."""
    try:
        return b"Raspberry Pi" in MODEL.read_bytes()
    except OSError:
        return False
