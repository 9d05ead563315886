"""The edge at each count before a round, and how often each count occurs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from bjmath.analysis.counting.decisions import insurance_sums
from bjmath.analysis.counting.depths import Depths, Progress
from bjmath.analysis.counting.ramps import AtCount, EdgeByCount
from bjmath.engine import spread
from bjmath.engine.analysis import Analysis, Deal, priorities
from bjmath.engine.lattice import ACE, COUNTS, N_RANKS, OPENINGS, SIZES
from bjmath.engine.source import Source
from bjmath.engine.tables import tables_for
from bjmath.game import Game, Strategy, as_game, chart_of, strategy_name
from bjmath.model.chart import Chart
from bjmath.model.counts import CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, OutOfCardsError
from bjmath.model.indexed import IndexChart
from bjmath.model.questions import too_few_cards
from bjmath.model.result import Context

_RAREST_COUNT = 1e-4
_RAREST_STATE = 2e-6
_VARIANCES = 9


def edge_by_count(
    game: Game | str,
    system: SystemLike | None = None,
    strategy: Strategy | IndexChart = "basic",
    *,
    penetration: float = 0.75,
    rounding: Rounding | None = None,
    deck_step: float | None = None,
    progress: Progress | None = None,
) -> EdgeByCount:
    """A round's EV at each count, which the result's `ramp` and `best_ramp` turn into bets.

    "basic" is the full shoe's chart, and "composition" the best play for the count and the hand.
    The count is Hi-Lo's, floored, with decks estimated to a half, unless it is given here or the
    strategy has indices. The lowest and highest counts take in those beyond them.
    """
    game = as_game(game)
    depths = Depths(game, _method(strategy, system, rounding, deck_step), penetration)
    counts, every_depth = depths.usual_counts(_RAREST_COUNT), list(range(depths.cut_card))

    def levels_at(these: list[int]) -> np.ndarray:
        return depths.counts(these).clip(counts[0], counts[-1]) - counts[0]

    levels = levels_at(depths.sampled)
    charts: Sequence[Chart | None]
    if isinstance(strategy, IndexChart):
        name, charts = strategy.name, strategy.at_each(counts)
        parts = _index_play(depths, strategy, levels, progress)
    else:
        name, chart = strategy_name(strategy), chart_of(game, strategy)
        charts, parts = [chart] * len(counts), _fixed_play(depths, chart, levels, progress)
    won, chance = np.zeros((2, len(counts)))
    for level, source, winnings in parts:
        won[level] += winnings
        chance[level] += source.weights(COUNTS[:1])[0]

    starts = depths.chances(every_depth) * len(every_depth) * depths.shares[:, None]
    frequency = np.bincount(levels_at(every_depth).ravel(), starts.ravel())
    met = np.flatnonzero(chance)
    evs = np.interp(np.arange(len(counts)), met, won[met] / chance[met])
    variances = _variances(depths, charts, levels, frequency)
    columns = (counts, frequency.tolist(), evs.tolist(), variances.tolist())
    rows = tuple(row for row in map(AtCount, *columns) if row.frequency)
    return EdgeByCount(rows, depths.method, Context(game.rules, game.shoe, name, str(depths)))


def _method(
    strategy: object, system: SystemLike | None, rounding: Rounding | None, deck_step: float | None
) -> CountMethod:
    own = strategy.method if isinstance(strategy, IndexChart) else CountMethod(System.of("hi-lo"))
    method = CountMethod(
        own.system if system is None else System.of(system),
        own.rounding if rounding is None else rounding,
        own.deck_step if deck_step is None else deck_step,
    )
    if isinstance(strategy, IndexChart) and method != own:
        raise InputError(f"these indices are for the {own}, not the {method}")
    return method


def _fixed_play(
    depths: Depths, chart: Chart | None, levels: np.ndarray, progress: Progress | None
) -> Iterator[tuple[int, Source, float]]:
    tables, priority = tables_for(depths.game.rules), priorities(chart, depths.game.rules)
    members = levels == np.arange(levels.max() + 1)[:, None, None]
    for level, source in enumerate(depths.sources(members, progress)):
        yield level, source, Analysis(Deal(tables, source), priority).ev()


def _index_play(
    depths: Depths, plays: IndexChart, levels: np.ndarray, progress: Progress | None
) -> Iterator[tuple[int, Source, float]]:
    """From one depth and running count, each hand's count is known: one way of playing a state."""
    tables, tags = tables_for(depths.game.rules), np.array(depths.tags)
    changes = [each.index for each in plays.indices] or [0]
    counts = range(min(changes) - 1, max(changes) + 1)
    by_count = np.array([priorities(chart, tables.rules) for chart in plays.at_each(counts)])
    insures = np.array([plays.insures(count) for count in counts]) & tables.rules.offers_insurance
    hand_tags = (COUNTS @ tags)[:, None] + tags
    every_sum = np.arange(hand_tags.min(), hand_tags.max() + 1)

    def level_of_hands(running: int, unseen: int) -> np.ndarray:
        by_size = [plays.method.count(running + every_sum, unseen - 1 - n) for n in range(22)]
        level = np.clip(by_size, counts[0], counts[-1]) - counts[0]
        return level[SIZES[:, None], hand_tags - every_sum[0]]

    def priority(running: int, unseen: int) -> np.ndarray:
        return by_count[level_of_hands(running, unseen), tables.chart_row[:, None], range(N_RANKS)]

    def winnings(source: Source, running: int, unseen: int) -> float:
        # A split hand counts the pair's other card, but none that the other hands draw.
        analysis = Analysis(
            Deal(tables, source),
            priority(running, unseen),
            lambda pair: priority(running + tags[pair], unseen - 1),
        )
        insured = insures[level_of_hands(running, unseen)[OPENINGS, ACE]]
        return analysis.ev() + insurance_sums(source, insured)[0]

    states = np.argwhere(depths.chances(depths.sampled) > _RAREST_STATE)
    members = np.zeros((len(states), *levels.shape), bool)
    members[np.arange(len(states)), *states.T] = True
    for source, (depth, running) in zip(depths.sources(members, progress), states, strict=True):
        unseen = depths.size - depths.sampled[depth]
        yield levels[depth, running], source, winnings(source, depths.running[running], unseen)


def _variances(
    depths: Depths, charts: Sequence[Chart | None], levels: np.ndarray, frequency: np.ndarray
) -> np.ndarray:
    """A typical shoe's exact variance at a few counts, and straight lines between them."""
    game, tags = depths.game, np.array(depths.tags)
    full, chances = np.array(game.shoe.counts), depths.chances(depths.sampled)
    lean = full * (tags - full @ tags / depths.size)
    lean = lean / max(lean @ tags, 1e-9)
    # A state's expected cards, scaled up to the whole shoe: its share of the count, by regression.
    dealt = np.array(depths.sampled)[:, None]
    surplus = (depths.running - dealt * (full @ tags) / depths.size) / (1 - dealt / depths.size)

    usual = np.flatnonzero(frequency >= 10 * _RAREST_COUNT)
    found = {}
    for level in np.unique(np.linspace(usual[0], usual[-1], _VARIANCES).round().astype(int)):
        if (weights := chances * (levels == level)).any():
            typical = np.round(full - lean * np.average(surplus, weights=weights)).clip(min=0)
            deal = Deal(tables_for(game.rules), Source(typical.astype(int)))
            with suppress(OutOfCardsError):
                found[level] = spread.variance(
                    Analysis(deal, priorities(charts[level], game.rules))
                )
    if not found:
        raise too_few_cards("some rounds end")
    return np.interp(np.arange(len(frequency)), list(found), list(found.values()))
