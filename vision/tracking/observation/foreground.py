"""What stands out in one thumbnail against the tray at rest: hands, and small things."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.colours import Palette
from vision.reading import Image, Mask
from vision.tracking.observation.thumbnails import (
    Box,
    Reference,
    around,
    at_edge,
    despeckle,
    grow,
    joined,
    pixels,
    select,
    spans,
)
from vision.tracking.thresholds import THRESHOLDS


class Foreground:
    """What one thumbnail shows that none of the `known` pictures does, sorted by size into hands and small things.

    No colour is taken for skin. A `hand` includes its shadow, which looks just as skin of the cloth's own hue does.
    """

    def __init__(self, thumbnail: Image, known: Sequence[Reference], die_px: float, dice: Palette) -> None:
        self._known, self._die_px, self._dice = known, die_px, dice
        self.thumbnail, _ = known[0].level(thumbnail)

    @cached_property
    def changes(self) -> Mask:
        return despeckle(reduce(cv2.bitwise_and, (known.changes(self.thumbnail) for known in self._known)))

    def explain(self, boxes: Iterable[Box]) -> None:
        """What lies in these places is known now, and no part of a hand."""
        for box in boxes:
            self.changes[box] = 0
        for stale in ("solid", "like_dice", "hand", "sure_hand", "upset"):
            vars(self).pop(stale, None)

    @cached_property
    def solid(self) -> Mask:
        """The changes that no shadow explains."""
        return self._known[0].solid(self.thumbnail, self.changes)

    @cached_property
    def like_dice(self) -> Mask:
        """The changes that have the colour of the dice."""
        box, like = around(self.changes, 1), np.zeros_like(self.changes)
        like[box] = self._dice.matches(self.thumbnail[box]) & self.changes[box]
        return like

    @property
    def maybe_dice(self) -> Mask:
        """The same, or all that is solid while their colour is not known."""
        return self.like_dice if self._dice else self.solid

    @cached_property
    def hand(self) -> Mask:
        nothing, face = np.zeros_like(self.changes), self._die_px**2
        if not self.busy:
            return nothing
        count, labels, stats, _ = cv2.connectedComponentsWithStats(grow(self.changes, 0.15 * self._die_px))

        def faces(mask: Mask) -> NDArray[np.float64]:
            return np.bincount(labels[mask > 0], minlength=count) / face

        left, top, width, height, _ = stats.T
        margin = np.min([left, top, labels.shape[1] - left - width, labels.shape[0] - top - height], axis=0)
        area, at_rim = faces(self.changes), margin < THRESHOLDS.rim_sides * self._die_px
        large = area > np.where(at_rim, THRESHOLDS.hand_at_rim_faces, THRESHOLDS.hand_faces)
        if (maybe := at_rim & ~large & (area > THRESHOLDS.fingers_faces)).any():
            large |= maybe & ((margin == 0) | (faces(self.like_dice) < area / 5))
        faint = False
        if large.any():
            solid = faces(self.solid)
            if (shadowy := large & (solid < 0.4 * area)).any():
                solid = np.where(shadowy, faces(self.solid & ~grow(self.like_dice, 0.5 * self._die_px)), solid)
            large &= solid > THRESHOLDS.least_die_faces  # Or else it is a soft shadow, maybe with dice in it.
            faint = bool((large & shadowy & at_rim).any())
        if not large.any():
            return nothing
        hand = select(labels, large)
        if faint:  # Skin of the cloth's own colour shows by hardly more than noise, and in pieces.
            traces = reduce(cv2.bitwise_and, (known.faint_changes(self.thumbnail) for known in self._known))
            if pixels(traces & ~hand) < 2 * pixels(hand):  # More is a change in the light.
                traces &= grow(hand, 2 * THRESHOLDS.unseen_fingers_sides * self._die_px)
                hand = joined(grow(traces | self.changes, 0.3 * self._die_px), hand)
        return hand

    @cached_property
    def sure_hand(self) -> Mask:
        """Those parts of `hand` that reach the edge or are as broad as a palm. The others may be dice in flight."""
        return at_edge(self.hand) | joined(self.hand, ~grow(~self.hand, THRESHOLDS.palm_sides / 2 * self._die_px))

    @property
    def busy(self) -> bool:
        """Whether enough has changed for a hand to be in view."""
        return cv2.countNonZero(self.changes) > THRESHOLDS.fingers_faces * self._die_px**2

    @cached_property
    def upset(self) -> bool:
        """Whether the picture has changed from side to side, as after a bump. No arm reaches all four sides."""
        return spans(self.hand)
