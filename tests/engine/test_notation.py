import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import MalformedAction, action_to_json, parse_action
from engine.notation import parse_json


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Not valid JSON"),
        ("[1]", "a JSON object"),
        ("{}", 'needs "type"'),
        ('{"type": ["throw"]}', '"type" must be one of'),
        ('{"type": "throw"}', 'needs "dice"'),
        ('{"type": "throw", "dice": [1, 2, 3, 4]}', "a list of 5 dice"),
        ('{"type": "throw", "dice": [1, 2, 3, 4, 7]}', "not 7"),
        ('{"type": "throw", "dice": [1, 2, 3, 4, true]}', "not true"),
        ('{"type": "throw", "dice": [1, 2, 3, 4, NaN]}', "not NaN"),
        ('{"type": "throw", "dice": [1, 2, 3, 4, 5], "kept": [6]}', 'some of "dice"'),
        ('{"type": "correct", "dice": [1, 2, 3, 4, 5], "thorw": 2}', 'Did you mean "throw"?'),
        ('{"type": "stand", "type": "undo"}', "given twice"),
        ('{"type": "claim", "player": -1}', "from 0 to 5"),
        ('{"type": "claim", "player": ' + "9" * 5000 + "}", "too many digits"),
        ('{"type": "new", "players": ["Anna"]}', "2 to 6 names"),
        ('{"type": "new", "players": ["a", "b", "c", "d", "e", "f", "g"]}', "2 to 6 names"),
        ('{"type": "new", "players": ["Anna", " "]}', "1 to 64 characters"),
        ('{"type": "new", "players": ["Anna", "\\ud800"]}', "broken Unicode"),
        ('{"type": "new", "players": ["a", "b"], "computers": ["easy"]}', "one entry for each player"),
        ('{"type": "new", "players": ["a", "b"], "rules": {"shop_seconds": 1e999}}', "at most 600"),
        ('{"type": "new", "players": ["a", "b"], "rules": {"shop_second": 5}}', 'Did you mean "shop_seconds"?'),
        ('{"type": "new", "players": ["a", "b"], "rules": {"bust_at": -20}}', "-22 or -21"),
        ('{"type": "new", "players": ["a", "b"], "format": 2}', "newer release"),
        ("[" * 9 + "]" * 9, "8 levels"),
        ("[" * 5000 + "]" * 5000, "8 levels"),
        (" " * 20_000, "at most 16384 characters"),
    ],
    ids=lambda value: value[:60],
)
def test_a_malformed_action_is_refused_with_its_cause(text, cause):
    with pytest.raises(MalformedAction) as refusal:
        parse_action(parse_json(text))
    assert cause in refusal.value.message
    assert refusal.value.message.isprintable()


SCALARS = st.none() | st.booleans() | st.integers(-2, 8) | st.floats() | st.text(st.characters(), max_size=4)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.text(max_size=3), inner))
GOOD = [
    {"type": "new", "players": ["Аня", "🎲"], "rules": {"bust_at": -21}, "computers": [None, "easy"], "hints": True},
    {"type": "throw", "dice": [5, 4, 3, 2, 1], "kept": [], "by": "camera"},
    {"type": "hold", "dice": []},
    {"type": "buy", "player": 0, "take": 1, "give": 2},
    {"type": "correct", "dice": [1, 1, 1, 1, 1], "throw": 3},
]


@given(st.sampled_from(GOOD), st.data())
def test_any_value_in_any_field_is_refused_or_survives_a_round_trip(good, data):
    assert parse_action(action_to_json(parse_action(good))) == parse_action(good)
    text = json.dumps(good | {data.draw(st.sampled_from(list(good))): data.draw(VALUES)})
    with suppress(MalformedAction):
        action = parse_action(parse_json(text))
        assert parse_action(json.loads(json.dumps(action_to_json(action), ensure_ascii=False).encode())) == action
