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
from bjmath.simulation.round_record import SWITCH_CHOICES, Card, Hand, Round, added_bets, pips_of

_RED_SUITS = ("Hearts", "Diamonds")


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

    def begin_round(self, seen: Round, stake: Fraction, funds: Fraction | None) -> None:
        """Print a round's heading."""
        self._steps_shown = 0
        bankroll = "" if funds is None else f", bankroll {dollars(funds)}"
        bet = dollars(stake) + " on each hand" * (seen.boxes > 1)
        self.say(f"\nRound {seen.number:,}: stake {bet}{bankroll}", style="bold")

    def catch_up(self, seen: Round) -> None:
        """Tell what has happened since the round was last shown."""
        dealer: list[Card] = []
        for index, (kind, hand, detail) in enumerate(seen.steps):
            if hand is None and isinstance(detail, Card):
                dealer.append(detail)
            if index < self._steps_shown:
                continue
            if not isinstance(detail, Card):
                free = hand and detail and added_bets(seen.context.rules, hand, detail)[1]
                self.say(f"You {detail or 'take insurance'}{', with a free bet' * bool(free)}.")
            elif hand is not None:
                several = seen.boxes > 1 or Action.SPLIT in hand.actions
                verb = "now has" if kind == "swap" else "gets"
                who = f"Hand {hand.number} {verb}" if several else "You get"
                self.say(f"{who} the ", _card(detail), _running_total(seen, hand.cards))
            else:
                drawn = len(dealer) > len(seen.shown)
                verb = "turns over" if kind == "reveal" else "draws" if drawn else "shows"
                self.say(f"Dealer {verb} the ", _card(detail), _running_total(seen, dealer))
            if index == 2 * seen.boxes and seen.has_hole_card:
                self.say("Dealer takes a card face down.")
        self._steps_shown = len(seen.steps)

    def show_turn(self, seen: Round, hand: Hand) -> None:
        """Print the hand that must choose, or both if the choice is about both, and the dealer."""
        both = seen.boxes > 1 and seen.options in ((), SWITCH_CHOICES)
        dealer = Text(" and the ").join(map(_card, seen.shown))
        dealer += f" ({_total(seen, seen.shown)})" if seen.shown[1:] else ""
        for each in seen.hands if both else [hand]:
            name = f"Hand {each.number} of {len(seen.hands)}" if seen.hands[1:] else "Your hand"
            name += ", on a free bet" * (each.free_bets > 0)
            cards = Text(", ").join(map(_card, each.cards))
            self.say(f"{name}: ", cards, f" ({_total(seen, each.cards)}) against the ", dealer)
        rules = seen.context.rules
        if free := [action for action in seen.options if added_bets(rules, hand, action)[1]]:
            self.say(f"  It is free to {' or '.join(free)}.", style="dim")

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
            self.say(f"{name}{_showdown(seen, hand)}, {_outcome(hand, stake)}.")
        if seen.insured:
            self.say(f"Insurance: {_gain(float(stake) * seen.boxes * seen.insurance_win())}.")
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
            both = seen.options in ((), SWITCH_CHOICES)
            hands = (format_cards(pips_of(each.cards)) for each in (seen.hands if both else [hand]))
            alone = f" on that {'split ' * (Action.SPLIT in hand.actions)}hand alone"
            self.say(
                f"  Round {seen.number:,}, {' and '.join(hands)} against "
                f"{format_cards(pips_of(seen.shown))}: {choice} instead of {hint.best}, "
                f"{mistake.cost:.6f}{alone * (not hint.covers_round)}"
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
    dealer = "the dealer's 22" if theirs == 22 and seen.context.rules.push_22 else dealer
    if hand.rescued:
        return "rescued"
    if hand.busted or hand.surrendered:
        return ("bust" if hand.busted else "surrendered") + f" against {dealer}" * blackjack
    player = "blackjack" if hand.blackjack else f"{len(hand.cards)} cards" if hand.charlie else mine
    return f"{player}{' with a bonus' * hand.bonus} against {dealer}"


def _outcome(hand: Hand, stake: Fraction) -> str:
    if not hand.value and not hand.bets:
        return "the free bet wins nothing"
    return _gain(float(stake) * (hand.value or 0))


def _gain(amount: Fraction | float) -> str:
    verb = "win" if amount > 0 else "lose"
    return f"you {verb} {dollars(abs(float(amount)))}" if amount else "a push"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
