import io
import json
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pi_table.config.config import load_config
from pi_table.web import create_app
from tests.support.web_kit import app_of, device, refusal

READS = ["cameras", "cameras/picture.jpg?id=x", "replay", "replay/1.jpg", "doctor", "report.zip"]
CHANGES = ["cameras/choose", "cameras/turn", "cameras/refocus", "cameras/meter"]


def test_only_an_owner_sees_the_room_or_changes_the_camera(kit):
    app = app_of(kit)
    guest = device(app)
    guest.post("/api/pair", json={"code": kit.table.store.devices.code(guest=True)})
    for client, code in [(device(app), "not_paired"), (guest, "owners_only")]:
        answers = [client.get(f"/api/{path}") for path in READS] + [
            client.post(f"/api/{it}", json={}) for it in CHANGES
        ]
        assert set(map(refusal, answers)) == {(403, code)}


def test_the_region_turns_with_the_picture(kit):
    client = app_of(kit).test_client()
    client.post("/api/settings", json={"region": [0.1, 0.2, 0.5, 0.9]})
    turned = [client.post("/api/cameras/turn", json={}).json for _ in range(4)]
    assert [settings["rotation"] for settings in turned] == [90, 180, 270, 0]
    assert (turned[0]["region"], turned[3]["region"]) == ([0.1, 0.1, 0.8, 0.5], [0.1, 0.2, 0.5, 0.9])


def test_a_table_with_no_camera_says_so(kit):
    client = app_of(kit).test_client()
    assert client.get("/api/cameras").json["cameras"] == client.get("/api/replay").json["frames"] == []
    assert refusal(client.post("/api/cameras/choose", json={"id": "usb:0"})) == (404, "no_such_camera")
    assert refusal(client.post("/api/cameras/choose", json={"id": 0})) == (400, "bad_value")
    assert refusal(client.get("/api/replay?dice=seven")) == (400, "bad_value")
    assert refusal(client.get("/api/replay/1.jpg")) == (404, "no_picture")


@pytest.mark.parametrize("started", [False, True])
def test_a_report_holds_the_game_and_the_log_but_no_secret(kit, started):
    devices, address = kit.table.store.devices, "rtsp://anna:s3cret@phone/live?key=k3y"
    code, guest_code, token = devices.code(), devices.code(guest=True), devices.add("Tablet")[1]
    log = [f"Failed: {address}", f"GET /pair?code={code} {guest_code}", f"Cookie: pi_table_device={token}; x=1"]
    config = replace(load_config(None), camera=address)
    app = create_app(kit.table, config, diagnostics=SimpleNamespace(findings=list, log=lambda: log))
    if started:
        kit.start("Anna", "Борис")
    with zipfile.ZipFile(io.BytesIO(app.test_client().get("/api/report.zip").data)) as report:
        members = {name: report.read(name).decode() for name in report.namelist()}
    assert not [secret for secret in ("s3cret", "k3y", code, guest_code, token) if secret in "".join(members.values())]
    assert members["log.txt"].startswith("Failed: rtsp://phone\n")
    assert json.loads(members["settings.json"])["config"]["camera"] == "rtsp://phone"
    assert ("Anna" in members.get("game.jsonl", "")) == started
