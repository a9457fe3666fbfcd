"""Follows each die from one rest to the next: which stayed, which slid, which left and which arrived."""

from collections.abc import Callable
from dataclasses import dataclass

from vision.reading import Die, Image
from vision.tracking.evidence import Sighting, Spot, Way, apart
from vision.tracking.motion import Motion

# Distances are in die sizes.
_SAME_PLACE = 0.35
_SHOVE = 1.2  # A die of the same value this near has been shoved, however it seemed to move.
_ROLL = 1.5  # Free movement shorter than this may be a flick or a wobble.
_FURTHEST_KNOCK = 6.0
_TUMBLE_COST = 2.5  # A struck die slides far more often than it tips over.
_COLOUR_COST = 12.0


@dataclass(eq=False)
class Followed:
    """One die. `face` is what it shows, and `value` what it counts for.

    They differ if it was `knocked` over, or corrected by the players. `doubt` is the reader's and
    goes with a better reading; `puzzle` is about what happened to the die, which no reading can settle.
    """

    spot: Spot
    face: int
    value: int
    doubt: str | None = None
    puzzle: str | None = None
    thrown: bool = False
    hidden: bool = False
    knocked: bool = False

    @property
    def in_doubt(self) -> bool:
        return bool(self.doubt or self.puzzle)


class Ledger:
    """The dice that lie in the tray, and those that have left it since the last throw, if it was `handled` at all."""

    def __init__(self, count: int) -> None:
        self.lying: list[Followed] = []
        self.away: list[Followed] = []
        self.handled = False
        self._count = count

    def close_throw(self) -> None:
        """The dice in view are the hand now. Doubts about kept dice belonged to an earlier question."""
        self.lying = [die for die in self.lying if not die.hidden]
        self.away, self.handled = [], False
        for die in self.lying:
            die.doubt, die.thrown = die.doubt if die.thrown else None, False

    def update(
        self, sightings: list[Sighting], image: Image, motion: Motion, in_view: Callable[[Die], bool], *, all_anew: bool
    ) -> bool:
        """Account for the dice seen at a rest, and say whether any was thrown in."""
        new = list(sightings)
        moved = [die for die in self.lying if not self._stayed(die, new, image, motion, in_view)]
        self.lying = [die for die in self.lying if die not in moved]
        self.handled |= bool(moved)
        self._find_uncovered(new, image)
        struck = [die for die in moved if not die.spot.taken(motion)]
        self._find_slid(moved, struck, new, motion)
        self._find_struck(moved, [die for die in struck if die in moved], new)

        rolled = [seen for seen in new if seen.way is Way.ROLLED]
        for seen in rolled:
            self._arrive(seen)
        arrived = bool(rolled)
        # Dice that match one that left go first, so that no other takes its place.
        faces = {die.face for die in moved + self.away}
        for seen in sorted((seen for seen in new if seen not in rolled), key=lambda seen: seen.die.value not in faces):
            arrived |= self._set_down(seen, moved, rolled=len(rolled), all_anew=all_anew)
        self.away = (self.away + moved)[-3 * self._count :]
        return arrived

    def _stayed(
        self, die: Followed, new: list[Sighting], image: Image, motion: Motion, in_view: Callable[[Die], bool]
    ) -> bool:
        here = min(new, key=lambda seen: apart(seen.die, die.spot.die), default=None)
        if here is not None and apart(here.die, die.spot.die) > _SAME_PLACE:
            here = None
        if here is not None and here.die.value == die.face:
            new.remove(here)
            die.spot, die.hidden, die.doubt = here.spot, False, die.doubt and here.doubt
            return True
        if die.spot.unchanged(image) and (here or die.doubt != "maybe_die"):
            # The picture of the die is the same, so it is the reader that has changed its mind.
            die.hidden = False
            if here is not None:
                new.remove(here)
                if die.doubt and (not here.doubt or here.die.confidence > die.spot.die.confidence):
                    _reread(die, here)
                elif die.thrown and not here.doubt:
                    die.doubt = "unsteady"
            return True
        if not in_view(die.spot.die):
            die.hidden = True
            return True
        die.hidden = die.hidden and motion.under_hand(die.spot.die)
        return False

    def _find_uncovered(self, new: list[Sighting], image: Image) -> None:
        """A hand that lay still for long passed for the tray, and the dice under it for gone."""
        for die in [die for die in self.away if die.hidden and die.spot.unchanged(image)]:
            for seen in new:
                if apart(seen.die, die.spot.die) < _SAME_PLACE:
                    self._follow(die, seen, self.away, new)
                    break

    def _find_slid(self, moved: list[Followed], struck: list[Followed], new: list[Sighting], motion: Motion) -> None:
        """Pair dice that left their place with those that did not go far, or did not go freely."""
        pairs = [(apart(die.spot.die, seen.die), die, seen) for die in moved for seen in new]
        pairs.sort(key=lambda pair: pair[0])
        for distance, die, seen in pairs:
            if die not in moved or seen not in new or seen.die.value not in (die.face, die.value):
                continue
            shaken = motion.upset_at > motion.seen_at(seen.die)
            flicked = seen.way is Way.ROLLED and seen.travel < _ROLL and not seen.landed and die not in struck
            if distance < _SHOVE or shaken or flicked:
                self._follow(die, seen, moved, new)
        for distance, die, seen in pairs:
            nudged = distance < 2 and (seen.way is not Way.ROLLED or seen.travel < 2)
            if die in moved and seen in new and die.doubt and nudged:
                self._follow(die, seen, moved, new)
                _reread(die, seen)

    def _find_struck(self, moved: list[Followed], struck: list[Followed], new: list[Sighting]) -> None:
        """Find the dice that a thrown die or a bump sent somewhere else."""
        had_cause = len(new) > len(struck) or any(seen.way is Way.UNSEEN for seen in new)
        pairs = [(_cost(die, seen), die, seen) for die in struck for seen in new]
        pairs.sort(key=lambda pair: pair[0])
        for cost, die, seen in pairs:
            if die not in moved or seen not in new or cost > _FURTHEST_KNOCK + _TUMBLE_COST:
                continue
            tipped = seen.die.value not in (die.face, die.value)
            if tipped and not had_cause and not die.thrown and apart(die.spot.die, seen.die) > 2:
                continue  # Nothing struck it, so a hand that was too quick to see must have taken it.
            rivals = [other for other in new if other.die.value != seen.die.value and _cost(die, other) < cost + 0.7]
            self._follow(die, seen, moved, new)
            if die.thrown:
                _reread(die, seen)
                continue
            if rivals:
                die.puzzle = "knocked"
            if tipped and had_cause:
                die.knocked = True
            elif tipped:
                _reread(die, seen)

    def _set_down(self, seen: Sighting, moved: list[Followed], *, rolled: int, all_anew: bool) -> bool:
        """Account for a die that was not seen to roll, and say whether it was thrown nonetheless."""
        face = seen.die.value
        slid = _nearest([die for die in moved if face in (die.face, die.value)], seen)
        if slid is not None and not (all_anew and (rolled >= 2 or (seen.landed and len(moved) >= 2))):
            self._follow(slid, seen, moved)
            return False
        if rolled:
            self._arrive(seen)  # It came with the others, and stopped under the hand that threw it.
            return True
        back = _nearest([die for die in self.away if face in (die.face, die.value)], seen)
        under_way = any(die.thrown for die in self.lying)
        if back is not None and (back.thrown or not all_anew or not (under_way or seen.landed)):
            self._follow(back, seen, self.away)
            return False
        left = moved or self.away
        if seen.landed:
            self._arrive(seen)
            return True
        if left and (seen.way is Way.UNSEEN or under_way):
            self._arrive(seen).puzzle = "unseen" if seen.way is Way.UNSEEN else "set_down"
            return True
        before = _nearest([die for die in left if die.doubt] or left, seen)
        if before is None:
            self.lying.append(Followed(seen.spot, face, face, seen.doubt))
        else:
            self._follow(before, seen, left)
            _reread(before, seen)
        return False

    def _arrive(self, seen: Sighting) -> Followed:
        die = Followed(seen.spot, seen.die.value, seen.die.value, seen.doubt, thrown=True)
        self.lying.append(die)
        return die

    def _follow(self, die: Followed, seen: Sighting, source: list[Followed], new: list[Sighting] | None = None) -> None:
        source.remove(die)
        if new is not None:
            new.remove(seen)
        die.spot, die.face, die.hidden, die.puzzle = seen.spot, seen.die.value, False, None
        die.doubt = die.doubt and seen.doubt
        if die.face == die.value:
            die.knocked = False
        self.lying.append(die)


def _reread(die: Followed, seen: Sighting) -> None:
    die.spot, die.face, die.doubt = seen.spot, seen.die.value, seen.doubt
    if not die.knocked:
        die.value = die.face


def _nearest(dice: list[Followed], seen: Sighting) -> Followed | None:
    return min(dice, key=lambda die: apart(die.spot.die, seen.die), default=None)


def _cost(die: Followed, seen: Sighting) -> float:
    """How unlikely it is that the die seen is the one that was struck."""
    tumble = 0 if seen.die.value in (die.face, die.value) else _TUMBLE_COST
    return apart(die.spot.die, seen.die) + tumble + _COLOUR_COST * max(0, die.spot.unlike(seen.spot) - 0.12)
