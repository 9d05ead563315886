"""The question of what each action of one hand is worth, checked, and the form of its answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import (
    WHY_LEFT_OUT,
    HandEVs,
)
from bjmath.model.cards import (
    ACE,
    RANKS,
    Cards,
    CardsLike,
    Known,
    TypedCard,
    format_cards,
    format_hand,
    is_ace_as_number,
    parse_card,
    rank_of,
    tally,
    typed_cards,
)
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError, concerning, flag, quoted, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import too_few_cards, unbusted_total
from bjmath.model.result import Context
from bjmath.model.rules import MOST_SPLITS, Rules
from bjmath.model.rules.hole_groups import group_asked_about, group_name
from bjmath.model.shoe import Shoe

ANY_CARDS = Shoe(dict.fromkeys(RANKS, 100))
"""Stands in where a question is checked apart from its shoe."""


@dataclass(frozen=True)
class HandQuestion:
    """What is each action worth, for this hand against what the dealer shows?"""

    rules: Rules = field(hash=False)  # A batch looks up many questions about one game.
    shoe: Shoe = field(hash=False)
    cards: Cards
    """In the order of dealing, which matters only after a split or a double."""
    up: int
    second: int = 0
    """The dealer's second card where it is exposed, and otherwise 0."""
    doubled: int = 0
    """How many of the last cards were drawn by doubling."""
    splits: int = 0
    """The splits that were made. Each put a card like the first on the table, in another hand."""
    free: bool = False
    """Whether a split gave this hand a free bet."""
    is_first: bool = True
    """Whether a split hand bears the loss to a blackjack that takes only the original bet."""
    is_swapped: bool = False
    """Whether the hand came of a switch, so that an ace and ten is a plain 21."""
    typed: tuple[TypedCard, ...] = ()
    """`cards` and then `shown` with their suits, where any is given and the rules pay for suits."""
    hole: Cards = ()
    """The ranks that the hole card is known to be among, under HOLE=."""

    @classmethod
    def ask(
        cls,
        rules: Rules,
        shoe: Shoe,
        cards: CardsLike,
        up: CardsLike,
        *,
        doubled: int = 0,
        split: int = False,
        free: bool = False,
        hole: str | int | None = None,
    ) -> "HandQuestion":
        with concerning("up"):
            dealers = shown_cards(rules, up)
            up_card, second, *_ = (*(card.pips for card in dealers), 0)
            shoe.require(tally((up_card,)))
        with concerning("cards"):
            own = typed_cards(cards)
            held = tuple(card.pips for card in own)
            if len(held) < 2:
                raise InputError(f"a hand has at least two cards, such as T6, not {quoted(cards)}")
            unbusted_total(rules, held)
            if rules.charlie and len(held) > rules.charlie:
                raise InputError(f"under CHARLIE{rules.charlie} no hand has {len(held)} cards")
        times = _how_often(doubled, "doubled"), _how_often(split, "split")
        asked = cls(rules, shoe, held, up_card, second, *times, flag(free, "free"), not free)
        if group := group_asked_about(rules.hole_groups, hole):
            asked = replace(asked, hole=group)
        if asked.doubled or asked.splits or asked.free:
            asked._require_possible_history()
        with concerning("cards"):
            shoe.require(tally(asked.seen))
        if shoe.size < len(held) + asked.splits + 2:
            raise too_few_cards("the dealer has a second card")
        require_hole_card(shoe, asked.seen, group)
        if not any(card.suit for card in own + dealers):
            return asked
        with concerning("cards"):
            shoe.suits.without(own + dealers)  # This refuses a card that the decks cannot supply.
        typed = tuple(
            card if card.suit else TypedCard(rank_of(card.pips)) for card in own + dealers
        )
        return replace(asked, typed=typed) if rules.reads_suits else asked

    def suits_if_holding(self, *places: int) -> Suits:
        """The suits for a hand with the cards at these places of `typed`, and the rest out."""
        others = (card for place, card in enumerate(self.typed) if place not in places)
        return self.shoe.suits.without(others).holding(self.typed[place] for place in places)

    def _require_possible_history(self) -> None:
        rules, pair = self.rules, self.cards[0]
        if self.splits > (most := rules.most_splits(pair)):
            raise InputError(
                f"these rules allow {most} splits of {rank_of(pair)}, not {self.splits}", "split"
            )
        if self.free and not self.splits:
            raise InputError(
                "only a split gives a hand a free bet of its own: add split=True (--split)", "free"
            )
        if self.free and not rules.splits_free(pair):
            raise InputError(
                "a hand gets a free bet only under FREESPLIT, and not from a split of tens", "free"
            )
        if self.doubled > rules.redoubles + 1:
            raise InputError(
                f"these rules allow {rules.redoubles} redoubles, not {self.doubled - 1}", "doubled"
            )
        if len(self.cards) - self.doubled < 2:
            raise InputError(
                "give a doubled hand's cards in order, with one card for each double last",
                "doubled",
            )

    @property
    def shown(self) -> Cards:
        """The dealer's cards that are face up."""
        return (self.up, self.second) if self.second else (self.up,)

    @property
    def known(self) -> Known:
        """What the player knows of the dealer's cards."""
        return Known(tuple(sorted(self.shown)), self.hole)

    @property
    def other_pair_cards(self) -> Cards:
        """The first cards of the other hands that the splits made."""
        return self.cards[:1] * self.splits

    @property
    def seen(self) -> Cards:
        """Every card that is known to have left the shoe."""
        return (*self.cards, *self.shown, *self.other_pair_cards)

    @property
    def insurable(self) -> bool:
        just_dealt = len(self.cards) == 2 and not self.splits
        return self.up == ACE and just_dealt and self.rules.offers_insurance

    def cannot_occur(self) -> InputError:
        """The error for a history that the rules rule out, such as a double that is not legal."""
        how = " and ".join(["split"] * bool(self.splits) + ["doubled"] * bool(self.doubled))
        return InputError(
            f"under these rules no {how} hand can come to hold {format_cards(self.cards)}, "
            "dealt in that order",
            "doubled" if self.doubled else "split",
        )

    def given(self, after_peek: bool, most_hands: int | None = None) -> str:
        """The condition under which the answer holds, in words."""
        given = "the dealer has no blackjack" if after_peek else "before any peek"
        if self.hole:
            given += f", the hole card is {group_name(self.hole)}"
        if self.splits:
            given += f", after {self.splits} split{'s' if self.splits > 1 else ''}, this hand alone"
        if self.free:
            given += ", on a free bet"
        if self.doubled:
            given += f", doubled {('once', 'twice', 'three times')[self.doubled - 1]}"
        if most_hands:
            given += f", split to {most_hands} hands at most, as more could empty the shoe"
        return given

    def answer(
        self,
        evs: Mapping[Action, Any],
        *,
        after_peek: bool,
        insurance: Any = None,
        strategy: str = "composition",
        most_hands: int | None = None,
    ) -> HandEVs:
        """The result, from each legal action's EV: None where the action can empty the shoe.

        `most_hands` is where splitting this hand stops, if the shoe lowers the rules' limit.
        """
        kept = FrozenMap((act, evs[act]) for act in ACTIONS if evs.get(act) is not None)
        if not kept:
            raise too_few_cards("this hand is finished, whatever the player does")
        left_out = FrozenMap(
            (act, WHY_LEFT_OUT) for act in ACTIONS if act in evs and act not in kept
        )
        context = Context(self.rules, self.shoe, strategy, self.given(after_peek, most_hands))
        hand = (format_cards if self.splits or self.doubled else format_hand)(self.cards)
        shown = format_cards(self.shown)
        if self.typed:
            names = list(map(str, self.typed))
            hand, shown = "+".join(names[: len(self.cards)]), "+".join(names[len(self.cards) :])
        hole = group_name(self.hole) if self.hole else None
        return HandEVs(
            hand, shown, kept, context, left_out, insurance, after_peek=after_peek, hole=hole
        )


def require_hole_card(shoe: Shoe, seen: Cards, group: Cards) -> None:
    """Refuse a group for the hole card of which no card is left once those `seen` are out."""
    if group and not any(shoe.holds(tally((*seen, pips))) for pips in group):
        raise InputError(f"the shoe has no {group_name(group)} left to be the hole card", "hole")


def shown_cards(rules: Rules, up: CardsLike) -> tuple[TypedCard, ...]:
    """The up-card, and the dealer's second card if it is exposed."""
    if not rules.exposed:
        card = up[0] if isinstance(up, list | tuple) and len(up) == 1 else up
        pips = parse_card(card)
        return typed_cards(pips if is_ace_as_number(card) else card)
    if len(shown := typed_cards(up)) != 2:
        raise InputError(
            f"under EXPOSED give both of the dealer's cards, such as T6, not {quoted(up)}"
        )
    return shown


def _how_often(times: int, name: str) -> int:
    """A number of times, where True stands for once."""
    with concerning(name):
        return int(times) if isinstance(times, bool) else whole_number(times, name, 0, MOST_SPLITS)
