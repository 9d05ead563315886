"""A long run is played in chunks of rounds, which threads or other machines can share out.

Each chunk starts a new shoe, with a generator seeded by the run's seed and the chunk's number.
So one seed gives one result, wherever and in whatever order the chunks are played.
"""

import operator
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.runtime.threads import stop_if_abandoned
from bjmath.simulation.kernels.events import EventLog, new_log
from bjmath.simulation.kernels.play import FINISHED_HAND_RECORD, NOT_GIVEN, TableInPlay
from bjmath.simulation.kernels.quick import play_quick_rounds
from bjmath.simulation.kernels.rounds import RunCounters, play_rounds
from bjmath.simulation.kernels.rule_tables import (
    DEALER_ENDINGS,
    MOST_HANDS_PER_SEAT,
    RESULT_BINS,
    rule_tables_for,
)
from bjmath.simulation.kernels.seats import BY_STRATEGY, SeatTables, new_seats
from bjmath.simulation.kernels.shuffling import new_shoe_in_play

CHUNK = 1 << 20
_HANDS_IN_FIRST_CALL = 1 << 22
_SHORT_CALL_SECONDS = 0.02


class RunTotals(NamedTuple):
    """The rounds played, the shoe's run-outs, and the arrays of `RunCounters`, for any chunks."""

    rounds: int
    run_outs: int
    results: np.ndarray
    resplit_results: np.ndarray
    dealer_endings: np.ndarray
    by_count: np.ndarray
    shoe_sums: np.ndarray

    def plus(self, other: "RunTotals") -> "RunTotals":
        """The totals of these rounds and the other's together."""
        return RunTotals(*map(operator.add, self, other))

    def mean_and_error(self, seat: int | None = None) -> tuple[float, float]:
        """The net win of one seat's round, or of the average seat's, and its standard error."""
        sums = self.shoe_sums[-1 if seat is None else seat]
        net, net_squared, net_by_rounds, rounds_squared, shoes = sums
        mean = net / self.rounds
        squared_deviations = max(
            net_squared - 2 * mean * net_by_rounds + mean**2 * rounds_squared, 0
        )
        error = (
            (squared_deviations * shoes / (shoes - 1)) ** 0.5 / self.rounds if shoes > 1 else np.inf
        )
        seats = len(self.results) if seat is None else 1
        return float(mean / seats), float(error / seats)


@dataclass(frozen=True)
class RunSetup:
    """All that a chunk needs, in a form that can be sent to another process."""

    rules: Rules
    shoe: Shoe
    kinds: tuple[int, ...]
    """How each seat chooses: BY_STRATEGY, AT_RANDOM or BY_PERSON."""
    players: SeatTables
    cut_card: int
    seed: int
    given_hand: int = 0
    given_up_card: int = NOT_GIVEN
    """The state of the one seat's hand and the up-card's rank, if every round starts from them."""
    stacked: bytes = b""
    """The cards to deal first."""

    def play_chunk(self, chunk: tuple[int, int]) -> list[RunTotals]:
        """The totals of chunk (number, rounds); for the first, also at points along the way."""
        number, rounds = chunk
        stops = [int(2 ** (exponent / 2)) for exponent in range(14, 40)] if number == 0 else []
        in_play, along_the_way = ChunkInPlay(self, number), []
        # Ctrl-C cannot stop a kernel, and a round can have 1,792 hands, so a chunk is played in
        # several short calls. Their lengths do not change the result.
        most_hands = len(self.kinds) * int(rule_tables_for(self.rules).most_hands.max())
        rounds_per_call = _HANDS_IN_FIRST_CALL // most_hands
        for stop in [*(stop for stop in stops if stop < rounds), rounds]:
            while left := stop - in_play.rounds:
                stop_if_abandoned()
                began = time.perf_counter()
                in_play.play(min(left, rounds_per_call))
                if left >= rounds_per_call and time.perf_counter() - began < _SHORT_CALL_SECONDS:
                    rounds_per_call *= 4
            along_the_way.append(in_play.totals())
        return along_the_way


def chunks_of(rounds: int) -> Iterator[tuple[int, int]]:
    """The number and the rounds of each chunk of a run."""
    for number, first in enumerate(range(0, rounds, CHUNK)):
        yield number, min(CHUNK, rounds - first)


class ChunkInPlay:
    """The shoe, seats and counters of one chunk, which can be played a few rounds at a time."""

    def __init__(self, setup: RunSetup, chunk: int) -> None:
        seed = np.random.SeedSequence([setup.seed, chunk])
        self.shoe = new_shoe_in_play(setup.shoe, seed, setup.stacked if chunk == 0 else b"")
        self.seats = new_seats(setup.kinds)
        self.seats["given_hand"] = setup.given_hand
        self.rounds = self.shoe_rounds = 0
        self.counters = RunCounters(
            np.zeros((len(self.seats), RESULT_BINS), np.int64),
            np.zeros(RESULT_BINS, np.int64),
            np.zeros(DEALER_ENDINGS, np.int64),
            np.zeros((setup.players.bet_at.shape[1], 3)),
            np.zeros((len(self.seats) + 1, 5)),
        )
        finished = np.zeros(len(self.seats) * MOST_HANDS_PER_SEAT, FINISHED_HAND_RECORD)
        one_strategy = setup.kinds == (BY_STRATEGY,) and not setup.players.keeps_count
        self._is_quick = one_strategy and setup.given_up_card == NOT_GIVEN
        self._table = TableInPlay(
            rule_tables_for(setup.rules),
            setup.players,
            self.shoe,
            self.seats,
            finished,
            new_log(),
            setup.cut_card,
            setup.given_up_card,
        )

    def play(self, rounds: int, log: EventLog | None = None) -> None:
        """Play this many more rounds, and record their events if there is a `log`."""
        table = self._table._replace(log=log) if log else self._table
        play = play_quick_rounds if self._is_quick and not log else play_rounds
        self.shoe_rounds = play(table, self.counters, rounds, self.shoe_rounds)
        self.rounds += rounds

    def totals(self) -> RunTotals:
        """The totals so far, with the shoe in play counted as if it were finished."""
        counters = RunCounters(*(array.copy() for array in self.counters))
        shoes = counters.shoe_sums
        if played := self.shoe_rounds:
            net = np.append(self.seats["shoe_net"], self.seats["shoe_net"].sum())
            shoes[:, :3] += np.column_stack([net, net * net, net * played])
            shoes[:, 3:] += played * played, 1
        run_outs = int(self.shoe.state["run_outs"])
        return RunTotals(self.rounds, run_outs, *counters)
