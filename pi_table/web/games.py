"""Past games, their exports, and what they add up to. Scores are for anybody to see."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, jsonify, request

from engine import MalformedAction
from pi_table.game import exports, fairness
from pi_table.store.history import StoredGame
from pi_table.store.summary import Summary, to_record
from pi_table.web.context import query_number, site, table
from pi_table.web.replays import json_bytes

blueprint = Blueprint("games", __name__, url_prefix="/api")

_ANY_GAME = range(1, 1 << 32)


@blueprint.get("/games")
def games() -> Response:
    history = table().store.history
    limit = query_number("limit", 20, range(1, 101))
    found = history.games(query_number("before", _ANY_GAME[-1], _ANY_GAME), limit + 1)
    return jsonify(
        games=[_summary_to_json(game_id, summary, table().snapshot.game_id) for game_id, summary in found[:limit]],
        next=found[limit - 1][0] if len(found) > limit else None,
        total=history.count(),
        wins=history.wins(),
    )


@blueprint.get("/games/<int:game_id>")
def sheet(game_id: int) -> Response:
    current = table().snapshot.game_id

    def build(stored: StoredGame) -> bytes:
        game = stored.replay()
        rules = {"rules": asdict(game.state.rules)}
        return json_bytes(_summary_to_json(game_id, stored.summary, current) | rules | exports.to_sheet(game))

    return site().replays.answer(game_id, ("sheet", game_id == current), build)


@blueprint.get("/games/<int:game_id>.jsonl")
def record(game_id: int) -> Response:
    response = site().replays.answer(game_id, "record", lambda stored: to_record(stored.lines))
    return _download(response, "application/jsonl", f"game-{game_id}.jsonl")


@blueprint.get("/games/<int:game_id>.csv")
def spreadsheet(game_id: int) -> Response:
    language = request.args.get("lang", "en")
    if language not in exports.CSV_LANGUAGES:
        raise MalformedAction("bad_value", f'"lang" must be {" or ".join(exports.CSV_LANGUAGES)}.')
    response = site().replays.answer(
        game_id, ("csv", language), lambda stored: exports.to_csv(stored.replay(), language)
    )
    return _download(response, "text/csv", f"game-{game_id}.csv")


@blueprint.post("/games/<int:game_id>/resume")
def resume(game_id: int) -> Response:
    table().call(lambda store: store.resume(game_id))
    return jsonify(table().view())


@blueprint.get("/names")
def names() -> Response:
    return jsonify(names=table().store.history.names())


@blueprint.get("/fairness")
def dice_fairness() -> Response:
    history = table().store.history
    game_id = query_number("game", 0, _ANY_GAME)
    return jsonify(fairness.assess(history.summary(game_id).faces if game_id else history.faces()))


def _summary_to_json(game_id: int, summary: Summary, current: int | None) -> dict[str, Any]:
    return {"id": game_id, "started": summary.started or None, "current": game_id == current, **summary.outcome}


def _download(response: Response, kind: str, name: str) -> Response:
    response.content_type = f"{kind}; charset=utf-8"
    response.headers["Content-Disposition"] = f"attachment; filename={name}"
    return response
