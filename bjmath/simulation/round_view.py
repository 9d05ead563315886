"""A round as a watcher sees it: its cards, its hands and what they won."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from bjmath.model.actions import ACTIONS, Action
from bjmath.model.cards import TEN, Cards, hand_total, rank_of
from bjmath.model.result import Context, Record, Result
from bjmath.simulation.kernels import events, rule_tables
from bjmath.simulation.kernels.shuffling import RANK_BITS

LOG_COLUMNS = (
    *("round", "seat", "up", "first", "second", "total", "soft", "blackjack", "busted"),
    *("actions", "result", "value", "hand", "cards", "dealer_cards"),
)
_NAMES = ("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_FACES = ("Ten", "Jack", "Queen", "King")
_SUITS = ("Spades", "Hearts", "Diamonds", "Clubs")


class Card(NamedTuple):
    pips: int
    name: str
    suit: str

    @classmethod
    def of(cls, code: int) -> "Card":
        pips = (code & RANK_BITS) + 1
        return cls(
            pips, _FACES[code >> 4 & 3] if pips == TEN else _NAMES[pips - 1], _SUITS[code >> 6]
        )

    @property
    def rank(self) -> str:
        return rank_of(self.pips)

    def __str__(self) -> str:
        return f"{self.name} of {self.suit}"


def pips_of(cards: Iterable[Card]) -> Cards:
    return tuple(card.pips for card in cards)


@dataclass(frozen=True)
class Hand:
    seat: int
    """Seats, and a seat's hands, are numbered from 1."""
    number: int
    cards: tuple[Card, ...] = ()
    actions: tuple[Action, ...] = ()
    """The splits that made it, then its own. A hand that had no choice has no last "stand"."""
    finished: bool = False
    blackjack: bool = False
    value: float | None = None
    """Its net win for each unit of the seat's bet, once it is settled."""

    @property
    def result(self) -> str | None:
        if self.value is None:
            return None
        if Action.SURRENDER in self.actions:
            return "surrender"
        return "win" if self.value > 0 else "loss" if self.value < 0 else "push"


class Step(NamedTuple):
    """One thing that happened: a "card", an "action", "insurance", or the "reveal" of the hole."""

    kind: str
    hand: Hand | None
    """The hand as it then stood; None for the dealer's."""
    detail: Card | Action | None


@dataclass(frozen=True, repr=False)
class Round(Result):
    """One round. While a person has a choice to make, it holds only what that person can see."""

    number: int
    hands: tuple[Hand, ...]
    dealer: tuple[Card, ...]
    steps: tuple[Step, ...]
    insured: tuple[int, ...]
    """The seats that put half their bet on insurance."""
    shuffled: bool
    """Whether the shoe was shuffled before this round."""
    context: Context
    turn: Hand | None = None
    """The hand that waits for a choice, if one does."""
    options: tuple[Action, ...] = ()
    """What it may do. Empty if the choice is whether to insure."""

    def total(self, cards: Iterable[Card]) -> tuple[int, bool]:
        """The total of these cards under the round's rules, and whether it is soft."""
        return hand_total(pips_of(cards), self.context.rules.aces)

    def net_win(self, seat: int = 1) -> float:
        """For each unit of the seat's bet, insurance included."""
        won = sum(hand.value or 0.0 for hand in self.hands if hand.seat == seat)
        dealer_natural = self.total(self.dealer[:2])[0] == 21
        return won + (seat in self.insured) * (1.0 if dealer_natural else -0.5)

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
            rows.append(dict(zip(LOG_COLUMNS, values, strict=True)))
        return rows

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
            drew = f"{'turns over ' * (kind == 'reveal')}{detail} ({'soft ' * soft}{total})"
            lines.append(f"  {who}: {drew if isinstance(detail, Card) else detail or 'insures'}")
        return lines + [
            f"  Seat {hand.seat}, hand {hand.number}: {hand.result} {hand.value:+g}"
            for hand in self.hands
            if hand.value is not None
        ]


class RoundReader:
    """Builds a `Round` from the simulator's events, up to the first question if there is one."""

    def __init__(self, seats: int, net_wins: list[float]) -> None:
        self._net_wins = net_wins
        self._hands = [[Hand(seat, 1)] for seat in range(1, seats + 1)]
        self._dealer: list[Card] = []
        self._hole: Card | None = None
        self._steps: list[Step] = []
        self._insured: list[int] = []
        self._shuffled = False

    def read(self, number: int, happened: list[list[int]], context: Context) -> Round:
        turn, options = None, 0
        for kind, seat, value in happened:
            if kind == events.QUESTION:
                turn, options = self._in_play(seat), value
                break
            if seat == events.DEALER:
                self._dealer_event(kind, value)
            else:
                self._seat_event(kind, seat, value, context)
        return Round(
            number,
            tuple(hand for seat in self._hands for hand in seat),
            tuple(self._dealer),
            tuple(self._steps),
            tuple(self._insured),
            self._shuffled,
            context,
            turn,
            tuple(action for bit, action in enumerate(ACTIONS) if options >> bit & 1),
        )

    def _dealer_event(self, kind: int, value: int) -> None:
        if self._hole:  # The dealer's next event comes after the players have finished.
            self._dealer.append(self._hole)
            self._steps.append(Step("reveal", None, self._hole))
        self._hole = Card.of(value) if kind == events.HOLE_CARD else None
        self._shuffled |= kind == events.SHUFFLED
        if kind == events.CARD:
            self._dealer.append(Card.of(value))
            self._steps.append(Step("card", None, self._dealer[-1]))

    def _seat_event(self, kind: int, seat: int, value: int, context: Context) -> None:
        if kind == events.SETTLED:
            hand = next(hand for hand in self._hands[seat] if hand.value is None)
            self._put(replace(hand, value=self._net_wins[rule_tables.MOST_HALVES + value]))
            return
        hand = self._in_play(seat)
        if kind == events.CARD:
            hand = self._put(replace(hand, cards=(*hand.cards, Card.of(value))))
            self._steps.append(Step("card", hand, hand.cards[-1]))
        elif kind == events.FINISHED:
            self._put(replace(hand, finished=True, blackjack=value == rule_tables.BLACKJACK))
        elif kind == events.INSURED:
            self._insured.append(hand.seat)
            self._steps.append(Step("insurance", hand, None))
        elif ACTIONS[value] != Action.STAND or self._has_choice(hand, context):
            self._act(hand, ACTIONS[value])

    def _act(self, hand: Hand, action: Action) -> None:
        self._steps.append(Step("action", hand, action))
        hand = self._put(replace(hand, actions=(*hand.actions, action)))
        if action == Action.SPLIT:
            self._put(replace(hand, cards=hand.cards[:1]))
            hands = self._hands[hand.seat - 1]
            hands.append(replace(hand, number=len(hands) + 1, cards=hand.cards[1:]))

    def _has_choice(self, hand: Hand, context: Context) -> bool:
        cards = pips_of(hand.cards)
        place = cards[0] if Action.SPLIT in hand.actions else rule_tables.UNSPLIT
        tables = rule_tables.house_of(context.rules)
        legal = int(tables.legal[place, rule_tables.state_of(cards), self._dealer[0].pips - 1])
        if len(self._hands[hand.seat - 1]) >= tables.most_hands[place]:
            legal &= ~(1 << ACTIONS.index(Action.SPLIT))
        return legal.bit_count() > 1

    def _in_play(self, seat: int) -> Hand:
        return next(hand for hand in self._hands[seat] if not hand.finished)

    def _put(self, hand: Hand) -> Hand:
        self._hands[hand.seat - 1][hand.number - 1] = hand
        return hand
