"""The variance of a round, and the distribution of its net win.

The engine gives both exactly, except for how rounds of three or more hands from a finite shoe end.
Those are dealt by the simulator, and the sample is then fitted to the exact mean and variance.
"""

from typing import NamedTuple

import numpy as np

from bjmath.analysis.risk.distribution import Outcomes
from bjmath.analysis.risk.matching import matched
from bjmath.engine import ROUNDING_OF_CHANCES, SplitRounds
from bjmath.game import Game, Strategy, as_game, chart_of, context_of_round
from bjmath.model.errors import InputError
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions.table import checked_rounds, checked_seed

_FEWEST_DEALS = 2_000


class NoCardsToDeal(InputError):
    """The estimated part of a distribution cannot be sampled from this shoe."""


class _Sample(NamedTuple):
    """What the resplit rounds add to the chance of each net win, with standard errors."""

    nets: np.ndarray
    chances: np.ndarray
    errors: np.ndarray
    least_error: float


def variance(game: Game | str, strategy: Strategy = "composition") -> float:
    """The exact variance of a round's net win, with resplits to any limit."""
    game = as_game(game)
    return game.solver.variance(chart_of(game, strategy))


def outcomes(
    game: Game | str, strategy: Strategy = "composition", *, samples: int = 10**7, seed: int = 0
) -> Outcomes:
    """The chance of each net win of a round.

    It is exact, except for rounds of three or more hands from a finite shoe. Their total chance is
    exact, but how it is shared out is estimated from about `samples` simulated splits, and
    then fitted to the exact EV and variance.
    """
    game, samples, seed = as_game(game), checked_rounds(samples), checked_seed(seed)
    exact, resplits, at_stake, exact_variance = game.solver.exact_outcomes(chart_of(game, strategy))
    chances = dict(exact)
    context = context_of_round(game, strategy)
    if not resplits:
        return Outcomes(_in_order(chances), 0.0, FrozenMap(), context)

    sample = _sample_resplits(game, strategy, resplits, samples, seed)
    # Unmatched, the sample's error in the mean could be as large as a small edge.
    estimated, ev = float(sum(split.chance for split in resplits)), game.ev(strategy)
    moments = [
        whole - sum(net**power * chance for net, chance in chances.items())
        for power, whole in ((1, ev), (2, exact_variance + ev**2))
    ]
    fitted, deviations = matched(sample.nets, sample.chances, sample.errors, [estimated, *moments])
    errors = np.maximum(np.linalg.norm(deviations, axis=0), sample.least_error)

    def by_net(values: np.ndarray) -> FrozenMap[float, float]:
        return FrozenMap(zip(sample.nets.tolist(), values.tolist(), strict=True))

    for net, chance in by_net(fitted).items():
        chances[net] = chances.get(net, 0.0) + chance
    joint_errors = tuple(map(by_net, deviations))
    return Outcomes(_in_order(chances), estimated, by_net(errors), context, joint_errors, at_stake)


def _in_order(chances: dict[float, float]) -> FrozenMap[float, float]:
    return FrozenMap(
        (net, chances[net]) for net in sorted(chances) if chances[net] > ROUNDING_OF_CHANCES
    )


def _sample_resplits(
    game: Game, strategy: Strategy, resplits: tuple[SplitRounds, ...], samples: int, seed: int
) -> _Sample:
    """Each split is dealt in proportion to the chance that it is resplit."""
    if game.shoe.count:
        raise NoCardsToDeal(
            "rounds of three or more hands are estimated by dealing, and a shoe known only by its "
            "count has no cards to deal: use SPL1. The variance needs no dealing"
        )
    from bjmath.simulation import LARGEST_SHOE, sample_resplits

    if game.shoe.size > LARGEST_SHOE:
        raise NoCardsToDeal(
            "rounds of three or more hands are estimated by dealing, from at most "
            f"{LARGEST_SHOE:,} cards: use INF or SPL1. The variance needs no dealing"
        )
    all_resplits = sum(each.chance for each in resplits)
    to_deal = [
        (pair, known, max(int(samples * chance / all_resplits), _FEWEST_DEALS))
        for pair, known, chance in resplits
    ]
    dealt = sample_resplits(game, strategy, to_deal, seed)
    # A split that was never resplit in its deals is taken to break even, with a large error.
    shares = [
        {net: times / sum(each.values()) for net, times in each.items()} or {0.0: 1.0}
        for each in dealt
    ]
    nets = sorted(set().union(*shares))
    share = np.array([[each.get(net, 0.0) for net in nets] for each in shares])
    chance = np.array([each.chance for each in resplits])
    seen = np.array([sum(each.values()) for each in dealt])
    # A net win that no deal showed may still have a chance of about one in those seen.
    unseen = float(np.linalg.norm(chance / (seen + 1)))
    errors = np.maximum(np.sqrt(chance**2 / (seen + 1) @ share), unseen)
    return _Sample(np.array(nets), chance @ share, errors, unseen)
