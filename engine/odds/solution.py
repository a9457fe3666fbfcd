"""Win chances between turns, from the solved table, and the plan of a turn that leads to them.

With two players they are read straight off the table. With more, each pair of players is looked up as if they played
alone, and a player's odds against each of the others are combined as in a race: 1 / (1 + the sum of the odds against).
"""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.actions import Seat
from engine.dice import Dice
from engine.odds import flow
from engine.odds.flow import ENDING_OF_HAND, ENDINGS, EXTRA_TURNS, HIGHEST_SCORE, POINTS, SCORES, SHOP_NUMBER
from engine.odds.solving import SHAPE
from engine.odds.throws import NUMBER, HoldPlan, Indices, Values
from engine.rules import is_bust
from engine.shop import Swap, can_afford
from engine.state import State

NEGLIGIBLE = 1e-6
"""The table is settled no further, so a smaller gain is no reason to spend points."""

_NEVER = 1e-9
_EXTRA_TURN_COLUMNS = slice(len(ENDINGS), None)
_COLUMN_POINTS = np.concatenate([POINTS, POINTS[EXTRA_TURNS]])
_COLUMN_DONE = np.arange(len(_COLUMN_POINTS)) < len(ENDINGS)


class Position(NamedTuple):
    """All that the odds of a turn depend on."""

    scores: tuple[int, ...]
    shop: Dice
    active: Seat
    opener: Seat
    bust_at: int

    @classmethod
    def of(cls, state: State) -> "Position":
        assert state.opener is not None, "the opening has no turns"
        assert not state.away, "see flow.without_absent"
        scores = tuple(min(score, HIGHEST_SCORE) for score in state.scores)
        return cls(scores, state.shop, state.active, state.opener, state.rules.bust_at)

    @property
    def played(self) -> int:
        """How many players come before the active one in a round."""
        return (self.active - self.opener) % len(self.scores)


def is_exact(state: State) -> bool:
    """Whether this is the game that was solved. Anything else is an estimate."""
    solved = len(state.present) == 2 and state.rules.bust_at == flow.SOLVED_RULES.bust_at
    return solved and all(state.scores[seat] <= HIGHEST_SCORE for seat in state.present)


class Solution:
    """The solved table, with the plans of the latest few turns."""

    def __init__(self, table: Values, plans_kept: int = 8) -> None:
        if table.shape != SHAPE:
            raise ValueError(f"its shape is {table.shape}, not {SHAPE}")
        self._table = table.ravel()
        self._plan = lru_cache(plans_kept)(lambda position: TurnPlan(self, position))

    def plan(self, state: State) -> "TurnPlan":
        return self._plan(Position.of(state))

    def forget_plans(self) -> None:
        self._plan.cache_clear()

    def before_turn(self, state: State, *, declined: bool = False) -> Values:
        """Each seat's chance as the active player takes a turn, or declines it."""
        position = Position.of(state)
        played, shop = np.array(position.played + declined), np.array(SHOP_NUMBER[position.shop])
        return self.between_turns(np.array(position.scores), shop, played, position.opener)

    def between_turns(self, scores: Indices, shops: Indices, played: Indices, opener: Seat) -> Values:
        """Each seat's chance in many positions at once, when `played` players have had their turn in the round."""
        pairs = _pairs(scores.shape[-1], opener)
        numbers = np.minimum(np.maximum(scores - SCORES[0], 0), len(SCORES) - 1)
        stages = pairs.stages[played]
        entries = (stages * SHAPE[1] + numbers.take(pairs.first, -1)) * SHAPE[2] + numbers.take(pairs.second, -1)
        first_wins = self._table.take(entries * SHAPE[3] + shops[..., None]).astype(float)
        odds = (first_wins + _NEVER) / (1 - first_wins + _NEVER)
        chances = 1 / (1 + (1 / odds) @ pairs.is_first + odds @ pairs.is_second)
        normalised: Values = chances / chances.sum(axis=-1, keepdims=True)
        return normalised


class _Pairs(NamedTuple):
    """Every two seats, the one that plays earlier in a round first."""

    first: Indices
    second: Indices
    is_first: Values
    is_second: Values
    stages: Indices
    """By how many players have had their turn, and by pair: how many of the two have."""


@cache
def _pairs(players: int, opener: Seat) -> _Pairs:
    places = np.array(list(combinations(range(players), 2)))
    first, second = (places.T + opener) % players
    stages = (places < np.arange(players + 1)[:, None, None]).sum(axis=-1)
    return _Pairs(first, second, np.eye(players)[first], np.eye(players)[second], stages)


class TurnPlan:
    """One turn, worked back from its end: what each purchase, each hand and each hold is worth to each seat."""

    def __init__(self, solution: Solution, position: Position) -> None:
        self._position = position
        self._offer = flow.offer(position.shop)
        # Row 0 is no purchase; then, for each player who can pay for anything, a row for each swap.
        paying = {
            seat: [can_afford(score, swap.take) for swap in self._offer.swaps]
            for seat, score in enumerate(position.scores)
            if seat != position.active
        }
        self._buyers = [seat for seat, swaps in paying.items() if any(swaps)]
        self._outcomes = self._weigh_outcomes(solution)
        self.holds = HoldPlan(self._after_shop([paying[seat] for seat in self._buyers]), position.active)

    def unsold(self, hand: Dice) -> Values:
        """The chances if nobody buys."""
        chances: Values = self._outcomes[0, ENDING_OF_HAND[NUMBER[hand]]]
        return chances

    def bought(self, hand: Dice, buyer: Seat, swap: Swap) -> Values:
        """The chances after a legal purchase."""
        number = self._offer.swaps.index(swap)
        chances: Values = self._outcomes[self._first_row(buyer) + number, self._offer.endings[NUMBER[hand], number]]
        return chances

    def _first_row(self, buyer: Seat) -> int:
        return 1 + self._buyers.index(buyer) * len(self._offer.swaps)

    def _weigh_outcomes(self, solution: Solution) -> Values:
        """Each seat's chance, by purchase and ending."""
        position, offer, active = self._position, self._offer, self._position.active
        shops = np.concatenate([[SHOP_NUMBER[position.shop]], *[offer.shops] * len(self._buyers)])
        paid = np.tile(position.scores, (len(shops), 1))
        for buyer in self._buyers:
            paid[self._first_row(buyer) :][: len(offer.swaps), buyer] -= offer.prices
        # A column for each ending, then one for each extra turn taken, after which the player has yet to play.
        scores = paid[:, None].repeat(len(_COLUMN_POINTS), axis=1)
        scores[..., active] += _COLUMN_POINTS
        columns = solution.between_turns(scores, shops[:, None], position.played + _COLUMN_DONE, position.opener)
        outcomes, taken = columns[:, : len(ENDINGS)], columns[:, _EXTRA_TURN_COLUMNS]
        declined = outcomes[:, EXTRA_TURNS]
        outcomes[:, EXTRA_TURNS] = np.where((taken >= declined)[..., active, None], taken, declined)
        busts = [is_bust(position.scores[active] + ending.points, position.bust_at) for ending in ENDINGS]
        if any(busts):
            outcomes[:, busts] = np.array([flow.bust_shares(tuple(row), active) for row in paid.tolist()])[:, None]
        return outcomes

    def _after_shop(self, affordable: list[list[bool]]) -> Values:
        """By hand: the chances once the shop has closed. Those who gain by buying are equally quick to buzz."""
        unsold = self._outcomes[0].take(ENDING_OF_HAND, axis=0)
        endings, hands = self._offer.endings, np.arange(len(unsold))
        total, willing = np.zeros_like(unsold), np.zeros((len(hands), 1))
        for buyer, swaps in zip(self._buyers, affordable, strict=True):
            outcomes = self._outcomes[self._first_row(buyer) :]
            worth = np.where((endings >= 0) & swaps, outcomes[np.arange(len(swaps)), endings, buyer], -np.inf)
            best = worth.argmax(axis=1)
            buys = (worth[hands, best] > unsold[:, buyer] + NEGLIGIBLE)[:, None]
            total += buys * outcomes[best, endings[hands, best]]
            willing += buys
        chances: Values = np.where(willing > 0, total / np.maximum(willing, 1), unsold)
        return chances
