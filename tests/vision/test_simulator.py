"""The simulated tray."""

import numpy as np
import pytest

from vision import read_image
from vision.simulator import LOOKS, Tray


def changed(one, other):
    """Pixels that differ by more than the camera's noise."""
    return int((np.abs(one.astype(int) - other).max(axis=2) > 12).sum())


def thrown(seed, look=None):
    tray = Tray(seed, look)
    tray.throw(tray.dice)
    return tray


def test_the_same_seed_gives_the_same_frames_and_another_seed_others():
    first, again, other = (thrown(seed).frame(0.5) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert changed(first, other) > 1000


def test_dice_visibly_roll_and_then_rest():
    tray = thrown(1)
    frames = [tray.frame(t) for t in (0.45, 0.55, tray.now, tray.now + 1)]
    assert changed(frames[0], frames[1]) > 1000
    assert changed(frames[2], frames[3]) == 0


@pytest.mark.parametrize("look", LOOKS)
def test_the_picture_shows_the_values_on_record(look):
    tray = Tray(4, LOOKS[look])
    tray.lay((1, 2, 3, 4, 5))
    tray.set_down(tray.spare, 6)
    assert read_image(tray.frame(tray.now)).values == [*tray.values, 6] == [1, 2, 3, 4, 5, 6]


def test_dice_that_are_picked_up_leave_an_empty_tray():
    tray = thrown(1)
    empty = tray.frame(0)
    tray.pick_up(tray.dice)
    assert changed(empty, tray.frame(tray.now)) == 0


def test_a_landing_is_felt_once():
    tray = thrown(1)
    assert [len(tray.impacts(t)) for t in (0.1, tray.now, tray.now + 1)] == [0, 1, 0]


def test_the_dice_are_fair():
    tray = Tray(0)
    faces = []
    for _ in range(240):
        tray.pick_up(tray.dice)
        tray.throw(tray.dice)
        faces += tray.values
    chi_squared = sum((faces.count(face) - 200) ** 2 / 200 for face in range(1, 7))
    assert chi_squared < 15.09  # The 1% point, at five degrees of freedom.
