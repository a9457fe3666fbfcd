"""One thing's movements, planned ahead and looked up by time."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Track(Generic[T]):
    """Moves are planned in order of time, and looked up in order of time: what is past is forgotten."""

    def __init__(self, value: T) -> None:
        self.last = value
        self._value = value
        self._moves: deque[tuple[float, float, Callable[[float], T], T]] = deque()

    def move(self, start: float, seconds: float, path: Callable[[float], T]) -> None:
        """Follow `path` from 0 to 1, and stay at its end."""
        self.last = path(1)
        self._moves.append((start, start + seconds, path, self.last))

    def jump(self, t: float, value: T) -> None:
        self.move(t, 0, lambda _: value)

    def at(self, t: float) -> tuple[T, bool]:
        """The value at time `t`, and whether it is changing."""
        while self._moves and self._moves[0][1] <= t:
            self._value = self._moves.popleft()[3]
        if self._moves and self._moves[0][0] <= t:
            start, end, path, _ = self._moves[0]
            return path((t - start) / (end - start)), True
        return self._value, False
