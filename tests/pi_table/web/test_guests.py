"""A guest may play and see a question's picture, and no more."""

import re

import pytest

from tests.pi_table.web.test_pairing import OPEN_TO_ALL
from tests.support.store_kit import NEW
from tests.support.web_kit import app_of, device, paired, refusal

NOT_YOURS = (403, "not_your_move")


@pytest.fixture
def app(kit):
    kit.start("Anna", "Boris", "Chloé")
    return app_of(kit)


def phone_of(app, player):
    phone = paired(app, guest=True)
    assert phone.post("/api/pair/seat", json={"player": player}).json["mine"] == player
    return phone


def act(phone, kind, **fields):
    return phone.post("/api/actions", json={"type": kind, **fields})


def test_a_guest_can_reach_only_what_play_needs_and_never_sees_a_code(kit, app):
    guest, code, answered = paired(app, guest=True), kit.store.devices.code(), set()
    for rule in app.url_map.iter_rules():
        path = re.sub("<.*>", "1", rule.rule)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            with guest.open(path, method=method, json=NEW) as response:
                assert path == "/api/events" or code not in re.sub(r"\s|&nbsp;", "", response.text)
                if response.status_code != 403 and path.startswith("/api/"):
                    answered.add(path.removeprefix("/api/"))
    for_play = {"actions", "done", "question.jpg", "pair/seat", "pair/seats"}
    assert {path for path in answered - OPEN_TO_ALL if not path.startswith("demo/")} == for_play
    assert refusal(guest.get("/api/backup")) == (403, "owners_only")


def test_a_guest_fixes_and_undoes_only_their_own_throws(kit, app):
    anna, boris, nobody = phone_of(app, "Anna"), phone_of(app, "Boris"), paired(app, guest=True)
    kit.throw(5, 5, 5, 1, 2)
    for phone in (boris, nobody):
        assert refusal(act(phone, "undo")) == refusal(act(phone, "retract")) == NOT_YOURS
        assert refusal(act(phone, "correct", dice=[1, 1, 2, 3, 4])) == NOT_YOURS
    assert act(anna, "correct", dice=[6, 6, 6, 1, 2]).json["hand"] == [1, 2, 6, 6, 6]
    undone = act(anna, "undo").json
    assert (undone["hand"], undone["news"]["device"]) == ([1, 2, 5, 5, 5], "Anna")

    kit.act("stand")
    kit.throw(1, 1, 2, 3, 4)
    assert refusal(act(anna, "undo")) == refusal(act(boris, "correct", throw=4, dice=[1] * 5)) == NOT_YOURS
    assert act(anna, "correct", throw=4, dice=[4, 4, 4, 1, 2]).json["scores"] == [4, 0, 0]
    assert act(paired(app), "correct", throw=4, dice=[3, 3, 3, 1, 2]).json["scores"] == [3, 0, 0]


def test_a_throw_that_waits_belongs_to_the_player_who_made_it(kit, app):
    anna, boris = phone_of(app, "Anna"), phone_of(app, "Boris")
    kit.turn(5, 5, 5, 1, 2)
    kit.sees(1, 1, 2, 3, 4, sure=False)
    assert refusal(act(anna, "retract")) == NOT_YOURS
    assert act(boris, "retract").json["question"] is None


def test_the_next_player_may_say_that_a_throw_was_theirs(kit, app):
    kit.throw(5, 5, 5, 1, 2)
    kit.throw(1, 1, 2, 3, 4)
    assert refusal(act(phone_of(app, "Chloé"), "handover")) == NOT_YOURS
    assert act(phone_of(app, "Boris"), "handover").json["scores"] == [5, 0, 0]


def test_each_phone_shows_its_player_and_last_use_and_a_taken_seat_is_known(kit, app):
    kit.store.now = lambda: 1000
    anna, boris = phone_of(app, "Anna"), phone_of(app, "Boris")
    kit.store.now = lambda: 2000
    assert boris.get("/api/pair/seats").json == {"mine": "Boris", "taken": ["Anna"]}
    listed = app.test_client().get("/api/devices").json["devices"]
    assert [(one["player"], one["guest"], one["used"]) for one in listed] == [
        ("Anna", True, 1000),
        ("Boris", True, 2000),
    ]
    assert refusal(anna.post("/api/pair/seat", json={"player": "Dima"})) == (400, "bad_value")


def test_the_owners_code_raises_a_guest_and_the_guests_code_lowers_nobody(kit, app):
    phone, devices = paired(app, guest=True), kit.store.devices
    for code in (devices.code(), devices.code(guest=True)):
        assert phone.post("/api/pair", json={"code": code}).json["guest"] is False
    assert (phone.get("/api/settings").status_code, len(devices.all())) == (200, 1)


def test_a_revoked_guest_is_told_and_only_the_guests_code_changes(kit, app):
    guest, own = paired(app, guest=True), app.test_client()
    before = own.get("/api/pair/code").json
    own.post(f"/api/devices/{guest.get('/api/pair').json['device']}/revoke", json={})
    assert (guest.get("/api/pair").json["revoked"], device(app).get("/api/pair").json["revoked"]) == (True, False)
    assert refusal(guest.post("/api/pair", json={"code": before["guest_code"]})) == (403, "wrong_code")
    assert own.get("/api/pair/code").json["code"] == before["code"]


def test_a_held_button_lets_one_device_pair_as_an_owner(kit, app):
    tablet = device(app)
    assert refusal(tablet.post("/api/pair", json={"button": True})) == (403, "button_not_held")
    kit.board.press("buzzer", 0)
    kit.advance(6.5)
    assert tablet.post("/api/pair", json={"button": True}).json["guest"] is False
    assert refusal(device(app).post("/api/pair", json={"button": True})) == (403, "button_not_held")
