"""People who play a whole game at a simulated table, clumsily, and keep their own record of it."""

import random
from collections.abc import Sequence

from engine.actions import Action, Buy, Claim, Decline, Hold, New, Pass, Stand, Throw
from engine.dice import ascending
from engine.game.fixes import next_thrower
from engine.rules import apply, buyers, start, swaps_for
from engine.scoring import is_poker, points
from engine.state import TARGET, Phase, State
from scripts.trials.simulated_family import Family
from scripts.trials.simulated_hands import PACE, PlayersHands, PlayLog
from scripts.trials.simulated_room import Room
from vision.simulator import TrayDie

NAMES = ("Anna", "Boris", "Vera", "Gleb", "Dina", "Egor")
PATIENCE_SECONDS = 6
"""How long players wait for the table to count a throw, offer it or ask about it."""
ROW_SECONDS = 4.0
"""How long players wait for a row of dice to stand their hand."""


class Disagreement(Exception):
    """The table's game is not the one that was played."""


class Players:
    """They act on their own record, `truth`, and look at the screen only to see whether it asks them something."""

    def __init__(self, room: Room, family: Family, seed: int, count: int) -> None:
        self._room, self._tray, self._family = room, room.tray, family
        self._random = random.Random(f"players {seed}")
        self.truth: State = start(New(NAMES[:count]))
        self.log = PlayLog(room)
        self._hands = PlayersHands(room, family, self._random, self.log)
        self._snatched = False

    def play(self) -> None:
        """Play to the end. Raises `Disagreement` as soon as the table shows something else."""
        self._room.table.submit({"type": "new", "players": list(self.truth.players)})
        self._room.film(0.5)
        while self.truth.phase is not Phase.OVER:
            self._pass_dice_to(self.truth.active)
            if self.truth.phase is Phase.SHOP:
                self._shop()
            elif self.truth.extra_turn_offered and self._random.random() < 0.3:
                self._room.idle(3.5)
                self._room.tap("done")
                self._record(Decline())
            elif not self.truth.hand:
                self._hands.pick_up(self._tray.dice)
                self._throw(self._tray.dice, [])
            elif _is_content(self.truth):
                self._stand()
            else:
                self._rethrow()
            self._compare()

    def _pass_dice_to(self, seat: int) -> None:
        self._hands.pass_to(seat, self.truth.players[seat])

    def _compare(self) -> None:
        played, screen = self.truth.to_json(), self._room.screen
        if wrong := [f"{key} {screen[key]}, not {value}" for key, value in played.items() if screen[key] != value]:
            shown = {key: screen.get(key) for key in ("tray", "question", "offer", "waiting", "last_action")}
            self.log.note(f"the screen has {shown}")
            raise Disagreement(f"after throw {self.truth.throw_count} the table has {'; '.join(wrong)}")

    def _record(self, action: Action) -> None:
        self.truth = apply(self.truth, action)
        self.log.tally[type(action).__name__.lower()] += 1
        self.log.note(f"on record: {action}")

    def _stand(self) -> None:
        if self._family.has("row"):
            self.log.note("the dice are pushed into a row")
            self._tray.line_up(self._tray.dice, gap=self._random.uniform(0.02, 0.3))
            self._room.film()
            until, revision = self._tray.now + ROW_SECONDS, self._room.screen["revision"]
            while self._room.screen["revision"] == revision and self._tray.now < until:
                self._room.film(0.2)
        else:
            away = [die for die in self._tray.dice if not die.in_tray]
            if away and self._random.random() < 0.5:
                self._hands.put_back(away)
                self._no_throw()
            self._room.tap("done")
            if self._room.screen["tray"]["moving"]:  # Done then waits for the picture to rest.
                self._room.film(0.4)
        self._record(Stand())
        if self.truth.phase is Phase.SHOP:
            following = next_thrower(self.truth)
            if following.phase is Phase.TURN and self._hands.mishap("early throw"):
                self._throw_early(following.active)

    def _throw_early(self, seat: int) -> None:
        """The next player does not wait for the shop to close."""
        poker = is_poker(self.truth.hand)
        self._pass_dice_to(seat)
        self._tray.pace = 0.6
        self._hands.pick_up(self._tray.dice)
        self._hands.throw(self._tray.dice)
        self._tray.pace = PACE
        self._room.film(0.5)
        self._wait_out_the_shop()
        if poker and (question := self._room.screen["question"]) and question["kind"] == "whose":
            self._room.idle(1.2)
            self._room.tap("buzzer", seat)
        if self.truth.extra_turn_offered:
            self._record(Decline())
        self._see_it_counted([])

    def _rethrow(self) -> None:
        kept = self._worth_keeping(self.truth)
        thrown = [die for die in self._tray.dice if die not in kept]
        if not self._snatched and self._hands.fiddle(kept):
            self._no_throw()
        if self._random.random() < 0.4 or self.truth.held:
            self._hold(ascending(die.value for die in kept))
        if self._hands.put_away(kept):
            self._no_throw(0)
        lying = [die for die in kept if die.in_tray]
        lifted = lying if lying and not self._snatched and self._hands.mishap("lifted") else []
        self._hands.pick_up([*thrown, *lifted])
        if lifted and not self.truth.held:
            self._room.film(0.3)
            self._hands.throw(thrown)
            self._room.film(1)
            self._hands.put_back(lifted)
            self._room.film(0.5)
            self._see_it_counted(kept)
        else:
            self._throw(thrown, kept)
            if lifted and not self._snatched:
                self._hands.put_back(lifted)
                self._no_throw()

    def _worth_keeping(self, state: State) -> list[TrayDie]:
        need, hand = TARGET - state.scores[state.active], state.hand
        wanted = max(hand, key=lambda value: (hand.count(value), value if need > 6 else -abs(need - value)))
        return [die for die in self._tray.dice if die.value == wanted and need > 0]

    def _hold(self, values: tuple[int, ...]) -> None:
        for place, value in enumerate(self.truth.hand):
            if self._room.board.hold_lights[place] != (value in values):
                self._room.tap("hold", place)
        self._record(Hold(values))

    def _throw(self, dice: list[TrayDie], kept: list[TrayDie]) -> None:
        tray, lying = self._tray, [die for die in kept if die.in_tray]
        tray.wait(self._random.choice((0.1, 0.4, 0.6)))
        self._snatched = False
        match self._hands.throwing_mishap(dice, lying):
            case "one by one":
                for die in dice:
                    self._hands.throw([die])
                    tray.wait(self._random.uniform(0, 0.5))
            case "missed tray":
                self._hands.throw(dice[1:])
                self._room.idle(3.5)
                self._hands.throw(dice[:1])
            case "cocked":
                self._throw_cocked(dice)
            case "knocked over":
                struck, value, start = lying[0], lying[0].value, tray.now
                tray.throw(dice, strike=(struck, self._random.choice([n for n in range(1, 7) if n != value])))
                self._hands.note_throw(dice, start, f" and knocks a {value} over to {struck.value}")
                self._room.film(1.1)
                tray.turn(struck, value)
            case _:
                self._hands.throw(dice)
                after = apply(self.truth, self._as_thrown(kept))
                if self._family.has("snatch") and after.phase is Phase.TURN and after.hand and not _is_content(after):
                    self._hands.snatch([die for die in tray.dice if die not in self._worth_keeping(after)])
                    self._snatched = True
        self._room.film(0.2 if self._snatched else 0.5)
        self._see_it_counted(kept)

    def _throw_cocked(self, dice: list[TrayDie]) -> None:
        """People nudge the die flat. If the table has taken it for flat already, they undo and throw again."""
        start = self._tray.now
        self._tray.throw(dice, cocked=True)
        self._hands.note_throw(dice, start, f" with the {dice[0].value} cocked")
        self._room.film(1.4)
        if self._room.screen["question"]:
            self.log.tally["cocked"] += 1
            self._tray.turn(dice[0], self._random.randint(1, 6))
            self.log.note(f"the table asks, and the die is nudged flat to {dice[0].value}")
            return
        if self._is_counted():
            self.log.tally["undone"] += 1
            self.log.note("the table took it for flat, so Done is held to undo")
            self._room.hold_down("done")
        self._hands.pick_up(dice)
        self._hands.throw(dice)

    def _as_thrown(self, kept: Sequence[TrayDie]) -> Throw:
        return Throw(self._tray.values, ascending(die.value for die in kept))

    def _is_counted(self) -> bool:
        """Whether the screen shows the throw being made as counted."""
        return any(throw["number"] > self.truth.throw_count for throw in self._room.screen["recent_throws"][:1])

    def _see_it_counted(self, kept: Sequence[TrayDie]) -> None:
        """Answer what the table asks about the throw just made, or count the dice that it offers."""
        dice = list(self._tray.values)
        if not self._is_counted() and (self._room.screen["question"] or {}).get("dice") != dice:
            self._room.film(1)  # The table may be taking a second look.
        for _ in range(PATIENCE_SECONDS):  # If it lacks dice, it waits for them before it asks.
            screen = self._room.screen
            if self._is_counted() or screen["question"] or (screen["offer"] or {}).get("dice") == dice:
                break
            self._room.film(1)
        screen = self._room.screen
        if (question := screen["question"]) and question["kind"] == "reading" and not self._is_counted():
            is_right = question["dice"] == dice
            self._answer(
                {"type": "answer"} if is_right else {"type": "answer", "dice": dice}, taps=1 if is_right else 2
            )
        elif (offer := screen.get("offer")) and offer["dice"] == dice and not self._is_counted():
            self.log.tally.update(["offer", "tap"])
            self.log.note(f"the table offers {offer}, and it is counted")
            self._room.table.submit({"type": "count"})
        self._record(self._as_thrown(kept))
        self._no_throw(0)

    def _no_throw(self, seconds: float = 0.5) -> None:
        """Dice were handled, and no value has changed. The table gets a yes only if it asks about the true hand."""
        self._room.film(seconds)
        if (question := self._room.screen["question"]) and question["kind"] != "whose":
            is_true = question["kind"] == "turned" and tuple(question["dice"]) == self.truth.hand
            self._answer({"type": "answer" if is_true else "dismiss"}, taps=1)

    def _answer(self, answer: dict[str, object], *, taps: int) -> None:
        question = self._room.screen["question"]
        needless = " (no throw)" if answer["type"] == "dismiss" else ""
        self.log.questions[f"{question['doubt']}{needless}"] += 1
        self.log.tally["tap"] += taps
        self.log.note(f"the table asks {question['doubt']!r} about {question['dice']}, and gets {answer}")
        self._room.table.submit(answer)
        self._room.film(0.15)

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
        self._pass_dice_to(seat)
        self._hands.swap(swap.take, swap.give)
        self._no_throw(0.4)

    def _wait_out_the_shop(self) -> None:
        window = self._room.screen["window"]
        self._room.idle(window["seconds_left"] + 0.3 if window else 0)
        self._record(Pass())


def _is_content(state: State) -> bool:
    gain, need = points(state.hand), TARGET - state.scores[state.active]
    return is_poker(state.hand) or gain == need or (need < 0 and gain < 0) or 3 <= gain < need
