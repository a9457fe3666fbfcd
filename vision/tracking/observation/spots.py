"""The dice that lie in view: which are still in their places at a rest, which have gone, and which are new."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.colours import Palette, body_colours
from vision.events import Region
from vision.reading import Die, Image, Mask
from vision.tracking.observation.background import Background
from vision.tracking.observation.evidence import LookBack
from vision.tracking.observation.motion import Motion
from vision.tracking.observation.spot import Spot
from vision.tracking.observation.tray_reader import Found
from vision.tracking.rest import SEEN_ROLLING, Arrival, Departure, Sighting, Way, apart
from vision.tracking.thresholds import THRESHOLDS

_AS_OF_A_PRINT = ("maybe_die", "unclear")
_BY_HAND = (Way.UNCOVERED, Way.PLACED)


class Cover(NamedTuple):
    """What may hide dice: a `hand`, that and all else that is `restless`, and `furniture`, which lies still."""

    hand: Mask
    restless: Mask
    furniture: Mask


class Spots:
    def __init__(self, motion: Motion, background: Background, region: Region | None) -> None:
        self._motion, self._background, self._region = motion, background, region
        self._spots: list[Spot] = []
        self._numbers = itertools.count()
        self.read_again_at = math.inf
        """When a die that is no spot yet, as it has only just stopped or a hand may hold it, will have lain enough."""

    def __iter__(self) -> Iterator[Spot]:
        return iter(self._spots)

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return tuple(spot.sighting for spot in self._spots)

    def start(self, found: Iterable[Found], image: Image) -> None:
        """These lie in the first frame. What may be a print is taken for part of the cloth."""
        found = [(die, doubt) for die, doubt in found if doubt not in _AS_OF_A_PRINT]
        self._spots = [self._spot(die, doubt, Arrival(Way.PRESENT, self._motion.t), image) for die, doubt in found]
        for spot in self._spots:
            spot.checked = True

    def elsewhere(self, dice: Iterable[Die] = ()) -> Mask:
        """Everywhere but at the spots and at these dice."""
        mask = np.full(self._motion.thumbnail.shape[:2], 255, np.uint8)
        for die in [*dice, *(spot.die for spot in self._spots)]:
            mask[self._motion.box(die, 1)] = 0
        return mask

    def one_is_replaced(self, image: Image, hidden: Mask) -> bool:
        """Whether another die may lie just where one lay. Its pips hardly show in a thumbnail."""
        motion, background = self._motion, self._background
        look = LookBack(motion, (background.scene, background.cloth), background.dice, ())
        return any(
            not (hidden[motion.box(spot.die, THRESHOLDS.at_hand_sides)].any() or look.is_bare(spot.die))
            and (not spot.unchanged(image) or look.was_bare(spot))
            for spot in self._spots
            if motion.stirred_at(spot.die) > spot.seen_at
        )

    def update(
        self, found: list[Found], unread: Sequence[Die], image: Image, look: LookBack, cover: Cover
    ) -> tuple[list[Spot], tuple[Departure, ...]]:
        """Take in a reading, and give the new spots and the departures. `unread` are places that may hold a die."""
        found, hand = list(found), cover.hand
        staying = [spot for spot in self._spots if self._stays(spot, found, image, cover, look)]
        gone = [(spot.die, look.departure(spot)) for spot in self._spots if spot not in staying]
        new = []
        for die, doubt in found:
            replaced = [(old, left.t) for old, left in gone if apart(old, die) < THRESHOLDS.other_face_sides]
            if arrival := self._arrival(die, doubt, replaced, hand, look):
                new.append(self._spot(die, doubt, arrival, image))
        for place in unread if self._motion.still and not hand.any() else ():
            arrival = look.for_colours(Palette(body_colours(image, [place]))).arrival(place)
            lately = self._motion.t - arrival.t < THRESHOLDS.throw_seconds
            if arrival.way is Way.ROLLED and lately and self._is_inside_rim(place, image):
                new.append(self._spot(place, "unreadable", arrival, image))
        self._spots = staying + new
        _mark_heap(new, [seen.arrival for seen in self.sightings])
        for spot in () if hand.any() else self._spots:
            spot.alone_at = self._motion.t
        return new, tuple(departure for _, departure in gone)

    def _stays(self, spot: Spot, found: list[Found], image: Image, cover: Cover, look: LookBack) -> bool:
        """If so, its reading is taken out of `found`."""
        motion, die = self._motion, spot.die
        untouched = motion.stirred_at(die) <= spot.seen_at
        if not untouched and look.was_bare(spot):
            return False
        if spot.checked and spot.sighting.doubt in _AS_OF_A_PRINT and self._background.is_cloth(die):
            return False  # It was a print, and must not stand in the way of a die that lands on it.
        reach = THRESHOLDS.other_face_sides if spot.sighting.doubt else THRESHOLDS.same_place_sides
        here = min(
            (one for one in found if apart(one[0], die) < reach), key=lambda one: apart(one[0], die), default=None
        )
        # A die of the cloth's colour can come and go with no stir, so a sure reading of another value outweighs that.
        plausible = (
            bool(here[1] or spot.sighting.doubt or here[0].value == die.value) if here else look.still_shows(spot)
        )
        if spot.is_read_as(here) or spot.unchanged(image) or (untouched and plausible):
            if here:
                spot.read_again(*here)
            clearly = not (cover.restless | cover.furniture)[motion.box(die, 0.6)].any()
            spot.see(image, motion.patch(die, motion.thumbnail), motion.t, clearly=clearly)
        elif self._may_be_hidden(die, cover, look):
            spot.hide()
        else:
            return False
        if here:
            found.remove(here)
        return True

    def _may_be_hidden(self, die: Die, cover: Cover, look: LookBack) -> bool:
        """Furniture hides only what it lies on. A hand may also hold a die, or shade it past reading."""
        box = self._motion.box
        reach = 0.3 if look.is_bare(die) else THRESHOLDS.at_hand_sides
        return bool(cover.restless[box(die, reach)].any() or cover.furniture[box(die, min(reach, 0.5))].any())

    def _arrival(
        self, die: Die, doubt: str | None, replaced: Sequence[tuple[Die, float]], hand: Mask, look: LookBack
    ) -> Arrival | None:
        """How a die that is no spot yet has come. None if it is no die, or does not lie on the cloth yet.

        `replaced` are the dice that have left its place, and when.
        """
        motion = self._motion
        at_hand = hand[motion.box(die, THRESHOLDS.at_hand_sides)].any()
        if motion.t - motion.stirred_at(die) < THRESHOLDS.rest_seconds and not (hand.any() and look.has_lain(die)):
            if not (doubt or at_hand):
                self.read_again_at = motion.t
            return None
        plain = not doubt and die.confidence >= THRESHOLDS.plain_die
        if not plain and not replaced and self._background.is_cloth(die):
            return None
        old, left_at = max(replaced, key=lambda pair: pair[1], default=(die, self._background.absent_at(die)))
        arrival = look.arrival(
            die, left_at, replaces=bool(replaced) and (old.value != die.value or old.confidence < THRESHOLDS.plain_die)
        )
        if not at_hand:
            return arrival
        if doubt:
            return None
        if arrival.way in SEEN_ROLLING or motion.t >= arrival.t + THRESHOLDS.pause_seconds:
            return arrival
        self.read_again_at = min(self.read_again_at, arrival.t + THRESHOLDS.pause_seconds)
        return None

    def _is_inside_rim(self, place: Die, image: Image) -> bool:
        """Nearer to the edge of the picture, what cannot be read is likelier a fingertip than a die."""
        height, width = image.shape[:2]
        return bool(min(place.x, place.y, width - place.x, height - place.y) > THRESHOLDS.rim_sides * place.size)

    def _spot(self, die: Die, doubt: str | None, arrival: Arrival, image: Image) -> Spot:
        colour = tuple(int(level) for level in body_colours(image, [die])[0])
        outside = self._region is not None and not self._region.holds(die.x / image.shape[1], die.y / image.shape[0])
        sighting = Sighting(next(self._numbers), die, arrival, colour, doubt, outside)
        return Spot(sighting, image, self._motion.patch(die, self._motion.thumbnail), self._motion.t)


def _mark_heap(new: list[Spot], arrivals: list[Arrival]) -> None:
    """Mark the new dice that came out from under one cover with others, which may have been found before them."""
    for spot in new:
        arrival = spot.sighting.arrival
        heap = [other.way for other in arrivals if abs(other.t - arrival.t) <= THRESHOLDS.heap_seconds]
        if arrival.way in _BY_HAND and sum(way in (*_BY_HAND, Way.CUPPED, Way.HEAPED) for way in heap) > 1:
            way = Way.CUPPED if Way.CUPPED in heap else Way.HEAPED
            spot.sighting = replace(spot.sighting, arrival=replace(arrival, way=way))
