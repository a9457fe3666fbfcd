"""Value iteration for two players under the default rules.

The table holds the opener's expected result, by stage, the opener's score, the other's score and the shop. The stage
is how many of the two have had their turn in this round: 0, 1 or 2.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from engine.dice import Dice
from engine.odds import flow
from engine.odds.flow import ENDING_OF_HAND, ENDINGS, SCORES, SHOP_NUMBER, SHOPS
from engine.odds.throws import HANDS, KEEPS, NUMBER, THROW_ODDS, Indices, Values
from engine.rules import is_bust
from engine.shop import can_afford
from engine.state import THROWS_PER_TURN, Phase

SHAPE = (3, len(SCORES), len(SCORES), len(SHOPS))

_SCORES = np.array(SCORES)
_ODDS = THROW_ODDS.astype(np.float32)
_ONE_DIE_FEWER = [{NUMBER[kept[:die] + kept[die + 1 :]] for die in range(len(kept))} for kept in KEEPS]


def sweeps(start: Values | None = None) -> Iterator[tuple[Values, float]]:
    """The table after each sweep over all positions, with the largest change that the sweep made. Never ends."""
    table = np.full(SHAPE, 0.5 if start is None else start, np.float32)
    results = _round_results()
    throwing = np.array([flow.throws_on(score) for score in SCORES])[:, None]
    while True:
        before = table.copy()
        table[2] = np.where(np.isnan(results), table[0], results)
        for seat in (1, 0):
            endings = _endings(table, seat)
            passed_over = _seen_by(seat, table[seat + 1])
            turns = [
                np.where(throwing, _turn(_stood(endings, shop)), passed_over[..., SHOP_NUMBER[shop]]) for shop in SHOPS
            ]
            table[seat] = _seen_by(seat, np.stack(turns, axis=-1).clip(0, 1))
        yield table, float(np.abs(table - before).max())


def _round_results() -> Values:
    """By both scores: the opener's result if the end of a round ends the game, else NaN."""
    ends = (flow.passed_on(flow.position(scores, 1)) for scores in product(SCORES, SCORES))
    results = [flow.shares(end)[0] if end.phase is Phase.OVER else np.nan for end in ends]
    return np.reshape(results, (len(SCORES), len(SCORES), 1))


def _seen_by(seat: int, values: Values) -> Values:
    """Between the opener's view and a seat's own, in which its score comes first and the result is its own."""
    return 1 - values.swapaxes(0, 1) if seat else values


def _numbers(scores: Indices) -> Indices:
    numbers: Indices = np.clip(scores, SCORES[0], SCORES[-1]) - SCORES[0]
    return numbers


def _endings(table: Values, seat: int) -> Values:
    """The thrower's result by shop, ending, own score before it, and the other's score after any purchase."""
    done = _seen_by(seat, table[seat + 1])
    may_go_on = np.maximum(done, _seen_by(seat, table[seat]))
    values = np.stack([(may_go_on if end.extra_turn else done)[_numbers(_SCORES + end.points)] for end in ENDINGS])
    busts = np.array([[is_bust(score + end.points, flow.SOLVED_RULES.bust_at) for score in SCORES] for end in ENDINGS])
    values[busts] = flow.bust_shares((0, 0), 0)[0]
    return np.ascontiguousarray(np.moveaxis(values, -1, 0))


def _stood(endings: Values, shop: Dice) -> Values:
    """The thrower's result by hand and both scores, after the other player's best purchase or none."""
    offer = flow.offer(shop)
    values: Values = endings[SHOP_NUMBER[shop]][ENDING_OF_HAND]
    for number, swap in enumerate(offer.swaps):
        bought = endings[offer.shops[number]].take(_numbers(_SCORES - offer.prices[number]), axis=-1)
        bought[..., [not can_afford(score, swap.take) for score in SCORES]] = np.inf
        for hand, ending in zip(values, offer.endings[:, number], strict=True):
            if ending >= 0:
                np.minimum(hand, bought[ending], out=hand)
    return values


def _turn(stood: Values) -> Values:
    """The thrower's result by both scores, with the best holds."""
    hands = flat = stood.reshape(len(HANDS), -1)
    for _ in range(THROWS_PER_TURN - 1):
        best = np.concatenate([flat, _ODDS @ hands])
        for number in reversed(range(len(KEEPS))):  # The best part of some dice is all of them, or a part of fewer.
            for fewer in _ONE_DIE_FEWER[number]:
                np.maximum(best[number], best[fewer], out=best[number])
        hands = best[: len(HANDS)]
    values: Values = _ODDS[-1] @ hands
    return values.reshape(stood.shape[1:])
