"""From the weights of the dealer's outcomes to those of a hand's results, as a kernel needs it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.rules.compiling import CompiledRules


class Results(NamedTuple):
    """How the dealer's outcomes combine into the results of a hand."""

    total: np.ndarray
    """total[hand]"""
    coefficients: np.ndarray
    """coefficients[total, dealer's outcome, result]"""
    is_summed: np.ndarray
    """is_summed[total, dealer's outcome] is 0 where all its coefficients are, and otherwise 1."""

    @classmethod
    def of(cls, total: np.ndarray, coefficients: np.ndarray) -> "Results":
        """The results with these coefficients."""
        is_summed = np.ascontiguousarray(coefficients.any(axis=2), np.int64)
        return cls(total, np.ascontiguousarray(coefficients), is_summed)


@lru_cache(maxsize=256)
def results_of(rules: CompiledRules) -> Results:
    """Won, pushed, a dealer's natural and any result, under these rules."""
    return Results.of(rules.total, rules.result_coefficients)
