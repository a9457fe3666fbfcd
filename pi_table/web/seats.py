"""Whose phone a device is, and which moves a guest's phone may fix."""

from typing import Any

from flask import Blueprint, Response, jsonify

from engine import MalformedAction, Refusal
from engine.actions import Correct, Handover, Retract, Undo
from engine.game.fixes import find_throw
from pi_table.game.requests import parse_request
from pi_table.store.edits import name_key
from pi_table.web.context import asking_device, is_owner, json_body, need_pairing, open_to, table
from pi_table.writer.snapshot import Snapshot

blueprint = Blueprint("seats", __name__, url_prefix="/api/pair")


@blueprint.get("/seats")
def seats() -> Response:
    need_pairing()
    asking = asking_device()
    others = (device for device in table().store.devices.all() if not asking or device.id != asking.id)
    return jsonify(mine=asking and asking.player, taken=sorted({device.player for device in others if device.player}))


@blueprint.post("/seat")
@open_to("guests")
def take_seat() -> Response:
    state, name = table().view(), json_body().get("player", "")
    people = [player for player, computer in zip(state["players"], state["computers"], strict=True) if not computer]
    if name is not None and name not in people:
        raise MalformedAction("bad_value", '"player" must be null, or the name of a person in this game.')
    if device := asking_device():
        table().store.devices.change(device, player=name)
    return seats()


def limited_to_own_moves(action: dict[str, Any]) -> dict[str, Any]:
    """The action to submit. Refuses a guest's fix or undo of another player's move."""
    request, revision = parse_request(action)
    if not isinstance(request, Undo | Correct | Retract | Handover) or is_owner():
        return action
    snapshot, device = table().snapshot, asking_device()
    player = name_key(device.player) if device and device.player else None
    if revision not in (None, snapshot.revision):
        raise Refusal("stale", "The game has moved on since that screen was drawn.")
    if player not in _players_concerned(request, snapshot):
        raise Refusal("not_your_move", "A guest's phone fixes and undoes only its own player's throws.")
    # The game may move on before the writer comes to it, and the latest move would then be somebody else's.
    return action | {"revision": snapshot.revision}


def _players_concerned(fix: Undo | Correct | Retract | Handover, snapshot: Snapshot) -> set[str]:
    state = snapshot.shown
    if snapshot.game is None:
        return set()
    if isinstance(fix, Undo):
        move = state["undo"] or {}
        seats = [move.get("seat"), move.get("next")]
    elif fix.throw is None and state["waiting"] and not isinstance(fix, Handover):
        seats = [state["waiting_seat"]]
    else:
        step, _ = find_throw(snapshot.game.latest, fix.throw)
        seats = [step.before.state.active]
        if isinstance(fix, Handover):  # "That was my throw" is for the next player to say too.
            seats += [throw["next"] for throw in state["fixable"] if throw["number"] == step.state.throw_count]
    return {name_key(state["players"][seat]) for seat in seats if seat is not None}
