"""Follows a shoe card by card: the count, the next round's bets, and the hand in play.

What has happened since the shuffle is a log, such as "5 K; hand 8 8; up T; split; hand 3". Its
entries are cards that were seen elsewhere, `hand` or `up` and cards for the player or the dealer,
`split`, `double` (the hand's next card is the double's), `next` for the next hand of a split, and
`round`, which clears the table. Once a hand is bust or has its double's card, a card for the player
goes to the next hand of a split, or else is only counted.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bjmath.analysis.side_bets import side_bet
from bjmath.engine import legal_actions
from bjmath.game import Game
from bjmath.model.answers import HandEVs
from bjmath.model.cards import (
    ACE,
    RANKS,
    TypedCard,
    hand_total,
    parse_cards,
    seen_cards,
    typed_cards,
)
from bjmath.model.counts import CountMethod, System
from bjmath.model.decks import Decks
from bjmath.model.errors import InputError, concerning
from bjmath.model.questions import has_spanish_decks
from bjmath.model.questions.hand import ANY_CARDS, HandQuestion
from bjmath.model.result import Context, Listing, Record, Result
from bjmath.model.rules import refuse_continuous_shuffler, refuse_known_hole_card
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import NAMED_BETS

_NO_TRUE_COUNT = "True count: none, as these tags do not add up to 0: add 'true' to the system"
_WHY_NOT_OPEN = {
    "split": "only a pair can be split, and as often as the rules allow",
    "double": "the hand cannot double: it needs another card, or the rules forbid it",
    "next": "no split hand is waiting",
}


@dataclass
class TrackedShoe:
    """A game's shoe and table after a log. `after` builds one."""

    game: Game
    left: Shoe
    """The cards that are unseen."""
    seen: list[TypedCard] = field(default_factory=list)
    """Every card since the shuffle, in order."""
    hand: list[TypedCard] = field(default_factory=list)
    shown: list[TypedCard] = field(default_factory=list)
    """The dealer's up-card, or both cards where they are exposed."""
    drawn: list[TypedCard] = field(default_factory=list)
    """The dealer's later cards."""
    waiting: list[TypedCard] = field(default_factory=list)
    """The pair card of each split hand that has yet to be played."""
    finished: list[TypedCard] = field(default_factory=list)
    """The same for the split hands that have been played."""
    doubles: int = 0
    awaits_double_card: bool = False
    skipped: list[str] = field(default_factory=list)
    """Why each entry or card that cannot have happened was passed over."""

    @classmethod
    def after(cls, game: Game, log: str, *, skipping: bool = False) -> "TrackedShoe":
        """The game's shoe after `log`. What cannot have happened is refused, or else skipped."""
        refuse_continuous_shuffler(game.rules, "following the shoe")
        refuse_known_hole_card(game.rules, "a followed shoe")
        if game.shoe.is_infinite or game.shoe.count:
            raise InputError(f"only known cards can be followed, not: {game.shoe}")
        tracked = cls(game, game.shoe)
        for entry in filter(str.strip, log.split(";")):
            try:
                tracked._enter(entry.strip())
            except InputError as error:
                tracked.skipped.append(str(error))
        if tracked.skipped and not skipping:
            raise InputError(tracked.skipped[0], "seen")
        return tracked

    @property
    def is_bust(self) -> bool:
        """Whether the hand in play is over 21."""
        return hand_total(parse_cards(self.hand), self.game.rules.aces)[0] > 21

    @property
    def open_entries(self) -> list[str]:
        """Which of `split`, `double` and `next` can come now, whatever their EVs."""
        rules, legal = self.game.rules, list[str]()
        # No double or split depends on the dealer's cards, so any will do until they are known.
        shown = [6, 2][: rules.cards_shown]
        with suppress(InputError):
            asked = HandQuestion.ask(
                rules, ANY_CARDS, parse_cards(self.hand), shown, **self._history
            )
            legal += [] if self.awaits_double_card else legal_actions(asked)
        legal += ["next"] if self.waiting else []
        return [entry for entry in _WHY_NOT_OPEN if entry in legal]

    @property
    def _history(self) -> dict[str, Any]:
        """The keywords of `Game.hand` for the hand in play."""
        free = bool(self.finished) and self.game.rules.splits_free(self.hand[0].pips)
        return {"doubled": self.doubles, "split": len(self.waiting + self.finished), "free": free}

    def _enter(self, entry: str) -> None:
        word, _, rest = entry.partition(" ")
        if entry in _WHY_NOT_OPEN and entry not in self.open_entries:
            raise InputError(_WHY_NOT_OPEN[entry])
        if word == "hand":
            for card in self._see(typed_cards(rest)):
                self._give(card)
        elif word == "up":
            for card in self._see(typed_cards(rest)):
                is_up = len(self.shown) < self.game.rules.cards_shown
                (self.shown if is_up else self.drawn).append(card)
        elif entry == "split":
            self.waiting.append(self.hand.pop())
        elif entry == "double":
            self.doubles, self.awaits_double_card = self.doubles + 1, True
        elif entry == "next":
            self.finished.append(self.hand[0])
            self.hand, self.doubles, self.awaits_double_card = [self.waiting.pop()], 0, False
        elif entry == "round":
            self.hand, self.shown, self.drawn, self.waiting, self.finished = [], [], [], [], []
            self.doubles, self.awaits_double_card = 0, False
        else:
            self._see(seen_cards(entry))

    def _give(self, card: TypedCard) -> None:
        if self.is_bust or (self.doubles and not self.awaits_double_card):
            if not self.waiting:
                return
            self._enter("next")
        self.hand.append(card)
        self.awaits_double_card = False

    def _see(self, cards: tuple[TypedCard, ...]) -> list[TypedCard]:
        """Take the cards out of the shoe, and give those that it held."""
        if len(cards) >= self.left.size:
            raise InputError(f"that would empty the shoe of {self.game.shoe.size} cards: reshuffle")
        before = len(self.seen)
        for card in cards:
            try:
                self.left = self.left.without([card])
            except InputError:
                self.skipped.append(f"the shoe has no {card.face}{card.suit[:1].lower()} left")
            else:
                self.seen.append(card)
        return self.seen[before:]

    def results(self, system: str) -> list[Result]:
        """The count, the cards left, the side bets, and any hand's EVs or why it has none."""
        with concerning("system"):
            figures = self.figures(System.of(system))
        try:
            play: Result | None = self.play()
        except InputError as error:  # A hand that is bust or over is no fault in the log.
            play = Listing("No play", (), notes=(str(error),))
        return [figures, self.cards_left(), self.side_bets(), *filter(None, [play])]

    def _game_with(self, put_back: list[TypedCard]) -> Game:
        """The game of the cards that are unseen, and of some that a question will take out."""
        gone = list(self.seen)
        for card in put_back:
            gone.remove(card)
        return Game(self.game.rules, self.game.shoe.without(gone))

    def figures(self, system: System) -> Listing:
        """The count, the next round's EV with the best play, and the EV of insurance."""
        game = self._game_with([])
        spanish, left = has_spanish_decks(game.rules, game.shoe), int(game.shoe.size)
        method = CountMethod(system, spanish=spanish)
        whole_running = sum(system.whole_tags[card.pips - 1] for card in self.seen)
        running = system.start_in(self.game.shoe.counts) + whole_running / system.scale
        # Insurance is a bet against an ace that shows, or else against the next one.
        aces_up = [card for card in self.shown[:1] if card.pips == ACE]
        notes = [] if method.is_true_count else [_NO_TRUE_COUNT]
        row = {
            "cards_seen": len(self.seen),
            "cards_left": left,
            "running_count": running,
            "true_count": running * Decks(1, spanish).size / left if method.is_true_count else None,
            "ev": _or_note(game.ev, "The next round", notes),
            "insurance": None,
        }
        if game.rules.offers_insurance and (aces_up or self.left["A"]):
            row["insurance"] = _or_note(self._game_with(aces_up).insurance, "Insurance", notes)
        context = Context(game.rules, game.shoe, "composition", f"counted with {system}")
        return Listing("The shoe", (row,), context, tuple(notes))

    def cards_left(self) -> Listing:
        """How many unseen cards have each rank."""
        row: Record = dict(zip(RANKS, self.left.counts, strict=True))
        return Listing("Cards left", (row,), Context(self.game.rules, self.left, "any", "unseen"))

    def side_bets(self) -> Listing:
        """The EV of each named side bet on the next round, at its usual pays."""
        game, notes = self._game_with([]), list[str]()

        def ev(name: str) -> float:
            return side_bet(game, name).ev

        rows = [
            {"bet": name, "ev": _or_note(partial(ev, name), name, notes)} for name in NAMED_BETS
        ]
        context = Context(game.rules, game.shoe, "any", "the next round, at the usual pays")
        return Listing("Side bets", tuple(rows), context, tuple(notes))

    def play(self) -> HandEVs | None:
        """The EVs of the hand in play, or None while it or the dealer lacks a card."""
        if (
            len(self.hand) < 2
            or len(self.shown) < self.game.rules.cards_shown
            or self.awaits_double_card
        ):
            return None
        game = self._game_with([*self.hand, *self.shown, *self.waiting, *self.finished])
        return game.hand(self.hand, self.shown, **self._history)


def _or_note(figure: Callable[[], float], name: str, notes: list[str]) -> float | None:
    """The figure, or None with a note of why this game or shoe has none."""
    try:
        return figure()
    except InputError as error:
        notes.append(f"{name}: {error}")
        return None
