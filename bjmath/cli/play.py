"""The command that deals a game in the terminal."""

import bjmath as bj
from bjmath.cli.options import USUAL_GAME, BareRules, GameOptions, Money, Whole
from bjmath.cli.playing.terms import SessionTerms, dollars
from bjmath.cli.strategies import read_strategy
from bjmath.model.errors import InputError

_SPECTRUM_BANKROLL, _SPECTRUM_GOAL = 3, 10
# A session with no goal, or one of nothing but pushes, might otherwise never end.
_MOST_AUTOMATIC_ROUNDS = 1_000


def play(
    *bare_rules: BareRules,
    hints: bool = False,
    bankroll: Money | None = None,
    stake: Money = 1,
    goal: Money | None = None,
    rounds: Whole | None = None,
    auto: bool = False,
    strategy: str | None = None,
    cut_card: Whole | None = None,
    seed: Whole | None = None,
    order: str = "",
    game: GameOptions = USUAL_GAME,
) -> None:
    """Play one hand, or a session.

    Args:
        hints: Show each action's exact EV, and at the end what the mistakes cost.
        bankroll: Play until this is lost. It must cover any further bet. Under spectrum, 3.
        stake: The bet on each round; under SWITCH, on each of the two hands.
        goal: Stop when the bankroll reaches this. Under spectrum, 10.
        rounds: Stop after this many. By default 1 without a bankroll, and else 1000 with --auto.
        auto: Let a strategy play.
        strategy: For --auto: composition (the default), basic, mimic, or a chart's file.
            Only composition insures. It takes the best hint, and with none hits below 17.
        cut_card: Reshuffle after the round in which this card is dealt. By default, every round.
        seed: Deal the same cards again.
        order: Cards to deal first: yours, the up-card, yours, under PEEK the hole card, any draws.
            With no hole card, the dealer's second card follows your draws.
            A split hand draws when its turn comes. Under SWITCH you get two cards each time.
    """
    game = game.with_rules(bare_rules)
    if strategy is not None and not auto:
        raise InputError("--strategy says how --auto plays: give that too")
    if "spectrum" in game.rules.lower():
        bankroll = _SPECTRUM_BANKROLL if bankroll is None else bankroll
        goal = _SPECTRUM_GOAL if goal is None and bankroll < _SPECTRUM_GOAL else goal
    if rounds is None:
        rounds = 1 if bankroll is None else _MOST_AUTOMATIC_ROUNDS if auto else None
    rules, _ = game.resolve(game.rules)
    terms = SessionTerms.checked(stake, bankroll, goal, rounds, rules.boxes)
    auto_strategy = read_strategy(strategy or "composition")
    dealt = game.game()
    table = bj.Table(dealt, "person", seed, cut_card=cut_card, order=order)

    # These import numba, which --help must not load.
    from bjmath.cli.playing.players import automatic, person
    from bjmath.cli.playing.screen import Screen
    from bjmath.cli.playing.session import PlaySession
    from bjmath.game import strategy_name
    from bjmath.model.result import Context

    screen = Screen()
    player = automatic(dealt, auto_strategy) if auto else person(screen)
    given = [f"cut card at {cut_card}" if cut_card else "reshuffled every round"]
    given += [f"seed {table.seed}", *(["the first cards in a given order"] if order else [])]
    given += [f"goal {dollars(terms.goal)}"] if terms.goal else []
    who = strategy_name(auto_strategy) if auto else "yours"
    screen.say(str(Context(dealt.rules, dealt.shoe, who, ", ".join(given))), style="dim")
    PlaySession(table, player, terms, screen, hints).run()
