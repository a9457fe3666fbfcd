"""The moves that led to a state, as a chain that shares its past, so that a move or an undo takes constant time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from engine.actions import Action, Hold, Source, Throw
from engine.dice import FACES, NO_FACES, Counts, without
from engine.rules import apply
from engine.state import State, Turn


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """A move that is in effect, and the state after it. The first step is the game's `New`."""

    action: Action
    state: State
    previous: "Step | None" = field(default=None, repr=False)
    earlier_throw: "Step | None" = field(default=None, repr=False)
    """A short cut to the latest throw before this step."""
    camera_faces: Counts = NO_FACES
    """The faces that the camera has seen thrown so far. A die left lying was counted when it was thrown."""

    @property
    def before(self) -> "Step":
        """The step before a move."""
        assert self.previous is not None, "nothing comes before New"
        return self.previous

    def then(self, action: Action) -> "Step":
        state, faces = apply(self.state, action), self.camera_faces
        if isinstance(action, Throw) and action.by is Source.CAMERA:
            thrown = without(action.dice, self.state.held if action.kept is None else action.kept)
            faces = tuple(count + thrown.count(face) for face, count in zip(FACES, faces, strict=True))
        # A hold replaces the one before it, so that a fix never has more than one to replay for each throw.
        previous = self.before if isinstance(action, Hold) and isinstance(self.action, Hold) else self
        earlier_throw = self if isinstance(self.action, Throw) else self.earlier_throw
        return Step(action, state, previous, earlier_throw, faces)

    def backwards(self) -> Iterator["Step"]:
        step: Step | None = self
        while step:
            yield step
            step = step.previous

    def since(self, earlier: "Step | None" = None) -> list["Step"]:
        """The steps after an earlier one, up to and including this one, in order. By default, all of them."""
        steps = []
        for step in self.backwards():
            if step is earlier:
                break
            steps.append(step)
        return steps[::-1]

    def fork(self, other: "Step") -> "Step | None":
        """The latest step that two histories share, in time that depends only on how far back it lies."""
        seen: set[Step] = set()
        for pair in zip_longest(self.backwards(), other.backwards()):
            for step in filter(None, pair):
                if step in seen:
                    return step
                seen.add(step)
        return None

    def throws(self) -> Iterator[tuple["Step", Throw]]:
        """Each throw so far with its step, the latest first."""
        step: Step | None = self
        while step:
            if isinstance(step.action, Throw):
                yield step, step.action
            step = step.earlier_throw

    def sheet(self) -> list[Turn]:
        """Each scored turn so far, in order."""
        return list({turn.number: turn for step in self.since() if (turn := step.state.last_turn)}.values())
