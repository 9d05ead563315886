"""`bjmath hand` and `switch`: the EV of each choice that a player faces."""

from dataclasses import replace
from typing import Annotated

from cyclopts import Parameter

from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    DefaultRules,
    Exact,
    GameOptions,
    OutputOptions,
    StrategyName,
    Times,
    notice,
)
from bjmath.cli.strategies import read_strategy, resolve_basic
from bjmath.model.errors import InputError
from bjmath.questions.hands import matchup_evs, read_matchup


def hand(
    cards: str,
    up: str | None = None,
    /,
    *more: Annotated[str, Parameter(show=False)],
    doubled: Times = None,
    split: Times = None,
    free: bool = False,
    hole: str | None = None,
    chances: bool = False,
    strategy: StrategyName = "composition",
    exact: Exact = False,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The EV of each action for one hand.

    Args:
        cards: The player's cards, such as T6 or 10 6; or a total, such as 16 or "soft 18".
            A number up to 21 is a hard total. From 22 its digits are cards, so 88 is a pair.
        up: The dealer's up-card, or under EXPOSED both cards. It comes last, and may follow "vs".
        doubled: The last card came by doubling; or with a number, so many of the last cards did.
            Put this and --split after the cards, so that a card is not taken for the number.
        split: The first card is from a split pair; a number says how many splits were made.
        free: The split gave this hand a free bet.
        hole: Under HOLE=, the hole card's group: one of its ranks, or the group as written.
        chances: Add each action's chances to win, push, lose and bust, and the dealer's totals.
    """
    asked = read_matchup([cards, *([] if up is None else [up]), *more])
    if chances and exact:
        raise InputError("--chances are not given as fractions: drop --exact or --chances")
    game, chosen = game_options.engine_or_checker(exact), read_strategy(strategy)
    chosen = chosen if asked.is_total else resolve_basic(chosen, game)
    doubles, splits = _times(doubled), _times(split)
    play = matchup_evs(
        game, asked, chosen, doubled=doubles, split=splits, free=free, chances=chances, hole=hole
    )
    if asked.is_total and out.chosen_format != "table":
        notice(f"{play.title}, averaged over the hands with that total.")
    out.emit(play)


def switch(
    first: str,
    second: str,
    up: str,
    /,
    *,
    strategy: StrategyName = "composition",
    exact: Exact = False,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The EV of two hands together, as dealt and with their second cards swapped.

    Without --rules, the game is the preset "switch".

    Args:
        first: One hand's two cards in the order of dealing, such as T5.
        second: The other hand's.
        up: The dealer's up-card.
    """
    if isinstance(game_options.rules, DefaultRules):
        game_options = replace(game_options, rules="switch")
    game = game_options.engine_or_checker(exact)
    out.emit(game.switch(first, second, up, resolve_basic(read_strategy(strategy), game)))


def _times(given: list[int] | None) -> int:
    return 0 if given is None else given[0] if given else 1
