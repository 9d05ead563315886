"""Check a simulation's game, strategies, count and cut card, and turn them into its tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bjmath.game import Game, as_game, chart_of, strategy_name
from bjmath.model.chart import Chart, require_fit
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.counts import MOST_COUNTED_CARDS, CountMethod, System, SystemLike
from bjmath.model.errors import InputError
from bjmath.model.indexed import IndexChart
from bjmath.model.questions import has_spanish_decks
from bjmath.model.questions.table import checked_cut_card, checked_seats, checked_seed
from bjmath.model.result import Context
from bjmath.model.rules import refuse_continuous_shuffler
from bjmath.model.shoe import Shoe
from bjmath.simulation.chunks import RunSetup
from bjmath.simulation.kernels.seats import AT_RANDOM, BY_PERSON, BY_STRATEGY, SeatTables
from bjmath.simulation.kernels.shuffling import LARGEST_SHOE
from bjmath.simulation.kernels.strategies import (
    NO_PLAN,
    Plan,
    plan_of_chart,
    plan_of_choices,
    plan_tables,
    switches_by_points,
)

SeatStrategy = str | Chart | IndexChart
"""A game's strategy, "random" (any legal action, each as likely), or a chart with indices."""

RANDOM, PERSON = "random", "person"
_KINDS = {RANDOM: AT_RANDOM, PERSON: BY_PERSON}
_FARTHEST_COUNT = 200
_NO_TABLE = "no table"
_Played = Chart | str | None
"""A chart, None for the composition strategy, or _NO_TABLE for a seat that has no strategy."""


class Seating(NamedTuple):
    """What the kernels need to play a run, and what its results need to describe it."""

    setup: RunSetup
    context: Context
    names: tuple[str, ...]
    """Each seat's strategy."""
    method: CountMethod | None
    counts: range
    """The count that each count bin stands for."""


def seat(
    game: Game | str,
    strategy: SeatStrategy | Sequence[SeatStrategy] = "composition",
    seats: int | None = None,
    cut_card: int | None = None,
    seed: int | None = None,
    ramp: RampLike | None = None,
    system: SystemLike | CountMethod | None = None,
) -> Seating:
    """Seat the players at a game. The arguments are those of `simulate`."""
    game = as_game(game)
    strategies = _for_each_seat(game, strategy, seats)
    names = tuple(_name(each, game) for each in strategies)
    if cut_card is not None:
        refuse_continuous_shuffler(game.rules, "a cut card")
    has_indices = any(isinstance(each, IndexChart) for each in strategies)
    if has_indices or ramp is not None or system is not None:
        refuse_continuous_shuffler(game.rules, "counting")
    method = _count_method(game, strategies, ramp, system)
    counts = range(-_FARTHEST_COUNT, _FARTHEST_COUNT + 1) if method else range(1)
    bets = Ramp.of({0: 1} if ramp is None else ramp)
    if method:
        bets.require_fit(method)

    chart_numbers: dict[_Played, int] = {}
    strategy_at = [
        [
            chart_numbers.setdefault(chart, len(chart_numbers))
            for chart in _charts(game, each, counts)
        ]
        for each in strategies
    ]
    charts = list(chart_numbers)
    plans = [_plan(game, chart) for chart in charts]
    switches = [switch_table(game, chart) for chart in charts if game.rules.switch]
    players = SeatTables(
        method is not None,
        *plan_tables(plans, game.rules),
        np.array(switches, bool).reshape(-1, 100, 100, 10).copy(),
        np.array(strategy_at, np.uint16),
        np.array([bets.bet(count) for count in counts]),
        np.array([[_insures(each, count) for count in counts] for each in strategies]),
        np.array(method.system.whole_tags if method else [0] * 10),
        _count_bins(method, game.shoe) if method else np.zeros((0, 0), np.uint16),
        counted_seats=len(strategies),
        hands_at=np.full(len(counts), len(strategies)),
        enter_at=0,
        leave_at=-1,
    )
    cut = checked_cut_card(game.shoe, cut_card)
    kinds = tuple(map(_kind, strategies))
    setup = RunSetup(game.rules, game.shoe, kinds, players, cut, checked_seed(seed))
    if kinds == (BY_STRATEGY,) and not (cut or method):
        # These are the rounds that the engine prices, which never resplit the shoe empty.
        chart = chart_of(game, strategies[0])  # type: ignore[arg-type]
        setup = replace(setup, lower_split_limits=game.solver.lower_split_limits(chart))

    given = [f"{len(kinds)} seats" if len(kinds) > 1 else "one player"]
    given.append(f"cut card at {cut}" if cut else "reshuffled every round")
    given += [str(method)] if method else []
    given += [f"bets {bets}"] if ramp is not None else []
    given.append(f"sampled with seed {setup.seed}")
    strategies_used = names[0] if len(set(names)) == 1 else ", ".join(names)
    context = Context(game.rules, game.shoe, strategies_used, ", ".join(given))
    return Seating(setup, context, names, method, counts)


def require_real_cards(shoe: Shoe) -> None:
    """Refuse a shoe that the simulator cannot deal from."""
    if shoe.count:
        raise InputError("a shoe known only by its count has no cards to deal: give its ranks")
    if not shoe.is_infinite and shoe.size > LARGEST_SHOE:
        raise InputError(f"the simulator's shoe holds at most {LARGEST_SHOE:,} cards: use INF")


def _for_each_seat(
    game: Game, strategy: SeatStrategy | Sequence[SeatStrategy], seats: int | None
) -> list[SeatStrategy]:
    given = list(strategy) if isinstance(strategy, list | tuple) else [strategy]
    require_real_cards(game.shoe)
    seats = checked_seats(game.shoe, seats, len(given), game.rules.boxes)
    if seats > 1 and game.rules.dealer_chases_player:
        raise InputError(
            f"under {game.rules.dealer} the dealer plays against one total: use one seat"
        )
    return given * (seats // len(given))  # type: ignore[return-value]


def _kind(strategy: SeatStrategy) -> int:
    return _KINDS.get(strategy.lower(), BY_STRATEGY) if isinstance(strategy, str) else BY_STRATEGY


def _name(strategy: SeatStrategy, game: Game) -> str:
    if isinstance(strategy, IndexChart):
        return strategy.name_under(game.rules)
    return strategy_name(strategy) if _kind(strategy) == BY_STRATEGY else str(strategy).lower()


def _charts(game: Game, strategy: SeatStrategy, counts: range) -> Sequence[_Played]:
    """What the seat plays at each count."""
    if isinstance(strategy, IndexChart):
        return strategy.at_each(counts)
    return [chart_of(game, strategy) if _kind(strategy) == BY_STRATEGY else _NO_TABLE] * len(counts)


def _plan(game: Game, chart: _Played) -> Plan:
    if chart is None:
        return plan_of_choices(game.rules, *game.solver.composition_choices())
    if isinstance(chart, str):
        return NO_PLAN
    require_fit(chart, game.rules)
    return plan_of_chart(chart, game.rules)


def switch_table(game: Game, chart: _Played) -> np.ndarray:
    """[a, b, c, d, up]: whether the strategy swaps the hands of ranks (a, b) and (c, d)."""
    if isinstance(chart, str):
        return np.zeros((10,) * 5, bool)
    if chart is not None and chart.switch_points:
        return switches_by_points(chart, game.rules)
    return game.solver.switch_choices(chart)


def _insures(strategy: SeatStrategy, count: int) -> bool:
    """Whether the seat insures at this count or, for a person, is asked."""
    return (
        strategy.insures(count)
        if isinstance(strategy, IndexChart)
        else _kind(strategy) == BY_PERSON
    )


def _count_method(
    game: Game,
    strategies: list[SeatStrategy],
    ramp: RampLike | None,
    system: SystemLike | CountMethod | None,
) -> CountMethod | None:
    methods = {each.method for each in strategies if isinstance(each, IndexChart)}
    if isinstance(system, CountMethod):
        methods.add(system)
    elif system is not None and not any(each.system == System.of(system) for each in methods):
        spanish = has_spanish_decks(game.rules, game.shoe)
        methods.add(CountMethod(System.of(system), spanish=spanish))
    if len(methods) > 1:
        raise InputError(f"a table keeps one count, not {' and '.join(sorted(map(str, methods)))}")
    if ramp is not None and not methods:
        raise InputError("a ramp needs a count: name the system, or play a chart with indices")
    if methods and game.shoe.size > MOST_COUNTED_CARDS:
        raise InputError(f"counting needs a finite shoe of at most {MOST_COUNTED_CARDS} cards")
    return methods.pop().in_shoe(game.shoe.counts) if methods else None


def _count_bins(method: CountMethod, shoe: Shoe) -> np.ndarray:
    """The table `SeatTables.count_bins`."""
    tags = np.abs(method.system.whole_tags)
    farthest = int(tags @ shoe.counts + tags.max())
    running = np.roll(np.arange(-farthest, farthest + 1), -farthest)
    counts = np.array([method.count(running, unseen) for unseen in range(int(shoe.size) + 2)])
    return (counts.clip(-_FARTHEST_COUNT, _FARTHEST_COUNT) + _FARTHEST_COUNT).astype(np.uint16)
