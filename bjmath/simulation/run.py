"""`simulate`: play a long run's chunks, and turn their totals into its figures."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing

import numpy as np

from bjmath.files.writing import file_path
from bjmath.game import Game
from bjmath.model.answers import BLACKJACK
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.counts import SystemLike
from bjmath.model.errors import InputError, require_callback
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions.table import checked_rounds
from bjmath.model.result import Listing
from bjmath.runtime.threads import ordered_map, thread_count
from bjmath.simulation.chunks import RunSetup, chunks_of
from bjmath.simulation.handlog import play_and_log
from bjmath.simulation.kernels import rule_meanings
from bjmath.simulation.kernels.rounds import OWN_SQUARES, PLAYED
from bjmath.simulation.results import Estimate, Run
from bjmath.simulation.round_record import Round
from bjmath.simulation.seating import PERSON, Seating, SeatStrategy, seat
from bjmath.simulation.totals import RunTotals, error_of_mean, mean_of_seats

FLAT_RAMP = "With no cut card every round starts at a count of 0, so the ramp's bet never changes."
_TRACE_GROWTH = 1.1


def simulate(
    game: Game | str,
    rounds: int = 1_000_000,
    strategy: SeatStrategy | Sequence[SeatStrategy] = "composition",
    seed: int | None = None,
    *,
    seats: int | None = None,
    cut_card: int | None = None,
    ramp: RampLike | None = None,
    system: SystemLike | None = None,
    log: str | os.PathLike[str] | None = None,
    on_round: Callable[[Round], object] | None = None,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> Run:
    """Deal real cards for `rounds` rounds. Ctrl-C ends the run with what was played.

    Args:
        strategy: One for every seat, or a list with one for each.
        seed: One seed gives one result, on any threads or executor. By default a new one.
        cut_card: Reshuffle after the round that deals this card. By default, after every round.
        ramp: The bet at each count, as {count: bet}. The count is that of `system`, or of the
            strategy's indices.
        log: A CSV file for the hand log.
        on_round: Called with each round, as `Table.play_round` gives it.
        progress: Called with the number of rounds played so far.
    """
    rounds = checked_rounds(rounds)
    thread_count(threads)  # Refuse a bad number before the log is written.
    require_callback(on_round, "on_round")
    require_callback(progress, "progress")
    log_file = None if log is None else file_path(log)
    if ramp is not None:
        ramp = Ramp.of(ramp)
        ramp.require_one_hand()
    seating = seat(game, strategy, seats, cut_card, seed, ramp, system)
    if PERSON in seating.names:
        raise InputError("a simulation cannot wait for a person: use Table")
    if ramp is not None and cut_card is None:
        warnings.warn(FLAT_RAMP, stacklevel=2)
    to_count = rounds
    if log_file or on_round:
        # The same seed deals the same rounds again, far faster, for the figures.
        to_count = play_and_log(seating, rounds, log_file, on_round, progress)
        progress = None
    totals, trace = play_chunks(seating.setup, to_count, progress, threads, executor)
    return _figures(seating, totals, trace, interrupted=totals.rounds < rounds)


def play_chunks(
    setup: RunSetup,
    rounds: int,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> tuple[RunTotals, list[Estimate]]:
    """The totals of the chunks played before the end or Ctrl-C, and estimates along the way."""
    totals: RunTotals | None = None
    trace: list[Estimate] = []
    try:
        with closing(ordered_map(setup.play_chunk, chunks_of(rounds), executor, threads)) as chunks:
            for chunk, along_the_way in chunks:
                totals = totals.plus(chunk) if totals else chunk
                for played, sums in [*along_the_way, (totals.rounds, totals.shoe_sums)]:
                    if not trace or played >= min(trace[-1].rounds * _TRACE_GROWTH, rounds):
                        trace.append(Estimate(played, *mean_of_seats(sums, played)))
                if progress and totals:
                    progress(totals.rounds)
    except KeyboardInterrupt:
        pass
    if totals is None:
        raise KeyboardInterrupt
    return totals, trace


def named_dealer_endings(counts: np.ndarray) -> dict[int | str, int]:
    """The dealer's endings by total or by name, from counts of shape (DEALER_ENDINGS,)."""
    names: dict[int, int | str] = {
        rule_meanings.DEALER_BLACKJACK: BLACKJACK,
        rule_meanings.DEALER_PLAIN_BLACKJACK: 21,
        rule_meanings.DEALER_NOT_NEEDED: "not needed",
    }
    ends: Counter[int | str] = Counter()
    for ending in np.flatnonzero(counts).tolist():
        ends[names.get(ending, ending)] += int(counts[ending])
    return dict(ends)


def _figures(seating: Seating, totals: RunTotals, trace: list[Estimate], interrupted: bool) -> Run:
    setup = seating.setup
    histogram = FrozenMap(sorted(totals.net_wins.items()))
    net_wins, times = np.array(list(histogram)), np.array(list(histogram.values()))
    ev, stderr = totals.mean_and_error()

    played, squares = totals.by_count[:, [PLAYED, OWN_SQUARES]].T
    bets = setup.players.bet_at
    counting = seating.method is not None
    mean_square = (bets**2 @ squares if counting else net_wins**2 @ times) / times.sum()
    return Run(
        rounds=totals.rounds,
        ev=ev,
        stderr=stderr,
        seed=setup.seed,
        seats=tuple(
            (name, Estimate(totals.rounds, *totals.mean_and_error(number)))
            for number, name in enumerate(seating.names)
        ),
        histogram=histogram,
        dealer_totals=FrozenMap(named_dealer_endings(totals.dealer_endings)),
        trace=tuple(trace),
        by_count=_by_count(seating, totals) if counting else None,
        average_bet=float(bets @ played / max(played[bets > 0].sum(), 1)) if counting else 1.0,
        standard_deviation=float(max(mean_square - ev**2, 0) ** 0.5),
        run_outs=totals.run_outs,
        interrupted=interrupted,
        context=seating.context,
    )


def _by_count(seating: Seating, totals: RunTotals) -> Listing:
    all_rounds, rows = float(totals.by_count[:, PLAYED].sum()), []
    seats = len(seating.names)
    for count, sums in zip(seating.counts, totals.by_count.tolist(), strict=True):
        _, played, net, table_squares, squares, _ = sums
        if played:
            ev = net / played / seats
            variance = max(squares / played / seats - ev**2, 0)
            # The seats face one dealer, so the sample is of whole rounds.
            stderr = error_of_mean(played, net, table_squares) / seats
            rows.append(
                {"count": count, "frequency": played / all_rounds, "ev": ev}
                | {"variance": variance, "stderr": stderr}
            )
    note = "Estimates. These standard errors treat the rounds at one count as independent."
    return Listing("Simulated EV by count", tuple(rows), seating.context, (note,))
