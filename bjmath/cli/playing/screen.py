"""The game as the player sees it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rich.text import Text

from bjmath.cli.playing.hints import Hint, split_assumption
from bjmath.cli.playing.terms import dollars
from bjmath.model.actions import Action
from bjmath.model.cards import format_cards
from bjmath.report.terminal import PipeAwareConsole
from bjmath.simulation.round_view import Card, Hand, Round, pips_of

_RED_SUITS = ("Hearts", "Diamonds")
_OPENING_CARDS = 3


class Misplay(NamedTuple):
    seen: Round
    hand: Hand
    choice: str
    hint: Hint

    @property
    def cost(self) -> float:
        """In stakes."""
        return self.hint.cost(self.choice)


class Screen:
    def __init__(self) -> None:
        self._console = PipeAwareConsole(soft_wrap=True)
        self._steps_shown = 0

    def say(self, *parts: str | Text, style: str = "") -> None:
        self._console.print(Text.assemble(*parts, style=style))

    def prompt(self, text: str) -> None:
        self._console.print(Text(text, "bold"), end="")

    def begin_round(self, number: int, stake: Fraction, funds: Fraction | None) -> None:
        self._steps_shown = 0
        bankroll = "" if funds is None else f", bankroll {dollars(funds)}"
        self.say(f"\nRound {number:,}: stake {dollars(stake)}{bankroll}", style="bold")

    def catch_up(self, seen: Round) -> None:
        """Tell what has happened since the round was last shown."""
        dealer: list[Card] = []
        for index, (kind, hand, detail) in enumerate(seen.steps):
            if hand is None and isinstance(detail, Card):
                dealer.append(detail)
            if index < self._steps_shown:
                continue
            if not isinstance(detail, Card):
                self.say(f"You {detail or 'take insurance'}.")
            elif hand is not None:
                who = f"Hand {hand.number} gets" if Action.SPLIT in hand.actions else "You get"
                self.say(f"{who} the ", _card(detail), _running_total(seen, hand.cards))
            else:
                verb = "turns over" if kind == "reveal" else "draws" if dealer[1:] else "shows"
                self.say(f"Dealer {verb} the ", _card(detail), _running_total(seen, dealer))
            if index + 1 == _OPENING_CARDS and seen.context.rules.hole_card == "PEEK":
                self.say("Dealer takes a card face down.")
        self._steps_shown = len(seen.steps)

    def show_turn(self, seen: Round, hand: Hand) -> None:
        name = f"Hand {hand.number} of {len(seen.hands)}" if seen.hands[1:] else "Your hand"
        cards = Text(", ").join(map(_card, hand.cards))
        total = _total(seen, hand.cards)
        self.say(f"{name}: ", cards, f" ({total}) against the ", _card(seen.dealer[0]))

    def show_hint(self, seen: Round, hint: Hint, choices: Sequence[str], limited: bool) -> None:
        """`limited` says that the bankroll might not cover all that a split can lead to."""
        if not hint.evs:
            self.say("  No exact hint: the shoe can run out in this round.", style="dim")
            return
        self.say(f"  EV per stake ({hint.meaning}):", style="dim")
        for choice in choices:
            ev, best = hint.evs.get(choice), choice == hint.best
            figure = "unknown, as the shoe can run out" if ev is None else f"{ev:+.6f}"
            self.say(f"    {choice:<10}{figure}{'  best' * best}", style="green" if best else "")
        if Action.SPLIT in hint.evs:
            funded = ", all bets covered" * limited
            self.say(f"  ({split_assumption(seen.context.rules)}{funded})", style="dim")

    def show_result(self, seen: Round, stake: Fraction, won: Fraction) -> None:
        for hand in seen.hands:
            name = f"Hand {hand.number}: " if seen.hands[1:] else "Result: "
            self.say(f"{name}{_showdown(seen, hand)}, {_gain(float(stake) * (hand.value or 0))}.")
        if seen.insured:
            side_bet = seen.net_win() - sum(hand.value or 0 for hand in seen.hands)
            self.say(f"Insurance: {_gain(float(stake) * side_bet)}.")
        if seen.insured or seen.hands[1:]:
            self.say(f"In all: {_gain(won)}.")

    def show_summary(self, rounds: int, won: Fraction, funds: Fraction | None) -> None:
        net = f"{'won' if won > 0 else 'lost'} {dollars(abs(won))}" if won else "broken even"
        bankroll = "" if funds is None else f", and leave with {dollars(funds)}"
        self.say(f"After {_count(rounds, 'round')} you have {net}{bankroll}.", style="bold")

    def show_mistakes(self, mistakes: Sequence[Misplay], unjudged: int, stake: Fraction) -> None:
        cost = sum(mistake.cost for mistake in mistakes)
        if mistakes:
            price = f"{dollars(cost * stake)} in expectation ({cost:.6f} stakes)"
            self.say(f"{_count(len(mistakes), 'mistake')} cost you {price}:")
        else:
            self.say("You made no mistakes.")
        for mistake in mistakes:
            seen, hand, choice, hint = mistake
            self.say(
                f"  Round {seen.number:,}, {format_cards(pips_of(hand.cards))} against "
                f"{seen.dealer[0].rank}: {choice} instead of {hint.best}, {mistake.cost:.6f}"
                + ("" if hint.covers_round else " on that split hand alone")
            )
        if unjudged:
            self.say(f"Not judged, as the shoe could run out: {_count(unjudged, 'choice')}.")


def _card(card: Card) -> Text:
    return Text(str(card), "red" if card.suit in _RED_SUITS else "")


def _total(seen: Round, cards: Sequence[Card]) -> str:
    total, soft = seen.total(cards)
    return f"{total}, bust" if total > 21 else f"{'soft ' * (soft and total < 21)}{total}"


def _running_total(seen: Round, cards: Sequence[Card]) -> str:
    return f": {_total(seen, cards)}." if cards[1:] else "."


def _showdown(seen: Round, hand: Hand) -> str:
    mine, theirs = seen.total(hand.cards)[0], seen.total(seen.dealer)[0]
    natural = (theirs, len(seen.dealer), seen.context.rules.dealer_blackjack) == (21, 2, "DBJ")
    dealer = "the dealer's blackjack" if natural else "a bust" if theirs > 21 else str(theirs)
    if mine > 21 or Action.SURRENDER in hand.actions:
        return ("bust" if mine > 21 else "surrendered") + f" against {dealer}" * natural
    charlie = len(hand.cards) == seen.context.rules.charlie
    player = "blackjack" if hand.blackjack else f"{len(hand.cards)} cards" if charlie else mine
    return f"{player} against {dealer}"


def _gain(amount: Fraction | float) -> str:
    verb = "win" if amount > 0 else "lose"
    return f"you {verb} {dollars(abs(float(amount)))}" if amount else "a push"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
