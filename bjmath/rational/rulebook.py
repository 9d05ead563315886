"""The checker's reading of the rules: what a hand may do, what each action does, and what pays.

No other module of the checker reads a rule, and nothing here draws a card. Cards are their pips,
and money is counted in original bets.
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from math import inf, lcm
from typing import Literal, NamedTuple

from bjmath.model.actions import Action
from bjmath.model.bonuses import ANY_SUITS, ONE_SUIT, Bonus
from bjmath.model.cards import ACE, TEN, Cards, TypedCard, hand_total
from bjmath.model.rules import Rules

DOUBLING_TOTALS = {
    "DOA": range(21),
    "D8": range(8, 12),
    "D9": range(9, 12),
    "D10": range(10, 12),
    "D11": range(11, 12),
    "ND": range(0),
}
FREE_DOUBLING_TOTALS = range(9, 12)
INSURANCE_ODDS = 2
DRAWS_A_CARD = (Action.HIT, Action.DOUBLE)
"""These actions play on. A split starts two hands, and every other action ends the hand."""


class HandInPlay(NamedTuple):
    """A hand in play, with its cards from the lowest, and its bets."""

    cards: Cards
    is_blackjack: bool = False
    """An ace and ten that come of a split or a swap are not one."""
    pair: int = 0
    """The card that was split to make this hand, if any."""
    first_bet: Literal["original", "added", "free"] = "original"
    """A split leaves the first hand its bet, and gives the new hand an added or a free one."""
    paid_bets: int = 1
    free_bets: int = 0
    doubles: int = 0
    typed: tuple[TypedCard, ...] = ()
    """The cards that a question gave, in order, where it gave any suit that matters."""

    @property
    def bets(self) -> int:
        """What the hand wins at even money."""
        return self.paid_bets + self.free_bets


class FinishedHand(NamedTuple):
    """All that matters about a hand once the player is done with it."""

    state: Literal["settled", "decided", "blackjack", "live"]
    """A "settled" hand gets `win` whatever the dealer holds, and a "decided" one gets it unless
    the dealer has blackjack. Only a "live" hand is compared with the dealer's total."""
    win: Fraction | int
    loss: int = 0
    loss_to_blackjack: int = 0
    total: int = 0
    length: int = 0
    """Its number of cards, as far as any pay line counts them."""
    suited_bonuses: tuple[Bonus, ...] = ()
    """The bonuses that the hand earns if `cards` turn out to have the right suits."""
    cards: Cards = ()
    typed: tuple[TypedCard, ...] = ()


# Cards, and the dealer.


def total_of(rules: Rules, cards: Cards) -> tuple[int, bool]:
    """The total of `cards`, and whether it is soft."""
    return hand_total(cards, rules.aces)


def is_bust(rules: Rules, cards: Cards) -> bool:
    """Whether `cards` total more than 21."""
    return total_of(rules, cards)[0] > 21


def is_blackjack(rules: Rules, cards: Cards) -> bool:
    """Whether unsplit `cards` are a two-card 21."""
    return rules.aces != "ACE1" and cards in ((ACE, TEN), (TEN, ACE))


def is_dealer_blackjack(rules: Rules, cards: Cards) -> bool:
    """Whether the dealer's `cards` are a blackjack that is more than a plain 21."""
    return is_blackjack(rules, cards) and rules.dealer_blackjack == "DBJ"


def dealer_cards_shown(rules: Rules) -> int:
    """How many of the dealer's cards are face up."""
    return 2 if rules.exposed else 1


def groups_of_hole_card(rules: Rules) -> tuple[Cards, ...]:
    """Each thing that the player can be told of the hole card: some ranks, or else nothing."""
    return rules.hole_groups or ((),)


def peeks_under(rules: Rules, up: int) -> bool:
    """Whether the dealer looks at the hole card before the player acts."""
    return rules.hole_card == "PEEK" or (rules.hole_card == "PEEKA" and up == ACE)


def peek_ends_round(rules: Rules, dealer_cards: Cards) -> bool:
    """Whether the dealer's two cards are a blackjack that shows before the player draws."""
    return peeks_under(rules, dealer_cards[0]) and is_blackjack(rules, dealer_cards)


def total_after(rules: Rules, total: int, soft: bool, card: int) -> tuple[int, bool]:
    """The total and its softness after one more card."""
    if card == ACE and rules.aces == "ACE11":
        return total + 11, False
    if card == ACE and rules.aces == "ACE1/11" and total <= 10:
        return total + 11, True
    return (total + card - 10, False) if soft and total + card > 21 else (total + card, soft)


def dealer_stops(rules: Rules, total: int, soft: bool, player_total: int) -> bool:
    """Whether a dealer with two or more cards stands."""
    if rules.dealer == "LEVEL":
        return total >= player_total
    if rules.dealer == "AHEAD":
        return total > player_total
    return total >= (18 if soft and rules.dealer == "H17" else 17)


def dealer_must_play(rules: Rules, dealer_cards: Cards, hands: tuple[FinishedHand, ...]) -> bool:
    """Whether any hand's result depends on what the dealer draws to these two cards."""
    live = any(hand.state == "live" for hand in hands)
    return live and not is_dealer_blackjack(rules, dealer_cards)


# What the player may do.


def hands_dealt(rules: Rules) -> int:
    """How many hands the player starts with. A round's figures are per unit of all their bets."""
    return 2 if rules.switch else 1


def dealt(rules: Rules, cards: Cards) -> HandInPlay:
    """The hand of these cards, on the original bet."""
    return HandInPlay(tuple(sorted(cards)), is_blackjack(rules, cards))


def kept_and_switched(
    rules: Rules, first: Cards, second: Cards
) -> tuple[tuple[HandInPlay, HandInPlay], ...]:
    """Two hands as they were dealt, and then with their second cards swapped."""
    one, other = sorted((first[0], second[1])), sorted((second[0], first[1]))
    return (dealt(rules, first), dealt(rules, second)), (
        HandInPlay(tuple(one)),
        HandInPlay(tuple(other)),
    )


def action_when_peek_ends_round(action: Action) -> Action:
    """What becomes of the player's intended action. `finished` decides what a surrender saves."""
    return action if action == Action.SURRENDER else Action.STAND


def acts_after_peek(rules: Rules, hand: HandInPlay, up: int) -> bool:
    """Whether a hand makes its choice knowing that the dealer has no blackjack."""
    may_surrender = Action.SURRENDER in legal_actions(rules, hand, up)
    early = may_surrender and surrender_timing(rules, hand.cards, up) == "early"
    return peeks_under(rules, up) and not early


def surrender_timing(rules: Rules, cards: Cards, up: int) -> Literal["early", "late"] | None:
    """Which surrender is open to unsplit `cards`, if any."""
    if rules.surrender == "LSNA" and up == ACE:
        return None
    if len(cards) != 2:
        return "late" if rules.surrender_any_cards else None
    if rules.surrender == "ES" or ("ES10" in rules.surrender and up != ACE):
        return "early"
    return "late" if "LS" in rules.surrender else None


def legal_actions(rules: Rules, hand: HandInPlay, up: int, splits: int = 0) -> tuple[Action, ...]:
    """An unbusted hand's actions, once the hand that was dealt has been split `splits` times."""
    cards, pair = hand.cards, hand.pair
    total, soft = total_of(rules, cards)
    if (
        hand.is_blackjack
        or len(cards) == rules.charlie
        or (total == 21 and (rules.must_stand_on_21 or rules.wins_at_once == "WIN21"))
        or bonuses_that_fit(rules, hand)
    ):
        return (Action.STAND,)
    two_cards, split_ace = len(cards) == 2, pair == ACE
    if hand.doubles:
        allowed = {
            Action.STAND: True,
            Action.DOUBLE: hand.doubles <= rules.redoubles and total < 21,
            Action.RESCUE: rules.rescue,
        }
    else:
        allowed = {
            Action.STAND: True,
            Action.HIT: not split_ace or rules.hit_split_aces,
            Action.DOUBLE: (two_cards or rules.double_any_cards)
            and total in DOUBLING_TOTALS[rules.doubling]
            and (not soft or rules.doubling == "DOA")
            and (rules.double_split_aces if split_ace else not pair or rules.double_after_split),
            Action.SPLIT: two_cards
            and cards[0] == cards[1]
            and (rules.splits is None or splits < rules.splits)
            and (not split_ace or rules.resplit_aces),
            Action.SURRENDER: not pair and surrender_timing(rules, cards, up) is not None,
        }
    return tuple(action for action, legal in allowed.items() if legal)


def doubled(rules: Rules, hand: HandInPlay) -> HandInPlay:
    """The hand with its bet raised, before it gets its card."""
    total, soft = total_of(rules, hand.cards)
    more = rules.doubles_to * hand.bets - hand.bets
    hand = hand._replace(doubles=hand.doubles + 1)
    if rules.free_double and len(hand.cards) == 2 and total in FREE_DOUBLING_TOTALS and not soft:
        return hand._replace(free_bets=hand.free_bets + more)
    return hand._replace(paid_bets=hand.paid_bets + more)


def split(rules: Rules, hand: HandInPlay) -> tuple[HandInPlay, HandInPlay]:
    """The hands of one card that a pair becomes: the first with its bet, and a new one."""
    pair = hand.cards[0]
    first = hand._replace(cards=(pair,), pair=pair, typed=hand.typed[:1])
    new = first._replace(first_bet="added", typed=hand.typed[1:])
    if rules.free_split and pair != TEN:
        new = new._replace(first_bet="free", paid_bets=0, free_bets=1)
    return first, new


def as_if_unsplit(hand: HandInPlay) -> HandInPlay:
    """The hand whose values a split hand chooses by: the same cards, on the same kind of bet."""
    return hand._replace(pair=0, first_bet="free" if hand.first_bet == "free" else "original")


def most_splits(rules: Rules, pair: int) -> float:
    """How often a pair of this card may be split in all, which may be infinite."""
    most = inf if rules.splits is None else rules.splits
    return most if pair != ACE or rules.resplit_aces else min(most, 1)


def removed_for_split_choices(rules: Rules, pair: int) -> Cards:
    """The cards that a split hand takes to be out of the shoe when it picks its best action."""
    return (pair,) if rules.split_play == "CDP1" else ()


def features_that_matter(rules: Rules, cards: Cards) -> Hashable:
    """All that the rules can tell about three or more cards from the infinite deck."""
    if any(Counter(cards) <= Counter(bonus.cards) for bonus in rules.bonuses):
        return cards
    counts_cards = rules.charlie or any(bonus.least_cards for bonus in rules.bonuses)
    return total_of(rules, cards), len(cards) if counts_cards or _longest_in_pays(rules) > 2 else 0


def _longest_in_pays(rules: Rules) -> int:
    return max((line.least_cards for line in rules.pay_lines), default=0)


# What a hand wins.


def bonuses_that_fit(rules: Rules, hand: HandInPlay) -> tuple[Bonus, ...]:
    """The bonuses for this hand's cards, whatever suits they ask for."""
    if hand.doubles or total_of(rules, hand.cards)[0] != 21:
        return ()
    return tuple(
        bonus
        for bonus in rules.bonuses
        if (bonus.for_blackjack and hand.is_blackjack)
        or bonus.cards == hand.cards
        or 0 < bonus.least_cards <= len(hand.cards)
    )


def loss_to_blackjack(rules: Rules, hand: HandInPlay) -> int:
    """What a dealer's blackjack takes from a hand that is not yet settled."""
    if rules.hole_card == "OBO":
        return int(hand.first_bet == "original")
    if rules.hole_card in ("OBBO", "BB1") and not is_bust(rules, hand.cards):
        return 1
    return hand.paid_bets


def finished(rules: Rules, hand: HandInPlay, last_action: Action, up: int) -> FinishedHand:
    """A hand that has gone bust, or that has stood, surrendered or been rescued."""
    total, _ = total_of(rules, hand.cards)
    taken, half = loss_to_blackjack(rules, hand), Fraction(hand.bets, 2)
    if total > 21:
        return FinishedHand("decided", -hand.paid_bets, loss_to_blackjack=taken)
    if last_action == Action.RESCUE:
        return FinishedHand("settled", -half)
    if last_action == Action.SURRENDER:
        early = surrender_timing(rules, hand.cards, up) == "early"
        return FinishedHand("settled" if early else "decided", -half, loss_to_blackjack=taken)

    win = rules.blackjack_pays if hand.is_blackjack else hand.bets
    if {"NOWIN": False, "WINBJ": hand.is_blackjack, "WIN21": total == 21}[rules.wins_at_once]:
        stood = FinishedHand("settled", win)
    elif hand.is_blackjack and rules.player_blackjack == "PBJ":
        stood = FinishedHand("blackjack", win, hand.paid_bets)
    elif len(hand.cards) == rules.charlie:
        stood = FinishedHand("settled" if rules.charlie_wins else "decided", win, 0, taken)
    else:
        # Against a dealer who always reaches 17, lower totals are alike unless a pay says not.
        total = total if rules.dealer_chases_player or rules.pay_lines else max(total, 16)
        length = min(len(hand.cards), _longest_in_pays(rules))
        stood = FinishedHand("live", win, hand.paid_bets, taken, total, length)

    bonuses = bonuses_that_fit(rules, hand) if rules.bonus_after_split or not hand.pair else ()
    if suited := tuple(bonus for bonus in bonuses if bonus.suits != ANY_SUITS):
        stood = stood._replace(suited_bonuses=suited, cards=hand.cards, typed=hand.typed)
    return _earning(stood, [bonus for bonus in bonuses if bonus.suits == ANY_SUITS])


def in_suit(hand: FinishedHand, suit: str | None) -> FinishedHand:
    """The hand once its cards are known to be all of `suit`, or with None to be of mixed suits."""
    earned = [bonus for bonus in hand.suited_bonuses if suit and bonus.suits in (ONE_SUIT, suit)]
    return _earning(hand._replace(suited_bonuses=(), cards=(), typed=()), earned)


def _earning(hand: FinishedHand, bonuses: list[Bonus]) -> FinishedHand:
    """An undoubled 21 with these bonuses. Each but a blackjack's makes it win as a Charlie does."""
    for bonus in bonuses:
        hand = hand._replace(win=max(hand.win, bonus.pays))
        if hand.state == "live" and not bonus.for_blackjack:
            hand = hand._replace(state="decided")
    return hand


def net_win(
    rules: Rules, hands: tuple[FinishedHand, ...], dealer_total: int, dealer_blackjack: bool
) -> Fraction:
    """What the round's hands win together, once their suits are known."""

    def result(hand: FinishedHand) -> Fraction | int:
        tie = {"TIEPUSH": 0, "TIELOSE": -hand.loss, "TIEWIN": hand.win}[rules.ties]
        match hand.state:
            case "settled":
                return hand.win
            case "blackjack":
                return tie if dealer_blackjack else hand.win
            case _ if dealer_blackjack and rules.dealer_blackjack == "DBJ":
                return -hand.loss_to_blackjack
            case "decided":
                return hand.win
        return _against_total(rules, hand, dealer_total)

    net = Fraction(sum(map(result, hands)))
    if dealer_blackjack and rules.hole_card == "BB1":
        left = sum(hand.state in ("live", "decided") and hand.win > 0 for hand in hands)
        net += max(left - 1, 0)
    return net


def _against_total(rules: Rules, hand: FinishedHand, dealer_total: int) -> Fraction | int:
    """What a live hand wins from a dealer who has no blackjack."""
    if dealer_total == 22 and rules.push_22:
        usually = "TIE"
    elif dealer_total > 21 or hand.total > dealer_total:
        usually = "WIN"
    else:
        usually = "LOSE" if hand.total < dealer_total else rules.ties[3:].replace("PUSH", "TIE")
    for pays, player, dealer, least_cards, if_usually in rules.pay_lines:
        fits = hand.total in player and dealer_total in dealer and hand.length >= least_cards
        if fits and (not if_usually or if_usually == usually):
            return pays * (hand.win if pays > 0 else hand.loss)
    return {"WIN": hand.win, "TIE": 0, "LOSE": -hand.loss}[usually]


def payoff_denominator(rules: Rules) -> int:
    """A number that makes every `net_win` whole when it is multiplied by it."""
    rates = [rules.blackjack_pays, *(bonus.pays for bonus in rules.bonuses)]
    rates += [line.pays for line in rules.pay_lines]
    return lcm(2, *(rate.denominator for rate in rates))


def pays_by_suit(rules: Rules) -> bool:
    """Whether any hand can have `suited_bonuses`."""
    return any(bonus.suits != ANY_SUITS for bonus in rules.bonuses)
