"""A round as Python objects: its cards, hands and winnings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bjmath.model.actions import Action
from bjmath.model.cards import TEN, Cards, Known, hand_total, rank_of
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules
from bjmath.simulation.kernels import rule_meanings as meanings
from bjmath.simulation.kernels.shuffling import RANK_BITS

SWITCH_CHOICES = KEEP, SWITCH = "keep", "switch"
_LOG_COLUMNS = (
    *("round", "seat", "up", "first", "second", "total", "soft", "blackjack", "busted"),
    *("actions", "result", "value", "hand", "cards", "dealer_cards"),
)
_NAMES = ("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_FACES = ("Ten", "Jack", "Queen", "King")
_SUITS = ("Spades", "Hearts", "Diamonds", "Clubs")


class Card(NamedTuple):
    """A card with its face and suit, such as the Queen of Hearts."""

    pips: int
    name: str
    suit: str

    @classmethod
    @cache
    def of(cls, code: int) -> "Card":
        """The card that these eight bits stand for in the simulator's shoe."""
        pips = (code & RANK_BITS) + 1
        return cls(
            pips, _FACES[code >> 4 & 3] if pips == TEN else _NAMES[pips - 1], _SUITS[code >> 6]
        )

    @property
    def rank(self) -> str:
        """One of A, 2 to 9, and T."""
        return rank_of(self.pips)

    def __str__(self) -> str:
        return f"{self.name} of {self.suit}"


def pips_of(cards: Iterable[Card]) -> Cards:
    """The cards as the rest of bjmath takes them: 1 for an ace, up to 10."""
    return tuple(card.pips for card in cards)


class Hand(NamedTuple):
    """One of a seat's hands, as it stands at some point in the round."""

    seat: int
    """Seats, and a seat's hands, are numbered from 1."""
    number: int
    cards: tuple[Card, ...] = ()
    actions: tuple[Action, ...] = ()
    """The splits that made it, then its own. A hand that had no choice has no last "stand"."""
    finished: bool = False
    blackjack: bool = False
    value: float | None = None
    """Its net win in original bets, once it is settled."""
    bets: int = 1
    """How many of the player's own original bets are staked on it."""
    busted: bool = False
    surrendered: bool = False
    charlie: bool = False
    """Whether it finished by reaching the number of cards that wins."""
    free_bets: int = 0
    """How many original bets are on it that cost nothing if it loses."""
    rescued: bool = False
    bonus: bool = False
    """Whether it was paid more than such a hand is without a bonus."""
    box: int = 1
    """Which of the seat's original bets it comes from: 1, or under SWITCH 1 or 2."""
    switched: bool = False

    @property
    def result(self) -> str | None:
        """One of "win", "push", "loss", "surrender" and "rescue", once it is settled."""
        if self.value is None:
            return None
        if self.surrendered or self.rescued:
            return "rescue" if self.rescued else "surrender"
        return "win" if self.value > 0 else "loss" if self.value < 0 else "push"


def added_bets(rules: Rules, hand: Hand, action: str) -> tuple[int, int]:
    """How many of the player's own bets an action puts on the table, and how many free ones."""
    if action == Action.SPLIT:
        new = meanings.beginning(rules, hand.cards[0].pips, is_new=True)
        return new.own, new.free
    if action == Action.DOUBLE:
        before = meanings.Situation(own=hand.bets, free=hand.free_bets)
        after = meanings.doubled(rules, before, meanings.doubles_free(rules, pips_of(hand.cards)))
        return after.own - before.own, after.free - before.free
    return 0, 0


def free_actions(rules: Rules, cards: Cards) -> list[Action]:
    """Of a double and a split of these cards, those that cost the player nothing."""
    is_free = {
        Action.DOUBLE: meanings.doubles_free(rules, cards),
        Action.SPLIT: rules.splits_free(cards[0]),
    }
    return [action for action in is_free if is_free[action]]


def variant_columns(rules: Rules) -> tuple[str, ...]:
    """The fields of `Hand` that have a column of the log in this game but not in every game."""
    has = {
        "free_bets": rules.free_double or rules.free_split,
        "bonus": rules.bonuses or rules.pay_lines,
        "box": rules.switch,
        "switched": rules.switch,
    }
    return tuple(name for name, in_game in has.items() if in_game)


def log_columns(context: Context) -> list[str]:
    """The names in each of a round's records."""
    return [*_LOG_COLUMNS, *context.columns(), *variant_columns(context.rules)]


class RoundStep(NamedTuple):
    """One thing that happened: a "card", an "action", "insurance", or the "reveal" of the hole.

    Under SWITCH there is also the "switch" decision, and the "swap" that gives a hand its new card.
    """

    kind: str
    hand: Hand | None
    """The hand as it then stood; None for the dealer's."""
    detail: Card | str | None


@dataclass(frozen=True, repr=False)
class Round(Result):
    """One round. While a person has a choice to make, it holds only what that person can see."""

    number: int
    hands: tuple[Hand, ...]
    dealer: tuple[Card, ...]
    steps: tuple[RoundStep, ...]
    insured: tuple[int, ...]
    """The seats that put half their bet on insurance."""
    shuffled: bool
    """Whether the shoe was shuffled before this round."""
    context: Context
    turn: Hand | None = None
    """The hand that waits for a choice, if one does."""
    options: tuple[str, ...] = ()
    """Its actions, or SWITCH_CHOICES. Empty if the choice is whether to insure."""
    has_hole_card: bool = False
    """Whether the dealer took a card face down before the players acted."""
    dealer_blackjack: bool = False
    """Whether the dealer has shown a blackjack that is more than a plain 21."""

    def total(self, cards: Iterable[Card]) -> tuple[int, bool]:
        """The total of these cards under the round's rules, and whether it is soft."""
        return hand_total(pips_of(cards), self.context.rules.aces)

    @property
    def boxes(self) -> int:
        """How many original bets each seat starts with."""
        return self.context.rules.boxes

    @property
    def shown(self) -> tuple[Card, ...]:
        """The dealer's cards that are face up while the players act."""
        return self.dealer[: self.context.rules.cards_shown]

    @property
    def known(self) -> Known:
        """What the players know of the dealer's cards while they act."""
        return Known(tuple(sorted(pips_of(self.shown))))

    def net_win(self, seat: int = 1) -> float:
        """What the seat won for each unit of its original bets together, insurance included."""
        won = sum(hand.value or 0.0 for hand in self.hands if hand.seat == seat)
        return won / self.boxes + self.insurance_win(seat)

    def insurance_win(self, seat: int = 1) -> float:
        """The part of `net_win` that the seat's insurance won, or 0 if it took none."""
        odds = meanings.INSURANCE_PAYS if self.dealer_blackjack else -1
        return meanings.INSURANCE_STAKE * odds if seat in self.insured else 0.0

    def staked(self, seat: int = 1) -> float:
        """How many original bets of its own the seat has on the table, insurance included."""
        bets = sum(hand.bets for hand in self.hands if hand.seat == seat)
        return bets + self.insurance_stake * (seat in self.insured)

    def added_stake(self, action: str) -> int:
        """How many more original bets of the player's own one of the `options` costs."""
        return added_bets(self.context.rules, self.turn, action)[0] if self.turn else 0

    @property
    def insurance_stake(self) -> float:
        """How many original bets insurance costs."""
        return meanings.INSURANCE_STAKE * self.boxes

    @property
    def title(self) -> str:
        return f"Round {self.number:,}"

    def _rows(self) -> list[Record]:
        rows = []
        for hand in self.hands:
            total, soft = self.total(hand.cards)
            ranks = [card.rank for card in hand.cards]
            values = (
                *(self.number, hand.seat, self.dealer[0].rank, *[*ranks, None][:2]),
                *(total, soft, hand.blackjack, total > 21, " ".join(hand.actions)),
                *(hand.result, hand.value, hand.number, "+".join(ranks)),
                "+".join(card.rank for card in self.dealer),
            )
            own = {name: getattr(hand, name) for name in variant_columns(self.context.rules)}
            rows.append(dict(zip(_LOG_COLUMNS, values, strict=True)) | own)
        return rows

    def to_records(self) -> list[Record]:
        """A row of the hand log for each hand."""
        return self._records(self.context.columns())

    def _records(self, context: Record) -> list[Record]:
        """A variant's own columns come last, so the others keep their places in every game."""
        shared = dict.fromkeys(_LOG_COLUMNS) | context
        return [shared | row for row in self._rows()]

    def story(self) -> list[str]:
        """The round card by card."""
        lines = [f"{self.title}{', after a shuffle' * self.shuffled}"]
        dealer: list[Card] = []
        for kind, hand, detail in self.steps:
            if hand is None and isinstance(detail, Card):
                dealer.append(detail)
            who = (
                f"Seat {hand.seat}{f', hand {hand.number}' * (hand.number > 1)}"
                if hand
                else "Dealer"
            )
            total, soft = self.total(hand.cards if hand else dealer)
            verb = {"reveal": "turns over ", "swap": "swaps for "}.get(kind, "")
            drew = f"{verb}{detail} ({'soft ' * soft}{total})"
            lines.append(f"  {who}: {drew if isinstance(detail, Card) else detail or 'insures'}")
        return lines + [
            f"  Seat {hand.seat}, hand {hand.number}: {hand.result} {hand.value:+g}"
            + ", with a bonus" * hand.bonus
            for hand in self.hands
            if hand.value is not None
        ]
