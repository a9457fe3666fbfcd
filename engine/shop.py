"""The shop: which swaps are legal, and what they do."""

from typing import NamedTuple

from engine.dice import Dice, Face, ascending, without

FIRST_SHOP: Dice = (1, 2, 3)


class Swap(NamedTuple):
    """The shop die that the buyer takes, and the die of the hand that goes to the shop in its place."""

    take: Face
    give: Face


def price(take: Face) -> int:
    return take


def can_afford(score: int, take: Face) -> bool:
    """A buyer may not drop below 0."""
    return score >= price(take)


def keeps_shop_distinct(shop: Dice, swap: Swap) -> bool:
    return swap.give == swap.take or swap.give not in shop


def legal_swaps(hand: Dice, shop: Dice, score: int) -> list[Swap]:
    """Every swap open to a buyer with this score."""
    swaps = (Swap(take, give) for take in shop if can_afford(score, take) for give in sorted(set(hand)))
    return [swap for swap in swaps if keeps_shop_distinct(shop, swap)]


def swapped(hand: Dice, shop: Dice, swap: Swap) -> tuple[Dice, Dice]:
    """The hand and the shop after a swap."""
    return (
        ascending((*without(hand, (swap.give,)), swap.take)),
        ascending((*without(shop, (swap.take,)), swap.give)),
    )
