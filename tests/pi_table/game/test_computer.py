"""The computer at a table whose clock the test moves."""

import random
import time

import pytest

from engine import Refusal
from engine.actions import Source, Throw
from pi_table.config.config import load_config
from pi_table.game.analysis import computer as module
from pi_table.game.analysis.computer import AFTER_FIX_SECONDS, PACE_SECONDS, RETRY_SECONDS, Computer
from pi_table.store import Store
from pi_table.web import create_app
from pi_table.writer.table import Table
from tests.support.game_kit import HANDS

TICK = 0.05


class Watcher:
    """Lets time pass for the table and its computer."""

    def __init__(self, kit):
        self.kit = kit
        self.sit_down()

    def sit_down(self):
        self.computer = Computer(self.kit.table, self.kit.clock, random.Random(3))

    def wait(self, seconds):
        """Gives the types of the computer's actions meanwhile."""
        moves, end = [], self.kit.clock.now + seconds
        while self.kit.clock.now < end:
            revision = self.kit["revision"]
            due = self.computer.step()
            if self.kit["revision"] != revision:
                moves.append(self.kit["last_action"]["type"])
            else:
                self.kit.advance(min(max(due or 0, TICK), end - self.kit.clock.now + 1e-9))
        return moves


@pytest.fixture
def watcher(kit):
    return Watcher(kit)


def against_robot(kit, **fields):
    kit.start("Anna", "Robot", computers=[None, "strong"], **fields)


def three_sixes_for_sale(kit, *people, **rules):
    """Everybody has 5 points, the computer sits last, and Anna stands on a hand that is well worth spoiling."""
    kit.start(*people, "Robot", computers=[*[None] * len(people), "strong"], rules=rules)
    for _ in range(len(people) + 1):
        kit.turn(*HANDS[5])
    kit.throw(1, 2, 6, 6, 6)
    kit.act("stand")


def test_it_leaves_a_game_of_people_and_a_persons_turn_alone(kit, watcher):
    assert watcher.wait(3) == []
    kit.start("Anna", "Boris")
    assert watcher.wait(3) == []
    against_robot(kit)
    kit.throw(1, 2, 3, 6, 6)
    assert watcher.wait(10) == []


def test_it_shows_each_move_for_a_while_and_holds_before_it_throws(kit, watcher):
    against_robot(kit)
    kit.turn(*HANDS[-1])
    kit.throw(1, 2, 3, 6, 6)
    assert watcher.wait(PACE_SECONDS - 0.1) == []
    assert watcher.wait(0.2) == ["hold"]
    assert kit["held"] == [6, 6]
    assert watcher.wait(PACE_SECONDS) == ["throw"]
    assert (kit["last_action"]["kept"], kit["last_action"]["by"]) == ([6, 6], "computer")


def test_its_dice_come_from_the_system(kit):
    assert isinstance(Computer(kit.table, kit.clock)._dice, random.SystemRandom)


def test_it_lets_people_buzz_first_and_still_buys_in_time(kit, watcher):
    three_sixes_for_sale(kit, "Anna", "Boris")
    assert watcher.wait(3.9) == []
    assert watcher.wait(0.2) == ["claim"]
    assert watcher.wait(PACE_SECONDS) == ["buy"]
    assert kit["scores"] == [-1, 5, 4]


def test_it_waits_for_a_person_who_is_choosing_and_buys_if_they_give_up(kit, watcher):
    three_sixes_for_sale(kit, "Anna", "Boris")
    watcher.wait(3.5)
    kit.tap("buzzer", 1)
    assert watcher.wait(10) == []
    kit.act("cancel")
    assert watcher.wait(2 * PACE_SECONDS + 0.1) == ["claim", "buy"]


def test_it_buys_in_time_however_short_the_windows(kit, watcher):
    three_sixes_for_sale(kit, "Anna", "Boris", shop_seconds=0.5, choose_seconds=0.5)
    assert watcher.wait(1) == ["claim", "buy"]


def test_it_gives_up_a_claim_that_is_no_use_to_it(kit, watcher):
    against_robot(kit)
    kit.turn(*HANDS[-1])
    kit.turn(*HANDS[5])
    kit.throw(1, 2, 3, 6, 6)
    kit.act("stand")
    kit.act("claim", player=1)
    assert watcher.wait(PACE_SECONDS + 0.1) == ["cancel"]


def test_undo_goes_back_over_its_moves_and_it_then_waits(kit, watcher):
    three_sixes_for_sale(kit, "Anna")
    assert watcher.wait(3 * PACE_SECONDS + 0.1) == ["claim", "buy", "throw"]
    kit.act("undo")
    assert (kit["scores"], kit["active"], kit["hand"]) == ([5, 5], 0, [1, 2, 6, 6, 6])
    assert watcher.wait(20) == []


def test_after_a_correction_there_is_time_to_undo_it(kit, watcher):
    against_robot(kit)
    kit.turn(*HANDS[-1])
    kit.act("correct", dice=list(HANDS[-2]))
    assert watcher.wait(AFTER_FIX_SECONDS - 0.1) == []
    assert watcher.wait(0.2) == ["throw"]


def its_throws(kit):
    return [throw.dice for _, throw in kit.table.snapshot.game.latest.throws() if throw.by is Source.COMPUTER]


def let_it_play_its_turn(kit, watcher):
    while kit["active"] == 1:
        watcher.wait(1)
    return its_throws(kit)


@pytest.mark.parametrize("fix", [{"kind": "undo"}, {"kind": "retract", "throw": 3}])
def test_after_an_undo_or_a_fix_and_even_a_restart_it_throws_the_same_dice(kit, watcher, fix):
    against_robot(kit)
    kit.turn(*HANDS[-1])
    thrown = let_it_play_its_turn(kit, watcher)
    for seed in range(3):
        kit.act(**fix)
        assert (kit["active"], its_throws(kit)) == (0, [])
        kit.restart()
        watcher.computer = Computer(kit.table, kit.clock, random.Random(seed))
        kit.act("stand") if kit["hand"] else kit.turn(*HANDS[-1])
        assert let_it_play_its_turn(kit, watcher) == thrown


def test_people_fix_their_own_throw_after_its_turn_and_never_its_dice(kit, watcher):
    against_robot(kit)
    kit.turn(*HANDS[-1])
    thrown = let_it_play_its_turn(kit, watcher)
    assert len(thrown) > 1
    assert [throw["number"] for throw in kit["fixable"]] == [3, 2, 1]
    assert not {"retract", "handover"} & set(kit["legal"])
    for kind, fields in (("retract", {}), ("handover", {}), ("handover", {"throw": 5}), ("correct", {"dice": [1] * 5})):
        with pytest.raises(Refusal) as refusal:
            kit.act(kind, **fields)
        assert refusal.value.code == "computer_dice"
    kit.act("correct", dice=list(HANDS[2]), throw=3, follow=True)
    assert (kit["scores"][0], its_throws(kit)) == (2, thrown)


def test_a_fix_that_makes_a_poker_gives_its_extra_turn_though_the_computer_has_moved(kit, watcher):
    against_robot(kit)
    kit.turn(1, 1, 1, 1, 2)
    assert watcher.wait(PACE_SECONDS + 0.1) == ["throw"]
    kit.act("correct", dice=[1] * 5, throw=3, follow=True)
    assert (kit["active"], kit["extra_turn_offered"], kit["scores"]) == (0, True, [3, 0])


def test_computers_play_on_while_people_come_and_go(kit, watcher):
    kit.start("Anna", "Robot", "Rex", computers=[None, "strong", "medium"], rules={"shop_seconds": 0.5})
    kit.act("join", name="Dara")
    for seat in (0, 3):
        kit.act("leave", player=seat)
    while kit["phase"] != "over":
        assert watcher.wait(10) or kit["phase"] == "over"
    assert set(kit["winners"]) <= {1, 2}


def test_it_picks_up_its_claim_after_a_restart(kit, watcher):
    three_sixes_for_sale(kit, "Anna")
    assert watcher.wait(PACE_SECONDS + 0.1) == ["claim"]
    kit.restart()
    watcher.sit_down()
    assert watcher.wait(2 * PACE_SECONDS + 0.1) == ["buy", "throw"]


def test_it_tries_again_when_a_move_could_not_be_stored(kit, watcher, monkeypatch):
    def full(*_):
        raise Refusal("disk_full", "The disk is full.")

    kit.act("new", players=["Robot", "Anna"], computers=["easy", None])
    with monkeypatch.context() as patch:
        patch.setattr(kit.table, "request", full)
        assert watcher.wait(5) == []
        assert 0 < watcher.computer.step() <= RETRY_SECONDS
    assert watcher.wait(RETRY_SECONDS + 0.1) == ["throw"]


def test_computers_finish_a_game_alone_and_stay_out_of_the_fairness_chart(kit, watcher):
    kit.act("new", players=["A", "B", "C"], computers=["easy", "medium", "strong"], rules={"shop_seconds": 0.5})
    while kit["phase"] != "over":
        assert watcher.wait(10) or kit["phase"] == "over"
    throws = [step.action for step in kit.table.snapshot.game.latest.since() if isinstance(step.action, Throw)]
    assert {throw.by for throw in throws} == {Source.COMPUTER}
    fairness = create_app(kit.table, load_config(None)).test_client().get("/api/fairness").json
    assert fairness["total"] == 0


def test_on_its_own_thread_it_wakes_when_a_game_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "PACE_SECONDS", 0)
    with Store(tmp_path) as store:
        table = Table(store, time.monotonic)
        computer = Computer(table, time.monotonic)
        table.start()
        computer.start()
        try:
            table.submit({"type": "new", "players": ["Robot", "Anna"], "computers": ["strong", None]})
            snapshot = table.snapshot
            if snapshot.game.state.active == 0:
                snapshot = table.wait(snapshot.serial, 30)
            assert snapshot.game.state.throw_count == 1
        finally:
            table.close()
            computer.close()
