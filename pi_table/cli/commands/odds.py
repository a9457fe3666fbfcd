"""`pi-table odds`: what a two-player position is worth, and the best holds from a hand."""

import argparse
import json
from dataclasses import replace
from typing import Any

from engine import Refusal
from engine.dice import FACES, HAND_SIZE, ascending, spell
from engine.odds.advice import Move, MoveKind, options
from engine.odds.flow import HIGHEST_SCORE
from engine.odds.positions import ImpossiblePosition, turn_start
from engine.odds.solution import is_exact
from engine.shop import FIRST_SHOP
from engine.state import THROWS_PER_TURN
from pi_table.errors import UserError
from pi_table.game.analysis.solution import load

DIGITS = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scores", type=int, nargs=2, default=(0, 0), metavar=("A", "B"), help="of who throws next, then of the other")
    add("--shop", type=int, nargs=3, default=FIRST_SHOP, metavar=("X", "Y", "Z"), help="the shop (default: 1 2 3)")
    add("--seat", type=int, choices=(0, 1), default=0, help="of who throws next; 0 opens the round (default: 0)")
    add("--hand", type=int, nargs=HAND_SIZE, metavar="DIE", help="rank the holds from this hand")
    add("--throws-left", type=int, choices=range(THROWS_PER_TURN), help="after that hand (default: 2)")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    own, other = args.scores
    if args.hand is None and args.throws_left is not None:
        raise UserError("--throws-left needs a --hand.")
    if args.hand and not set(args.hand) <= set(FACES):
        raise UserError(f"The hand cannot be {spell(args.hand)}: a die shows {FACES[0]} to {FACES[-1]}.")
    try:
        state, solved = turn_start(own, other, tuple(args.shop), args.seat), load()
    except (ImpossiblePosition, Refusal) as error:
        raise UserError(str(error)) from None

    holds: dict[Move, float] = {}
    if args.hand:
        left = THROWS_PER_TURN - 1 if args.throws_left is None else args.throws_left
        if left:
            thrown = replace(state, hand=ascending(args.hand), throws=THROWS_PER_TURN - left)
            holds = {move: float(worth[args.seat]) for move, worth in options(solved, thrown, args.seat).items()}
        else:
            holds = {Move(MoveKind.STAND): float(solved.plan(state).holds.worth(ascending(args.hand), 0)[args.seat])}
    value = max(holds.values()) if holds else float(solved.before_turn(state)[args.seat])

    if args.json:
        answer: dict[str, Any] = {"value": round(value, DIGITS)}
        if holds:
            answer["holds"] = [{**move.to_json(), "value": round(worth, DIGITS)} for move, worth in holds.items()]
        if not is_exact(state):
            answer["estimate"] = True
        print(json.dumps(answer))
        return 0
    moment = f"with {spell(ascending(args.hand))} in hand" if holds else "about to throw"
    print(f"Seat {args.seat}, on {own} against {other}, shop {spell(state.shop)}, {moment}.")
    print(f"Win chance with perfect play: {value:.2%} (a shared win counts a half).")
    if state.extra_turn:
        print("This can only be an extra turn: seat 1 has bought down to its score, and left seat 0 a poker.")
    if not is_exact(state):
        print(f"This is an estimate: a score above {HIGHEST_SCORE} counts as {HIGHEST_SCORE}.")
    if holds:
        print(f"\n{'Move':<16}{'Chance':>8}{'Costs':>8}")
    for move, worth in holds.items():
        print(f"{_words(move):<16}{worth:>8.2%}{value - worth:>8.2%}")
    return 0


def _words(move: Move) -> str:
    if move.kind is MoveKind.STAND:
        return "stand"
    return f"hold {spell(move.dice)}" if move.dice else "throw all five"
