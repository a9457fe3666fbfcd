"""How a die left its place, and how a die came to lie where it does."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from vision.colours import Palette, body_colours, difference
from vision.reading import Die, Image
from vision.tracking.motion import NEVER, Motion
from vision.tracking.rolls import Roll
from vision.tracking.thumbnails import likeness

_FACE_PX = 24
_FINGERS_LONG = 4.5  # In die sizes, all together.
_ROLL_PAUSE_SECONDS = 0.35  # Frames of one roll are never further apart, even at 10 fps with two dropped.


class Way(Enum):
    """How a die arrived."""

    ROLLED = auto()
    BESIDE_HAND = auto()  # It seemed to roll, but a hand that is hard to see may have led it.
    BLURRED = auto()  # Something came this way, but it did not look like this die.
    SET_DOWN = auto()
    UNSEEN = auto()  # Frames were lost, or the whole picture changed just then.


@dataclass(frozen=True)
class Sighting:
    """A die at rest: how it reads, what speaks against that, and how it would have come here if it is new.

    `travel` is how far it was seen to move free of a hand, in die sizes, from the time `began_at`.
    `landed` is the vibration sensor's word.
    """

    die: Die
    doubt: str | None
    way: Way
    travel: float
    began_at: float
    landed: bool
    spot: "Spot"


def apart(one: Die, other: Die) -> float:
    """The distance between two dice, in die sizes."""
    return 2 * math.hypot(one.x - other.x, one.y - other.y) / (one.size + other.size)


def same_size(one: Die, other: Die) -> bool:
    """Whether two readings are near enough in size to be of one die."""
    return max(one.size, other.size) < 1.4 * min(one.size, other.size)


class Spot:
    """Keeps an eye on one lying die, to know when it was last there and what was near it when it went."""

    def __init__(self, die: Die, image: Image, motion: Motion) -> None:
        self.die = die
        self._patch = motion.patch(die)
        self._face = _face(image, die, 0)
        self._lost_at: float | None = None
        self._hand_about = False
        self._frames_covered = 0
        self._vacated_at = math.inf
        self.colour = body_colours(image, [die])[0]

    def watch(self, motion: Motion) -> None:
        """Look again, in a frame in which something moved."""
        if likeness(motion.patch(self.die, 1), self._patch) > 0.85:
            self._lost_at, self._hand_about, self._frames_covered = None, False, 0
            return
        if self._lost_at is None:
            self._lost_at = motion.t
            # The frame in which the hand closed on it may have been dropped.
            self._hand_about = motion.covered_at(self.die, reach=1) > motion.t - 0.25
        if motion.t - self._lost_at < 0.12:
            self._hand_about |= motion.hand_about or motion.gap_at == motion.t
        # A hand takes a die by covering it. One that comes later has only reached after a die that was struck.
        if motion.t - self._lost_at < (0.35 if self._hand_about else 0.12):
            self._frames_covered += motion.covered_at(self.die, reach=0.2) == motion.t
        elif self._frames_covered and motion.covered_at(self.die, reach=0.6) < motion.t - 0.1:
            self._vacated_at = min(self._vacated_at, motion.t)

    @property
    def lost(self) -> bool:
        """Whether the thumbnail no longer shows the die here."""
        return self._lost_at is not None

    def taken(self, motion: Motion, dice: Palette) -> bool:
        """Whether a hand moved the die from here, and not a bump or one of the `dice`."""
        if self._vacated_at < math.inf:
            return True
        if self._lost_at is None:
            return motion.covered_at(self.die) > motion.seen_at(self.die)  # Turned on the spot, if anything.
        then = (roll for roll in motion.rolls if -0.15 <= roll.t - self._lost_at <= 0.22)
        near = [roll for roll in then if roll.distance(self.die) < 3]
        frames = {roll.t for roll in near if roll.showed(dice) > 0.1 * motion.area(self.die)}
        if not frames and any(sum(r.side(self.die) for r in near if r.t == roll.t) > _FINGERS_LONG for roll in near):
            return True  # More went over it than any dice would make, and none of it had their colour.
        return self._frames_covered >= max(1, len(frames)) or (self._hand_about and len(frames) < 2)

    def was_bare_before(self, seen: Sighting) -> bool:
        """Whether a hand had come and gone, and taken the die, before the one seen began to roll."""
        return seen.way is Way.ROLLED and self._vacated_at <= seen.began_at

    def may_have_become(self, seen: Sighting) -> bool:
        """A die that is struck rolls on at once, so it is none that only began to roll later."""
        return self._lost_at is None or seen.began_at < self._lost_at + 0.3

    def unchanged(self, image: Image, least: float = 0.9) -> bool:
        """Whether the very same face still lies here, whatever the light."""
        return likeness(_face(image, self.die, 2), self._face) > least

    def unlike(self, other: "Spot") -> float:
        """How far the two dice differ in colour, from 0 to 1."""
        return difference(self.colour, other.colour)


def sight(die: Die, doubt: str | None, image: Image, motion: Motion, knocks: Iterable[float]) -> Sighting:
    """Gather the evidence on a die that the reader found."""
    since = motion.seen_at(die)
    path = _path_to(die, [roll for roll in motion.rolls if roll.t > since])
    frames = len({roll.t for roll in path})
    handled = motion.covered_at(die) > since
    blind = max(motion.gap_at, motion.upset_at) > since
    travel = max((roll.reach(die) for roll in path), default=0.0)
    # If the hand was there at the end, what seemed to roll may have been a fingertip.
    hand_at_end = bool(path) and motion.covered_at(die) >= path[0].t
    alone = bool(path) and not hand_at_end and not any(roll.hand_about for roll in path[:2])
    hand_gone = len({roll.t for roll in path if not roll.hand_about}) >= 2
    if (hand_gone and travel > 1.5) or (alone and (frames >= 2 or not (handled or blind))):
        way = Way.BESIDE_HAND if handled and travel < 1.5 else Way.ROLLED
    elif frames >= 3 and travel > 1.5 and not hand_at_end:
        way = Way.BESIDE_HAND
    else:
        way = Way.UNSEEN if blind else Way.SET_DOWN
    spot = Spot(die, image, motion)
    # No fingertip gets so far in without its hand showing. Nearer than that, the colour must tell.
    plainly = frames >= 3 and travel > 3.5 and not hand_at_end and all(roll.side(die) < 4.5 for roll in path[:6])
    if way in (Way.ROLLED, Way.BESIDE_HAND) and not (plainly or motion.was_glimpsed(die, Palette([spot.colour]), path)):
        way = Way.UNSEEN if blind else Way.BLURRED
    stirred_at = motion.stirred_at(die)
    stirred_at = stirred_at if stirred_at > since else motion.moved_at  # It may hardly show against the cloth.
    landed = any(max(since, stirred_at - 2.5) < knock <= stirred_at + 0.15 for knock in knocks)
    travel = min(travel, 1.0) if hand_at_end else travel
    return Sighting(die, doubt, way, travel, path[-1].t if path else NEVER, landed, spot)


def rocks(die: Die, image: Image, before: Image) -> bool:
    """Whether the die has moved by as little as a pixel, which is far too little to show in a thumbnail."""
    side = max(2, round(die.size * 1.4))
    now, then = (_crop(picture, die, 1.4, side) for picture in (image, before))
    change = cv2.absdiff(now, then).max(axis=2)
    noise, contrast = 4 * float(np.median(change)), float(np.ptp(now.max(axis=2)))
    return bool(np.count_nonzero(change > max(noise, min(22, max(contrast / 8, 8)))) > 0.007 * die.size**2)


def _path_to(die: Die, rolls: list[Roll]) -> list[Roll]:
    """The free movement that ended at this die, followed back in time as far as it runs without a break."""
    end = max((roll.t for roll in rolls if roll.distance(die) < 0.6), default=NEVER)
    path: list[Roll] = []
    earliest = end
    for roll in reversed(rolls):
        if earliest - roll.t > _ROLL_PAUSE_SECONDS:
            break
        if roll.t <= end and roll.distance(die) < 0.6 + 60 * (end - roll.t):  # No die outruns 60 sizes a second.
            path.append(roll)
            earliest = roll.t
    return path


def _crop(image: Image, die: Die, die_sizes: float, side_px: int) -> Image:
    height, width = image.shape[:2]
    side = max(2, round(die.size * die_sizes))
    centre = (min(max(die.x, 0.0), width - 1.0), min(max(die.y, 0.0), height - 1.0))
    return cv2.resize(cv2.getRectSubPix(image, (side, side), centre), (side_px, side_px), interpolation=cv2.INTER_AREA)


def _face(image: Image, die: Die, margin_px: int) -> Image:
    """The pips alone: without the outline, which all six faces share."""
    side = _FACE_PX + 2 * margin_px
    return _crop(image, die, 0.72 * side / _FACE_PX, side)
