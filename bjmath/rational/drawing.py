"""The exact mean of a value over the next card, within a budget of steps.

Every mean is kept as a whole multiple of one small fraction, since integers add far faster than
fractions do.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache
from math import perm, prod
from typing import Generic, TypeVar

from bjmath.model.cards import Cards, tally
from bjmath.model.errors import TooLargeError
from bjmath.model.shoe import Shoe

RankCounts = tuple[int, ...]
"""How many cards of each rank a shoe holds, aces first."""
ScaledMean = int | None
"""A mean times `CardEnumerator.unit`, or None if some order of the cards empties the shoe."""
Drawn = TypeVar("Drawn", bound=Hashable)

LONGEST_ROUND = 128
STEP_BUDGET = 4_000_000
STEPS_PER_ACTION = 10
MOST_SHOES_AFTER_SPLIT = 5_000_000


def round_too_long() -> TooLargeError:
    """The error for a round that can take more than LONGEST_ROUND cards."""
    return TooLargeError("a round can take too many cards to enumerate: allow fewer splits")


class CardEnumerator:
    """Draws from what is left of `shoe`, for payoffs that are multiples of 1 / `denominator`."""

    def __init__(self, shoe: Shoe, effort: float, denominator: int = 1) -> None:
        self.full, self.is_infinite, self.effort = shoe.counts, shoe.is_infinite, effort
        size = sum(self.full)
        orders = size**LONGEST_ROUND if self.is_infinite else perm(size, min(size, LONGEST_ROUND))
        # Every mean's denominator divides this.
        self.unit = orders * denominator
        self.steps_left = self.budget = STEP_BUDGET * effort
        self.draws = cache(self._draws)

    def without(self, shoe: RankCounts, cards: Cards) -> RankCounts:
        """The shoe less these cards. The infinite deck loses none."""
        if self.is_infinite:
            return shoe
        return tuple(have - gone for have, gone in zip(shoe, tally(cards), strict=True))

    def _draws(self, shoe: RankCounts) -> list[tuple[int, int, RankCounts]]:
        """Each card that can come next, how many there are, and the shoe that it leaves."""
        self.spend(10)
        return [
            (at + 1, n, shoe if self.is_infinite else (*shoe[:at], n - 1, *shoe[at + 1 :]))
            for at, n in enumerate(shoe)
            if n
        ]

    def mean(
        self, shoe: RankCounts, value_after: Callable[[int, RankCounts], ScaledMean]
    ) -> ScaledMean:
        """The mean of `value_after(card, shoe left)` over the next card."""
        if not (draws := self.draws(shoe)):
            return None
        self.spend(len(draws))
        weighted = 0
        for card, count, rest in draws:
            if (value := value_after(card, rest)) is None:
                return None
            weighted += count * value
        mean, remainder = divmod(weighted, sum(shoe))
        if remainder:
            raise round_too_long()
        return mean

    def spend(self, steps: int) -> None:
        """Take steps from the budget, and refuse the question once it is used up."""
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLargeError(
                f"enumerating this in fractions takes over {self.budget:,.0f} steps: use a "
                "smaller shoe, or floating point (no --exact; in Python, Game or a higher effort)"
            )

    def require_small_enough_to_split(self) -> None:
        """Refuse at once, by a rough count of the shoes that split hands can leave."""
        shoes = 1 if self.is_infinite else prod(min(count, 8) + 1 for count in self.full)
        if shoes > MOST_SHOES_AFTER_SPLIT * self.effort:
            raise TooLargeError(
                f"a shoe of {sum(self.full):,} cards is too large to enumerate a split in "
                "fractions: use SPL0, a smaller shoe, or floating point "
                "(no --exact; in Python, Game)"
            )


class DistributionCode(Generic[Drawn]):
    """Writes a distribution as one integer with a digit for each outcome, so `mean` can mix it."""

    def __init__(self, unit: int) -> None:
        self._unit, self._base = unit, 1 << unit.bit_length()
        self._digit_values: dict[Drawn, int] = {}

    def certain(self, outcome: Drawn) -> int:
        """The code of the distribution in which this outcome is certain."""
        if outcome not in self._digit_values:
            self._digit_values[outcome] = self._base ** len(self._digit_values)
        return self._unit * self._digit_values[outcome]

    def chances(self, value: int) -> dict[Drawn, Fraction]:
        """The probability of each outcome in a coded distribution."""
        digits = {
            outcome: value // unit % self._base for outcome, unit in self._digit_values.items()
        }
        if sum(digits.values()) != self._unit:
            raise round_too_long()
        return {outcome: Fraction(digit, self._unit) for outcome, digit in digits.items() if digit}
