"""Questions about a game, checked once here so that no method sees bad input."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import (
    BLACKJACK,
    WHY_LEFT_OUT,
    DealerOdds,
    DealerOddsByCards,
    HandEVs,
    SwitchEVs,
)
from bjmath.model.cards import (
    ACE,
    TEN,
    Cards,
    CardsLike,
    TypedCard,
    format_cards,
    format_hand,
    hand_total,
    is_ace_as_number,
    parse_card,
    parse_cards,
    rank_of,
    seen_cards,
    tally,
    typed_cards,
)
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError, OutOfCardsError, flag, quoted, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context
from bjmath.model.rules import MOST_SPLITS, Rules, refuse_continuous_shuffler
from bjmath.model.shoe import Shoe

_MUST_HAVE_BLACKJACK = "with these cards the dealer must have blackjack: drop 'peeked'"
OFF_THE_TOP = "off the top of the shoe, one player, no insurance"

_parsed = lru_cache(maxsize=256)(Rules.parse)


def resolve(rules: Rules | str, shoe: Shoe | None) -> tuple[Rules, Shoe]:
    """A game's rules and shoe. A given shoe overrides the rules' decks."""
    if not isinstance(rules, Rules):
        rules = _parsed(rules) if isinstance(rules, str) else Rules.parse(rules)
    if shoe is None:
        return rules, rules.full_shoe
    if not isinstance(shoe, Shoe):
        raise InputError(f"the shoe must be a Shoe, such as Shoe.decks(6), not {quoted(shoe)}")
    if rules.spanish and shoe.made_from and not shoe.made_from.spanish:
        raise InputError(
            "SPANISH rules need Spanish decks, but this shoe was made from 52-card decks: "
            "write Shoe.decks(6, spanish=True), or '6 Spanish decks'"
        )
    if shoe.count:
        refuse_continuous_shuffler(rules, "a shoe known by its count")
    return rules, shoe


def has_spanish_decks(rules: Rules, shoe: Shoe) -> bool:
    """Whether a game is dealt from decks of 48 cards, by its rules or by its shoe."""
    return rules.spanish or bool(shoe.made_from and shoe.made_from.spanish)


def too_few_cards(what: str) -> OutOfCardsError:
    """The error for a shoe that can be emptied before `what` happens."""
    return OutOfCardsError(f"the shoe is too small: it can run out before {what}; add cards")


def certain_blackjack() -> InputError:
    """The error for a hand that never gets a turn."""
    return InputError("with these cards the dealer must have blackjack, so nobody acts")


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
        own, out = typed_cards(ACE if is_ace_as_number(cards) else cards), seen_cards(seen)
        held, others = parse_cards(own), parse_cards(out)
        if not held:
            raise InputError("name the dealer's up-card, such as 6 or A")
        total, soft = _unbusted_total(rules, held)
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
            raise InputError(_MUST_HAVE_BLACKJACK)
        share = sum(kept.values()) if self.peeked else 1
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
            raise InputError(_MUST_HAVE_BLACKJACK)
        share = sum(kept.values()) if self.peeked else 1
        odds = FrozenMap((end, p / share) for end, p in kept.items())
        return DealerOddsByCards(self.start, odds, self.context)


@dataclass(frozen=True)
class HandQuestion:
    """What is each action worth, for this hand against what the dealer shows?"""

    rules: Rules
    shoe: Shoe
    cards: Cards
    """In the order of dealing, which matters only after a split or a double."""
    up: int
    hole: int = 0
    """The dealer's second card where it is exposed, and otherwise 0."""
    doubled: int = 0
    """How many of the last cards were drawn by doubling."""
    splits: int = 0
    """The splits that were made. Each put a card like the first on the table, in another hand."""
    free: bool = False
    """Whether a split gave this hand a free bet."""
    is_first: bool = True
    """Whether a split hand bears the loss to a blackjack that takes only the original bet."""
    typed: tuple[TypedCard, ...] = ()
    """`cards` and then `shown` with their suits, where any is given and the rules pay for suits."""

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
    ) -> "HandQuestion":
        own, dealers = typed_cards(cards), _shown_cards(rules, up)
        held, (up_card, hole, *_) = (
            tuple(card.pips for card in own),
            (*(card.pips for card in dealers), 0),
        )
        if len(held) < 2:
            raise InputError(f"a hand has at least two cards, such as T6, not {quoted(cards)}")
        _unbusted_total(rules, held)
        if rules.charlie and len(held) > rules.charlie:
            raise InputError(f"under CHARLIE{rules.charlie} no hand has {len(held)} cards")
        times = _how_often(doubled, "doubled"), _how_often(split, "split")
        asked = cls(rules, shoe, held, up_card, hole, *times, flag(free, "free"), not free)
        asked._require_possible_history()
        shoe.require(tally(asked.seen))
        if shoe.size < len(held) + asked.splits + 2:
            raise too_few_cards("the dealer has a second card")
        if not any(card.suit for card in own + dealers):
            return asked
        shoe.suits.without(own + dealers)  # This refuses a card that the decks cannot supply.
        return replace(asked, typed=own + dealers) if rules.reads_suits else asked

    def suits_if_holding(self, *places: int) -> Suits:
        """The suits for a hand with the cards at these places of `typed`, and the rest out."""
        others = (card for place, card in enumerate(self.typed) if place not in places)
        return self.shoe.suits.without(others).holding(self.typed[place] for place in places)

    def _require_possible_history(self) -> None:
        rules, pair = self.rules, self.cards[0]
        most_splits = MOST_SPLITS if rules.splits is None else rules.splits
        most_splits = min(most_splits, 1) if pair == ACE and not rules.resplit_aces else most_splits
        before_double = len(self.cards) - self.doubled
        faults = {
            f"these rules allow {most_splits} splits of {rank_of(pair)}, not {self.splits}": (
                self.splits > most_splits
            ),
            "only a split gives a hand a free bet of its own: add split=True (--split)": (
                self.free and not self.splits
            ),
            "a hand gets a free bet only under FREESPLIT, and not from a split of tens": (
                self.free and (not rules.free_split or pair == TEN)
            ),
            f"these rules allow {rules.redoubles} redoubles, not {self.doubled - 1}": (
                self.doubled > rules.redoubles + 1
            ),
            "give a doubled hand's cards in order, with one card for each double last": (
                before_double < 2
            ),
        }
        for fault, found in faults.items():
            if found:
                raise InputError(fault)

    @property
    def shown(self) -> Cards:
        """The dealer's cards that are face up."""
        return (self.up, self.hole) if self.hole else (self.up,)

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
            "dealt in that order"
        )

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
        left_out = FrozenMap(
            (act, WHY_LEFT_OUT) for act in ACTIONS if act in evs and act not in kept
        )
        given = "the dealer has no blackjack" if after_peek else "before any peek"
        history = {
            f"after {self.splits} split{'s' * (self.splits > 1)}, this hand alone": self.splits,
            "on a free bet": self.free,
            f"doubled {('once', 'twice', 'three times')[self.doubled - 1]}": self.doubled,
        }
        given = ", ".join([given, *(words for words, holds in history.items() if holds)])
        context = Context(self.rules, self.shoe, strategy, given)
        hand = (format_cards if self.splits or self.doubled else format_hand)(self.cards)
        shown = format_cards(self.shown)
        if self.typed:
            names = list(map(str, self.typed))
            hand, shown = "+".join(names[: len(self.cards)]), "+".join(names[len(self.cards) :])
        return HandEVs(hand, shown, kept, context, left_out, insurance)


@dataclass(frozen=True)
class SwitchQuestion:
    """What are two hands worth as dealt, and with their second cards swapped?"""

    rules: Rules
    shoe: Shoe
    first: Cards
    second: Cards
    up: int

    @classmethod
    def ask(
        cls, rules: Rules, shoe: Shoe, first: CardsLike, second: CardsLike, up: str | int
    ) -> "SwitchQuestion":
        if not rules.switch:
            raise InputError("these rules have no switch: add SWITCH, or use the preset 'switch'")
        hands, shown = (typed_cards(first), typed_cards(second)), _shown_cards(rules, up)
        one, other, up_card = parse_cards(hands[0]), parse_cards(hands[1]), parse_card(up)
        if len(one) != 2 or len(other) != 2:
            raise InputError("give two hands of two cards each, in the order of dealing, as T 5")
        shoe.require_cards(hands[0] + hands[1] + shown)
        if rules.reads_suits and any(card.suit for hand in hands for card in hand):
            raise InputError("a switch is priced on the mean bonus: give the cards without suits")
        if shoe.size < 6:
            raise too_few_cards("the dealer has a second card")
        return cls(rules, shoe, one, other, up_card)

    @property
    def switched(self) -> tuple[Cards, Cards]:
        """The two hands after the swap."""
        return (self.first[0], self.second[1]), (self.second[0], self.first[1])

    def answer(self, keep: Any, switch: Any, strategy: str = "composition") -> SwitchEVs:
        """The result, from the EVs of both hands together after the peek."""
        context = Context(self.rules, self.shoe, strategy, "the dealer has no blackjack")
        hands = format_cards(self.first), format_cards(self.second)
        return SwitchEVs(*hands, rank_of(self.up), FrozenMap(keep=keep, switch=switch), context)


def _shown_cards(rules: Rules, up: CardsLike) -> tuple[TypedCard, ...]:
    """The up-card, and the dealer's second card if it is exposed."""
    if not rules.exposed:
        pips = parse_card(up)
        return typed_cards(pips if is_ace_as_number(up) else up)
    if len(shown := typed_cards(up)) != 2:
        raise InputError(
            f"under EXPOSED give both of the dealer's cards, such as T6, not {quoted(up)}"
        )
    return shown


def _how_often(times: int, name: str) -> int:
    """A number of times, where True stands for once."""
    return int(times) if isinstance(times, bool) else whole_number(times, name, 0, MOST_SPLITS)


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
