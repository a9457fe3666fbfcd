"""The computer's seats. It plays on a thread of its own, through the same door as everybody else."""

import logging
import random
import threading
from typing import TYPE_CHECKING, Any, NamedTuple

from engine import Refusal, action_to_json
from engine.actions import Action, Buy, Cancel, Claim, Decline, Hold, Seat, Source, Stand, Throw
from engine.dice import FACES, HAND_SIZE, Dice, ascending
from engine.state import Phase, State
from pi_table.clock import Clock
from pi_table.game.analysis.solution import solution

if TYPE_CHECKING:
    from engine.odds.advice import Move
    from pi_table.writer.table import Table

PACE_SECONDS = 1.5
"""Between two moves, so that people can follow."""
AFTER_FIX_SECONDS = 6.0
"""After somebody has fixed the game, so that they can look, and fix some more."""
LAST_MOMENT_SECONDS = 1.0
"""How long before a window closes the computer acts; at most `LAST_MOMENT_SHARE` of a short window."""
LAST_MOMENT_SHARE = 0.3
RETRY_SECONDS = 2.0
IDLE_SECONDS = 0.5
"""How often an idle thread looks whether it has been closed."""

_MENDS = ("undo", "correct", "retract", "handover")
_BY = Source.COMPUTER

log = logging.getLogger(__name__)


class _Intent(NamedTuple):
    revision: int
    action: Action | None
    due: float


class Computer:
    """Keeps nothing that the game does not hold, so it picks up wherever an undo or a restart leaves the game."""

    def __init__(self, table: "Table", clock: Clock, dice: random.Random | None = None) -> None:
        self._table = table
        self._clock = clock
        self._dice = dice or random.SystemRandom()
        self._intent: _Intent | None = None
        self._retry_at = float("-inf")
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="computer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()

    def step(self) -> float | None:
        """Make the move that is due, if one is. Gives the seconds until the next, or None if it is up to people."""
        snapshot = self._table.snapshot
        if snapshot.game is None or snapshot.held_up or not any(snapshot.game.state.setup.computers):
            self._intent = None
            return None
        view, state = self._table.view(), snapshot.game.state
        if view["revision"] != snapshot.revision:
            return 0
        if self._intent is None or self._intent.revision != snapshot.revision:
            self._intent = _Intent(snapshot.revision, self._next_action(state), self._clock() + _pause(state, view))
        if self._intent.action is None:
            return None
        now = self._clock()
        wait = self._intent.due - now
        if window := view["window"]:
            wait = min(wait, window["seconds_left"] - min(LAST_MOMENT_SECONDS, LAST_MOMENT_SHARE * window["seconds"]))
        if (wait := max(wait, self._retry_at - now)) > 0:
            return wait
        try:
            self._table.submit({**action_to_json(self._intent.action), "revision": snapshot.revision})
        except Refusal as refusal:
            if refusal.code != "stale":  # A full disk, say, which the table shows by itself.
                self._retry_at = now + RETRY_SECONDS
        return 0

    def _run(self) -> None:
        failed = None
        while not (self._closing.is_set() or self._table.closed):
            snapshot = self._table.snapshot
            try:
                wait = None if failed == snapshot.revision else self.step()
            except Exception:
                log.exception("The computer cannot play this position.")
                failed, wait = snapshot.revision, None
            self._table.wait(snapshot.serial, IDLE_SECONDS if wait is None else min(wait, IDLE_SECONDS))

    def _next_action(self, state: State) -> Action | None:
        # Imported here, so that a table at which only people play never pays for it.
        from engine.odds.advice import MoveKind, deciders

        solution()  # Loaded in the opening, well before a window is running.
        seats = [seat for seat in deciders(state) if state.setup.strength(seat)]
        if state.phase is Phase.SHOP:
            swaps = {seat: swap for seat in seats if (swap := _choose(state, seat).swap)}
            if state.claimant is None:
                return Claim(self._dice.choice(list(swaps)), by=_BY) if swaps else None
            if state.claimant in swaps:
                return Buy(state.claimant, *swaps[state.claimant], by=_BY)
            return Cancel(by=_BY) if seats else None
        if state.phase is Phase.OVER or not state.setup.strength(state.active):
            return None
        if not seats:
            return self._throw(())
        move = _choose(state, state.active)
        if move.kind is MoveKind.STAND:
            return Stand(by=_BY)
        if move.kind is MoveKind.DECLINE:
            return Decline(by=_BY)
        return self._throw(move.dice) if move.dice == state.held else Hold(move.dice, by=_BY)

    def _throw(self, kept: Dice) -> Throw:
        thrown = [self._dice.choice(FACES) for _ in range(HAND_SIZE - len(kept))]
        return Throw(ascending((*kept, *thrown)), kept, by=_BY)


def _choose(state: State, seat: Seat) -> "Move":
    from engine.odds.players import PLAYERS

    strength = state.setup.strength(seat)
    assert strength is not None
    return PLAYERS[strength](solution(), state, seat)


def _pause(state: State, view: dict[str, Any]) -> float:
    """How long to leave a new position alone, unless its window is about to close."""
    people_may_buzz = any(swaps and not state.setup.strength(seat) for seat, swaps in enumerate(view["swaps"]))
    if people_may_buzz and state.claimant is None:
        return float("inf")
    return AFTER_FIX_SECONDS if (view["last_action"] or {}).get("type") in _MENDS else PACE_SECONDS
