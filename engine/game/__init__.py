"""A whole game: its state, its history and what `undo` returns to."""

from dataclasses import dataclass, field

from engine import fixes
from engine.actions import Action, Buy, Claim, Correct, Handover, New, Retract, Undo
from engine.errors import IllegalAction
from engine.history import Step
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
    return [kind.__name__.lower() for kind in kinds]
