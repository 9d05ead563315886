"""Questions about a game, checked once here so that no method sees bad input."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import BLACKJACK, RUNS_OUT, DealerOdds, HandEVs
from bjmath.model.cards import (
    ACE,
    Cards,
    CardsLike,
    format_cards,
    format_hand,
    hand_total,
    is_ace_as_number,
    parse_card,
    parse_cards,
    parse_seen,
    rank_of,
    tally,
)
from bjmath.model.errors import InputError, OutOfCardsError, flag, quoted, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context
from bjmath.model.rules import Rules, refuse_continuous_shuffler
from bjmath.model.shoe import Shoe

OFF_THE_TOP = "off the top of the shoe, one player, no insurance"


def resolve(rules: Rules | str, shoe: Shoe | None) -> tuple[Rules, Shoe]:
    """A game's rules and shoe. A given shoe overrides the rules' decks."""
    rules = rules if isinstance(rules, Rules) else Rules.parse(rules)
    if shoe is None:
        return rules, Shoe.decks(rules.decks) if rules.decks else Shoe.infinite()
    if not isinstance(shoe, Shoe):
        raise InputError(f"the shoe must be a Shoe, such as Shoe.decks(6), not {quoted(shoe)}")
    if shoe.count:
        refuse_continuous_shuffler(rules, "a shoe known by its count")
    return rules, shoe


def too_few_cards(what: str) -> OutOfCardsError:
    return OutOfCardsError(f"the shoe is too small: it can run out before {what}; add cards")


@dataclass(frozen=True)
class DealerQuestion:
    """Where does the dealer end, from `cards`, or where there are none from `total`?"""

    rules: Rules
    shoe: Shoe
    cards: Cards
    total: int
    soft: bool
    seen: Cards
    """Other cards that have left the shoe."""
    peeked: bool
    """Whether the dealer is known not to have blackjack."""
    player_total: int | None
    """The total that the dealer plays against, where the rules make that matter."""

    @classmethod
    def from_cards(
        cls,
        rules: Rules,
        shoe: Shoe,
        cards: CardsLike,
        seen: CardsLike = (),
        peeked: bool = False,
        player_total: int | None = None,
    ) -> "DealerQuestion":
        held = (ACE,) if is_ace_as_number(cards) else parse_cards(cards)
        others = parse_seen(seen)
        if not held:
            raise InputError("name the dealer's up-card, such as 6 or A")
        total, soft = _unbusted_total(rules, held)
        shoe.require(tally(held + others))
        against = _player_total(rules, player_total)
        return cls(rules, shoe, held, total, soft, others, flag(peeked, "peeked"), against)

    @classmethod
    def from_total(
        cls,
        rules: Rules,
        shoe: Shoe,
        total: int,
        soft: bool = False,
        player_total: int | None = None,
    ) -> "DealerQuestion":
        soft = flag(soft, "soft")
        if soft and rules.aces != "ACE1/11":
            raise InputError(f"no total is soft under {rules.aces}")
        name = "a soft starting total" if soft else "a starting total"
        total = whole_number(total, name, 11 if soft else 2, 21)
        against = _player_total(rules, player_total)
        return cls(rules, shoe, (), total, soft, (), False, against)

    @property
    def start(self) -> str:
        return format_cards(self.cards) or f"{'soft' if self.soft else 'hard'} {self.total}"

    @property
    def context(self) -> Context:
        peek = "the dealer has no blackjack" if self.peeked else "before the peek"
        given = [peek if self.cards else "a starting total, with no card removed"]
        if self.seen:
            given.append(f"{format_cards(self.seen)} seen")
        if self.player_total:
            given.append(f"the player stands on {self.player_total}")
        return Context(self.rules, self.shoe, "dealer", ", ".join(given))

    def answer(self, chances: Mapping[int | str, Any]) -> DealerOdds:
        """The odds, from the chances before the peek of each total and of "blackjack"."""
        zero = 0 * sum(chances.values())
        kept = {end: p for end, p in chances.items() if p and (end != BLACKJACK or not self.peeked)}
        if not kept:
            raise InputError("with these cards the dealer must have blackjack: drop 'peeked'")
        share = sum(kept.values()) if self.peeked else 1
        usual = () if self.rules.dealer_chases_player else range(17, 27)
        totals = sorted({*usual, *(end for end in kept if isinstance(end, int))})
        ends: list[int | str] = [*totals, BLACKJACK]
        odds = FrozenMap((end, kept.get(end, zero) / share) for end in ends)
        return DealerOdds(self.start, odds, self.context)


@dataclass(frozen=True)
class HandQuestion:
    """What is each action worth, for this unsplit hand against this up-card?"""

    rules: Rules
    shoe: Shoe
    cards: Cards
    up: int

    @classmethod
    def ask(cls, rules: Rules, shoe: Shoe, cards: CardsLike, up: str | int) -> "HandQuestion":
        held, up_card = parse_cards(cards), parse_card(up)
        if len(held) < 2:
            raise InputError(f"a hand has at least two cards, such as T6, not {quoted(cards)}")
        _unbusted_total(rules, held)
        if rules.charlie and len(held) > rules.charlie:
            raise InputError(f"under CHARLIE{rules.charlie} no hand has {len(held)} cards")
        shoe.require(tally((*held, up_card)))
        if shoe.size < len(held) + 2:
            raise too_few_cards("the dealer has a second card")
        return cls(rules, shoe, held, up_card)

    @property
    def insurable(self) -> bool:
        return self.up == ACE and len(self.cards) == 2 and self.rules.offers_insurance

    def certain_blackjack(self) -> InputError:
        return InputError("with these cards the dealer must have blackjack, so nobody acts")

    def answer(
        self,
        evs: Mapping[Action, Any],
        *,
        after_peek: bool,
        insurance: Any = None,
        strategy: str = "composition",
    ) -> HandEVs:
        """The result, from each legal action's EV: None where the action can empty the shoe."""
        kept = FrozenMap((act, evs[act]) for act in ACTIONS if evs.get(act) is not None)
        if not kept:
            raise too_few_cards("this hand is finished, whatever the player does")
        left_out = FrozenMap((act, RUNS_OUT) for act in ACTIONS if act in evs and act not in kept)
        given = "the dealer has no blackjack" if after_peek else "before any peek"
        context = Context(self.rules, self.shoe, strategy, given)
        hand, up = format_hand(self.cards), rank_of(self.up)
        return HandEVs(hand, up, kept, context, left_out, insurance)


def _unbusted_total(rules: Rules, cards: Cards) -> tuple[int, bool]:
    total, soft = hand_total(cards, rules.aces)
    if total > 21:
        raise InputError(f"{quoted(format_cards(cards))} is bust at {total}: give at most 21")
    return total, soft


def _player_total(rules: Rules, total: int | None) -> int | None:
    if total is None and rules.dealer_chases_player:
        raise InputError(
            f"under {rules.dealer} the dealer plays against the player's total: "
            "give it as player_total (--player-total)"
        )
    checked = None if total is None else whole_number(total, "the player's total", 2, 21)
    return checked if rules.dealer_chases_player else None
