"""Timed frames in, throws out: cheap work on every frame, and a full read only when the dice rest."""

from collections import deque
from dataclasses import replace

from vision.events import Event, Expectation, Region, Status, Throw, Turned
from vision.reader.reader import Reader
from vision.reading import Die, Image, Reading
from vision.tracking.cloth import Cloth
from vision.tracking.evidence import Sighting, Way, apart, rocks, same_size, sight
from vision.tracking.exposure import LongExposure
from vision.tracking.followed import PLAINLY_A_DIE
from vision.tracking.ledger import Ledger
from vision.tracking.motion import NEVER, REST_SECONDS, Motion
from vision.tracking.rulings import MISSING_SECONDS, Rulings
from vision.tracking.tray_reader import GUESS, TrayReader

_PATIENCE_SECONDS = 0.55  # A doubtful reading gets this long to clear up before it becomes a question.
_CALM_SECONDS = 0.12  # A die that has rocked must lie dead still for this long.
_SHADOW_SECONDS = 0.99  # Dice that read surely under something this still are in a shadow, not under a finger.
_FURNITURE_SECONDS = 2.99  # What lies still for this long is part of the tray.
_RESTLESS_SECONDS = 2.5  # With something always moving in view, the dice are read this often all the same.


class Tracker:
    """Follows the dice in a tray from rest to rest, and tells a throw from handling.

    One thread calls `feed` and `reset`. Any thread may call `knock`, and set `region` and `expect`.
    """

    def __init__(self, reader: Reader | None = None, *, count: int = 5) -> None:
        self.region: Region | None = None
        self.expect = Expectation()
        self._reader = TrayReader(reader, count)
        self._count = count
        self._knocks: deque[float] = deque(maxlen=64)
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

    def reset(self) -> None:
        """Forget the tray. Whatever lies there in the next frame is no throw."""
        self._reader.forget_the_view()
        self._motion: Motion | None = None
        self._view: tuple[tuple[int, ...], Region | None] = ((), None)
        self._ledger = Ledger(self._count)
        self._rulings = Rulings(self._ledger, self._count)
        self._reading: Reading | None = None
        self._status = Status()
        self._previous: Image | None = None
        self._exposure = LongExposure()
        self._read_at = self._arrived_at = self._rocked_at = NEVER
        self._waiting_for_calm = self._afresh = False
        self._doubted_at: float | None = None
        self._unread_since: float | None = None

    def feed(self, image: Image, t: float) -> list[Event]:
        """Take the frame of time `t`, in seconds, and give what it decides. The image must not be written to later."""
        expect, view = self.expect, (image.shape, self.region)
        if self._motion is not None and (view != self._view or t < self._motion.t):
            self.reset()
        self._rulings.believe(expect.hand)
        if self._motion is None:
            self._motion, self._view = Motion(image, t, view[1]), view
            self._cloth = Cloth(self._motion)
            read = True
        else:
            if self._motion.see(image, t):
                for die in self._ledger.lying:
                    die.spot.watch(self._motion)
            read = self._read_is_due(self._motion)
        if self._looking_again and t - self._motion.moved_at >= REST_SECONDS and self._previous is not None:
            self._exposure.add(image, self._previous)
        else:
            self._exposure.clear()
        if read:
            self._read(image, self._motion, expect)
        event = self._decide(image, self._motion, expect)
        self._previous = image
        self._status = Status(
            moving=t - self._motion.moved_at < REST_SECONDS or self._looking_again or self._waiting_for_calm,
            missing=self._rulings.missing(expect) if t - self._arrived_at >= MISSING_SECONDS - REST_SECONDS else 0,
            turn_back=() if expect.all_anew else tuple(sorted(die.value for die in self._ledger.lying if die.knocked)),
        )
        return [event] if event else []

    @property
    def _looking_again(self) -> bool:
        return self._doubted_at is not None or self._unread_since is not None

    def _read_is_due(self, motion: Motion) -> bool:
        t = motion.t
        waits = (REST_SECONDS, _SHADOW_SECONDS, _FURNITURE_SECONDS) if motion.hand_in_view else (REST_SECONDS,)
        if any(self._read_at < motion.moved_at + wait <= t for wait in waits):
            return True
        if t - self._read_at < REST_SECONDS:
            return False
        # Dice can lie still while a hand does not. With no hand, what still stirs is likely a die, so wait longer.
        wait = REST_SECONDS if motion.hand_about or self._looking_again else 1.5 * REST_SECONDS
        if t - motion.settled_at() >= wait:
            rolled = bool(motion.rolls) and motion.rolls[-1].t + REST_SECONDS > self._read_at
            if rolled or self._looking_again:
                return True
        restless_for = t - max(self._read_at, motion.restless_since)
        if t - motion.moved_at >= REST_SECONDS or restless_for < _RESTLESS_SECONDS:
            return False
        motion.overlook_flicker()
        return True

    def _read(self, image: Image, motion: Motion, expect: Expectation) -> None:
        t = motion.t
        motion.take_stock()
        still_for = t - motion.moved_at
        first = self._reading is None
        clear = still_for >= (_FURNITURE_SECONDS if motion.hand_in_view and not motion.upset else REST_SECONDS)

        def in_view(die: Die) -> bool:
            return first or clear or (t - motion.stirred_at(die) >= REST_SECONDS and not motion.under_hand(die))

        def counts(die: Die, doubt: str | None) -> bool:
            lying = [other for other in self._ledger.lying if apart(die, other.spot.die) < 0.7]
            values = expect.hand if first else [other.face for other in lying if same_size(die, other.spot.die)]
            expected = die.confidence > 0 and die.value in values
            if (doubt or die.confidence < PLAINLY_A_DIE) and not expected and self._cloth.shows(die):
                return False
            if not doubt:
                return in_view(die) or still_for >= _SHADOW_SECONDS
            # Something doubtful that was there before anything came is a stain, or a corner of the tray.
            # But a die of the cloth's own colour hardly shows as new, and the throw may lack just that one.
            lacking = rolled and sum(not doubt for _, doubt in found.dice) == self._count - 1
            return in_view(die) and (bool(lying) or lacking or motion.is_new(die))

        # Further looks take turns at the two ways of searching, or they would only repeat each other.
        self._afresh = self._looking_again and not self._afresh
        hints = motion.newcomers() if self._looking_again else []
        steady = self._exposure.picture(image)
        found = self._reader.read(steady, self._previous, self._view[1], afresh=self._afresh, hints=hints)
        rolled = bool(motion.rolls) and motion.rolls[-1].t > self._read_at
        too_few = len(found.dice) < self._count - len(expect.held)
        if rolled and clear and too_few and not self._looking_again:
            # These may be other dice, too large or too small for a search at the old size, or one may be hard to find.
            found = self._reader.read(image, self._previous, self._view[1], afresh=True, hints=motion.newcomers())
        knocks = list(self._knocks)
        sightings = [sight(die, doubt, image, motion, knocks) for die, doubt in found.dice if counts(die, doubt)]
        unread = self._unread(sightings, image, motion) if len(sightings) < self._count else []
        if not unread:
            self._unread_since = None
        elif self._unread_since is None:
            self._unread_since = t
        elif t - self._unread_since >= _PATIENCE_SECONDS:
            sightings += [seen for seen in unread if in_view(seen.die)]
            self._unread_since, unread = None, []
        if self._ledger.update(sightings, image, motion, in_view, all_anew=expect.all_anew):
            self._arrived_at, self._doubted_at = t, None
        if self._reader.die_size:
            motion.expect_dice_of(self._reader.die_size)
        if self._ledger.palette:
            motion.expect_colours(self._ledger.palette)
        if clear and not motion.hand_in_view:
            places = [die for die, _ in found.dice if not self._cloth.shows(die)]
            self._cloth.learn(places + [seen.die for seen in unread])
        motion.settle(everywhere=clear, unread=[seen.die for seen in unread])
        self._reading, self._read_at = found.reading, t

    def _unread(self, sightings: list[Sighting], image: Image, motion: Motion) -> list[Sighting]:
        """What rolled in and lies there like a die, though the reader found none."""
        places = [place for place in motion.newcomers() if all(apart(place, seen.die) > 1 for seen in sightings)]
        guesses = (sight(replace(place, value=GUESS), "unreadable", image, motion, ()) for place in places)
        return [guess for guess in guesses if guess.way is Way.ROLLED]

    def _decide(self, image: Image, motion: Motion, expect: Expectation) -> Event | None:
        t = motion.t
        if self._reading is None or (motion.rolls and motion.rolls[-1].t > self._read_at):
            return None
        event = self._rulings.decide(t, self._reading, expect, waited=t - self._arrived_at)
        self._waiting_for_calm = isinstance(event, Throw) and self._still_rocking(image, motion)
        if self._waiting_for_calm:
            return None
        if isinstance(event, Turned) or (isinstance(event, Throw) and not event.sure):
            if self._doubted_at is None:
                self._doubted_at = t
            if t - self._doubted_at < _PATIENCE_SECONDS:
                return None
        self._doubted_at = None
        if event is not None:
            self._rulings.announce(event)
        return event

    def _still_rocking(self, image: Image, motion: Motion) -> bool:
        """A die that rocks may yet fall over. A camera that trembles never stops, so the wait has an end."""
        before = self._previous
        if before is None or motion.t - self._arrived_at >= _PATIENCE_SECONDS or motion.hand_about:
            return False
        if any(rocks(die.spot.die, image, before) for die in self._ledger.lying if die.thrown):
            self._rocked_at = motion.t
        return motion.t - self._rocked_at < _CALM_SECONDS
