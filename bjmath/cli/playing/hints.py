"""What each choice is worth, given every card that the player has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bjmath.game import Game
from bjmath.model.actions import TIE, Action
from bjmath.model.errors import InputError
from bjmath.model.questions import HandQuestion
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
    """The hand alone, in a shoe without the other hands' cards."""
    others = [card for other in seen.hands if other.number != hand.number for card in other.cards]
    cards, splits, drawn = pips_of(hand.cards), len(seen.hands) - 1, list(pips_of(others))
    for _ in range(splits):
        drawn.remove(cards[0])
    game = _game(seen.context.rules, shoe.without(drawn))
    asked = HandQuestion.ask(game.rules, game.shoe, cards, seen.dealer[0].pips, split=splits)
    play = game.solver.hand_evs(replace(asked, is_first=hand.number == 1), None, "composition")
    return Hint(dict(play.evs.items()), play.context.given, covers_round=False)


def split_assumption(rules: Rules) -> str:
    """What the EV of a split takes for granted."""
    resplits = "" if rules.splits == 1 else ", always resplitting"
    return f"{Action.SPLIT}: all its hands, under {rules.split_play}{resplits}"
