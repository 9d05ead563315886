"""The command for what a game can do to a bankroll."""

import math
from pathlib import Path

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    GameOptions,
    OutputOptions,
    StrategyName,
    check_plot,
    read_strategy,
)
from bjmath.model.errors import InputError, whole_number
from bjmath.model.result import Listing, Result


def risk(
    *,
    strategy: StrategyName = "composition",
    rounds: int | None = None,
    bankroll: float | None = None,
    goal: float | None = None,
    plot: Path | None = None,
    seed: int = 0,
    game: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """A round's variance and distribution, and what they do to a bankroll at flat bets.

    Args:
        rounds: Also give the net win after this many rounds.
        bankroll: In bets. Also give its risk of ruin, and the Kelly stake.
        goal: In bets. Also give the chance that the bankroll reaches it before ruin.
        plot: Also draw the net win, after --rounds or of one round: a .png, .svg or .pdf.
        seed: For rounds of three or more hands from a finite shoe, which are sampled.
    """
    if goal is not None and bankroll is None:
        raise InputError("--goal is reached from a --bankroll: give that too")
    check_plot(plot)
    from bjmath.risk.ruin import checked_bankroll
    from bjmath.risk.sessions import MOST_ROUNDS

    if rounds is not None:
        whole_number(rounds, "the number of rounds", 1, MOST_ROUNDS)
    if bankroll is not None:
        checked_bankroll(bankroll, goal)
    played, table = read_strategy(strategy), game.game()
    odds = bj.outcomes(table, played, seed=seed)

    variance = odds.variance if odds.exact else bj.variance(table, played)
    exact = {"ev": table.ev(played), "variance": variance}
    exact["standard_deviation"] = math.sqrt(variance)
    moments = [{"figure": name, "value": value} for name, value in exact.items()]
    shown = [row | {"figure": str(row["figure"]).replace("_", " ")} for row in moments]
    derived: list[Result] = [] if rounds is None else [odds.after(rounds)]
    if plot:
        (derived[0] if derived else odds).plot(plot)
    if bankroll is not None:
        derived += [] if goal is None else [odds.goal(bankroll, goal)]
        derived += [odds.risk_of_ruin(bankroll), odds.kelly()]

    title = "One round"
    if out.chosen_format == "table":
        return out.emit(Listing(title, tuple(shown), odds.context, ("Exact.",)), odds, *derived)
    chances = [
        {"figure": "probability", "value": chance, "stderr": odds.stderr.get(net, 0.0)}
        | {"net_win": net}
        for net, chance in odds.items()
    ]
    rows = (*(row | {"stderr": 0.0} for row in moments), *chances)
    return out.emit(Listing(title, rows, odds.context), *derived)
