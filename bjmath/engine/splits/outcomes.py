"""The joint net win of the hands that one split makes.

A hand's net win is a sum over its steps. So the product of two hands' net wins is a sum over pairs
of steps, each weighed with both hands' cards out of the shoe and with the factor for two hands
singled out (resplits/other_hands.py). The two hands meet the same dealer, so these sums are kept
apart by the dealer's outcome.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.blocks import Wanted
from bjmath.engine.dealer.plans import NO_HAND, plan_for
from bjmath.engine.dealer.verdicts import Verdicts
from bjmath.engine.dealer.weights import ShoeArrays, weigh_hands
from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import COUNTS, HAND_CODES, counts_of
from bjmath.engine.graph.states import NO_CHANGE, PLACE_BET, Start
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Term, Terms
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.dealer import NATURAL_OUTCOME, OTHER_OUTCOMES
from bjmath.engine.rules.stakes import split_hand_nets
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.splits.independent import Chances, HandChances, independent_rounds
from bjmath.engine.splits.starts import hand_groups, split_starts
from bjmath.model.actions import SPLIT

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
    """The split of `pair` against `up` to `most_hands`, when its hands play choice[state, up]."""

    def __init__(
        self,
        rules: CompiledRules,
        shoe: ShoeWeights,
        pair: int,
        up: int,
        choice: np.ndarray,
        most_hands: float,
    ) -> None:
        self._rules, self._shoe, self._pair, self._up = rules, shoe, pair, up
        self._most_hands = most_hands
        self._terms()  # This refuses a shoe in which too many resplits matter.
        self._nets = split_hand_nets(rules)
        self._exact_nets = [Fraction(net).limit_denominator(10**9) for net in self._nets]
        """As fractions, so that sums which are equal come out equal."""
        starts = split_starts(rules, pair)
        self._payments = {hand: self._payments_from(starts[hand], choice) for hand in starts}

    def second_moment(self) -> float:
        """The expected square of the net win: each hand's square, and each two hands' product."""
        total = 0.0
        for hand, payments in self._payments.items():
            if terms := self._terms(hand):
                total += (self._one_hand(hand, terms) * (payments.effects @ self._nets**2)).sum()
        for hands, orders in self._pairs_of_hands():
            if terms := self._terms(*hands):
                changes = [self._payments[hand].effects @ self._nets for hand in hands]
                total += orders * np.einsum("abo,ao,bo->", self._two_hands(*hands, terms), *changes)
        return float(total)

    def of_two_hands(self) -> Chances:
        """The probability of each net win together with the round's having just two hands."""
        joint = np.zeros((len(self._nets), len(self._nets)))
        for hands, orders in self._pairs_of_hands():
            # Singling out both hands in order counts each round twice.
            if ways := sum(term.ways for term in self._terms(*hands) if not term.pairs) / 2:
                effects = [self._payments[hand].effects for hand in hands]
                weights = orders * ways * self._two_hands(*hands, _NO_OTHER_HANDS)
                joint += np.einsum("abo,aox,boy->xy", weights, *effects, optimize=True)
        chances: Chances = defaultdict(float)
        for one, other in np.argwhere(joint):
            chances[float(self._exact_nets[one] + self._exact_nets[other])] += joint[one, other]
        return {net: float(chance) for net, chance in chances.items()}

    def of_independent_hands(self) -> Chances:
        """The probability of each net win on the infinite deck, where hands share only a dealer."""
        by_outcome = {
            hand: np.einsum("ao,aox->ox", self._one_hand(hand, _NO_OTHER_HANDS), payments.effects)
            for hand, payments in self._payments.items()
        }
        hands_meant = hand_groups(self._rules, self._pair)
        early = np.array([by_outcome[SplitHand(UNPAIRED, which)] for which in hands_meant])
        late = early + np.array([by_outcome[SplitHand(PAIRED, which)] for which in hands_meant])
        share = self._shoe.counts[self._pair] / self._shoe.counts.sum()
        chances: Chances = {}
        for outcome, chance in enumerate(late[0].sum(axis=1) / share):
            if chance > _NEGLIGIBLE:
                first, later = (
                    HandChances(early[which, outcome] / chance, late[which, outcome] / chance)
                    for which in (0, -1)
                )
                for rounds in independent_rounds(self._exact_nets, first, later, self._most_hands):
                    add_chances(chances, {net: chance * each for net, each in rounds.items()})
        return chances

    def _pairs_of_hands(self) -> Iterator[tuple[tuple[SplitHand, SplitHand], int]]:
        """Each two hands to single out, and the number of orders that they can be named in."""
        for one, other in combinations_with_replacement(self._payments, 2):
            yield (one, other), 1 if one == other else 2

    def _terms(self, *singled_out: SplitHand) -> Terms:
        return self._shoe.split_terms(self._pair, self._most_hands, *singled_out)

    def _payments_from(self, start: Start, choice: np.ndarray) -> _Payments:
        rules, graph, up = self._rules, self._rules.graph, self._up
        steps = forward_pass(graph, choice, start, 1 << up)
        hands, payoffs, orders = (
            graph.hand[steps.states],
            steps.payoffs(graph),
            steps.orders()[:, up],
        )
        in_shoe = self._shoe.infinite | np.all(COUNTS[hands] <= self._shoe.counts, axis=1)
        begins_hand = steps.actions == PLACE_BET
        kept = in_shoe & ((payoffs != NO_CHANGE) | begins_hand) & (orders > 0)
        described = np.column_stack([payoffs, rules.total[hands], begins_hand])[kept]
        distinct, effect_of = np.unique(described, axis=0, return_inverse=True)

        effects = np.zeros((len(distinct), rules.verdict_of.shape[1], len(self._nets)))
        for effect, (mean_payoff, total, begins) in zip(effects, distinct.tolist(), strict=True):
            for chance, payoff in rules.payoffs_by_suits(mean_payoff):
                before, after = (
                    graph.nets[payoff][:, rules.verdict_of[total], up, None] == self._nets
                )
                # Placing the bet brings the hand into being, so it takes from no net win.
                effect += chance * (1.0 * after - before * (not begins))
        return _Payments(hands[kept], orders[kept], effect_of, effects)

    def _one_hand(self, hand: SplitHand, terms: Terms) -> np.ndarray:
        """weight[effect, dealer's outcome]"""
        hands, orders, effect_of, effects = self._payments[hand]
        return self._sum_by_effect(HAND_CODES[hands], orders, effect_of, len(effects), terms)

    def _two_hands(self, first: SplitHand, second: SplitHand, terms: Terms) -> np.ndarray:
        """weight[effect on one hand, effect on the other, dealer's outcome]"""
        one, other = self._payments[first], self._payments[second]
        i, j = np.indices((len(one.hands), len(other.hands))).reshape(2, -1)
        orders = one.orders[i] * other.orders[j]
        if first == second:  # The two orders of a pair of steps come to the same.
            i, j, orders = i[i <= j], j[i <= j], (orders * (1 + (i < j)))[i <= j]
        codes = HAND_CODES[one.hands][i] + HAND_CODES[other.hands][j]
        shape = len(one.effects), len(other.effects)
        both = one.effect_of[i] * shape[1] + other.effect_of[j]
        weights = self._sum_by_effect(codes, orders, both, shape[0] * shape[1], terms)
        return weights.reshape(*shape, weights.shape[1])

    def _sum_by_effect(
        self, codes: np.ndarray, orders: np.ndarray, effect_of: np.ndarray, size: int, terms: Terms
    ) -> np.ndarray:
        """weight[effect, dealer's outcome], from the code and the orders of each multiset."""
        if not len(codes):
            return np.zeros((size, self._rules.verdict_of.shape[1]))
        codes, place = np.unique(codes, return_inverse=True)
        distinct = counts_of(codes)
        parts = np.split(distinct, range(_MULTISETS_AT_A_TIME, len(distinct), _MULTISETS_AT_A_TIME))
        weights = np.concatenate([self._outcome_weights(part, terms) for part in parts], axis=1)
        return np.column_stack(
            [np.bincount(effect_of, orders * row[place], size) for row in weights]
        )

    def _outcome_weights(self, cards: np.ndarray, terms: Terms) -> np.ndarray:
        """weight[dealer's outcome, row of `cards`]"""
        rules, shoe, graph = self._rules, self._shoe, self._rules.graph
        from_sums = np.eye(rules.verdict_of.shape[1])
        from_sums[OTHER_OUTCOMES, NATURAL_OUTCOME:] = -1
        # An outcome in which the pair keeps the original bet is not part of the split.
        left_with_pair = graph.nets[graph.payoff[rules.pair_states[self._pair], SPLIT], 1]
        from_sums[left_with_pair[rules.verdict_of[0], self._up] != 0] = 0

        plan = plan_for(cards, rules.dealer, shoe.groups, self._pair)
        arrays = ShoeArrays.of(shoe, shoe.other_hands_factors(plan.classes, self._pair, [terms]))
        parts = np.argsort(-(plan.showdown.hand_at != NO_HAND).sum(axis=1), kind="stable")
        wanted = Wanted(parts, np.full(len(cards), 1 << self._up, np.int16))
        verdicts = Verdicts.of(np.zeros(len(cards), int), from_sums.T[None])
        weights = np.empty((len(cards), verdicts.coefficients.shape[2], N_UPS))
        weigh_hands(plan.showdown, arrays, verdicts, wanted, weights)
        return weights[:, : len(from_sums), self._up].T
