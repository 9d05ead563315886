"""How a round's net win is spread: its distribution, and its variance.

A hand's result is a sum of *pieces*, one for each point of its play that moves weight between net
wins. It starts at -1; a double moves it to -2; standing moves it from there to what the dealer's
outcome makes it. Busts need no piece. Two hands of a split are the sum over pairs of pieces, each
weighed with both hands' cards out of the shoe.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bjmath.engine.analysis import Analysis
from bjmath.engine.lattice import (
    ALL_UPS,
    COUNTS,
    N_HANDS,
    N_RANKS,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    PLAYABLE,
)
from bjmath.engine.paths import Paths, follow
from bjmath.engine.resplits import PAIRED, UNPAIRED
from bjmath.engine.siblings import Term, Terms, orders_to_limit, require_few_resplits, sibling_terms
from bjmath.engine.splits import split_paths, starts_of
from bjmath.engine.standing import (
    Request,
    dealer_plan,
    distinct_rows,
    lattice_plan,
    weigh,
    weights_of,
)
from bjmath.engine.tables import (
    ANY_OUTCOME,
    BLACKJACK,
    DEALER_NATURAL,
    FIRST_TOTAL,
    N_STANDINGS,
    RETURN,
    Tables,
)
from bjmath.model.actions import DOUBLE, SPLIT, STAND, SURRENDER

Chances = dict[float, float]
"""The chance of each net win."""

NETS = np.arange(-2, 3)
_OPENING, _DOUBLING = 2 * N_STANDINGS, 2 * N_STANDINGS + 1
_MULTISETS_AT_A_TIME = 1 << 15
_NEGLIGIBLE = 1e-20


class Split(NamedTuple):
    pair: int
    up: int
    chance: float
    """Of a round that is split this way, unless the dealer's blackjack takes just one bet."""


def add_chances(chances: Chances, more: Chances) -> None:
    for net, chance in more.items():
        chances[net] = chances.get(net, 0.0) + chance


def splits_made(analysis: Analysis) -> list[Split]:
    chosen = np.argwhere((analysis.choice()[PAIRS] == SPLIT) & analysis.deal.acts(PAIRS)).tolist()
    return [Split(pair, up, float(analysis.deal.stake[PAIRS[pair], up])) for pair, up in chosen]


def unsplit_outcomes(analysis: Analysis) -> Chances:
    """The chance of each net win, in all rounds but `splits_made`."""
    analysis.ev()  # refuses a shoe that is too small
    deal, tables, choice = analysis.deal, analysis.tables, analysis.choice()
    paths = follow(choice, OPENINGS, OPENING_ORDERS[:, None])
    won, tied = _win_and_tie_weights(analysis)
    chances = defaultdict(float, {-1.0: 1 - sum(each.chance for each in splits_made(analysis))})

    def move(weight: np.ndarray, source: float, target: float) -> None:
        chances[source] -= float(weight.sum())
        chances[target] += float(weight.sum())

    standing = paths.deciding * (choice == STAND)
    blackjack = tables.standing == BLACKJACK
    move((standing * won)[blackjack], -1.0, tables.blackjack_pays)
    move((standing * won)[~blackjack], -1.0, 1.0)
    move(standing * tied, -1.0, 0.0)
    move(paths.deciding * (choice == DOUBLE) * deal.stake, -1.0, -2.0)
    move(paths.doubled * won, -2.0, 2.0)
    move(paths.doubled * tied, -2.0, 0.0)
    saved = np.where(tables.surrenders_early, deal.dealt, deal.stake)
    move(paths.deciding * (choice == SURRENDER) * saved, -1.0, -0.5)
    return chances


def _win_and_tie_weights(analysis: Analysis) -> np.ndarray:
    tables, source = analysis.tables, analysis.source
    returns = tables.payoffs[:, RETURN].copy()
    returns[:, DEALER_NATURAL:] += returns[:, :DEALER_NATURAL]
    payoffs = np.stack([returns > 1, returns == 1], axis=1).astype(float)
    payoffs[:, :, DEALER_NATURAL:] -= payoffs[:, :, :DEALER_NATURAL]
    sums, hands, classes = lattice_plan(tables.dealer, source.groups)
    request = Request(PLAYABLE, np.full(len(PLAYABLE), ALL_UPS), tables.standing, payoffs)
    weights = np.zeros((2, N_HANDS, N_RANKS))
    weigh(sums, hands, weights_of(source, source.factors(classes)), request, weights)
    return weights


class _Pieces(NamedTuple):
    hands: np.ndarray
    kinds: np.ndarray
    """A piece stands (twice its standing, plus 1 if doubled), or is _OPENING or _DOUBLING."""
    orders: np.ndarray


class SplitSpread:
    """The net win of the hands that one split makes."""

    def __init__(self, analysis: Analysis, split: Split) -> None:
        self._tables, self._source, self._split = analysis.tables, analysis.source, split
        self.most_hands = self._tables.most_hands[split.pair]
        counts = self._source.counts
        self._pair_cards = np.inf if self._source.infinite else float(counts[split.pair])
        require_few_resplits(self.most_hands, self._pair_cards, counts[split.pair] / counts.sum())
        choice = analysis.split_choice(split.pair)
        self._pieces = [
            self._pieces_of(paths, choice, starts_of(split.pair, kind))
            for kind, paths in enumerate(split_paths(split.pair, choice))
        ]
        self._from_sums, self._moves = _exclusive_outcomes(self._tables)

    def second_moment(self) -> float:
        """The weighted square of the net win: each hand's square, and each two hands' product."""
        net, net_squared = self._moves @ NETS, self._moves @ NETS**2
        total = 0.0
        for kind in (UNPAIRED, PAIRED):
            if terms := self._terms(kind):
                total += (self._one_hand(kind, terms) * net_squared).sum()
        for kinds, terms, orders in self._kinds_of_two():
            together = self._two_hands(*kinds, terms)
            total += orders * np.einsum("abo,ao,bo->", together, net, net)
        return float(total)

    def two_hand_outcomes(self) -> Chances:
        """The chance of each net win in a round of exactly two hands."""
        cases = [((UNPAIRED, UNPAIRED), 1)]
        if self.most_hands == 2:
            cases += [((UNPAIRED, PAIRED), 2), ((PAIRED, PAIRED), 1)]
        joint = sum(n * self._two_hands(*kinds, (Term(1, 0, 0),)) for kinds, n in cases)
        by_nets = np.einsum("abo,aox,boy->xy", joint, self._moves, self._moves, optimize=True)
        return _by_net(np.bincount(np.add.outer(NETS + 2, NETS + 2).ravel(), by_nets.ravel()), 2)

    def independent_outcomes(self) -> Chances:
        """The chance of each net win, where hands share only the dealer: the infinite deck."""
        share = self._source.counts[self._split.pair] / self._source.counts.sum()
        alone = [self._one_hand(kind, (Term(1, 0, 0),)) for kind in (UNPAIRED, PAIRED)]
        unpaired, paired = (np.einsum("ao,aox->ox", each, self._moves) for each in alone)
        chances: Chances = {}
        for early, late in zip(unpaired, unpaired + paired, strict=True):
            if (dealer := late.sum() / share) > _NEGLIGIBLE:
                for hands, spread in self._independent_rounds(early / dealer, late / dealer):
                    add_chances(chances, _by_net(dealer * spread, hands))
        return chances

    def _independent_rounds(
        self, unpaired: np.ndarray, any_second: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each way for a round to go: its hands, and the product of their distributions."""

        def powers(spread: np.ndarray, highest: int) -> list[np.ndarray]:
            found = [np.ones(1)]
            for _ in range(highest):
                found.append(np.convolve(found[-1], spread))
            return found

        rounds = sibling_terms(self.most_hands, np.inf, 0, 0)
        rounds = tuple(term for term in rounds if term.pairs < self.most_hands)
        early = powers(unpaired, len(rounds) + 1)
        for ways, hands, _ in rounds:
            if (spread := float(ways) * early[hands]).sum() > _NEGLIGIBLE:
                yield hands, spread
        if self.most_hands == len(rounds) + 2:
            hands = int(self.most_hands)
            late = powers(any_second, hands)
            for done, ways in enumerate(orders_to_limit(hands)):
                yield hands, float(ways) * np.convolve(early[done], late[hands - done])

    def _terms(self, *kinds: int) -> Terms:
        singled_out = kinds.count(UNPAIRED), kinds.count(PAIRED)
        return sibling_terms(self.most_hands, self._pair_cards, *singled_out)

    def _kinds_of_two(self) -> Iterator[tuple[tuple[int, int], Terms, int]]:
        for kinds in ((UNPAIRED, UNPAIRED), (UNPAIRED, PAIRED), (PAIRED, PAIRED)):
            if terms := self._terms(*kinds):
                yield kinds, terms, len(set(kinds))

    def _pieces_of(self, paths: Paths, choice: np.ndarray, starts: np.ndarray) -> _Pieces:
        up, standing = self._split.up, self._tables.split_standing
        deciding = paths.deciding[:, up]
        kinds_and_orders = [
            (2 * standing, deciding * (choice[:, up] == STAND)),
            (2 * standing + 1, paths.doubled[:, up]),
            (np.full(N_HANDS, _OPENING), np.isin(np.arange(N_HANDS), starts)),
            (np.full(N_HANDS, _DOUBLING), deciding * (choice[:, up] == DOUBLE)),
        ]
        kinds, orders = map(np.array, zip(*kinds_and_orders, strict=True))
        in_shoe = self._source.infinite | np.all(self._source.counts >= COUNTS, axis=1)
        which, hands = np.nonzero(orders * in_shoe)
        return _Pieces(hands, kinds[which, hands], orders[which, hands])

    def _one_hand(self, kind: int, terms: Terms) -> np.ndarray:
        """weight[kind of piece, dealer's outcome]"""
        hands, kinds, orders = self._pieces[kind]
        return self._gather(COUNTS[hands], kinds, orders, terms, len(self._moves))

    def _two_hands(self, first: int, second: int, terms: Terms) -> np.ndarray:
        """weight[kind of one piece, kind of the other, dealer's outcome]"""
        one, other, n_kinds = self._pieces[first], self._pieces[second], len(self._moves)
        i, j = np.indices((len(one.hands), len(other.hands))).reshape(2, -1)
        orders = one.orders[i] * other.orders[j]
        if first == second:  # The two orders of a pair of pieces come to the same.
            i, j, orders = i[i <= j], j[i <= j], (orders * (1 + (i < j)))[i <= j]
        cards = COUNTS[one.hands[i]] + COUNTS[other.hands[j]]
        kinds = one.kinds[i] * n_kinds + other.kinds[j]
        return self._gather(cards, kinds, orders, terms, n_kinds**2).reshape(n_kinds, n_kinds, -1)

    def _gather(
        self, cards: np.ndarray, kinds: np.ndarray, orders: np.ndarray, terms: Terms, n_kinds: int
    ) -> np.ndarray:
        if not len(cards):
            return np.zeros((n_kinds, len(self._from_sums)))
        distinct, place = distinct_rows(cards)
        parts = np.split(distinct, range(_MULTISETS_AT_A_TIME, len(distinct), _MULTISETS_AT_A_TIME))
        weights = np.concatenate([self._dealer_weights(part, terms) for part in parts], axis=1)
        return np.column_stack(
            [np.bincount(kinds, orders * row[place], n_kinds) for row in weights]
        )

    def _dealer_weights(self, cards: np.ndarray, terms: Terms) -> np.ndarray:
        """weight[dealer's outcome, multiset of `cards`]"""
        pair, up, _ = self._split
        plan = dealer_plan(self._tables.dealer, self._source.groups, pair)
        hands, classes = plan.against(cards)
        weights = weights_of(self._source, self._source.sibling_factors(classes, pair, terms))
        every = np.arange(len(cards))
        request = Request(every, np.full_like(every, 1 << up), 0 * every, self._from_sums[None])
        out = np.empty((len(self._from_sums), len(cards), N_RANKS))
        weigh(plan.sums, hands, weights, request, out)
        return out[:, :, up]


def _exclusive_outcomes(tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    """The dealer's outcomes as they exclude each other, with a bust in ANY_OUTCOME's place.

    Returns how they come from the dealer's sums, and moves[kind of piece, outcome, net win].
    """
    n_outcomes = tables.payoffs.shape[2]
    from_sums = np.eye(n_outcomes)
    from_sums[ANY_OUTCOME, FIRST_TOTAL:] = -1
    from_sums[ANY_OUTCOME, DEALER_NATURAL] = -tables.dealer.blackjack_ranks_first
    if not (tables.blackjack_takes_every_bet and tables.dealer.blackjack_ranks_first):
        from_sums[DEALER_NATURAL] = 0

    unit_net = tables.payoffs[:, RETURN] - 1
    unit_net[:, DEALER_NATURAL:] += unit_net[:, :DEALER_NATURAL] + 1
    stakes = np.array([1, 2])[:, None, None]
    standing = (stakes * unit_net[:, None, :, None] == NETS) * 1.0 - (-stakes == NETS)
    opening = np.tile(NETS == -1, (n_outcomes, 1)) * 1.0
    doubling = (NETS == -2) - opening
    return from_sums, np.array([*standing.reshape(-1, n_outcomes, len(NETS)), opening, doubling])


def _by_net(spread: np.ndarray, hands: int) -> Chances:
    return {float(net - 2 * hands): chance for net, chance in enumerate(spread.tolist())}


def variance(analysis: Analysis) -> float:
    square = sum(net**2 * chance for net, chance in unsplit_outcomes(analysis).items())
    square += sum(SplitSpread(analysis, split).second_moment() for split in splits_made(analysis))
    return max(square - analysis.ev() ** 2, 0.0)
