"""Fitting a sampled distribution to moments that are known exactly."""

import numpy as np

_ROUNDING = 1e-13


def matched(
    nets: np.ndarray, chances: np.ndarray, errors: np.ndarray, moments: list[float]
) -> tuple[np.ndarray, np.ndarray]:
    """The chances nearest to these, in standard errors, whose moments 0, 1, ... are `moments`.

    The highest moments are given up where the sample is too thin to meet them. Also returns the
    error that is left, as rows that are independent and of one standard error each.
    """
    for kept in range(len(moments), 0, -1):
        powers = nets ** np.arange(kept)[:, None]
        effects = powers * errors
        shifts, _, rank, _ = np.linalg.lstsq(effects, moments[:kept] - powers @ chances)
        fitted = chances + errors * shifts
        if fitted.min() > 0 and abs(powers @ fitted - moments[:kept]).max() < _ROUNDING:
            return fitted, np.linalg.svd(effects).Vh[rank:] * errors
    return chances, np.diag(errors)
