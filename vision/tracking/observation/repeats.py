"""Tells a frozen picture from a still one. A camera's noise makes each true frame differ from the last."""

from collections import deque

import numpy as np

from vision.reading import Image
from vision.tracking.observation.motion import Motion
from vision.tracking.thresholds import THRESHOLDS


class Repeats:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._noisy: deque[bool] = deque(maxlen=15)
        """Of the latest frames that followed a still one. A compressed video may show no noise at all."""

    def is_frozen(self, image: Image, previous: Image, t: float) -> bool:
        """Whether this is a copy of a frame in which something moved. It says nothing, so it counts as lost."""
        motion, same = self._motion, np.array_equal(image[::23, ::23], previous[::23, ::23])
        if motion.moved_at < motion.t:
            self._noisy.append(not same)
            return False
        noisy = 4 * sum(self._noisy) > 3 * len(self._noisy)
        return same and noisy and t - motion.moved_at < THRESHOLDS.freeze_seconds
