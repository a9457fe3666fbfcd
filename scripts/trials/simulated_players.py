"""People who play a whole game at a simulated table, clumsily, and keep their own record of it."""

import random
from collections import Counter

from engine.actions import Action, Buy, Claim, Decline, Hold, New, Pass, Stand, Throw
from engine.dice import ascending
from engine.game.fixes import next_thrower
from engine.rules import apply, buyers, start, swaps_for
from engine.scoring import is_poker, points
from engine.state import TARGET, Phase, State
from scripts.trials.simulated_room import Room
from vision.simulator import TrayDie

NAMES = ("Anna", "Boris", "Vera", "Gleb", "Dina", "Egor")
MISHAP_CHANCE = 0.35
PACE = 0.75


class Disagreement(Exception):
    """The table's game is not the one that was played."""


class Players:
    """They act on their own record, `truth`, and look at the screen only to see whether it asks them something."""

    def __init__(self, room: Room, seed: int, count: int) -> None:
        self._room, self._tray = room, room.tray
        self._tray.pace = PACE
        self._random = random.Random(f"players {seed}")
        self.truth: State = start(New(NAMES[:count]))
        self.tally: Counter[str] = Counter()
        self.mishaps: Counter[str] = Counter()

    def play(self) -> None:
        """Play to the end. Raises `Disagreement` as soon as the table shows something else."""
        self._room.table.submit({"type": "new", "players": list(self.truth.players)})
        self._room.film(0.5)
        while self.truth.phase is not Phase.OVER:
            if self.truth.phase is Phase.SHOP:
                self._shop()
            elif self.truth.extra_turn_offered and self._random.random() < 0.3:
                self._room.idle(3.5)
                self._room.tap("done")
                self._record(Decline())
            elif not self.truth.hand:
                self._throw_all()
                self._record(Throw(self._tray.values))
            elif self._content():
                self._stand()
            else:
                self._rethrow()
            self._compare()

    def _compare(self) -> None:
        played, screen = self.truth.to_json(), self._room.screen
        if wrong := [f"{key} {screen[key]}, not {value}" for key, value in played.items() if screen[key] != value]:
            raise Disagreement(f"after throw {self.truth.throw_count} the table has {'; '.join(wrong)}")

    def _record(self, action: Action) -> None:
        self.truth = apply(self.truth, action)
        self.tally[type(action).__name__.lower()] += 1

    def _mishap(self, *kinds: str) -> str | None:
        if self._random.random() >= MISHAP_CHANCE:
            return None
        kind = self._random.choice(kinds)
        self.mishaps[kind] += 1
        return kind

    def _content(self) -> bool:
        gain, need = points(self.truth.hand), TARGET - self.truth.scores[self.truth.active]
        return is_poker(self.truth.hand) or gain == need or (need < 0 and gain < 0) or 3 <= gain < need

    def _stand(self) -> None:
        self._room.tap("done")
        self._record(Stand())
        if self.truth.phase is not Phase.SHOP:
            return
        following, poker = next_thrower(self.truth), is_poker(self.truth.hand)
        if following.phase is Phase.TURN and self._mishap("early throw"):
            self._tray.pace = 0.6
            self._tray.pick_up(self._tray.dice)
            self._tray.throw(self._tray.dice)
            self._tray.pace = PACE
            self._room.film(0.5)
            self._wait_out_the_shop()
            if poker:  # The table asks whose throw that was.
                self._room.idle(1.2)
                self._room.tap("buzzer", following.active)
            if self.truth.extra_turn_offered:
                self._record(Decline())
            self._answer_questions()
            self._record(Throw(self._tray.values))

    def _throw_all(self) -> None:
        self._tray.pick_up(self._tray.dice)
        self._throw(self._tray.dice, [])

    def _rethrow(self) -> None:
        tray = self._tray
        need = TARGET - self.truth.scores[self.truth.active]
        wanted = max(
            tray.values, key=lambda value: (tray.values.count(value), value if need > 6 else -abs(need - value))
        )
        kept = [die for die in tray.dice if die.value == wanted and need > 0]
        thrown = [die for die in tray.dice if die not in kept]
        values = ascending(die.value for die in kept)
        self._fiddle(kept)
        if self._random.random() < 0.4 or self.truth.held:
            self._hold(wanted if kept else 0)
        lifted = kept if kept and self._mishap("lifted") else []
        tray.pick_up([*thrown, *lifted])
        if lifted and not self.truth.held:
            self._room.film(0.3)
            tray.throw(thrown)
            self._room.film(1)
            for die in lifted:
                tray.set_down(die)
            self._room.film(0.5)
            self._answer_questions()
        else:
            self._throw(thrown, [die for die in kept if die.in_tray])
            for die in lifted:
                tray.set_down(die)
        self._record(Throw(tray.values, values))
        if lifted:
            self._room.film(0.4)

    def _hold(self, wanted: int) -> None:
        for place, value in enumerate(self.truth.hand):
            if self._room.board.hold_lights[place] != (value == wanted):
                self._room.tap("hold", place)
        self._record(Hold(tuple(value for value in self.truth.hand if value == wanted)))

    def _fiddle(self, kept: list[TrayDie]) -> None:
        """Whatever people do between two throws, none of which is a throw."""
        tray = self._tray
        match self._mishap("slide", "bump", "camera nudge", "hover", "lamp", "shadow", "set down"):
            case "slide":
                tray.slide_aside(kept)
            case "bump":
                tray.bump()
            case "camera nudge":
                tray.nudge_camera()
            case "hover":
                place = (self._random.uniform(-4, 4), self._random.uniform(-3, 1))
                tray.hover(place, self._random.uniform(0.5, 4), fidget=self._random.random() < 0.5)
                tray.withdraw()
            case "lamp":
                tray.lamp(self._random.uniform(0.5, 1.1))
            case "shadow":
                tray.pass_shadow()
            case "set down":
                die = self._random.choice(tray.dice)
                tray.pick_up([die])
                tray.wait(self._random.uniform(0, 0.8))
                tray.set_down(die)
            case _:
                return
        self._room.film(0.5)

    def _throw(self, dice: list[TrayDie], kept: list[TrayDie]) -> None:
        tray = self._tray
        tray.wait(self._random.choice((0.1, 0.4, 0.6)))
        struck = None
        kinds = ["cocked", *["one by one", "missed tray"] * (len(dice) > 1), *["knocked over"] * bool(kept)]
        match self._mishap(*kinds):
            case "one by one":
                for die in dice:
                    tray.throw([die])
                    tray.wait(self._random.uniform(0, 0.5))
            case "missed tray":
                tray.throw(dice[1:])
                self._room.idle(3.5)
                tray.throw(dice[:1])
            case "cocked":
                self._throw_cocked(dice)
            case "knocked over":
                struck, value = kept[0], kept[0].value
                tray.throw(dice, strike=(struck, self._random.choice([n for n in range(1, 7) if n != value])))
            case _:
                tray.throw(dice)
        self._room.film(0.5)
        if struck:
            self._room.film(0.6)
            tray.turn(struck, value)
            self._room.film(0.5)
        self._answer_questions()

    def _throw_cocked(self, dice: list[TrayDie]) -> None:
        """People nudge the die flat. If the table has taken it for flat already, they undo and throw again."""
        self._tray.throw(dice, cocked=True)
        self._room.film(1.4)
        if self._room.screen["question"]:
            self.tally["cocked"] += 1
            self._tray.turn(dice[0], self._random.randint(1, 6))
            return
        if self._counted():
            self.tally["undone"] += 1
            self._room.hold_down("done")
        self._tray.pick_up(dice)
        self._tray.throw(dice)

    def _counted(self) -> tuple[int, ...] | None:
        """The throw being made, if the screen shows it as counted."""
        latest = self._room.screen["recent_throws"][:1]
        return tuple(latest[0]["dice"]) if latest and latest[0]["number"] > self.truth.throw_count else None

    def _answer_questions(self) -> None:
        """Done accepts a right guess. A wrong one has people straighten the dice, one by one."""
        if self._counted() != self._tray.values:
            self._room.film(1)  # The table may be taking a second look.
        if not self._room.screen["question"]:
            return
        self.tally["question"] += 1
        for die in self._tray.dice:
            question = self._room.screen["question"]
            if question and question["dice"] == list(self._tray.values):
                self._room.tap("done")
            elif question and die.in_tray:
                self._tray.turn(die, die.value)
                self._room.film(1)

    def _shop(self) -> None:
        state = self.truth
        willing = [seat for seat in buyers(state) if state.scores[seat] != TARGET]
        if not willing or self._random.random() > 0.2:
            self._wait_out_the_shop()
            return
        seat = self._random.choice(willing)
        swap = min(swaps_for(state, seat), key=lambda swap: (swap.take, self._random.random()))
        self._room.tap("buzzer", seat)
        self._record(Claim(seat))
        self._room.tap("shop", state.shop.index(swap.take))
        self._room.tap("hold", state.hand.index(swap.give))
        self._record(Buy(seat, swap.take, swap.give))
        given = next(die for die in self._tray.dice if die.value == swap.give)
        self._tray.pick_up([given])
        self._tray.set_down(given, swap.take)
        self._room.film(0.4)

    def _wait_out_the_shop(self) -> None:
        window = self._room.screen["window"]
        self._room.idle(window["seconds_left"] + 0.3 if window else 0)
        self._record(Pass())
