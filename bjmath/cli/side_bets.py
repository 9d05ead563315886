"""`bjmath side-bet`: the odds of a side bet, or its effects of removal."""

from typing import Annotated

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli.options import USUAL_GAME, USUAL_OUTPUT, GameOptions, OutputOptions
from bjmath.model.catalogue import named_bets
from bjmath.model.errors import InputError
from bjmath.model.side_bets.pay_table import split_pays

Pays = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def side_bet(
    bet: str | None = None,
    /,
    *,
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
    if bet is None:
        if pays is not None or removal or exact:
            raise InputError("name a side bet, as in: bjmath side-bet 21+3")
        return out.emit(named_bets())
    if removal and exact:
        raise InputError("--exact gives a pay table's fractions, not those of --removal: keep one")
    game, given = game_options.game(), split_pays(pays)
    if removal:
        return out.emit(bj.side_bet_effects(game, bet, given))
    return out.emit(bj.side_bet(game, bet, given, exact=exact))
