"""A bet ramp: what a counter bets at each count."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bjmath.model import hooks
from bjmath.model.counts import CountMethod
from bjmath.model.counts import text as count_text
from bjmath.model.errors import InputError, positive_number, quoted, whole_number

_MIN_BET = 0.001


@dataclass(frozen=True)
class Ramp:
    """A bet ramp, as (count, bet) steps in rising order of count.

    Each bet holds from its count up to the next step. The first also holds at all lower counts.
    """

    steps: tuple[tuple[int, float], ...]
    hands_from: tuple[tuple[int, int], ...] = ()
    """As `CounterSeat.hands_from`, where the ramp's table says how many hands to play."""
    kind: str = field(default="", compare=False)
    """Either "true count" or "running count", where the ramp says which its counts are."""

    @classmethod
    def of(cls, ramp: "RampLike") -> "Ramp":
        """From {count: bet}, text such as "1=1 2=2 3=4 4=8", or a table's file."""
        if isinstance(ramp, Ramp):
            return ramp
        if file := count_text.table_file(ramp):
            return hooks.read_ramp(file[0])
        if isinstance(ramp, str):
            return replace(cls.of(count_text.parse_ramp(ramp)), kind=count_text.kind_of_count(ramp))
        if not isinstance(ramp, Mapping) or not ramp:
            raise InputError(
                f"cannot read the ramp {quoted(ramp)}: give each count once with its bet, "
                "as in '1=1 2=2 3=4 4=8'"
            )
        checked = {
            whole_number(count, "a ramp's count", -9999, 9999): checked_bet(bet)
            for count, bet in ramp.items()
        }
        if not any(checked.values()):
            raise InputError("the ramp never bets: give some count a bet above 0")
        return cls(tuple(sorted(checked.items())))

    @classmethod
    def through(cls, bets: Mapping[int, float]) -> "Ramp":
        """The shortest ramp with the bet at each of these rising counts."""
        changes = [step for step in pairwise(bets) if bets[step[0]] != bets[step[1]]]
        steps = [changes[0][0], *(count for _, count in changes)] if changes else []
        return cls.of({count: bets[count] for count in steps or [min(bets, key=abs)]})

    def require_fit(self, method: CountMethod) -> None:
        """Refuse a ramp whose counts are of another kind than the player keeps."""
        if self.kind not in ("", method.kind):
            raise InputError(
                f"the ramp's steps are by the {self.kind}, but {method.system} is played by the "
                f"{method.kind} here: name the ramp's own system, or give steps for this one"
            )

    def require_one_hand(self) -> None:
        """Refuse a ramp with several hands, for a question that has no counter's seat."""
        if self.hands_from:
            raise InputError(
                "this ramp plays several hands, which takes a counter's seat: use `count report`, "
                "or `simulate` with --others (counter_report and simulate_counter in Python)"
            )

    def bet(self, count: int) -> float:
        """The bet at this count."""
        reached = [bet for start, bet in self.steps if start <= count]
        return reached[-1] if reached else self.steps[0][1]

    def __str__(self) -> str:
        return " ".join(f"{count}={bet:.15g}" for count, bet in self.steps)


RampLike = Ramp | hooks.FilePath | Mapping[int, float]


def checked_bet(bet: object) -> float:
    """A bet, or 0 to sit out."""
    if bet == 0:
        return 0.0
    if (size := positive_number(bet, "a bet", 10**8)) < _MIN_BET:
        raise InputError(f"a bet is 0 or at least {_MIN_BET}, not {size:g}: use a smaller unit")
    return size
