"""The edge at each count before a round, and how often each count occurs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress, count_method, with_progress
from bjmath.analysis.counting.ramps import AtCount, EdgeByCount
from bjmath.engine import Winnings
from bjmath.game import Game, Strategy, as_game, chart_of, strategy_name
from bjmath.model.cards import RANKS
from bjmath.model.chart import Chart
from bjmath.model.counts import CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, OutOfCardsError
from bjmath.model.indexed import IndexChart
from bjmath.model.questions import too_few_cards
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.table_limits import checked_cut_card, checked_seats

_RAREST_COUNT = 1e-4
_RAREST_STATE = 2e-6
_VARIANCES = 9
_ROUNDS_FOR_A_VARIANCE = 10**6


def edge_by_count(
    game: Game | str,
    system: SystemLike | None = None,
    strategy: Strategy | IndexChart = "basic",
    *,
    penetration: float = 0.75,
    cut_card: int | None = None,
    seats: int = 1,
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
    if cut_card is not None:
        penetration = checked_cut_card(game.shoe, cut_card) / game.shoe.size
    method = _method(game, strategy, system, rounding, deck_step)
    depths = Depths(game, method, penetration, checked_seats(game.shoe, seats, 1))
    counts, every_depth = depths.usual_counts(_RAREST_COUNT), list(range(depths.cut_card))

    def levels_at(these: list[int]) -> np.ndarray:
        """level[depth, running count], where a level is a position in `counts`."""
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
    for level, winnings in parts:
        won[level] += winnings.won
        chance[level] += winnings.chance

    starts = depths.chances(every_depth) * len(every_depth) * depths.shares[:, None]
    frequency = np.bincount(levels_at(every_depth).ravel(), starts.ravel())
    met = np.flatnonzero(chance)
    evs = np.interp(np.arange(len(counts)), met, won[met] / chance[met])
    variances = _variances(depths, charts, levels, frequency)
    columns = (counts, frequency.tolist(), evs.tolist(), variances.tolist())
    rows = tuple(row for row in map(AtCount, *columns) if row.frequency)
    given = str(depths) + ", with simulated variances" * _simulates_variance(game.rules)
    return EdgeByCount(rows, depths.method, Context(game.rules, game.shoe, name, given))


def _method(
    game: Game,
    strategy: object,
    system: SystemLike | None,
    rounding: Rounding | None,
    deck_step: float | None,
) -> CountMethod:
    own = strategy.method if isinstance(strategy, IndexChart) else CountMethod(System.of("hi-lo"))
    method = count_method(
        game,
        own.system if system is None else system,
        own.rounding if rounding is None else rounding,
        own.deck_step if deck_step is None else deck_step,
    )
    if isinstance(strategy, IndexChart) and method != own:
        raise InputError(f"these indices are for the {own}, not the {method}")
    return method


def _fixed_play(
    depths: Depths, chart: Chart | None, levels: np.ndarray, progress: Progress | None
) -> Iterator[tuple[int, Winnings]]:
    """Each level's winnings, from one mixture of all the depths and running counts at it."""
    shares = depths.mixtures(levels == np.arange(levels.max() + 1)[:, None, None])
    found = depths.rounds.winnings(depths.sampled, shares, chart)
    return enumerate(with_progress(found, len(shares), progress))


def _index_play(
    depths: Depths, plays: IndexChart, levels: np.ndarray, progress: Progress | None
) -> Iterator[tuple[int, Winnings]]:
    """The level and winnings of each depth and running count, since each is played differently."""
    depth, running = np.nonzero(depths.chances(depths.sampled) > _RAREST_STATE)
    members = np.zeros((len(depth), *levels.shape), bool)
    members[np.arange(len(depth)), depth, running] = True
    unseen = depths.size - np.array(depths.sampled)[depth]
    starts = zip(depths.running[running].tolist(), unseen.tolist(), strict=True)
    found = depths.rounds.index_winnings(depths.sampled, depths.mixtures(members), plays, starts)
    return zip(levels[depth, running], with_progress(found, len(members), progress), strict=True)


def _variances(
    depths: Depths, charts: Sequence[Chart | None], levels: np.ndarray, frequency: np.ndarray
) -> np.ndarray:
    """A typical shoe's variance at a few counts, and straight lines between them."""
    game, tags = depths.game, np.array(depths.tags)
    full, chances = np.array(game.shoe.counts), depths.chances(depths.sampled)
    # By regression, each point of running count says that so many more of each rank are dealt.
    per_point = full * (tags - full @ tags / depths.size)
    per_point = per_point / max(per_point @ tags, 1e-9)
    # How far each count is above the expected one, scaled as if the rest were a whole shoe.
    dealt = np.array(depths.sampled)[:, None]
    surplus = (depths.running - dealt * (full @ tags) / depths.size) / (1 - dealt / depths.size)

    usual = np.flatnonzero(frequency >= 10 * _RAREST_COUNT)
    found = {}
    for level in np.unique(np.linspace(usual[0], usual[-1], _VARIANCES).round().astype(int)):
        if (weights := chances * (levels == level)).any():
            typical = np.round(full - per_point * np.average(surplus, weights=weights))
            typical = typical.clip(min=0)
            shoe = Shoe(typical.astype(int).tolist(), RANKS)
            with suppress(OutOfCardsError):
                found[level] = _variance(Game(game.rules, shoe), charts[level])
    if not found:
        raise too_few_cards("some rounds end")
    return np.interp(np.arange(len(frequency)), list(found), list(found.values()))


def _variance(game: Game, chart: Chart | None) -> float:
    if not _simulates_variance(game.rules):
        return game.solver.variance(chart)
    from bjmath.simulation import simulate

    run = simulate(game, _ROUNDS_FOR_A_VARIANCE, chart or "composition", seed=0)
    return run.standard_deviation**2


def _simulates_variance(rules: Rules) -> bool:
    """SWITCH has no exact variance, and under these other rules each one takes seconds."""
    is_slow = rules.exposed or rules.free_split or rules.double_any_cards or rules.redoubles > 0
    return rules.switch or is_slow
