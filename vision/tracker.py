"""Timed frames in, throws out. The observer turns frames into rests, and the accounting turns rests into throws."""

from collections import deque
from dataclasses import asdict, replace
from typing import Any

from vision.events import Event, Expectation, Region, Reread, Status, Throw, Turned
from vision.reader.reader import Reader, as_colour_bytes
from vision.reading import Image, Reading
from vision.tracking.accounting.account import Account
from vision.tracking.accounting.status import status
from vision.tracking.accounting.step import Outcome, next_step_at, step
from vision.tracking.observation.observer import Observer
from vision.tracking.observation.tray_reader import TrayReader
from vision.tracking.rest import Rest
from vision.tracking.thresholds import THRESHOLDS

MOST_DICE = 12
_LOGGED_STEPS = 300


class Tracker:
    """Follows `count` dice from rest to rest, and tells a throw from handling.

    One thread calls `feed` and `reset`. Any thread may call `knock` and `log`, and set `region` and `expect`.
    """

    def __init__(self, reader: Reader | None = None, *, count: int = 5) -> None:
        if not 1 <= count <= MOST_DICE:
            raise ValueError(f"The tracker follows 1 to {MOST_DICE} dice, not {count}.")
        self.region: Region | None = None
        self.expect = Expectation()
        self._reader = TrayReader(reader, count)
        self._account = Account(count)
        self._knocks: deque[float] = deque(maxlen=64)
        self._log: deque[tuple[Rest, Expectation]] = deque(maxlen=_LOGGED_STEPS)
        self.reset()

    @property
    def reading(self) -> Reading | None:
        """The latest reading at rest, in the coordinates of the whole picture."""
        return self._reading

    @property
    def status(self) -> Status:
        """What the screen may say between throws."""
        return self._status

    def knock(self, t: float) -> None:
        """The vibration sensor fired at time `t`, on the clock of the frames."""
        self._knocks.append(t)

    def log(self) -> list[dict[str, Any]]:
        """The latest rests, each with what was expected then, ready for JSON. They replay with no pictures."""
        return [{"rest": asdict(rest), "expect": asdict(expect)} for rest, expect in self._log.copy()]

    def reset(self) -> None:
        """Forget the tray, but not the players' habits. Whatever lies there in the next frame is no throw."""
        self._reader.forget_the_view()
        self._observer: Observer | None = None
        self._view: tuple[tuple[int, ...], Region | None] = ((), None)
        old = self._account
        self._account = Account(old.count, habits=old.habits, expect=Expectation(feedback=self.expect.feedback))
        self._rest: Rest | None = None
        self._step_at: float | None = None
        self._reading: Reading | None = None
        self._status = self._of_dice = Status()
        self._times: deque[float] = deque(maxlen=30)

    def feed(self, image: Image, t: float) -> list[Event]:
        """Take the frame of time `t`, in seconds, and give what it decides. The image must not be written to later."""
        image = as_colour_bytes(image)
        expect, view = self.expect, (image.shape, self.region)
        if self._times and (view != self._view or t < self._times[-1]):
            self.reset()
        if self._observer is None:
            self._observer, self._view = Observer(self._reader, image, t, view[1]), view
        self._times.append(t)
        rest, before = self._observer.see(image, t, list(self._knocks)), self._reading
        if rest:
            self._reading = self._observer.reading
        elif self._rest and (expect != self._account.expect or self._time_is_up(t)):
            rest = replace(self._rest, t=t, departures=(), shift=(0, 0))
        outcomes: list[Outcome] = []
        if rest:
            self._log.append((rest, expect))
            self._account, outcomes = step(self._account, rest, expect)
            self._rest, self._step_at = rest, next_step_at(self._account, t)
            self._of_dice = status(self._account, rest)
        moving = self._observer.moving
        self._status = replace(self._of_dice, moving=moving, row=self._of_dice.row and not moving, slow=self._slow)
        # A throw that is reported as its dice are picked up lay there at the rest before.
        reading = before if rest and rest.departures and not rest.dice else self._reading
        return [_event(outcome, t, reading or Reading(())) for outcome in outcomes]

    def _time_is_up(self, t: float) -> bool:
        """While something moves, a wait goes on a little longer: that may be the die that it is for."""
        moving = self._observer is not None and self._observer.moving
        return self._step_at is not None and t >= self._step_at + THRESHOLDS.pause_seconds * 2 * moving

    @property
    def _slow(self) -> bool:
        times = self._times
        return len(times) == times.maxlen and len(times) - 1 < THRESHOLDS.slow_fps * (times[-1] - times[0])


def _event(outcome: Outcome, t: float, reading: Reading) -> Event:
    if outcome.kind == "throw":
        return Throw(t, outcome.dice, outcome.kept, outcome.doubt is None, reading, outcome.doubt)
    return (Reread if outcome.kind == "reread" else Turned)(t, outcome.dice, reading)
