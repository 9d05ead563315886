"""What a player can do."""

from enum import StrEnum

from bjmath.model.errors import InputError, quoted


class Action(StrEnum):
    """A player's action. Exact ties go to the one listed first."""

    STAND = "stand"
    HIT = "hit"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"

    def __repr__(self) -> str:
        return repr(self.value)

    @classmethod
    def _missing_(cls, value: object) -> "Action":
        raise InputError(f"{quoted(value)} is not an action: use {', '.join(cls)}")


ACTIONS = tuple(Action)
# The actions' positions in arrays.
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(ACTIONS))

# Floating-point EVs closer than this are an exact tie that rounding has disturbed.
TIE = 1e-13
