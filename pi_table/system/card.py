"""What the card on the table's lid says. It is read months later, so it holds no address that a router may change."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from segno.helpers import make_wifi_data

from pi_table.system.network import EVERY_ADDRESS, local_name, url_of

OWN_WIFI_ADDRESS = "10.41.0.1"
"""comitup gives the Pi this address on its own Wi-Fi, and serves the page for joining a network on port 80."""


@dataclass(frozen=True)
class OwnWifi:
    name: str
    password: str

    @property
    def link(self) -> str:
        """What a phone's camera takes for an offer to join."""
        return make_wifi_data(self.name, self.password, security="WPA")


@dataclass(frozen=True)
class Card:
    code: str
    home_url: str
    wifi: OwnWifi | None
    own_wifi_url: str

    join_url = f"http://{OWN_WIFI_ADDRESS}/"

    @property
    def links(self) -> dict[str, str]:
        """What each QR code holds."""
        home = {"home": f"{self.home_url}pair#{self.code}"}
        return home | ({"wifi": self.wifi.link, "own": f"{self.own_wifi_url}pair#{self.code}"} if self.wifi else {})


def make_card(code: str, host: str, port: int) -> Card:
    home_url = url_of(local_name() if host in EVERY_ADDRESS else host, port)
    return Card(code, home_url, own_wifi(), url_of(OWN_WIFI_ADDRESS, port))


def own_wifi() -> OwnWifi | None:
    """`install.sh --wifi` puts a link to comitup's settings beside the table's config."""
    try:
        text = (Path(os.environ["CONFIGURATION_DIRECTORY"]) / "wifi.conf").read_text(encoding="utf-8")
        settings = dict(re.findall(r"^(\w+)[ \t]*[:=][ \t]*(.*\S)", text, re.MULTILINE))
        return OwnWifi(settings["ap_name"], settings["ap_password"])
    except (KeyError, OSError, ValueError):
        return None
