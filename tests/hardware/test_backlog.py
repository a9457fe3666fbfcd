from itertools import pairwise

import numpy as np
import pytest

from hardware.cameras.backlog import Backlog
from hardware.cameras.camera import Frame

IMAGE = np.zeros((720, 1280, 3), np.uint8)


def after_a_pause(frames, image=IMAGE):
    """The numbers of the frames that a reader gets, after so many have come at 15 a second."""
    backlog = Backlog()
    for n in range(frames):
        backlog.put(Frame(image, n / 15), 1)
    return [round(frame.t * 15) for frame, _ in iter(backlog.take, None)]


def test_a_reader_that_was_busy_for_half_a_second_loses_no_frame():
    assert after_a_pause(9) == list(range(9))


@pytest.mark.parametrize(("shape", "room"), [((240, 320, 3), 16), ((720, 1280, 3), 12), ((1080, 1920, 3), 5)])
def test_a_reader_that_is_far_behind_gets_a_few_frames_spread_evenly_over_all_that_it_missed(shape, room):
    for count in range(room, 90):
        numbers = after_a_pause(count, np.zeros(shape, np.uint8))
        assert (len(numbers), numbers[0], numbers[-1]) == (room, 0, count - 1)
        assert max(later - earlier for earlier, later in pairwise(numbers)) <= 2 * count / (room - 1)


def test_a_reader_that_hung_gets_nothing_older_than_six_seconds():
    numbers = after_a_pause(600)
    assert 599 - 90 <= numbers[0] < 599 - 60
