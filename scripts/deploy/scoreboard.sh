#!/bin/bash
# Opens the table's page in a browser that fills the screen. pi-table-kiosk.service runs this.
set -euo pipefail

# Chromium would stay on its error page, so wait until the table answers.
url=$(
    /opt/pi-table/current/bin/python -I - <<'END'
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

from pi_table.config.config import load_config
from pi_table.system.network import table_urls

while True:
    config = load_config(Path("/etc/pi-table/config.toml"))
    url = table_urls(config.host, config.port)[-1]
    try:
        socket.create_connection((urlsplit(url).hostname, config.port), timeout=5).close()
        break
    except OSError:
        time.sleep(3)
print(url)
END
)

# A Pi 4 would play through its headphone socket.
if [[ -e /proc/asound/vc4hdmi0 ]]; then export ALSA_CARD=vc4hdmi0; fi

# Nobody can tap a TV, so sound must be allowed without a tap.
exec chromium --kiosk --ozone-platform=wayland --autoplay-policy=no-user-gesture-required \
    --user-data-dir=/run/pi-table-kiosk --password-store=basic --no-first-run --noerrdialogs \
    --disable-features=Translate --disable-background-networking --disable-component-update --disable-sync "$url"
