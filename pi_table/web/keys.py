"""The game screen's keys, where they stand in for a button of the table."""

from typing import Any

from flask import Blueprint

from pi_table.web.context import open_to, table

blueprint = Blueprint("keys", __name__)


@blueprint.post("/api/done")
@open_to("guests")
def done() -> dict[str, Any]:
    """As with the real button, the outcome comes in the state."""
    table().tap_done()
    return {}
