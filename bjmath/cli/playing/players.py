"""Who makes the choices: a person at the keyboard, or a strategy."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from bjmath.cli.playing.hints import DECLINE, INSURE, Hint, hint_for
from bjmath.cli.playing.screen import Screen
from bjmath.game import Game, Strategy, chart_of
from bjmath.model.actions import Action
from bjmath.model.chart import require_fit
from bjmath.model.shoe import Shoe
from bjmath.simulation.round_record import KEEP, SWITCH, Hand, Round, pips_of
from bjmath.simulation.seating import switch_table

_STAND_WITHOUT_A_HINT = 17
_QUIT = "quit"
_LABELS = {
    Action.HIT: "[h]it",
    Action.STAND: "[s]tand",
    Action.DOUBLE: "[d]ouble",
    Action.SPLIT: "s[p]lit",
    Action.SURRENDER: "su[r]render",
    Action.RESCUE: "res[c]ue",
    KEEP: "[k]eep",
    SWITCH: "s[w]itch",
    INSURE: "[y]es",
    DECLINE: "[n]o",
    _QUIT: "[q]uit",
}


class PlayerLeft(Exception):
    """The person quit, or the input ended."""


@dataclass(frozen=True)
class Decision:
    """A choice that the player must make, with all that the player can see."""

    seen: Round
    hand: Hand
    shoe: Shoe
    """The shoe at the start of the round."""
    choices: Sequence[str]

    @cached_property
    def hint(self) -> Hint:
        """The EV of each choice, which is worked out only if it is asked for."""
        return hint_for(self.seen, self.hand, self.shoe, self.choices)


Chooser = Callable[[Decision], str]


def person(screen: Screen) -> Chooser:
    """Ask at the keyboard until the answer is one of the choices."""

    def choose(decision: Decision) -> str:
        labels = {c: label for c, label in _LABELS.items() if c in (*decision.choices, _QUIT)}
        keys = {label[label.index("[") + 1]: choice for choice, label in labels.items()}
        words = {label.replace("[", "").replace("]", ""): c for c, label in labels.items()}
        topic = "Insurance, for half the stake: " if INSURE in labels else ""
        while True:
            screen.prompt(f"{topic}{_listed_with_or(list(labels.values()))}? ")
            choice = (keys | words).get(_read_answer(screen))
            if choice == _QUIT:
                raise PlayerLeft
            if choice:
                return choice
            screen.say(f"Type {_listed_with_or(list(keys))}, then Enter.")

    return choose


def automatic(game: Game, strategy: Strategy) -> Chooser:
    """Composition follows the hints. A chart takes its first choice on offer, and never insures."""
    chart = chart_of(game, strategy)
    if chart:
        require_fit(chart, game.rules)
    switches = cache(lambda: switch_table(game, chart))

    def choose(decision: Decision) -> str:
        if chart is None and decision.hint.best:
            return decision.hint.best
        if DECLINE in decision.choices:
            return DECLINE
        seen, hand = decision.seen, decision.hand
        if SWITCH in decision.choices:
            dealt = [*seen.hands[0].cards, *seen.hands[1].cards, *seen.shown]
            return SWITCH if chart and switches()[tuple(card.pips - 1 for card in dealt)] else KEEP
        if chart and Action.SPLIT in hand.actions and Action.SPLIT in decision.choices:
            return Action.SPLIT  # A chart resplits whenever it may, on a free bet too.
        if chart:
            asked = pips_of(hand.cards), seen.known, game.rules
            doubled = Action.DOUBLE in hand.actions
            wanted = list(chart.preferences(*asked, doubled=doubled, free=hand.free_bets > 0))
        else:
            total, _ = seen.total(hand.cards)
            wanted = [Action.HIT] if total < _STAND_WITHOUT_A_HINT else []
        return next((action for action in wanted if action in decision.choices), Action.STAND)

    return choose


def _read_answer(screen: Screen) -> str:
    try:
        line = sys.stdin.readline() if sys.stdin else ""
    except UnicodeDecodeError:
        return ""
    if not (line.endswith("\n") and sys.stdin.isatty()):
        screen.say("")  # No terminal has echoed the end of the prompt's line.
    if not line:
        raise PlayerLeft
    return line.strip().lower()


def _listed_with_or(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} or {items[-1]}"
