"""Rounds that start part of the way through a shoe, for a player who keeps a count.

The caller says which depths and running counts to mix, as shares[mixture, depth, running count].
Every figure is a sum over a mixture, weighted by probability, so mixtures add up to a whole shoe.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bjmath.engine.backward import Priorities
from bjmath.engine.chart_cells import arrivals, may_hit
from bjmath.engine.counted.chances import count_factors
from bjmath.engine.counted.mixtures import mixtures
from bjmath.engine.counted.weights import group_by_tag
from bjmath.engine.hands import (
    ACE_INDEX,
    COUNTS,
    NO_CARDS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    SIZES,
    TEN_INDEX,
)
from bjmath.engine.read_only import read_only
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.engine.rules.compiling import compile_views
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.strategies import Policy, best_play, chart_priorities, policy_of
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.up_cards import N_UPS
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.engine.whole_round import Play
from bjmath.model.actions import CLASSIC_ACTIONS, HIT
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart_layout import ROWS
from bjmath.model.errors import InputError
from bjmath.model.indexed import IndexChart
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

TWO_CARD_HANDS, LONGER_HANDS = range(2)
_RAREST_TAG_SUM = 1e-3


class Winnings(NamedTuple):
    """What a mixture adds to a round's EV, and its probability."""

    won: float
    chance: float


class CellSums(NamedTuple):
    """What some unsplit hands in one mixture add to each cell of a chart."""

    returns: np.ndarray
    """returns[TWO_CARD_HANDS or LONGER_HANDS, row, up, action] is probability times (1 + EV), or
    minus infinity where the action is not available. Longer hands only stand or hit."""
    chances: np.ndarray
    """chances[TWO_CARD_HANDS or LONGER_HANDS, row, up]"""
    insurance_won: float
    """What insuring these hands adds to a round's EV."""
    insurance_offered: float


class CountedRounds:
    """A game whose full shoe is dealt to some depth, and counted with tags[rank]."""

    def __init__(self, rules: Rules, shoe: Shoe, tags: tuple[int, ...]) -> None:
        self._views = compile_views(rules, shoe.suits)
        self._rules, self._counts, self._tags = self._views[0], np.array(shoe.counts), tags
        _, self._groups = group_by_tag(self._counts, tags)
        self._tags_on_table = (COUNTS @ tags)[:, None] + tags  # [hand, up]

    @property
    def running_counts(self) -> range:
        """Every running count, from the lowest to the highest."""
        return self._groups.running_counts

    def chances(self, depths: Sequence[int]) -> np.ndarray:
        """chance[depth, running count] of that count once so many cards are dealt."""
        groups, no_cards = self._groups, np.zeros((1, len(self._groups.tags)), int)
        rows = [count_factors(groups, no_cards, n, self.running_counts, 1)[0] for n in depths]
        return read_only(np.array(rows))

    def winnings(
        self, depths: Sequence[int], shares: np.ndarray, chart: Chart | None
    ) -> Iterator[Winnings]:
        """Each mixture under a chart, or with none under the best play for that mixture."""
        play = Play.of(self._views, chart)
        for shoe in mixtures(self._views, self._counts, self._tags, depths, shares):
            yield Winnings(play.ev(shoe), _chance_of(shoe))

    def index_winnings(
        self,
        depths: Sequence[int],
        shares: np.ndarray,
        plays: IndexChart,
        starts: Iterable[tuple[int, int]],
    ) -> Iterator[Winnings]:
        """Each mixture under a chart with indices, insurance included.

        A mixture has one depth and count, which `starts` gives as (running count, cards unseen).
        So each hand's own count is known, and with it the chart that the hand plays.
        """
        self._require_classic_chart()
        rules, hand_of = self._rules, self._rules.graph.hand
        changes = [each.index for each in plays.indices] or [0]
        counts = range(min(changes) - 1, max(changes) + 1)
        by_count = np.array([chart_priorities(rules, chart) for chart in plays.at_each(counts)])
        insures = np.array([plays.insures(count) for count in counts]) & rules.offers_insurance
        tag_sums = np.arange(self._tags_on_table.min(), self._tags_on_table.max() + 1)

        def count_of_hands(running: int, unseen: int) -> np.ndarray:
            """[hand, up]: the position in `counts` once the hand and the up-card are seen."""
            by_size = [plays.method.count(running + tag_sums, unseen - 1 - n) for n in range(22)]
            position = np.clip(by_size, counts[0], counts[-1]) - counts[0]
            return position[SIZES[:, None], self._tags_on_table - tag_sums[0]]

        def priorities(running: int, unseen: int) -> Priorities:
            cells = count_of_hands(running, unseen), chart_rows(rules).first_row[:, None]
            by_hand = by_count.swapaxes(2, 3)[*cells, range(N_UPS)].swapaxes(1, 2)
            return Priorities(np.ascontiguousarray(by_hand), hand_of)

        def winnings(weighed: WeighedShoe, running: int, unseen: int) -> Winnings:
            # A split hand counts the pair's other card, but none that the other hands draw.
            policy = Policy(
                priorities(running, unseen),
                lambda pair: priorities(running + self._tags[pair], unseen - 1),
            )
            insured = insures[count_of_hands(running, unseen)[OPENINGS, ACE_INDEX]]
            won = StrategyValues(weighed, policy).ev() + _insurance(weighed.shoe, insured)[0]
            return Winnings(won, _chance_of(weighed.shoe))

        for weighed, start in zip(self._weighed(depths, shares), starts, strict=True):
            yield winnings(weighed, *start)

    def usual_tag_sums(self, chart: Chart) -> tuple[int, ...]:
        """The sums of a hand's and the up-card's tags that are told apart under `chart`."""
        return tuple(np.unique(self._deciding_hands(chart)[1]).tolist())

    def cell_sums(
        self, depths: Sequence[int], shares: np.ndarray, chart: Chart, tag_sums: Iterable[int]
    ) -> Iterator[CellSums]:
        """For each mixture, the hands with its one of `usual_tag_sums`, with the best play after.

        Each hand counts as often as `chart` reaches it.
        """
        rules = self._rules
        orders, sums = self._deciding_hands(chart)
        for weighed, tag_sum in zip(self._weighed(depths, shares), tag_sums, strict=True):
            values = StrategyValues(weighed, best_play(rules))
            returns, chances = _sum_into_cells(values, orders * (sums == tag_sum))
            insurance = _insurance(weighed.shoe, sums[OPENINGS, ACE_INDEX] == tag_sum)
            yield CellSums(read_only(returns), read_only(chances), *insurance)

    def _deciding_hands(self, chart: Chart) -> tuple[np.ndarray, np.ndarray]:
        """orders[hand, up] in which the chart brings a hand to a choice, and tag_sums[hand, up].

        The rare long hands with extreme sums count as having the nearest usual sum.
        """
        self._require_classic_chart()
        rules, sums = self._rules, self._tags_on_table
        weighed = WeighedShoe(rules, ShoeWeights(self._counts))
        orders = (
            arrivals(StrategyValues(weighed, policy_of(rules, chart))) * may_hit(rules)[:, None]
        )
        shares = [_RAREST_TAG_SUM, 1 - _RAREST_TAG_SUM]
        low, high = np.quantile(sums, shares, weights=orders * weighed.dealt, method="inverted_cdf")
        lowest, highest = min(low, 3 * min(self._tags)), max(high, 3 * max(self._tags))
        return orders, sums.clip(lowest, highest).astype(int)

    def _require_classic_chart(self) -> None:
        layout = chart_rows(self._rules)
        is_classic = (layout.names, layout.columns) == (ROWS, tuple(UP_CARDS))
        if not is_classic or layout.counts_cards or self._rules.has_two_hands:
            raise InputError(
                "indices are for games with the classic chart, which rules out DAN, SAN, bonuses "
                "for a 21, RESCUE, redoubles, FREESPLIT, EXPOSED and SWITCH"
            )

    def _weighed(self, depths: Sequence[int], shares: np.ndarray) -> Iterator[WeighedShoe]:
        for shoe in mixtures(self._views, self._counts, self._tags, depths, shares):
            yield WeighedShoe(self._rules, shoe)


def _chance_of(mixture: ShoeWeights) -> float:
    return float(mixture.weights(COUNTS[[NO_CARDS]])[0])


def _insurance(shoe: ShoeWeights, insured: np.ndarray) -> tuple[float, float]:
    """What half a bet of insurance on the openings in insured[opening] wins, and how often."""
    seen = COUNTS[OPENINGS] + ONE_CARD[ACE_INDEX]
    taken, paid = (
        float(OPENING_ORDERS * insured @ shoe.weights(cards))
        for cards in (seen, seen + ONE_CARD[TEN_INDEX])
    )
    return (3 * paid - taken) / 2, taken


def _sum_into_cells(values: StrategyValues, orders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `returns` and `chances` of `CellSums`, for hands that count orders[hand, up] times."""
    rules = values.rules
    for pair in np.flatnonzero(orders[PAIRS].any(axis=1)).tolist():
        values.value_split(pair)
    hands = np.flatnonzero(orders.any(axis=1))
    own = values.available_values(rules.unsplit_state[hands], np.s_[: len(CLASSIC_ACTIONS)])
    own[HIT + 1 :, SIZES[hands] > 2] = 0
    weights = values.weighed.weight_at_choice(hands, rules.ups_after_peek)

    at, up = np.nonzero(orders[hands])
    times, length = orders[hands[at], up], np.where(SIZES[hands] > 2, LONGER_HANDS, TWO_CARD_HANDS)
    cell = (length[at], chart_rows(rules).first_row[hands[at]], up)
    chances = np.zeros((2, len(ROWS), N_UPS))
    returns = np.zeros((*chances.shape, len(CLASSIC_ACTIONS)))
    np.add.at(chances, cell, times * weights[at, up])
    np.add.at(returns, cell, (times * own[:, at, up]).T)
    return returns, chances
