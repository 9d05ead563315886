"""From the weights of the dealer's outcomes to those of a hand's results, as a kernel needs it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.rules.compiling import CompiledRules

RESULTS_AT_ONCE = 4


class Results(NamedTuple):
    """How the dealer's outcomes combine into the results of a hand."""

    total: np.ndarray
    """total[hand]"""
    coefficients: np.ndarray
    """coefficients[total, dealer's outcome, result], with zeros up to a multiple of
    RESULTS_AT_ONCE results."""
    totals_needing: np.ndarray
    """totals_needing[dealer's outcome] has a bit for each total whose results depend on it."""

    @classmethod
    def of(cls, total: np.ndarray, coefficients: np.ndarray) -> "Results":
        """The results with these coefficients."""
        padding = (0, 0), (0, 0), (0, -coefficients.shape[2] % RESULTS_AT_ONCE)
        totals_needing = (1 << np.arange(len(coefficients))) @ coefficients.any(axis=2)
        return cls(total, np.ascontiguousarray(np.pad(coefficients, padding)), totals_needing)


@lru_cache(maxsize=256)
def results_of(rules: CompiledRules) -> Results:
    """Won, pushed, a dealer's natural and any result, under these rules."""
    return Results.of(rules.total, rules.result_coefficients)
