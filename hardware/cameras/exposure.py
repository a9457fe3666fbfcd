"""When to lock a camera's exposure, and when to meter again."""

from collections.abc import Callable

from hardware.cameras.camera import Frame

METER_SECONDS = 1.2
TAKE_EFFECT_SECONDS = 0.4
CHANGED_SECONDS = 6.0  # Longer than a hand lingers over the tray.
CHANGED_RATIO = 1.8
_NOISE_LEVEL = 5.0  # Keeps the ratio of two nearly black pictures near 1.


def brightness(frame: Frame) -> float:
    """The mean level of a picture, 0 to 255, from a sparse sample."""
    return float(frame.image[::16, ::16].mean())


def differs(level: float, other: float, ratio: float) -> bool:
    """Whether one level is more than `ratio` times the other."""
    return max(level, other) + _NOISE_LEVEL > ratio * (min(level, other) + _NOISE_LEVEL)


class Exposure:
    """Locks the picture once the camera has metered it, as a hand over the tray would otherwise shift it.

    A table may be switched on in a dark room, and daylight fades. So after a large and lasting change it meters again.
    """

    def __init__(self, *, lock: Callable[[], None], unlock: Callable[[], None]) -> None:
        self._lock, self._unlock = lock, unlock
        self._locked = False
        self._level: float | None = None
        self._since: float | None = None

    @property
    def settled(self) -> bool:
        """Whether the lock has taken effect."""
        return self._level is not None

    def see(self, frame: Frame) -> None:
        """Take note of the camera's latest frame."""
        if self._since is None:
            self._since = frame.t
        waited = frame.t - self._since
        if not self._locked:
            if waited >= METER_SECONDS:
                self._lock()
                self._locked, self._since = True, None
        elif self._level is None:
            if waited >= TAKE_EFFECT_SECONDS:
                self._level, self._since = brightness(frame), None
        elif not differs(brightness(frame), self._level, CHANGED_RATIO):
            self._since = None
        elif waited >= CHANGED_SECONDS:
            self.meter()

    def meter(self) -> None:
        """Hand the exposure back to the camera, until it has metered again."""
        self._unlock()
        self._locked, self._level, self._since = False, None, None
