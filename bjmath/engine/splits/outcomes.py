"""The joint net win of the hands that one split makes.

A hand's net win is a sum over its steps. So the product of two hands' net wins is a sum over pairs
of steps, each weighed with both hands' cards out of the shoe and with the factor for two hands
singled out (resplits/other_hands.py). The two hands meet the same dealer, so these sums are kept
apart by the dealer's outcome.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import dealer_sums
from bjmath.engine.dealer.weights import ShoeArrays, Wanted, weigh_hands
from bjmath.engine.forward import forward_pass
from bjmath.engine.graph import NO_CHANGE, PLACE_BET, Start
from bjmath.engine.hands import COUNTS, distinct_rows
from bjmath.engine.resplits.factors import KINDS, PAIRED, UNPAIRED
from bjmath.engine.resplits.other_hands import (
    Term,
    Terms,
    orders_to_limit,
    other_hands_terms,
    require_few_resplits,
)
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.dealer import NATURAL_OUTCOME, PLAIN_BUST
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.splits.value import split_starts
from bjmath.engine.stakes import split_hand_nets
from bjmath.engine.up_cards import N_UPS
from bjmath.model.actions import SPLIT

Chances = dict[float, float]
"""The probability of each net win."""

_NO_OTHER_HANDS = (Term(ways=1, pairs=0, others=0),)
_MULTISETS_AT_A_TIME = 1 << 15
_NEGLIGIBLE = 1e-20


def add_chances(chances: Chances, more: Chances) -> None:
    """Add `more` into `chances`."""
    for net, chance in more.items():
        chances[net] = chances.get(net, 0.0) + chance


class _Payments(NamedTuple):
    """The steps of one split hand that move money. Those that move it alike share an effect."""

    hands: np.ndarray
    orders: np.ndarray
    effect_of: np.ndarray
    """effect_of[step]"""
    effects: np.ndarray
    """effects[effect, dealer's outcome, net win] is +1 at the net win after, -1 at that before."""


class SplitOutcomes:
    """The split of `pair` against `up`, when its hands play choice[state, up]."""

    def __init__(
        self, rules: CompiledRules, shoe: ShoeWeights, pair: int, up: int, choice: np.ndarray
    ) -> None:
        self._rules, self._shoe, self._pair, self._up = rules, shoe, pair, up
        self._most_hands = rules.most_hands[pair]
        self._pair_cards = np.inf if shoe.infinite else float(shoe.counts[pair])
        self._share = shoe.counts[pair] / shoe.counts.sum()
        require_few_resplits(self._most_hands, self._pair_cards, self._share)

        # A hand's net wins lie on an even grid, so that hands can be added by convolution.
        nets = split_hand_nets(rules.graph)
        self._steps_per_bet = lcm(*(Fraction(net).limit_denominator().denominator for net in nets))
        self._farthest = round(abs(nets).max() * self._steps_per_bet)
        self._nets = np.arange(-self._farthest, self._farthest + 1) / self._steps_per_bet
        self._payments = [self._payments_from(start, choice) for start in split_starts(rules, pair)]

    def second_moment(self) -> float:
        """The expected square of the net win: each hand's square, and each two hands' product."""
        total = 0.0
        for kind in KINDS:
            if terms := self._terms(kind):
                squares = self._payments[kind].effects @ self._nets**2
                total += (self._one_hand(kind, terms) * squares).sum()
        for kinds in ((UNPAIRED, UNPAIRED), (UNPAIRED, PAIRED), (PAIRED, PAIRED)):
            if terms := self._terms(*kinds):
                changes = [self._payments[kind].effects @ self._nets for kind in kinds]
                product = np.einsum("abo,ao,bo->", self._two_hands(*kinds, terms), *changes)
                total += len(set(kinds)) * product
        return float(total)

    def of_two_hands(self) -> Chances:
        """The probability of each net win together with the round's having just two hands."""
        cases = [((UNPAIRED, UNPAIRED), 1)]
        if self._most_hands == 2:
            cases += [((UNPAIRED, PAIRED), 2), ((PAIRED, PAIRED), 1)]
        joint = np.zeros((len(self._nets), len(self._nets)))
        for kinds, orders in cases:
            effects = [self._payments[kind].effects for kind in kinds]
            weights = self._two_hands(*kinds, _NO_OTHER_HANDS)
            joint += orders * np.einsum("abo,aox,boy->xy", weights, *effects, optimize=True)
        places = np.indices(joint.shape).sum(axis=0)
        return self._by_net(np.bincount(places.ravel(), joint.ravel()), hands=2)

    def of_independent_hands(self) -> Chances:
        """The probability of each net win on the infinite deck, where hands share only a dealer."""
        unpaired, paired = (
            np.einsum("ao,aox->ox", self._one_hand(kind, _NO_OTHER_HANDS), payments.effects)
            for kind, payments in enumerate(self._payments)
        )
        chances: Chances = {}
        for early, late in zip(unpaired, unpaired + paired, strict=True):
            if (outcome := late.sum() / self._share) > _NEGLIGIBLE:
                for hands, together in self._independent_rounds(early / outcome, late / outcome):
                    add_chances(chances, self._by_net(outcome * together, hands))
        return chances

    def _independent_rounds(
        self, unpaired: np.ndarray, any_second: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each way for a round to go: its number of hands, and their distributions convolved."""

        def powers(one_hand: np.ndarray, highest: int) -> list[np.ndarray]:
            found = [np.ones(1)]
            for _ in range(highest):
                found.append(np.convolve(found[-1], one_hand))
            return found

        below_limit = [term for term in self._terms() if term.pairs < self._most_hands]
        early = powers(unpaired, len(below_limit) + 1)
        for ways, hands, _ in below_limit:
            if (together := float(ways) * early[hands]).sum() > _NEGLIGIBLE:
                yield hands, together
        if self._most_hands == len(below_limit) + 2:
            hands = int(self._most_hands)
            late = powers(any_second, hands)
            for done, ways in enumerate(orders_to_limit(hands)):
                yield hands, float(ways) * np.convolve(early[done], late[hands - done])

    def _terms(self, *kinds: int) -> Terms:
        return other_hands_terms(self._most_hands, self._pair_cards, *kinds)

    def _by_net(self, chances: np.ndarray, hands: int) -> Chances:
        nets = (np.arange(len(chances)) - hands * self._farthest) / self._steps_per_bet
        return dict(zip(nets.tolist(), chances.tolist(), strict=True))

    def _payments_from(self, start: Start, choice: np.ndarray) -> _Payments:
        rules, graph, up = self._rules, self._rules.graph, self._up
        steps = forward_pass(graph, choice, start, 1 << up)
        hands, payoffs, orders = (
            graph.hand[steps.states],
            steps.payoffs(graph),
            steps.orders()[:, up],
        )
        in_shoe = self._shoe.infinite | np.all(COUNTS[hands] <= self._shoe.counts, axis=1)
        kept = in_shoe & (payoffs != NO_CHANGE) & (orders > 0)
        described = np.column_stack([payoffs, rules.total[hands], steps.actions == PLACE_BET])[kept]
        distinct, effect_of = np.unique(described, axis=0, return_inverse=True)

        payoff, total, begins_hand = distinct.T[:, :, None]
        before, after = (
            graph.nets[payoff, when, rules.result_of[total[:, 0]], up] for when in (0, 1)
        )
        # Placing the bet brings the hand into being, so it takes probability from no net win.
        effects = (after[..., None] == self._nets) * 1.0
        effects -= (before[..., None] == self._nets) * (1 - begins_hand[..., None])
        return _Payments(hands[kept], orders[kept], effect_of, effects)

    def _one_hand(self, kind: int, terms: Terms) -> np.ndarray:
        """weight[effect, dealer's outcome]"""
        hands, orders, effect_of, effects = self._payments[kind]
        return self._sum_by_effect(COUNTS[hands], orders, effect_of, len(effects), terms)

    def _two_hands(self, first: int, second: int, terms: Terms) -> np.ndarray:
        """weight[effect on one hand, effect on the other, dealer's outcome]"""
        one, other = self._payments[first], self._payments[second]
        i, j = np.indices((len(one.hands), len(other.hands))).reshape(2, -1)
        orders = one.orders[i] * other.orders[j]
        if first == second:  # The two orders of a pair of steps come to the same.
            i, j, orders = i[i <= j], j[i <= j], (orders * (1 + (i < j)))[i <= j]
        cards = COUNTS[one.hands[i]] + COUNTS[other.hands[j]]
        shape = len(one.effects), len(other.effects)
        both = one.effect_of[i] * shape[1] + other.effect_of[j]
        weights = self._sum_by_effect(cards, orders, both, shape[0] * shape[1], terms)
        return weights.reshape(*shape, weights.shape[1])

    def _sum_by_effect(
        self, cards: np.ndarray, orders: np.ndarray, effect_of: np.ndarray, size: int, terms: Terms
    ) -> np.ndarray:
        """weight[effect, dealer's outcome], from each row of cards[row, rank] and its orders."""
        if not len(cards):
            return np.zeros((size, self._rules.result_of.shape[1]))
        distinct, place = distinct_rows(cards)
        parts = np.split(distinct, range(_MULTISETS_AT_A_TIME, len(distinct), _MULTISETS_AT_A_TIME))
        weights = np.concatenate([self._outcome_weights(part, terms) for part in parts], axis=1)
        return np.column_stack(
            [np.bincount(effect_of, orders * row[place], size) for row in weights]
        )

    def _outcome_weights(self, cards: np.ndarray, terms: Terms) -> np.ndarray:
        """weight[dealer's outcome, row of `cards`]"""
        rules, shoe, graph = self._rules, self._shoe, self._rules.graph
        from_sums = np.eye(rules.result_of.shape[1])
        from_sums[PLAIN_BUST, NATURAL_OUTCOME:] = -1
        # An outcome in which the pair keeps the original bet is not part of the split.
        left_with_pair = graph.nets[graph.payoff[rules.pair_states[self._pair], SPLIT], 1]
        from_sums[left_with_pair[rules.result_of[0], self._up] != 0] = 0

        plan = dealer_sums(rules.dealer, shoe.groups, self._pair).against(cards)
        arrays = ShoeArrays.of(shoe, shoe.other_hands_factors(plan.classes, self._pair, terms))
        rows = np.arange(len(cards))
        wanted = Wanted(rows, np.full_like(rows, 1 << self._up), 0 * rows, from_sums[None])
        weights = np.empty((len(from_sums), len(cards), N_UPS))
        weigh_hands(plan, arrays, wanted, weights)
        return weights[:, :, self._up]
