import itertools
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.panel.mock import SIX_SEATS, MockBoard
from hardware.panel.panel import Lights, Panel, Pins
from pi_table.clock import ManualClock

MS = 0.001


class Bench:
    """A panel on mock pins, polled only when it asks to be, as the table does."""

    def __init__(self, pins=SIX_SEATS, *, down_at_start=(), wake=None):
        self.clock = ManualClock()
        self.start = self.clock.now
        self.board = MockBoard(pins, self.clock)
        for button in down_at_start:
            self.board.press(*button)
        self.panel = Panel(pins, self.board.factory, wake=wake or (lambda: None))
        self.presses = []

    def until(self, ms):
        end = self.start + ms * MS
        while (deadline := self.panel.next_deadline()) is not None and deadline <= end:
            self.clock.now = max(deadline, self.clock.now)
            self.presses += self.panel.poll(self.clock.now)
        self.clock.now = max(end, self.clock.now)
        self.presses += self.panel.poll(self.clock.now)
        return [(p.part, p.index, p.kind, round((p.t - self.start) / MS, 3)) for p in self.presses]

    def edges(self, part, index, times_ms):
        """Edges that close and open the contact by turns, each delivered as it happens."""
        for ms, down in zip(times_ms, itertools.cycle([True, False])):
            self.edge(part, index, ms, down=down)

    def edge(self, part, index, ms, *, down, delivered_ms=None):
        self.until(ms if delivered_ms is None else delivered_ms)
        self.board.edge(part, index, down=down, t=self.start + ms * MS)
        self.presses += self.panel.poll(self.clock.now)


@pytest.fixture
def bench():
    return Bench()


def test_five_edges_in_8_ms_are_one_press_timed_by_the_first(bench):
    bench.edges("buzzer", 0, [0, 1, 3, 6, 8])
    assert bench.until(500) == [("buzzer", 0, "down", 0)]


def test_a_1_ms_pulse_from_a_light_switch_is_no_press(bench):
    bench.edges("buzzer", 0, [0, 1])
    assert bench.until(3000) == []


def test_a_pulse_is_no_press_when_its_end_is_reported_late(bench):
    bench.edge("done", 0, 0, down=True)
    bench.edge("done", 0, 1, down=False, delivered_ms=20)
    assert bench.until(500) == []


def test_a_pulse_does_not_backdate_a_later_press(bench):
    bench.edges("buzzer", 0, [0, 1, 35])
    assert bench.until(500) == [("buzzer", 0, "down", 35)]


def test_a_40_ms_tap_counts_though_it_bounces_at_both_ends(bench):
    bench.edges("hold", 2, [0, 1, 2, 40, 42, 43])
    assert bench.until(500) == [("hold", 2, "down", 0), ("hold", 2, "up", 40)]


def test_a_press_is_known_well_within_the_budget_for_its_light(bench):
    bench.edges("hold", 0, [0])
    assert bench.until(31) == [("hold", 0, "down", 0)]


def test_two_presses_2_ms_apart_rank_correctly_when_their_callbacks_come_in_the_other_order(bench):
    bench.edge("buzzer", 0, 2, down=True)
    bench.edge("buzzer", 5, 0, down=True, delivered_ms=19)
    assert bench.until(500) == [("buzzer", 5, "down", 0), ("buzzer", 0, "down", 2)]


def test_a_worn_buzzer_that_was_first_beats_a_clean_one(bench):
    bench.edge("buzzer", 1, 0, down=True)
    bench.edge("buzzer", 0, 2, down=True)
    for ms, down in [(4, False), (12, True), (18, False), (27, True)]:
        bench.edge("buzzer", 1, ms, down=down)
    assert bench.until(500) == [("buzzer", 1, "down", 0), ("buzzer", 0, "down", 2)]


def test_a_buzzers_edge_is_undecided_until_it_is_reported_or_discarded(bench):
    bench.board.press("hold")
    assert bench.panel.undecided_since() is None
    bench.board.press("buzzer", 3)
    for ms in (0, 10, 25):
        assert bench.panel.undecided_since() == bench.start
        bench.until(ms)
    bench.edges("buzzer", 0, [100, 101])
    assert bench.panel.undecided_since() == bench.start + 100 * MS
    bench.until(160)
    assert bench.panel.undecided_since() is None


def test_a_noisy_wire_presses_nothing_and_holds_up_no_other_button_for_long(bench):
    for ms in range(0, 400, 5):
        bench.edges("shop", 0, [ms, ms + 1])
        if ms == 300:
            bench.edge("hold", 0, 302, down=True)
    assert bench.until(397) == [("hold", 0, "down", 302)]


def test_a_stuck_button_claims_nothing_and_is_named_until_it_comes_free():
    bench = Bench(down_at_start=[("buzzer", 1)])
    bench.edge("buzzer", 1, 1000, down=False)  # A tremor is not a release.
    bench.edge("buzzer", 1, 1002, down=True)
    assert bench.until(5000) == []
    assert [(fault.code, "buzzer 2 (GPIO 24)" in fault.message) for fault in bench.panel.faults] == [
        ("button_stuck", True)
    ]

    bench.edge("buzzer", 1, 5000, down=False)
    bench.edge("buzzer", 1, 5200, down=True)
    assert bench.until(5300) == [("buzzer", 1, "down", 5200)]
    assert bench.panel.faults == []


def test_held_for_2_s_is_one_long_press_and_a_release_still_follows(bench):
    bench.edges("done", 0, [0, 1995, 1997, 5900])
    assert bench.until(8000) == [("done", 0, "down", 0), ("done", 0, "long", 2000), ("done", 0, "up", 5900)]


def test_held_for_6_s_is_also_one_very_long_press(bench):
    bench.edges("done", 0, [0, 5995, 5997, 20_000])
    kinds = [(kind, t) for _, _, kind, t in bench.until(21_000)]
    assert kinds == [("down", 0), ("long", 2000), ("very_long", 6000), ("up", 20_000)]


def test_let_go_just_before_2_s_is_not_long(bench):
    bench.edges("done", 0, [0, 1990])
    assert [kind for _, _, kind, _ in bench.until(8000)] == ["down", "up"]


def test_hammering_gives_every_press(bench):
    bench.edges("buzzer", 0, range(0, 1000, 50))
    assert [kind for _, _, kind, _ in bench.until(4000)] == ["down", "up"] * 10


def test_a_poll_that_comes_late_loses_nothing(bench):
    for ms, down in [(0, True), (40, False), (100, True), (2500, False)]:
        bench.board.edge("done", down=down, t=bench.start + ms * MS)
    assert [press.kind for press in bench.panel.poll(bench.start + 9)] == ["down", "up", "down", "long", "up"]


def test_the_brief_pulses_of_the_vibration_sensor_are_one_knock(bench):
    bench.edges("knock", 0, [0, 0.2, 3, 3.1, 40, 41, 500, 500.1])
    assert bench.until(3000) == [("knock", 0, "down", 0), ("knock", 0, "down", 500)]


def test_edges_stamped_with_the_time_of_day_still_count(bench):
    bench.board.edge("done", down=True, t=1.8e9)
    bench.until(0)
    assert bench.until(100) == [("done", 0, "down", 0)]


def test_an_exception_in_a_callback_silences_no_button():
    woken = []

    def wake():
        woken.append(True)
        raise RuntimeError

    bench = Bench(wake=wake)
    bench.edges("hold", 0, [0])
    bench.edges("hold", 1, [5])
    assert bench.until(100) == [("hold", 0, "down", 0), ("hold", 1, "down", 5)]
    assert len(woken) == 2


def test_edges_from_another_thread_all_arrive():
    bench = Bench()
    bench.clock.now += 100

    def hammer():
        for n in range(800):
            bench.board.edge("buzzer", down=n % 2 == 0, t=bench.start + n * 0.05)

    thread = threading.Thread(target=hammer)
    thread.start()
    while thread.is_alive():
        bench.presses += bench.panel.poll(bench.clock.now)
    # The clock is far ahead of the edges, so a poll between two of them also finds the button held for long.
    assert [kind for _, _, kind, _ in bench.until(0) if kind in ("down", "up")] == ["down", "up"] * 400


def test_the_panel_starts_no_thread_and_asks_for_no_poll_when_idle():
    before = set(threading.enumerate())
    bench = Bench()
    bench.board.tap("done")
    bench.until(200)
    assert set(threading.enumerate()) <= before
    assert bench.panel.next_deadline() is None


@settings(max_examples=40)
@given(
    st.lists(st.integers(0, 60), min_size=6, max_size=6, unique=True),
    st.lists(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), max_size=4), min_size=6, max_size=6),
    st.lists(st.integers(0, 19), min_size=6, max_size=6),
)
def test_any_race_of_bouncing_buzzers_with_late_callbacks_goes_by_first_edge(firsts, bounces, delays):
    bench = Bench()
    deliveries = []
    for seat in range(6):
        times = itertools.accumulate(itertools.chain(*bounces[seat]), initial=firsts[seat])
        deliveries += [(ms + delays[seat], ms, seat, n % 2 == 0) for n, ms in enumerate(times)]
    for delivered_ms, ms, seat, down in sorted(deliveries):
        bench.edge("buzzer", seat, ms, down=down, delivered_ms=delivered_ms)
    assert bench.until(500) == [("buzzer", firsts.index(ms), "down", ms) for ms in sorted(firsts)]


def test_lights_show_what_is_asked_and_the_winners_lamp_blinks(bench):
    bench.until(0)
    lights = Lights(hold=(True, False, True), lamps=("on", "blink"), tray=True)
    seen = []
    for ms in (10, 210, 410, 610):
        bench.panel.show(lights)  # Showing the same again must not restart the blink.
        bench.until(ms)
        seen.append(bench.board.lamps[:3])
    assert seen == [(True, True, False), (True, False, False)] * 2
    assert bench.board.hold_lights == (True, False, True, False, False)
    assert bench.board.tray_light

    bench.panel.show(Lights())
    assert not any(bench.board.lamps)
    assert bench.panel.next_deadline() is None


def test_the_piezo_plays_notes_and_rests_and_then_falls_silent(bench):
    bench.panel.play([(880, 0.1), (0, 0.05), (110, 0.1)], bench.start)
    heard = []
    for ms in (0, 120, 200, 260):
        bench.until(ms)
        heard.append(bench.board.piezo_hz)
    assert heard == [880, 0, 110, 0]


def test_a_new_tune_cuts_off_the_old(bench):
    bench.panel.play([(880, 1), (440, 1)], bench.start)
    bench.panel.play([(220, 0.1)], bench.start)
    assert bench.board.piezo_hz == 220
    bench.until(1500)
    assert bench.board.piezo_hz == 0


def test_every_part_is_optional():
    bench = Bench(Pins(done=6))
    bench.panel.show(Lights(hold=(True,) * 5, lamps=("blink",) * 6, tray=True))
    bench.panel.play([(440, 1)], bench.start)
    assert bench.panel.next_deadline() is None
    bench.board.press("done")
    assert bench.until(50) == [("done", 0, "down", 0)]


def test_a_busy_pin_is_named_and_the_other_parts_work():
    from gpiozero import OutputDevice

    clock = ManualClock()
    pins = Pins(hold_lights=(10, 19))
    board = MockBoard(pins, clock)
    with OutputDevice(10, pin_factory=board.factory):
        panel = Panel(pins, board.factory, wake=lambda: None)
        panel.show(Lights(hold=(True, True)))
        assert board.hold_lights == (False, True)
    (fault,) = panel.faults
    assert fault.code == "pin_busy"
    assert "GPIO 10 (hold light 1)" in fault.message
    assert "SPI" in fault.message


def test_closing_leaves_the_table_dark_and_quiet_and_the_pins_free(bench):
    bench.panel.show(Lights(hold=(True,), lamps=("blink",), tray=True))
    bench.panel.play([(440, 9)], bench.start)
    bench.panel.close()
    assert not any([*bench.board.hold_lights, *bench.board.lamps, bench.board.tray_light, bench.board.piezo_hz])
    assert Panel(SIX_SEATS, bench.board.factory, wake=lambda: None).faults == []


def test_a_long_demo_leaves_no_growing_history(bench):
    for n in range(300):
        bench.panel.show(Lights(tray=n % 2 == 0))
    assert len(bench.board.factory.pin(SIX_SEATS.tray_light).states) < 50
