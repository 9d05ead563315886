"""A counter's report: the edge at each count, the counter's seat and the best bets, in money."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.analysis.counting.betting import (
    context_of_counter,
    method_of,
    play_by_count,
    rows_by_count,
)
from bjmath.analysis.counting.chip_ramps import BetReturns, Betting
from bjmath.analysis.counting.counter_results import BetAtCount, CounterReport
from bjmath.analysis.counting.depths import Depths, Progress, part_of
from bjmath.analysis.counting.index_plays import named_indices
from bjmath.analysis.counting.trips import CountedShoe
from bjmath.engine import Attendance
from bjmath.game import Game, Strategy, as_game
from bjmath.model.counter.book_plays import names_indices
from bjmath.model.counter.options import (
    CounterOptions,
    CutOptions,
    options_of,
    with_counter_options,
)
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counter.score import Covariance
from bjmath.model.counter.seat import CounterSeat
from bjmath.model.counts import CountMethod, SystemLike
from bjmath.model.errors import InputError, concerning, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.questions.table import (
    USUAL_PENETRATION,
    checked_modelled_cut,
    cut_card_from,
    deepest_modelled_cut,
)

_ROUNDS_FOR_A_COVARIANCE = 2**21


@with_counter_options
def counter_report(
    game: Game | str,
    system: SystemLike | None = None,
    strategy: Strategy | IndexChart = "basic",
    *,
    progress: Progress | None = None,
    **options: Any,
) -> CounterReport:
    """What a game is worth to a counter, with the best bets or with a given `ramp`.

    The limits are for each hand, and the penetration is 0.75 unless a cut is given.

    Args:
        strategy: As for `edge_by_count`, or "indices", "i18", "fab4" or "i18+fab4" to find them.
    """
    require_callback(progress, "progress")
    table, betting = counter_plan(as_game(game), system, strategy, CounterOptions(**options))
    return CounterEdges(table, progress).report(betting)


class CounterTable(NamedTuple):
    """All that the edge at each count depends on."""

    game: Game
    strategy: Strategy | IndexChart
    method: CountMethod
    cut: int
    seat: CounterSeat


def counter_plan(
    game: Game, system: SystemLike | None, strategy: Strategy | IndexChart, options: CounterOptions
) -> tuple[CounterTable, Betting]:
    """The options of a report, checked before any work is done."""
    deepest_modelled_cut(game.rules, game.shoe, 1, "counting")
    with concerning("ramp"):
        ramp = None if options.ramp is None else Ramp.of(options.ramp)
    seat = CounterSeat.of(options.others, options.hands, options.enter_at, options.leave_at, ramp)
    given = [name for name in options_of(CutOptions) if getattr(options, name) is not None]
    with concerning(given[-1] if given else "penetration"):
        cut = usual_cut_card(game, options.penetration, options.decks_cut, options.cut_card)
        checked_modelled_cut(game.rules, game.shoe, cut, seat.seats_dealt(seat.most_hands))
    betting = Betting.of(replace(options, ramp=ramp))
    method = method_of(game, strategy, system, options.rounding, options.deck_step)
    if ramp:
        with concerning("ramp"):
            ramp.require_fit(method)
    return CounterTable(game, strategy, method, cut, seat), betting


class CounterEdges:
    """The slow part of a report, which no bet changes: the edge at each count, for one seat."""

    def __init__(self, table: CounterTable, progress: Progress | None) -> None:
        game, strategy, method, cut, seat = table
        share = cut / game.shoe.size
        with concerning("strategy"):
            if isinstance(strategy, str) and names_indices(strategy):
                finding, progress = part_of(progress, 0, 2), part_of(progress, 1, 2)
                strategy = named_indices(
                    game,
                    strategy,
                    system=method.system,
                    rounding=method.rounding,
                    deck_step=method.deck_step,
                    penetration=share,
                    progress=finding,
                )
            self._depths = Depths(game, method, share, seat.seats_dealt(seat.most_hands))
            self._play = play_by_count(self._depths, strategy, progress)
        self._table = table._replace(strategy=strategy)
        self._rows = lru_cache(maxsize=4)(self._rows_by_count)

    def _rows_by_count(self, hands_at: tuple[int, ...]) -> tuple[np.ndarray, ...]:
        """The counts, and the shares dealt and played, the EV and the variance at each.

        Last comes frequency[depth, count].
        hands_at[count, from the lowest that occurs] are those of a counter who has entered.
        """
        depths, seat, counts = self._depths, self._table.seat, self._depths.counts()
        hands = np.array(hands_at)[counts - counts.min()]
        counter = Attendance(seat.others, hands, counts >= seat.enter_at, counts > seat.leave_at)
        found = depths.rounds.winnings(self._play, counter)
        dealt = np.array(rows_by_count(depths, found, found.frequency)).T
        _, played, ev, variance = np.array(rows_by_count(depths, found, found.played)).T
        by_depth = np.zeros((depths.cut_card, len(played)))
        places = np.searchsorted(dealt[0], counts).clip(max=len(played) - 1)
        np.add.at(by_depth, (np.indices(places.shape)[0], places), found.frequency)
        return dealt[0].astype(int), dealt[1], played, ev, variance, by_depth

    def report(self, betting: Betting) -> CounterReport:
        """The report for these bets."""
        game, strategy, method, cut, seat = self._table
        given_ramp, bankroll, pace = betting.given_ramp, betting.bankroll, betting.rounds_per_hour
        every_count = self._depths.counts()
        occurring = range(every_count.min(), every_count.max() + 1)
        counts, dealt, played, ev, variance, by_depth = self._rows(
            tuple(seat.hands(count, given_ramp) for count in occurring)
        )
        hands_at = np.array([seat.hands(count, given_ramp) for count in counts]) * (played > 0)
        played = played * (hands_at > 0)
        if not played.any():
            raise InputError(
                f"the counter never plays: the usual counts end at {counts[-1]:+d}",
                "enter_at" if seat.enter_at > counts[-1] else "ramp",
            )

        chosen, covariance, is_played = given_ramp or Ramp.of({0: 1}), None, played > 0
        # The covariance depends a little on the bets, and they on it, so each is found twice.
        for _ in range(1 if given_ramp or hands_at.max() == 1 else 2):
            if hands_at.max() > 1:
                covariance = _covariance(game, chosen, strategy, method, cut, seat)
            shared = (hands_at - 1) * covariance.value if covariance else 0
            weights = played * hands_at
            returns = BetReturns(weights * ev, weights * (variance + shared + hands_at * ev**2))
            chosen = betting.ramp(counts[is_played], BetReturns(*np.array(returns)[:, is_played]))

        bets = np.array([chosen.bet(count) for count in counts]) * is_played
        columns = (counts, dealt, played, ev, variance, hands_at, bets)
        given = f"{method}, cut card at {cut}, {terms_of_play(seat, bankroll, pace)}"
        return CounterReport(
            tuple(map(BetAtCount, *(column.tolist() for column in columns))),
            chosen,
            betting.aim,
            *returns.win_and_deviation(bets),
            covariance,
            bankroll,
            pace,
            strategy,
            method,
            cut,
            seat,
            context_of_counter(game, strategy, given),
            CountedShoe(by_depth, self._depths.size),
            betting.hours,
        )


def _covariance(*table: Any) -> Covariance | None:
    """From the simulator, which is loaded only for a counter who plays several hands."""
    from bjmath.simulation.counter import run_counter

    return run_counter(*table, rounds=_ROUNDS_FOR_A_COVARIANCE, seed=0).covariance  # type: ignore[misc]


def usual_cut_card(
    game: Game,
    penetration: float | None = None,
    decks_cut: float | None = None,
    cut_card: int | None = None,
) -> int:
    """The cut card that one of these gives, or else that of the usual penetration."""
    if (penetration, decks_cut, cut_card) == (None, None, None):
        penetration = USUAL_PENETRATION
    return cut_card_from(game.rules, game.shoe, penetration, decks_cut, cut_card) or 1


def terms_of_play(seat: CounterSeat, bankroll: float | None, rounds_per_hour: float) -> str:
    """What a report's context says of the seat, the bankroll and the pace."""
    money = "" if bankroll is None else f", a bankroll of {bankroll:,.15g}"
    return f"{seat}{money}, {rounds_per_hour:g} rounds an hour"
