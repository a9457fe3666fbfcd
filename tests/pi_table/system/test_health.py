import pytest

from pi_table.clock import ManualClock
from pi_table.system.health import Health


@pytest.fixture
def after(tmp_path):
    """Sets the sensors, lets time pass, and gives the codes of the notices."""
    clock = ManualClock()
    health = Health(clock, tmp_path)

    def look(seconds, *, alarm=0, celsius=50):
        sensors = [("nvme", "temp1_input", 99_000), ("cpu_thermal", "temp1_input", celsius * 1000)]
        for number, (name, file, value) in enumerate([*sensors, ("rpi_volt", "in0_lcrit_alarm", alarm)]):
            (folder := tmp_path / f"hwmon{number}").mkdir(exist_ok=True)
            (folder / "name").write_text(f"{name}\n")
            (folder / file).write_text(f"{value}\n")
        clock.now += seconds
        return [notice.code for notice in health.notices()]

    return look


def test_a_dip_in_the_power_is_shown_for_five_minutes(after):
    assert [after(1), after(1, alarm=1), after(299), after(2)] == [[], ["weak_power"], ["weak_power"], []]


def test_the_heat_notice_does_not_flicker_at_the_limit(after):
    assert [bool(after(1, celsius=celsius)) for celsius in (79, 80, 79, 75, 74, 79)] == [0, 1, 1, 1, 0, 0]


def test_a_sensor_that_cannot_be_read_gives_no_notice(after, tmp_path):
    assert after(1, alarm="") == []
    assert Health(ManualClock(), tmp_path / "none").notices() == []
