"""Whether some order of the cards can empty the shoe before the round ends.

The engine takes the dealer's busts as what the other outcomes leave, and a split's factors ignore
the other hands' hits. Both hold only if the cards last. A bound on the shoe's pips clears ordinary
shoes at once, and below that bound the question is answered exactly.
"""

from bisect import bisect_left
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.dealer.blocks import Wanted
from bjmath.engine.dealer.hands import hands_past_peek, unfinished_hands
from bjmath.engine.dealer.plans import plan_for_all_hands
from bjmath.engine.dealer.verdicts import VERDICTS_AT_ONCE, Verdicts
from bjmath.engine.dealer.weights import ShoeArrays, weigh_hands
from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import (
    AFTER_DRAW,
    COUNTS,
    N_HANDS,
    N_RANKS,
    ONE_CARD,
    OVER_21,
    RANK_PIPS,
)
from bjmath.engine.graph.states import ENDS_HAND, NO_ACTION, PLACE_BET
from bjmath.engine.graph.up_cards import N_UPS, as_bits
from bjmath.engine.resplits.factors import PAIRED
from bjmath.engine.resplits.other_hands import Which
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.dealer import ANY_TARGET
from bjmath.engine.rules.showdown import BUST_TOTAL
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.splits.starts import split_starts
from bjmath.model.errors import InputError
from bjmath.model.rules import MOST_SPLITS

_MOST_HAND_PIPS = 31
_MOST_DRAWING_DEALER_PIPS = 21
FEW_LIMITS = 12
"""Past so many limits on a split, a higher one is taken only to go on as the last ones did."""
_SHORT_PART = 3  # cards
_MOST_SEARCH_NODES = 2_000
_INFEASIBLE = 2  # A status of scipy's `milp`.


def pips_that_suffice(hands: Any) -> Any:
    """A shoe with this many pips outlasts any round with so many hands."""
    return hands * _MOST_HAND_PIPS + _MOST_DRAWING_DEALER_PIPS + 1


def dealer_runs_out(rules: CompiledRules, shoe: ShoeWeights, wanted: Wanted) -> np.ndarray:
    """For each hand, the set of up-cards from which the dealer can use every card and want more."""
    if not any(len(hands.counts) for hands in unfinished_hands(rules.dealer)):
        return np.zeros(N_HANDS, np.int64)  # In this view the dealer stands on the exposed cards.
    plan = plan_for_all_hands(rules.dealer, shoe.groups, unfinished=True)
    classes = plan.classes[:, :-1]
    uses_every_card = shoe.class_factors(classes) * (classes.sum(axis=1) == shoe.size)
    targets, totals = (
        np.array(rules.dealer.targets)[:, None],
        np.arange(BUST_TOTAL + 1)[:, None, None],
    )
    plays_against = 1.0 * ((targets == ANY_TARGET) | (targets == totals))
    chance = np.zeros((N_HANDS, VERDICTS_AT_ONCE, N_UPS))
    verdicts = Verdicts.of(rules.total, plays_against)
    weigh_hands(plan.showdown, ShoeArrays.of(shoe, uses_every_card), verdicts, wanted, chance)
    return as_bits(chance[:, 0] > 0)


class _Role(NamedTuple):
    """What one part of an unfinished round is. Each field is 1 or 0, and is summed over parts."""

    hands: int = 0
    """It is one of the player's hands."""
    live: int = 0
    """It is finished, and the dealer must play against it."""
    paired: int = 0
    wanting: int = 0
    """It needs another card: its second, or a draw."""
    drawing: int = 0
    """It has two cards or more, and draws."""
    dealers: int = 0
    """It is the dealer's hand."""
    dealer_drawing: int = 0
    first: int = 0
    later: int = 0
    """Where the first hand's bet differs from the later ones', which this is, once it is begun."""


def limits_in_doubt(rules: CompiledRules, shoe: ShoeWeights, pair: int) -> range:
    """The limits on a split's hands, from the lowest, of which one is the highest that lasts.

    There are none if the shoe has pips enough for the rules' own limit. They end at that, or at the
    number of pair cards, or at the highest limit that rules can name.
    """
    most_hands = min(rules.most_hands[pair], shoe.counts[pair])
    if shoe.least_pips >= pips_that_suffice(most_hands):
        return range(0)
    sure = (int(shoe.least_pips) - pips_that_suffice(0)) // _MOST_HAND_PIPS
    highest = int(min(most_hands, MOST_SPLITS + 1))
    return range(max(min(sure, highest), 2), highest + 1)


def highest_limit(
    rules: CompiledRules, shoe: ShoeWeights, pair: int, up: int, choice: np.ndarray
) -> int | None:
    """The highest of the `limits_in_doubt` at which the split cannot run out, if there is one."""
    limits = limits_in_doubt(rules, shoe, pair)
    runs_out = partial(_split_runs_out, rules, shoe, pair, up, choice)
    # A few limits are tried one by one, since two hands can need fewer cards than the pair did.
    if len(limits) > FEW_LIMITS and runs_out(limits[-1]):
        limits = limits[: bisect_left(limits, True, key=runs_out)]
    return next((limit for limit in reversed(limits) if not runs_out(limit)), None)


def _split_runs_out(
    rules: CompiledRules, shoe: ShoeWeights, pair: int, up: int, choice: np.ndarray, limit: int
) -> bool:
    """Whether splitting to `limit` hands can run out of cards, if they play choice[state, up].

    It can if the whole shoe can be shared out among the dealer and hands as the strategy leaves
    them, with one of them still wanting a card. That is a small integer program.
    """
    graph = rules.graph
    if shoe.least_pips >= pips_that_suffice(limit):
        return False

    dealers_first_two = hands_past_peek(rules.dealer, up, rules.peeks[up])[0]
    parts = [
        (dealers_first_two, _Role(dealers=1)),
        (unfinished_hands(rules.dealer)[0].showing(up)[0], _Role(dealers=1, dealer_drawing=1)),
        (ONE_CARD[[pair]], _Role(hands=1, wanting=1)),
    ]
    for (kind, which), start in split_starts(rules, pair).items():
        paired = int(kind == PAIRED)
        hand = _Role(
            1, paired=paired, first=int(which is Which.FIRST), later=int(which is Which.LATER)
        )
        states, actions, *_ = forward_pass(graph, choice, start, 1 << up)
        other_hands = (limit - 1 if paired else 1) * ONE_CARD[pair].astype(int)
        stuck = COUNTS[graph.hand[states[actions == NO_ACTION]]] + other_hands
        if np.all(stuck[:, None] + dealers_first_two <= shoe.counts, axis=2).any():
            return True

        acts = ~np.isin(actions, (NO_ACTION, PLACE_BET))
        taken, hands = (states[acts], actions[acts]), graph.hand[states[acts]]
        ends, live = graph.leads_to[taken] == ENDS_HAND, graph.needs_dealer[graph.payoff[taken]]
        busting, last_card = np.nonzero(~ends[:, None] & (AFTER_DRAW[hands] == OVER_21))
        parts += [
            (COUNTS[hands[ends & live]], hand._replace(live=1)),
            (COUNTS[hands[ends & ~live]], hand),
            (COUNTS[hands[busting]] + ONE_CARD[last_card], hand),
            (COUNTS[hands[~ends]], hand._replace(wanting=1, drawing=1)),
        ]
    rows = np.concatenate(
        [np.column_stack([cards, np.tile(role, (len(cards), 1))]) for cards, role in parts]
    )
    rows = np.unique(rows[np.all(rows[:, :N_RANKS] <= shoe.counts, axis=1)], axis=0)
    return _can_share_out(shoe, rows.astype(np.int8).tobytes(), limit)


@lru_cache(maxsize=256)  # Finding a chart asks the same again for each strategy that it tries.
def _can_share_out(shoe: ShoeWeights, parts: bytes, most_hands: float) -> bool:
    """Each part is its counts and then its `_Role`, and may be used any number of times."""
    columns = np.frombuffer(parts, np.int8).reshape(-1, N_RANKS + len(_Role())).T.astype(int)
    cards, role = columns[:N_RANKS], _Role(*columns[N_RANKS:])
    pips = RANK_PIPS @ cards
    most_pips = most_hands * (pips * role.hands).max(initial=0)
    if shoe.least_pips > most_pips + (pips * role.dealers).max(initial=0):
        return False

    from scipy.optimize import LinearConstraint

    def constraint(row: object, least: object, most: object, at_limit: float = 0) -> object:
        rows = np.atleast_2d(np.asarray(row))
        return LinearConstraint(np.column_stack([rows, np.full(len(rows), at_limit)]), least, most)

    whole, amounts = shoe.whole_shoe_equations()
    wanting, dealer_drawing = np.asarray(role.wanting), np.asarray(role.dealer_drawing)
    constraints = [
        constraint(cards, 0, shoe.counts),
        constraint(whole @ cards, amounts, amounts),
        constraint(role.dealers, 1, 1),
        constraint(role.hands, 2, most_hands),
        constraint(role.drawing, 0, 1),
        # Either a hand wants a card, or none does and the dealer draws against a live one.
        constraint(wanting + dealer_drawing, 1, np.inf),
        constraint(wanting + most_hands * dealer_drawing, 0, most_hands),
        constraint(role.live - dealer_drawing, 0, np.inf),
        # There is one first hand, and no later one is begun until it is finished.
        constraint(role.first, 0, 1),
        constraint(role.later - most_hands * role.first * (1 - wanting), -np.inf, 0),
        # The last variable is 1 if the limit of hands is reached; only then can a pair stay whole.
        constraint(role.hands, 0, np.inf, at_limit=-most_hands),
        constraint(role.paired, -np.inf, 0, at_limit=-most_hands),
    ]
    is_short = np.append(cards.sum(axis=0) <= _SHORT_PART, True)
    return _has_whole_solution(constraints, is_short)


def _has_whole_solution(constraints: list[Any], is_short: np.ndarray) -> bool:
    """Whether whole numbers of the parts meet the constraints. is_short[part] guides the search."""
    from scipy.optimize import LinearConstraint, milp

    rows, least, most = (
        np.concatenate([getattr(each, name) for each in constraints]) for name in ("A", "lb", "ub")
    )

    def solve(parts: np.ndarray, floor: np.ndarray, **options: Any) -> Any:
        constraint = LinearConstraint(rows[:, parts], least, most)
        bounds = floor[parts], np.inf
        return milp(np.zeros(parts.sum()), constraints=constraint, bounds=bounds, **options)

    every_part, none = np.ones_like(is_short), np.zeros(len(is_short))
    fractional = solve(every_part, none)
    if not fractional.success:
        return False
    # Whole numbers are found far sooner among a few parts, and beside the fractional solution.
    nearby = np.maximum(np.floor(fractional.x) - 3, 0)
    few = is_short | (fractional.x > 0)
    for parts, floor in ((few, nearby), (few, none), (every_part, none)):
        found = solve(parts, floor, integrality=1, options={"node_limit": _MOST_SEARCH_NODES})
        if found.success:
            return True
    if found.status != _INFEASIBLE:
        raise InputError(
            "it would take too long to find out whether a split can empty this shoe: "
            "set a lower limit on splits"
        )
    return False
