"""How countable a side bet is: its effects of removal by face and suit."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from bjmath.analysis.side_bets.evaluator import Evaluator
from bjmath.game import Game, as_game
from bjmath.model.cards import SUITS, TypedCard, typed_cards
from bjmath.model.errors import InputError
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import has_spanish_decks
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import SideBetLike, side_bet_of
from bjmath.model.side_bets.bet_cards import FACES


@dataclass(frozen=True, repr=False, eq=False)
class SideBetEffects(Result, Mapping[str, float]):
    """How a side bet's EV changes when one card leaves the shoe, by cards such as "Qh"."""

    bet: str
    effects: Mapping[TypedCard, float]
    before: float
    """The EV with no card removed."""
    context: Context

    @property
    def title(self) -> str:
        return f"Effects of removal on the EV of {self.bet}"

    def _rows(self) -> list[Record]:
        return [
            {"bet": self.bet, "card": str(card), "face": card.face, "suit": card.suit.lower()}
            | {"effect": effect}
            for card, effect in self.effects.items()
        ]

    def _shown_rows(self) -> list[Record]:
        rows: list[Record] = []
        for face in dict.fromkeys(card.face for card in self.effects):
            by_suit = {suit.lower(): self.effects.get(TypedCard(face, suit)) for suit in SUITS}
            mean = fmean(effect for effect in by_suit.values() if effect is not None)
            rows.append({"face": face, **by_suit, "mean": mean})
        return rows

    def _remarks(self) -> list[str]:
        by_value = ["This shoe is given as counts, so a card leaves it by its value alone."]
        unsuited = self.context.shoe.suits_from is None and not self.context.shoe.faces
        return [f"With no card removed: {self.before:+.6f}", *by_value * unsuited]

    def __getitem__(self, card: str) -> float:
        with suppress(ValueError):
            (typed,) = typed_cards(card)
            return self.effects[typed]
        raise KeyError(card)

    def __iter__(self) -> Iterator[str]:
        return map(str, self.effects)

    def __len__(self) -> int:
        return len(self.effects)


def side_bet_effects(
    game: Game | Rules | str, bet: SideBetLike, pays: Iterable[Any] | None = None
) -> SideBetEffects:
    """The change in a side bet's EV when each card that the shoe still has is removed from it."""
    game = as_game(game)
    if game.shoe.is_infinite:
        raise InputError("no removal changes the infinite deck: give a number of decks")
    evaluator = Evaluator(side_bet_of(bet, pays), game.rules)
    # Fractions keep an effect that is nothing from showing as a rounding error.
    exact = game.shoe.count is None
    before = evaluator.odds(game.shoe, exact)
    effects = {
        card: float(evaluator.odds(shoe, exact).ev - before.ev) for card, shoe in _less_a_card(game)
    }
    return SideBetEffects(evaluator.bet.name, FrozenMap(effects), float(before.ev), before.context)


def _less_a_card(game: Game) -> list[tuple[TypedCard, Shoe]]:
    shoes = []
    for face in FACES.replace("T", "") if has_spanish_decks(game.rules, game.shoe) else FACES:
        for card in (TypedCard(face, suit) for suit in SUITS):
            with suppress(InputError):  # The shoe has no such card left.
                shoes.append((card, game.shoe.without(card)))
    return shoes
