"""The rules of Plus-Minus 21, with no files, clock, threads or randomness. It imports nothing else of ours.

The names here are public; the modules behind them may change.
"""

from engine.errors import IllegalAction, MalformedAction, Refusal
from engine.game import Game, legal_actions, play
from engine.notation import action_to_json, parse_action

__all__ = [
    "Game",
    "IllegalAction",
    "MalformedAction",
    "Refusal",
    "action_to_json",
    "legal_actions",
    "parse_action",
    "play",
]
