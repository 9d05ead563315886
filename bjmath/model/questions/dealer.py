"""The question of where the dealer ends, checked, and the form of its answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bjmath.model.answers import (
    BLACKJACK,
    DealerOdds,
    DealerOddsByCards,
)
from bjmath.model.cards import (
    ACE,
    Cards,
    CardsLike,
    format_cards,
    is_ace_as_number,
    parse_cards,
    seen_cards,
    typed_cards,
)
from bjmath.model.errors import InputError, concerning, flag, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import unbusted_total
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.rules.hole_groups import group_name
from bjmath.model.shoe import Shoe

_MUST_HAVE_BLACKJACK = "with these cards the dealer must have blackjack: drop 'peeked'"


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
    hole: Cards = ()
    """The ranks that the hole card is known to be among, if any."""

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
        with concerning("seen"):
            out = seen_cards(seen)
        with concerning("cards"):
            own = typed_cards(ACE if is_ace_as_number(cards) else cards)
            held, others = parse_cards(own), parse_cards(out)
            if not held:
                raise InputError("name the dealer's up-card, such as 6 or A")
            total, soft = unbusted_total(rules, held)
            shoe.require_cards(own + out)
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
        if self.hole:
            given.append(f"the hole card is {group_name(self.hole)}")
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
            raise InputError(_MUST_HAVE_BLACKJACK, "peeked")
        share = sum(kept.values()) if self.peeked or self.hole else 1
        usual = () if self.rules.dealer_chases_player else range(17, 27)
        totals = sorted({*usual, *(end for end in kept if isinstance(end, int))})
        ends: list[int | str] = [*totals, BLACKJACK]
        odds = FrozenMap((end, kept.get(end, zero) / share) for end in ends)
        return DealerOdds(self.start, odds, self.context)

    def answer_by_cards(self, chances: Mapping[tuple[int | str, int], float]) -> DealerOddsByCards:
        """As `answer`, from the chances of each total with each number of cards."""
        kept = {
            end: p for end, p in chances.items() if p and not (self.peeked and BLACKJACK in end)
        }
        if not kept:
            raise InputError(_MUST_HAVE_BLACKJACK, "peeked")
        share = sum(kept.values()) if self.peeked else 1
        odds = FrozenMap((end, p / share) for end, p in kept.items())
        return DealerOddsByCards(self.start, odds, self.context)


def _player_total(rules: Rules, total: int | None) -> int | None:
    if total is None and rules.dealer_chases_player:
        raise InputError(
            f"under {rules.dealer} the dealer plays against the player's total: "
            "give it as player_total (--player-total)",
            "player_total",
        )
    with concerning("player_total"):
        checked = None if total is None else whole_number(total, "the player's total", 2, 21)
    return checked if rules.dealer_chases_player else None
