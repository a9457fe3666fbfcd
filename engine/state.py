"""A game at one moment."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from engine.actions import Buy, HouseRules, New, Seat
from engine.dice import Dice
from engine.shop import FIRST_SHOP

PLAYERS = range(2, 7)
TARGET = 21
THROWS_PER_TURN = 3


class Phase(StrEnum):
    OPENING = "opening"
    TURN = "turn"
    SHOP = "shop"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Turn:
    """A scored turn: one line of the score sheet."""

    number: int
    round: int
    seat: Seat
    stood: Dice
    purchase: Buy | None
    hand: Dice
    """The hand after any swap."""
    points: int
    scores: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class State:
    setup: New
    """As the game began, with a seat added for each newcomer."""
    scores: tuple[int, ...]
    phase: Phase = Phase.OPENING
    active: Seat = 0
    """Who throws next, or whose hand is in the shop. Once the game is over, who played last."""
    shop: Dice = FIRST_SHOP
    throw_count: int = 0
    """Throws in the whole game, the opening included."""

    contenders: tuple[Seat, ...] = ()
    """Who throws in this pass of the opening."""
    sixes: tuple[int, ...] = ()
    """The sixes of the contenders who have thrown."""
    opener: Seat | None = None
    round: int = 0

    hand: Dice = ()
    held: Dice = ()
    kept: Dice = ()
    """The dice of the hand that the latest throw left lying."""
    throws: int = 0
    """Throws in this turn."""
    extra_turn: bool = False
    """Whether this turn was earned by a poker."""

    claimant: Seat | None = None
    barred: frozenset[Seat] = frozenset()
    """Who has given up a claim on this hand."""

    away: frozenset[Seat] = frozenset()
    """Who has left the game, and may return."""

    last_turn: Turn | None = None
    winners: tuple[Seat, ...] = ()
    loser: Seat | None = None

    @property
    def players(self) -> tuple[str, ...]:
        return self.setup.players

    @property
    def rules(self) -> HouseRules:
        return self.setup.rules

    @property
    def seats(self) -> range:
        return range(len(self.scores))

    @property
    def present(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.away]

    @property
    def on_target(self) -> tuple[Seat, ...]:
        """Who would win if the round ended now."""
        return tuple(seat for seat in self.present if self.scores[seat] == TARGET)

    @property
    def extra_turn_offered(self) -> bool:
        """Whether the active player has yet to take or decline an extra turn."""
        return self.phase is Phase.TURN and self.extra_turn and self.throws == 0

    @property
    def last_round(self) -> bool:
        """Whether the game ends with this round, unless everybody on 21 leaves it."""
        return self.phase is not Phase.OVER and bool(self.on_target)

    def to_json(self) -> dict[str, Any]:
        return {
            "phase": self.phase.value,
            "active": None if self.phase is Phase.OVER else self.active,
            "scores": list(self.scores),
            "shop": list(self.shop),
            "winners": list(self.winners),
            "loser": self.loser,
            "players": list(self.players),
            "round": self.round,
            "hand": list(self.hand),
            "held": list(self.held),
            "throws": self.throws,
            "claimant": self.claimant,
            "away": sorted(self.away),
        }
