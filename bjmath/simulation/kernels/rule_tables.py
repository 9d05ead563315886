"""The simulator's reading of the rules: what a hand may do, what each action does, and what pays.

The rules are compiled to the arrays of `RuleTables`, in which a round looks everything up.

    hand, dealer   a state from `hand_states`
    rank, up       a card's pips less one
    split card     the pips of the pair that a hand was split from, or NOT_SPLIT
    ending         all that matters about a finished hand: its total, or one of the codes below
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from bjmath.model.cards import ACE, Cards, hand_total
from bjmath.model.rules import Rules
from bjmath.runtime.jit import inline
from bjmath.runtime.llvm_hints import either
from bjmath.simulation.kernels.hand_states import (
    RANK_COLUMNS,
    all_hands,
    dealer_hand,
    dealer_state,
    hand_transitions,
    look_up,
)

# What each action does. A set of actions is an integer with one bit for each.
DRAWS_CARD = 1 << HIT | 1 << DOUBLE
ENDS_HAND = 1 << STAND | 1 << DOUBLE | 1 << SURRENDER
ADDS_BET = 1 << DOUBLE | 1 << SPLIT
"""These stake one more original bet: on the hand itself or, for a split, on the new hand."""
ONLY_STAND = 1 << STAND

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2
ACE_RANK = ACE - 1
NOT_SPLIT, SPLIT_CARDS = 0, 11
MOST_HANDS_PER_SEAT = 256
"""A seat stops splitting here even under SPLINF, so that every round ends."""

# The endings that are not totals: first the player's, then the dealer's.
BUSTED, WON_AT_ONCE, CHARLIE, PLAYER_BLACKJACK, SURRENDERED_EARLY, SURRENDERED_LATE = range(22, 28)
DEALER_BLACKJACK, DEALER_PLAIN_BLACKJACK, DEALER_NOT_NEEDED = range(33, 36)
PLAYER_ENDINGS, DEALER_ENDINGS = SURRENDERED_LATE + 1, DEALER_NOT_NEEDED + 1

# Wins are whole numbers of half bets, and a seat's round falls in bin PUSH_BIN + half bets won. A
# blackjack can pay any amount, so it counts as one half bet more than any other round can win.
PUSH_BIN = 4 * MOST_HANDS_PER_SEAT
BLACKJACK_HALF_BETS = PUSH_BIN + 1
RESULT_BINS = 2 * PUSH_BIN + 2


class RuleTables(NamedTuple):
    """One game's rules, in the form that kernels read."""

    hand_after: np.ndarray
    """[hand, rank]: the hand once it has drawn that card."""
    legal: np.ndarray
    """[split card, hand, up]: the set of legal actions, if the limit on splits is not reached."""
    most_hands: np.ndarray
    """[split card]: how many hands a seat may split into."""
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
    barred = 0 if hands_made < rules.most_hands[split_card] else 1 << SPLIT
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
    hands = [*all_hands(), (10, 10, 10)]
    sizes = np.array([len(cards) for cards in hands])
    surrender_by_size = np.zeros((sizes.max() + 1, RANK_COLUMNS), np.uint8)
    for size, up in np.ndindex(len(surrender_by_size), 10):
        surrender_by_size[size, up] = _surrender_ending(rules, size, up + 1)

    # Of the split cards only the ace has rules of its own, so the two stands for all the others.
    by_kind = [[_legal(rules, cards, card) for cards in hands] for card in (NOT_SPLIT, ACE, 2)]
    by_card = np.array(by_kind, np.uint8)[np.arange(SPLIT_CARDS).clip(max=2), :, None]
    legal = np.where(surrender_by_size[sizes], by_card, by_card & (0xFF ^ 1 << SURRENDER))

    endings, dealer_endings = range(PLAYER_ENDINGS), range(DEALER_ENDINGS)
    ending = [[_ending(rules, cards, split) for cards in hands] for split in (False, True)]
    half_bets = [[_payoff(rules, mine, theirs) for theirs in dealer_endings] for mine in endings]
    net_wins = [*(np.arange(RESULT_BINS - 1) - PUSH_BIN) / 2, float(rules.blackjack_pays)]
    return RuleTables(
        hand_transitions(),
        np.ascontiguousarray(legal),
        np.array([_most_hands(rules, card) for card in range(SPLIT_CARDS)]),
        np.array([cards[0] if len(cards) == 2 else NOT_SPLIT for cards in hands], np.uint8),
        np.array(ending, np.uint8),
        surrender_by_size[sizes] * (legal[NOT_SPLIT] >> SURRENDER & 1),
        np.array([_total_to_beat(rules, each) for each in endings], np.uint8),
        *_dealer_tables(rules),
        np.array(half_bets, np.int16),
        np.array(net_wins),
        dealer_chases_player=rules.dealer_chases_player,
        peeks=rules.hole_card == "PEEK",
        original_bet_only=rules.hole_card == "OBO",
        offers_insurance=rules.offers_insurance,
    )


def _legal(rules: Rules, cards: Cards, split_card: int) -> int:
    """The set of a hand's actions. `_surrender_ending` and `_most_hands` narrow it further."""
    total, soft = hand_total(cards, rules.aces)
    is_over = _ending(rules, cards, after_split=split_card != NOT_SPLIT) > 21
    if is_over or (total == 21 and rules.must_stand_on_21):
        return ONLY_STAND
    doubling_totals = {"DOA": range(21), "D9": (9, 10, 11), "D10": (10, 11), "ND": ()}
    may_double = total in doubling_totals[rules.doubling] and (rules.doubling == "DOA" or not soft)
    if split_card != NOT_SPLIT:
        may_double &= rules.double_split_aces if split_card == ACE else rules.double_after_split
    two_cards = len(cards) == 2
    allowed = {
        STAND: True,
        HIT: split_card != ACE or rules.hit_split_aces,
        DOUBLE: (two_cards or rules.double_any_cards) and may_double,
        SPLIT: two_cards and cards[0] == cards[1] and rules.splits != 0,
        SURRENDER: split_card == NOT_SPLIT,
    }
    return sum(1 << action for action, yes in allowed.items() if yes)


def _surrender_ending(rules: Rules, size: int, up_card: int) -> int:
    """How a hand of `size` cards surrenders against an up-card in pips, or 0 if it may not."""
    if size != 2:
        return SURRENDERED_LATE if size > 2 and rules.surrender_any_cards else 0
    if rules.surrender == "ES" or (rules.surrender.startswith("ES10") and up_card != ACE):
        return SURRENDERED_EARLY
    return SURRENDERED_LATE if rules.surrender.endswith("LS") else 0


def _most_hands(rules: Rules, split_card: int) -> int:
    if split_card == ACE and not rules.resplit_aces:
        return 2
    no_limit = MOST_HANDS_PER_SEAT
    return no_limit if rules.splits is None else min(rules.splits + 1, no_limit)


def _ending(rules: Rules, cards: Cards, after_split: bool) -> int:
    total, _ = hand_total(cards, rules.aces)
    if total > 21:
        return BUSTED
    if total == 21 and len(cards) == 2 and not after_split:
        return PLAYER_BLACKJACK
    if total == 21 and rules.wins_at_once == "WIN21":
        return WON_AT_ONCE
    return CHARLIE if rules.charlie and len(cards) >= rules.charlie else total


def _total_to_beat(rules: Rules, ending: int) -> int:
    plays_as_21 = rules.player_blackjack == "PBJ21" and rules.wins_at_once == "NOWIN"
    if ending == PLAYER_BLACKJACK and plays_as_21:
        return 21
    return ending if ending <= 21 else 0


def _payoff(rules: Rules, ending: int, dealer_ending: int) -> int:
    """The half bets that one bet wins. The first case that fits decides."""
    win, lose = BLACKJACK_HALF_BETS if ending == PLAYER_BLACKJACK else 2, -2
    tie = {"TIEPUSH": 0, "TIELOSE": lose, "TIEWIN": win}[rules.ties]
    if ending == BUSTED:
        return lose
    if ending == SURRENDERED_EARLY:
        return -1
    if ending == WON_AT_ONCE or (ending == PLAYER_BLACKJACK and rules.wins_at_once != "NOWIN"):
        return win
    if ending == PLAYER_BLACKJACK and rules.player_blackjack == "PBJ":
        return tie if dealer_ending in (DEALER_BLACKJACK, DEALER_PLAIN_BLACKJACK) else win
    if dealer_ending == DEALER_BLACKJACK:
        return lose
    if ending == SURRENDERED_LATE:
        return -1
    if ending == CHARLIE:
        return win
    mine, theirs = min(ending, 21), 21 if dealer_ending == DEALER_PLAIN_BLACKJACK else dealer_ending
    return win if theirs > 21 or mine > theirs else tie if mine == theirs else lose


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
            after[state, card - 1] = dealer_state(*_add_card(rules, total, soft, card), cards + 1)
        for to_beat in range(1, 22):
            too_low = {
                "H17": total < 17 or (total == 17 and soft),
                "S17": total < 17,
                "LEVEL": total < to_beat,
                "AHEAD": total <= to_beat,
            }[rules.dealer]
            draws[to_beat, state] = cards < 2 or (too_low and ending[state] != DEALER_BLACKJACK)
    unchanged = np.arange(states, dtype=np.uint16)[:, None]
    return after, draws, np.where(draws[:, :, None], after, unchanged), ending


def _add_card(rules: Rules, total: int, soft: bool, card: int) -> tuple[int, bool]:
    """The total and softness after a card. An ace counts 11 until that would bust."""
    if card == ACE and rules.aces == "ACE11":
        return total + 11, False
    if card == ACE and rules.aces == "ACE1/11" and total <= 10:
        return total + 11, True
    total += card
    return (total - 10, False) if soft and total > 21 else (total, soft)
