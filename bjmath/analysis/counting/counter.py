"""A counter's report: the edge at each count, the counter's seat and the best bets, in money."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from bjmath.analysis.counting.betting import edge_by_count
from bjmath.analysis.counting.chip_ramps import BetReturns, best_bets, legal_bets
from bjmath.analysis.counting.counter_results import BetAtCount, CounterComparison, CounterReport
from bjmath.analysis.counting.counter_shares import dealt_and_played
from bjmath.analysis.counting.depths import Progress
from bjmath.analysis.counting.index_plays import named_indices
from bjmath.game import Game, Strategy, as_game
from bjmath.model.book_plays import names_indices
from bjmath.model.counter_seat import CounterSeat, HandsLike
from bjmath.model.counts import Rounding, SystemLike, systems_in
from bjmath.model.errors import InputError, positive_number, quoted, require_callback
from bjmath.model.indexed import IndexChart, Ramp, RampLike
from bjmath.model.table_limits import checked_seats, cut_card_from

_USUAL_PENETRATION = 0.75
_ROUNDS_FOR_A_COVARIANCE = 2**21
_MOST_COMPARED = 24


def counter_report(
    game: Game | str,
    system: SystemLike | None = None,
    strategy: Strategy | IndexChart = "basic",
    *,
    penetration: float | None = None,
    decks_cut: float | None = None,
    cut_card: int | None = None,
    others: int = 0,
    hands: HandsLike | None = None,
    enter_at: int | None = None,
    leave_at: int | None = None,
    table_min: float | None = None,
    table_max: float | None = None,
    chip: float | None = None,
    ramp: RampLike | None = None,
    bankroll: float | None = None,
    risk: float | None = None,
    rounds_per_hour: float = 100,
    rounding: Rounding | None = None,
    deck_step: float | None = None,
    progress: Progress | None = None,
) -> CounterReport:
    """What a game is worth to a counter, with the best bets or with a given `ramp`.

    Args:
        strategy: As for `edge_by_count`, or "indices", "i18", "fab4" or "i18+fab4" to find them.
        penetration: The share dealt, by default 0.75. `decks_cut` or `cut_card` may replace it.
        others: The other players, who flat-bet with basic strategy.
        hands: How many hands to play from each count up, such as "3=2".
        enter_at: Each shoe is watched until the count is this or more.
        leave_at: At this count or less the counter stops playing, and watches.
        chip: Bets above `table_min` are multiples of this. The limits are for each hand.
        risk: Win the most within this risk of ruin, in place of seeking the highest SCORE.
    """
    game, seat = as_game(game), CounterSeat.of(others, hands, enter_at, leave_at)
    cut = _cut_card(game, penetration, decks_cut, cut_card)
    checked_seats(game.shoe, seat.others + seat.most_hands, 1, game.rules.boxes)
    pace = positive_number(rounds_per_hour, "the rounds an hour", 10**4)
    bankroll = None if bankroll is None else positive_number(bankroll, "the bankroll")
    given_ramp = None if ramp is None else Ramp.of(ramp)
    choose_ramp, aim = _ramp_chooser(given_ramp, table_min, table_max, chip, bankroll, risk)
    require_callback(progress, "progress")

    counting: dict[str, Any] = {"system": system, "rounding": rounding, "deck_step": deck_step}
    counting = {name: value for name, value in counting.items() if value is not None}
    if isinstance(strategy, str) and names_indices(strategy):
        finding, progress = _part(progress, 0, 2), _part(progress, 1, 2)
        share = cut / game.shoe.size
        strategy = named_indices(game, strategy, penetration=share, progress=finding, **counting)
    table: dict[str, Any] = {"cut_card": cut, "seats": seat.seats_dealt(1), "progress": progress}
    edge = edge_by_count(game, strategy=strategy, **table, **counting)

    counts, _, ev, variance = (np.array(column) for column in zip(*edge, strict=True))
    dealt, played = dealt_and_played(game, strategy, edge, cut, seat, given_ramp)
    if not played.any():
        raise InputError(f"the counter never plays: the usual counts end at {counts[-1]:+d}")
    hands_at = np.array([seat.hands(count, given_ramp) for count in counts]) * (played > 0)

    covariance = None
    if hands_at.max() > 1:
        from bjmath.simulation.counter import run_counter

        any_bets = given_ramp or Ramp.of({0: 1})
        counter = game, any_bets, strategy, edge.method, cut, seat
        covariance = run_counter(*counter, _ROUNDS_FOR_A_COVARIANCE, seed=0).covariance
    shared = (hands_at - 1) * covariance.value if covariance else 0
    weights = played * hands_at
    returns = BetReturns(weights * ev, weights * (variance + shared + hands_at * ev**2))

    chosen = choose_ramp(counts[played > 0], BetReturns(*(each[played > 0] for each in returns)))
    bets = np.array([chosen.bet(count) for count in counts]) * (played > 0)
    columns = (counts, dealt, played, ev, variance, hands_at, bets)
    given = f"{edge.method}, cut card at {cut}, {_terms(seat, bankroll, pace)}"
    return CounterReport(
        tuple(map(BetAtCount, *(column.tolist() for column in columns))),
        chosen,
        aim,
        *returns.win_and_deviation(bets),
        covariance,
        bankroll,
        pace,
        strategy,
        edge.method,
        cut,
        seat,
        replace(edge.context, given=given),
    )


def compare_counters(
    game: Game | str,
    systems: Iterable[SystemLike] = (),
    strategy: Strategy | IndexChart = "basic",
    *,
    penetrations: Iterable[float] = (),
    decks_cut: Iterable[float] = (),
    cut_cards: Iterable[int] = (),
    progress: Progress | None = None,
    **options: Any,
) -> CounterComparison:
    """A `counter_report` for each system at each cut card. The `options` are that function's."""
    game = as_game(game)
    require_callback(progress, "progress")
    cuts = [_cut_card(game, penetration=each) for each in _listed(penetrations)]
    cuts += [_cut_card(game, decks_cut=each) for each in _listed(decks_cut)]
    cuts += [_cut_card(game, cut_card=each) for each in _listed(cut_cards)]
    counted = dict.fromkeys(each for system in _listed(systems) for each in systems_in(system))
    cases = list(product(counted or [None], dict.fromkeys(cuts) or [None]))
    if not 2 <= len(cases) <= _MOST_COMPARED:
        raise InputError(
            f"a comparison needs 2 to {_MOST_COMPARED} pairs of a system and a penetration, "
            f"not {len(cases)}"
        )
    reports = tuple(
        counter_report(
            game, system, strategy, cut_card=cut, progress=_part(progress, n, len(cases)), **options
        )
        for n, (system, cut) in enumerate(cases)
    )
    first, notes = reports[0], []
    if len(counted) > 1 and (first.seat != CounterSeat.of(first.seat.others) or "ramp" in options):
        notes = ["The counts that were given are read on each system's own scale."]
    given = _terms(first.seat, first.bankroll, first.rounds_per_hour)
    name = first.context.strategy
    if len({each.context.strategy for each in reports}) > 1:
        name = "each system's indices"
    return CounterComparison(
        reports, replace(first.context, strategy=name, given=given), tuple(notes)
    )


def _listed(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"what is compared comes as a list, not {quoted(values)}")
    return list(values)


def _cut_card(
    game: Game,
    penetration: float | None = None,
    decks_cut: float | None = None,
    cut_card: int | None = None,
) -> int:
    if (penetration, decks_cut, cut_card) == (None, None, None):
        penetration = _USUAL_PENETRATION
    return cut_card_from(game.rules, game.shoe, penetration, decks_cut, cut_card) or 1


def _terms(seat: CounterSeat, bankroll: float | None, rounds_per_hour: float) -> str:
    money = "" if bankroll is None else f", a bankroll of {bankroll:,.15g}"
    return f"{seat}{money}, {rounds_per_hour:g} rounds an hour"


def _part(progress: Progress | None, number: int, parts: int) -> Progress | None:
    """`progress` for one of several equal parts of the work."""
    return progress and (lambda share: progress((number + share) / parts))


def _ramp_chooser(
    ramp: Ramp | None,
    table_min: float | None,
    table_max: float | None,
    chip: float | None,
    bankroll: float | None,
    risk: float | None,
) -> tuple[Callable[[np.ndarray, BetReturns], Ramp], str]:
    """Check the betting options. Give what finds the ramp for the counts played, and its aim."""
    if ramp:
        if (table_min, table_max, chip, risk) != (None,) * 4:
            raise InputError("a ramp fixes the bets: drop it, or the table's limits, chip and risk")
        return lambda *_: ramp, "as given"
    if table_min is None or table_max is None:
        raise InputError("give the table's minimum and maximum to find the best bets, or a ramp")
    sizes, aim = legal_bets(table_min, table_max, chip), "for the highest SCORE"
    if risk is not None:
        if bankroll is None:
            raise InputError("a risk of ruin needs a bankroll")
        risk = positive_number(risk, "the risk of ruin, a share such as 0.05,", 0.99)
        aim = f"for the highest win within a {100 * risk:g}% risk of ruin"

    def best_ramp(counts: np.ndarray, returns: BetReturns) -> Ramp:
        bets = best_bets(returns, sizes, bankroll, risk)
        changes = np.flatnonzero(np.diff(bets)) + 1
        steps = [changes[0] - 1, *changes] if len(changes) else [abs(counts).argmin()]
        return Ramp.of({int(counts[step]): float(bets[step]) for step in steps})

    return best_ramp, f"from {table_min:,.10g} to {table_max:,.10g} {aim}"
