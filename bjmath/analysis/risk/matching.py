"""Adjusts sampled probabilities so that they have moments that are known exactly."""

import numpy as np

_ROUNDING = 1e-13


def matched(
    nets: np.ndarray, chances: np.ndarray, errors: np.ndarray, moments: list[float]
) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities nearest to `chances`, in standard errors, that have these raw moments.

    `nets`, `chances` and their standard `errors` have shape (net wins,). `moments` starts with the
    total probability. If the sample is too small to match them all with positive probabilities, the
    highest moments are dropped.

    Returns the fitted probabilities, shape (net wins,), and the error that remains, shape
    (deviations, net wins). Each row of that is an independent shift of one standard error.
    """
    for kept in range(len(moments), 0, -1):
        powers = nets ** np.arange(kept)[:, None]
        effects = powers * errors
        shifts, _, rank, _ = np.linalg.lstsq(effects, moments[:kept] - powers @ chances)
        fitted = chances + errors * shifts
        if fitted.min() > 0 and abs(powers @ fitted - moments[:kept]).max() < _ROUNDING:
            return fitted, np.linalg.svd(effects).Vh[rank:] * errors
    return chances, np.diag(errors)
