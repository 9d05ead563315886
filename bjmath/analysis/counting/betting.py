"""The edge at each count before a round, and how often each count occurs."""

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress, count_method
from bjmath.analysis.counting.ramps import AtCount, EdgeByCount
from bjmath.analysis.side_bets import Evaluator
from bjmath.engine import PlayByCount, Winnings
from bjmath.game import Game, Strategy, as_game, chart_of, strategy_name
from bjmath.model.chart import Chart
from bjmath.model.counts import CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.questions.table import USUAL_PENETRATION, checked_modelled_cut
from bjmath.model.result import Context
from bjmath.model.side_bets import SideBetLike, side_bet_of

_RAREST_COUNT = 1e-4
_ROUNDING = 1e-11
_ROUNDS_FOR_A_VARIANCE = 10**6


def edge_by_count(
    game: Game | str,
    system: SystemLike | None = None,
    strategy: Strategy | IndexChart = "basic",
    *,
    penetration: float = USUAL_PENETRATION,
    cut_card: int | None = None,
    seats: int = 1,
    side_bet: SideBetLike | None = None,
    rounding: Rounding | None = None,
    deck_step: float | None = None,
    progress: Progress | None = None,
) -> EdgeByCount:
    """A round's EV at each count, which the result's `ramp` and `best_ramp` turn into bets.

    "basic" is the full shoe's chart, and "composition" the best play for the count and the hand.
    The count is Hi-Lo's, floored, with decks estimated to a half, unless it is given here or the
    strategy has indices. The lowest and highest counts take in those beyond them.

    Args:
        penetration: The share of the shoe that is dealt before the shuffle.
        cut_card: In its place, reshuffle after the round that deals this card.
        seats: The counter has the first seat, and the others play basic strategy.
        side_bet: Give this bet's EV and variance in the same rounds, in place of the hand's.
    """
    game = as_game(game)
    require_callback(progress, "progress")
    evaluator = None if side_bet is None else Evaluator(side_bet_of(side_bet), game.rules)
    method = method_of(game, strategy, system, rounding, deck_step)
    depths = Depths(game, method, _penetration(game, penetration, cut_card, seats), seats)
    return edge_of_play(depths, strategy, progress, evaluator)


def edge_of_play(
    depths: Depths,
    strategy: Strategy | IndexChart,
    progress: Progress | None,
    evaluator: Evaluator | None = None,
) -> EdgeByCount:
    """`edge_by_count`, once its options are checked."""
    game, play = depths.game, play_by_count(depths, strategy, progress)
    given = str(depths) + ", with simulated variances" * (game.rules.switch and not evaluator)
    if evaluator:
        play = _side_bet(depths, evaluator, play)
        given += f", for the side bet {evaluator.bet.name} alone"
    found = depths.rounds.winnings(play, depths.rounds.always(depths.seats))
    rows = rows_by_count(depths, found, found.frequency)
    return EdgeByCount(tuple(rows), depths.method, context_of_counter(game, strategy, given))


def play_by_count(
    depths: Depths, strategy: Strategy | IndexChart, progress: Progress | None
) -> PlayByCount:
    """What the strategy wins at each depth and running count."""
    if isinstance(strategy, IndexChart):
        return depths.rounds.index_play(strategy, progress)
    chart = chart_of(depths.game, strategy)
    play = depths.rounds.chart_play(chart, progress)
    if not depths.game.rules.switch:
        return play
    ev, mean_square = play.figures(1)
    off_the_top = mean_square[0, depths.rounds.running == 0].item()
    scale = _simulated_square(depths.game, chart) / off_the_top
    return play._replace(figures=lambda _: (ev, mean_square * scale))


def rows_by_count(depths: Depths, found: Winnings, shares: np.ndarray) -> list[AtCount]:
    """For each usual count, the sum of shares[depth, running count] and its rounds' figures.

    The lowest and highest counts take in those beyond them. A count that has none of the `shares`
    gives the figures of all the rounds that are dealt there.
    """
    counts = depths.usual_counts(found.frequency, _RAREST_COUNT)
    levels = depths.counts().clip(counts[0], counts[-1]) - counts[0]

    def by_count(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(levels.ravel(), amounts.ravel(), len(counts))

    weights = np.where(by_count(shares)[levels] > 0, shares, found.frequency)
    sums = (
        by_count(each).tolist()
        for each in (shares, weights, weights * found.ev, weights * found.mean_square)
    )
    return [
        _at_count(count, share, win / weight, square / weight)
        for count, share, weight, win, square in zip(counts, *sums, strict=True)
        if weight
    ]


def context_of_counter(game: Game, strategy: Strategy | IndexChart, given: str) -> Context:
    """The context of a counter's figures, whose strategy may have indices."""
    name = (
        strategy.name_under(game.rules)
        if isinstance(strategy, IndexChart)
        else strategy_name(strategy)
    )
    return Context(game.rules, game.shoe, name, given)


def _at_count(count: int, frequency: float, ev: float, mean_square: float) -> AtCount:
    """The row, in which a certain push is not left to win or lose by rounding."""
    ev, variance = (x if abs(x) > _ROUNDING else 0.0 for x in (ev, max(mean_square - ev**2, 0)))
    return AtCount(count, frequency, ev, variance)


def _penetration(game: Game, penetration: float, cut_card: int | None, seats: int) -> float:
    if cut_card is None:
        return penetration
    if penetration != USUAL_PENETRATION:
        raise InputError("give either the penetration or the cut card, not both")
    return checked_modelled_cut(game.rules, game.shoe, cut_card, seats) / game.shoe.size


def method_of(
    game: Game,
    strategy: object,
    system: SystemLike | None = None,
    rounding: Rounding | None = None,
    deck_step: float | None = None,
) -> CountMethod:
    """The way of counting: as given, or else that of the strategy's indices, or else Hi-Lo's."""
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


def _side_bet(depths: Depths, evaluator: Evaluator, beside: PlayByCount) -> PlayByCount:
    shoe, system = depths.game.shoe, depths.method.system

    def at_count(whole_running: int, left: int) -> tuple[float, float]:
        running = system.start_in(shoe.counts) + whole_running / system.scale
        odds = evaluator.odds(shoe.at_count(system, running=running, remaining=left))
        return odds.ev, odds.variance + odds.ev**2

    def ev_of_counts(counts: np.ndarray) -> float:
        return evaluator.odds(shoe._with(counts.tolist(), None)).ev

    return depths.rounds.side_bet(beside, at_count, ev_of_counts)


def _simulated_square(game: Game, chart: Chart | None) -> float:
    """The mean square of a round off the top, for SWITCH, which has no exact variance."""
    from bjmath.simulation import simulate

    run = simulate(game, _ROUNDS_FOR_A_VARIANCE, chart or "composition", seed=0)
    return run.standard_deviation**2 + run.ev**2
