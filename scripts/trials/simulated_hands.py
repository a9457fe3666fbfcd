"""What simulated players do with the dice: their family's habits, and mishaps. Nothing here looks at the screen."""

import random
from collections import Counter, deque
from collections.abc import Iterable, Sequence

from scripts.trials.simulated_family import THROWING, Family
from scripts.trials.simulated_room import Room
from vision.simulator import TrayDie
from vision.simulator.floor import Landing

MISHAP_CHANCE = 0.35
PACE = 0.75


class PlayLog:
    """Counts of what happened in a game, and the last moves with their times."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self.tally, self.mishaps, self.questions = Counter[str](), Counter[str](), Counter[str]()
        self.last_moves: deque[str] = deque(maxlen=14)

    def note(self, text: str, at: float | None = None) -> None:
        self.last_moves.append(f"{(at or self._room.tray.now) - self._room.started:7.1f} s  {text}")


def faces(dice: Iterable[TrayDie]) -> str:
    return " ".join(sorted(str(die.value) for die in dice)) or "nothing"


class PlayersHands:
    """Each method plans its moves in the tray. The room films them when it is next asked to."""

    def __init__(self, room: Room, family: Family, chance: random.Random, log: PlayLog) -> None:
        self._room, self._tray, self._family, self._random, self._log = room, room.tray, family, chance, log
        self._tray.pace = PACE
        self._name = ""
        self._shop_dice = self._tray.add_dice((1, 2, 3)) if family.has("shop-in-view") else []

    def mishap(self, *kinds: str) -> str | None:
        if not kinds or self._random.random() >= MISHAP_CHANCE:
            return None
        kind = self._random.choice(kinds)
        self._log.mishaps[kind] += 1
        self._log.note(f"mishap: {kind}")
        return kind

    def pass_to(self, seat: int, name: str) -> None:
        """This player's hand moves the dice from now on."""
        side = self._family.side_of(seat)
        if side != self._tray.side:
            self._tray.withdraw()
        self._tray.side, self._name = side, name

    def pick_up(self, dice: Sequence[TrayDie]) -> None:
        if seen := [die for die in dice if die.in_view]:
            self._log.note(f"{self._name} picks up {faces(seen)}")
            self._tray.pick_up(seen, withdraw=not self._family.has("fist"))

    def put_away(self, kept: Sequence[TrayDie]) -> bool:
        """Move the kept dice to where this family keeps them, and say whether any was moved."""
        tray, lying = self._tray, [die for die in kept if die.in_tray]
        if not lying:
            return False
        start = tray.now
        if self._family.has("keep-away"):
            tray.pick_up(lying)
            where = "out of view"
        elif self._family.has("keep-beside"):
            tray.lay_beside(lying)
            where = "beside the tray"
        elif self._family.has("keep-aside", "cup"):
            tray.slide_aside(lying, touching=True)
            where = "to the wall"
        else:
            return False
        self._log.note(f"{self._name} moves the kept {faces(lying)} {where}", start)
        tray.wait(self._random.uniform(0.4, 0.8))
        return True

    def put_back(self, dice: Sequence[TrayDie]) -> None:
        if dice:
            self._log.note(f"{self._name} puts {faces(dice)} back")
            self._tray.lay_down(dice)

    def throw(self, dice: Sequence[TrayDie]) -> None:
        """Throw dice that were picked up, in the family's way."""
        tray, family, start = self._tray, self._family, self._tray.now
        land: Landing = "apart"
        if family.habits and len(dice) > 1 and self._random.random() < 0.25:
            land = "row" if family.has("row") and len(dice) == 5 else "touching"
        if family.has("second-hand"):
            tray.rest_other_hand(self._random.choice((None, (tray.side + 90) % 360, (tray.side + 180) % 360)))
        if family.has("freezing-camera") and self._random.random() < 0.25:
            after, seconds = self._random.uniform(0.2, 0.7), self._random.uniform(0.3, 0.8)
            tray.freeze(seconds, after=after)
            self._log.note(f"the picture freezes for {seconds:.1f} s", start + after)
        else:
            after = seconds = 0
        if family.has("pour"):
            tray.pour(dice, land=land)
        elif family.has("cup"):
            stands = self._random.choice((0.4, 0.8, 0.8, 1.5, 4))
            tray.turn_cup(dice, seconds=stands, let_go=stands > 1)
        elif family.has("tower"):
            tray.use_tower(dice, land=land)
        elif family.has("fist"):
            tray.drop(dice, shake=self._random.uniform(0.2, 0.8), land=land)
        else:
            tray.throw(dice, land=land)
        tray.now = max(tray.now, start + after + seconds)
        self.note_throw(dice, start, "" if land == "apart" or family.has("cup") else f" ({land})")

    def note_throw(self, dice: Sequence[TrayDie], start: float, how: str = "") -> None:
        rest = self._tray.rested_at - self._room.started
        self._log.note(f"{self._name} throws {faces(dice)}{how}; they rest at {rest:.1f} s", start)

    def throwing_mishap(self, dice: Sequence[TrayDie], lying: Sequence[TrayDie]) -> str | None:
        several = len(dice) > 1
        if self._family.has(*THROWING):
            return self.mishap(
                *["missed tray"] * (several and self._family.has("pour") and self._random.random() < 0.3)
            )
        return self.mishap("cocked", *["one by one", "missed tray"] * several, *["knocked over"] * bool(lying))

    def snatch(self, dice: Sequence[TrayDie]) -> None:
        rest = self._random.uniform(0.3, 0.45)
        self._log.note(f"{self._name} snatches {faces(dice)}", self._tray.rested_at + rest)
        self._tray.snatch(dice, rest=rest)

    def fiddle(self, kept: Sequence[TrayDie]) -> bool:
        """Now and then, something that people do between two throws, none of which is a throw."""
        tray, lying = self._tray, [die for die in self._tray.dice if die.in_tray]
        kinds = ("slide", "bump", "camera nudge", "hover", "lamp", "shadow", "set down")
        match self.mishap(*kinds, *["put back"] * bool(self._family.habits)):
            case "slide":
                tray.slide_aside(die for die in kept if die.in_tray)
            case "bump":
                tray.bump()
            case "camera nudge":
                tray.nudge_camera((self._random.uniform(-0.7, 0.7), 0) if self._family.needs_wide_view else None)
            case "hover":
                place = (self._random.uniform(-4, 4), self._random.uniform(-3, 1))
                tray.hover(place, self._random.uniform(0.5, 4), fidget=self._random.random() < 0.5)
                tray.withdraw()
            case "lamp":
                tray.lamp(self._random.uniform(0.5, 1.1))
            case "shadow":
                tray.pass_shadow()
            case "set down":
                die = self._random.choice(lying)
                tray.pick_up([die])
                tray.wait(self._random.uniform(0, 0.8))
                tray.set_down(die)
            case "put back":
                tray.pick_up(lying)
                tray.wait(self._random.uniform(0.3, 1))
                self.put_back(lying)
            case _:
                return False
        return True

    def swap(self, take: int, give: int) -> None:
        """A die of the hand is swapped for one of the shop's."""
        self._log.note(f"{self._name} swaps a {give} for the shop's {take}")
        given = next(die for die in self._tray.dice if die.value == give)
        self._tray.pick_up([given])
        if shop_die := next((die for die in self._shop_dice if die.value == take), None):
            self._tray.turn(shop_die, give)
        self._tray.set_down(given, take)
