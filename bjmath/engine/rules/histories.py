"""From what a player knows of a hand, such as that it was split and doubled, to its state."""

from itertools import compress

import numpy as np

from bjmath.engine.graph.hands import N_RANKS, PAIRS, hand_of
from bjmath.engine.graph.states import NO_STATE
from bjmath.engine.rules.compiling import CompiledRules, compile_views, locate
from bjmath.engine.rules.player import situations_after_split
from bjmath.engine.rules.situations import Origin
from bjmath.model.actions import ACTIONS, DOUBLE, SPLIT, Action
from bjmath.model.questions.hand import HandQuestion


def state_asked_about(rules: CompiledRules, question: HandQuestion) -> int:
    """The state of the question's hand. A history that the rules do not allow is refused."""
    graph, cards = rules.graph, question.cards
    undoubled = rules.plain_state if question.is_swapped else rules.unsplit_state
    if question.splits:
        if cards[0] - 1 not in rules.splittable:
            raise question.cannot_occur()
        undoubled = rules.split_state[cards[0] - 1, int(question.free)]
    before_doubles = len(cards) - question.doubled
    state = undoubled[hand_of(cards[:before_doubles])]
    for held in range(before_doubles + 1, len(cards) + 1):
        if state == NO_STATE or not graph.legal[state, DOUBLE]:
            raise question.cannot_occur()
        state = graph.state_of[graph.leads_to[state, DOUBLE], hand_of(cards[:held])]
    if state == NO_STATE:
        raise question.cannot_occur()
    return int(state)


def legal_actions(question: HandQuestion) -> tuple[Action, ...]:
    """What the rules let the question's hand do."""
    views = compile_views(question.rules)
    view, up = locate(views, question.known)
    rules, pair = views[view], question.cards[0] - 1
    legal = rules.is_legal(state_asked_about(rules, question))[:, up]
    if question.splits and hand_of(question.cards) == PAIRS[pair]:
        legal[SPLIT] = question.splits + 1 < rules.most_hands[pair]
    return tuple(compress(ACTIONS, legal))


def states_with_choices(rules: CompiledRules) -> np.ndarray:
    """state[0 if unsplit or 1 + the pair, began free, doubles, hand], or NO_STATE.

    An axis is no longer than the game needs: past its end a hand can only stand.
    """
    game = rules.rules
    origins = [situations_after_split(game, pair)[0].origin for pair in range(N_RANKS)]
    doubles = range(1 + game.redoubles + game.rescue)
    states = np.array(
        [
            [
                [rules.states_by_history(origin, began_free, times) for times in doubles]
                for began_free in (False, True)[: 1 + game.free_split]
            ]
            for origin in (Origin.UNSPLIT, *origins)
        ]
    )
    states[0, 0, 0] = rules.unsplit_state
    return states
