"""The tray as it last lay at rest, and as it looks without dice."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.colours import Floats, Palette, difference
from vision.reading import Die, Image, Mask
from vision.tracking.observation.foreground import Foreground
from vision.tracking.observation.motion import Motion
from vision.tracking.observation.thumbnails import (
    Reference,
    blobs,
    grow,
    is_imprint,
    joined,
    likeness,
    matters,
    pixels,
    shift_of,
)
from vision.tracking.observation.tray_reader import GUESS
from vision.tracking.rest import NEVER
from vision.tracking.thresholds import THRESHOLDS

_SLACK_PX = 1.0


class Background:
    """`scene` is the tray at the last rest, with its dice. `cloth` is the tray as it was last seen without them."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self.scene = self.cloth = self.reference(motion.thumbnail)
        self.dice = Palette()
        """Their colours, as far as they are known."""
        self._colours: list[Floats] = []
        self._seen_at = np.full(motion.thumbnail.shape[:2], NEVER)
        self._furniture: Mask = np.zeros(motion.thumbnail.shape[:2], np.uint8)

    def reference(self, thumbnail: Image) -> Reference:
        return Reference(thumbnail, _SLACK_PX, self._motion.grain.noise)

    def foreground(self) -> Foreground:
        """Of the latest frame."""
        if self.scene.noise != self._motion.grain.noise:
            self.scene, self.cloth = self.reference(self.scene.thumbnail), self.reference(self.cloth.thumbnail)
        return Foreground(self._motion.thumbnail, (self.scene, self.cloth), self._motion.die_px, self.dice)

    def still_hand(self, front: Foreground) -> tuple[Mask, tuple[float, float]]:
        """The hand in a picture at rest, and how far the picture has shifted, in its own pixels.

        Something large that lies still may be no hand: a moved picture, the place where one was, or furniture.
        """
        motion, hand = self._motion, np.zeros_like(front.hand)
        x, y = shift_of(self.scene.thumbnail, front.thumbnail) if front.hand.any() else (0, 0)
        for blob in () if x or y or front.upset else blobs(front.hand, 0):
            long = max(cv2.boundingRect(blob)[2:]) > min(blob.shape) / 2
            # A hand that covers a die hides its outline too. But that outline is in the scene alone.
            left = (is_imprint(blob & front.solid, front.thumbnail, old.thumbnail) for old in (self.scene, self.cloth))
            if (long and self._is_thin(blob)) or all(left):
                continue
            if matters(blob & motion.stirring(THRESHOLDS.furniture_seconds)):
                hand |= blob
            else:
                self._furniture |= blob
        return hand, (x / motion.scale, y / motion.scale)

    def furniture(self, *, since: float) -> tuple[Mask, Reference]:
        """What has become part of the scene and may hide dice, and the scene without any that has moved `since`."""
        if not self._furniture.any():
            return self._furniture, self.scene
        stirred = grow(self._motion.stirred_since(since), 0.3 * self._motion.die_px)
        moved = joined(self._furniture, stirred)[..., None]
        self._furniture &= ~stirred
        return self._furniture, self.reference(np.where(moved, self.cloth.thumbnail, self.scene.thumbnail))

    def newcomers(self, front: Foreground, where: Mask, busy: Mask) -> list[Die]:
        """The places where something of about a die's size has come to lie, as dice of no value."""
        motion, places = self._motion, []
        for blob in blobs(front.solid & where, 0.5 * motion.die_px**2):
            faces = pixels(blob) / motion.die_px**2
            if faces > THRESHOLDS.hand_faces or (grow(blob, motion.die_px) & busy).any():
                continue
            if not (self._is_thin(blob) or is_imprint(blob, front.thumbnail, self.scene.thumbnail)):
                for x, y in _middles(blob, max(1, round(faces / THRESHOLDS.die_faces))):
                    places.append(Die(GUESS, x / motion.scale, y / motion.scale, motion.die_px / motion.scale, 0))
        return places

    def with_now(self, hidden: Mask) -> Reference:
        """The scene as it is now, except where it is hidden."""
        now = self._motion.thumbnail
        if not cv2.countNonZero(hidden):
            return self.reference(now)
        return self.reference(np.where(hidden[..., None], self.scene.thumbnail, self.scene.level(now)[0]))

    def learn_colours(self, colours: Iterable[Floats]) -> None:
        """Dice that are out of the tray now will be back."""
        self._colours = [*colours, *self._colours][: THRESHOLDS.remembered_colours]
        self.dice = Palette(self._colours)

    def learn(self, scene: Reference, hidden: Mask, dice: Iterable[Die], *, anew: bool) -> None:
        """Take this as the tray at rest, and as its cloth where neither something hidden nor these dice lie.

        What has only just come may be a hand that is hard to see, unless the whole picture is `anew`.
        """
        unknown = hidden > 0
        self._seen_at[~unknown] = self._motion.t
        if not anew:
            unknown |= grow(self._motion.stirring(THRESHOLDS.furniture_seconds), self._motion.die_px) > 0
        for die in dice:
            unknown[self._motion.box(die, 1.2)] = True
        old_cloth, _ = scene.level(self.cloth.thumbnail)
        self.scene, self.cloth = scene, self.reference(np.where(unknown[..., None], old_cloth, scene.thumbnail))

    def guess_under(self, dice: Iterable[Die]) -> None:
        """Dice that lie in the first frame are presumed to hide more of the cloth around them."""
        cloth = self.cloth.thumbnail.copy()
        for die in dice:
            cloth[self._motion.box(die, 0.8)] = np.median(cloth[self._motion.box(die, 1.6)], axis=(0, 1))
        self.cloth = self.reference(cloth)

    def _is_thin(self, blob: Mask) -> bool:
        closed = grow(blob, 1)
        return bool(grow(~closed, THRESHOLDS.finger_sides / 2 * self._motion.die_px).all())

    def absent_at(self, die: Die) -> float:
        """The time of the last rest that showed this place, if this die did not lie there then."""
        patch = self._motion.patch
        if likeness(patch(die, self.scene.thumbnail, 1), patch(die, self._motion.thumbnail)) > THRESHOLDS.same_patch:
            return NEVER
        return float(self._seen_at[self._motion.box(die, 0.6)].min())

    def is_cloth(self, die: Die) -> bool:
        """Whether what was read as this die is a print on the cloth."""
        patch = self._motion.patch
        now, then = self.cloth.level(self._motion.thumbnail)[0], patch(die, self.cloth.thumbnail)
        # The edge of a shadow makes two patches alike whatever lies under it, so their colours must agree too.
        colours = (patch(die, now).mean(axis=(0, 1)), then.mean(axis=(0, 1)))
        return likeness(patch(die, now, 1), then) > THRESHOLDS.same_face and difference(*colours) < 0.04


def _middles(blob: Mask, count: int) -> list[list[float]]:
    """The middles of so many equal parts of a blob, which is cut across its length."""
    points = np.argwhere(blob)[:, ::-1] + 0.5
    length = np.linalg.eigh(np.cov(points.T))[1][:, -1]
    return [part.mean(axis=0).tolist() for part in np.array_split(points[np.argsort(points @ length)], count)]
