"""What each choice is worth, given every card that the player has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bjmath.model.actions import TIE, Action
from bjmath.model.errors import InputError
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.simulation.round_evs import hand_evs, recent_game
from bjmath.simulation.round_record import SWITCH_CHOICES, Hand, Round, pips_of

INSURE, DECLINE = "insure", "decline"


@dataclass(frozen=True)
class Hint:
    evs: Mapping[str, float]
    """Per stake, in the order that settles ties. A choice that can empty the shoe has none."""
    meaning: str
    covers_round: bool = True
    """False for one hand of several, whose choices also bear a little on the hands after it."""

    @property
    def best(self) -> str | None:
        return next((choice for choice in self.evs if not self.cost(choice)), None)

    def cost(self, choice: str) -> float:
        shortfall = max(self.evs.values()) - self.evs[choice]
        return shortfall if shortfall > TIE else 0.0


def hint_for(seen: Round, hand: Hand, shoe: Shoe, choices: Sequence[str]) -> Hint:
    """The hint for the hand whose turn it is, in a round that started from `shoe`."""
    try:
        if seen.options == SWITCH_CHOICES:
            hint = _switch_hint(seen, shoe)
        else:
            hint = _action_hint(seen, hand, shoe) if seen.options else _insurance_hint(seen, shoe)
    except InputError:
        # The round may need the discards, or has already drawn on them.
        return Hint({}, "the shoe can run out in this round")
    return replace(hint, evs={choice: ev for choice, ev in hint.evs.items() if choice in choices})


def _insurance_hint(seen: Round, shoe: Shoe) -> Hint:
    held = pips_of(card for hand in seen.hands for card in hand.cards)
    ev = seen.insurance_stake * recent_game(seen.context.rules, shoe).insurance(held)
    return Hint({DECLINE: 0.0, INSURE: ev}, "the insurance bet alone")


def _switch_hint(seen: Round, shoe: Shoe) -> Hint:
    first, second = (pips_of(hand.cards) for hand in seen.hands)
    both = recent_game(seen.context.rules, shoe).switch(first, second, seen.dealer[0].pips)
    return Hint(dict(both.evs.items()), f"both hands together, {both.context.given}")


def _action_hint(seen: Round, hand: Hand, shoe: Shoe) -> Hint:
    play = hand_evs(seen, hand, shoe)
    boxes = [other.box for other in seen.hands if other.number != hand.number]
    alone = ", this hand alone" if boxes and hand.box not in boxes else ""
    return Hint(dict(play.evs.items()), play.context.given + alone, covers_round=not boxes)


def split_assumption(rules: Rules) -> str:
    """What the EV of a split takes for granted."""
    resplits = "" if rules.splits == 1 else ", always resplitting"
    return f"{Action.SPLIT}: all its hands, under {rules.split_play}{resplits}"
