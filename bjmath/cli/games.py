"""The commands about whole games: their names, their variations and their action values."""

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    GameOptions,
    OutputOptions,
    StrategyName,
    read_strategy,
)


def effects(
    *,
    strategy: StrategyName = "composition",
    game: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """What each single change of rule does to the house edge."""
    out.emit(bj.rule_effects(game.game(), read_strategy(strategy)))
