"""Pairing a device by one of the table's codes, showing those codes, and revoking a device."""

import io
from typing import Any

import segno
from flask import Blueprint, Response, jsonify, request

from engine import MalformedAction, Refusal
from pi_table.store.devices import Device
from pi_table.system.network import table_urls
from pi_table.web.access import COOKIE, host_name, is_local_name, parse_address
from pi_table.web.context import asking_device, json_body, need_owner, open_to, query_number, site, table

blueprint = Blueprint("pairing", __name__, url_prefix="/api")

_COOKIE_SECONDS = 400 * 24 * 3600  # The longest that a browser keeps one; each visit renews it.


@blueprint.get("/pair")
def status() -> Response:
    if device := asking_device():
        table().store.devices.save_use(device)
    return _status(device, request.cookies.get(COOKIE, ""))


@blueprint.post("/pair")
@open_to("anybody")
def pair() -> Response:
    body = json_body()
    name, devices = body.get("name", ""), table().store.devices
    if not isinstance(name, str):
        raise MalformedAction("bad_value", '"name" must be text.')
    guest = False
    if body.get("button") is not True:
        guest = _is_guest_code(body.get("code"))
    elif not table().pairing_window.take():
        raise Refusal("button_not_held", "First hold a button of the table down until it beeps.")
    if device := asking_device():
        if device.guest and not guest:
            devices.change(device, guest=False)
        return status()
    return _status(*devices.add(name or _guess_name(request.headers.get("User-Agent", "")), guest=guest))


@blueprint.get("/pair/code")
def code() -> Response:
    need_owner()
    devices, address = table().store.devices, _address_for_phones()
    owner, guest = devices.code(), devices.code(guest=True)
    link = f"{address}pair#"
    return jsonify(code=owner, guest_code=guest, address=address, url=link + owner, guest_url=link + guest)


@blueprint.get("/pair/qr.svg")
def qr_code() -> Response:
    need_owner()
    picture = io.BytesIO()
    guest = bool(query_number("guest", 0, range(2)))
    url = f"{_address_for_phones()}pair#{table().store.devices.code(guest=guest)}"
    segno.make_qr(url, error="m").save(picture, kind="svg", scale=8, light="#fff", omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")


@blueprint.get("/devices")
def paired_devices() -> Response:
    need_owner()
    asking = asking_device()
    return jsonify(devices=[_device_to_json(device, asking) for device in table().store.devices.all()])


@blueprint.post("/devices/<device_id>/revoke")
def revoke(device_id: str) -> Response:
    table().store.devices.revoke(device_id)
    return jsonify({})


def _is_guest_code(code: object) -> bool:
    """False for the owner's code. Any other is refused."""
    if not isinstance(code, str):
        raise MalformedAction("bad_value", '"code" must be text.')
    devices, guesses, address = table().store.devices, site().guesses, request.remote_addr or ""
    with guesses.turn:
        guesses.admit(address)
        guest = devices.is_code(code, guest=True)
        if not guest and not devices.is_code(code):
            guesses.count_wrong(address)
            raise Refusal("wrong_code", "That is not the table's code. It changes when a device is unpaired.")
    return guest


def _status(device: Device | None, token: str) -> Response:
    loopback = site().access.is_loopback(request.environ)
    response = jsonify(
        paired=loopback or device is not None,
        loopback=loopback,
        device=device and device.id,
        guest=device is not None and device.guest and not loopback,
        revoked=bool(token) and device is None and not loopback,
    )
    if device:
        response.set_cookie(COOKIE, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict")
    return response


def _device_to_json(device: Device, asking: Device | None) -> dict[str, Any]:
    shown = {name: getattr(device, name) for name in ("id", "name", "paired", "guest", "player")}
    return shown | {"used": device.used or None, "this": asking is not None and asking.id == device.id}


def _address_for_phones() -> str:
    """An IP address where we can: "localhost" means the phone itself, and not every phone resolves a .local name."""
    host = request.headers.get("Host", "localhost")
    name = host_name(host) or "localhost"
    if site().access.is_proxied(request.environ):
        return f"{'https' if request.headers.get('X-Forwarded-Proto') == 'https' else 'http'}://{host}/"
    if parse_address(name) and not is_local_name(name):
        return f"http://{host}/"
    return table_urls(site().config.host, int(request.environ["SERVER_PORT"]))[0]


def _guess_name(user_agent: str) -> str:
    kinds = ("iPad", "iPhone", "Android", "Windows", "Macintosh", "Linux")  # Android says "Linux" too.
    return next((kind for kind in kinds if kind in user_agent), "").replace("Macintosh", "Mac / iPad")
