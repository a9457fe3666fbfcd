"""Dice as the rules see them: values, in no order."""

from collections.abc import Iterable

Face = int
Dice = tuple[Face, ...]
"""Any number of dice, ascending."""
Counts = tuple[int, ...]
"""How often each face came up, from 1 to 6."""

FACES = range(1, 7)
HAND_SIZE = 5
NO_FACES: Counts = (0,) * len(FACES)


def ascending(faces: Iterable[Face]) -> Dice:
    return tuple(sorted(faces))


def without(dice: Dice, taken: Dice) -> Dice:
    """What is left of `dice` once one die is removed for each of `taken`."""
    rest = list(dice)
    for face in taken:
        if face in rest:
            rest.remove(face)
    return tuple(rest)


def common(dice: Dice, others: Dice) -> Dice:
    """The dice that both have."""
    return without(dice, without(dice, others))


def includes(dice: Dice, part: Dice) -> bool:
    return not part or not without(part, dice)


def spell(dice: Dice) -> str:
    return " ".join(map(str, dice))
