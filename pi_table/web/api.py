"""The game itself: its state, its actions, the camera's pictures and the demo's buttons."""

from functools import partial

from flask import Blueprint, Response, jsonify, request

from engine import MalformedAction, Refusal
from pi_table.web.context import (
    Demo,
    device_name,
    json_body,
    need_owner,
    need_pairing,
    open_to,
    query_number,
    site,
    table,
)
from pi_table.web.seats import limited_to_own_moves
from pi_table.web.streams import Stream

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.get("/state")
def state() -> Response:
    return jsonify(table().view())


@blueprint.post("/actions")
@open_to("guests")
def act() -> Response:
    action = json_body()
    if action.get("type") == "pass" and not site().access.is_loopback(request.environ):
        raise Refusal("loopback_only", "Only the table itself closes the shop.")
    return jsonify(table().submit(limited_to_own_moves(action), device_name() or None))


@blueprint.get("/events")
def events() -> Response:
    streams = site().streams
    is_paired = partial(site().access.is_paired, request.environ)
    stream = Stream(is_paired(), request.environ.get("waitress.client_disconnected", lambda: False), is_paired)
    streams.admit(stream)
    response = Response(streams.events(stream), mimetype="text/event-stream")
    response.headers["X-Accel-Buffering"] = "no"  # Or nginx would hold the states back.
    response.call_on_close(lambda: streams.release(stream))
    return response


@blueprint.get("/camera.jpg")
def camera_picture() -> Response:
    need_owner()
    annotated = bool(query_number("annotated", 0, range(2)))
    camera_worker = table().camera_worker
    return _picture(camera_worker.picture(annotated) if camera_worker else None)


@blueprint.get("/question.jpg")
def question_picture() -> Response:
    need_pairing()
    return _picture(table().question_picture())


@blueprint.get("/advice")
def advice() -> Response:
    need_owner()
    camera_worker = table().camera_worker
    return jsonify(advice=camera_worker.advice() if camera_worker else [])


@blueprint.post("/demo/throw")
@open_to("guests")
def demo_throw() -> Response:
    _demo().throw()
    return jsonify({})


@blueprint.post("/demo/cup")
@open_to("guests")
def demo_cup() -> Response:
    _demo().turn_cup()
    return jsonify({})


@blueprint.post("/demo/row")
@open_to("guests")
def demo_row() -> Response:
    _demo().line_up()
    return jsonify({})


@blueprint.post("/demo/press")
@open_to("guests")
def demo_press() -> Response:
    demo, body = _demo(), json_body()
    part, index, long = body.get("part"), body.get("index", 0), body.get("long", False)
    wired = table().view()["panel"]["parts"]
    if not (isinstance(part, str) and type(index) is int and 0 <= index < wired.get(part, 0) and type(long) is bool):
        raise MalformedAction("bad_value", 'A press needs a "part" and an "index" that the panel has.')
    demo.press(part, index, long)
    return jsonify({})


def _picture(jpeg: bytes | None) -> Response:
    if jpeg is None:
        raise Refusal("no_picture", "There is no picture at the moment.")
    return Response(jpeg, mimetype="image/jpeg")


def _demo() -> Demo:
    if (demo := site().demo) is None:
        raise Refusal("no_demo", "This is a real table: it has no simulated dice or buttons.")
    return demo
