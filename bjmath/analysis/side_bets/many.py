"""A side bet's EV for many shoes at once, which differ only in their counts of each value."""

from dataclasses import dataclass

import numpy as np

from bjmath.analysis.side_bets.dealing import chances_given_values
from bjmath.analysis.side_bets.evaluator import SUM_TOLERANCE, Evaluator
from bjmath.model.cards import tally
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError


@dataclass(frozen=True)
class SideBetPolynomial:
    """A bet's EV as a sum over multisets of values. It holds no tests, so it can be pickled."""

    name: str
    multisets: np.ndarray
    """multisets[row, rank]"""
    paid: np.ndarray
    """paid[row] is what comes back, stake included, for each unit of a multiset's probability."""
    orders: np.ndarray
    """orders[row] is the number of orders in which the multiset settles the bet."""
    fewest_cards: int
    too_small: InputError

    @classmethod
    def of(cls, evaluator: Evaluator, suits: Suits, spanish: bool) -> "SideBetPolynomial":
        """For shoes of whose faces and suits just `suits` is known."""
        scores, paid = evaluator.scores, np.zeros(len(evaluator.scores.multisets))
        shares, whole = chances_given_values(scores, suits, spanish)
        returns = [float(1 + line.pay) for line in evaluator.bet.lines]
        for terms, share in zip(scores.terms, shares, strict=True):
            paid[terms.multiset] += share / whole * returns[terms.line]
        return cls(
            evaluator.bet.name,
            np.array(list(map(tally, scores.multisets))),
            paid,
            np.array(scores.orders, float),
            evaluator.fewest_cards,
            evaluator.too_small(),
        )

    def evs(self, counts: np.ndarray) -> list[float | InputError]:
        """The EV of each shoe of counts[shoe, rank], aces first, or the reason that it has none."""
        sizes, drawn = counts.sum(axis=1), self.multisets.sum(axis=1)
        chances = 1 / _falling(sizes, drawn.max(), least=1)[:, drawn]
        for in_shoes, in_multisets in zip(counts.T, self.multisets.T, strict=True):
            chances *= _falling(in_shoes, in_multisets.max(), least=0)[:, in_multisets]
        settled = (1 - (chances * self.orders).sum(axis=1) < SUM_TOLERANCE) & (
            sizes >= self.fewest_cards
        )
        evs = ((chances * self.paid).sum(axis=1) - 1).tolist()
        return [ev if ok else self.too_small for ev, ok in zip(evs, settled, strict=True)]


def _falling(cards: np.ndarray, most: int, least: int) -> np.ndarray:
    """table[shoe, k] = cards * (cards - 1) * ..., with k factors of at least `least`."""
    factors = np.maximum(cards[:, None] - np.arange(most), least)
    return np.column_stack([np.ones(len(cards)), factors]).cumprod(axis=1)
