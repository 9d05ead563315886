"""A counter's report: the edge at each count, the counter's seat and the best bets, in money."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.analysis.counting.betting import (
    context_of_counter,
    method_of,
    play_by_count,
    rows_by_count,
)
from bjmath.analysis.counting.chip_ramps import BetReturns, ramp_chooser
from bjmath.analysis.counting.counter_results import BetAtCount, CounterReport
from bjmath.analysis.counting.depths import Depths, Progress
from bjmath.analysis.counting.index_plays import named_indices
from bjmath.engine import Attendance
from bjmath.game import Game, Strategy, as_game
from bjmath.model.book_plays import names_indices
from bjmath.model.counter_seat import CounterSeat, HandsLike
from bjmath.model.counts import Rounding, SystemLike
from bjmath.model.errors import InputError, positive_number, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.ramp import Ramp, RampLike
from bjmath.model.score import Covariance
from bjmath.model.table_limits import USUAL_PENETRATION, checked_modelled_cut, cut_card_from

_ROUNDS_FOR_A_COVARIANCE = 2**21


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
        bankroll: With no `risk`, the bets stop at those of the highest certainty equivalent.
    """
    game, ramp = as_game(game), None if ramp is None else Ramp.of(ramp)
    seat = CounterSeat.of(others, hands, enter_at, leave_at, ramp)
    cut = usual_cut_card(game, penetration, decks_cut, cut_card)
    checked_modelled_cut(game.rules, game.shoe, cut, seat.seats_dealt(seat.most_hands))
    betting = Betting.of(table_min, table_max, chip, ramp, bankroll, risk, rounds_per_hour)
    require_callback(progress, "progress")
    counting: dict[str, Any] = {"system": system, "rounding": rounding, "deck_step": deck_step}
    counting = {name: value for name, value in counting.items() if value is not None}
    return CounterEdges(game, strategy, cut, seat, progress, **counting).report(betting)


class Betting(NamedTuple):
    """What the counter can bet, and to what end. `of` checks a user's options."""

    given_ramp: Ramp | None
    choose_ramp: Callable[[np.ndarray, BetReturns], Ramp]
    aim: str
    bankroll: float | None
    rounds_per_hour: float

    @classmethod
    def of(
        cls,
        table_min: float | None = None,
        table_max: float | None = None,
        chip: float | None = None,
        ramp: RampLike | None = None,
        bankroll: float | None = None,
        risk: float | None = None,
        rounds_per_hour: float = 100,
    ) -> "Betting":
        pace = positive_number(rounds_per_hour, "the rounds an hour", 10**4)
        bankroll = None if bankroll is None else positive_number(bankroll, "the bankroll")
        given_ramp = None if ramp is None else Ramp.of(ramp)
        choose_ramp, aim = ramp_chooser(given_ramp, table_min, table_max, chip, bankroll, risk)
        return cls(given_ramp, choose_ramp, aim, bankroll, pace)


class CounterEdges:
    """The slow part of a report, which no bet changes: the edge at each count, for one seat."""

    def __init__(
        self,
        game: Game,
        strategy: Strategy | IndexChart,
        cut: int,
        seat: CounterSeat,
        progress: Progress | None,
        **counting: Any,
    ) -> None:
        share = cut / game.shoe.size
        if isinstance(strategy, str) and names_indices(strategy):
            finding, progress = part_of(progress, 0, 2), part_of(progress, 1, 2)
            strategy = named_indices(
                game, strategy, penetration=share, progress=finding, **counting
            )
        method = method_of(game, strategy, **counting)
        self._depths = Depths(game, method, share, seat.seats_dealt(seat.most_hands))
        self._play = play_by_count(self._depths, strategy, progress)
        self._game, self._strategy, self._cut, self._seat = game, strategy, cut, seat
        self._rows = lru_cache(maxsize=4)(self._rows_by_count)

    def _rows_by_count(self, hands_at: tuple[int, ...]) -> tuple[np.ndarray, ...]:
        """The counts, and the shares dealt and played, the EV and the variance at each.

        hands_at[count, from the lowest that occurs] are those of a counter who has entered.
        """
        depths, seat, counts = self._depths, self._seat, self._depths.counts()
        hands = np.array(hands_at)[counts - counts.min()]
        counter = Attendance(seat.others, hands, counts >= seat.enter_at, counts > seat.leave_at)
        found = depths.rounds.winnings(self._play, counter)
        dealt = np.array(rows_by_count(depths, found, found.frequency)).T
        _, played, ev, variance = np.array(rows_by_count(depths, found, found.played)).T
        return dealt[0].astype(int), dealt[1], played, ev, variance

    def report(self, betting: Betting) -> CounterReport:
        """The report for these bets."""
        game, strategy, cut, seat = self._game, self._strategy, self._cut, self._seat
        given_ramp, choose_ramp, aim, bankroll, pace = betting
        method, every_count = self._depths.method, self._depths.counts()
        if given_ramp:
            given_ramp.require_fit(method)
        occurring = range(every_count.min(), every_count.max() + 1)
        counts, dealt, played, ev, variance = self._rows(
            tuple(seat.hands(count, given_ramp) for count in occurring)
        )
        hands_at = np.array([seat.hands(count, given_ramp) for count in counts]) * (played > 0)
        played = played * (hands_at > 0)
        if not played.any():
            raise InputError(f"the counter never plays: the usual counts end at {counts[-1]:+d}")

        chosen, covariance, is_played = given_ramp or Ramp.of({0: 1}), None, played > 0
        # The covariance depends a little on the bets, and they on it, so each is found twice.
        for _ in range(1 if given_ramp or hands_at.max() == 1 else 2):
            if hands_at.max() > 1:
                covariance = _covariance(game, chosen, strategy, method, cut, seat)
            shared = (hands_at - 1) * covariance.value if covariance else 0
            weights = played * hands_at
            returns = BetReturns(weights * ev, weights * (variance + shared + hands_at * ev**2))
            chosen = choose_ramp(counts[is_played], BetReturns(*np.array(returns)[:, is_played]))

        bets = np.array([chosen.bet(count) for count in counts]) * is_played
        columns = (counts, dealt, played, ev, variance, hands_at, bets)
        given = f"{method}, cut card at {cut}, {terms_of_play(seat, bankroll, pace)}"
        return CounterReport(
            tuple(map(BetAtCount, *(column.tolist() for column in columns))),
            chosen,
            aim,
            *returns.win_and_deviation(bets),
            covariance,
            bankroll,
            pace,
            strategy,
            method,
            cut,
            seat,
            context_of_counter(game, strategy, given),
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


def part_of(progress: Progress | None, number: int, parts: int) -> Progress | None:
    """`progress` for one of several equal parts of the work."""
    return progress and (lambda share: progress((number + share) / parts))
