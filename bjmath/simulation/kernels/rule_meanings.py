"""The simulator's reading of the rules: what a hand may do, what each action does, and what pays.

This is plain Python. Kernels read it as the arrays of `rule_tables`.

    box      a place for a bet. A seat has one, or two under SWITCH
    origin   how a hand came about: NOT_SPLIT, the pips of the pair it was split from, or SWAPPED
    suit     the position in SUITS of the suit that all of a hand's cards have, or MIXED_SUITS
    kind     how a finished hand ranks: its total, or one of the codes below
"""

from fractions import Fraction
from functools import cache
from math import prod
from typing import NamedTuple

from bjmath.model.actions import DOUBLE, HIT, RESCUE, SPLIT, STAND, SURRENDER
from bjmath.model.bonuses import ANY_SUITS, ONE_SUIT, Bonus
from bjmath.model.cards import ACE, SUITS, TEN, Cards, Known, hand_total
from bjmath.model.rules import Rules

ONLY_STAND = 1 << STAND
"""A set of actions is an integer with one bit for each."""

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2
NOT_SPLIT, SWAPPED = 0, TEN + 1
MIXED_SUITS = len(SUITS)
MOST_HANDS_PER_BOX = 256
"""Splitting stops here even under SPLINF, so that every round ends."""

# The kinds of ending that are not totals: first the player's, then the dealer's.
BUSTED, WON_AT_ONCE, CHARLIE, PLAYER_BLACKJACK, SURRENDERED_EARLY, SURRENDERED_LATE = range(22, 28)
BONUS_21, RESCUED = range(28, 30)
DEALER_BLACKJACK, DEALER_PLAIN_BLACKJACK, DEALER_NOT_NEEDED = range(33, 36)
PLAIN_ENDINGS, DEALER_ENDINGS = RESCUED + 1, DEALER_NOT_NEEDED + 1

WIN, PUSH, LOSE_HALF, LOSE = map(Fraction, (1, 0, -0.5, -1))


class Situation(NamedTuple):
    """All that matters about a hand in play besides its cards."""

    origin: int = NOT_SPLIT
    """Of the pair cards only the ace has rules of its own, so the two stands for all the others."""
    began_free: bool = False
    doubles: int = 0
    own: int = 1
    """The player's own bets on it."""
    free: int = 0


class Ending(NamedTuple):
    """All that matters about a finished hand's cards."""

    kind: int
    pays: Fraction = WIN
    """What each bet on it is paid if it wins."""
    cards: int = 2
    """For a plain total, the most cards that it has of those that a pay line asks for."""


def known(rules: Rules, up_card: int, second: int) -> Known:
    """What the player knows when the dealer has these two cards."""
    if rules.exposed:
        return Known(tuple(sorted((up_card, second))))
    return Known((up_card,), next((each for each in rules.hole_groups if second in each), ()))


def has_hole_card(rules: Rules) -> bool:
    """Whether the dealer's second card is dealt before the players act."""
    return any(peeks(rules, up_card) for up_card in (ACE, TEN))


def hides_hole_card(rules: Rules) -> bool:
    """Whether that card is dealt face down."""
    return not rules.exposed


def ending_of_dealers_natural(rules: Rules) -> int:
    """How a dealer's 21 of two cards ranks."""
    return DEALER_BLACKJACK if rules.dealer_blackjack == "DBJ" else DEALER_PLAIN_BLACKJACK


def peeks(rules: Rules, up_card: int) -> bool:
    """Whether a blackjack under this up-card ends the round before the players act."""
    return up_card == ACE if rules.hole_card == "PEEKA" else rules.hole_card == "PEEK"


def beginning(rules: Rules, origin: int, is_new: bool) -> Situation:
    """The situation that a hand begins in. `is_new` is for a hand that a split adds."""
    situation = Situation(2 if ACE < origin <= TEN else origin)
    if is_new and splits_free(rules, origin):
        return situation._replace(began_free=True, own=0, free=1)
    return situation


def doubled(rules: Rules, situation: Situation, is_free: bool) -> Situation:
    """The situation once the hand's bets are raised."""
    origin, began_free, doubles, own, free = situation
    added = (rules.doubles_to - 1) * (own + free)
    bets = (own, free + added) if is_free else (own + added, free)
    return Situation(origin, began_free, doubles + 1, *bets)


def kinds_of_double(rules: Rules) -> tuple[bool, ...]:
    """The values that `is_free` can have for a double."""
    return (False, True) if rules.free_double else (False,)


def most_doubles(rules: Rules) -> int:
    """How often one hand can double."""
    return 1 + rules.redoubles


def legal_actions(rules: Rules, cards: Cards, situation: Situation) -> int:
    """The set of a hand's actions. `surrender_ending` and `most_hands` narrow it further."""
    total, soft = hand_total(cards, rules.aces)
    origin, doubles = situation.origin, situation.doubles
    is_over = _kind_of_ending(rules, cards, origin, doubles, MIXED_SUITS) > 21
    could_earn_bonus = not doubles and _bonuses_in_any_suits(rules, cards, blackjack=False)
    if is_over or could_earn_bonus or (total == 21 and rules.must_stand_on_21):
        return ONLY_STAND
    if doubles:
        may_redouble = doubles < most_doubles(rules) and total < 21
        return ONLY_STAND | may_redouble << DOUBLE | rules.rescue << RESCUE
    if rules.doubling in ("DOA", "ND"):
        may_double = rules.doubling == "DOA" and total < 21
    else:
        may_double = not soft and int(rules.doubling.removeprefix("D")) <= total <= 11
    if _is_split(origin):
        may_double &= rules.double_split_aces if origin == ACE else rules.double_after_split
    two_cards = len(cards) == 2
    allowed = {
        STAND: True,
        HIT: origin != ACE or rules.hit_split_aces,
        DOUBLE: (two_cards or rules.double_any_cards) and may_double,
        SPLIT: two_cards and cards[0] == cards[1] and rules.splits != 0,
        SURRENDER: not _is_split(origin),
    }
    return sum(1 << action for action, yes in allowed.items() if yes)


def surrender_ending(rules: Rules, size: int, up_card: int) -> int:
    """How a hand of `size` cards surrenders against an up-card in pips, or 0 if it may not."""
    has_late = rules.surrender in ("LS", "ES10 LS") or (
        rules.surrender == "LSNA" and up_card != ACE
    )
    if size != 2:
        return SURRENDERED_LATE if size > 2 and rules.surrender_any_cards and has_late else 0
    if rules.surrender == "ES" or (rules.surrender.startswith("ES10") and up_card != ACE):
        return SURRENDERED_EARLY
    return SURRENDERED_LATE if has_late else 0


def most_hands(rules: Rules, origin: int) -> int:
    """How many hands one box may split into."""
    if origin == ACE and not rules.resplit_aces:
        return 2
    no_limit = MOST_HANDS_PER_BOX
    return no_limit if rules.splits is None else min(rules.splits + 1, no_limit)


def doubles_free(rules: Rules, cards: Cards) -> bool:
    """Whether a double of these cards is made with a free bet."""
    total, soft = hand_total(cards, rules.aces)
    return rules.free_double and len(cards) == 2 and not soft and 9 <= total <= 11


def splits_free(rules: Rules, pair_card: int) -> bool:
    """Whether the new hand from a split of this pair gets a free bet."""
    return rules.free_split and ACE <= pair_card < TEN


def endings_by_suit(rules: Rules, cards: Cards, situation: Situation) -> list[Ending]:
    """[suit]: the ending of a hand that stands or busts."""

    def ending(suit: int) -> Ending:
        hand = rules, cards, situation.origin, situation.doubles, suit
        kind = _kind_of_ending(*hand)
        asked_for = (line.least_cards for line in rules.pay_lines if kind <= 21)
        length = max((n for n in asked_for if n <= len(cards)), default=2)
        return Ending(kind, _win_pays(*hand), length)

    suits = range(MIXED_SUITS + 1)
    if hand_total(cards, rules.aces)[0] == 21 and rules.reads_suits:
        return list(map(ending, suits))
    return [ending(MIXED_SUITS)] * len(suits)


def _kind_of_ending(rules: Rules, cards: Cards, origin: int, doubles: int, suit: int) -> int:
    total, _ = hand_total(cards, rules.aces)
    if total > 21:
        return BUSTED
    if _is_blackjack(rules, cards, origin):
        return PLAYER_BLACKJACK
    if total == 21 and rules.wins_at_once == "WIN21":
        return WON_AT_ONCE
    is_charlie = rules.charlie and len(cards) >= rules.charlie
    if is_charlie and rules.charlie_wins:
        return CHARLIE
    if total == 21 and _bonuses_earned(rules, cards, origin, doubles, suit):
        return BONUS_21
    return CHARLIE if is_charlie else total


def _win_pays(rules: Rules, cards: Cards, origin: int, doubles: int, suit: int) -> Fraction:
    ordinary = rules.blackjack_pays if _is_blackjack(rules, cards, origin) else WIN
    bonuses = _bonuses_earned(rules, cards, origin, doubles, suit)
    return max([ordinary, *(bonus.pays for bonus in bonuses)])


def total_to_beat(rules: Rules, ending: int) -> int:
    """The total that the dealer plays against, or 0 if the hand needs no dealer."""
    plays_as_21 = rules.player_blackjack == "PBJ21" and rules.wins_at_once == "NOWIN"
    if ending == PLAYER_BLACKJACK and plays_as_21:
        return 21
    return ending if ending <= 21 else 0


def net_win(rules: Rules, situation: Situation, ending: Ending, dealer_ending: int) -> Fraction:
    """What a finished hand wins. A free bet shares in a win, and never in a loss."""
    rate = _showdown(rules, ending.kind, dealer_ending)
    if ending.kind <= 21 and dealer_ending < DEALER_BLACKJACK:
        rate = _house_pay(rules, ending, dealer_ending, rate)
    if rate > 0:
        return _times(rate, ending.pays, situation.own + situation.free)
    still_on_table = ending.kind not in (BUSTED, RESCUED)
    one_bet_only = rules.hole_card == "OBO" or (
        rules.hole_card in ("OBBO", "BB1") and still_on_table
    )
    is_limited = dealer_ending == DEALER_BLACKJACK and one_bet_only
    return _times(rate, min(situation.own, 1) if is_limited else situation.own)


def shares_loss(rules: Rules, ending: int, dealer_ending: int) -> bool:
    """Whether the hand is one of those of its box that lose one bet between them."""
    if dealer_ending != DEALER_BLACKJACK:
        return False
    is_left = ending not in (BUSTED, RESCUED) and _showdown(rules, ending, dealer_ending) == LOSE
    return rules.hole_card == "OBO" or (rules.hole_card == "BB1" and is_left)


def _house_pay(rules: Rules, ending: Ending, dealer_total: int, usual: Fraction) -> Fraction:
    """What the first pay line that fits gives a plain total, in place of the `usual`."""
    for line in rules.pay_lines:
        if (
            ending.kind in line.player
            and dealer_total in line.dealer
            and ending.cards >= line.least_cards
            and {"WIN": WIN, "TIE": PUSH, "LOSE": LOSE}.get(line.usually, usual) == usual
        ):
            return line.pays
    return usual


def _showdown(rules: Rules, ending: int, dealer_ending: int) -> Fraction:
    """One of WIN, PUSH, LOSE_HALF and LOSE. The first case that fits decides."""
    tie = {"TIEPUSH": PUSH, "TIELOSE": LOSE, "TIEWIN": WIN}[rules.ties]
    if ending == BUSTED:
        return LOSE
    if ending in (SURRENDERED_EARLY, RESCUED):
        return LOSE_HALF
    if ending == WON_AT_ONCE or (ending == PLAYER_BLACKJACK and rules.wins_at_once != "NOWIN"):
        return WIN
    if ending == CHARLIE and rules.charlie_wins:
        return WIN
    if ending == PLAYER_BLACKJACK and rules.player_blackjack == "PBJ":
        return tie if dealer_ending in (DEALER_BLACKJACK, DEALER_PLAIN_BLACKJACK) else WIN
    if dealer_ending == DEALER_BLACKJACK:
        return LOSE
    if ending == SURRENDERED_LATE:
        return LOSE_HALF
    if ending in (CHARLIE, BONUS_21):
        return WIN
    if dealer_ending == 22 and rules.push_22:
        return PUSH
    mine, theirs = min(ending, 21), 21 if dealer_ending == DEALER_PLAIN_BLACKJACK else dealer_ending
    return WIN if theirs > 21 or mine > theirs else tie if mine == theirs else LOSE


def dealer_hits(rules: Rules, total: int, soft: bool, to_beat: int) -> bool:
    """Whether a dealer with two or more cards, and no blackjack, takes another."""
    return {
        "H17": total < 17 or (total == 17 and soft),
        "S17": total < 17,
        "LEVEL": total < to_beat,
        "AHEAD": total <= to_beat,
    }[rules.dealer]


def total_after(rules: Rules, total: int, soft: bool, card: int) -> tuple[int, bool]:
    """The total and softness after a card. An ace counts 11 until that would bust."""
    if card == ACE and rules.aces == "ACE11":
        return total + 11, False
    if card == ACE and rules.aces == "ACE1/11" and total <= 10:
        return total + 11, True
    total += card
    return (total - 10, False) if soft and total > 21 else (total, soft)


@cache  # Fractions are slow, and few products differ.
def _times(*factors: Fraction | int) -> Fraction:
    return Fraction(prod(factors))


def _is_split(origin: int) -> bool:
    return origin not in (NOT_SPLIT, SWAPPED)


def _is_blackjack(rules: Rules, cards: Cards, origin: int) -> bool:
    return origin == NOT_SPLIT and len(cards) == 2 and hand_total(cards, rules.aces)[0] == 21


def _bonuses_earned(
    rules: Rules, cards: Cards, origin: int, doubles: int, suit: int
) -> list[Bonus]:
    if doubles or (_is_split(origin) and not rules.bonus_after_split):
        return []
    suits = (ANY_SUITS,) if suit == MIXED_SUITS else (ANY_SUITS, ONE_SUIT, SUITS[suit])
    possible = _bonuses_in_any_suits(rules, cards, _is_blackjack(rules, cards, origin))
    return [bonus for bonus in possible if bonus.suits in suits]


def _bonuses_in_any_suits(rules: Rules, cards: Cards, blackjack: bool) -> list[Bonus]:
    """The bonuses for these cards, given from the lowest, if their suits are right."""
    if not rules.bonuses or hand_total(cards, rules.aces)[0] != 21:
        return []
    if blackjack:
        return [bonus for bonus in rules.bonuses if bonus.for_blackjack]
    return [
        bonus
        for bonus in rules.bonuses
        if bonus.cards == cards or 0 < bonus.least_cards <= len(cards)
    ]
