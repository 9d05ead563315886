"""A long run is played in chunks of rounds, which threads or other machines can share out.

Each chunk starts a new shoe, with a generator seeded by the run's seed and the chunk's number.
So one seed gives one result, wherever and in whatever order the chunks are played.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from bjmath.model.cards import Known, TypedCard, parse_cards
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.runtime.threads import stop_if_abandoned
from bjmath.simulation.kernels.events import EventLog, new_log
from bjmath.simulation.kernels.hand_states import state_of
from bjmath.simulation.kernels.play import FINISHED_HAND_RECORD, NOT_GIVEN, TableInPlay
from bjmath.simulation.kernels.quick import play_quick_rounds
from bjmath.simulation.kernels.rounds import RunCounters, play_rounds
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_BLACKJACK,
    DEALER_ENDINGS,
    MOST_HANDS_PER_BOX,
)
from bjmath.simulation.kernels.rule_tables import PUSH_BIN, RESULT_BINS, RuleTables, rule_tables_for
from bjmath.simulation.kernels.seats import BY_STRATEGY, SeatTables, new_seats
from bjmath.simulation.kernels.shuffling import card_like, new_shoe_in_play
from bjmath.simulation.kernels.strategies import VariantStrategies
from bjmath.simulation.kernels.suits import new_suit_pool
from bjmath.simulation.kernels.variant_dealing import VariantInPlay
from bjmath.simulation.kernels.variant_rounds import SEAT_ROUND_RECORD, play_variant_rounds
from bjmath.simulation.kernels.variant_tables import VARIANT_HAND_RECORD, variant_tables_for
from bjmath.simulation.totals import RunTotals

CHUNK = 1 << 20
_HANDS_IN_FIRST_CALL = 1 << 22
_SHORT_CALL_SECONDS = 0.02
_RESULTS_AT_A_TIME = 1 << 14


class GivenCards(NamedTuple):
    """The cards that every round of a run with one seat starts from."""

    hand: tuple[TypedCard, ...]
    shown: tuple[TypedCard, ...]
    after_peek: bool = False
    """Whether the net wins leave out the rounds in which the dealer has blackjack."""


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
    variant: VariantStrategies | None = None
    """The seats' strategies, if the game's round is not the classic one."""
    given: GivenCards | None = None
    stacked: tuple[int, ...] = ()
    """The cards to deal first."""
    lower_split_limits: Mapping[tuple[int, Known], int] = field(default_factory=dict)
    """By a pair's pips and the dealer's face-up cards, where the strategy stops resplitting."""

    def rule_tables(self) -> RuleTables:
        """The rules, with the strategy's limits on splits in place of their own."""
        tables = rule_tables_for(self.rules)
        most_hands = tables.most_hands.copy()
        for (pair, (shown, _)), limit in self.lower_split_limits.items():
            for order in permutations(shown):
                ranks = [pips - 1 for pips in order]
                column = np.ravel_multi_index(ranks, [10] * len(ranks))
                most_hands[pair, column] = min(limit, MOST_HANDS_PER_BOX)
        return tables._replace(most_hands=most_hands)

    @property
    def has_spanish_decks(self) -> bool:
        """Whether every ten-valued card is a jack, a queen or a king."""
        return self.rules.spanish or bool(self.shoe.made_from and self.shoe.made_from.spanish)

    def open_chunk(self, number: int) -> "ChunkInPlay":
        """A chunk that is ready for its first round."""
        return (VariantChunkInPlay if self.variant else ChunkInPlay)(self, number)

    def play_chunk(self, chunk: tuple[int, int]) -> list[RunTotals]:
        """The totals of chunk (number, rounds); for the first, also at points along the way."""
        number, rounds = chunk
        stops = [int(2 ** (exponent / 2)) for exponent in range(14, 40)] if number == 0 else []
        in_play, along_the_way = self.open_chunk(number), []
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

    variant: VariantInPlay | None = None

    def __init__(self, setup: RunSetup, chunk: int) -> None:
        seed, given = np.random.SeedSequence([setup.seed, chunk]), setup.given
        stacked = setup.stacked if chunk == 0 else ()
        self.shoe = new_shoe_in_play(setup.shoe, seed, stacked, setup.has_spanish_decks)
        self.seats = new_seats(setup.kinds)
        self.seats["given_hand"] = state_of(parse_cards(given.hand) if given else ())
        self.rounds = self.shoe_rounds = 0
        self.counters = RunCounters(
            np.zeros((len(self.seats), RESULT_BINS), np.int64),
            np.zeros(RESULT_BINS, np.int64),
            np.zeros(DEALER_ENDINGS, np.int64),
            np.zeros((setup.players.bet_at.shape[1], 4)),
            np.zeros((len(self.seats) + 1, 5)),
        )
        finished = np.zeros(len(self.seats) * MOST_HANDS_PER_BOX, FINISHED_HAND_RECORD)
        one_strategy = setup.kinds == (BY_STRATEGY,) and not setup.players.keeps_count
        self._is_quick = one_strategy and not given
        self._given = given
        self._order_of_cards = [self.shoe.cards]
        self.table = TableInPlay(
            setup.rule_tables(),
            setup.players,
            self.shoe,
            self.seats,
            finished,
            new_log(),
            setup.cut_card,
            given.shown[0].pips - 1 if given else NOT_GIVEN,
        )

    def play(self, rounds: int, log: EventLog | None = None) -> None:
        """Play this many more rounds, and record their events if there is a `log`."""
        table = self.table._replace(log=log) if log else self.table
        play = play_quick_rounds if self._is_quick and not log else play_rounds
        self.shoe_rounds = play(table, self.counters, rounds, self.shoe_rounds)
        self.rounds += rounds

    def value_of_hand(self, settled: int) -> float:
        """A hand's net win in the last round, from the value of its HAND_SETTLED event."""
        return float(self.table.rules.net_wins[PUSH_BIN + settled])

    def bookmark(self) -> Callable[[], None]:
        """A function that puts the shoe back as it is now. It leaves the counters alone."""
        orders, state = [each.copy() for each in self._order_of_cards], self.shoe.state.item()
        rounds = self.rounds, self.shoe_rounds

        def go_back() -> None:
            for array, earlier in zip(self._order_of_cards, orders, strict=True):
                array[:] = earlier
            for name, value in zip(self.shoe.state.dtype.names, state, strict=True):
                self.shoe.state[name] = value
            self.rounds, self.shoe_rounds = rounds

        return go_back

    def totals(self) -> RunTotals:
        """The totals so far, with the shoe in play counted as if it were finished."""
        _, _, dealer_endings, by_count, shoes = (array.copy() for array in self.counters)
        if played := self.shoe_rounds:
            net = np.append(self.seats["shoe_net"], self.seats["shoe_net"].sum())
            shoes[:, :3] += np.column_stack([net, net * net, net * played])
            shoes[:, 3:] += played * played, 1
        run_outs = int(self.shoe.state["run_outs"])
        return RunTotals(self.rounds, run_outs, *self._net_wins(), dealer_endings, by_count, shoes)

    def _net_wins(self) -> tuple[Counter[float], Counter[float]]:
        """The two counts of net wins in `RunTotals`."""
        rules, results = self.table.rules, self.counters.results.sum(axis=0)
        if self._given and self._given.after_peek:
            ending = rules.hand_ending[0, self.seats["given_hand"][0]]
            against_blackjack = PUSH_BIN + rules.half_bets[ending, DEALER_BLACKJACK]
            results[against_blackjack] -= self.counters.dealer_endings[DEALER_BLACKJACK]
        resplits = self.counters.resplit_results
        return _counted(rules.net_wins, results), _counted(rules.net_wins, resplits)


class VariantChunkInPlay(ChunkInPlay):
    """A chunk of a variant's rounds. Their wins have no fixed bins, so they are counted here."""

    variant: VariantInPlay

    def __init__(self, setup: RunSetup, chunk: int) -> None:
        super().__init__(setup, chunk)
        assert setup.variant is not None
        hand, shown, _ = setup.given or GivenCards((), ())
        boxes = len(self.seats), setup.rules.boxes
        suits = new_suit_pool(setup.shoe, setup.has_spanish_decks, setup.rules.reads_suits)
        self.variant = VariantInPlay(
            variant_tables_for(setup.rules),
            setup.variant,
            suits,
            np.zeros((*boxes, len(hand) or 2), np.int64),
            np.zeros(prod(boxes) * MOST_HANDS_PER_BOX, VARIANT_HAND_RECORD),
            np.fromiter(map(card_like, hand[:1] + shown[:1] + hand[1:] + shown[1:]), np.int64),
        )
        self._order_of_cards += [suits.cards, suits.taken]
        self._all: Counter[float] = Counter()
        self._resplits: Counter[float] = Counter()

    def play(self, rounds: int, log: EventLog | None = None) -> None:
        table = self.table._replace(log=log) if log else self.table
        for played in range(0, rounds, _RESULTS_AT_A_TIME):
            shape = min(rounds - played, _RESULTS_AT_A_TIME), len(self.seats)
            results = np.empty(shape, SEAT_ROUND_RECORD)
            self.shoe_rounds = play_variant_rounds(
                table, self.variant, self.counters, results, self.shoe_rounds
            )
            nets = results["net"]
            after_peek = self._given and self._given.after_peek
            self._all += _tallied(nets[~results["dealer_blackjack"]] if after_peek else nets)
            self._resplits += _tallied(nets[results["resplit"]])
        self.rounds += rounds

    def value_of_hand(self, settled: int) -> float:
        return float(self.variant.hands["won"][settled])

    def _net_wins(self) -> tuple[Counter[float], Counter[float]]:
        return self._all.copy(), self._resplits.copy()


def _tallied(net_wins: np.ndarray) -> Counter[float]:
    return _counted(*np.unique(net_wins, return_counts=True))


def _counted(net_wins: np.ndarray, times: np.ndarray) -> Counter[float]:
    """How often each net win came, from a list in which one may stand twice."""
    counter: Counter[float] = Counter()
    for place in np.flatnonzero(times):
        counter[float(net_wins[place])] += int(times[place])
    return counter
