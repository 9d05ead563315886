"""Blackjack Switch: two hands whose second cards may be swapped after the peek.

A hand is played knowing the other's two cards but not its draws, and unseen cards change no
expectation. So each hand is worth what it is worth alone in the shoe less the other's two cards,
and the whole game comes from the 55 such shoes. Swapping leaves the same four cards out of the
shoe, so the values of keeping and of switching have the same weight and can be compared directly.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from bjmath.engine.figures import one_hand
from bjmath.engine.graph.hands import (
    COUNTS,
    N_HANDS,
    N_RANKS,
    NO_CARDS,
    OPENINGS,
    TWO_CARDS,
    hand_of,
)
from bjmath.engine.graph.states import NATURAL
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.play.running_out import pips_that_suffice
from bjmath.engine.play.strategies import Policy
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.actions import ACTIONS, SPLIT, STAND, TIE
from bjmath.model.answers import SwitchEVs
from bjmath.model.cards import RANKS, Cards, tally
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import switch_row_of
from bjmath.model.errors import OutOfCardsError
from bjmath.model.questions.switch import SwitchQuestion

_AS_DEALT, _SWAPPED = range(2)
_OPENING_OF = np.searchsorted(OPENINGS, TWO_CARDS)
"""_OPENING_OF[rank, rank] is a position in `OPENINGS`."""
_A, _B, _C, _D = np.indices((N_RANKS,) * 4)
_FIRST, _SECOND = _OPENING_OF[_A, _B], _OPENING_OF[_C, _D]
_FIRST_SWAPPED, _SECOND_SWAPPED = _OPENING_OF[_A, _D], _OPENING_OF[_C, _B]


class TwoHands:
    """One strategy's play of every deal. Arrays are indexed [a, b, c, d, up] by the ranks of the
    hands a,b and c,d. A `chart` with points switches by them, and otherwise the values decide."""

    def __init__(
        self, rules: CompiledRules, shoe: ShoeWeights, policy: Policy, chart: Chart | None
    ) -> None:
        _require_cards_for(shoe, hands=2)
        states = np.concatenate([rules.unsplit_state[OPENINGS], rules.plain_state[OPENINGS]])
        # These are indexed [the other opening, _AS_DEALT or _SWAPPED, the hand's opening, up].
        shape = (len(OPENINGS), 2, len(OPENINGS), N_UPS)
        played, peeked, weight, n_hands = np.zeros((4, *shape))
        for other, share, values in each_other_hand(rules, shoe, policy):
            parts = _opening_parts(values, states)
            played[other], peeked[other], weight[other] = share * parts[:3].reshape(3, *shape[1:])
            n_hands[other] = parts[3].reshape(shape[1:])

        _require_cards_for(shoe, max(each.max() for each in _both_hands(n_hands)))
        keep, switch = _both_hands(played)
        if chart and chart.switch_points:
            keeps_points, switch_points = _both_hands(np.broadcast_to(_points(rules, chart), shape))
            self.switches = switch_points > keeps_points
        else:
            self.switches = switch > keep + TIE * weight[_SECOND, _AS_DEALT, _FIRST]
        both = np.where(self.switches, switch, keep) + _both_hands(peeked)[_AS_DEALT]
        self.ev_shares = both.sum(axis=(0, 1, 2, 3)) / 2
        """[up]: what the rounds with each up-card add to the EV of a unit of the two bets."""


def each_other_hand(
    rules: CompiledRules, shoe: ShoeWeights, policy: Policy
) -> Iterator[tuple[int, float, StrategyValues]]:
    """For each opening that the other hand can be: its position in `OPENINGS`, the factor that
    turns weights without its cards into weights with them, and the play of the shoe without it."""
    for other, weight in enumerate(shoe.weights(COUNTS[OPENINGS]).tolist()):
        if weight > 0:
            rest = shoe.without(COUNTS[OPENINGS[other]])
            share = weight / rest.weights(COUNTS[[NO_CARDS]])[0]
            yield other, share, StrategyValues(WeighedShoe(rules, rest), policy)


def switch_evs(
    question: SwitchQuestion, rules: CompiledRules, shoe: ShoeWeights, policy: Policy, name: str
) -> SwitchEVs:
    """The EVs of keeping and of switching one deal."""
    up = question.up - 1

    def alone(cards: Cards, other: Cards, states: np.ndarray) -> tuple[float, float]:
        """One hand's EV, and the most hands that it can come to."""
        rest, state = shoe.without(np.array(tally(other))), states[hand_of(cards)]
        values = one_hand.values_for_one_hand(rules, rest, policy, cards, up)
        values.value_splits([cards[0] - 1] if cards[0] == cards[1] else [], check_ups=[up])
        evs = one_hand.evs_in(values, state, up, after_peek=True)
        action = values.choice_in(state)[up]
        return evs[ACTIONS[action]] or 0.0, _most_hands(values)[
            hand_of(cards)
        ] if action == SPLIT else 1

    def both(first: Cards, second: Cards, states: np.ndarray) -> float:
        ev, hands = np.add(alone(first, second, states), alone(second, first, states))
        _require_cards_for(shoe, hands)
        return float(ev)

    _require_cards_for(shoe, hands=2)
    keep = both(question.first, question.second, rules.unsplit_state)
    return question.answer(keep, both(*question.switched, rules.plain_state), name)


def _opening_parts(values: StrategyValues, states: np.ndarray) -> np.ndarray:
    """[part, position in `states`, up]: the value of the rounds that pass the peek, the value of
    those that do not, their weight together, and the most hands that the hand can come to."""
    graph, weighed = values.rules.graph, values.weighed
    hands, whole = graph.hand[states], values.opening_values(states)
    peeked = graph.nets[graph.payoff[states, STAND], 1, NATURAL] * weighed.weights[hands, NATURAL]
    n_hands = np.where(values.choice()[states] == SPLIT, _most_hands(values)[hands, None], 1)
    return np.array(
        [whole - peeked, peeked, weighed.dealt[hands], n_hands * weighed.gets_a_turn(hands)]
    )


def _both_hands(one_hand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum over the two hands as dealt, and over the two hands swapped."""
    return (
        one_hand[_SECOND, _AS_DEALT, _FIRST] + one_hand[_FIRST, _AS_DEALT, _SECOND],
        one_hand[_SECOND_SWAPPED, _SWAPPED, _FIRST_SWAPPED]
        + one_hand[_FIRST_SWAPPED, _SWAPPED, _SECOND_SWAPPED],
    )


def _points(rules: CompiledRules, chart: Chart) -> np.ndarray:
    """points[_AS_DEALT or _SWAPPED, opening, up]"""
    points = np.zeros((2, len(OPENINGS), N_UPS))
    for swapped, one, other in product((_AS_DEALT, _SWAPPED), range(N_RANKS), range(N_RANKS)):
        row = switch_row_of((one + 1, other + 1), rules.rules, swapped == _SWAPPED)
        points[swapped, _OPENING_OF[one, other]] = [chart.switch_points[row, up] for up in RANKS]
    return points


def _most_hands(values: StrategyValues) -> np.ndarray:
    """[hand]: the most hands that a split of it can make, or 1 if it is no pair."""
    most = np.ones(N_HANDS)
    most[TWO_CARDS.diagonal()] = np.minimum(values.rules.most_hands, values.shoe.counts)
    return most


def _require_cards_for(shoe: ShoeWeights, hands: float) -> None:
    """The two hands draw on one shoe, so their values alone hold only if it surely lasts."""
    if shoe.least_pips < pips_that_suffice(hands):
        raise OutOfCardsError(
            f"the shoe is too small for SWITCH: a round of {hands:.0f} hands might empty a shoe "
            f"of under {pips_that_suffice(hands):.0f} pips; add cards, or allow fewer splits"
        )
