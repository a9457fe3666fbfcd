"""A game played straight through the engine, in the words of its records."""

import pytest

from engine import IllegalAction, parse_action, play

# Hands by their points. No hand scores 0, and none of these is a poker.
HANDS = {
    **{face: (face, face, face, face % 6 + 1, (face + 1) % 6 + 1) for face in range(1, 7)},
    **{-face: (face, face, *[other for other in range(1, 7) if other != face][:3]) for face in range(1, 7)},
    7: (6, 6, 6, 6, 1),
}


class Play:
    def __init__(self, *players, opened=True, **rules):
        self.game = None
        self.act("new", players=list(players), rules=rules)
        for seat in range(len(players) if opened else 0):
            self.throw(6 if seat == 0 else 5, 1, 2, 3, 4)

    def __getattr__(self, name):
        return getattr(self.game.state, name)

    def act(self, kind, **fields):
        self.game = play(self.game, parse_action({"type": kind, **fields}))

    def refusal(self, kind, **fields):
        with pytest.raises(IllegalAction) as refusal:
            self.act(kind, **fields)
        return refusal.value

    def throw(self, *dice):
        self.act("throw", dice=list(dice))

    def stand_on(self, *dice):
        self.throw(*dice)
        self.act("stand")

    def turn(self, *dice):
        self.stand_on(*dice)
        if self.phase == "shop":
            self.act("pass")

    def score(self, *points):
        """One turn for each number, worth that many points."""
        for each in points:
            self.turn(*HANDS[each])
