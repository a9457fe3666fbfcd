"""Which other programs have a device open, so that "busy" can name them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

PROC = Path("/proc")


def holders(devices: Iterable[Path]) -> list[str]:
    """Such as "vlc (process 812)". Only root can see the programs of other users."""
    wanted = {device.resolve() for device in devices}
    found = []
    for process in sorted(PROC.glob("[0-9]*")):
        with suppress(OSError):  # It has ended, or it is another user's.
            if process.name != str(os.getpid()) and any(_target(fd) in wanted for fd in (process / "fd").iterdir()):
                found.append(f"{(process / 'comm').read_text(errors='replace').strip()} (process {process.name})")
    return found


def _target(link: Path) -> Path | None:
    try:
        return link.readlink()
    except OSError:
        return None
