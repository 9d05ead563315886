"""A long run is played in chunks of rounds, which threads or other machines can share out.

Each chunk starts a new shoe, with a generator seeded by the run's seed and the chunk's number.
So one seed gives one result, wherever and in whatever order the chunks are played.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bjmath.model.cards import RANKS, Cards, Known, TypedCard
from bjmath.model.questions import has_spanish_decks
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.runtime.threads import stop_if_abandoned
from bjmath.simulation.kernels.dealing import (
    ANY_HOLE_CARD,
    BOX_RECORD,
    HAND_RECORD,
    Deck,
    TableInPlay,
)
from bjmath.simulation.kernels.events import EventLog, new_log
from bjmath.simulation.kernels.quick import play_quick_rounds
from bjmath.simulation.kernels.rounds import (
    BY_COUNT,
    SEVERAL_HANDS_RECORD,
    RunCounters,
    play_rounds,
)
from bjmath.simulation.kernels.rule_meanings import DEALER_ENDINGS, MOST_HANDS_PER_BOX
from bjmath.simulation.kernels.rule_tables import RuleTables, known_in, rule_tables_for
from bjmath.simulation.kernels.seats import BY_STRATEGY, SeatTables, new_seats
from bjmath.simulation.kernels.shuffling import card_like, new_shoe_in_play
from bjmath.simulation.kernels.suits import new_suit_pool
from bjmath.simulation.totals import RunTotals

CHUNK = 1 << 20
_HANDS_IN_FIRST_CALL = 1 << 22
_SHORT_CALL_SECONDS = 0.02
_ROUNDS_AT_A_TIME = 1 << 18


class GivenCards(NamedTuple):
    """The cards that every round of a run with one seat starts from."""

    hand: tuple[TypedCard, ...]
    shown: tuple[TypedCard, ...]
    hole: Cards = ()
    """If given, the rounds in which the hole card has none of these pips are left out."""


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
    given: GivenCards | None = None
    stacked: tuple[int, ...] = ()
    """The cards to deal first."""
    lower_split_limits: Mapping[tuple[int, Known], int] = field(default_factory=dict)
    """By a pair's pips and the dealer's face-up cards, where the strategy stops resplitting."""

    def rule_tables(self) -> RuleTables:
        """The rules, with the strategy's limits on splits in place of their own."""
        tables = rule_tables_for(self.rules)
        most_hands = tables.most_hands.copy()
        for (pair, known), limit in self.lower_split_limits.items():
            most_hands[pair, known_in(self.rules).index(known)] = min(limit, MOST_HANDS_PER_BOX)
        return tables._replace(most_hands=most_hands)

    def play_chunk(self, chunk: tuple[int, int]) -> tuple[RunTotals, list[tuple[int, np.ndarray]]]:
        """The totals of chunk (number, rounds). The first has rounds and shoe sums on the way."""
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
            along_the_way.append((stop, in_play.shoe_sums()))
        return in_play.totals(), along_the_way[:-1]


def chunks_of(rounds: int) -> Iterator[tuple[int, int]]:
    """The number and the rounds of each chunk of a run."""
    for number, first in enumerate(range(0, rounds, CHUNK)):
        yield number, min(CHUNK, rounds - first)


class ChunkInPlay:
    """The shoe, seats and counters of one chunk, which can be played a few rounds at a time."""

    def __init__(self, setup: RunSetup, chunk: int) -> None:
        seed, rules = np.random.SeedSequence([setup.seed, chunk]), setup.rule_tables()
        spanish = has_spanish_decks(setup.rules, setup.shoe)
        self.shoe = new_shoe_in_play(setup.shoe, seed, setup.stacked if chunk == 0 else (), spanish)
        self.seats = new_seats(setup.kinds)
        self.rounds = self.shoe_rounds = 0
        self.counters = RunCounters(
            np.zeros(len(rules.amounts), np.int64),
            np.empty(2 * _ROUNDS_AT_A_TIME * len(self.seats), SEVERAL_HANDS_RECORD),
            np.zeros(1, np.uint64),
            np.zeros(DEALER_ENDINGS, np.int64),
            np.zeros((len(setup.players.bet_at), len(BY_COUNT))),
            np.zeros((len(self.seats) + 1, 5)),
        )
        self._several_hands: Counter[float] = Counter()
        self._resplits: Counter[float] = Counter()
        hand, shown, hole = setup.given or GivenCards((), ())
        boxes = len(self.seats) * setup.rules.boxes
        suits = new_suit_pool(setup.shoe, spanish, setup.rules.reads_suits)
        given = np.fromiter(map(card_like, hand[:1] + shown[:1] + hand[1:2] + shown[1:]), np.int64)
        knows_more = len(known_in(setup.rules)) > len(RANKS)
        is_unusual = setup.rules.reads_suits or setup.rules.boxes > 1 or knows_more or setup.given
        self.table = TableInPlay(
            rules,
            setup.players,
            Deck(self.shoe, suits, new_log(), given),
            self.seats,
            np.zeros(boxes, BOX_RECORD),
            setup.rules.boxes,
            np.zeros(boxes * MOST_HANDS_PER_BOX, HAND_RECORD),
            setup.cut_card,
            np.fromiter(map(card_like, hand[2:]), np.int64),
            sum(1 << pips - 1 for pips in hole) or ANY_HOLE_CARD,
            setup.rules.reads_suits,
            (True,) if is_unusual or rules.plays_on else (),
        )
        is_plain = not (setup.players.keeps_count or setup.given or suits.in_use)
        self._is_quick = is_plain and boxes == 1 and setup.kinds == (BY_STRATEGY,)
        self._order_of_cards = [self.shoe.cards, suits.cards, suits.taken]

    def play(self, rounds: int, log: EventLog | None = None) -> None:
        """Play this many more rounds, and record their events if there is a `log`."""
        table, counters = self.table, self.counters
        if log:
            table = table._replace(deck=table.deck._replace(log=log), unusual=(True,))
        play = play_quick_rounds if self._is_quick and not log else play_rounds
        for played in range(0, rounds, _ROUNDS_AT_A_TIME):
            some = min(rounds - played, _ROUNDS_AT_A_TIME)
            self.shoe_rounds = play(table, counters, some, self.shoe_rounds)
            if counters.n_several[0] > len(counters.several_hands) // 2:
                self._tally_several_hands()
        self.rounds += rounds

    def _tally_several_hands(self) -> None:
        several = self.counters.several_hands[: self.counters.n_several[0]]
        self._several_hands += _tallied(several["net"])
        self._resplits += _tallied(several["net"][several["is_resplit"]])
        self.counters.n_several[0] = 0

    def value_of_hand(self, place: int) -> float:
        """The net win of the hand at that place in the last round."""
        return float(self.table.hands["amount"][place] / self.table.rules.parts_of_a_bet)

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

    def shoe_sums(self) -> np.ndarray:
        """`RunCounters.shoe_sums`, with the shoe in play counted as if it were finished."""
        shoes = self.counters.shoe_sums.copy()
        if played := self.shoe_rounds:
            net = np.append(self.seats["shoe_net"], self.seats["shoe_net"].sum())
            shoes[:, :3] += np.column_stack([net, net * net, net * played])
            shoes[:, 3:] += played * played, 1
        return shoes

    def totals(self) -> RunTotals:
        """The totals so far."""
        self._tally_several_hands()
        rules, counters = self.table.rules, self.counters
        run_outs = int(self.shoe.state["run_outs"])
        one_hand = _counted(rules.net_wins, counters.settlements)
        net_wins = one_hand + self._several_hands, self._resplits.copy()
        endings, by_count = counters.dealer_endings.copy(), counters.by_count.copy()
        return RunTotals(self.rounds, run_outs, *net_wins, endings, by_count, self.shoe_sums())


def _tallied(net_wins: np.ndarray) -> Counter[float]:
    return _counted(*np.unique(net_wins, return_counts=True))


def _counted(net_wins: np.ndarray, times: np.ndarray) -> Counter[float]:
    """How often each net win came, from a list in which one may stand several times."""
    came = np.flatnonzero(times)
    distinct, place = np.unique(net_wins[came], return_inverse=True)
    totals = np.bincount(place, times[came]).astype(int)
    return Counter(dict(zip(distinct.tolist(), totals.tolist(), strict=True)))
