"""The rules as the arrays in which a round looks everything up.

`rule_meanings` fills them, and defines the terms beside these:

    hand, dealer   a state from `hand_states`
    rank, up       a card's pips less one
    situation      the number of a `Situation`; ending, likewise, that of an `Ending`
    case           what the player knows of the dealer's cards, as `RuleTables.case` numbers it

An amount is a number of equal parts of a bet, so small that every pay is a whole number of them.
So two rounds that win the same give the same float, whatever the order of their hands.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from itertools import product
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import ACTIONS, DOUBLE, SURRENDER
from bjmath.model.cards import ACE, TEN, Cards, Known, hand_total
from bjmath.model.rules import Rules
from bjmath.runtime.jit import inline
from bjmath.runtime.llvm_hints import either
from bjmath.simulation.kernels import rule_meanings as meanings
from bjmath.simulation.kernels.hand_states import (
    RANK_COLUMNS,
    cards_of_states,
    dealer_hand,
    dealer_state,
    hand_transitions,
)
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_BLACKJACK,
    DEALER_ENDINGS,
    DEALER_NOT_NEEDED,
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    MIXED_SUITS,
    NOT_SPLIT,
    PLAIN_ENDINGS,
    SWAPPED,
    Ending,
    Situation,
)

ACE_RANK = ACE - 1
ORIGINS = SWAPPED + 1
_PIPS = range(ACE, TEN + 1)
_MOST_PARTS = 2**32  # Past this, amounts would not be exact in a float anyway.


class RuleTables(NamedTuple):
    """One game's rules, in the form that kernels read."""

    hand_after: np.ndarray
    """[hand, rank]: the hand once it has drawn that card."""
    case: np.ndarray
    """[up, rank of the dealer's second card]: a place in `known_in(rules)`."""
    peeks: np.ndarray
    """[up]: whether a blackjack ends the round before the players act."""
    legal: np.ndarray
    """[situation, hand, up]: the set of legal actions, if the limit on splits is not reached."""
    actions: np.ndarray
    """The positions in ACTIONS of those that the game has."""
    most_hands: np.ndarray
    """[origin, case]: how many hands a box may split into."""
    pair_card: np.ndarray
    """[hand]: the origin of the hands that splitting this one makes."""
    begins_in: np.ndarray
    """[origin, 1 for a new hand of a split and else 0]: the situation that a hand begins in."""
    after_double: np.ndarray
    """[situation, hand]: the situation once the hand has doubled."""
    hand_ending: np.ndarray
    """[situation, suit, hand]: the ending of a hand that is played out."""
    surrender_ending: np.ndarray
    """[hand, up]: the ending of an unsplit hand that surrenders, or 0 if it may not."""
    kind_of_ending: np.ndarray
    """[ending]: one of the first PLAIN_ENDINGS, which it is like but for its pay."""
    total_to_beat: np.ndarray
    """[ending]: the total that the dealer plays against, or 0 if the hand needs no dealer."""
    dealer_after: np.ndarray
    """[dealer, rank]: the dealer's hand once it has drawn that card."""
    dealer_draws: np.ndarray
    """[total to beat, dealer]: whether the dealer draws."""
    dealer_after_or_stands: np.ndarray
    """[total to beat, dealer, rank]: as `dealer_after`, but a hand that stands is unchanged."""
    dealer_ending: np.ndarray
    """[dealer]: the ending of a dealer who stands."""
    amounts: np.ndarray
    """[settlement]: what a hand wins. `settlement_of` gives the index."""
    net_wins: np.ndarray
    """[settlement]: the same in bets."""
    shares_loss: np.ndarray
    """[settlement]: whether, of a box's hands that have this flag, only one pays its amount."""
    parts_of_a_bet: float
    dealer_chases_player: bool
    has_hole_card: bool
    """Whether the dealer's second card is dealt before the players act."""
    hides_hole_card: bool
    plays_on: int
    """The set that holds DOUBLE if a doubled hand can have a choice, and is otherwise empty."""
    offers_insurance: bool


@inline
def includes(actions: Any, action: Any) -> bool:
    """Whether a set of actions holds this action."""
    return actions >> action & 1 == 1


@inline
def dealer_ending_against(rules: RuleTables, dealer: Any, to_beat: Any) -> Any:
    """The dealer's ending. A blackjack shows even when no hand is left to beat."""
    ending = rules.dealer_ending[dealer]
    return either((to_beat > 0) | (ending >= DEALER_BLACKJACK), ending, DEALER_NOT_NEEDED)


@inline
def settlement_of(rules: RuleTables, finished: Any, dealer_ending: Any) -> Any:
    """One number for a finished hand's situation and ending, and the dealer's ending."""
    # With the dealer's ending first, the common settlements lie in few lines of the cache.
    situations, endings = np.uint64(len(rules.after_double)), np.uint64(len(rules.kind_of_ending))
    return (dealer_ending * situations + finished.situation) * endings + finished.ending


@inline
def insurance_won(dealer_ending: Any) -> float:
    """What a seat's insurance wins, in original bets."""
    return INSURANCE_STAKE * (INSURANCE_PAYS if dealer_ending == DEALER_BLACKJACK else -1)


@cache
def known_in(rules: Rules) -> list[Known]:
    """Each thing that a player can know of the dealer's cards."""
    return list(dict.fromkeys(meanings.known(rules, *two) for two in product(_PIPS, _PIPS)))


@lru_cache(maxsize=16)
def situations_in(rules: Rules) -> list[Situation]:
    """Every situation of a game, with that of a hand as it is dealt first."""
    found = [meanings.beginning(rules, *each) for each in product(range(ORIGINS), (False, True))]
    found = list(dict.fromkeys(found))
    for situation in found:
        if situation.doubles < meanings.most_doubles(rules):
            doubled = (
                meanings.doubled(rules, situation, free) for free in meanings.kinds_of_double(rules)
            )
            found += [each for each in doubled if each not in found]
    return found


@lru_cache(maxsize=16)
def rule_tables_for(rules: Rules) -> RuleTables:
    """The tables of these rules. They are cached, so do not write to them."""
    situations, known = situations_in(rules), known_in(rules)
    hands, example_of = _hands_that_differ(rules)
    sizes = np.array([len(cards) for cards in cards_of_states()])
    surrenders = np.array([_by_up(meanings.surrender_ending, rules, n) for n in range(23)])[sizes]
    legal = np.array(
        [[meanings.legal_actions(rules, cards, s) for cards in hands] for s in situations]
    )
    legal = legal.astype(np.uint8)[:, example_of, None]
    legal = np.where(surrenders, legal, legal & (0xFF ^ 1 << SURRENDER))

    endings = {Ending(kind): kind for kind in range(PLAIN_ENDINGS)}
    hand_ending = np.zeros((len(situations), len(hands), MIXED_SUITS + 1), np.uint16)
    for (number, situation), (at, cards) in product(enumerate(situations), enumerate(hands)):
        by_suit = meanings.endings_by_suit(rules, cards, situation)
        hand_ending[number, at] = [endings.setdefault(each, len(endings)) for each in by_suit]

    settled = list(product(range(DEALER_ENDINGS), situations, endings))
    wins = [
        meanings.net_win(rules, situation, ending, dealer) for dealer, situation, ending in settled
    ]
    parts = lcm(*{win.denominator for win in wins})
    parts = parts if parts <= _MOST_PARTS else 1
    amounts, origins = np.array([float(win * parts) for win in wins]), range(ORIGINS)
    return RuleTables(
        hand_transitions(),
        np.array(
            [
                _by_up(lambda up, second: known.index(meanings.known(rules, up, second)), up)
                for up in _PIPS
            ]
        ),
        _by_up(meanings.peeks, rules),
        legal,
        np.array(list(map(ACTIONS.index, rules.actions))),
        np.array([[meanings.most_hands(rules, origin)] * len(known) for origin in origins]),
        np.array(
            [cards[0] if len(cards) == 2 else NOT_SPLIT for cards in cards_of_states()], np.uint8
        ),
        np.array(
            [
                [situations.index(meanings.beginning(rules, n, new)) for new in (False, True)]
                for n in origins
            ],
            np.uint8,
        ),
        _after_double(rules, hands)[:, example_of].copy(),
        hand_ending[:, example_of].swapaxes(1, 2).copy(),
        surrenders * (legal[0] >> SURRENDER & 1),
        np.array([ending.kind for ending in endings], np.uint8),
        np.array([meanings.total_to_beat(rules, ending.kind) for ending in endings], np.uint8),
        *_dealer_tables(rules),
        amounts,
        amounts / parts,
        np.array(
            [meanings.shares_loss(rules, ending.kind, dealer) for dealer, _, ending in settled]
        ),
        float(parts),
        dealer_chases_player=rules.dealer_chases_player,
        has_hole_card=meanings.has_hole_card(rules),
        hides_hole_card=meanings.hides_hole_card(rules),
        plays_on=int((legal[[each.doubles > 0 for each in situations]] > 1).any()) << DOUBLE,
        offers_insurance=rules.offers_insurance,
    )


def examples(keyed: Iterable[tuple[Cards, Hashable]]) -> tuple[list[Cards], np.ndarray]:
    """The first cards with each key, and for all the cards the place of their example."""
    found: dict[Hashable, tuple[int, Cards]] = {}
    places = [found.setdefault(key, (len(found), cards))[0] for cards, key in keyed]
    return [cards for _, cards in found.values()], np.array(places)


def _hands_that_differ(rules: Rules) -> tuple[list[Cards], np.ndarray]:
    """No rule tells longer hands apart but by their total and length, or by naming their cards."""
    named = {bonus.cards for bonus in rules.bonuses}
    return examples(
        (
            cards,
            cards
            if len(cards) < 3 or cards in named
            else (hand_total(cards, rules.aces), len(cards)),
        )
        for cards in cards_of_states()
    )


def _by_up(figure: Callable[..., int], *arguments: Any) -> np.ndarray:
    """[rank]: figure(*arguments, the rank's pips), padded to RANK_COLUMNS."""
    return np.array(
        [*(figure(*arguments, up) for up in _PIPS), *[0] * (RANK_COLUMNS - 10)], np.uint8
    )


def _after_double(rules: Rules, hands: list[Cards]) -> np.ndarray:
    """[situation, position in `hands`], with 0 where the hand cannot double."""
    situations = situations_in(rules)
    table = np.zeros((len(situations), len(hands)), np.uint8)
    for (number, situation), (at, cards) in product(enumerate(situations), enumerate(hands)):
        if meanings.legal_actions(rules, cards, situation) >> DOUBLE & 1:
            doubled = meanings.doubled(rules, situation, meanings.doubles_free(rules, cards))
            table[number, at] = situations.index(doubled)
    return table


def _dealer_tables(rules: Rules) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The four arrays of `RuleTables` from `dealer_after` to `dealer_ending`."""
    states = dealer_state(DEALER_BLACKJACK, False, 0)  # Every total is below the named endings.
    after = np.zeros((states, RANK_COLUMNS), np.uint16)
    draws = np.zeros((22, states), np.uint8)
    ending = np.zeros(states, np.uint8)
    blackjack = meanings.ending_of_dealers_natural(rules)
    for state in range(states):
        total, soft, cards = dealer_hand(state)
        ending[state] = blackjack if (total, cards) == (21, 2) else total
        if total > 21:
            continue
        for card in range(1, 11):
            drawn_to = meanings.total_after(rules, total, soft, card)
            after[state, card - 1] = dealer_state(*drawn_to, cards + 1)
        for to_beat in range(1, 22):
            too_low = meanings.dealer_hits(rules, total, soft, to_beat)
            draws[to_beat, state] = cards < 2 or (too_low and ending[state] != DEALER_BLACKJACK)
    unchanged = np.arange(states, dtype=np.uint16)[:, None]
    return after, draws, np.where(draws[:, :, None], after, unchanged), ending
