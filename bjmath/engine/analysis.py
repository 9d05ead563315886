"""A shoe under a game's rules, and a strategy's play of it."""

from collections.abc import Callable, Iterable

import numpy as np

from bjmath.engine import runout
from bjmath.engine.ceilings import ceiling_of
from bjmath.engine.choices import CLOSED, N_ACTIONS, NO_ACTION, Chooser, choose, value_draws
from bjmath.engine.lattice import (
    ACE,
    ALL_UPS,
    CHILDREN,
    N_HANDS,
    N_RANKS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    PLAYABLE,
    SINGLES,
    SIZES,
    holding,
)
from bjmath.engine.source import Source
from bjmath.engine.splits import prepare_split
from bjmath.engine.standing import Request, lattice_plan, weigh, weights_of
from bjmath.engine.tables import AFTER_SPLIT, SPLIT_ACE, UNSPLIT, Tables
from bjmath.model.actions import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER
from bjmath.model.cards import RANKS
from bjmath.model.chart import ROWS, Chart, preferred, rows_of
from bjmath.model.questions import too_few_cards
from bjmath.model.rules import Rules

BEST_PLAY = np.zeros((len(ROWS), N_RANKS, N_ACTIONS), np.int8)
"""The priorities of the composition strategy: none, so that values decide."""

_UPS = np.arange(N_RANKS)
_UP_BITS = 1 << _UPS
_SAFETY = 1e-9  # far above rounding, so that a ceiling never settles a near tie
_OWN_ROWS = np.arange(N_HANDS)
_OPENING_SPAN = slice(OPENINGS[0], OPENINGS[-1] + 1)


def priorities(chart: Chart | None, rules: Rules) -> np.ndarray:
    """priority[row, up, action]: a chart's preferences; with no chart, the best play."""
    if chart is None:
        return BEST_PLAY
    priority = np.full_like(BEST_PLAY, -2)
    for index, row in enumerate(ROWS):
        rows: tuple[str, ...] = (row,)
        if row.startswith("pair"):
            rows = rows_of((RANKS.index(row[-1]) + 1,) * 2, rules)
        for up, rank in enumerate(RANKS):
            wanted = preferred([chart.codes.get((name, rank), "S") for name in rows], rules)
            for place, action in enumerate(wanted):
                priority[index, up, ACTIONS.index(action)] = N_ACTIONS - place
    return priority


def priorities_of_choices(choice: np.ndarray) -> np.ndarray:
    """priority[hand, up, action]: keep to `choice` while it is open, and else stand or hit."""
    last_resorts = np.array([2, 1, *[-2] * (N_ACTIONS - 2)], np.int8)
    return np.where(choice[:, :, None] == np.arange(N_ACTIONS), np.int8(3), last_resorts)


class Deal:
    """What a shoe gives each hand that stands. No strategy comes into it.

    Only `hands`, which has every child of each of them, and the bits of `ups` are worked out.
    """

    def __init__(
        self, tables: Tables, source: Source, hands: np.ndarray = PLAYABLE, ups: int = ALL_UPS
    ) -> None:
        self.tables, self.source, self.hands, self.ups = tables, source, hands, ups
        sums, lattice_hands, classes = lattice_plan(tables.dealer, source.groups)
        in_line = hands[np.argsort(tables.standing[hands].astype(np.int8), kind="stable")]
        request = Request(in_line, np.full(len(hands), ups), tables.standing, tables.payoffs)
        self.figures = figures = np.zeros((3, N_HANDS, N_RANKS))
        weigh(sums, lattice_hands, weights_of(source, source.factors(classes)), request, figures)
        self.stand, self.stake, self.dealt = figures

        self.legal = tables.legal
        """The legal actions, less the draws for which no card is left."""
        self.can_run_out = source.least_pips < runout.pips_that_suffice(hands=1)
        if self.can_run_out:
            self.stand[runout.dealer_runs_out(tables, source, request)] = CLOSED
            self.legal = tables.legal.copy()
            # The dealer's two cards are spoken for.
            self.legal[:, source.size < SIZES + 3, HIT : DOUBLE + 1] = False

    def acts(self, hands: np.ndarray | int | slice) -> np.ndarray:
        """[hand, up]: whether the hand can be dealt and the round go on to the player's turn."""
        if self.tables.peeks:
            return self.stake[hands] > 1e-13 * self.dealt[hands]
        return self.dealt[hands] > 0


class Analysis:
    """Each action's value for every hand of a deal, and what one strategy chooses.

    `priority` has a row for each of a chart's rows, or for each hand. If split hands have other
    priorities, `after_split` gives them for each pair. Splits are worked out when first needed, so
    an instance is for one thread at a time.
    """

    def __init__(
        self,
        deal: Deal,
        priority: np.ndarray = BEST_PLAY,
        after_split: Callable[[int], np.ndarray] | None = None,
    ) -> None:
        self.deal, self.tables, self.source = deal, deal.tables, deal.source
        self._after_split = after_split
        self._one_more_out = priority is BEST_PLAY and self.tables.split_sees_pair_card
        rows = _OWN_ROWS if len(priority) == N_HANDS else self.tables.chart_row
        self._chooser = Chooser(priority, rows, deal.dealt)
        self._split_choices: dict[int, np.ndarray] = {}
        self._valued_ups = [0] * N_RANKS
        self._checked_splits: set[tuple[int, int]] = set()
        self._prepared: dict[int, Callable[[], int]] = {}
        self._all_prepared = self._splits_can_run_out = self._openings_chosen = False

        self.values = values = np.empty((N_ACTIONS, N_HANDS, N_RANKS))
        """values[action, hand, up]. Past STAND and HIT, only two-card hands have any."""
        values[STAND] = deal.stand
        values[HIT:, _OPENING_SPAN] = CLOSED
        self._choice = np.zeros((N_HANDS, N_RANKS), np.int8)
        legal = deal.legal[UNSPLIT]
        value_draws(CHILDREN, legal, self._chooser, deal.hands, deal.stake, values, self._choice)

        offered = legal[_OPENING_SPAN, SURRENDER, None] & self.tables.surrenders
        early = self.tables.surrenders_early
        half_back = np.where(early, deal.dealt[_OPENING_SPAN], deal.stake[_OPENING_SPAN]) / 2
        values[SURRENDER, _OPENING_SPAN] = np.where(offered, half_back, CLOSED)

    def split_choice(self, pair: int) -> np.ndarray:
        """choice[hand, up] for the hands that come of splitting `pair`."""
        where = SPLIT_ACE if pair == ACE else AFTER_SPLIT
        key = pair if self._one_more_out or self._after_split else -where
        if key not in self._split_choices:
            model = self
            if self._after_split:
                model = Analysis(self.deal, self._after_split(pair))
            elif self._one_more_out and self.deal.dealt[PAIRS[pair]].any():
                source = self.source.without(ONE_CARD[pair])
                model = Analysis(Deal(self.tables, source, holding(SINGLES[pair]), self.deal.ups))
            choice = model._choice.copy()
            choose(model.values, model.deal.legal[where], model._chooser, OPENINGS, choice)
            self._split_choices[key] = choice
        return self._split_choices[key]

    def value_split(self, pair: int, ups: range | tuple[int, ...] = ()) -> None:
        """Fill in the value of splitting `pair`, and close it where it runs out against `ups`."""
        if pair in self.tables.splittable:
            self._prepare_split(pair, self.deal.ups)
            self._run_splits()
            self._close_run_outs(pair, ups)

    def _prepare_split(self, pair: int, ups: int, to_beat: np.ndarray | None = None) -> None:
        """Where a ceiling shows that its winnings fall short of `to_beat`, a split stays closed."""
        if ups := ups & ~self._valued_ups[pair]:
            ceiling = ceiling_of(self.tables, self.source, self.deal.figures, pair, to_beat)
            choice, out = self.split_choice(pair), self.values[SPLIT, PAIRS[pair]]
            call = prepare_split(self.tables, self.source, choice, ceiling, ups, out)
            self._prepared[pair] = call

    def _run_splits(self) -> None:
        for pair, value_split in self._prepared.items():
            self._valued_ups[pair] |= value_split()
        self._prepared.clear()

    def _close_run_outs(self, pair: int, ups: Iterable[int]) -> None:
        for up in ups:
            if (pair, up) not in self._checked_splits and self.deal.acts(PAIRS[pair])[up]:
                choice = self.split_choice(pair)
                if runout.split_runs_out(self.tables, self.source, pair, up, choice):
                    self.values[SPLIT, PAIRS[pair], up] = CLOSED
                self._checked_splits.add((pair, up))

    def prepare_splits(self) -> None:
        """The Python that comes before the kernels of `choice`, for callers who run it apart."""
        if not self._all_prepared:
            most_hands = np.minimum(self.tables.most_hands, self.source.counts)
            lasts = (self.source.least_pips >= runout.pips_that_suffice(most_hands)).tolist()
            contenders, to_beat = self._splits_in_contention()
            for pair in self.tables.splittable:
                self._prepare_split(pair, contenders[pair], to_beat[pair] if lasts[pair] else None)
            self._all_prepared, self._splits_can_run_out = True, not all(lasts)

    def choice(self) -> np.ndarray:
        """choice[hand, up] for every unsplit hand. Only splits that could be chosen are valued."""
        if not self._openings_chosen:
            self.prepare_splits()
            self._run_splits()
            self._choose_openings()
            if self._splits_can_run_out:
                for pair, up in np.argwhere(self._choice[PAIRS] == SPLIT).tolist():
                    self._close_run_outs(pair, (up,))
                self._choose_openings()
            self._openings_chosen = True
        return self._choice

    def _splits_in_contention(self) -> tuple[list[int], np.ndarray]:
        """For each pair, the up-cards where no priority bars a split, and the winnings to beat."""
        self._choose_openings()
        pairs, ups, rival = PAIRS[:, None], _UPS, self._choice[PAIRS]
        priority = self._chooser.priority[self._chooser.row[PAIRS]]
        lead = priority[:, :, SPLIT] - priority[ups[:, None], ups, rival]
        lead[rival == NO_ACTION] = 1
        margin = _SAFETY * self.deal.dealt[PAIRS]
        to_beat = self.values[rival, pairs, ups] - self.deal.stake[PAIRS] - margin
        contenders = (lead >= 0) @ _UP_BITS & self.deal.ups
        return contenders.tolist(), np.where(lead == 0, to_beat, -np.inf)

    def all_choices(self) -> np.ndarray:
        """choices[0 for unsplit or else the pips of the pair that was split, hand, up]"""
        return np.array([self.choice(), *map(self.split_choice, range(N_RANKS))])

    def _choose_openings(self) -> None:
        choose(self.values, self.deal.legal[UNSPLIT], self._chooser, OPENINGS, self._choice)

    def winnings_by_up(self) -> np.ndarray:
        """The round's EV, shared out among the up-cards."""
        choice, dealt = self.choice()[_OPENING_SPAN], self.deal.dealt[_OPENING_SPAN]
        if self.source.size < 4 or NO_ACTION in choice:
            raise too_few_cards("some rounds end, whatever the player does")
        returns = self.values[choice, OPENINGS[:, None], _UPS]
        return (OPENING_ORDERS[:, None] * (returns - dealt)).sum(axis=0)

    def ev(self) -> float:
        return float(self.winnings_by_up().sum())
