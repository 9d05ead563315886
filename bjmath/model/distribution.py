"""A discrete probability distribution, with its mean, variance and quantiles.

The dealer's final totals, a round's net win and a session's net win are all of this type.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from numbers import Rational, Real
from typing import Any, TypeVar

from bjmath.model.errors import InputError, positive_number, quoted

Outcome = TypeVar("Outcome")
Probability = TypeVar("Probability")

# A float sum this close below a quantile's share has missed it only by rounding.
_ROUNDING = 1e-12


class Distribution(Mapping[Outcome, Probability]):
    """An immutable mapping from each outcome to its probability.

    It is built from distinct outcomes and their probabilities, in the same order. Probabilities
    are floats or exact rationals, and every figure comes back in the same kind. The mean, variance
    and quantiles need outcomes that are all numbers.
    """

    _outcomes: tuple[Outcome, ...]
    _probabilities: tuple[Any, ...]

    def __init__(self, outcomes: Iterable[Outcome], probabilities: Iterable[Probability]) -> None:
        vars(self).update(_outcomes=tuple(outcomes), _probabilities=tuple(probabilities))
        if len(self._outcomes) != len(self._probabilities):
            raise ValueError("a distribution needs one probability for each outcome")

    def probability(self, event: Callable[[Outcome], bool]) -> Probability:
        """The total probability of the outcomes for which `event` is true."""
        zero = 0 * self._probabilities[0]
        pairs = zip(self._outcomes, self._probabilities, strict=True)
        return sum((p for outcome, p in pairs if event(outcome)), zero)

    @property
    def mean(self) -> Probability:
        """The expected value of the outcome."""
        return self._expectation(lambda outcome: outcome)

    @property
    def variance(self) -> Probability:
        """The expected square of the outcome's distance from the mean."""
        mean = self.mean
        return self._expectation(lambda outcome: (outcome - mean) ** 2)

    def quantile(self, share: float) -> Outcome:
        """The lowest outcome that has at least `share` of the probability at or below it."""
        checked = positive_number(share, "a quantile's share", 1)
        outcomes, cumulative = self._cumulative
        total = cumulative[-1]
        is_exact = isinstance(share, Rational) and isinstance(total, Rational)
        needed = total * (share if is_exact else checked * (1 - _ROUNDING))
        return outcomes[bisect_left(cumulative, needed)]

    def _expectation(self, function: Callable[[Any], Any]) -> Any:
        pairs = zip(self._numbers, self._probabilities, strict=True)
        return sum(function(outcome) * p for outcome, p in pairs)

    @cached_property
    def _numbers(self) -> tuple[Any, ...]:
        """The outcomes, which are refused unless they are all numbers."""
        if not all(issubclass(kind, Real) for kind in set(map(type, self._outcomes))):
            other = next(outcome for outcome in self if not isinstance(outcome, Real))
            raise InputError(
                f"the outcome {quoted(other)} is not a number, "
                "so this distribution has no mean, variance or quantiles"
            )
        return self._outcomes

    @cached_property
    def _cumulative(self) -> tuple[tuple[Any, ...], list[Any]]:
        """The outcomes in rising order, and the probability at or below each."""
        rising = tuple(sorted(self._numbers))
        in_order = self._probabilities if rising == self._outcomes else map(self.get, rising)
        return rising, list(accumulate(in_order))

    @cached_property
    def _by_outcome(self) -> dict[Outcome, Probability]:
        """Built at the first look-up, since a long session has millions of outcomes."""
        return dict(zip(self._outcomes, self._probabilities, strict=True))

    def __getitem__(self, outcome: Outcome) -> Probability:
        return self._by_outcome[outcome]

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._outcomes)

    def __len__(self) -> int:
        return len(self._outcomes)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a distribution cannot be changed")

    def __repr__(self) -> str:
        return repr(self._by_outcome)
