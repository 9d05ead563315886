"""Follows a shoe card by card: the count, the next round's bets, and the hand in play.

What has happened since the shuffle is a log, such as "5 K; hand 8 8; up T; split; hand 3". Its
entries are cards that were seen elsewhere, `hand` or `up` and cards for the player or the dealer,
`split`, `double` (the hand's next card is the double's), `next` for the next hand of a split, and
`round`, which clears the table.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from bjmath.analysis.side_bets import side_bet
from bjmath.game import Game
from bjmath.model.answers import HandEVs
from bjmath.model.cards import ACE, RANKS, TypedCard, seen_cards, typed_cards
from bjmath.model.counts import CountMethod, System
from bjmath.model.decks import Decks
from bjmath.model.errors import InputError, concerning
from bjmath.model.questions import has_spanish_decks
from bjmath.model.result import Context, Listing, Record
from bjmath.model.rules import refuse_continuous_shuffler, refuse_known_hole_card
from bjmath.model.side_bets import NAMED_BETS

_NO_TRUE_COUNT = "True count: none, as these tags do not add up to 0: add 'true' to the system"


@dataclass
class TrackedShoe:
    """A game's shoe and table after a log. `after` builds one."""

    game: Game
    seen: list[TypedCard] = field(default_factory=list)
    """Every card since the shuffle, in order."""
    hand: list[TypedCard] = field(default_factory=list)
    shown: list[TypedCard] = field(default_factory=list)
    """The dealer's up-card, or both cards where they are exposed."""
    waiting: list[TypedCard] = field(default_factory=list)
    """The pair card of each split hand that has yet to be played."""
    finished: list[TypedCard] = field(default_factory=list)
    """The same for the split hands that have been played."""
    doubles: int = 0
    awaits_double_card: bool = False

    @classmethod
    def after(cls, game: Game, log: str) -> "TrackedShoe":
        """The game's shoe after the entries of `log`. Cards that it does not hold are refused."""
        refuse_continuous_shuffler(game.rules, "following the shoe")
        refuse_known_hole_card(game.rules, "a followed shoe")
        if game.shoe.is_infinite or game.shoe.count:
            raise InputError(f"only known cards can be followed, not: {game.shoe}")
        tracked = cls(game)
        with concerning("seen"):
            for entry in filter(str.strip, log.split(";")):
                tracked._enter(entry.strip())
            game.shoe.without(tracked.seen)
        return tracked

    def _enter(self, entry: str) -> None:
        word, _, rest = entry.partition(" ")
        if word == "hand":
            self.hand += self._see(typed_cards(rest))
            self.awaits_double_card = False
        elif word == "up":
            self.shown = [*self.shown, *self._see(typed_cards(rest))][: self.game.rules.cards_shown]
        elif entry == "split":
            if len(self.hand) != 2 or self.hand[0].pips != self.hand[1].pips:
                raise InputError("only a pair can be split")
            self.waiting.append(self.hand.pop())
        elif entry == "double":
            if len(self.hand) < 2 or self.awaits_double_card:
                raise InputError("the hand needs another card before it can double")
            self.doubles, self.awaits_double_card = self.doubles + 1, True
        elif entry == "next":
            if not self.waiting:
                raise InputError("no split hand is waiting")
            self.finished.append(self.hand[0])
            self.hand, self.doubles, self.awaits_double_card = [self.waiting.pop()], 0, False
        elif entry == "round":
            self.hand, self.shown, self.waiting, self.finished = [], [], [], []
            self.doubles, self.awaits_double_card = 0, False
        else:
            self._see(seen_cards(entry))

    def _see(self, cards: tuple[TypedCard, ...]) -> tuple[TypedCard, ...]:
        if len(self.seen) + len(cards) >= self.game.shoe.size:
            raise InputError(f"that would empty the shoe of {self.game.shoe.size} cards: reshuffle")
        self.seen += cards
        return cards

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
            "insurance": _or_note(self._game_with(aces_up).insurance, "Insurance", notes),
        }
        context = Context(game.rules, game.shoe, "composition", f"counted with {system}")
        return Listing("The shoe", (row,), context, tuple(notes))

    def cards_left(self) -> Listing:
        """How many unseen cards have each rank."""
        shoe = self.game.shoe.without(self.seen)
        row: Record = dict(zip(RANKS, shoe.counts, strict=True))
        return Listing("Cards left", (row,), Context(self.game.rules, shoe, "any", "unseen"))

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
        pair_cards = [*self.waiting, *self.finished]
        game = self._game_with([*self.hand, *self.shown, *pair_cards])
        free = bool(self.finished) and game.rules.splits_free(self.hand[0].pips)
        up = " ".join(map(str, self.shown))
        return game.hand(self.hand, up, doubled=self.doubles, split=len(pair_cards), free=free)


def _or_note(figure: Callable[[], float], name: str, notes: list[str]) -> float | None:
    """The figure, or None with a note of why this game or shoe has none."""
    try:
        return figure()
    except InputError as error:
        notes.append(f"{name}: {error}")
        return None
