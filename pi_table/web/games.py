"""Past games, their exports, and what they add up to. Scores are for anybody to see."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, jsonify, request

from engine import MalformedAction
from pi_table.game import exports, fairness
from pi_table.store.summary import Summary
from pi_table.web.context import query_number, table

blueprint = Blueprint("games", __name__, url_prefix="/api")

_ANY_GAME = range(1, 1 << 32)


@blueprint.get("/games")
def games() -> Response:
    history = table().store.history
    limit = query_number("limit", 20, range(1, 101))
    found = history.games(query_number("before", _ANY_GAME[-1], _ANY_GAME), limit + 1)
    return jsonify(
        games=[_summary_to_json(game_id, summary) for game_id, summary in found[:limit]],
        next=found[limit - 1][0] if len(found) > limit else None,
        total=history.count(),
        wins=history.wins(),
    )


@blueprint.get("/games/<int:game_id>")
def sheet(game_id: int) -> Response:
    stored = table().store.history.game(game_id)
    game = stored.replay()
    rules = {"rules": asdict(game.state.rules)}
    return jsonify(_summary_to_json(game_id, stored.summary) | rules | exports.to_sheet(game))


@blueprint.get("/games/<int:game_id>.jsonl")
def record(game_id: int) -> Response:
    content = exports.to_record(table().store.history.game(game_id).lines)
    return _download(content, "application/jsonl; charset=utf-8", f"game-{game_id}.jsonl")


@blueprint.get("/games/<int:game_id>.csv")
def spreadsheet(game_id: int) -> Response:
    language = request.args.get("lang", "en")
    if language not in exports.CSV_LANGUAGES:
        raise MalformedAction("bad_value", f'"lang" must be {" or ".join(exports.CSV_LANGUAGES)}.')
    content = exports.to_csv(table().store.history.game(game_id).replay(), language)
    return _download(content, "text/csv; charset=utf-8", f"game-{game_id}.csv")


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
    return jsonify(fairness.judge(history.game(game_id).summary.faces if game_id else history.faces()))


def _summary_to_json(game_id: int, summary: Summary) -> dict[str, Any]:
    current = game_id == table().snapshot.game_id
    return {"id": game_id, "started": summary.started or None, "current": current, **summary.outcome}


def _download(content: bytes, content_type: str, name: str) -> Response:
    return Response(content, content_type=content_type, headers={"Content-Disposition": f"attachment; filename={name}"})
