"""The Set-up page's section for the Pi itself, and the card for the lid."""

from unittest.mock import Mock

import cv2
import numpy as np
from playwright.sync_api import expect

from pi_table.system import power
from tests.browser.kit import assert_accessible


def test_shutting_down_asks_first(screen, monkeypatch):
    monkeypatch.setattr(power, "can_shut_down", lambda: True)
    monkeypatch.setattr(power, "shut_down", shut_down := Mock())
    page = screen("/setup")
    page.click("#shut-down")
    page.get_by_role("button", name="Cancel").click()
    page.click("#shut-down")
    shut_down.assert_not_called()
    page.locator("dialog[open]").get_by_role("button", name="Shut down").click()
    expect(page.locator("#machine-state")).to_contain_text("green light")
    shut_down.assert_called_once()


def test_the_printed_card_can_be_scanned(screen, tmp_path, monkeypatch):
    (tmp_path / "wifi.conf").write_text("ap_name: dice-table-k3m9\nap_password: w7hq2xr4mbe9\n")
    monkeypatch.setenv("CONFIGURATION_DIRECTORY", str(tmp_path))
    page = screen("/card", "ru")
    assert_accessible(page)
    page.emulate_media(media="print")
    expect(page.locator("#print")).to_be_hidden()
    picture = cv2.imdecode(np.frombuffer(page.locator("#card svg").nth(1).screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    scanned = cv2.QRCodeDetector().detectAndDecode(cv2.resize(picture, None, fx=3, fy=3))[0]
    assert scanned == "WIFI:T:WPA;S:dice-table-k3m9;P:w7hq2xr4mbe9;;"
