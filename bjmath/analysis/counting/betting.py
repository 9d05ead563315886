"""The edge at each count before a round, and how often each count occurs."""

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress, count_method
from bjmath.analysis.counting.ramps import AtCount, EdgeByCount
from bjmath.analysis.side_bets import Evaluator
from bjmath.engine import Winnings
from bjmath.game import Game, Strategy, as_game, chart_of, strategy_name
from bjmath.model.chart import Chart
from bjmath.model.counts import CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.result import Context
from bjmath.model.side_bets import SideBetLike, side_bet_of
from bjmath.model.table_limits import USUAL_PENETRATION, checked_modelled_cut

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
    method = _method(game, strategy, system, rounding, deck_step)
    depths = Depths(game, method, _penetration(game, penetration, cut_card, seats), seats)
    if isinstance(strategy, IndexChart):
        name, found = strategy.name, depths.rounds.index_winnings(strategy, progress)
    else:
        name, chart = strategy_name(strategy), chart_of(game, strategy)
        found = depths.rounds.winnings(chart, progress)
        if game.rules.switch:
            off_the_top = found.mean_square[0, found.frequency[0].argmax()]
            scale = _simulated_square(game, chart) / off_the_top
            found = found._replace(mean_square=found.mean_square * scale)
    given = str(depths) + ", with simulated variances" * (game.rules.switch and not evaluator)
    if evaluator:
        found = _side_winnings(depths, evaluator, found.frequency)
        given += f", for the side bet {evaluator.bet.name} alone"

    counts = depths.usual_counts(found.frequency, _RAREST_COUNT)
    levels = depths.counts().clip(counts[0], counts[-1]).ravel() - counts[0]
    frequency, won, squares = (
        np.bincount(levels, (found.frequency * each).ravel()).tolist()
        for each in (1, found.ev, found.mean_square)
    )
    rows = tuple(
        _at_count(count, share, win / share, square / share)
        for count, share, win, square in zip(counts, frequency, won, squares, strict=True)
        if share
    )
    return EdgeByCount(rows, depths.method, Context(game.rules, game.shoe, name, given))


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


def _side_winnings(depths: Depths, evaluator: Evaluator, frequency: np.ndarray) -> Winnings:
    shoe, system = depths.game.shoe, depths.method.system

    def at_count(whole_running: int, left: int) -> tuple[float, float]:
        running = system.start + whole_running / system.scale
        odds = evaluator.odds(shoe.at_count(system, running=running, remaining=left))
        return odds.ev, odds.variance + odds.ev**2

    def ev_of_counts(counts: np.ndarray) -> float:
        return evaluator.odds(shoe._with(counts.tolist(), None)).ev

    return depths.rounds.side_winnings(frequency, at_count, ev_of_counts)


def _simulated_square(game: Game, chart: Chart | None) -> float:
    """The mean square of a round off the top, for SWITCH, which has no exact variance."""
    from bjmath.simulation import simulate

    run = simulate(game, _ROUNDS_FOR_A_VARIANCE, chart or "composition", seed=0)
    return run.standard_deviation**2 + run.ev**2
