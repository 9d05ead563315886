"""A counter's place at a table: the other players, and when and how many hands the counter plays.

The counter keeps the count through the whole shoe, and watches it until the count before a round
is `enter_at` or more. From then on the counter plays, until that count is `leave_at` or less, and
then watches again. A round that is watched is dealt to the others, and takes its time. The report
and the simulator both take their meaning from here.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from bjmath.model.counter.ramp import Ramp
from bjmath.model.counts import text as count_text
from bjmath.model.errors import InputError, concerning, quoted, whole_number
from bjmath.model.questions.table import MOST_SEATS

HandsLike = str | Mapping[int, int]
"""The number of hands from each count up, as "3=2 5=3" or {3: 2, 5: 3}."""

FARTHEST_COUNT = 150
_BELOW_EVERY_COUNT = -(10**6)


@dataclass(frozen=True)
class CounterSeat:
    """How a counter takes part in a shoe. `of` builds one from a user's options."""

    others: int
    """The other players, who flat-bet one hand each with basic strategy."""
    hands_from: tuple[tuple[int, int], ...]
    """(count, hands) in rising order of count. Below the first, the counter plays one hand."""
    enter_at: int
    leave_at: int

    @classmethod
    def of(
        cls,
        others: int = 0,
        hands: HandsLike | None = None,
        enter_at: int | None = None,
        leave_at: int | None = None,
        ramp: Ramp | None = None,
    ) -> "CounterSeat":
        """Check the options. Given one of the two counts, the other is the count next to it.

        A ramp's table may give the hands.
        """
        with concerning("hands"):
            hands_from = _hands_from({} if hands is None else hands)
            if ramp and ramp.hands_from:
                if hands is not None and hands_from != ramp.hands_from:
                    raise InputError("the ramp's table says how many hands to play: give them once")
                hands_from = _hands_from(dict(ramp.hands_from))
        with concerning("others"):
            others = whole_number(others, "the number of other players", 0, MOST_SEATS - 1)
        if enter_at is not None:
            with concerning("enter_at"):
                enter_at = _checked_count(enter_at, "the count to enter at")
        if leave_at is not None:
            with concerning("leave_at"):
                leave_at = _checked_count(leave_at, "the count to leave at")
        else:
            leave_at = _BELOW_EVERY_COUNT if enter_at is None else enter_at - 1
        enter_at = leave_at + 1 if enter_at is None else enter_at
        if enter_at <= leave_at:
            raise InputError(
                f"the count to enter at, {enter_at}, must be above that to leave at, {leave_at}",
                "leave_at",
            )
        seat = cls(others, hands_from, enter_at, leave_at)
        if others + seat.most_hands > MOST_SEATS:
            raise InputError(
                f"a table has {MOST_SEATS} seats, too few for {seat.most_hands} hands beside "
                f"{others} other players",
                "hands",
            )
        return seat

    @property
    def most_hands(self) -> int:
        """The most hands that the counter plays at once."""
        return max((hands for _, hands in self.hands_from), default=1)

    def hands(self, count: int, ramp: Ramp | None = None) -> int:
        """The hands of a counter who has entered: none at a count to leave, or at a bet of 0."""
        if count <= self.leave_at or (ramp and not ramp.bet(count)):
            return 0
        return [1, *(hands for start, hands in self.hands_from if start <= count)][-1]

    def seats_dealt(self, hands: int) -> int:
        """The seats that get cards. At a table that would be empty, a stand-in plays one hand."""
        return max(self.others + hands, 1)

    def __str__(self) -> str:
        parts = [f"{self.others or 'no'} other player{'s' * (self.others != 1)}"]
        if self.leave_at != _BELOW_EVERY_COUNT:
            parts.append(f"entering at {self.enter_at:+d} and leaving at {self.leave_at:+d}")
        parts += [f"{n} hand{'s' * (n > 1)} from {count:+d}" for count, n in self.hands_from]
        return ", ".join(parts)


def _checked_count(count: object, name: str) -> int:
    return whole_number(count, name, -FARTHEST_COUNT, FARTHEST_COUNT)


def _hands_from(hands: HandsLike) -> tuple[tuple[int, int], ...]:
    advice = f"cannot read the hands {quoted(hands)}: write '3=2' for two hands from a count of +3"
    try:
        steps = count_text.parse_ramp(hands) if isinstance(hands, str) else hands
    except InputError:
        raise InputError(advice) from None
    # "<=0: 2" would promise two hands at counts below the first step, where there is one.
    is_plain = count_text.only_starts(str(hands)) and not count_text.kind_of_count(str(hands))
    if not isinstance(steps, Mapping) or not is_plain:
        raise InputError(advice)
    checked = {
        _checked_count(count, "the count for more hands"): whole_number(
            number, "the number of hands", 1, MOST_SEATS
        )
        for count, number in steps.items()
    }
    return tuple(sorted(checked.items()))
