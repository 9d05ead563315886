"""The variance of a round, and the distribution of its net win."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bjmath.analysis.risk.distribution import Outcomes
from bjmath.analysis.risk.matching import matched
from bjmath.engine import spread
from bjmath.engine.spread import Chances, Split, SplitSpread, add_chances
from bjmath.game import Game, Strategy, analysis_of, as_game, context_of
from bjmath.model.errors import InputError
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import OFF_THE_TOP
from bjmath.model.table_limits import checked_rounds, checked_seed

# Chances come from sums that cancel, so one this small is rounding where the truth is 0.
_ROUNDING = 1e-15
_FEWEST_DEALS = 2_000


class NoCardsToDeal(InputError):
    """The estimated part of a distribution cannot be sampled from this shoe."""


class _Sample(NamedTuple):
    nets: np.ndarray
    chances: np.ndarray
    errors: np.ndarray
    least_error: float


def variance(game: Game | str, strategy: Strategy = "composition") -> float:
    """The exact variance of a round's net win, with resplits to any limit."""
    game = as_game(game)
    with analysis_of(game, strategy) as analysis:
        return spread.variance(analysis)


def outcomes(
    game: Game | str, strategy: Strategy = "composition", *, samples: int = 10**7, seed: int = 0
) -> Outcomes:
    """The chance of each net win of a round.

    It is exact, except for rounds of three or more hands from a finite shoe. Their total chance is
    exact, but how it is shared out is estimated from about `samples` simulated splits, and
    then fitted to the exact EV and variance.
    """
    game, samples, seed = as_game(game), checked_rounds(samples), checked_seed(seed)
    resplits: list[Split] = []
    with analysis_of(game, strategy) as analysis:
        chances = spread.unsplit_outcomes(analysis)
        for split in spread.splits_made(analysis):
            hands = SplitSpread(analysis, split)
            infinite = game.shoe.is_infinite
            exact = hands.independent_outcomes() if infinite else hands.two_hand_outcomes()
            add_chances(chances, exact)
            rest = split.chance - sum(exact.values())
            if not infinite and rest > 1e-12 * split.chance + _ROUNDING:
                resplits.append(split._replace(chance=rest))

    context = context_of(game, strategy, OFF_THE_TOP)
    if not resplits:
        return Outcomes(_in_order(chances), 0.0, FrozenMap(), context)

    sample = _sample_resplits(game, strategy, resplits, samples, seed)
    # Unmatched, the sample's error in the mean could be as large as a small edge.
    estimated, ev = float(sum(split.chance for split in resplits)), game.ev(strategy)
    moments = [
        whole - sum(net**power * chance for net, chance in chances.items())
        for power, whole in ((1, ev), (2, variance(game, strategy) + ev**2))
    ]
    fitted, deviations = matched(sample.nets, sample.chances, sample.errors, [estimated, *moments])
    errors = np.maximum(np.linalg.norm(deviations, axis=0), sample.least_error)

    def by_net(values: np.ndarray) -> FrozenMap[float, float]:
        return FrozenMap(zip(sample.nets.tolist(), values.tolist(), strict=True))

    add_chances(chances, dict(by_net(fitted)))
    joint_errors, at_stake = tuple(map(by_net, deviations)), _most_at_stake(game, resplits)
    return Outcomes(_in_order(chances), estimated, by_net(errors), context, joint_errors, at_stake)


def _most_at_stake(game: Game, resplits: list[Split]) -> float:
    rules, hands = game.rules, max(game.shoe.counts[split.pair] for split in resplits)
    if rules.splits is not None:
        hands = min(hands, rules.splits + 1)
    return hands * (2.0 if rules.double_after_split or rules.double_split_aces else 1.0)


def _in_order(chances: Chances) -> FrozenMap[float, float]:
    return FrozenMap((net, chances[net]) for net in sorted(chances) if chances[net] > _ROUNDING)


def _sample_resplits(
    game: Game, strategy: Strategy, resplits: list[Split], samples: int, seed: int
) -> _Sample:
    """Each split is dealt in proportion to the chance that it is resplit."""
    if game.shoe.count:
        raise NoCardsToDeal(
            "rounds of three or more hands are estimated by dealing, and a shoe known only by its "
            "count has no cards to deal: use SPL1. The variance needs no dealing"
        )
    from bjmath.simulation.kernels.rule_tables import house_of, state_of
    from bjmath.simulation.kernels.shuffling import LARGEST_SHOE
    from bjmath.simulation.run import play_chunks
    from bjmath.simulation.seating import seat

    if game.shoe.size > LARGEST_SHOE:
        raise NoCardsToDeal(
            "rounds of three or more hands are estimated by dealing, from at most "
            f"{LARGEST_SHOE:,} cards: use INF or SPL1. The variance needs no dealing"
        )
    table = seat(game, strategy, seed=seed).setup
    net_wins, all_resplits = house_of(game.rules).net_wins, sum(each.chance for each in resplits)
    chances, squared_errors = np.zeros((2, len(net_wins)))
    unseen = 0.0
    for number, (pair, up, chance) in enumerate(resplits):
        cards = (pair + 1, pair + 1)
        shoe, own_seed = game.shoe.without((*cards, up + 1)), table.seed << 8 | number
        setup = replace(table, shoe=shoe, given_hand=state_of(cards), given_up=up, seed=own_seed)
        deals = max(int(samples * chance / all_resplits), _FEWEST_DEALS)
        totals, _ = play_chunks(setup, deals, threads=1)
        if totals.rounds < deals:
            raise KeyboardInterrupt
        seen = int(totals.resplit_results.sum())
        shares = totals.resplit_results / seen if seen else net_wins == 0
        chances += chance * shares
        squared_errors += chance**2 * shares / (seen + 1)
        # A net win that no deal showed may still have a chance of about one in those seen.
        unseen += (chance / (seen + 1)) ** 2
    found = np.flatnonzero(chances)
    errors = np.sqrt(np.maximum(squared_errors[found], unseen))
    return _Sample(net_wins[found], chances[found], errors, unseen**0.5)
