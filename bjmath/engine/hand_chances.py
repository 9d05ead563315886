"""The probabilities that a hand wins, pushes, loses and busts after each of its actions.

The expected number of hands that win is the EV of a game that pays 1 for each such hand, played
with the real game's choices. So the graph's payoffs are swapped for ones that count an event, and
the steps are summed as they are for an EV. A split needs no method of its own.

Four events are counted: a hand is played, it ends unbusted, it wins, it pushes. The rest follows.
"""

from copy import copy
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bjmath.engine import one_hand
from bjmath.engine.backward import RUNS_OUT, Solution, backward_pass
from bjmath.engine.counted.weights import weights_of
from bjmath.engine.dealer.odds import dealer_odds
from bjmath.engine.forward import forward_pass
from bjmath.engine.graph import (
    ENDS_HAND,
    LOST,
    N_ACTIONS,
    N_RESULTS,
    NATURAL,
    NO_CHANGE,
    PLACE_BET,
    PUSHED,
    start_from,
)
from bjmath.engine.hands import ACE_INDEX, TEN_INDEX, TWO_CARDS, hand_of
from bjmath.engine.resplits.other_hands import Turn
from bjmath.engine.rules.compiling import (
    BUST_TOTAL,
    CompiledRules,
    compile_views,
    for_resplit,
    view_showing,
)
from bjmath.engine.rules.histories import state_asked_about
from bjmath.engine.splits.starts import turns_of
from bjmath.engine.splits.value import prepare_turn
from bjmath.engine.strategies import policy_of
from bjmath.engine.up_cards import N_UPS
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.model.actions import ACTIONS, SPLIT, STAND, Action
from bjmath.model.answers import ActionChances, DealerOdds, HandEVs
from bjmath.model.cards import tally
from bjmath.model.chart import Chart
from bjmath.model.dealer_question import DealerQuestion
from bjmath.model.errors import OutOfCardsError
from bjmath.model.frozen import FrozenMap
from bjmath.model.hand_question import HandQuestion

_EVENTS = _PLAYED, _UNBUSTED, _WINS, _PUSHES = range(4)
_ROUNDING = 1e-14  # Some chances are differences, so one this near to 0 or 1 is just that.


def with_chances(answer: HandEVs, question: HandQuestion, chart: Chart | None) -> HandEVs:
    """The answer to `question`, with the chances of each of its actions and the dealer's totals."""
    hand = _AskedHand(question, chart)
    chances = FrozenMap((action, hand.chances(action)) for action in answer.evs)
    return replace(answer, chances=chances, dealer=hand.dealer_totals())


class _AskedHand:
    """One hand, played on as one_hand.py and suited_hand.py play it.

    counts[event] is the expected number of hands with that event, times the weight of the cards.
    """

    def __init__(self, question: HandQuestion, chart: Chart | None) -> None:
        self._question = question
        views = compile_views(question.rules, question.shoe.suits)
        self._view = view_showing(views, question.shown)
        self._policy = policy_of(views[self._view], chart)
        self._shoe = weights_of(question.shoe).without(np.array(tally(question.other_pair_cards)))
        self._rules = rules = self._rules_if_holding(*range(len(question.cards)))
        self._hand, self._up = hand_of(question.cards), one_hand.up_of(rules, question)
        self._state = state_asked_about(rules, question)
        self._after_peek = bool(rules.after_peek(self._state)[self._up])
        self._weighed = WeighedShoe(rules, self._shoe, self._hand, 1 << self._up)

        # The hand that is asked about is judged by its own values, even if it came of a split.
        graph = rules.graph._replace(judged_as=np.arange(len(rules.graph.hand), dtype=np.uint32))
        solution, states = Solution.blank(graph), self._weighed.scope.states
        solution.action_values[SPLIT, rules.pair_states] = RUNS_OUT
        backward_pass(graph, self._weighed.showdowns, self._policy.priorities, states, solution)
        self._choice = solution.choice

    def chances(self, action: Action) -> ActionChances:
        """The chances after an action that is legal and cannot run out of cards."""
        weighed, hand, up = self._weighed, self._hand, self._up
        counts = np.zeros(len(_EVENTS))
        if weighed.gets_a_turn(hand)[up]:
            counts = self._split_counts() if action == Action.SPLIT else self._counts(action)
        if self._rules.peeks and not self._after_peek:
            # Surrender is early. A blackjack then beats the hand before it can draw or split.
            counts[[_PLAYED, _UNBUSTED]] += weighed.weights[hand, NATURAL, up]
        _, unbusted, win, push = (counts / counts[_PLAYED]).tolist()
        hands = 1.0
        if action == Action.SPLIT:
            hands = float(counts[_PLAYED] / weighed.weight_at_choice(hand, self._after_peek)[up])
        lose, bust = _cleaned(1 - win - push), _cleaned(1 - unbusted)
        return ActionChances(_cleaned(win), _cleaned(push), lose, min(bust, lose), hands)

    def dealer_totals(self) -> DealerOdds | None:
        """The dealer's totals if the hand stands, or None if the dealer can run out of cards."""
        question = self._question
        asked = DealerQuestion.from_cards(
            question.rules,
            question.shoe,
            question.shown,
            question.cards + question.other_pair_cards,
            self._after_peek,
            int(self._rules.total[self._hand]),
        )
        try:
            return dealer_odds(asked, weights_of(question.shoe))
        except OutOfCardsError:
            return None

    def _counts(self, action: Action) -> np.ndarray:
        graph, up, choice = self._rules.graph, self._up, self._choice.copy()
        choice[self._state, up] = ACTIONS.index(action)
        steps = forward_pass(graph, choice, start_from(np.array([self._state])), 1 << up)
        weights = self._weighed.weights[graph.hand[steps.states], :, up] * steps.orders()[:, [up]]
        graphs = (counting.graph for counting in _counting_rules(self._rules))
        return np.array(
            [(each.gains[steps.payoffs(each), :, up] * weights).sum() for each in graphs]
        )

    def _split_counts(self) -> np.ndarray:
        question, shoe, up = self._question, self._shoe, self._up
        pair, unknown = question.cards[0] - 1, self._rules_to_split()
        values = one_hand.values_for_one_hand(unknown, shoe, self._policy, question.cards, up)
        values.value_split(pair, check_ups=(up,))
        weights, play = (
            values.weighed.weights,
            (values.split_choice(pair), values.most_hands(pair, up)),
        )

        def counts(rules: CompiledRules, turn: Turn) -> np.ndarray:
            out = np.zeros((len(_EVENTS), *values.action_values[SPLIT].shape))
            for event, counting in enumerate(_counting_rules(rules)):
                prepare_turn(counting, shoe, weights, pair, *play, turn)(1 << up, out[event])
            return out[:, rules.pair_states[pair], up]

        total = np.sum([counts(unknown, turn) for turn in turns_of(unknown, pair)], axis=0)
        # Each of the pair's cards takes its suit into one hand, where it may earn a bonus.
        for place, turn in enumerate((Turn.FIRST, Turn.SECOND) if question.typed else ()):
            total += counts(self._rules_to_split(place), turn) - counts(unknown, turn)
        return total

    def _rules_if_holding(self, *places: int) -> CompiledRules:
        """The rules for a hand that has the suits, if any were given, of the cards at `places`."""
        question = self._question
        suits = question.suits_if_holding(*places if question.typed else ())
        return compile_views(question.rules, suits)[self._view]

    def _rules_to_split(self, *places: int) -> CompiledRules:
        question = self._question
        return for_resplit(self._rules_if_holding(*places), question.splits, question.free)


@lru_cache(maxsize=16)
def _counting_rules(rules: CompiledRules) -> tuple[CompiledRules, ...]:
    """For each event, the rules with payoffs that pay 1 for it and nothing else.

    Under a peek they pay nothing against a blackjack, since no hand is then played.
    """
    graph = rules.graph
    # The rows of `pays` are NO_CHANGE, placing the bet, and then two for each real payoff: for a
    # hand that does not tie with a dealer's natural, and for one that does.
    pays = np.zeros((len(_EVENTS), 2 + 2 * len(graph.nets), N_RESULTS, N_UPS))
    pays[_PLAYED, 1] = pays[_UNBUSTED, 2:] = 1
    for mean_payoff in range(len(graph.nets)):
        row = 2 + 2 * mean_payoff
        for chance, payoff in rules.payoffs_by_suits(mean_payoff):
            net = graph.nets[payoff, 1]
            pays[_WINS, row : row + 2] += chance * (net > 0)
            # A net win of 0 need not be a push: a lost free bet costs nothing too.
            pays[_PUSHES, row : row + 2, PUSHED] += chance * (net[PUSHED] == 0)
            pays[_PUSHES, row + 1, NATURAL] += chance * (net[NATURAL] == 0)
    pays[:, :, NATURAL] *= not rules.peeks

    unbusted = rules.total[graph.hand] < BUST_TOTAL
    ends_hand = (graph.legal != 0) & (graph.leads_to == ENDS_HAND) & unbusted[:, None]
    rows = 2 + 2 * graph.payoff[:, :N_ACTIONS] + _ties_with_natural(rules)[:, None]
    payoffs = np.empty_like(graph.payoff)
    payoffs[:, :N_ACTIONS], payoffs[:, PLACE_BET] = np.where(ends_hand, rows, NO_CHANGE), 1

    def paying(after: np.ndarray) -> CompiledRules:
        nets, gains = np.stack([np.zeros_like(after), after], axis=1), after.copy()
        gains[:, :LOST] -= gains[:, LOST:]
        counting = copy(rules)
        counting.graph = graph._replace(
            payoff=payoffs, nets=nets, gains=gains, needs_dealer=np.ones(len(nets), bool)
        )
        return counting

    return tuple(map(paying, pays))


def _ties_with_natural(rules: CompiledRules) -> np.ndarray:
    """[state]: whether a net win of 0 against a dealer's natural is a tie, and not a free loss."""
    graph, ace_and_ten = rules.graph, TWO_CARDS[ACE_INDEX, TEN_INDEX]
    plain_21 = graph.payoff[rules.plain_state[ace_and_ten], STAND]
    ties = (rules.total[graph.hand] == 21) & (graph.nets[plain_21, 1, NATURAL, 0] == 0)
    ties[rules.unsplit_state[ace_and_ten]] = True
    return ties


def _cleaned(chance: float) -> float:
    return 0.0 if chance < _ROUNDING else 1.0 if chance > 1 - _ROUNDING else chance
