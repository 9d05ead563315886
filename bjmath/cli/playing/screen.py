"""All that the terminal game prints: the cards, the hints, the results and the summary."""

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
    """A choice that had a lower EV than the best one on offer."""

    seen: Round
    hand: Hand
    choice: str
    hint: Hint

    @property
    def cost(self) -> float:
        """The EV that the choice gave up, in stakes."""
        return self.hint.cost(self.choice)


class Screen:
    """Tells a round as it unfolds, and remembers how much of it has been told."""

    def __init__(self) -> None:
        self._console = PipeAwareConsole(soft_wrap=True)
        self._steps_shown = 0

    def say(self, *parts: str | Text, style: str = "") -> None:
        """Print one line."""
        self._console.print(Text.assemble(*parts, style=style))

    def prompt(self, text: str) -> None:
        """Print a question, and leave the cursor after it."""
        self._console.print(Text(text, "bold"), end="")

    def begin_round(self, number: int, stake: Fraction, funds: Fraction | None) -> None:
        """Print a round's heading."""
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
            if index + 1 == _OPENING_CARDS and seen.has_hole_card:
                self.say("Dealer takes a card face down.")
        self._steps_shown = len(seen.steps)

    def show_turn(self, seen: Round, hand: Hand) -> None:
        """Print the hand that must choose, and the up-card."""
        name = f"Hand {hand.number} of {len(seen.hands)}" if seen.hands[1:] else "Your hand"
        cards = Text(", ").join(map(_card, hand.cards))
        total = _total(seen, hand.cards)
        self.say(f"{name}: ", cards, f" ({total}) against the ", _card(seen.dealer[0]))

    def show_hint(self, seen: Round, hint: Hint, choices: Sequence[str], limited: bool) -> None:
        """Print each choice's EV. `limited` says that the bankroll may not cover a split's bets."""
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
        """Print what each hand and any insurance won."""
        for hand in seen.hands:
            name = f"Hand {hand.number}: " if seen.hands[1:] else "Result: "
            self.say(f"{name}{_showdown(seen, hand)}, {_gain(float(stake) * (hand.value or 0))}.")
        if seen.insured:
            self.say(f"Insurance: {_gain(float(stake) * seen.insurance_win())}.")
        if seen.insured or seen.hands[1:]:
            self.say(f"In all: {_gain(won)}.")

    def show_summary(self, rounds: int, won: Fraction, funds: Fraction | None) -> None:
        """Print the session's net win."""
        net = f"{'won' if won > 0 else 'lost'} {dollars(abs(won))}" if won else "broken even"
        bankroll = "" if funds is None else f", and leave with {dollars(funds)}"
        self.say(f"After {_count(rounds, 'round')} you have {net}{bankroll}.", style="bold")

    def show_mistakes(self, mistakes: Sequence[Misplay], unjudged: int, stake: Fraction) -> None:
        """List the mistakes, and say how many choices had no EV to be judged by."""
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
    blackjack = seen.dealer_blackjack
    dealer = "the dealer's blackjack" if blackjack else "a bust" if theirs > 21 else str(theirs)
    if hand.busted or hand.surrendered:
        return ("bust" if hand.busted else "surrendered") + f" against {dealer}" * blackjack
    player = "blackjack" if hand.blackjack else f"{len(hand.cards)} cards" if hand.charlie else mine
    return f"{player} against {dealer}"


def _gain(amount: Fraction | float) -> str:
    verb = "win" if amount > 0 else "lose"
    return f"you {verb} {dollars(abs(float(amount)))}" if amount else "a push"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
