"""What each choice is worth, given every card that the player has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bjmath.game import Game
from bjmath.model.actions import TIE, Action
from bjmath.model.errors import InputError
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.simulation.round_record import SWITCH_CHOICES, Card, Hand, Round, pips_of

INSURE, DECLINE = "insure", "decline"

_game = lru_cache(maxsize=8)(Game)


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
    ev = seen.insurance_stake * _game(seen.context.rules, shoe).insurance(held)
    return Hint({DECLINE: 0.0, INSURE: ev}, "the insurance bet alone")


def _switch_hint(seen: Round, shoe: Shoe) -> Hint:
    first, second = (pips_of(hand.cards) for hand in seen.hands)
    both = _game(seen.context.rules, shoe).switch(first, second, seen.dealer[0].pips)
    return Hint(dict(both.evs.items()), f"both hands together, {both.context.given}")


def _action_hint(seen: Round, hand: Hand, shoe: Shoe) -> Hint:
    """The hand alone, in a shoe without any other hands' cards."""
    rules = seen.context.rules
    cards, shown = _as_text(rules, hand.cards), _as_text(rules, seen.shown)
    others = [other for other in seen.hands if other.number != hand.number]
    siblings = [other for other in others if other.box == hand.box]
    # The question itself removes the pair card of each hand from the same split.
    gone = [card for other in others for card in other.cards[other in siblings :]]
    game = _game(rules, shoe.without(_as_text(rules, gone)))
    doubled, free = hand.actions.count(Action.DOUBLE), hand.free_bets > 0
    asked = HandQuestion.ask(
        game.rules, game.shoe, cards, shown, doubled=doubled, split=len(siblings), free=free
    )
    is_first = all(hand.number < other.number for other in siblings)
    asked = replace(asked, is_first=is_first, is_swapped=hand.switched)
    play = game.solver.hand_evs(asked, None, "composition")
    alone = ", this hand alone" if others and not siblings else ""
    return Hint(dict(play.evs.items()), play.context.given + alone, covers_round=not others)


def _as_text(rules: Rules, cards: Sequence[Card]) -> str:
    """The cards as the engine reads them, with their suits where suits pay."""
    return " ".join(str(card) if rules.reads_suits else card.rank for card in cards)


def split_assumption(rules: Rules) -> str:
    """What the EV of a split takes for granted."""
    resplits = "" if rules.splits == 1 else ", always resplitting"
    return f"{Action.SPLIT}: all its hands, under {rules.split_play}{resplits}"
