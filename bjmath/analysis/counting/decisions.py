"""Each chart cell's values at each count, where the count includes the cards on the table.

Hands whose tags, with the up-card's, have the same sum meet a count in the same states of the
shoe. So there is one analysis for each such sum and each count, of which only those hands are kept.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress
from bjmath.engine.analysis import Analysis, Deal
from bjmath.engine.basic import arrivals
from bjmath.engine.choices import N_ACTIONS
from bjmath.engine.lattice import (
    ACE,
    COUNTS,
    N_RANKS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    SIZES,
    TEN,
)
from bjmath.engine.source import Source
from bjmath.engine.tables import UNSPLIT, tables_for
from bjmath.game import analysis_of
from bjmath.model.actions import HIT
from bjmath.model.chart import ROWS

TWO_CARDS, MORE_CARDS = 0, 1
_RAREST_COUNT = 1e-5
_RAREST_SUM = 1e-3
_CARDS_ON_TABLE = 3


@dataclass(frozen=True)
class Decisions:
    """Sums over rounds, so that they add up to a round's EV. A closed action is -inf."""

    counts: range
    returns: np.ndarray
    """returns[count, TWO_CARDS or MORE_CARDS, row, up, action]"""
    weights: np.ndarray
    """weights[count, TWO_CARDS or MORE_CARDS, row, up]"""
    insurance: np.ndarray
    """For each count: what insuring adds to a round's EV, and the chance that it is offered."""


def decisions_by_count(depths: Depths, progress: Progress | None) -> Decisions:
    game, tables = depths.game, tables_for(depths.game.rules)
    with analysis_of(game, "basic") as basic:
        orders = arrivals(basic) * tables.legal[UNSPLIT, :, HIT, None]
        tag_sums = _tag_sums(depths.tags, orders * basic.deal.dealt)
    counts = depths.usual_counts(_RAREST_COUNT, _CARDS_ON_TABLE)
    sums = np.unique(tag_sums).tolist()
    at_decision = [depths.counts(depths.sampled, each, _CARDS_ON_TABLE) for each in sums]
    members = np.array([each == count for each in at_decision for count in counts])

    shape = (len(counts), 2, len(ROWS), N_RANKS)
    found = Decisions(counts, np.zeros((*shape, N_ACTIONS)), np.zeros(shape), np.zeros(shape[:2]))
    cases = product(sums, range(len(counts)))
    for source, (tag_sum, level) in zip(depths.sources(members, progress), cases, strict=True):
        analysis = Analysis(Deal(tables, source))
        _add_hands(found, level, analysis, orders * (tag_sums == tag_sum))
        found.insurance[level] += insurance_sums(source, tag_sums[OPENINGS, ACE] == tag_sum)
    return found


def insurance_sums(source: Source, taken: np.ndarray) -> tuple[float, float]:
    """What insuring the openings marked in `taken` wins in a round, and how often it is done."""
    seen = COUNTS[OPENINGS] + ONE_CARD[ACE]
    offered, paid = (
        OPENING_ORDERS * taken @ source.weights(m) for m in (seen, seen + ONE_CARD[TEN])
    )
    return (3 * paid - offered) / 2, offered


def _tag_sums(tags: tuple[int, ...], frequency: np.ndarray) -> np.ndarray:
    """sums[hand, up], with the rare long hands at either end counted as the nearest usual sum."""
    sums = (COUNTS @ tags)[:, None] + tags
    ends = np.quantile(
        sums, [_RAREST_SUM, 1 - _RAREST_SUM], weights=frequency, method="inverted_cdf"
    )
    return sums.clip(min(ends[0], 3 * min(tags)), max(ends[1], 3 * max(tags))).astype(int)


def _add_hands(found: Decisions, level: int, analysis: Analysis, orders: np.ndarray) -> None:
    tables, deal = analysis.tables, analysis.deal
    for pair in np.flatnonzero(orders[PAIRS].any(axis=1)).tolist():
        analysis.value_split(pair)
    weight = np.where(tables.peeks & ~tables.surrenders_early, deal.stake, deal.dealt)
    hand, up = np.nonzero(orders)
    place = ((SIZES[hand] > 2) * 1, tables.chart_row[hand], up)
    np.add.at(found.weights[level], place, orders[hand, up] * weight[hand, up])
    values = analysis.values[:, hand, up].T
    values[SIZES[hand] > 2, HIT + 1 :] = 0
    np.add.at(found.returns[level], place, orders[hand, up, None] * values)
