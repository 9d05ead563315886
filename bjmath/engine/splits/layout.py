"""The tables from which gains.py values splits. No shoe changes them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.hands import hands_by_outcome
from bjmath.engine.graph.hands import (
    AFTER_DRAW,
    COUNTS,
    N_HANDS,
    N_RANKS,
    ONE_CARD,
    OVER_21,
    TWO_CARDS,
    distinct_rows,
    place_values,
)
from bjmath.engine.graph.states import N_ACTIONS, NO_STATE, PLACE_BET
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.dealer import FIRST_FINISH, DealerRule
from bjmath.engine.shoes.weights import SplitClasses, grouping
from bjmath.model.actions import STAND
from bjmath.runtime.vectors import LANES

NO_PAY = NO_CLASS = 0
"""The first row of each of those tables is all zeros."""
_LOW_RANKS = 3


class Steps(NamedTuple):
    """What a split hand gains by each action, for each of the dealer's outcomes.

    A *step* is a state and an action other than standing, and a *pay* has an amount in each column.
    """

    of_action: np.ndarray
    """of_action[state, action] is a step."""
    second_card: np.ndarray
    """second_card[pair, 0 for the first hand or 1 for a new one] is the step that begins a hand."""
    situation: np.ndarray
    """The situation that it draws into."""
    pay: np.ndarray
    """pay[step] is that of the action, less that of standing."""
    pair_pay: np.ndarray
    """pair_pay[step, rank] is that of standing after a card of that rank."""
    draw: np.ndarray
    """draw[step, group] is a row of `after_card`."""
    after_card: np.ndarray
    """after_card[draw, rank] is as `pair_pay`, but NO_PAY outside one group."""
    held_pays: np.ndarray
    """held_pays[step, group] is the sum of those over the hand's own cards."""
    amounts: np.ndarray
    """amounts[column, pay], where a later outcome has only what it adds to the first."""
    column: np.ndarray
    """column[up, outcome]. Only what a natural takes can differ between up-cards."""


class Chunks(NamedTuple):
    """The dealer's hands, sixteen with one outcome at a time, and a hand in each lane."""

    first: np.ndarray
    """An up-card has the chunks from first[up] up to first[up + 1]."""
    first_loss: np.ndarray
    """From first_loss[up] on, a chunk can only lower a split's value."""
    outcome: np.ndarray
    cards: np.ndarray
    """cards[chunk, rank, lane]"""
    orders: np.ndarray
    """orders[chunk, lane]"""
    halves: np.ndarray
    """halves[half, rank] are the distinct sets of low cards, and of high cards, in those hands."""
    half_of: np.ndarray
    """half_of[chunk, 0 for the low cards or 1 for the high, lane]"""


class Classes(NamedTuple):
    """Where to find the factor for a split hand together with one of the dealer's.

    A class is here the cards in each group of ranks, and then the cards of the pair's rank.
    """

    groups: np.ndarray
    """groups[rank]"""
    of_hand: np.ndarray
    """of_hand[pair, hand] is the hand's class."""
    after_card: np.ndarray
    """after_card[hand's class, group] has one more card of another rank than the pair's, and the
    last column one more of the pair's. Where no hand has that class, it is NO_CLASS."""
    dealers_against: np.ndarray
    """dealers_against[pair, up] lists the classes of the dealer's hands from that up-card."""
    n_dealers: np.ndarray
    """n_dealers[pair, up] is the length of that list."""
    of_dealer: np.ndarray
    """of_dealer[pair, chunk, lane] is a place in it."""
    place: np.ndarray
    """place[hand's class, dealer's class] is a position among `SplitLayout.joint_classes`."""


class SplitLayout(NamedTuple):
    """All that is needed to split some pairs, in one game and one kind of shoe."""

    steps: Steps
    chunks: Chunks
    classes: Classes
    joint_classes: SplitClasses
    """The classes whose factors the shoe has to give. The first stands for no cards at all."""


@lru_cache(maxsize=128)
def split_layout(
    rules: CompiledRules, groups: tuple[int, ...], pairs: tuple[int, ...]
) -> SplitLayout:
    """The layout for these pairs, from shoes whose ranks fall into these groups."""
    steps = _steps(rules, groups)
    most = steps.amounts[:, steps.after_card].max(axis=(1, 2))[steps.column]
    may_gain = tuple(map(bool, most.max(axis=0) > 0))
    return SplitLayout(steps, *_dealers_side(rules.dealer, may_gain, groups, pairs))


@lru_cache(maxsize=64)
def _steps(rules: CompiledRules, groups: tuple[int, ...]) -> Steps:
    graph = rules.graph
    column, amounts = _amounts(rules)
    total, n_totals = rules.total[graph.hand], amounts.shape[1]
    amounts = amounts.reshape(-1, amounts.shape[2])
    pays = n_totals * graph.payoff.astype(int) + total[:, None]
    stands = np.append(pays[:, STAND], NO_PAY)  # The last is for NO_STATE.

    # The first steps are those that begin hands, which place a bet as well.
    firsts = rules.split_state[np.arange(N_RANKS)[:, None], :, TWO_CARDS].swapaxes(1, 2)
    firsts = firsts.reshape(-1, N_RANKS)
    is_split = np.arange(len(graph.hand)) >= rules.n_judges
    states, actions = np.nonzero(
        (graph.legal > 0) & is_split[:, None] & (np.arange(N_ACTIONS) != STAND)
    )
    hands, situations = graph.hand[states], graph.leads_to[states, actions, None]
    draws = (situations >= 0) & (AFTER_DRAW[hands] != OVER_21)
    drawn = np.where(draws, graph.state_of[situations, AFTER_DRAW[hands]], NO_STATE)
    held = np.concatenate([ONE_CARD.repeat(2, axis=0), COUNTS[hands]])

    pay_of = _PayTable(amounts.shape[1])
    starting = pay_of(amounts[stands[firsts]] + amounts[pays[firsts, PLACE_BET]])
    pair_pay = np.concatenate([starting, pay_of(amounts)[stands[drawn]]])
    own_pay = pay_of(amounts[pays[states, actions]] - amounts[stands[states]])
    in_group = pair_pay[:, None] * grouping(groups).T.astype(np.uint32)
    after_card, draw = _numbered(np.pad(in_group.reshape(-1, N_RANKS), ((1, 0), (0, 0))))
    by_card = held[..., None] * pay_of.amounts[pair_pay]
    held_pays = pay_of(grouping(groups).T @ by_card)

    of_action = np.zeros(graph.legal.shape, np.uint32)
    of_action[states, actions] = len(firsts) + np.arange(len(states))
    return Steps(
        of_action,
        np.arange(len(firsts), dtype=np.uint32).reshape(N_RANKS, 2),
        rules.split_situation,
        np.pad(own_pay, (len(firsts), 0)),
        pair_pay,
        draw[1:].reshape(len(held), -1),
        after_card,
        held_pays,
        pay_of.amounts.T.copy(),
        column,
    )


def _amounts(rules: CompiledRules) -> tuple[np.ndarray, np.ndarray]:
    """`Steps.column`, and amount[payoff, player's total, column]."""
    by_up = np.einsum("pru,tor->uopt", rules.graph.gains, rules.verdict_coefficients)
    columns, column = _numbered(by_up.reshape(N_UPS * by_up.shape[1], -1))
    return column.reshape(N_UPS, -1), columns.T.reshape(*by_up.shape[2:], -1).copy()


class _PayTable:
    """Numbers the distinct rows of amounts, with NO_PAY first."""

    def __init__(self, n_columns: int) -> None:
        self.amounts = np.zeros((1, n_columns))

    def __call__(self, amounts: np.ndarray) -> np.ndarray:
        """pay[...] for amounts[..., column]."""
        known, rows = len(self.amounts), amounts.reshape(-1, amounts.shape[-1])
        self.amounts, pays = _numbered(np.concatenate([self.amounts, rows]))
        return pays[known:].reshape(amounts.shape[:-1])


def _numbered(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows in the order in which they first come, and each row's place among them."""
    rows = np.ascontiguousarray(rows + 0)  # Adding 0 makes minus zero plain zero.
    as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
    _, firsts, place = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[np.sort(firsts)], np.argsort(np.argsort(firsts)).astype(np.uint32)[place]


@lru_cache(maxsize=128)
def _dealers_side(
    rule: DealerRule, may_gain: tuple[bool, ...], groups: tuple[int, ...], pairs: tuple[int, ...]
) -> tuple[Chunks, Classes, SplitClasses]:
    chunks = _chunks(rule, may_gain)
    dealers = chunks.cards.swapaxes(1, 2).reshape(-1, N_RANKS)
    of_hand = np.zeros((N_RANKS, N_HANDS), np.uint16)
    of_dealer = np.zeros((N_RANKS, len(dealers)), np.int32)
    n_groups = max(groups) + 1
    after_card, places = [np.zeros((1, n_groups + 1), int)], [np.zeros((1, 1), int)]
    joint = [np.zeros((1, n_groups + 1), np.int16)]
    for pair in pairs:
        to_class = np.column_stack([grouping(groups), ONE_CARD[pair]])
        hands = np.flatnonzero(COUNTS[:, pair])
        own, class_of = distinct_rows(COUNTS[hands] @ to_class)
        theirs, of_dealer[pair] = distinct_rows(dealers @ to_class)
        of_hand[pair, hands] = sum(map(len, after_card)) + class_of

        drawn = AFTER_DRAW[hands]
        hand, rank = np.nonzero(drawn != OVER_21)
        after = np.full((len(own), n_groups + 1), NO_CLASS)
        column = np.where(rank == pair, n_groups, np.array(groups)[rank])
        after[class_of[hand], column] = of_hand[pair, drawn[hand, rank]]
        after_card.append(after)

        together, place = _sums_of(own, theirs)
        places.append(sum(map(len, joint)) + place)
        joint.append(together)
    widest = max(each.shape[1] for each in places)
    place = np.concatenate([np.pad(each, ((0, 0), (0, widest - each.shape[1]))) for each in places])
    classes = Classes(
        np.array(groups, np.uint8),
        of_hand,
        np.concatenate(after_card).astype(np.uint16),
        *_by_up_card(of_dealer, LANES * chunks.first),
        place.astype(np.uint32),
    )
    pair_of_class = np.repeat([pairs[0], *pairs], list(map(len, joint)))
    return chunks, classes, SplitClasses(np.concatenate(joint), pair_of_class)


def _by_up_card(
    classes: np.ndarray, first: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three arrays of `Classes`, from classes[pair, hand] where an up-card's begin at first[up]."""
    listed = np.zeros((N_RANKS, N_UPS, classes.max() + 1), np.uint32)
    lengths, places = np.zeros((N_RANKS, N_UPS), int), np.zeros_like(classes)
    for pair, up in np.ndindex(lengths.shape):
        own = pair, slice(first[up], first[up + 1])
        distinct, places[own] = np.unique(classes[own], return_inverse=True)
        listed[pair, up, : len(distinct)], lengths[pair, up] = distinct, len(distinct)
    return listed[..., : lengths.max()].copy(), lengths, places.reshape(N_RANKS, -1, LANES)


def _sums_of(own: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct sums of a row of each, and place[own row, their row] among those."""
    largest = own.max(axis=0) + theirs.max(axis=0)
    digits = place_values(largest)
    codes, place = np.unique(np.add.outer(own @ digits, theirs @ digits), return_inverse=True)
    sums = codes[:, None] // digits % (largest + 1)
    return sums.astype(np.int16), place.reshape(len(own), len(theirs))


@lru_cache(maxsize=32)
def _chunks(rule: DealerRule, may_gain: tuple[bool, ...]) -> Chunks:
    """The chunks that may add to a value come first, and then the others from the likeliest."""
    cards, orders, outcomes, ups, chances = [], [], [], [], []
    for outcome, hands in enumerate(hands_by_outcome(rule)):
        in_one_deck = (np.where(np.arange(N_RANKS) < 9, 1 / 13, 4 / 13) ** hands.counts).prod(
            axis=1
        )
        for up in range(N_UPS):
            chance = hands.orders[:, up] * in_one_deck
            likeliest = np.argsort(-chance, kind="stable")[: np.count_nonzero(chance)]
            # The last chunk is filled up with a hand that is dealt in no orders.
            spare = 0, -len(likeliest) % LANES
            cards.append(np.pad(hands.counts[likeliest], (spare, (0, 0))))
            orders.append(np.pad(hands.orders[likeliest, up], spare))
            chances.append(np.pad(chance[likeliest], spare))
            outcomes += [outcome] * (len(orders[-1]) // LANES)
            ups += [up] * (len(orders[-1]) // LANES)
    outcome_of = np.array(outcomes)
    only_loses = (outcome_of >= FIRST_FINISH) & ~np.array(may_gain)[outcome_of]
    order = np.lexsort([-np.concatenate(chances).reshape(-1, LANES).sum(axis=1), only_loses, ups])
    first = np.searchsorted(np.array(ups)[order], np.arange(N_UPS + 1))
    counts = np.concatenate(cards).reshape(-1, LANES, N_RANKS)[order]
    is_low = np.arange(N_RANKS) < _LOW_RANKS
    halves, half_of = distinct_rows(
        np.stack([counts * is_low, counts * ~is_low], 1).reshape(-1, N_RANKS)
    )
    return Chunks(
        first,
        first[:-1] + np.bincount(ups, ~only_loses, N_UPS).astype(int),
        outcome_of[order],
        counts.swapaxes(1, 2).copy(),
        np.concatenate(orders).reshape(-1, LANES)[order],
        halves,
        half_of.reshape(-1, 2, LANES).astype(np.int32),
    )
