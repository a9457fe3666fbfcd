"""The rules as arrays. None is stated here: each is found out by putting a position to the engine."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.actions import Decline, HouseRules, New, Pass, Seat
from engine.dice import FACES, Dice
from engine.odds.throws import HANDS, NUMBER, Indices, Values
from engine.rules import apply, is_bust, rematch
from engine.shop import FIRST_SHOP, Swap, legal_swaps, price, swapped
from engine.state import Phase, State

SOLVED_RULES = HouseRules()
HIGHEST_SCORE = 45
"""The solution counts any higher score as this one."""
SCORES = [score for score in range(-HIGHEST_SCORE, HIGHEST_SCORE + 1) if not is_bust(score, SOLVED_RULES.bust_at)]
SHOPS: list[Dice] = list(combinations(FACES, len(FIRST_SHOP)))
SHOP_NUMBER = {shop: number for number, shop in enumerate(SHOPS)}


def position(
    scores: tuple[int, ...], active: Seat, shop: Dice = FIRST_SHOP, rules: HouseRules = SOLVED_RULES, opener: Seat = 0
) -> State:
    """A game in which a seat is about to start a turn."""
    setup = New(tuple(map(str, range(len(scores)))), rules)
    return State(setup, scores, Phase.TURN, active, shop, opener=opener, round=1)


def without_absent(state: State) -> State:
    """The same game with only those who are present, seated in the same order. The odds assume that nobody returns."""
    if not state.away:
        return state
    present = state.present
    opener = next((place for place, seat in enumerate(present) if seat >= (state.opener or 0)), 0)
    return replace(
        state,
        setup=rematch(state),
        scores=tuple(state.scores[seat] for seat in present),
        active=present.index(state.active),
        opener=opener,
        claimant=None if state.claimant is None else present.index(state.claimant),
        barred=frozenset(map(present.index, state.barred)),
        away=frozenset(),
    )


def by_seat(state: State, chances: Values) -> Values:
    """The chances of those who are present, with 0 for everybody else."""
    spread = np.zeros(len(state.scores))
    spread[state.present] = chances
    return spread


def scored(state: State, hand: Dice) -> State:
    """The game once the active player has stood on a hand and nobody has bought."""
    return apply(replace(state, phase=Phase.SHOP, hand=hand), Pass())


def passed_on(state: State) -> State:
    """The game once the active player's turn is done with."""
    return apply(replace(state, extra_turn=True), Decline())


def shares(state: State) -> Values:
    """Each seat's part of the win in a finished game."""
    return np.array([(seat in state.winners) / len(state.winners) for seat in state.seats])


class Ending(NamedTuple):
    """All that matters of a scored hand."""

    points: int
    extra_turn: bool


def _ending(hand: Dice) -> Ending:
    after = scored(position((0, 0), 0), hand)
    return Ending(after.scores[0], after.extra_turn_offered)


_ENDINGS = [_ending(hand) for hand in HANDS]
ENDINGS = sorted(set(_ENDINGS))
ENDING_OF_HAND: Indices = np.array([ENDINGS.index(ending) for ending in _ENDINGS])
POINTS: Indices = np.array([ending.points for ending in ENDINGS])
EXTRA_TURNS: Indices = np.flatnonzero([ending.extra_turn for ending in ENDINGS])


def ended(state: State, ending: Ending) -> State:
    return scored(state, HANDS[_ENDINGS.index(ending)])


@cache
def throws_on(score: int) -> bool:
    """Whether a player with this score throws, rather than being passed over."""
    after = passed_on(position((0, score), 0))
    return after.phase is Phase.TURN and after.active == 1


@lru_cache(maxsize=1024)
def bust_shares(scores: tuple[int, ...], seat: Seat) -> Values:
    """Who wins when a seat goes bust and the others have these scores."""
    before = (*scores[:seat], SCORES[0], *scores[seat + 1 :])
    return shares(ended(position(before, seat), ENDINGS[0]))


@dataclass(frozen=True, slots=True)
class ShopOffer:
    """The swaps that a shop allows to a buyer who can pay."""

    swaps: list[Swap]
    prices: Indices
    shops: Indices
    """The number of the shop after each swap."""
    endings: Indices
    """By hand and swap: the number of the ending after it, or -1 if the hand does not allow that swap."""


@cache
def offer(shop: Dice) -> ShopOffer:
    swaps = legal_swaps(tuple(FACES), shop, HIGHEST_SCORE)  # As if the hand had every face to give.
    prices = np.array([price(swap.take) for swap in swaps])
    shops = np.array([SHOP_NUMBER[swapped((swap.give,), shop, swap)[1]] for swap in swaps])
    return ShopOffer(swaps, prices, shops, np.column_stack([_endings_after(swap) for swap in swaps]))


@cache
def _endings_after(swap: Swap) -> list[int]:
    hands = (swapped(hand, (swap.take,), swap)[0] if swap.give in hand else None for hand in HANDS)
    return [int(ENDING_OF_HAND[NUMBER[hand]]) if hand else -1 for hand in hands]
