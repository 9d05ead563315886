"""One strategy's play of one shoe: the value of every action, the choices, and the round's EV.

The backward pass runs first, with no split valued. That fixes how split hands play, so the splits
can be valued (splits/). The pairs then choose again, with splitting among their actions.

A split keeps to the highest limit on its hands at which it cannot run out of cards. Finding that is
slow, so it is done only for a split that is asked about, or that some limit would make the choice.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from bjmath.engine import running_out
from bjmath.engine.backward import NOT_VALUED, RUNS_OUT, Priorities, Solution, backward_pass
from bjmath.engine.forward import Steps, forward_pass
from bjmath.engine.graph import NO_ACTION, PLACE_BET
from bjmath.engine.hands import N_RANKS, ONE_CARD, PAIRS, SINGLES
from bjmath.engine.splits.value import prepare_split
from bjmath.engine.strategies import Policy
from bjmath.engine.up_cards import ALL_UPS, N_UPS, as_bits, as_flags
from bjmath.engine.weighed_shoe import WeighedShoe, scope_of
from bjmath.model.actions import SPLIT
from bjmath.model.questions import too_few_cards

_SAFETY = 1e-9  # Far above rounding, so that an upper bound never settles a near tie.
_UPS = np.arange(N_UPS)


class StrategyValues:
    """Splits are valued when they are first needed, so an instance is for one thread at a time."""

    def __init__(self, weighed: WeighedShoe, policy: Policy) -> None:
        self.weighed, self.rules, self.shoe = weighed, weighed.rules, weighed.shoe
        self._policy = policy
        self._solution = _solve(weighed, policy.priorities, weighed.scope.states)
        self.action_values = self._solution.action_values
        """action_values[action, state, up], for the legal actions of unsplit hands."""
        self.lower_limits: dict[tuple[int, int], int] = {}
        """By (pair, up), the limits on hands that have been settled below the rules' own."""
        self._split_choices: dict[int, np.ndarray] = {}
        self._valued_ups = [0] * N_RANKS
        self._checked_for_cards: set[tuple[int, int]] = set()
        self._prepared: dict[int, Callable[[], int]] = {}
        self._all_prepared = self._pairs_have_chosen = False

    def ev(self) -> float:
        """The round's EV."""
        return float(self.ev_shares().sum())

    def ev_shares(self) -> np.ndarray:
        """[up]: what the rounds with each up-card add to the round's EV."""
        start = self.rules.round_start
        return (start.orders * self.opening_values(start.states)).sum(axis=0)

    def opening_values(self, states: np.ndarray) -> np.ndarray:
        """[position in `states`, up]: an unsplit two-card hand's EV, times its weight."""
        graph = self.rules.graph
        if NO_ACTION in self.choice()[states] or self.shoe.size < 4:
            raise too_few_cards("some rounds end, whatever the player does")
        bet_gains = graph.gains[graph.payoff[states, PLACE_BET]]
        bets = np.einsum("hru,hru->hu", bet_gains, self.weighed.weights[graph.hand[states]])
        return bets + self._solution.state_values[states]

    def choice(self) -> np.ndarray:
        """choice[state, up] for unsplit hands. Only the splits that might be chosen are valued."""
        if not self._pairs_have_chosen:
            self.prepare_splits()
            self._run_prepared()
            self._let_pairs_choose()
            self._pairs_have_chosen = True
        return self._solution.choice

    def choice_in(self, state: int) -> np.ndarray:
        """choice[up] in one unsplit state, whose split has been valued if it is a pair."""
        states, priorities = np.array([state], np.uintp), self._policy.priorities
        backward_pass(self.rules.graph, self.weighed.showdowns, priorities, states, self._solution)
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

    def value_split(self, pair: int, check_ups: Iterable[int] = ()) -> None:
        """Value the split of `pair`, and settle how far it can go against `check_ups`."""
        if pair in self.rules.splittable:
            self._prepare_split(pair, self.weighed.ups)
            self._run_prepared()
            self._settle_limits(pair, check_ups)

    def most_hands(self, pair: int, up: int) -> float:
        """The limit on the hands of a split that is chosen, or that `value_split` has settled."""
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

    def prepare_splits(self) -> None:
        """Do the Python that comes before the kernels of `choice`, for a caller with many shoes."""
        if not self._all_prepared:
            ups, to_beat = self._splits_that_might_be_chosen()
            all_last = self.shoe.least_pips >= running_out.pips_that_suffice(
                self.rules.most_hands.max()
            )
            for pair in self.rules.splittable:
                if all_last or not self._limits_in_doubt(pair):
                    self._prepare_split(pair, ups[pair], to_beat[pair])
                elif ups[pair]:
                    self.value_split(
                        pair, self._ups_where_it_may_win(pair, ups[pair], to_beat[pair])
                    )
            self._all_prepared = True

    def _ups_where_it_may_win(self, pair: int, ups: int, to_beat: np.ndarray) -> list[int]:
        """Those of `ups` against which the split beats to_beat[up] at any limit in doubt."""
        limits = [
            *self._limits_in_doubt(pair)[: running_out.FEW_LIMITS],
            self.rules.most_hands[pair],
        ]
        by_limit = [self._value_at(pair, limit, ups) for limit in limits]
        may_win = as_flags(np.array(ups)) & (np.max(by_limit, axis=0) >= to_beat)
        return np.flatnonzero(may_win).tolist()

    def _splits_that_might_be_chosen(self) -> tuple[list[int], np.ndarray]:
        """For each pair, the set of up-cards where no priority bars a split, and to_beat[up]."""
        states, priorities = self.rules.pair_states, self._policy.priorities
        rival, rows = self._solution.choice[states], priorities.row[states, None]
        lead = priorities.table[rows, SPLIT, _UPS] - priorities.table[rows, rival, _UPS]
        lead[rival == NO_ACTION] = 1
        to_beat = self._solution.state_values[states] - _SAFETY * self.weighed.dealt[PAIRS]
        ups = as_bits(lead >= 0) & self.weighed.ups
        return ups.tolist(), np.where(lead == 0, to_beat, -np.inf)

    def _solve_split_hands(self, pair: int) -> Solution:
        """The main pass has chosen for split hands too, unless they have their own strategy."""
        policy, weighed = self._policy, self.weighed
        states = scope_of(self.rules, int(SINGLES[pair])).states
        if policy.after_split:
            return _solve(weighed, policy.after_split(pair), states)
        sees_pair_card = policy.is_best_play and self.rules.split_sees_pair_card
        if sees_pair_card and weighed.dealt[PAIRS[pair]].any():
            shoe = self.shoe.without(ONE_CARD[pair])
            without_partner = WeighedShoe(self.rules, shoe, int(SINGLES[pair]), weighed.ups)
            return _solve(without_partner, policy.priorities, states)
        return self._solution

    def _prepare_split(self, pair: int, ups: int, to_beat: np.ndarray | None = None) -> None:
        if ups := ups & ~self._valued_ups[pair]:
            weights, choice = self.weighed.weights, self.split_choice(pair)
            most_hands = self.rules.most_hands[pair]
            value_split = prepare_split(
                self.rules, self.shoe, weights, pair, choice, most_hands, to_beat
            )
            self._prepared[pair] = partial(value_split, ups, self.action_values[SPLIT])

    def _run_prepared(self) -> None:
        for pair, value_split in self._prepared.items():
            self._valued_ups[pair] |= value_split()
        self._prepared.clear()

    def _let_pairs_choose(self) -> None:
        states, priorities = self.rules.pair_states.astype(np.uintp), self._policy.priorities
        backward_pass(self.rules.graph, self.weighed.showdowns, priorities, states, self._solution)

    def _value_at(self, pair: int, limit: float, ups: int) -> np.ndarray:
        """value[up] of splitting `pair` to at most `limit` hands, for the set `ups`."""
        out, choice = np.zeros_like(self.action_values[SPLIT]), self.split_choice(pair)
        prepare_split(self.rules, self.shoe, self.weighed.weights, pair, choice, limit)(ups, out)
        return out[self.rules.pair_states[pair]]

    def _limits_in_doubt(self, pair: int) -> range:
        return running_out.limits_in_doubt(self.rules, self.shoe, pair)

    def _highest_limit(self, pair: int, up: int) -> int | None:
        return running_out.highest_limit(self.rules, self.shoe, pair, up, self.split_choice(pair))

    def _settle_limits(self, pair: int, ups: Iterable[int]) -> None:
        if not self._limits_in_doubt(pair):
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
                values[up] = self._value_at(pair, limit, 1 << up)[up]
            self._checked_for_cards.add((pair, up))


def _solve(weighed: WeighedShoe, priorities: Priorities, states: np.ndarray) -> Solution:
    """The backward pass over `states`, with no split valued."""
    solution = Solution.blank(weighed.rules.graph)
    solution.action_values[SPLIT, weighed.rules.pair_states] = NOT_VALUED
    backward_pass(weighed.rules.graph, weighed.showdowns, priorities, states, solution)
    return solution
