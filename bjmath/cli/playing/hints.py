"""What each choice is worth, given every card that the player has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bjmath.game import Game
from bjmath.model.actions import TIE, Action
from bjmath.model.cards import ACE, TEN, Cards, hand_total
from bjmath.model.errors import InputError
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.simulation.round_view import Hand, Round, pips_of

INSURE, DECLINE = "insure", "decline"
INSURANCE_BET = 0.5

_game = lru_cache(maxsize=8)(Game)


@dataclass(frozen=True)
class Hint:
    evs: Mapping[str, float]
    """Per stake, in the order that settles ties. A choice that can empty the shoe has none."""
    meaning: str
    covers_round: bool = True
    """False for one hand of a split, whose choices also bear a little on the hands after it."""

    @property
    def best(self) -> str | None:
        return next((choice for choice in self.evs if not self.cost(choice)), None)

    def cost(self, choice: str) -> float:
        shortfall = max(self.evs.values()) - self.evs[choice]
        return shortfall if shortfall > TIE else 0.0


def hint_for(seen: Round, hand: Hand, shoe: Shoe, choices: Sequence[str]) -> Hint:
    """The hint for the hand whose turn it is, in a round that started from `shoe`."""
    try:
        hint = _action_hint(seen, hand, shoe) if seen.options else _insurance_hint(seen, hand, shoe)
    except InputError:
        # The round may need the discards, or has already drawn on them.
        return Hint({}, "the shoe can run out in this round")
    return replace(hint, evs={choice: ev for choice, ev in hint.evs.items() if choice in choices})


def _insurance_hint(seen: Round, hand: Hand, shoe: Shoe) -> Hint:
    ev = INSURANCE_BET * _game(seen.context.rules, shoe).insurance(pips_of(hand.cards))
    return Hint({DECLINE: 0.0, INSURE: ev}, "the insurance bet alone")


def _action_hint(seen: Round, hand: Hand, shoe: Shoe) -> Hint:
    if len(seen.hands) > 1:
        return _split_hand_hint(seen, hand, shoe)
    play = _game(seen.context.rules, shoe).hand(pips_of(hand.cards), seen.dealer[0].pips)
    return Hint(dict(play.evs.items()), play.context.given)


def _split_hand_hint(seen: Round, hand: Hand, shoe: Shoe) -> Hint:
    """A split hand is valued as an unsplit one, in a shoe without the other hands' cards.

    The table offers only what is legal after a split, and never asks about a two-card 21, so
    neither a blackjack's payout nor a forbidden double comes into it.
    """
    rules, cards, up = seen.context.rules, pips_of(hand.cards), seen.dealer[0].pips
    others = [card for other in seen.hands if other.number != hand.number for card in other.cards]
    shoe = shoe.without(pips_of(others))
    # With no split left the table offers none, but SPL0 would clash with the rules on split aces.
    splits_left = rules.splits and max(rules.splits - (len(seen.hands) - 1), 1)
    play = _game(replace(rules, splits=splits_left, surrender="NS"), shoe).hand(cards, up)
    # Under OBO the first hand carries the one bet that a dealer's blackjack takes.
    spared = rules.hole_card == "OBO" and hand.number > 1
    refund = _chance_of_dealer_blackjack(rules, shoe, cards, up) if spared else 0.0
    evs: dict[str, float] = {action: ev + refund for action, ev in play.evs.items()}
    return Hint(evs, f"this hand alone, {play.context.given}", covers_round=False)


def _chance_of_dealer_blackjack(rules: Rules, shoe: Shoe, cards: Cards, up: int) -> float:
    unseen = shoe.without((*cards, up))
    holes = [hole for hole in (ACE, TEN) if hand_total((up, hole), rules.aces)[0] == 21]
    return sum(unseen[hole] for hole in holes) / sum(unseen.counts)


def split_assumption(rules: Rules) -> str:
    """What the EV of a split takes for granted."""
    resplits = "" if rules.splits == 1 else ", always resplitting"
    return f"{Action.SPLIT}: all its hands, under {rules.split_play}{resplits}"
