"""The Pi itself, for an owner's screen: restart, shut-down and the date."""

from flask import Blueprint, Response, jsonify

from pi_table.system import power
from pi_table.web.context import need_pairing

blueprint = Blueprint("machine", __name__)
blueprint.before_request(need_pairing)


@blueprint.get("/api/machine")
def abilities() -> Response:
    return jsonify(restart=power.can_restart(), shut_down=power.can_shut_down())
