from collections import Counter
from contextlib import suppress
from random import Random

from engine import IllegalAction, action_to_json, legal_actions, parse_action, play
from engine.actions import Buy, Claim, Correct, Handover, Retract, Undo
from tests.support.plain_rules import plain_game


def random_games(count):
    for seed in range(count):
        random = Random(seed)
        yield random, plain_game(2 + seed % 5, random.choice([-22, -21]), random, restless=0.1 * (seed % 2))


def test_the_engine_agrees_with_the_plain_rules_after_every_action():
    seen = Counter()
    for _, lines in random_games(300):
        game = None
        for value, expected in lines:
            assert value["type"] in legal_actions(game)
            game = play(game, parse_action(value))
            state = game.state.to_json()
            assert {name: state[name] for name in expected} == expected
            seen[value["type"]] += 1
        seen.update(bust=state["loser"] is not None, shared=len(state["winners"]) > 1)
    assert all(seen[kind] for kind in ("buy", "cancel", "decline", "bust", "shared", "leave", "return", "join"))


def test_invariants_hold_and_undo_restores_the_state():
    for _, lines in random_games(60):
        game = before_latest = None
        for value, _ in lines:
            action = parse_action(value)
            assert parse_action(action_to_json(action)) == action
            previous, game = game, play(game, action)
            assert len(set(game.state.shop)) == 3
            if isinstance(action, Buy):
                assert game.state.scores[action.player] >= 0
            if previous:
                if not action.automatic and not (isinstance(action, Buy) and isinstance(previous.latest.action, Claim)):
                    before_latest = previous.state
                assert play(game, Undo()).state == before_latest


def test_a_fixed_history_is_a_legal_game_and_can_be_undone():
    fixed = 0
    for random, lines in random_games(60):
        game = None
        for value, _ in lines[: random.randint(10, 80)]:
            game = play(game, parse_action(value))
        for _ in range(14):
            dice = tuple(sorted(random.choices([4, 4, 4, 5, 6], k=5)))
            number = max(1, game.state.throw_count - random.randint(0, 8))
            with suppress(IllegalAction):
                released = [Correct(dice), Correct(dice, number), Retract(), Handover()]
                after = play(
                    game, random.choice([*released, Correct(dice, number, True), Retract(number), Handover(number)])
                )
                fresh = None
                for step in after.latest.since():
                    fresh = play(fresh, step.action)
                assert fresh.state == after.state
                assert play(after, Undo()) is game
                fixed += 1
    assert fixed > 300
