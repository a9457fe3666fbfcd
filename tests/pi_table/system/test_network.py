"""Which address goes into the QR code, on the kinds of machine that people have."""

import socket
import subprocess

import ifaddr
import pytest

from pi_table.system import network

LOOPBACK = ("lo", "127.0.0.1")
HYPER_V, WIFI = "Hyper-V Virtual Ethernet Adapter", "Intel(R) Wi-Fi 6 AX201"


@pytest.mark.parametrize(
    ("interfaces", "default", "best"),
    [
        ([LOOPBACK, ("bridge100", "192.168.64.1"), ("en0", "192.168.1.7")], "en0", "192.168.1.7"),
        ([("utun3", "10.8.0.2"), ("en0", "192.168.1.7")], "utun3", "192.168.1.7"),
        ([(HYPER_V, "172.20.0.1"), (WIFI, "192.168.1.7")], WIFI, "192.168.1.7"),
        ([("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"), (WIFI, "192.168.1.7")], None, "192.168.1.7"),
        ([("Realtek PCIe GbE", "10.0.0.9"), (HYPER_V, "192.168.1.7")], HYPER_V, "192.168.1.7"),
        ([("Bluetooth Device", "169.254.3.4"), (WIFI, "192.168.1.7")], None, "192.168.1.7"),
        ([("eth0", "10.0.0.9"), ("wlan0", "192.168.1.7")], "wlan0", "192.168.1.7"),
        ([LOOPBACK, ("docker0", "172.17.0.1"), ("wlan0", "10.41.0.1")], None, "10.41.0.1"),
        ([LOOPBACK], None, "127.0.0.1"),
    ],
)
def test_the_first_address_is_the_one_that_a_tablet_can_reach(monkeypatch, interfaces, default, best):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 0), 64, name), ifaddr.IP(address, 24, name)], index)
        for index, (name, address) in enumerate(interfaces)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(
        network, "default_interface", lambda: next((a.index for a in adapters if a.name == default), None)
    )
    assert network.table_urls("0.0.0.0", 8021)[0] == f"http://{best}:8021/"


@pytest.fixture
def routes(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(network, "ROUTES", tmp_path / "route")
    monkeypatch.setattr(socket, "if_nametoindex", {"eth0": 2, "wlan0": 3, "en0": 11}.__getitem__)
    return network.ROUTES


def test_linux_prefers_the_default_route_with_the_lowest_metric(routes):
    routes.write_text(
        "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
        "wlan0\t00000000\t0101A8C0\t0003\t0\t0\t1000\t00000000\t0\t0\t0\n"
        "eth0\t00000000\t0100000A\t0003\t0\t0\t200\t00000000\t0\t0\t0\n"
        "wlan0\t0001A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0\n"
    )
    assert network.default_interface() == 2


@pytest.mark.parametrize(("said", "index"), [("    gateway: 192.168.1.1\n  interface: en0\n", 11), ("", None)])
def test_macos_is_asked_for_its_default_route(routes, monkeypatch, said, index):
    monkeypatch.setattr(subprocess, "run", lambda words, **_: subprocess.CompletedProcess(words, 0, said))
    assert network.default_interface() == index
