"""Pairing, set-up, backups, the history and the fairness of the dice."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from scripts.dashboard.site import ServedTable
from tests.browser.kit import expect_scores, failing_requests, tap


def test_a_guest_watches_until_paired_and_again_once_unpaired(site, screen):
    site.open(camera=True)
    owner = screen("/setup")
    code = owner.locator(".code").inner_text()
    guest = screen(paired=False)
    expect(guest.get_by_text("This screen can only watch")).to_be_visible()
    site.start("Anna", "Boris")
    site.turn(1, 1, 2, 3, 4)
    site.sees(2, 2, 2, 3, 4, doubt="cocked")
    expect(guest.locator("#headline")).to_have_text("Are these the right dice?")
    expect_scores(guest, -1, 0)
    expect(guest.locator("main button:visible, img")).to_have_count(0)
    for path in ("/#new", "/setup", "/phone", "/pair"):
        guest.goto(site.url(path))
        assert code[:4] + code[-4:] not in guest.content().replace("&nbsp;", "")

    guest.get_by_label("The table's code").fill("123")
    with failing_requests(guest):
        tap(guest, "Pair")
        expect(guest.locator("#pairing-refused")).to_contain_text("That is not the code")
    guest.get_by_label("The table's code").fill(code)
    guest.get_by_label("A name for this device").fill("<b>Kitchen</b>")
    tap(guest, "Pair")
    tap(guest, "That's right")
    expect(guest.locator(".counter")).to_be_visible()

    owner.reload()
    expect(owner.locator("#devices b")).to_have_text("<b>Kitchen</b>")
    tap(owner, "Unpair")
    tap(owner, owner.locator("dialog[open]").get_by_role("button", name="Unpair"))
    expect(owner.locator("#devices")).to_contain_text("None yet")
    expect(owner.locator(".code")).not_to_have_text(code)
    with failing_requests(guest):
        tap(guest, "Done")
        expect(guest.get_by_role("link", name="Watching")).to_be_visible()
    assert site["scores"] == [-1, 0]


def test_the_builder_frames_the_tray_and_tries_each_part(site, screen):
    site.open(camera=True, buttons=True)
    page = screen("/setup")
    expect(page.locator("#advice")).to_contain_text("Light. There is enough.")
    expect(page.locator("#viewfinder img")).to_have_js_property("naturalWidth", 800)

    def drag(start, end):
        box = page.locator("#viewfinder").bounding_box()
        with page.expect_response("**/api/settings"):
            for (x, y), then in ((start, page.mouse.down), (end, page.mouse.up)):
                page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
                then()
        expect(page.locator("[data-edge]").nth(2 if end[0] > 0.5 else 0)).to_have_value(str(round(end[0] * 100)))
        return site.table.store.settings.region

    assert drag((0.2, 0.3), (0.8, 0.7)) == pytest.approx((0.2, 0.3, 0.8, 0.7), abs=0.01)
    page.reload()
    expect(page.locator("[data-edge]").first).to_have_value("20")
    expect(page.locator("#viewfinder img")).to_have_js_property("naturalWidth", 800)
    assert drag((0.2, 0.7), (0.1, 0.9)) == pytest.approx((0.1, 0.3, 0.8, 0.9), abs=0.01)

    site.sees(1, 2, 3, 3, 6)
    expect(page.locator("#test-throw .dice")).to_have_attribute("aria-label", "1 2 3 3 6")
    site.board.press("buzzer", 2)
    site.advance(0.1)
    expect(page.get_by_label("Buzzers 3: pressed")).to_be_visible()
    site.board.release("buzzer", 2)
    site.advance(1)
    expect(page.get_by_label("Buzzers 3: works")).to_be_visible()
    with page.expect_response("**/api/settings"):
        page.get_by_label("piezo").uncheck()
    assert site.table.store.settings.sounds is False


def test_a_backup_from_the_page_restores_on_another_table(site, screen, tmp_path):
    site.open(camera=True)
    site.start("Anna", "Boris")
    site.sees(1, 2, 3, 3, 6)
    site.act({"type": "correct", "dice": [1, 2, 3, 3, 3]})
    page = screen("/setup")
    expect(page.get_by_role("link", name="Download 1 picture")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    download.value.save_as(tmp_path / "backup.zip")

    with closing(ServedTable(tmp_path / "other")) as other:
        other.open()
        page.goto(other.url("/setup"))
        chooser, outcome = page.locator("#backup-file"), page.locator("#restored")
        with failing_requests(page):
            chooser.set_input_files({"name": "cat.zip", "mimeType": "application/zip", "buffer": b"meow"})
            expect(outcome).to_contain_text("not a backup")
        chooser.set_input_files(tmp_path / "backup.zip")
        expect(outcome).to_have_text("Added 1 game; 0 were here already.")
        assert other["hand"] == [1, 2, 3, 3, 3]
        page.goto("about:blank")


def test_the_history_pages_through_games_and_shows_each_turn(site, screen):
    site.start("Anna", "Boris")
    for face in (6, 1, 6, 1, 6, 1, 3, 1):
        site.turn(face, face, face, 4, 5)
    for _ in range(20):
        site.act({"type": "new", "players": ["Katya", "Misha"]})
    page = screen("/history")
    expect(page.locator(".wins li")).to_have_text(["Anna1 of 1", "Boris0 of 1"])
    tap(page, "Earlier games")
    expect(page.locator("#games > li")).to_have_count(21)
    page.get_by_role("link", name="Turn by turn").last.click()
    expect(page.locator(".sheet tbody tr:last-child b")).to_have_text(["21", "4"])
    expect(page.locator(".turns .total")).to_have_count(8)
    expect(page.locator(".chart polyline")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="Game record").click()
    assert json.loads(download.value.path().read_text().splitlines()[0])["players"] == ["Anna", "Boris"]


def test_the_dice_get_a_verdict_only_after_enough_throws(site, screen):
    site.open(camera=True)
    site.act({"type": "new", "players": ["Anna", "Boris"]})
    page = screen("/fairness")
    expect(page.locator("#fairness h2")).to_have_text("Too early to tell")
    for _ in range(24):  # The opening is tied again and again.
        site.sees(1, 2, 3, 6, 6)
    page.reload()
    expect(page.locator("#fairness h2")).to_have_text("They do not look fair")
    expect(page.locator(".faces b")).to_have_text(["24", "24", "24", "0", "0", "48"])
