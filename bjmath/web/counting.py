"""`/api/count/report`. Each option is checked in turn, so that an error can name its own."""

from functools import partial
from typing import Any, Literal

from bjmath.analysis.counting.counter import Betting, CounterEdges, usual_cut_card
from bjmath.analysis.counting.counter_results import CounterReport
from bjmath.analysis.counting.depths import count_method
from bjmath.game import Game
from bjmath.model.counter_seat import CounterSeat
from bjmath.model.counts import Rounding, System
from bjmath.model.result import Listing
from bjmath.model.table_limits import checked_modelled_cut, deepest_modelled_cut
from bjmath.web import limits
from bjmath.web.games import unshared
from bjmath.web.jobs import JOBS
from bjmath.web.query import blaming, in_turn

CountingStrategy = Literal["basic", "composition", "mimic", "indices", "i18", "fab4", "i18+fab4"]


def count_report(
    game: Game,
    *,
    system: str = "hi-lo",
    strategy: CountingStrategy = "basic",
    penetration: float | None = None,
    decks_cut: float | None = None,
    cut_card: int | None = None,
    others: int = 0,
    hands: str | None = None,
    enter_at: int | None = None,
    leave_at: int | None = None,
    min: float | None = None,
    max: float | None = None,
    chip: float | None = None,
    ramp: str | None = None,
    bankroll: float | None = None,
    risk: float | None = None,
    rounds_per_hour: float = 100,
    rounding: Rounding = "floor",
    deck_step: float = 0.5,
) -> tuple[Listing, CounterReport]:
    """The bets by count, and the report. Other bets reuse the edges that were found for these."""
    with blaming("rules"):
        deepest_modelled_cut(game.rules, game.shoe, 1, "counting")
        limits.require_modest_counting(game.rules, game.shoe)
    with blaming("system"):
        tags = System.of(system)
        count_method(game, tags, rounding, 0)
        limits.require_modest_system(tags)
    with blaming("deck-step"):
        method = count_method(game, tags, rounding, deck_step)
    seat = in_turn(CounterSeat.of, others=others, hands=hands, enter_at=enter_at, leave_at=leave_at)

    def checked_cut(**where: Any) -> int:
        cut = usual_cut_card(game, **where)
        return checked_modelled_cut(game.rules, game.shoe, cut, seat.seats_dealt(seat.most_hands))

    cut = in_turn(checked_cut, penetration=penetration, decks_cut=decks_cut, cut_card=cut_card)
    with blaming("ramp" if ramp is not None else "min"):
        Betting.of(min, min, ramp=ramp)
    with blaming("max"):
        Betting.of(min, max, max if ramp is None and chip else None, ramp)
    bets = partial(Betting.of, min, max, chip=chip, ramp=ramp)
    with blaming("chip"):
        bets()
    betting = in_turn(bets, bankroll=bankroll, risk=risk, rounds_per_hour=rounds_per_hour)

    counting = {"system": tags, "rounding": rounding, "deck_step": deck_step}
    with blaming("strategy"):
        edges = JOBS.result(
            (game, str(game.shoe), strategy, cut, seat, method),
            lambda progress: CounterEdges(
                unshared(game), strategy, cut, seat, progress, **counting
            ),
        )
    with blaming("risk" if risk else "enter-at" if enter_at is not None else "ramp"):
        report = edges.report(betting)
    return report.by_count, report
