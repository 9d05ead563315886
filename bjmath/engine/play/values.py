"""One strategy's play of one shoe: the value of every action, the choices, and the round's EV.

The backward pass runs first, with no split valued. That fixes how split hands play, so the splits
can be valued (splits/). The pairs then choose again, with splitting among their actions.

A split keeps to the highest limit on its hands at which it cannot run out of cards. Finding that is
slow, so it is done only for a split that is asked about, or that some limit would make the choice.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bjmath.engine.graph.backward import (
    NOT_VALUED,
    RUNS_OUT,
    Priorities,
    Solution,
    backward_pass,
    payoff_values,
    rivals_of_splits,
)
from bjmath.engine.graph.forward import Steps, forward_pass
from bjmath.engine.graph.hands import N_RANKS, ONE_CARD, PAIRS, SINGLES
from bjmath.engine.graph.states import NATURAL, NO_ACTION, PLACE_BET
from bjmath.engine.graph.up_cards import ALL_UPS, N_UPS, as_flags
from bjmath.engine.play import running_out
from bjmath.engine.play.strategies import Policy
from bjmath.engine.play.weighed_shoe import WeighedShoe, scope_of
from bjmath.engine.resplits.other_hands import MOST_RESPLITS, Which
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.splits.shared_loss import chance_both_are_left
from bjmath.engine.splits.value import NOT_WANTED, WANTED, add_splits
from bjmath.model.actions import SPLIT
from bjmath.model.questions import too_few_cards


class StrategyValues:
    """Splits are valued when they are first needed, so an instance is for one thread at a time."""

    def __init__(self, weighed: WeighedShoe, policy: Policy) -> None:
        self.weighed, self.rules, self.shoe = weighed, weighed.rules, weighed.shoe
        self._policy = policy
        self._sees_pair_card = policy.is_best_play and self.rules.split_sees_pair_card
        self._solution = _solve(weighed, policy.priorities, weighed.scope.states)
        self.action_values = self._solution.action_values
        """action_values[action, state, up], for the legal actions of unsplit hands."""
        self.lower_limits: dict[tuple[int, int], int] = {}
        """By (pair, up), the limits on hands that have been settled below the rules' own."""
        self._split_choices: dict[int, np.ndarray] = {}
        self._not_wanted = _out_of_scope(self.rules, weighed.ups)
        """[pair, up] is NOT_WANTED where the split is valued or cannot be, and else WANTED."""
        self._valued_pairs: set[int] = set()
        self._checked_for_cards: set[tuple[int, int]] = set()
        self._pairs_have_chosen = False

    def ev(self) -> float:
        """The round's EV."""
        return float(self.ev_shares().sum())

    def ev_shares(self) -> np.ndarray:
        """[up]: what the rounds with each up-card add to the round's EV."""
        start = self.rules.round_start
        return (start.orders * self.opening_values(start.states)).sum(axis=0)

    def opening_values(self, states: np.ndarray) -> np.ndarray:
        """[position in `states`, up]: an unsplit two-card hand's EV, times its weight."""
        if self.choice()[states].min() == NO_ACTION or self.shoe.size < 4:
            raise too_few_cards("some rounds end, whatever the player does")
        bets = payoff_values(
            self.rules.graph, self.weighed.weights, states.astype(np.intp), PLACE_BET
        )
        return bets + self._solution.state_values[states]

    def choice(self) -> np.ndarray:
        """choice[state, up] for unsplit hands. Only the splits that might be chosen are valued."""
        if not self._pairs_have_chosen:
            self._value_splits_that_might_be_chosen()
            self._choose_again(self.rules.pair_states)
            self._pairs_have_chosen = True
        return self._solution.choice

    def choice_so_far(self) -> np.ndarray:
        """As `choice`, but a pair chooses as if it could not split, until `choice` is called."""
        return self._solution.choice

    def choice_in(self, state: int) -> np.ndarray:
        """choice[up] in one unsplit state, whose split has been valued if it is a pair."""
        self._choose_again(np.array([state]))
        return self._solution.choice[state]

    def split_choice(self, pair: int) -> np.ndarray:
        """choice[state, up] for the hands that come of splitting `pair`."""
        if pair not in self._split_choices:
            self._split_choices[pair] = self._solve_split_hands(pair).choice
        return self._split_choices[pair]

    def all_choices(self) -> np.ndarray:
        """choices[0 for unsplit hands or 1 + the pair that was split, state, up]"""
        return np.array([self.choice(), *map(self.split_choice, range(N_RANKS))])

    def unsplit_steps(self) -> Steps:
        """The steps of a round, as far as any split."""
        return forward_pass(self.rules.graph, self.choice(), self.rules.round_start, ALL_UPS)

    def available_values(self, states: np.ndarray, actions: slice = np.s_[:]) -> np.ndarray:
        """values[action, position in `states`, up], with minus infinity where there is none.

        That is where the action is illegal, can run out of cards, or is a split not yet valued.
        """
        values = self.action_values[actions, states]
        legal = self.rules.is_legal(states)[:, actions].swapaxes(0, 1)
        return np.where(legal & ~np.isnan(values), values, -np.inf)

    def value_splits(self, pairs: Sequence[int], check_ups: Sequence[int] = ()) -> None:
        """Value the splits of `pairs`, and settle how far they can go against `check_ups`."""
        if not self._valued_pairs.issuperset(pairs):
            to_beat = np.full((N_RANKS, N_UPS), NOT_WANTED)
            to_beat[pairs] = WANTED
            self._value_splits(to_beat)
            self._valued_pairs.update(pairs)
        for pair in pairs:
            self._settle_limits(pair, check_ups)

    def value_split(self, pair: int, check_ups: Sequence[int]) -> None:
        """As `value_splits` for one pair. After a first, the rest are valued together if they can
        be, since that shares their work on the dealer's hands."""
        may_be_refused = self.rules.most_hands.max() > MOST_RESPLITS
        if self._valued_pairs - {pair} and self.weighed.is_whole and not may_be_refused:
            self.value_splits(self.rules.splittable)
        self.value_splits([pair], check_ups)

    def hands_value(self, rules: CompiledRules, pair: int, up: int, which: Which) -> float:
        """What some of the hands of a split, played as they are here, are paid by `rules`."""
        to_beat, values = np.full((N_RANKS, N_UPS), NOT_WANTED), np.zeros((N_RANKS, N_UPS))
        to_beat[pair, up] = WANTED
        play = self.split_choice(pair), np.full(N_RANKS, float(self.most_hands(pair, up)))
        add_splits(rules, self.shoe, *play, to_beat, values, which)
        return float(values[pair, up])

    def most_hands(self, pair: int, up: int) -> float:
        """The limit on the hands of a split that is chosen, or that `value_splits` has settled."""
        return self.lower_limits.get((pair, up), self.rules.most_hands[pair])

    def leaves_out_actions(self) -> bool:
        """Whether the strategy meets a hand with an action that could run out of cards."""
        if self.shoe.least_pips >= running_out.pips_that_suffice(hands=2):
            return False
        steps = self.unsplit_steps()
        states = np.unique(steps.states)
        is_met = steps.arrivals_at(states) > 0
        is_met &= self.weighed.gets_a_turn(self.rules.graph.hand[states])
        runs_out = self.action_values[:, states].swapaxes(0, 1) == RUNS_OUT
        if (runs_out & self.rules.is_legal(states) & is_met[:, None]).any():
            return True
        pairs = self.rules.splittable
        return any(
            self._limits_in_doubt(pairs[at]) and self._highest_limit(pairs[at], up) is None
            for at, up in np.argwhere(self.weighed.gets_a_turn(PAIRS[pairs]))[::-1].tolist()
        )

    def _value_splits_that_might_be_chosen(self) -> None:
        graph, weights, priorities = self.rules.graph, self.weighed.weights, self._policy.priorities
        to_beat = rivals_of_splits(
            graph, weights, priorities, self.rules.pair_states, self._solution
        )
        if self.shoe.least_pips < running_out.pips_that_suffice(self.rules.most_hands.max()):
            for pair in filter(self._limits_in_doubt, self.rules.splittable):
                if (to_beat[pair] < NOT_WANTED).any():
                    self.value_splits([pair], self._ups_where_it_may_win(pair, to_beat))
        self._value_splits(to_beat)

    def _ups_where_it_may_win(self, pair: int, to_beat: np.ndarray) -> list[int]:
        """The up-cards against which the split beats to_beat[pair, up] at any limit in doubt."""
        limits = self._limits_in_doubt(pair)[: running_out.FEW_LIMITS]
        by_limit = [self._value_at(pair, each) for each in [*limits, self.rules.most_hands[pair]]]
        return np.flatnonzero(np.max(by_limit, axis=0) >= to_beat[pair]).tolist()

    def _solve_split_hands(self, pair: int) -> Solution:
        """The main pass has chosen for split hands too, unless they have their own strategy."""
        policy, weighed = self._policy, self.weighed
        states = scope_of(self.rules, int(SINGLES[pair])).states
        if policy.after_split:
            return _solve(weighed, policy.after_split(pair), states)
        if self._sees_pair_card and weighed.dealt[PAIRS[pair]].any():
            shoe = self.shoe.without(ONE_CARD[pair])
            without_partner = WeighedShoe(self.rules, shoe, int(SINGLES[pair]), weighed.ups)
            return _solve(without_partner, policy.priorities, states)
        return self._solution

    def _value_splits(self, to_beat: np.ndarray) -> None:
        """Value each split that is still wanted, unless it is surely below to_beat[pair, up]."""
        to_beat = np.maximum(to_beat, self._not_wanted)
        if to_beat.min() < NOT_WANTED:
            values = self._split_values(to_beat, self.rules.most_hands)
            self._not_wanted = np.where(values == values, NOT_WANTED, self._not_wanted)
            known, states = self.action_values[SPLIT], self.rules.pair_states
            known[states] = np.fmax(known[states], values)  # The one that is not NaN.

    def _value_at(self, pair: int, limit: float) -> np.ndarray:
        """value[up] of splitting `pair` to at most `limit` hands."""
        to_beat = np.full((N_RANKS, N_UPS), NOT_WANTED)
        to_beat[pair] = _out_of_scope(self.rules, self.weighed.ups)[pair]
        return self._split_values(to_beat, np.full(N_RANKS, float(limit)))[pair]

    def _split_values(self, to_beat: np.ndarray, most_hands: np.ndarray) -> np.ndarray:
        rules, shoe = self.rules, self.shoe
        values = payoff_values(rules.graph, self.weighed.weights, rules.pair_states, SPLIT)
        values[to_beat == NOT_WANTED] = NOT_VALUED
        if rules.shares_loss:  # At most one bet comes back, and only from a blackjack.
            naturals = self.weighed.weights[PAIRS, NATURAL]
            to_beat = to_beat - np.where(to_beat < NOT_WANTED, naturals, 0)
        if self._policy.after_split or self._sees_pair_card:
            for pair in np.flatnonzero(to_beat.min(axis=1) < NOT_WANTED).tolist():
                own = np.where(np.arange(N_RANKS)[:, None] == pair, to_beat, NOT_WANTED)
                add_splits(rules, shoe, self.split_choice(pair), most_hands, own, values)
        else:
            add_splits(rules, shoe, self._solution.choice, most_hands, to_beat, values)
        for pair, up in np.argwhere(values == values).tolist() if rules.shares_loss else ():
            values[pair, up] += chance_both_are_left(rules, shoe, pair, up, self.split_choice(pair))
        return values

    def _choose_again(self, states: np.ndarray) -> None:
        graph, showdowns = self.rules.graph, self.weighed.showdowns
        priorities = self._policy.priorities
        backward_pass(graph, showdowns, priorities, states.astype(np.uintp), self._solution)

    def _limits_in_doubt(self, pair: int) -> range:
        return running_out.limits_in_doubt(self.rules, self.shoe, pair)

    def _highest_limit(self, pair: int, up: int) -> int | None:
        return running_out.highest_limit(self.rules, self.shoe, pair, up, self.split_choice(pair))

    def _settle_limits(self, pair: int, ups: Sequence[int]) -> None:
        if not (ups and pair in self.rules.splittable and self._limits_in_doubt(pair)):
            return
        gets_a_turn = self.weighed.gets_a_turn(PAIRS[pair])
        values = self.action_values[SPLIT, self.rules.pair_states[pair]]
        for up in ups:
            if (pair, up) in self._checked_for_cards or not gets_a_turn[up]:
                continue
            if (limit := self._highest_limit(pair, up)) is None:
                values[up] = RUNS_OUT
            elif limit < min(self.rules.most_hands[pair], self.shoe.counts[pair]):
                self.lower_limits[pair, up] = limit
                values[up] = self._value_at(pair, limit)[up]
            self._checked_for_cards.add((pair, up))


@lru_cache(maxsize=256)
def _out_of_scope(rules: CompiledRules, ups: int) -> np.ndarray:
    """[pair, up] is WANTED where the pair splits against one of `ups`, and else NOT_WANTED."""
    in_scope = np.isin(np.arange(N_RANKS), rules.splittable)[:, None] & as_flags(np.array(ups))
    return np.where(in_scope, WANTED, NOT_WANTED)


def _solve(weighed: WeighedShoe, priorities: Priorities, states: np.ndarray) -> Solution:
    """The backward pass over `states`, with no split valued."""
    solution = Solution.blank(weighed.rules.graph, weighed.rules.n_judges)
    solution.action_values[SPLIT, weighed.rules.pair_states] = NOT_VALUED
    backward_pass(weighed.rules.graph, weighed.showdowns, priorities, states, solution)
    return solution
