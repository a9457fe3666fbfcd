import os
import socket
import sys
from contextlib import suppress

import pytest

from pi_table.clock import ManualClock
from pi_table.system.watchdog import Watchdog

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd runs only on Linux")


@pytest.fixture(params=["notify", f"@pi-table-test-{os.getpid()}"], ids=["file", "abstract"])
def heard(request, tmp_path, monkeypatch):
    """Stands in for systemd, and gives the messages since the last call."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", request.param)
    monkeypatch.setenv("WATCHDOG_USEC", "30000000")
    monkeypatch.delenv("WATCHDOG_PID", raising=False)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(request.param.replace("@", "\0"))
        systemd.setblocking(False)

        def messages():
            found = []
            with suppress(BlockingIOError):
                while True:
                    found.append(systemd.recv(100))
            return found

        yield messages


def test_systemd_hears_of_the_start_a_beat_well_within_its_limit_and_the_stop(heard):
    clock = ManualClock()
    watchdog = Watchdog(clock)
    watchdog.ready()
    for _ in range(30):
        watchdog.feed()
        clock.now += 1
    watchdog.stopping()
    assert heard() == [b"READY=1", *[b"WATCHDOG=1"] * 3, b"STOPPING=1"]


def test_a_systemd_that_does_not_listen_never_holds_up_the_game(heard):
    clock = ManualClock()
    watchdog = Watchdog(clock)
    for _ in range(2000):
        watchdog.feed()
        clock.now += 10
    assert 0 < len(heard()) < 2000


def test_outside_systemd_nothing_is_sent(heard, monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET")
    watchdog = Watchdog(ManualClock())
    watchdog.ready()
    watchdog.feed()
    assert heard() == []
