"""A table that is ready to deal, and the chunks that a long run is played in.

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
from bjmath.simulation.kernels.events import Log, new_log
from bjmath.simulation.kernels.play import NOT_GIVEN, Setting, Tally, play_rounds
from bjmath.simulation.kernels.quick import play_quick_rounds
from bjmath.simulation.kernels.rule_tables import DEALER_ENDS, MOST_HANDS, RESULT_BINS, house_of
from bjmath.simulation.kernels.seats import BY_PLAN, Players, new_seats
from bjmath.simulation.kernels.shuffling import new_pack

CHUNK = 1 << 20
_HANDS_IN_FIRST_STINT = 1 << 22
_SHORT_STINT_SECONDS = 0.02


class Totals(NamedTuple):
    """A `Tally` that can be added to another."""

    rounds: int
    run_outs: int
    results: np.ndarray
    resplit_results: np.ndarray
    dealer_ends: np.ndarray
    by_level: np.ndarray
    shoes: np.ndarray

    def plus(self, other: "Totals") -> "Totals":
        return Totals(*map(operator.add, self, other))

    def mean_and_error(self, seat: int | None = None) -> tuple[float, float]:
        """The net win of one seat's round, or of the average seat's, and its standard error."""
        sums = self.shoes[-1 if seat is None else seat]
        net, net_squared, net_by_rounds, rounds_squared, shoes = sums
        mean = net / self.rounds
        scatter = max(net_squared - 2 * mean * net_by_rounds + mean**2 * rounds_squared, 0)
        error = (scatter * shoes / (shoes - 1)) ** 0.5 / self.rounds if shoes > 1 else np.inf
        seats = len(self.results) if seat is None else 1
        return float(mean / seats), float(error / seats)


@dataclass(frozen=True)
class Setup:
    """All that a chunk needs, in a form that can be sent to another process."""

    rules: Rules
    shoe: Shoe
    kinds: tuple[int, ...]
    players: Players
    cut_card: int
    seed: int
    given_hand: int = 0
    given_up: int = NOT_GIVEN
    stacked: bytes = b""

    def play_chunk(self, chunk: tuple[int, int]) -> list[Totals]:
        """The totals of chunk (number, rounds); for the first, also at points along the way."""
        number, rounds = chunk
        stops = [int(2 ** (half / 2)) for half in range(14, 40)] if number == 0 else []
        dealing, along_the_way = Dealing(self, number), []
        # Ctrl-C cannot stop a kernel, and a round can have 1,792 hands, so a chunk is played in
        # stints. Their lengths do not change the result.
        most_hands = len(self.kinds) * int(house_of(self.rules).most_hands.max())
        stint = _HANDS_IN_FIRST_STINT // most_hands
        for stop in [*(stop for stop in stops if stop < rounds), rounds]:
            while left := stop - dealing.rounds:
                stop_if_abandoned()
                began = time.perf_counter()
                dealing.play(min(left, stint))
                if left >= stint and time.perf_counter() - began < _SHORT_STINT_SECONDS:
                    stint *= 4
            along_the_way.append(dealing.totals())
        return along_the_way


def chunks_of(rounds: int) -> Iterator[tuple[int, int]]:
    for number, first in enumerate(range(0, rounds, CHUNK)):
        yield number, min(CHUNK, rounds - first)


class Dealing:
    """One chunk in play."""

    def __init__(self, setup: Setup, chunk: int) -> None:
        seed = np.random.SeedSequence([setup.seed, chunk])
        self.pack = new_pack(setup.shoe, seed, setup.stacked if chunk == 0 else b"")
        self.seats = new_seats(setup.kinds)
        self.seats["given_hand"] = setup.given_hand
        self.rounds = self.shoe_rounds = 0
        self.tally = Tally(
            np.zeros((len(self.seats), RESULT_BINS), np.int64),
            np.zeros(RESULT_BINS, np.int64),
            np.zeros(DEALER_ENDS, np.int64),
            np.zeros((setup.players.bet_at.shape[1], 3)),
            np.zeros((len(self.seats) + 1, 5)),
        )
        finished = np.zeros((len(self.seats) * MOST_HANDS, 2), np.uint8)
        one_plan = setup.kinds == (BY_PLAN,) and not len(setup.players.levels)
        self._is_quick = one_plan and setup.given_up == NOT_GIVEN
        self._setting = Setting(
            house_of(setup.rules),
            setup.players,
            self.pack,
            self.seats,
            finished,
            new_log(),
            setup.cut_card,
            setup.given_up,
        )

    def play(self, rounds: int, log: Log | None = None) -> None:
        setting = self._setting._replace(log=log) if log else self._setting
        play = play_quick_rounds if self._is_quick and not log else play_rounds
        self.shoe_rounds = play(setting, self.tally, rounds, self.shoe_rounds)
        self.rounds += rounds

    def totals(self) -> Totals:
        """The tally so far, with the shoe in play counted as if it were finished."""
        tally = Tally(*(array.copy() for array in self.tally))
        shoes = tally.shoes
        if played := self.shoe_rounds:
            net = np.append(self.seats["shoe_net"], self.seats["shoe_net"].sum())
            shoes[:, :3] += np.column_stack([net, net * net, net * played])
            shoes[:, 3:] += played * played, 1
        run_outs = int(self.pack.state["run_outs"])
        return Totals(self.rounds, run_outs, *tally)
