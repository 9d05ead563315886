"""What each rule means to the simulator, as the tables that a round looks things up in.

A player's hand is a state, one for each set of cards that is not bust, so that a strategy can
depend on the exact cards. The dealer's state is a total, softness and a number of cards.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.model.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from bjmath.model.cards import ACE, Cards, hand_total
from bjmath.model.rules import Rules

MOST_HANDS = 256
"""A seat stops splitting here even under SPLINF, so that every round ends."""

# Besides its total, a finished hand can be one of these.
BUSTED, WON_AT_ONCE, CHARLIE, BLACKJACK, SURRENDERED_EARLY, SURRENDERED_LATE = range(22, 28)
# Besides its total, the dealer's hand can end as one of these.
DEALER_BLACKJACK, DEALER_PLAIN_BLACKJACK, DEALER_NOT_NEEDED = range(33, 36)
DEALER_ENDS = DEALER_NOT_NEEDED + 1

# A seat's result is counted in half bets, but a blackjack's payout need not be a multiple of that.
MOST_HALVES = 4 * MOST_HANDS
BLACKJACK_PAID = MOST_HALVES + 1
RESULT_BINS = 2 * MOST_HALVES + 2

UNSPLIT, PLACES = 0, 11
"""A hand is played in the place UNSPLIT, or in the one numbered by its split pair's pips."""


class House(NamedTuple):
    after: np.ndarray
    """after[hand, rank] is the hand's state once it has drawn."""
    legal: np.ndarray
    """legal[place, hand, up] has a bit for each action, given room for another split."""
    ending: np.ndarray
    """ending[after a split?, hand] is the hand's total, or what else it is."""
    pair_of: np.ndarray
    dealer_after: np.ndarray
    dealer_draws: np.ndarray
    """dealer_draws[the player's total, state]"""
    dealer_steps: np.ndarray
    """dealer_steps[the player's total] is `dealer_after`, but a dealer who stands stays put."""
    dealer_ending: np.ndarray
    live_total: np.ndarray
    """For each ending, the total that the dealer must play against, or 0."""
    halves: np.ndarray
    """halves[ending, dealer's ending] is what a unit bet wins."""
    net_wins: np.ndarray
    """net_wins[MOST_HALVES + halves]"""
    most_hands: np.ndarray
    surrender_ending: np.ndarray
    dealer_chases: bool
    peeks: bool
    original_bet_only: bool
    insurable: bool


@cache
def all_hands() -> dict[Cards, int]:
    """Each state's cards, in rising order. One more state, past these, is a bust."""
    hands: list[Cards] = [()]
    for cards in hands:
        lowest = cards[-1] if cards else ACE
        hands += [(*cards, card) for card in range(lowest, min(10, 21 - sum(cards)) + 1)]
    return {cards: state for state, cards in enumerate(hands)}


def state_of(cards: Cards) -> int:
    return all_hands().get(tuple(sorted(cards)), len(all_hands()))


def dealer_state(total: int, soft: bool, cards: int) -> int:
    return 8 * total + 4 * soft + min(cards, 3)


@cache
def _hands_after() -> np.ndarray:
    after = np.full((len(all_hands()) + 1, 16), len(all_hands()), np.uint16)
    for cards, state in all_hands().items():
        for card in range(1, min(10, 21 - sum(cards)) + 1):
            after[state, card - 1] = state_of((*cards, card))
    return after


@lru_cache(maxsize=16)
def house_of(rules: Rules) -> House:
    hands = [*all_hands(), (10, 10, 10)]
    ending = [[_ending(rules, cards, split) for cards in hands] for split in (False, True)]
    surrender = [_surrender_ending(rules, up) for up in range(1, 11)]
    legal = np.zeros((PLACES, len(hands), 16), np.uint8)
    for place in range(PLACES):
        if place <= 2:  # Only aces differ from the other pairs.
            column = np.array([_legal(rules, cards, place) for cards in hands])[:, None]
        legal[place] = column
    legal[:, :, np.flatnonzero(np.array(surrender) == 0)] &= 0xFF ^ 1 << SURRENDER

    most_hands = min(MOST_HANDS if rules.splits is None else rules.splits + 1, MOST_HANDS)
    net_wins = [*(np.arange(RESULT_BINS - 1) - MOST_HALVES) / 2, float(rules.blackjack_pays)]
    endings = range(SURRENDERED_LATE + 1)
    halves = [[_halves(rules, mine, theirs) for theirs in range(DEALER_ENDS)] for mine in endings]
    return House(
        _hands_after(),
        legal,
        np.array(ending, np.uint8),
        np.array([cards[0] if len(cards) == 2 else 0 for cards in hands], np.uint8),
        *_dealer_tables(rules),
        np.array([_live_total(rules, each) for each in endings], np.uint8),
        np.array(halves, np.int16),
        np.array(net_wins),
        np.array([most_hands, most_hands if rules.resplit_aces else 2, *[most_hands] * 9]),
        np.array(surrender, np.uint8),
        dealer_chases=rules.dealer_chases_player,
        peeks=rules.hole_card == "PEEK",
        original_bet_only=rules.hole_card == "OBO",
        insurable=rules.offers_insurance,
    )


def _ending(rules: Rules, cards: Cards, after_split: bool) -> int:
    total, _ = hand_total(cards, rules.aces)
    if total > 21:
        return BUSTED
    if total == 21 and len(cards) == 2 and not after_split:
        return BLACKJACK
    if total == 21 and rules.wins_at_once == "WIN21":
        return WON_AT_ONCE
    return CHARLIE if rules.charlie and len(cards) >= rules.charlie else total


def _legal(rules: Rules, cards: Cards, place: int) -> int:
    total, soft = hand_total(cards, rules.aces)
    if _ending(rules, cards, False) > 21 or (total == 21 and rules.must_stand_on_21):
        return 1 << STAND
    doubling_totals = {"DOA": range(21), "D9": (9, 10, 11), "D10": (10, 11), "ND": ()}
    may_double = total in doubling_totals[rules.doubling] and (rules.doubling == "DOA" or not soft)
    if place != UNSPLIT:
        may_double &= rules.double_split_aces if place == ACE else rules.double_after_split
    opening = len(cards) == 2
    allowed = {
        STAND: True,
        HIT: place != ACE or rules.hit_split_aces,
        DOUBLE: opening and may_double,
        SPLIT: opening and cards[0] == cards[1] and rules.splits != 0,
        SURRENDER: opening and place == UNSPLIT,
    }
    return sum(1 << action for action, yes in allowed.items() if yes)


def _surrender_ending(rules: Rules, up: int) -> int:
    if rules.surrender == "ES" or (rules.surrender.startswith("ES10") and up != ACE):
        return SURRENDERED_EARLY
    return SURRENDERED_LATE if rules.surrender.endswith("LS") else 0


def _live_total(rules: Rules, ending: int) -> int:
    if ending == BLACKJACK and rules.player_blackjack == "PBJ21" and rules.wins_at_once == "NOWIN":
        return 21
    return ending if ending <= 21 else 0


def _halves(rules: Rules, ending: int, dealer: int) -> int:
    win, lose = BLACKJACK_PAID if ending == BLACKJACK else 2, -2
    tie = {"TIEPUSH": 0, "TIELOSE": lose, "TIEWIN": win}[rules.ties]
    if ending == BUSTED:
        return lose
    if ending == SURRENDERED_EARLY:
        return -1
    if ending == WON_AT_ONCE or (ending == BLACKJACK and rules.wins_at_once != "NOWIN"):
        return win
    if ending == BLACKJACK and rules.player_blackjack == "PBJ":
        return tie if dealer in (DEALER_BLACKJACK, DEALER_PLAIN_BLACKJACK) else win
    if dealer == DEALER_BLACKJACK:
        return lose
    if ending == SURRENDERED_LATE:
        return -1
    if ending == CHARLIE:
        return win
    mine, theirs = min(ending, 21), 21 if dealer == DEALER_PLAIN_BLACKJACK else dealer
    return win if theirs > 21 or mine > theirs else tie if mine == theirs else lose


def _dealer_tables(rules: Rules) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    states = dealer_state(DEALER_BLACKJACK, False, 0)
    after = np.zeros((states, 16), np.uint16)
    draws = np.zeros((22, states), np.uint8)
    ending = np.zeros(states, np.uint8)
    natural = DEALER_BLACKJACK if rules.dealer_blackjack == "DBJ" else DEALER_PLAIN_BLACKJACK
    for state in range(states):
        total, soft, cards = state // 8, bool(state & 4), state & 3
        ending[state] = natural if (total, cards) == (21, 2) else total
        if total > 21:
            continue
        for card in range(1, 11):
            after[state, card - 1] = dealer_state(*_add(rules, total, soft, card), cards + 1)
        for player in range(1, 22):
            short = {
                "H17": total < 17 or (total == 17 and soft),
                "S17": total < 17,
                "LEVEL": total < player,
                "AHEAD": total <= player,
            }[rules.dealer]
            draws[player, state] = cards < 2 or (short and ending[state] != DEALER_BLACKJACK)
    steps = np.where(draws[:, :, None], after, np.arange(states, dtype=np.uint16)[:, None])
    return after, draws, steps, ending


def _add(rules: Rules, total: int, soft: bool, card: int) -> tuple[int, bool]:
    """An ace counts 11 until that would bust."""
    if card == ACE and rules.aces == "ACE11":
        return total + 11, False
    if card == ACE and rules.aces == "ACE1/11" and total <= 10:
        return total + 11, True
    total += card
    return (total - 10, False) if soft and total > 21 else (total, soft)
