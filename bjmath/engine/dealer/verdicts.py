"""From the weights of the dealer's outcomes to those of a hand's verdicts, as a kernel needs it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.showdown import VERDICTS_AT_ONCE


class Verdicts(NamedTuple):
    """How the dealer's outcomes combine into the verdicts of a hand."""

    total: np.ndarray
    """total[hand]"""
    coefficients: np.ndarray
    """coefficients[total, dealer's outcome, verdict], with zeros up to a multiple of
    VERDICTS_AT_ONCE verdicts."""
    totals_needing: np.ndarray
    """totals_needing[dealer's outcome] has a bit for each total whose verdicts depend on it."""

    @classmethod
    def of(cls, total: np.ndarray, coefficients: np.ndarray) -> "Verdicts":
        """The verdicts with these coefficients."""
        padding = (0, 0), (0, 0), (0, -coefficients.shape[2] % VERDICTS_AT_ONCE)
        totals_needing = (1 << np.arange(len(coefficients))) @ coefficients.any(axis=2)
        return cls(total, np.ascontiguousarray(np.pad(coefficients, padding)), totals_needing)


@lru_cache(maxsize=256)
def verdicts_of(rules: CompiledRules) -> Verdicts:
    """Won, pushed, a dealer's natural and any verdict, under these rules."""
    return Verdicts.of(rules.total, rules.verdict_coefficients)
