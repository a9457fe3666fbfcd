"""Sorts what differs from the tray at rest into hands and loose things, by size and place.

No colour is taken for skin beforehand. The colours of the dice, and of the hands seen so far, settle close calls.
"""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.colours import Palette, difference
from vision.reader.inputs import Floats
from vision.reading import Image, Mask
from vision.tracking.thumbnails import Reference, despeckle, grow, is_imprint, joined, select, spans

# Areas are in die faces. Five touching dice with their shadows stay below the largest.
_WRIST, _FINGERS, _HAND_AT_EDGE, _ARM, _HAND_ANYWHERE = 1.5, 3.5, 4.5, 9, 22
_FINGERTIPS, _PALM = 2, 6  # Of another colour than the dice.
RIM = 1.6
"""Skin may not show against the tray's rim, so fingers can begin this many die sizes inside the picture."""


@dataclass(frozen=True)
class Foreground:
    """Masks of one thumbnail.

    `hand` hides what is under it. `reach` adds the shadow that is joined to it, which is all that shows of skin of
    the cloth's own hue. `islands` are the other changes, and `loose` those that may be dice. An `imprint` is where
    something large has left. The picture is `upset` when it has changed as a whole.
    """

    hand: Mask
    reach: Mask
    islands: Mask
    loose: Mask
    imprint: Mask
    upset: bool

    @classmethod
    def empty(cls, like: Mask) -> "Foreground":
        nothing = np.zeros_like(like)
        return cls(nothing, nothing, nothing, nothing, nothing, upset=False)


class _Blobs:
    """The connected parts of what has changed, with one number for each in every array. The first is the rest."""

    def __init__(self, solid: Mask, stirring: Mask, die_px: float) -> None:
        self.solid, self.die_px = solid, die_px
        self.count, self.labels, stats, _ = cv2.connectedComponentsWithStats(grow(solid, 0.2 * die_px))
        left, top, width, height, self.pixels = stats.T
        self.area = self.pixels / die_px**2
        self.area[0] = 0
        margin = np.min([left, top, solid.shape[1] - left - width, solid.shape[0] - top - height], axis=0)
        self.at_edge, self.at_rim = margin == 0, margin < RIM * die_px
        self.stirred = self.share(stirring)

    def share(self, mask: Mask) -> Floats:
        shares: Floats = np.bincount(self.labels[mask > 0], minlength=self.count) / np.maximum(self.pixels, 1)
        return shares

    def area_of(self, mask: Mask) -> Floats:
        areas: Floats = self.share(mask & self.solid) * self.area
        return areas


class Hands:
    """Finds the hands in one thumbnail after another. `dice` are the colours of the dice, as far as they are known."""

    def __init__(self) -> None:
        self.dice = Palette()
        self._skins: deque[Floats] = deque(maxlen=3)
        self._skin = Palette()

    def find(
        self,
        thumbnail: Image,
        tray: Reference,
        stirring: Mask,
        last_reach: Mask,
        die_px: float,
        *,
        relit: bool,
        rolling: bool,
    ) -> Foreground:
        """`stirring` is where something has just moved, and `relit` whether the light on the tray has changed.

        While dice are `rolling`, their blur has neither their colour nor their size.
        """
        changes = tray.changes(thumbnail)
        solid = tray.solid(thumbnail, changes)
        regions = grow(despeckle(changes), 0.1 * die_px)
        blobs = _Blobs(solid, stirring, die_px)
        labels, area, at_edge = blobs.labels, blobs.area, blobs.at_edge

        hand = imprint = arm = np.zeros_like(solid)
        like_dice, like_skin = self._by_colour(thumbnail, tray, blobs, rolling=rolling)
        # Fingers that withdraw stay within the hand's last outline; dice that leave it do not.
        withdrawing = blobs.at_rim & (blobs.share(last_reach) > 0.93) & (blobs.stirred > 0.5) & (area > _FINGERS)
        is_fingers = (withdrawing | like_skin) & ~like_dice
        if (is_wrist := is_fingers | (at_edge & (area > _WRIST) & ~like_dice)).any():
            faint = despeckle(tray.faint_changes(thumbnail) & grow(changes, die_px))
            reaching = joined(regions | faint, select(labels, is_wrist) & solid)
            arm = reaching if cv2.countNonZero(reaching) > _ARM * die_px**2 else arm
        on_arm = blobs.share(arm) > 0
        is_large = ~like_dice & (area > np.where(at_edge | on_arm, _HAND_AT_EDGE, _HAND_ANYWHERE))
        # No arm reaches all four sides at once, and none changes the light on the rest of the tray.
        upset = bool(is_large.any()) and (
            spans(select(labels, is_large)) or (relit and blobs.pixels[is_large].sum() < 0.2 * labels.size)
        )
        for label in np.flatnonzero(is_large):
            shape = (labels == label).astype(np.uint8) * 255
            if not upset and _lies_still(shape, stirring):
                whole = shape | joined(regions, shape & solid)
                if _lies_still(whole, stirring) and is_imprint(whole, thumbnail, tray.thumbnail):
                    imprint, arm = imprint | whole, arm & ~whole
                    continue
            hand = hand | shape
        hand = hand | (changes & grow(hand, 0.8 * die_px))
        loose = select(labels, ~is_large & (like_dice | ~at_edge) & (area > 0))
        return Foreground(
            hand, hand if upset else hand | arm | select(labels, is_fingers), solid & ~hand, loose, imprint, upset
        )

    def _by_colour(self, thumbnail: Image, tray: Reference, blobs: _Blobs, *, rolling: bool) -> tuple[Floats, Floats]:
        """Which blobs are dice by their colour, and which are fingers. Most are neither."""
        if not self.dice or not (blobs.area > np.where(blobs.at_edge, 0, _FINGERS)).any():
            return np.zeros(blobs.count, bool), np.zeros(blobs.count, bool)
        if (whole_hand := blobs.at_rim & (blobs.area > _HAND_ANYWHERE) & (blobs.stirred > 0.5)).any():
            self._learn_skin(thumbnail[(select(blobs.labels, whole_hand) & blobs.solid) > 0])
        matching = self.dice.matches(thumbnail)
        where_dice_lay = grow(self.dice.matches(tray.thumbnail), 0.4 * blobs.die_px)
        dice = blobs.area_of(matching)
        other = blobs.area_of(~grow(matching, 0.15 * blobs.die_px) & ~where_dice_lay)
        least = np.where(blobs.at_rim, _PALM, np.inf) if rolling else np.where(blobs.at_rim, _FINGERTIPS, _PALM)
        like_dice = (blobs.area < _HAND_ANYWHERE) & (dice > np.maximum(other, 0.25))
        if like_dice.any():
            like_dice &= blobs.area_of(matching & ~self._skin.matches(thumbnail)) > 0.7 * dice
            # Skin may have the dice's colour, so until some has been seen this holds for one die only.
            like_dice &= bool(self._skins) | (dice + other < 1.2)
        return like_dice, (blobs.stirred > 0) & (other > np.maximum(2 * dice, least))

    def _learn_skin(self, pixels: Image) -> None:
        colour = np.median(pixels[:: 1 + len(pixels) // 200], axis=0)
        if all(difference(colour, known) > 0.06 for known in self._skins):
            self._skins.append(colour)
            self._skin = Palette(self._skins)


def _lies_still(shape: Mask, stirring: Mask) -> bool:
    return cv2.countNonZero(cv2.bitwise_and(shape, stirring)) < 0.01 * cv2.countNonZero(shape)
