"""Finding the header, and gpiozero's real lgpio pins over a stand-in for the lgpio module."""

import os
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from hardware import board
from hardware.errors import PanelError
from hardware.panel import gpio
from hardware.panel.panel import Panel, Pins, open_factory

PI_5_REVISION = 0xD04170


class LgpioError(Exception):
    pass


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """Makes this machine a Pi 5 with the given chips, and gives its lgpio."""
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setattr(board, "MODEL", tmp_path / "model")
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: PI_5_REVISION)
    lgpio = MagicMock(error=LgpioError)
    lgpio.gpiochip_open.side_effect = lambda number: number
    outputs = set()
    lgpio.gpio_claim_output.side_effect = lambda _, pin: outputs.add(pin)
    lgpio.gpio_get_mode.side_effect = lambda _, pin: 2 * (pin in outputs)
    lgpio.gpio_read.return_value = 1
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)

    def fit(labels):
        board.MODEL.write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        lgpio.gpio_get_chip_info.side_effect = lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]]
        return lgpio

    yield fit
    sys.modules.pop("gpiozero.pins.lgpio", None)


def fault(chip=None):
    with pytest.raises(PanelError) as caught:
        open_factory(chip)
    return caught.value


@pytest.mark.parametrize(("number", "label"), [(0, "pinctrl-bcm2711"), (4, "pinctrl-rp1"), (15, "pinctrl-rp1")])
def test_the_header_is_found_by_its_label_whatever_its_number(pi, number, label):
    lgpio = pi({0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c00", 11: "other", number: label})
    assert open_factory(None).chip == number
    assert lgpio.gpiochip_open.call_count - lgpio.gpiochip_close.call_count == 1


def test_the_config_can_name_the_chip(pi):
    pi({0: "pinctrl-rp1", 12: "expander"})
    assert open_factory(12).chip == 12
    assert "/dev/gpiochip3" in fault(3).message


def test_with_no_header_the_labels_are_listed(pi):
    pi({10: "expander"})
    assert "10: expander" in fault().message


def test_a_laptops_own_gpio_chip_is_left_alone(pi):
    lgpio = pi({0: "INT34C5:00"})
    board.MODEL.unlink()
    assert fault().code == "gpio_missing"
    lgpio.gpiochip_open.assert_not_called()


def test_a_user_outside_the_gpio_group_is_told_to_join(pi, monkeypatch):
    pi({0: "pinctrl-rp1"})
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert (fault().code, "usermod -aG gpio" in fault().message) == ("gpio_denied", True)


def test_a_missing_lgpio_is_named(pi, monkeypatch):
    pi({0: "pinctrl-rp1"})
    monkeypatch.setitem(sys.modules, "lgpio", None)
    assert fault().code == "lgpio_missing"


def test_the_pipe_that_lgpio_makes_is_not_left_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text("open('.lgd-nfy0', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "lgpio", None)
    del sys.modules["lgpio"]
    gpio.import_lgpio()
    assert Path.cwd() == tmp_path
    assert not (tmp_path / ".lgd-nfy0").exists()


def test_the_kernels_stamp_reaches_the_press_with_no_debounce_in_between(pi):
    lgpio = pi({4: "pinctrl-rp1"})
    factory = open_factory(None)
    panel = Panel(Pins(buzzers=(23,), piezo=12), factory, wake=lambda: None)
    callback = lgpio.callback.call_args.args[3]

    callback(4, 23, 0, 7_250_000_000)
    panel.play([(1320, 0.1)], 8.0)

    assert [(press.part, press.kind, press.t) for press in panel.poll(8.0)] == [("buzzer", "down", 7.25)]
    lgpio.gpio_set_debounce_micros.assert_called_once_with(4, 23, 0)
    lgpio.tx_pwm.assert_called_with(4, 12, 1320, 50)
    panel.close()
    factory.close()
    assert panel.faults == []


def test_gpiozeros_own_switch_gives_mock_pins_that_can_sound(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    factory = open_factory(None)
    panel = Panel(Pins(done=6, piezo=12), factory, wake=lambda: None)
    factory.pin(6).drive_low()
    assert [press.kind for press in panel.poll(factory.ticks() + 0.1)] == ["down"]
    assert panel.faults == []
