from itertools import pairwise

import numpy as np

from hardware.cameras.backlog import Backlog
from hardware.cameras.camera import Frame

IMAGE = np.zeros((720, 1280, 3), np.uint8)


def after_a_pause(frames):
    """The numbers of the frames that a reader gets, after so many have come at 15 a second."""
    backlog = Backlog()
    for n in range(frames):
        backlog.put(Frame(IMAGE, n / 15), 1)
    return [round(frame.t * 15) for frame, _ in iter(backlog.take, None)]


def test_a_reader_that_was_busy_for_half_a_second_loses_no_frame():
    assert after_a_pause(9) == list(range(9))


def test_a_reader_that_is_far_behind_gets_the_last_second_and_a_half_evenly_thinned():
    for count in range(13, 100):
        numbers = after_a_pause(count)
        assert len(numbers) * IMAGE.nbytes <= 32 << 20
        assert numbers[-1] == count - 1
        assert min(count - 1, 19) <= numbers[-1] - numbers[0] <= 22
        assert max(later - earlier for earlier, later in pairwise(numbers)) <= 3
