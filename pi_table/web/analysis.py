"""Win chances, hints and the review. They are worked out on the request's own thread, from a snapshot."""

import threading
from collections import OrderedDict
from typing import Any

from flask import Blueprint, render_template

from engine.errors import IllegalAction
from engine.state import Phase, State
from pi_table.web.context import table

blueprint = Blueprint("analysis", __name__)

REVIEWS_KEPT = 8

_reviews: OrderedDict[object, dict[str, Any]] = OrderedDict()
_reviewing = threading.Lock()

# Each view imports the analysis itself, so that a table at which nobody asks for it never pays for it.


@blueprint.get("/api/chances")
def chances() -> dict[str, Any]:
    revision, state = _game_with("chances")
    from pi_table.game.analysis.aids import chances_to_json

    return {"revision": revision, **chances_to_json(state)}


@blueprint.get("/api/hint")
def hint() -> dict[str, Any]:
    revision, state = _game_with("hints")
    from pi_table.game.analysis.aids import hints_to_json

    return {"revision": revision, **hints_to_json(state)}


@blueprint.get("/api/games/<int:game_id>/review")
def review(game_id: int) -> dict[str, Any]:
    from pi_table.game.analysis.aids import review_to_json

    stored = table().store.history.game(game_id)
    key = (stored.summary.length, stored.summary.digest)
    with _reviewing:  # One at a time: every screen asks at once when a game ends, and only the first need work.
        if key not in _reviews:
            game = stored.replay()
            if game.state.phase is not Phase.OVER:  # It would be a hint, in a game that may have chosen none.
                raise IllegalAction("not_finished", "The review opens once the game is over.")
            _reviews[key] = review_to_json(game)
            if len(_reviews) > REVIEWS_KEPT:
                _reviews.popitem(last=False)
        return _reviews[key]


@blueprint.get("/review/<int:game_id>")
def review_page(game_id: int) -> tuple[str, dict[str, str]]:
    return render_template("review.html", game_id=game_id), {"Cache-Control": "no-store"}


def _game_with(aid: str) -> tuple[int, State]:
    snapshot = table().snapshot
    if snapshot.game is None or not getattr(snapshot.game.state.setup, aid):
        raise IllegalAction("aid_off", f'No game with "{aid}" is being played: choose them in the lobby.')
    return snapshot.revision, snapshot.game.state
