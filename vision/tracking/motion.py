"""The cheap work done on every frame: what moves, where a hand is, and what rolls free of it."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import takewhile

import cv2
import numpy as np

from vision.colours import Palette
from vision.events import Region
from vision.reader.inputs import Floats
from vision.reading import Die, Image, Mask
from vision.tracking.hands import RIM, Foreground, Hands
from vision.tracking.rolls import Roll
from vision.tracking.thumbnails import SQUARE, Grain, Reference, grow, has_shifted, is_imprint, shrink, spans

THUMBNAIL_PIXELS = 192 * 144
REST_SECONDS = 0.19  # Two frames at 10 fps, three at 15, with room for their jitter.
GAP_SECONDS = 0.29  # Most of a quick roll fits between two frames this far apart.
NEVER = -math.inf

_USUAL_DIE = 0.065 * math.sqrt(THUMBNAIL_PIXELS)
_SPECK_PIXELS = 5
_RELIT = 0.15
_TRAY_SLACK_PX, _STILL_SLACK_PX = 1.0, 0.4


class Motion:
    """Compares a thumbnail of each frame with the last that moved, and with the tray as it last lay at rest.

    The picture is `upset` when it has changed from side to side, as after a bump or a nudge of the camera.
    """

    def __init__(self, image: Image, t: float, region: Region | None) -> None:
        height, width = image.shape[:2]
        factor = max(1.0, math.sqrt(height * width / THUMBNAIL_PIXELS))
        self._size = (max(1, round(width / factor)), max(1, round(height / factor)))
        self._scale = self._size[0] / width
        self._die_px = _USUAL_DIE
        self.thumbnail = self._levelled = shrink(image, self._size)
        self._relit = False
        self._hands, self._grain = Hands(), Grain()
        shape = self.thumbnail.shape[:2]
        self._inside = self._region = _region_mask(shape, region)
        self._flickering: Mask = np.zeros_like(self._region)
        self._front = Foreground.empty(self._inside)
        self._stirred_at = np.full(shape, NEVER)
        self._covered_at = np.full(shape, NEVER)
        self._seen_at = np.full(shape, float(t))
        self._tray = Reference(self.thumbnail, _TRAY_SLACK_PX, self._grain.noise)
        self._still = Reference(self.thumbnail, _STILL_SLACK_PX, self._grain.noise)
        self._last_read = (t, self._still)
        self.t = self.moved_at = self.restless_since = t
        self.gap_at = self.upset_at = self.shifted_at = NEVER
        self.upset = self.hand_in_view = False
        self.rolls: deque[Roll] = deque(maxlen=1000)

    def see(self, image: Image, t: float) -> bool:
        """Take the next frame, and say whether anything moved."""
        late = t - self.t > GAP_SECONDS
        self.t = t
        before, self.thumbnail = self._levelled, shrink(image, self._size)
        self._levelled, change = self._tray.level(self.thumbnail)
        self._grain.see(self._levelled, before)
        if self._grain.noise != self._tray.noise:
            self._tray = Reference(self._tray.thumbnail, _TRAY_SLACK_PX, self._grain.noise)
            self._still = Reference(self._still.thumbnail, _STILL_SLACK_PX, self._grain.noise)
        if change > _RELIT and not self._relit:
            self.moved_at = t  # So that the tray is learnt in its new light at the next rest.
        self._relit = change > _RELIT
        moved = self._still.changes(self._levelled)
        if cv2.countNonZero(moved) >= _SPECK_PIXELS:
            moved = self._still.solid(self._levelled, moved)
        if cv2.countNonZero(moved) < _SPECK_PIXELS:
            return False
        self._still = Reference(self._levelled, _STILL_SLACK_PX, self._grain.noise)
        self._stirred_at[moved > 0] = t
        reach_before = self._front.reach
        self._find_hand()
        self._covered_at[self._front.reach > 0] = t
        if cv2.countNonZero(cv2.bitwise_and(moved, self._inside)) < _SPECK_PIXELS:
            return False
        if t - self.moved_at > 0.5:
            self.restless_since = t
        self.moved_at = t
        if late:
            self.gap_at = t
        if self.upset:
            self.upset_at = t
        if not self.upset:
            self._forget_fingertips()
        if not (self.upset and spans(moved)):
            reach = self._grow(self._front.reach | reach_before, 0.4)
            hand_moves = bool((reach & self._stirred_lately()).any())
            self._note_rolls(moved & self._front.loose & self._inside & ~reach, hand_moves)
        return True

    def take_stock(self) -> None:
        """Before a read: what passed for a hand while it moved may prove to be its imprint, or a shifted wall."""
        if self.hand_in_view:
            self._find_hand()
        if self.hand_in_view and has_shifted(self._levelled, self._tray.thumbnail):
            self.upset = True
            self.upset_at = self.shifted_at = self.moved_at
        elif self.hand_in_view and (self._grow(~self._front.hand, 0.8).all() or self._is_as_at_last_read()):
            self.upset = True  # Too thin or too lifeless for a hand: the tray is not quite as it was remembered.
        self._last_read = (self.t, self._still)

    def newcomers(self) -> list[Die]:
        """The places where something of about a die's size has come to lie since the last rest, as dice of no value."""
        _, _, stats, centres = cv2.connectedComponentsWithStats(cv2.dilate(self._front.islands, SQUARE))
        places = [
            Die(0, x / self._scale, y / self._scale, self._die_px / self._scale, 0)
            for (x, y), area in zip(centres[1:].tolist(), stats[1:, cv2.CC_STAT_AREA], strict=True)
            if 0.7 < area / self._die_px**2 < 4 and self._inside[round(y), round(x)]
        ]
        return [
            place
            for place in places
            if self._edges(place, self._levelled) > 2 * self._edges(place, self._tray.thumbnail)
        ]

    def settle(self, *, everywhere: bool, unread: Sequence[Die] = ()) -> None:
        """Take this frame as the tray at rest: around the hand, or `everywhere` if there is none.

        The `unread` places stay new, so that how a die came there is still known when the reader finds it.
        """
        self._inside = self._inside | (self._region & ~self._grow(self._stirred_lately(3), 0.3))
        if everywhere and (self.hand_in_view or not unread):
            self._tray = Reference(self.thumbnail, _TRAY_SLACK_PX, self._grain.noise)
            self._still = Reference(self.thumbnail, _STILL_SLACK_PX, self._grain.noise)
            self._front = Foreground.empty(self._inside)
            self.hand_in_view = self.upset = self._relit = False
            self._seen_at[:] = self.t
        else:
            clear = self._grow(self._front.reach | self._stirred_lately(), 0.5) == 0
            for place in unread:
                clear[self.box(place, 0.9)] = False
            self._learn(clear)
            self._seen_at[clear] = self.t
            self._front.islands[clear] = 0

    def overlook_flicker(self) -> None:
        """For a picture that never rests: stop minding what moves now and did at the last call, such as a lamp."""
        flickering = self._stirred_lately(0.5)
        flickering[self._covered_at > self.t - 1] = 0
        self._inside = self._inside & ~self._grow(flickering & self._flickering, 0.3)
        self._flickering = flickering

    def expect_dice_of(self, size: float) -> None:
        """Measure hands and rolls against dice of this side, in pixels of the picture."""
        self._die_px = max(4.0, size * self._scale)

    def expect_colours(self, palette: Palette) -> None:
        """Take things of these colours for dice, sooner than for fingers."""
        self._hands.dice = palette

    def was_glimpsed(self, die: Die, palette: Palette, path: Sequence[Roll]) -> bool:
        """Whether something of the die's own colours was on this path. A die that hardly shows gets the benefit."""
        box, lying = self.box(die, 0.7), self._tray.changes(self._levelled)
        there_before = grow(palette.matches(self._tray.thumbnail), 1)
        showing = palette.matches(self.thumbnail[box]) & lying[box] & ~there_before[box]
        if np.count_nonzero(showing) < 0.15 * self.area(die):
            return True
        # What lies there still, or lay there before, was only uncovered.
        uncovered = lying | there_before
        return any(roll.showed(palette, apart_from=uncovered) > 0.08 * self.area(die) for roll in path)

    def area(self, die: Die) -> float:
        """Of the die's face, in pixels of the thumbnail."""
        return float(die.size * self._scale) ** 2

    def settled_at(self) -> float:
        """When the last thing stopped that differs from the last rest and is no hand."""
        rolled_at = self.rolls[-1].t if self.rolls else NEVER
        # Eroding drops the thin lines that a trembling camera draws along every edge.
        changed = cv2.erode(cv2.bitwise_and(self._front.islands, self._inside), SQUARE) > 0
        return max(rolled_at, _latest(self._stirred_at[changed], 2 * _SPECK_PIXELS))

    @property
    def hand_about(self) -> bool:
        """Whether there is any sign of a hand."""
        return cv2.countNonZero(self._front.reach) > 0

    def under_hand(self, die: Die) -> bool:
        """Whether the hand, or its shadow, is on this die now."""
        return self.hand_in_view and bool(self._front.hand[self.box(die, 0.5)].any())

    def is_new(self, die: Die) -> bool:
        """Whether something has come to this place since the last rest, as opposed to stayed or gone."""
        box = self.box(die, 0.7)
        changed = self._front.islands[box] | self._front.hand[box]
        return changed.mean() > 15 and not is_imprint(changed, self._levelled[box], self._tray.thumbnail[box])

    def stirred_at(self, die: Die) -> float:
        """When something last moved at this place."""
        return _latest(self._stirred_at[self.box(die, 0.5)], _SPECK_PIXELS)

    def covered_at(self, die: Die, reach: float = 0.8) -> float:
        """When a hand was last within `reach` die sizes of this place."""
        return float(self._covered_at[self.box(die, reach)].max())

    def seen_at(self, die: Die) -> float:
        """When this place was last in plain view at rest."""
        return float(self._seen_at[self.box(die, 0.3)].min())

    def patch(self, die: Die, margin_px: int = 0, of: Image | None = None) -> Image:
        """The die and the cloth around it, in the latest thumbnail or another."""
        side = 2 * (max(2, round(0.6 * die.size * self._scale)) + margin_px) + 1
        return cv2.getRectSubPix(self.thumbnail if of is None else of, (side, side), self._centre(die))

    def _centre(self, die: Die) -> tuple[float, float]:
        return (
            min(max(die.x * self._scale, 0.0), self._size[0] - 1.0),
            min(max(die.y * self._scale, 0.0), self._size[1] - 1.0),
        )

    def box(self, die: Die, reach: float) -> tuple[slice, slice]:
        """The part of a thumbnail within `reach` die sizes of this place."""
        x, y = (int(value) for value in self._centre(die))
        radius = round(reach * die.size * self._scale)
        return slice(max(0, y - radius), y + radius + 1), slice(max(0, x - radius), x + radius + 1)

    def _edges(self, die: Die, thumbnail: Image) -> float:
        return float(cv2.morphologyEx(thumbnail[self.box(die, 0.5)], cv2.MORPH_GRADIENT, SQUARE).mean()) + 8

    def _grow(self, mask: Mask, die_sizes: float) -> Mask:
        return grow(mask, die_sizes * self._die_px)

    def _is_as_at_last_read(self) -> bool:
        """Whether the hand is exactly where it was, though things have gone on around it."""
        t, then = self._last_read
        changed = cv2.countNonZero(cv2.bitwise_and(then.changes(self._levelled), self._front.hand))
        return self.moved_at > t + 0.5 and changed < 0.1 * cv2.countNonZero(self._front.hand)

    def _stirred_lately(self, seconds: float = REST_SECONDS) -> Mask:
        return (self._stirred_at > self.t - seconds).astype(np.uint8) * 255

    def _learn(self, where: Mask) -> None:
        self._tray = Reference(
            np.where(where[..., None], self._levelled, self._tray.thumbnail), _TRAY_SLACK_PX, self._grain.noise
        )

    def _find_hand(self) -> None:
        lately = takewhile(lambda roll: self.t - roll.t < 0.35, reversed(self.rolls))
        rolling = any(self._margin(roll) > RIM * self._die_px and not roll.hand_about for roll in lately)
        stirring, reach = self._stirred_lately(), self._front.reach
        self._front = self._hands.find(
            self._levelled, self._tray, stirring, reach, self._die_px, relit=self._relit, rolling=rolling
        )
        self.hand_in_view, self.upset = cv2.countNonZero(self._front.hand) > 0, self._front.upset
        if cv2.countNonZero(self._front.imprint):
            self._learn(self._grow(self._front.imprint, 0.3) > 0)

    def _forget_fingertips(self) -> None:
        """What moved just inside the rim, where a hand now is, was that hand on its way in."""
        recent = []
        while self.rolls and self.t - self.rolls[-1].t < 0.25:
            recent.append(self.rolls.pop())
        for roll in reversed(recent):
            if self._margin(roll) > RIM * self._die_px or self._front.reach[roll.box].mean() < 128:
                self.rolls.append(roll)

    def _margin(self, roll: Roll) -> int:
        """From its box to the nearest edge of the thumbnail."""
        rows, columns = roll.box
        return int(min(columns.start, rows.start, self._size[0] - columns.stop, self._size[1] - rows.stop))

    def _note_rolls(self, free: Mask, hand_about: bool) -> None:
        if cv2.countNonZero(free) < _SPECK_PIXELS:
            return
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(free, SQUARE))
        pixels = np.bincount(labels[free > 0], minlength=len(stats))
        for (left, top, width, height, _), count in zip(stats[1:].tolist(), pixels[1:], strict=True):
            if count >= max(_SPECK_PIXELS, self._die_px**2 / 16) and min(width, height) > self._die_px / 2:
                edges = (left, top, left + width, top + height)
                box = slice(top, top + height), slice(left, left + width)
                left, top, right, bottom = (edge / self._scale for edge in edges)
                looks, new = self.thumbnail[box].copy(), self._front.islands[box].copy()
                self.rolls.append(Roll(self.t, left, top, right, bottom, hand_about, box, looks, new))


def _latest(times: Floats, pixels: int) -> float:
    """The latest time that so many pixels have reached. Fewer are noise, or a camera that trembles."""
    return float(np.sort(times, axis=None)[-pixels:][0]) if times.size else NEVER


def _region_mask(shape: tuple[int, ...], region: Region | None) -> Mask:
    if region is None:
        return np.full(shape, 255, np.uint8)
    height, width = shape
    mask = np.zeros(shape, np.uint8)
    rows = slice(max(0, int(region.top * height)), math.ceil(region.bottom * height))
    mask[rows, max(0, int(region.left * width)) : math.ceil(region.right * width)] = 255
    return mask
