"""The rounds of a shoe that is dealt to a cut card, for a player who keeps a count.

This is a model, in two parts. renewal.py finds how often a round starts at each depth and
running count. A few of those are analysed exactly, and nodes.py interpolates the rest.
Tables are indexed [depth, column], where a column is a position in `CountedRounds.running`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.figures.read_only import read_only
from bjmath.engine.figures.variance import MeanSquares
from bjmath.engine.figures.whole_round import Play, ev_of
from bjmath.engine.graph.hands import ONE_CARD
from bjmath.engine.play.strategies import best_play, fixed_choices
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules.compiling import compile_views
from bjmath.engine.shoes.count_odds import chances_by_depth
from bjmath.engine.shoes.counted import group_by_tag
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.whole_shoe.cells import CellSums, DecidingHands, require_indices
from bjmath.engine.whole_shoe.index_play import IndexPlay, Parts
from bjmath.engine.whole_shoe.mixtures import mixtures
from bjmath.engine.whole_shoe.nodes import Nodes
from bjmath.engine.whole_shoe.other_cards import mean_over_next_card
from bjmath.engine.whole_shoe.renewal import (
    ENTERED,
    Attendance,
    infinite_deck_counts,
    start_chances,
)
from bjmath.engine.whole_shoe.round_cards import Choices, RoundCards
from bjmath.model.chart import Chart
from bjmath.model.indexed import IndexChart
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

Progress = Callable[[float], object]
"""Called with the share of the work that is done, from 0 to 1."""

_Pricer = Callable[[np.ndarray], float]
"""Gives the EV of a bet on the shoe counts[rank]."""

_RAREST_STATE = 1e-11
_RAREST_START = 1e-9
_TILT = 1e-3


class Winnings(NamedTuple):
    """For each depth and running count, the share of rounds that start there, and what they win.

    The EV and the mean square are for each unit bet on the counter's first hand.
    """

    frequency: np.ndarray
    played: np.ndarray
    """The share of all rounds that start there and that the counter plays."""
    ev: np.ndarray
    mean_square: np.ndarray
    """Under SWITCH, that of one hand that is played as dealt."""


class PlayByCount(NamedTuple):
    """What a strategy wins from each depth and running count, wherever the counter sits."""

    figures: Callable[[int], tuple[np.ndarray, np.ndarray]]
    """Gives the EV and the mean square, for a table that is dealt so many seats."""
    usual: Choices
    """How the strategy plays the full shoe."""
    by_node: Sequence[Choices]
    """How it plays each node's shoe, or just `usual` if the count changes nothing."""
    leaning_deck: np.ndarray
    """The infinite deck, tilted a little along the effects of removal."""


class CountedRounds:
    """The first of up to `seats`, who counts with tags[rank] while the rest play `basic`."""

    def __init__(
        self,
        rules: Rules,
        shoe: Shoe,
        tags: tuple[int, ...],
        cut_card: int,
        seats: int,
        basic: Chart,
    ) -> None:
        self._views = compile_views(rules, shoe.suits)
        self._rules, self._counts, self._tags = self._views[0], np.array(shoe.counts), tags
        self._size, self._cut_card, self._basic_chart = int(shoe.size), cut_card, basic
        self._full_shoe, self._deck = ShoeWeights(self._counts), self._counts / shoe.size
        self._basic = Play.of(self._views, basic).values(self._full_shoe)

        groups = group_by_tag(self._counts, tags)[1]
        chances = chances_by_depth(groups, min(cut_card + 2 * (seats - 1), self._size))
        usual = np.flatnonzero(chances.max(axis=0) > _RAREST_STATE)
        self._columns = slice(usual[0], usual[-1] + 1)
        self._every_chance, self._chances = chances, chances[:cut_card, self._columns]
        self.running = read_only(np.array(groups.running_counts)[self._columns])
        """The running counts that are not too rare to matter, from the lowest."""
        self._tags_left = self._counts @ tags - self.running
        self._nodes = Nodes(self._chances, self._tags_left, self._size)
        self._node_sums: dict[bool, list[CellSums]] = {}

    def always(self, seats: int) -> Attendance:
        """A counter who plays one hand in every round, at a table of so many seats."""
        every_round = np.ones(self._chances.shape, bool)
        return Attendance(seats - 1, every_round.astype(int), every_round, every_round)

    @cached_property
    def basic_frequency(self) -> np.ndarray:
        """The share of a lone player's rounds at each depth and count, under basic strategy."""
        starts = self._start_chances([_choices(self._basic)], self._deck, self.always(1))
        return self._frequencies(starts)[ENTERED]

    def winnings(self, play: PlayByCount, counter: Attendance) -> Winnings:
        """The rounds that this counter meets, and what `play` wins in them.

        Of the shoes with one count, those where a round starts lean towards some ranks. Tilting the
        infinite deck along the effects of removal gives their mean effect, as a slope.
        """
        starts = self._start_chances([play.usual], self._deck, counter)
        tilted = self._start_chances([play.usual], play.leaning_deck, counter)
        # A round that is played is priced for a counter who has entered, and any other as it is.
        is_played = (counter.hands > 0) & (starts[ENTERED] > _RAREST_START)
        plain, leaning = (np.where(is_played, n[ENTERED], n.sum(axis=0)) for n in (starts, tilted))
        lean = (leaning - plain) / _TILT / np.where(plain > _RAREST_START, plain, np.inf)

        seats = np.maximum(counter.others + counter.hands, 1)
        by_seats = [np.array(play.figures(n)) * (seats == n) for n in np.unique(seats).tolist()]
        ev, mean_square = np.sum(by_seats, axis=0)
        if len(play.by_node) > 1:
            starts = self._start_chances(play.by_node, self._deck, counter)
        frequencies = self._frequencies(starts)
        played = frequencies[ENTERED] * (counter.hands > 0)
        return Winnings(*map(read_only, (frequencies.sum(axis=0), played, ev + lean, mean_square)))

    def flat_ev(self, chart: Chart | None, seats: int) -> float:
        """The mean round's EV under a chart, or with none the full shoe's composition strategy."""
        choices = _choices(Play.of(self._views, chart).values(self._full_shoe))
        play = Play(self._views, list(map(fixed_choices, choices)), chart)
        evs = self._nodes.spread(np.array([play.ev(shoe) for shoe in self._shoes(None)]))
        flat = PlayByCount(lambda _: (evs, evs), choices, [choices], self._leaning(_pricer(play)))
        found = self.winnings(flat, self.always(seats))
        return float(np.vdot(found.frequency, found.ev))

    def chart_play(self, chart: Chart | None, progress: Progress | None) -> PlayByCount:
        """A chart, or with none the best play for the depth, the count and the hand."""
        play, squares, found = Play.of(self._views, chart), MeanSquares(self._size), []
        for shoe in self._shoes(progress):
            values = play.values(shoe)
            ev = play.ev(shoe) if self._rules.has_two_hands else ev_of(values)
            found.append((ev, squares.of(values), _choices(values)))
        evs, mean_squares, choices = zip(*found, strict=True)
        spread = self._nodes.spread
        figures = spread(np.array(evs)), spread(np.array(mean_squares), smooth=chart is not None)
        by_node, leaning = choices if chart is None else choices[:1], self._leaning(_pricer(play))
        return PlayByCount(lambda _: figures, choices[0], by_node, leaning)

    def index_play(self, plays: IndexChart, progress: Progress | None) -> PlayByCount:
        """A chart with indices, insurance included."""
        require_indices(self._rules)
        plain = Play.of(self._views, plays.chart)
        [off_the_top] = plain.values(self._full_shoe)
        play, squares, found = IndexPlay(plays, off_the_top), MeanSquares(self._size), []
        for shoe, (depth, column) in zip(self._shoes(progress), self._nodes.all, strict=True):
            weighed = WeighedShoe(self._rules, shoe)
            each = play.round_from(weighed, int(self.running[column]), self._size - depth, squares)
            found.append((each.ev, each.mean_square, _choices([each.values])))
        evs, mean_squares, choices = zip(*found, strict=True)

        def table(by_node: Sequence[Parts]) -> Callable[[int], np.ndarray]:
            gains, nodes = np.stack([each.gains for each in by_node], axis=-1), self._nodes
            without_gains = nodes.spread(np.array([each.plain for each in by_node]))

            @cache
            def gains_at(depth: int) -> np.ndarray:
                by_count = play.gains(gains, self.running, self._size - depth)
                return np.vecdot(by_count, nodes.weights(depth))

            return lambda seats: without_gains + self._as_played(gains_at, seats)

        ev, mean_square = table(evs), table(mean_squares)
        return PlayByCount(
            cache(lambda seats: (ev(seats), mean_square(seats))),
            _choices([off_the_top]),
            choices,
            self._leaning(_pricer(plain)),
        )

    def side_bet(
        self,
        beside: PlayByCount,
        at_count: Callable[[int, int], tuple[float, float]],
        ev_of_counts: _Pricer,
    ) -> PlayByCount:
        """A bet that changes no round, in the rounds of the play `beside` it.

        at_count(running count, cards left) is its EV and mean square.
        """
        nodes = [(int(self.running[column]), self._size - n) for n, column in self._nodes.all]
        evs, squares = map(self._nodes.spread, np.transpose([at_count(*node) for node in nodes]))
        leaning = self._leaning(ev_of_counts)
        return beside._replace(figures=lambda _: (evs, squares), leaning_deck=leaning)

    def cell_sums(
        self,
        level_of: Callable[[int, np.ndarray], np.ndarray],
        levels: int,
        progress: Progress | None,
        times: np.ndarray | float = 1.0,
        of_squares: bool = False,
    ) -> CellSums:
        """The hands that basic strategy brings to a choice, with the best play after it, by level.

        level_of(depth, running counts) gives the levels of the hands from rounds that start at that
        depth, once their cards are counted. A level outside range(levels) is left out. A round
        counts times[depth, column], and `of_squares` gives the mean square in place of the EV.
        """
        deciding, policy = self._deciding, best_play(self._rules)
        if of_squares not in self._node_sums:
            squares = MeanSquares(self._size) if of_squares else None
            self._node_sums[of_squares] = [
                deciding.cell_sums(StrategyValues(WeighedShoe(self._rules, shoe), policy), squares)
                for shoe in self._shoes(progress)
            ]
        returns, chances, insurance = map(np.array, zip(*self._node_sums[of_squares], strict=True))

        sums = deciding.usual_tag_sums
        weights = np.zeros((levels, len(sums), len(returns)))
        for depth, frequency in enumerate(self.basic_frequency * times):
            level = level_of(depth, sums[:, None] + self.running)
            is_at = level == np.arange(levels)[:, None, None]
            weights += (is_at * frequency) @ self._nodes.weights(depth)

        def by_level(figures: np.ndarray) -> np.ndarray:
            return np.tensordot(weights, figures, ([2, 1], [0, 1]))

        is_barred, chances = np.isinf(returns).any(axis=(0, 1)), by_level(chances)
        returns = np.where(is_barred, -np.inf, by_level(np.nan_to_num(returns, neginf=0)))
        # A hand that can hardly be dealt at a count may be interpolated to below zero.
        returns[(chances <= 0)[..., None] & ~is_barred] = 0
        return CellSums(*map(read_only, (returns, chances.clip(min=0), by_level(insurance))))

    @cached_property
    def _deciding(self) -> DecidingHands:
        require_indices(self._rules)
        return DecidingHands(self._basic[0], self._basic_chart, self._tags, with_free=True)

    def _shoes(self, progress: Progress | None) -> Iterator[ShoeWeights]:
        """The shoe at each node."""
        nodes, depths = self._nodes.all, self._nodes.depths.tolist()
        shares = np.zeros((len(nodes), len(depths), self._every_chance.shape[1]))
        for own, (depth, column) in zip(shares, nodes, strict=True):
            own[depths.index(depth), self._columns][column] = 1 / self._chances[depth, column]
        for done, shoe in enumerate(
            mixtures(self._views, self._counts, self._tags, depths, shares)
        ):
            yield shoe
            if progress:
                progress((done + 1) / len(nodes))

    def _start_chances(
        self, strategies: Sequence[Choices], deck: np.ndarray, counter: Attendance
    ) -> np.ndarray:
        """`start_chances`, for a counter with one strategy or with one for each node."""
        basic, own_hands = _choices(self._basic), np.unique(counter.hands[counter.hands > 0])
        # At a table that would be empty, a stand-in plays one hand.
        seats, watched = (counter.others + own_hands).tolist(), max(counter.others, 1)
        table = RoundCards(self._views, deck, self._tags, max([watched, *seats]), basic)
        rounds = {0: table.chances([basic], [watched])[0]}
        if seats:
            rounds |= dict(zip(own_hands.tolist(), table.chances(strategies, seats), strict=True))
        reached = infinite_deck_counts(deck, self._tags, self.running, self._cut_card)
        shares_at = lru_cache(1)(lambda depth: self._nodes.weights(depth, smooth=False).T)
        return start_chances(rounds, shares_at, counter, reached)

    def _frequencies(self, start_chances: np.ndarray) -> np.ndarray:
        """share[WATCHING or ENTERED, depth, column] of all rounds."""
        rounds = start_chances.clip(min=0) * self._chances
        return read_only(rounds / rounds.sum())

    def _leaning(self, ev_of_counts: _Pricer) -> np.ndarray:
        held = np.flatnonzero(self._counts)
        evs = np.array([ev_of_counts(self._counts - ONE_CARD[n]) for n in held])
        deck = self._deck.copy()
        deck[held] *= np.exp(_TILT * (evs - evs.mean()))
        return deck / deck.sum()

    def _as_played(self, figures_at: Callable[[int], np.ndarray], seats: int) -> np.ndarray:
        """The table of figures_at(depth), when the other seats' first cards are counted too."""
        depths, seen = np.arange(self._cut_card), 2 * (seats - 1)
        figures = np.array([figures_at(depth + seen) for depth in depths.tolist()])
        for before in reversed(range(seen)):
            mean_tags = self._tags_left / (self._size - before - depths[:, None])
            figures = mean_over_next_card(figures, mean_tags, self._deck, self._tags)
        return figures


def _pricer(play: Play) -> _Pricer:
    return lambda counts: ev_of(play.values(ShoeWeights(counts)))


def _choices(views: Sequence[StrategyValues]) -> Choices:
    return [values.all_choices() for values in views]
