"""A round as Python objects, built from the kernel's events: its cards, hands and winnings."""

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
    """A card with its face and suit, such as the Queen of Hearts."""

    pips: int
    name: str
    suit: str

    @classmethod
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


@dataclass(frozen=True)
class Hand:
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
    """Its net win for each unit of the seat's bet, once it is settled."""
    bets: int = 1
    """How many of the seat's original bets are staked on it."""
    busted: bool = False
    surrendered: bool = False
    charlie: bool = False
    """Whether it finished by reaching the number of cards that wins."""

    @property
    def result(self) -> str | None:
        """One of "win", "push", "loss" and "surrender", once it is settled."""
        if self.value is None:
            return None
        if self.surrendered:
            return "surrender"
        return "win" if self.value > 0 else "loss" if self.value < 0 else "push"


class RoundStep(NamedTuple):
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
    steps: tuple[RoundStep, ...]
    insured: tuple[int, ...]
    """The seats that put half their bet on insurance."""
    shuffled: bool
    """Whether the shoe was shuffled before this round."""
    context: Context
    turn: Hand | None = None
    """The hand that waits for a choice, if one does."""
    options: tuple[Action, ...] = ()
    """What it may do. Empty if the choice is whether to insure."""
    has_hole_card: bool = False
    """Whether the dealer took a card face down before the players acted."""
    dealer_blackjack: bool = False
    """Whether the dealer has shown a blackjack that is more than a plain 21."""

    def total(self, cards: Iterable[Card]) -> tuple[int, bool]:
        """The total of these cards under the round's rules, and whether it is soft."""
        return hand_total(pips_of(cards), self.context.rules.aces)

    def net_win(self, seat: int = 1) -> float:
        """What the seat won for each unit of its bet, insurance included."""
        won = sum(hand.value or 0.0 for hand in self.hands if hand.seat == seat)
        return won + self.insurance_win(seat)

    def insurance_win(self, seat: int = 1) -> float:
        """What the seat's insurance won for each unit of its bet, or 0 if it took none."""
        odds = rule_tables.INSURANCE_PAYS if self.dealer_blackjack else -1
        return rule_tables.INSURANCE_STAKE * odds if seat in self.insured else 0.0

    def staked(self, seat: int = 1) -> float:
        """How many original bets the seat has on the table, insurance included."""
        bets = sum(hand.bets for hand in self.hands if hand.seat == seat)
        return bets + rule_tables.INSURANCE_STAKE * (seat in self.insured)

    def added_stake(self, action: Action) -> int:
        """How many more original bets an action puts on the table."""
        return _added_bets(action)

    @property
    def insurance_stake(self) -> float:
        """How many original bets insurance costs."""
        return rule_tables.INSURANCE_STAKE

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


def _added_bets(action: Action) -> int:
    return rule_tables.ADDS_BET >> ACTIONS.index(action) & 1


class RoundReader:
    """Builds a `Round` from the simulator's events, up to the first question if there is one."""

    def __init__(self, seats: int, net_wins: list[float]) -> None:
        self._net_wins = net_wins
        self._hands = [[Hand(seat, 1)] for seat in range(1, seats + 1)]
        self._dealer: list[Card] = []
        self._hole: Card | None = None
        self._steps: list[RoundStep] = []
        self._insured: list[int] = []
        self._shuffled = self._has_hole_card = self._dealer_blackjack = False

    def read(self, number: int, happened: list[list[int]], context: Context) -> Round:
        """The round that these events, each (kind, seat, value), describe."""
        turn, options = None, 0
        for kind, seat, value in happened:
            if kind == events.QUESTION_ASKED:
                turn, options = self._in_play(seat), value
                break
            if seat == events.DEALER_SEAT:
                self._dealer_event(kind, value)
            else:
                self._seat_event(kind, seat, value)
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
            self._has_hole_card,
            self._dealer_blackjack,
        )

    def _dealer_event(self, kind: int, value: int) -> None:
        if self._hole:  # The dealer's next event comes after the players have finished.
            self._dealer.append(self._hole)
            self._steps.append(RoundStep("reveal", None, self._hole))
        self._hole = Card.of(value) if kind == events.HOLE_CARD_DEALT else None
        self._shuffled |= kind == events.SHOE_SHUFFLED
        self._has_hole_card |= kind == events.HOLE_CARD_DEALT
        if kind == events.DEALER_FINISHED:
            self._dealer_blackjack = value == rule_tables.DEALER_BLACKJACK
        if kind == events.CARD_DEALT:
            self._dealer.append(Card.of(value))
            self._steps.append(RoundStep("card", None, self._dealer[-1]))

    def _seat_event(self, kind: int, seat: int, value: int) -> None:
        if kind == events.HAND_SETTLED:
            hand = next(hand for hand in self._hands[seat] if hand.value is None)
            self._put(replace(hand, value=self._net_wins[rule_tables.PUSH_BIN + value]))
            return
        hand = self._in_play(seat)
        if kind == events.CARD_DEALT:
            hand = self._put(replace(hand, cards=(*hand.cards, Card.of(value))))
            self._steps.append(RoundStep("card", hand, hand.cards[-1]))
        elif kind == events.HAND_FINISHED:
            self._finish(hand, value)
        elif kind == events.INSURANCE_TAKEN:
            self._insured.append(hand.seat)
            self._steps.append(RoundStep("insurance", hand, None))
        elif kind == events.ACTION_CHOSEN:
            self._act(hand, ACTIONS[value])

    def _act(self, hand: Hand, action: Action) -> None:
        self._steps.append(RoundStep("action", hand, action))
        hand = self._put(replace(hand, actions=(*hand.actions, action)))
        if action == Action.SPLIT:
            self._put(replace(hand, cards=hand.cards[:1]))
            hands = self._hands[hand.seat - 1]
            hands.append(replace(hand, number=len(hands) + 1, cards=hand.cards[1:]))
        elif added := _added_bets(action):
            self._put(replace(hand, bets=hand.bets + added))

    def _finish(self, hand: Hand, ending: int) -> None:
        finished = replace(
            hand,
            finished=True,
            blackjack=ending == rule_tables.PLAYER_BLACKJACK,
            busted=ending == rule_tables.BUSTED,
            surrendered=ending in (rule_tables.SURRENDERED_EARLY, rule_tables.SURRENDERED_LATE),
            charlie=ending == rule_tables.CHARLIE,
        )
        self._put(finished)

    def _in_play(self, seat: int) -> Hand:
        return next(hand for hand in self._hands[seat] if not hand.finished)

    def _put(self, hand: Hand) -> Hand:
        self._hands[hand.seat - 1][hand.number - 1] = hand
        return hand
