"""The player's actions, and their positions in arrays."""

from enum import StrEnum

from bjmath.model.errors import InputError, quoted


class Action(StrEnum):
    """A player's action. Exact ties go to the one listed first."""

    STAND = "stand"
    HIT = "hit"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    RESCUE = "rescue"

    def __repr__(self) -> str:
        return repr(self.value)

    @classmethod
    def _missing_(cls, value: object) -> "Action":
        raise InputError(f"{quoted(value)} is not an action: use {', '.join(cls)}")


ACTIONS = tuple(Action)
# The actions' positions in arrays.
STAND, HIT, DOUBLE, SPLIT, SURRENDER, RESCUE = range(len(ACTIONS))
CLASSIC_ACTIONS = Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER
"""The actions that have a column in every game's output."""

# Two floating-point EVs closer than this count as tied, since rounding can part equal values.
TIE = 1e-13
