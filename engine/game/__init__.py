"""A whole game: its history, the fixes that rewrite it, its record, and what `undo` returns to.

May import the engine's loose modules, which know of one move at a time.
"""

from dataclasses import dataclass, field

from engine.actions import Action, Buy, Claim, Correct, Handover, New, Retract, Undo, type_name
from engine.dice import Counts
from engine.errors import IllegalAction
from engine.game import fixes
from engine.game.history import Step
from engine.rules import legal_moves, start
from engine.state import State


@dataclass(frozen=True, slots=True, eq=False)
class Game:
    latest: Step
    undone: "Game | None" = field(default=None, repr=False)
    """The game as it was before the latest action that a player caused."""

    @property
    def state(self) -> State:
        return self.latest.state

    @property
    def camera_faces(self) -> Counts:
        """How often the camera saw each face thrown."""
        return self.latest.camera_faces


def play(game: Game | None, action: Action) -> Game:
    """The game after any action. Raises `IllegalAction`; the game given is never changed."""
    if isinstance(action, New):
        return Game(Step(action, start(action)))
    if game is None:
        raise IllegalAction("no_game", 'No game has been started: the first action is "new".')
    match action:
        case Undo():
            if game.undone is None:
                raise IllegalAction("nothing_to_undo", "There is nothing to undo.")
            return game.undone
        case Correct():
            latest = fixes.correct(game.latest, action)
        case Retract():
            latest = fixes.retract(game.latest)
        case Handover():
            latest = fixes.hand_over(game.latest)[0]
        case _:
            latest = game.latest.then(action)
    # A claim and its purchase are undone as one, which reopens the window to everybody.
    completes_claim = isinstance(action, Buy) and isinstance(game.latest.action, Claim)
    return Game(latest, game.undone if action.automatic or completes_claim else game)


def legal_actions(game: Game | None) -> list[str]:
    """The types of action that somebody can take now."""
    kinds: list[type[Action]] = [New]
    if game:
        kinds += legal_moves(game.state)
        if game.undone:
            kinds.append(Undo)
        if latest_throw := next(game.latest.throws(), None):
            kinds += [Correct, Retract]
            if fixes.could_have_stopped(latest_throw[0].before.state):
                kinds.append(Handover)
    return [type_name(kind) for kind in kinds]
