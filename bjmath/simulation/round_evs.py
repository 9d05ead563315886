"""The exact EVs of a hand in a round that is being dealt, given every card that shows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bjmath.game import Game
from bjmath.model.actions import Action
from bjmath.model.answers import HandEVs
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.simulation.round_record import Card, Hand, Round

recent_game = lru_cache(maxsize=8)(Game)


def hand_evs(seen: Round, hand: Hand, shoe: Shoe) -> HandEVs:
    """The hand alone, in the shoe that the round started from less the other hands' cards."""
    rules = seen.context.rules
    cards, shown = _as_text(rules, hand.cards), _as_text(rules, seen.shown)
    others = [each for each in seen.hands if (each.seat, each.number) != (hand.seat, hand.number)]
    siblings = [other for other in others if (other.seat, other.box) == (hand.seat, hand.box)]
    # The question itself removes the pair card of each hand from the same split.
    gone = [card for other in others for card in other.cards[other in siblings :]]
    game = recent_game(rules, shoe.without(_as_text(rules, gone)))
    doubled, free = hand.actions.count(Action.DOUBLE), hand.free_bets > 0
    asked = HandQuestion.ask(
        game.rules, game.shoe, cards, shown, doubled=doubled, split=len(siblings), free=free
    )
    is_first = all(hand.number < other.number for other in siblings)
    asked = replace(asked, is_first=is_first, is_swapped=hand.switched)
    return game.solver.hand_evs(asked, None, "composition")


def _as_text(rules: Rules, cards: Sequence[Card]) -> str:
    """The cards as the engine reads them, with their suits where suits pay."""
    return " ".join(str(card) if rules.reads_suits else card.rank for card in cards)
