"""The cards of other seats, which a counter sees between placing the bet and playing the hand."""

import numpy as np

from bjmath.engine.whole_shoe.renewal import shifted


def mean_over_next_card(
    after: np.ndarray, mean_tags: np.ndarray, deck: np.ndarray, tags: tuple[int, ...]
) -> np.ndarray:
    """figure[depth, running count] before one more card is seen, from the figure `after` it.

    The cards left have mean_tags[depth, running count]. Each rank's probability is its share of
    the full shoe, deck[rank], moved by its regression on that mean.
    """
    offsets = np.array(tags) - deck @ tags
    slopes = deck * offsets / (deck @ offsets**2 or 1)
    chances = (deck + (mean_tags[..., None] - deck @ tags) * slopes).clip(min=0)
    by_rank = np.stack([shifted(after.T, -tag).T for tag in tags], axis=-1)
    return np.vecdot(chances, by_rank) / chances.sum(axis=-1)
