"""Seeded games through the real engine: one player against a field of another kind, with 95% intervals."""

import argparse
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tqdm import tqdm

from engine import Game, play
from engine.actions import Action, Buy, Decline, New, Pass, Stand, Throw
from engine.dice import FACES, HAND_SIZE, Dice, ascending
from engine.odds import flow
from engine.odds.advice import MoveKind, deciders
from engine.odds.players import PLAYERS, Player, greedy
from engine.odds.solution import Solution
from engine.state import PLAYERS as TABLE_SIZES
from engine.state import Phase, State
from pi_table.game.analysis.solution import load

ENTRANTS: dict[str, Player] = {**{strength.value: player for strength, player in PLAYERS.items()}, "greedy": greedy}
PLANS_KEPT = 30_000
"""About 1 GB. Two players meet the same positions again and again; more of them hardly ever do."""
LONGEST_GAME_ROUNDS = 2_000


def play_game(solution: Solution, players: Sequence[Player], dice: random.Random) -> Game:
    """A whole game, from the opening on."""
    game = play(None, New(tuple(f"Seat {seat}" for seat in range(len(players)))))
    while game.state.phase is not Phase.OVER:
        if game.state.round > LONGEST_GAME_ROUNDS:
            raise RuntimeError(f"These players never finish: the scores are {game.state.scores}.")
        game = play(game, _next_action(solution, players, game.state, dice))
    return game


def _next_action(solution: Solution, players: Sequence[Player], state: State, dice: random.Random) -> Action:
    moves = {seat: players[seat](solution, state, seat) for seat in deciders(state)}
    if state.phase is Phase.SHOP:
        purchases = [Buy(seat, *move.swap) for seat, move in moves.items() if move.swap]
        return dice.choice(purchases) if purchases else Pass()
    move = moves.get(state.active)
    if move and move.kind in (MoveKind.STAND, MoveKind.DECLINE):
        return Stand() if move.kind is MoveKind.STAND else Decline()
    kept: Dice = move.dice if move else ()
    return Throw(ascending((*kept, *dice.choices(FACES, k=HAND_SIZE - len(kept)))), kept)


@dataclass(frozen=True, slots=True)
class Result:
    """One game. A share is 1 for a win, and a half for a win shared by two."""

    share: float
    opener_share: float
    turns: int
    purchases: int
    bust: bool
    forecasts: list[float]
    """The win chance of seat 0, as the screen would show it, at the start of each turn of a game among equals."""


def match(solution: Solution, players: Sequence[Player], games: int, seed: int) -> list[Result]:
    """Games of the player in seat 0 against the others. The opening throws decide who goes first."""
    dice, results = random.Random(seed), []
    for _ in tqdm(range(games), unit="game", leave=False, disable=None):
        game = play_game(solution, players, dice)
        state, sheet, shares = game.state, game.latest.sheet(), flow.shares(game.state).tolist()
        purchases = sum(turn.purchase is not None for turn in sheet)
        starts = (step.state for step in game.latest.since() if step.state.phase is Phase.TURN and not step.state.hand)
        forecasts = [float(solution.before_turn(start)[0]) for start in starts] if len(set(players)) == 1 else []
        bust = state.loser is not None
        results.append(Result(shares[0], shares[state.opener], len(sheet), purchases, bust, forecasts))
    return results


def interval(samples: Sequence[float]) -> tuple[float, float]:
    """The mean, and the half-width of its 95% interval."""
    values = [float(sample) for sample in samples]
    return statistics.fmean(values), 1.96 * statistics.stdev(values) / math.sqrt(len(values))


def calibration(results: Sequence[Result]) -> list[tuple[float, float]]:
    """For each fifth of the range of win chances: the mean chance shown, and the mean share that was then won."""
    fifths = defaultdict(list)
    for game in results:
        for forecast in game.forecasts:
            fifths[min(4, int(forecast * 5))].append((forecast, game.share))
    means = ([statistics.fmean(column) for column in zip(*fifths[fifth], strict=True)] for fifth in sorted(fifths))
    return [(shown, won) for shown, won in means]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--player", choices=ENTRANTS, default="strong")
    parser.add_argument("--against", choices=ENTRANTS, nargs="+", default=list(ENTRANTS))
    parser.add_argument("--players", type=int, choices=TABLE_SIZES, default=2, help="seats at the table")
    parser.add_argument("--games", type=int, default=20_000, help="in each match")
    parser.add_argument("--seed", type=int, default=21)
    args = parser.parse_args(argv)
    if args.games < 2:
        parser.error("an interval needs at least 2 games")
    solution = load(plans_kept=PLANS_KEPT if args.players == 2 else 8)
    for name in args.against:
        players = [ENTRANTS[args.player], *[ENTRANTS[name]] * (args.players - 1)]
        results = match(solution, players, args.games, args.seed)
        share, opener = interval([game.share for game in results]), interval([game.opener_share for game in results])
        print(
            f"{args.player} against {args.players - 1} {name}, {args.games} games:"
            f" {share[0]:.4f} ± {share[1]:.4f}; the opener {opener[0]:.4f} ± {opener[1]:.4f};"
            f" {statistics.fmean(game.turns for game in results):.1f} turns,"
            f" {statistics.fmean(game.purchases for game in results):.1f} purchases,"
            f" {statistics.fmean(game.bust for game in results):.1%} end in a bust",
            *(f"shown {shown:.1%}, won {won:.1%}" for shown, won in calibration(results)),
            sep="\n  ",
            flush=True,
        )
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
