"""`bjmath presets`, `effects` and `values`: named games, rule effects and action values."""

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SHOE,
    BareRules,
    DefaultRules,
    GameOptions,
    OutputOptions,
    ShoeOptions,
    StrategyName,
    chosen_rules,
)
from bjmath.cli.strategies import read_strategy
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
    *bare_rules: BareRules,
    strategy: StrategyName = "composition",
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """What each single change of rule does to the house edge."""
    game_options = game_options.with_rules(bare_rules)
    out.emit(bj.rule_effects(game_options.game(), read_strategy(strategy)))


def values(
    *bare_rules: BareRules,
    rules: str = DefaultRules("gymnasium"),
    shoe: ShoeOptions = USUAL_SHOE,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The optimal action values, keyed as Gymnasium's observations are.

    Args:
        rules: A hit-or-stand game on the infinite deck, such as "gymnasium PBJ21 3:2".
    """
    rules = chosen_rules(bare_rules, rules)
    out.emit(bj.action_values(bj.Game(*shoe.resolve(rules))))
