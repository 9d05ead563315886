"""The joint net win of the hands that one split makes.

A hand's net win is a sum over its steps. So the product of two hands' net wins is a sum over pairs
of steps, each weighed with both hands' cards out of the shoe and with the factor for two hands
singled out (resplits/other_hands.py). The two hands meet the same dealer, so these sums are kept
apart by the dealer's outcome.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.blocks import Wanted
from bjmath.engine.dealer.plans import NO_HAND, Plan, plan_for
from bjmath.engine.dealer.verdicts import Verdicts
from bjmath.engine.dealer.weights import ShoeArrays, weigh_hands
from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import COUNTS, HAND_CODES, NO_CARDS, counts_of
from bjmath.engine.graph.states import NO_CHANGE, PLACE_BET, Start
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Term, Terms
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.dealer import NATURAL_OUTCOME, OTHER_OUTCOMES
from bjmath.engine.rules.stakes import split_hand_nets
from bjmath.engine.shoes.weights import ShoeWeights, SplitClasses
from bjmath.engine.splits.independent import Chances, HandChances, independent_rounds
from bjmath.engine.splits.shared_loss import chance_both_are_left
from bjmath.engine.splits.starts import hand_groups, split_starts
from bjmath.engine.splits.together import distinct_sums
from bjmath.model.actions import SPLIT

_NO_OTHER_HANDS = (Term(ways=1, pairs=0, others=0),)
_MULTISETS_AT_A_TIME = 1 << 15
_NEGLIGIBLE = 1e-20


def add_chances(chances: Chances, more: Chances) -> None:
    """Add `more` into `chances`."""
    for net, chance in more.items():
        chances[net] = chances.get(net, 0.0) + chance


class _Payments(NamedTuple):
    """The multisets at which one split hand moves money."""

    hands: np.ndarray
    moves: np.ndarray
    """moves[dealer's outcome, position in `hands`, net win] counts the orders of the steps that
    lead to that net win, less those of the steps that lead from it."""


class _Multisets(NamedTuple):
    """The cards that one hand, or two together, can hold."""

    plans: list[Plan]
    """For the distinct multisets, some at a time."""
    place: np.ndarray
    """place[one hand's multiset, the other's or 0] among those, by `_Payments.hands`."""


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
        self._shared = chance_both_are_left(rules, shoe, pair, up, choice)
        """The weight of the rounds that lose one bet, where the hands' own losses add up to two."""
        self._multisets: dict[tuple[SplitHand, ...], _Multisets] = {}

    def second_moment(self) -> float:
        """The expected square of the net win: each hand's square, and each two hands' product."""
        total = (1 - 2**2) * self._shared
        for hand in self._payments:
            if terms := self._terms(hand):
                total += self._one_hand(hand, terms).sum(axis=0) @ self._nets**2
        for hands, orders in self._pairs_of_hands():
            if terms := self._terms(*hands):
                total += orders * self._nets @ self._two_hands(*hands, terms) @ self._nets
        return float(total)

    def of_two_hands(self) -> Chances:
        """The probability of each net win together with the round's having just two hands."""
        joint = np.zeros((len(self._nets), len(self._nets)))
        for hands, orders in self._pairs_of_hands():
            # Singling out both hands in order counts each round twice.
            if ways := sum(term.ways for term in self._terms(*hands) if not term.pairs) / 2:
                joint += orders * ways * self._two_hands(*hands, _NO_OTHER_HANDS)
        chances: Chances = defaultdict(float, self._sharing())
        for one, other in np.argwhere(joint):
            chances[float(self._exact_nets[one] + self._exact_nets[other])] += joint[one, other]
        return {net: float(chance) for net, chance in chances.items()}

    def of_independent_hands(self) -> Chances:
        """The probability of each net win on the infinite deck, where hands share only a dealer."""
        by_outcome = {hand: self._one_hand(hand, _NO_OTHER_HANDS) for hand in self._payments}
        groups = hand_groups(self._rules, self._pair)
        early = np.array([by_outcome[SplitHand(UNPAIRED, which)] for which in groups])
        late = early + np.array([by_outcome[SplitHand(PAIRED, which)] for which in groups])
        share = self._shoe.counts[self._pair] / self._shoe.counts.sum()
        chances = self._sharing()
        for outcome, chance in enumerate(late[0].sum(axis=1) / share):
            if chance > _NEGLIGIBLE:
                first, later = (
                    HandChances(early[which, outcome] / chance, late[which, outcome] / chance)
                    for which in (0, -1)
                )
                for rounds in independent_rounds(self._exact_nets, first, later, self._most_hands):
                    add_chances(chances, {net: chance * each for net, each in rounds.items()})
        return chances

    def _sharing(self) -> Chances:
        return {-2.0: -self._shared, -1.0: self._shared} if self._shared else {}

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
        paying, place = np.unique(hands[kept], return_inverse=True)
        counted = np.zeros((len(paying), len(effects)))
        np.add.at(counted, (place, effect_of), orders[kept])
        return _Payments(paying, counted @ effects.swapaxes(0, 1))

    def _one_hand(self, hand: SplitHand, terms: Terms) -> np.ndarray:
        """weight[dealer's outcome, net win]"""
        weights, place = self._weigh((hand,), terms)
        return np.einsum("oh,ohx->ox", weights[:, place[:, 0]], self._payments[hand].moves)

    def _two_hands(self, first: SplitHand, second: SplitHand, terms: Terms) -> np.ndarray:
        """weight[net win of one hand, net win of the other]"""
        weights, place = self._weigh((first, second), terms)
        by_outcome = weights, self._payments[first].moves, self._payments[second].moves
        joint = np.zeros((len(self._nets), len(self._nets)))
        for weight, one, other in zip(*by_outcome, strict=True):
            joint += one.T @ weight.take(place, mode="clip") @ other
        return joint

    def _weigh(self, hands: tuple[SplitHand, ...], terms: Terms) -> tuple[np.ndarray, np.ndarray]:
        """weight[dealer's outcome, multiset] of the hands together, and `_Multisets.place`."""
        if hands not in self._multisets:
            codes = [HAND_CODES[self._payments[each].hands] for each in hands]
            sums, place = distinct_sums(codes[0], codes[1] if hands[1:] else HAND_CODES[[NO_CARDS]])
            order = sums.argsort()  # Neighbours in this order share most of their work.
            distinct, place = sums[order], order.argsort().take(place)
            plan = partial(
                plan_for, rule=self._rules.dealer, groups=self._shoe.groups, last_rank=self._pair
            )
            firsts = range(0, len(distinct), _MULTISETS_AT_A_TIME)
            plans = [plan(counts_of(distinct[n : n + _MULTISETS_AT_A_TIME])) for n in firsts]
            self._multisets[hands] = _Multisets(plans, place)
        plans, place = self._multisets[hands]
        none = np.empty((self._rules.verdict_of.shape[1], 0))
        return np.hstack([none, *(self._outcome_weights(plan, terms) for plan in plans)]), place

    def _outcome_weights(self, plan: Plan, terms: Terms) -> np.ndarray:
        """weight[dealer's outcome, hand of the plan]"""
        rules, shoe, graph, size = self._rules, self._shoe, self._rules.graph, len(plan.part_of)
        from_sums = np.eye(rules.verdict_of.shape[1])
        from_sums[OTHER_OUTCOMES, NATURAL_OUTCOME:] = -1
        # An outcome in which the pair keeps the original bet is not part of the split.
        left_with_pair = graph.nets[graph.payoff[rules.pair_states[self._pair], SPLIT], 1]
        from_sums[left_with_pair[rules.verdict_of[0], self._up] != 0] = 0

        classes = SplitClasses.of_pair(plan.classes, self._pair)
        arrays = ShoeArrays.of(shoe, shoe.other_hands_factors(classes, {self._pair: [terms]}))
        parts = np.argsort(-(plan.showdown.hand_at != NO_HAND).sum(axis=1), kind="stable")
        wanted = Wanted(parts, np.full(size, 1 << self._up, np.int16))
        verdicts = Verdicts.of(np.zeros(size, int), from_sums.T[None])
        weights = np.empty((size, verdicts.coefficients.shape[2], N_UPS))
        weigh_hands(plan.showdown, arrays, verdicts, wanted, weights)
        return weights[:, : len(from_sums), self._up].T
