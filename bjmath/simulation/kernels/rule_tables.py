"""The rules as the arrays in which a round looks everything up.

They are all that a classic round needs, and `variant_tables` has the rest. `rule_meanings` fills
them, and defines the terms beside these:

    hand, dealer   a state from `hand_states`
    rank, up       a card's pips less one
    split card     an origin other than SWAPPED
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import SPLIT, SURRENDER
from bjmath.model.cards import ACE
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
    look_up,
)
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_BLACKJACK,
    DEALER_ENDINGS,
    DEALER_NOT_NEEDED,
    DEALER_PLAIN_BLACKJACK,
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    MOST_HANDS_PER_BOX,
    NOT_SPLIT,
    PLAYER_ENDINGS,
    SURRENDERED_EARLY,
)

ACE_RANK = ACE - 1
SPLIT_CARDS = 11

# Classic wins are whole numbers of half bets, and a seat's round falls in bin PUSH_BIN + half bets
# won. A blackjack can pay any amount, so it counts as one half bet more than any other round wins.
PUSH_BIN = 4 * MOST_HANDS_PER_BOX
BLACKJACK_HALF_BETS = PUSH_BIN + 1
RESULT_BINS = 2 * PUSH_BIN + 2


class RuleTables(NamedTuple):
    """One game's rules, in the form that kernels read."""

    hand_after: np.ndarray
    """[hand, rank]: the hand once it has drawn that card."""
    legal: np.ndarray
    """[split card, hand, up]: the set of legal actions, if the limit on splits is not reached."""
    most_hands: np.ndarray
    """[split card, what the dealer shows]: how many hands a seat may split into."""
    pair_card: np.ndarray
    """[hand]: the split card of the hands that splitting this one makes."""
    hand_ending: np.ndarray
    """[1 after a split and else 0, hand]: the ending of a hand that is played out."""
    surrender_ending: np.ndarray
    """[hand, up]: the ending of an unsplit hand that surrenders, or 0 if it may not."""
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
    half_bets: np.ndarray
    """[ending, dealer's ending]: how many half bets a hand wins for each bet on it."""
    net_wins: np.ndarray
    """[result bin]: the net win in bets."""
    dealer_chases_player: bool
    peeks: bool
    original_bet_only: bool
    offers_insurance: bool


@inline
def includes(actions: Any, action: Any) -> bool:
    """Whether a set of actions holds this action."""
    return actions >> action & 1 == 1


@inline
def legal_now(rules: RuleTables, split_card: Any, hand: Any, up: Any, hands_made: int) -> Any:
    """The set of a hand's legal actions, at a seat that has `hands_made` hands so far."""
    barred = 0 if hands_made < rules.most_hands[split_card, up] else 1 << SPLIT
    return np.int64(rules.legal[split_card, hand, up]) & ~barred


@inline
def acts_before_peek(rules: RuleTables, hand: Any, up: Any) -> bool:
    """Whether the hand has a choice before the dealer peeks, which is only to surrender early."""
    return look_up(rules.surrender_ending, hand, up) == SURRENDERED_EARLY


@inline
def ending_after(rules: RuleTables, action: Any, split_card: Any, hand: Any, up: Any) -> Any:
    """The ending of a hand whose last action was `action`, with any card that it drew."""
    played_out = rules.hand_ending[np.uint64(split_card != NOT_SPLIT), hand]
    return either(action == SURRENDER, look_up(rules.surrender_ending, hand, up), played_out)


@inline
def dealer_ending_against(rules: RuleTables, dealer: Any, to_beat: Any) -> Any:
    """The dealer's ending. A blackjack shows even when no hand is left to beat."""
    ending = rules.dealer_ending[dealer]
    return either((to_beat > 0) | (ending >= DEALER_BLACKJACK), ending, DEALER_NOT_NEEDED)


@inline
def loses_original_bet_only(rules: RuleTables, dealer_ending: Any) -> bool:
    """Whether the bets that a seat added by doubling and splitting are returned."""
    return rules.original_bet_only & (dealer_ending == DEALER_BLACKJACK)


@inline
def half_bets_won(rules: RuleTables, ending: Any, bets: Any, first: bool, dealer: Any) -> int:
    """What a hand with `bets` on it wins against the dealer's ending. `first` is of its seat."""
    at_risk = either(loses_original_bet_only(rules, dealer), np.int64(first), bets)
    return rules.half_bets[ending, dealer] * at_risk


@inline
def insurance_won(dealer_ending: Any) -> float:
    """What a seat's insurance wins, in original bets."""
    return INSURANCE_STAKE * (INSURANCE_PAYS if dealer_ending == DEALER_BLACKJACK else -1)


@lru_cache(maxsize=16)
def rule_tables_for(rules: Rules) -> RuleTables:
    """The tables of these rules. They are cached, so do not write to them."""
    hands = cards_of_states()
    # Of the split cards only the ace has rules of its own, so the two stands for all the others.
    by_kind = np.array([legal_table(rules, card) for card in (NOT_SPLIT, ACE, 2)])
    legal = by_kind[np.arange(SPLIT_CARDS).clip(max=2)]
    ending = [
        [meanings.hand_ending(rules, cards, card) for cards in hands] for card in (NOT_SPLIT, 2)
    ]
    endings, dealer_endings = range(PLAYER_ENDINGS), range(DEALER_ENDINGS)
    half_bets = np.array(
        [[meanings.showdown(rules, mine, theirs) for theirs in dealer_endings] for mine in endings],
        np.int16,
    )
    of_blackjack = half_bets[meanings.PLAYER_BLACKJACK]
    of_blackjack[of_blackjack == meanings.WIN] = BLACKJACK_HALF_BETS
    net_wins = [*(np.arange(RESULT_BINS - 1) - PUSH_BIN) / 2, float(rules.blackjack_pays)]
    return RuleTables(
        hand_transitions(),
        legal,
        np.array([[meanings.most_hands(rules, card)] * 100 for card in range(SPLIT_CARDS)]),
        np.array([cards[0] if len(cards) == 2 else NOT_SPLIT for cards in hands], np.uint8),
        np.array(ending, np.uint8),
        _surrender_endings(rules) * (legal[NOT_SPLIT] >> SURRENDER & 1),
        np.array([meanings.total_to_beat(rules, each) for each in endings], np.uint8),
        *_dealer_tables(rules),
        half_bets,
        np.array(net_wins),
        dealer_chases_player=rules.dealer_chases_player,
        peeks=rules.hole_card == "PEEK",
        original_bet_only=rules.hole_card == "OBO",
        offers_insurance=rules.offers_insurance,
    )


def legal_table(rules: Rules, origin: int, doubles: int = 0) -> np.ndarray:
    """[hand, up]: the set of legal actions, if the limit on splits is not reached."""
    by_hand = [meanings.legal_actions(rules, cards, origin, doubles) for cards in cards_of_states()]
    legal = np.array(by_hand, np.uint8)[:, None]
    return np.where(_surrender_endings(rules), legal, legal & (0xFF ^ 1 << SURRENDER))


def _surrender_endings(rules: Rules) -> np.ndarray:
    """[hand, up]: how a hand of that many cards surrenders, or 0 if it may not."""
    sizes = np.array([len(cards) for cards in cards_of_states()])
    by_size = np.zeros((sizes.max() + 1, RANK_COLUMNS), np.uint8)
    for size, up in np.ndindex(len(by_size), 10):
        by_size[size, up] = meanings.surrender_ending(rules, size, up + 1)
    return by_size[sizes]


def _dealer_tables(rules: Rules) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The four arrays of `RuleTables` from `dealer_after` to `dealer_ending`."""
    states = dealer_state(DEALER_BLACKJACK, False, 0)  # Every total is below the named endings.
    after = np.zeros((states, RANK_COLUMNS), np.uint16)
    draws = np.zeros((22, states), np.uint8)
    ending = np.zeros(states, np.uint8)
    blackjack = DEALER_BLACKJACK if rules.dealer_blackjack == "DBJ" else DEALER_PLAIN_BLACKJACK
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
