"""The checker's reading of the rules: what a hand may do, what each action does, and what pays.

No other module of the checker reads a rule, and nothing here draws a card. Cards are their pips.
"""

from collections.abc import Hashable
from fractions import Fraction
from typing import Literal, NamedTuple

from bjmath.model.actions import Action
from bjmath.model.cards import ACE, TEN, Cards, hand_total
from bjmath.model.rules import Rules

DOUBLING_TOTALS = {"DOA": range(21), "D9": range(9, 12), "D10": range(10, 12), "ND": range(0)}
INSURANCE_ODDS = 2


class ActionEffect(NamedTuple):
    """What an action does to the hand that takes it."""

    draws_card: bool
    ends_hand: bool
    added_bet: int = 0


EFFECTS = {
    Action.STAND: ActionEffect(draws_card=False, ends_hand=True),
    Action.HIT: ActionEffect(draws_card=True, ends_hand=False),
    Action.DOUBLE: ActionEffect(draws_card=True, ends_hand=True, added_bet=1),
    Action.SURRENDER: ActionEffect(draws_card=False, ends_hand=True),
}
"""Every action but a split, which replaces the hand with two that each carry an original bet."""


class FinishedHand(NamedTuple):
    """All that matters about a hand once the player is done with it."""

    state: Literal["live", "bust", "early", "late", "won", "charlie", "blackjack"]
    """A surrender is "early" or "late", and a win at once is "won"."""
    bet: int = 1
    total: int = 0
    paid_as_blackjack: bool = False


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


def peek_ends_round(rules: Rules, up: int, hole: int) -> bool:
    """Whether the dealer finds a blackjack before the player draws."""
    return rules.hole_card == "PEEK" and is_blackjack(rules, (up, hole))


def action_when_peek_ends_round(action: Action) -> Action:
    """What becomes of the player's intended action. `net_win` decides what a surrender saves."""
    return action if action == Action.SURRENDER else Action.STAND


def acts_after_peek(rules: Rules, cards: Cards, up: int) -> bool:
    """Whether an unsplit hand makes its choice knowing that the dealer has no blackjack."""
    may_surrender = Action.SURRENDER in legal_actions(rules, cards, up)
    early = may_surrender and surrender_timing(rules, cards, up) == "early"
    return rules.hole_card == "PEEK" and not early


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


def surrender_timing(rules: Rules, cards: Cards, up: int) -> Literal["early", "late"] | None:
    """Which surrender is open to unsplit `cards`, if any."""
    if len(cards) != 2:
        return "late" if rules.surrender_any_cards else None
    if rules.surrender == "ES" or ("ES10" in rules.surrender and up != ACE):
        return "early"
    return "late" if "LS" in rules.surrender else None


def legal_actions(
    rules: Rules, cards: Cards, up: int, pair: int = 0, splits: int = 0
) -> tuple[Action, ...]:
    """An unbusted hand's actions, where `pair` is the card that has been split `splits` times."""
    total, soft = hand_total(cards, rules.aces)
    if (
        (not pair and is_blackjack(rules, cards))
        or len(cards) == rules.charlie
        or (total == 21 and (rules.must_stand_on_21 or rules.wins_at_once == "WIN21"))
    ):
        return (Action.STAND,)
    two_cards, split_ace = len(cards) == 2, pair == ACE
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


def splits_are_unlimited(rules: Rules) -> bool:
    """Whether only the shoe limits the number of splits."""
    return rules.splits is None


def removed_for_split_choices(rules: Rules, pair: int) -> Cards:
    """The cards that a split hand takes to be out of the shoe when it picks its best action."""
    return (pair,) if rules.split_play == "CDP1" else ()


def features_that_matter(rules: Rules, cards: Cards) -> Hashable:
    """All that the rules can tell about three or more cards. Hands that share it play alike."""
    return *total_of(rules, cards), len(cards) if rules.charlie else 0


def finished(
    rules: Rules, cards: Cards, last_action: Action, up: int, is_split: bool
) -> FinishedHand:
    """A hand that takes no more cards, with any that its last action drew."""
    if last_action == Action.SURRENDER:
        timing = surrender_timing(rules, cards, up)
        assert timing
        return FinishedHand(timing)
    bet = 1 + EFFECTS[last_action].added_bet
    total, _ = hand_total(cards, rules.aces)
    blackjack = not is_split and is_blackjack(rules, cards)
    if total > 21:
        return FinishedHand("bust", bet)
    if {"NOWIN": False, "WINBJ": blackjack, "WIN21": total == 21}[rules.wins_at_once]:
        return FinishedHand("won", bet, paid_as_blackjack=blackjack)
    if blackjack and rules.player_blackjack == "PBJ":
        return FinishedHand("blackjack", paid_as_blackjack=True)
    if len(cards) == rules.charlie:
        return FinishedHand("charlie", bet)
    # Against a dealer who always reaches 17, lower totals are all alike.
    return FinishedHand(
        "live", bet, total if rules.dealer_chases_player else max(total, 16), blackjack
    )


def net_win(
    rules: Rules, hands: tuple[FinishedHand, ...], dealer_total: int, dealer_blackjack: bool
) -> Fraction:
    """What the round's hands win together, in original bets."""
    beats_all = dealer_blackjack and rules.dealer_blackjack == "DBJ"

    def result(hand: FinishedHand) -> Fraction | int:
        win = rules.blackjack_pays if hand.paid_as_blackjack else hand.bet
        tie = {"TIEPUSH": 0, "TIELOSE": -hand.bet, "TIEWIN": win}[rules.ties]
        match hand.state:
            case "won":
                return win
            case "early":
                return Fraction(-1, 2)
            case "blackjack":
                return tie if dealer_blackjack else win
            case _ if beats_all or hand.state == "bust":
                return -hand.bet
            case "late":
                return Fraction(-1, 2)
            case _ if hand.state == "charlie" or dealer_total > 21 or hand.total > dealer_total:
                return win
        return tie if hand.total == dealer_total else -hand.bet

    net = Fraction(sum(map(result, hands)))
    return max(net, Fraction(-1)) if beats_all and rules.hole_card == "OBO" else net


def payoff_denominator(rules: Rules) -> int:
    """A number that makes every `net_win` whole when it is multiplied by it."""
    return 2 * rules.blackjack_pays.denominator
