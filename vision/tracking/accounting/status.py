"""What the screen may say about the dice between two throws."""

from vision.events import Offer, Status
from vision.tracking.accounting.account import Account
from vision.tracking.accounting.dice import IN_HAND, DieState, in_state, values
from vision.tracking.accounting.hand import Hand, as_it_lies, is_row
from vision.tracking.rest import Rest, Way
from vision.tracking.thresholds import THRESHOLDS


def status(account: Account, rest: Rest) -> Status:
    dice, count, all_anew = account.latest, account.count, account.expect.all_anew
    hand, lying = account.throw_in(dice), in_state(dice, *IN_HAND)
    return Status(
        missing=hand.missing if hand and rest.t >= hand.t + THRESHOLDS.missing_seconds else 0,
        turn_back=() if all_anew else values(in_state(dice, DieState.KNOCKED)),
        uncounted=_offer(account, hand),
        row=account.arranged and not (all_anew or hand or rest.hand_at_dice) and len(lying) == count and is_row(lying),
        outside=sum(
            die.seen.outside and die.seen.arrival.way is Way.ROLLED and die.t > account.thrown_at
            for die in in_state(dice, DieState.IDLE)
        ),
    )


def _offer(account: Account, hand: Hand | None) -> Offer | None:
    dice, count = account.latest, account.count
    if hand and not hand.missing:
        return None  # It is about to be reported.
    if hand and len(hand.values) == count:
        return Offer(hand.values, values(hand.kept), in_view=False)
    if account.expect.all_anew or not account.hand:
        new = in_state(dice, DieState.THROWN, DieState.LAID)
        # One new die among the old is a swap with the shop. More may be a throw in which some fell as they had lain.
        only_new = len(new) == count or not (hand or len(new) > 1)
        lying = new if only_new else [*new, *in_state(dice, *IN_HAND)]
        faces = tuple(sorted(die.face for die in lying if not (hand and die.seen.hidden)))
        return Offer(faces, ()) if len(faces) == count and (hand or only_new or faces != account.hand) else None
    whole = as_it_lies(dice, count, account.thrown_at)
    if whole and values(whole) != account.hand:
        return Offer(values(whole), values(in_state(whole, *IN_HAND, DieState.AWAY)))
    return None
