"""What the rules allow and what they pay. Nothing here knows about chance."""

from fractions import Fraction
from typing import Literal, NamedTuple

from bjmath.model.actions import Action
from bjmath.model.cards import ACE, TEN, Cards, hand_total
from bjmath.model.rules import Rules

DOUBLING_TOTALS = {"DOA": range(21), "D9": range(9, 12), "D10": range(10, 12), "ND": range(0)}


class Finished(NamedTuple):
    """All that matters about a hand once the player is done with it."""

    state: Literal["live", "bust", "early", "late", "won", "charlie", "blackjack"]
    """A surrender is "early" or "late", and a win at once is "won"."""
    bet: int = 1
    total: int = 0
    paid_as_blackjack: bool = False


def is_blackjack(rules: Rules, cards: Cards) -> bool:
    """Whether unsplit `cards` are a two-card 21."""
    return rules.aces != "ACE1" and cards in ((ACE, TEN), (TEN, ACE))


def total_after(rules: Rules, total: int, soft: bool, card: int) -> tuple[int, bool]:
    if card == ACE and rules.aces == "ACE11":
        return total + 11, False
    if card == ACE and rules.aces == "ACE1/11" and total <= 10:
        return total + 11, True
    return (total + card - 10, False) if soft and total + card > 21 else (total + card, soft)


def dealer_stops(rules: Rules, total: int, soft: bool, player_total: int) -> bool:
    if rules.dealer == "LEVEL":
        return total >= player_total
    if rules.dealer == "AHEAD":
        return total > player_total
    return total >= (18 if soft and rules.dealer == "H17" else 17)


def surrender_against(rules: Rules, up: int) -> Literal["early", "late"] | None:
    if rules.surrender == "ES" or ("ES10" in rules.surrender and up != ACE):
        return "early"
    return "late" if "LS" in rules.surrender else None


def legal_actions(
    rules: Rules, cards: Cards, up: int, pair: int = 0, splits: int = 0
) -> tuple[Action, ...]:
    """An unbusted hand's actions, where `pair` is the card that has been split `splits` times."""
    total, soft = hand_total(cards, rules.aces)
    if (
        is_blackjack(rules, cards)
        or len(cards) == rules.charlie
        or (total == 21 and (rules.must_stand_on_21 or rules.wins_at_once == "WIN21"))
    ):
        return (Action.STAND,)
    two_cards, split_ace = len(cards) == 2, pair == ACE
    allowed = {
        Action.STAND: True,
        Action.HIT: not split_ace or rules.hit_split_aces,
        Action.DOUBLE: two_cards
        and total in DOUBLING_TOTALS[rules.doubling]
        and (not soft or rules.doubling == "DOA")
        and (rules.double_split_aces if split_ace else not pair or rules.double_after_split),
        Action.SPLIT: two_cards
        and cards[0] == cards[1]
        and (rules.splits is None or splits < rules.splits)
        and (not split_ace or rules.resplit_aces),
        Action.SURRENDER: two_cards and not pair and surrender_against(rules, up) is not None,
    }
    return tuple(action for action, legal in allowed.items() if legal)


def finished(rules: Rules, cards: Cards, bet: int, is_split: bool) -> Finished:
    """A hand that takes no more cards."""
    total, _ = hand_total(cards, rules.aces)
    blackjack = not is_split and is_blackjack(rules, cards)
    if total > 21:
        return Finished("bust", bet)
    if {"NOWIN": False, "WINBJ": blackjack, "WIN21": total == 21}[rules.wins_at_once]:
        return Finished("won", bet, paid_as_blackjack=blackjack)
    if blackjack and rules.player_blackjack == "PBJ":
        return Finished("blackjack", paid_as_blackjack=True)
    if len(cards) == rules.charlie:
        return Finished("charlie", bet)
    # Against a dealer who always reaches 17, lower totals are all alike.
    return Finished("live", bet, total if rules.dealer_chases_player else max(total, 16), blackjack)


def net_win(
    rules: Rules, hands: tuple[Finished, ...], dealer_total: int, dealer_blackjack: bool
) -> Fraction:
    """The round's result."""
    beats_all = dealer_blackjack and rules.dealer_blackjack == "DBJ"

    def result(hand: Finished) -> Fraction | int:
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
