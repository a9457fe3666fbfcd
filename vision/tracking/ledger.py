"""Follows each die from one rest to the next: which stayed, which slid, which left and which arrived."""

from collections.abc import Callable, Sequence

from vision.colours import Palette
from vision.reading import Die, Image
from vision.tracking.evidence import Sighting, Way, apart
from vision.tracking.followed import Followed
from vision.tracking.motion import REST_SECONDS, Motion

# Distances are in die sizes.
_SAME_PLACE = 0.35
_ON_TOP = 0.6  # A die that tips over moves by its own size; a new face this near lies on top of it.
_OTHER_FACE = 0.8
_SHOVE = 1.2  # A die of the same value this near has been shoved, unless it came rolling from afar.
_ROLL = 1.5  # Free movement shorter than this may be a flick or a wobble.
_FURTHEST_KNOCK = 6.0
_FURTHEST_TUMBLE = 3.5  # Beyond this, a kept die with a new value may as well have been picked up unseen.
_TUMBLE_COST = 2.5  # A struck die slides far more often than it tips over.
_COLOUR_COST = 12.0


class Ledger:
    """The dice that lie in the tray, and those that have left it since the last throw.

    `handled` says that a die has been moved since the last report, and `turned` that this gave it another value.
    """

    def __init__(self, count: int) -> None:
        self.lying: list[Followed] = []
        self.away: list[Followed] = []
        self.handled = self.turned = False
        self.palette = Palette()
        self._count = count

    def close_throw(self, lifted: Sequence[int]) -> None:
        """The hand is now the dice in view and the `lifted` values. Doubts about kept dice were an earlier question."""
        gone = [die for die in self.away + self.lying if not die.thrown and (die.hidden or die in self.away)]
        self.away = [
            die for value in set(lifted) for die in [die for die in gone if die.value == value][: lifted.count(value)]
        ]
        self.lying = [die for die in self.lying if not die.hidden]
        for die in self.lying:
            die.doubt, die.thrown = die.doubt if die.thrown else None, False

    def update(
        self, sightings: list[Sighting], image: Image, motion: Motion, in_view: Callable[[Die], bool], *, all_anew: bool
    ) -> bool:
        """Account for the dice seen at a rest, and say whether any was thrown in."""
        new, known = list(sightings), self.lying + self.away
        spots = [seen.spot for seen in sightings if not seen.doubt] + [die.spot for die in known if not die.doubt]
        self.palette = Palette(spot.colour for spot in spots)
        too_few = len(sightings) < self._count
        moved = [die for die in self.lying if not self._stayed(die, new, image, motion, in_view, too_few)]
        self.lying = [die for die in self.lying if die not in moved]
        moved = [die for die in moved if die.played or die.doubt != "maybe_die"]
        self.handled |= bool(moved)
        was = {die: die.value for die in moved + self.away}
        self._find_uncovered(new, image)
        if not any(die.doubt for die in moved):
            new = [seen for seen in new if not _is_cloth(seen, moved + self.away)]
        struck = [die for die in moved if not die.spot.taken(motion, self.palette)]
        self._find_slid(moved, struck, new, motion)
        self._find_struck(moved, [die for die in struck if die in moved], new)

        faces = {die.face for die in moved + self.away}
        rolled = [seen for seen in new if _has_rolled(seen, faces)]
        # One new value may be a die turned by fingers that are hard to see. Several are a throw, blurred by its speed.
        blurred = [seen for seen in new if seen.way is Way.BLURRED and seen.die.value not in faces]
        if rolled or len(blurred) >= 2:
            rolled += blurred
        for seen in rolled:
            self._arrive(seen)
        # Dice that match one that left go first, so that no other takes its place.
        for seen in sorted((seen for seen in new if seen not in rolled), key=lambda seen: seen.die.value not in faces):
            self._set_down(seen, moved, rolled=len(rolled), all_anew=all_anew)
        if motion.t - motion.moved_at < REST_SECONDS:
            for die in [die for die in moved if die in struck]:  # It may still be on its way.
                moved.remove(die)
                self.lying.append(die)
                die.hidden = True
        self.turned |= any(die.value != value for die, value in was.items())
        self.away = (self.away + moved)[-3 * self._count :]
        return any(die.thrown and die not in known for die in self.lying)

    def _stayed(
        self,
        die: Followed,
        new: list[Sighting],
        image: Image,
        motion: Motion,
        in_view: Callable[[Die], bool],
        too_few: bool,
    ) -> bool:
        here = min(new, key=lambda seen: apart(seen.die, die.spot.die), default=None)
        # A cocked die is read now by one face, now by the other.
        if here is not None and apart(here.die, die.spot.die) > (_OTHER_FACE if die.doubt else _SAME_PLACE):
            here = None
        if here is not None and die.spot.was_bare_before(here) and here.travel > _ROLL:
            return False  # Another throw has ended on the very same spot.
        if here is not None and here.die.value == die.face:
            new.remove(here)
            if die.in_doubt and not die.spot.unchanged(image):
                die.doubt = _doubt_in_both_poses(die, here)
                # Whoever straightens the die in question vouches for it.
                die.puzzle = None if die.spot.taken(motion, self.palette) else die.puzzle
            die.read_again(here)
            die.spot, die.hidden = here.spot, False
            return True
        if die.spot.unchanged(image) if here else die.overlooked(image, needed=too_few):
            # The picture of the die is the same, so it is the reader that has changed its mind.
            die.hidden = False
            if here is not None:
                new.remove(here)
                die.read_again(here)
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
            if die.spot.was_bare_before(seen):
                continue
            shaken = motion.shifted_at > motion.seen_at(seen.die)
            flicked = seen.way is Way.ROLLED and seen.travel < _ROLL and not seen.landed and die not in struck
            shoved = distance < _SHOVE and (die in struck or seen.travel < 2 * _ROLL)
            if shoved or shaken or flicked:
                self._follow(die, seen, moved, new)
        for distance, die, seen in pairs:
            nudged = distance < 2 and (seen.way is not Way.ROLLED or seen.travel < 2)
            if die in moved and seen in new and die.doubt and nudged:
                self._follow(die, seen, moved, new)
                die.reread(seen)

    def _find_struck(self, moved: list[Followed], struck: list[Followed], new: list[Sighting]) -> None:
        """Find the dice that a thrown die or a bump sent somewhere else."""
        bumped = any(seen.way is Way.UNSEEN for seen in new)
        had_cause = bumped or len(new) > len(struck) or any(die.thrown for die in self.lying)
        pairs = [(_cost(die, seen), die, seen) for die in struck for seen in new if die.spot.may_have_become(seen)]
        pairs.sort(key=lambda pair: pair[0])
        for cost, die, seen in pairs:
            if die not in moved or seen not in new or cost > _FURTHEST_KNOCK + _TUMBLE_COST:
                continue
            tipped = seen.die.value not in (die.face, die.value)
            if tipped and not had_cause and not die.thrown and apart(die.spot.die, seen.die) > 2:
                continue  # Nothing struck it, so a hand that was too quick to see must have taken it.
            one_short = bool(self.away) and len(self.lying) + len(new) < self._count
            if tipped and one_short and seen.way is Way.ROLLED and apart(die.spot.die, seen.die) < _ON_TOP:
                new.remove(seen)
                self._arrive(seen).puzzle = "covered"
                moved.remove(die)
                self.away.append(die)
                continue
            far = tipped and had_cause and apart(die.spot.die, seen.die) > _FURTHEST_TUMBLE
            unsure = far or any(_is_rival(die, seen, other) for other in new)
            self._follow(die, seen, moved, new)
            if die.thrown:
                die.reread(seen)
                continue
            if unsure:
                die.puzzle = "knocked"
            if tipped and had_cause:
                die.knocked = True
            elif tipped:
                die.reread(seen)
                self._turned_back(die)

    def _set_down(self, seen: Sighting, moved: list[Followed], *, rolled: int, all_anew: bool) -> None:
        """Account for a die that was not seen to roll."""
        face, left = seen.die.value, moved or self.away
        slid = _nearest([die for die in moved if face in (die.face, die.value)], seen)
        back = _nearest([die for die in self.away if face in (die.face, die.value)], seen)
        under_way = any(die.thrown for die in self.lying)
        unseen = seen.way is Way.UNSEEN or (seen.way is Way.BLURRED and seen.travel > 3 * _ROLL)
        if slid and not (all_anew and (rolled >= 2 or (seen.landed and len(moved) >= 2))):
            self._follow(slid, seen, moved)
        elif rolled:
            self._arrive(seen)  # It came with the others, and stopped under the hand that threw it.
        elif back and (back.thrown or not all_anew or not (under_way or seen.landed)):
            self._follow(back, seen, self.away)
        elif seen.landed:
            self._arrive(seen)
        elif left and (unseen or under_way):
            self._arrive(seen).puzzle = "unseen" if unseen else "set_down"
        elif turned := _nearest([die for die in left if die.doubt] or left, seen):
            self._follow(turned, seen, left)
            turned.reread(seen)
            self._turned_back(turned)
        else:
            self.lying.append(Followed(seen.spot, face, face, seen.doubt))

    def _turned_back(self, die: Followed) -> None:
        """People saw which die was knocked over. If they turn another back than we asked for, ours was a thrown one."""
        for other in self.lying:
            if other is not die and other.value == die.face and (other.knocked or other.puzzle == "knocked"):
                other.value, other.knocked, other.puzzle = other.face, False, None
                return

    def _arrive(self, seen: Sighting) -> Followed:
        die = Followed(seen.spot, seen.die.value, seen.die.value, seen.doubt, thrown=True, played=True)
        self.lying.append(die)
        return die

    def _follow(self, die: Followed, seen: Sighting, source: list[Followed], new: list[Sighting] | None = None) -> None:
        source.remove(die)
        if new is not None:
            new.remove(seen)
        die.doubt = _doubt_in_both_poses(die, seen)
        die.spot, die.face, die.hidden, die.puzzle, die.outlasted = seen.spot, seen.die.value, False, None, 0
        if die.face == die.value:
            die.knocked = False
        self.lying.append(die)


def _is_cloth(seen: Sighting, gone: list[Followed]) -> bool:
    """The cloth where a die lay may have a pattern. A doubtful thing needs a roll, or the value of one that went."""
    expected = any(seen.die.value in (die.face, die.value) for die in gone)
    return seen.doubt == "maybe_die" and not (seen.travel > 1 or seen.landed or expected)


def _has_rolled(seen: Sighting, faces_gone: set[int]) -> bool:
    """With a hand close by all along, it takes a long way, a new value or the vibration sensor to make a roll of it."""
    if seen.way is Way.BESIDE_HAND:
        return seen.landed or seen.travel > 3 * _ROLL or seen.die.value not in faces_gone
    return seen.way is Way.ROLLED


def _doubt_in_both_poses(die: Followed, seen: Sighting) -> str | None:
    """Two unclear readings of a die that has moved between them settle it, if they agree."""
    return None if seen.doubt == "unclear" and seen.die.value == die.face else die.doubt and seen.doubt


def _nearest(dice: list[Followed], seen: Sighting) -> Followed | None:
    return min(dice, key=lambda die: apart(die.spot.die, seen.die), default=None)


def _is_rival(die: Followed, chosen: Sighting, other: Sighting) -> bool:
    """Whether the struck die may as well be the `other`, which would make another hand."""
    if other.die.value == chosen.die.value or not die.spot.may_have_become(other):
        return False
    # The further a die has gone, the less it means that it shows the same value.
    slid_far = chosen.die.value == die.face and apart(die.spot.die, chosen.die) > _ROLL
    return _cost(die, other) < _cost(die, chosen) + (_TUMBLE_COST if slid_far else 0.9)


def _cost(die: Followed, seen: Sighting) -> float:
    """How unlikely it is that the die seen is the one that was struck."""
    tumble = 0 if seen.die.value in (die.face, die.value) else _TUMBLE_COST
    return apart(die.spot.die, seen.die) + tumble + _COLOUR_COST * max(0, die.spot.unlike(seen.spot) - 0.12)
