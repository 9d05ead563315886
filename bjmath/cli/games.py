"""`bjmath presets`, `effects` and `values`: named games, rule effects and action values."""

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SHOE,
    GameOptions,
    OutputOptions,
    ShoeOptions,
    StrategyName,
    read_strategy,
)
from bjmath.model.result import Listing


def presets(*, out: OutputOptions = USUAL_OUTPUT) -> None:
    """The games that have names."""
    listing = bj.presets()
    # Side by side, the two columns are too wide for a terminal.
    shown = [
        Listing(title, tuple({"name": row["name"], column: row[column]} for row in listing.records))
        for title, column in ((listing.title, "description"), ("Their rules", "rules"))
    ]
    out.emit(listing, shown=shown)


def effects(
    *,
    strategy: StrategyName = "composition",
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """What each single change of rule does to the house edge."""
    out.emit(bj.rule_effects(game_options.game(), read_strategy(strategy)))


def values(
    *, rules: str = "gymnasium", shoe: ShoeOptions = USUAL_SHOE, out: OutputOptions = USUAL_OUTPUT
) -> None:
    """The optimal action values, keyed as Gymnasium's observations are.

    Args:
        rules: A hit-or-stand game on the infinite deck, such as "gymnasium PBJ21 3:2".
    """
    out.emit(bj.action_values(bj.Game(*shoe.resolve(rules))))
