"""Sorts what differs from the tray at rest into hands and loose things, by size and place.

No colour is taken for skin. But once a hand has been seen to differ from the dice, their colours settle close calls.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.colours import Palette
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


class Hands:
    """Finds the hands in one thumbnail after another. `dice` are the colours of the dice, as far as they are known."""

    def __init__(self) -> None:
        self.dice = Palette()
        self._skin_differs = False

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
        count, labels, stats, _ = cv2.connectedComponentsWithStats(grow(solid, 0.2 * die_px))
        left, top, width, height, pixels = stats.T
        area = pixels / die_px**2
        area[0] = 0
        margin = np.min([left, top, solid.shape[1] - left - width, solid.shape[0] - top - height], axis=0)
        at_edge, at_rim = margin == 0, margin < RIM * die_px

        hand = imprint = arm = np.zeros_like(solid)
        # Fingers that withdraw stay within the hand's last outline; dice that leave it do not.
        within = np.bincount(labels[last_reach > 0], minlength=count) > 0.93 * pixels
        stirred = np.bincount(labels[stirring > 0], minlength=count)
        is_fingers = at_rim & within & (stirred > pixels / 2) & (area > _FINGERS)
        like_dice = like_skin = np.zeros(count, bool)
        if self.dice and (area > np.where(at_edge, 0, _FINGERS)).any():
            dice_area, other_area = (
                np.bincount(labels[mask > 0], minlength=count) / die_px**2
                for mask in self._by_colour(thumbnail, tray, solid, die_px)
            )
            if (whole_hand := at_rim & (area > _HAND_ANYWHERE)).any():
                self._skin_differs = dice_area[whole_hand].sum() < 0.3 * other_area[whole_hand].sum()
            like_dice = self._skin_differs & (area < _HAND_ANYWHERE) & (dice_area > np.maximum(other_area, 0.25))
            like_dice |= (area < _ARM) & (dice_area + other_area < 1.2) & (dice_area > other_area)  # And where it lay.
            least = np.where(at_rim, _PALM, np.inf) if rolling else np.where(at_rim, _FINGERTIPS, _PALM)
            like_skin = (stirred > 0) & (other_area > np.maximum(2 * dice_area, least))
        is_fingers = (is_fingers | like_skin) & ~like_dice
        if (is_wrist := is_fingers | (at_edge & (area > _WRIST) & ~like_dice)).any():
            faint = despeckle(tray.faint_changes(thumbnail) & grow(changes, die_px))
            reaching = joined(regions | faint, select(labels, is_wrist) & solid)
            arm = reaching if cv2.countNonZero(reaching) > _ARM * die_px**2 else arm
        on_arm = np.bincount(labels[arm > 0], minlength=count) > 0
        is_large = ~like_dice & (area > np.where(at_edge | on_arm, _HAND_AT_EDGE, _HAND_ANYWHERE))
        # No arm reaches all four sides at once, and none changes the light on the rest of the tray.
        upset = bool(is_large.any()) and (
            spans(select(labels, is_large)) or (relit and pixels[is_large].sum() < 0.2 * labels.size)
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

    def _by_colour(self, thumbnail: Image, tray: Reference, solid: Mask, die_px: float) -> tuple[Mask, Mask]:
        """The changes that look like dice, and those that are neither dice nor the cloth where a die lay."""
        dice = self.dice.matches(thumbnail)
        return solid & dice, solid & ~grow(dice, 0.15 * die_px) & ~grow(self.dice.matches(tray.thumbnail), 0.4 * die_px)


def _lies_still(shape: Mask, stirring: Mask) -> bool:
    return cv2.countNonZero(cv2.bitwise_and(shape, stirring)) < 0.01 * cv2.countNonZero(shape)
