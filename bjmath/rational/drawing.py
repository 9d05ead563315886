"""The mean over the next card, taken exactly and within a budget."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache
from math import perm, prod
from typing import Generic, TypeVar

from bjmath.model.cards import Cards, tally
from bjmath.model.errors import InputError
from bjmath.model.shoe import Shoe

Counts = tuple[int, ...]
Value = int | None
"""A multiple of 1 / `Deck.unit`, or None where some order of the cards empties the shoe."""
Outcome = TypeVar("Outcome", bound=Hashable)

LONGEST_ROUND = 128
STEPS = 4_000_000
MOST_SHOES_AFTER_SPLIT = 5_000_000


class TooLargeError(InputError):
    """The question has an answer, but literal enumeration would take too long to find it."""


def round_too_long() -> TooLargeError:
    return TooLargeError("a round can take too many cards to enumerate: allow fewer splits")


class Deck:
    """Draws from what is left of `shoe`, for payoffs that are multiples of 1 / `denominator`."""

    def __init__(self, shoe: Shoe, effort: float, denominator: int = 1) -> None:
        self.full, self.is_infinite, self.effort = shoe.counts, shoe.is_infinite, effort
        size = sum(self.full)
        orders = size**LONGEST_ROUND if self.is_infinite else perm(size, min(size, LONGEST_ROUND))
        # A denominator common to every mean, as integers add far faster than fractions.
        self.unit = orders * denominator
        self.steps_left = self.budget = STEPS * effort
        self.draws = cache(self._draws)

    def without(self, shoe: Counts, cards: Cards) -> Counts:
        if self.is_infinite:
            return shoe
        return tuple(have - gone for have, gone in zip(shoe, tally(cards), strict=True))

    def _draws(self, shoe: Counts) -> list[tuple[int, int, Counts]]:
        """Each card that can come next, how many there are, and the shoe that it leaves."""
        self.spend(10)
        return [
            (at + 1, n, shoe if self.is_infinite else (*shoe[:at], n - 1, *shoe[at + 1 :]))
            for at, n in enumerate(shoe)
            if n
        ]

    def mean(self, shoe: Counts, value_after: Callable[[int, Counts], Value]) -> Value:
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


class DistributionCode(Generic[Outcome]):
    """Writes a distribution as one integer with a digit for each outcome, so `mean` can mix it."""

    def __init__(self, unit: int) -> None:
        self._unit, self._base = unit, 1 << unit.bit_length()
        self._places: dict[Outcome, int] = {}

    def certain(self, outcome: Outcome) -> int:
        if outcome not in self._places:
            self._places[outcome] = self._base ** len(self._places)
        return self._unit * self._places[outcome]

    def chances(self, value: int) -> dict[Outcome, Fraction]:
        digits = {outcome: value // place % self._base for outcome, place in self._places.items()}
        if sum(digits.values()) != self._unit:
            raise round_too_long()
        return {outcome: Fraction(digit, self._unit) for outcome, digit in digits.items() if digit}
