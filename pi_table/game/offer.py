"""Which uncounted dice the table may offer to count."""

from dataclasses import replace

from engine.actions import Source
from engine.dice import common
from engine.game import Game
from engine.state import Phase
from vision.events import Offer


def offer_in(game: Game, lying: Offer) -> Offer | None:
    """The dice as a throw of the player whose turn it is, unless they are the game's own last hand."""
    state = game.state
    if state.phase not in (Phase.OPENING, Phase.TURN) or state.setup.strength(state.active) or game.handed:
        return None
    if state.hand:
        return replace(lying, kept=common(lying.kept, state.hand)) if lying.kept or lying.dice != state.hand else None
    # After a restart, or once they have been put back by hand, the last player's dice look new to the camera.
    thrown = next((throw.dice for _, throw in game.latest.throws() if throw.by is not Source.COMPUTER), None)
    scored = state.last_turn.hand if state.last_turn else None
    return None if lying.dice in (thrown, scored) else replace(lying, kept=())
