"""`bjmath side-bet`: the odds of a side bet, or its effects of removal."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    BareRules,
    GameOptions,
    OutputOptions,
    notice,
)
from bjmath.model.catalogue import named_bets
from bjmath.model.errors import InputError
from bjmath.model.side_bets import SideBet, side_bet_of
from bjmath.model.side_bets.pay_table import split_pays
from bjmath.questions import figures

Pays = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def side_bet(
    bet: str | None = None,
    /,
    *bare_rules: BareRules,
    pays: Pays = None,
    removal: bool = False,
    exact: bool = False,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The odds of a side bet.

    Args:
        bet: A name such as 21+3, or a pay table's .csv file. By default, list the names.
        pays: Other pays, "to 1" and in the table's order, such as "100 40 30 10 5".
        removal: Give the effects of removal by face and suit, instead.
        exact: Also give fractions.
    """
    if (chosen := figures.chosen_side_bet(bet, pays, removal or exact)) is None:
        return out.emit(named_bets())
    if removal and exact:
        raise InputError("--exact gives a pay table's fractions, not those of --removal: keep one")
    game = game_options.with_rules(bare_rules).game()
    if not (game.shoe.suits.decks or game.shoe.is_infinite):
        warn_of_unknown_suits([chosen], game.rules, "give the decks, and --remove the cards seen")
    return out.emit(figures.side_bet_figures(game, chosen, removal, exact))


def chosen_side_bets(names: Sequence[str] | None, pays: str | None) -> list[SideBet]:
    """The bets that --side-bet and --pays give."""
    if pays is not None and len(names or ()) != 1:
        raise InputError("--pays describes one --side-bet: give just one")
    return [side_bet_of(name, split_pays(pays)) for name in names or ()]


def warn_of_unknown_suits(bets: Iterable[SideBet], rules: bj.Rules, remedy: str) -> None:
    """Name the bets that a shoe given as counts misprices, often by several points."""
    from bjmath.analysis.side_bets import Evaluator

    if names := [bet.name for bet in bets if Evaluator(bet, rules).reads_suits]:
        notice(
            "Warning: counts do not say which decks the cards came from, so faces and suits are "
            f"taken as independent. That can move the EV of {' and '.join(names)} by several "
            f"points. For real decks, {remedy}."
        )
