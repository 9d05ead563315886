"""`bjmath risk`: a round's variance and distribution, and what they mean for a bankroll."""

import math
from pathlib import Path

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    BareRules,
    GameOptions,
    Money,
    OutputOptions,
    StrategyName,
    Whole,
    check_plot,
    notice,
)
from bjmath.cli.strategies import read_strategy
from bjmath.model.errors import InputError, whole_number
from bjmath.model.result import Listing, Record, Result

_TITLE = "One round"


def risk(
    *bare_rules: BareRules,
    strategy: StrategyName = "composition",
    rounds: Whole | None = None,
    bankroll: Money | None = None,
    goal: Money | None = None,
    plot: Path | None = None,
    seed: Whole = 0,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """A round's variance and distribution, and what they do to a bankroll at flat bets.

    Args:
        rounds: Also give the net win after this many rounds.
        bankroll: In bets. Also give its risk of ruin, within any --rounds too, and the Kelly stake.
        goal: In bets. Also give the chance that the bankroll reaches it before ruin.
        plot: Also draw the net win, after --rounds or of one round: a .png, .svg or .pdf.
        seed: For rounds of three or more hands from a finite shoe, which are sampled.
    """
    game_options = game_options.with_rules(bare_rules)
    if goal is not None and bankroll is None:
        raise InputError("--goal is reached from a --bankroll: give that too")
    check_plot(plot)
    from bjmath.analysis.risk.one_round import NoCardsToDeal
    from bjmath.analysis.risk.ruin import TooLongToFollow, checked_bankroll
    from bjmath.analysis.risk.sessions import LONGEST_SESSION

    if rounds is not None:
        whole_number(rounds, "the number of rounds", 1, LONGEST_SESSION)
    if bankroll is not None:
        checked_bankroll(bankroll, goal)
    chosen_strategy, game = read_strategy(strategy), game_options.game()
    try:
        odds = bj.outcomes(game, chosen_strategy, seed=seed)
    except NoCardsToDeal as error:
        if rounds or bankroll or plot:
            raise
        notice(f"The distribution is left out: {error}.")
        moments = _moment_rows(game.ev(chosen_strategy), bj.variance(game, chosen_strategy), out)
        return out.emit(Listing(_TITLE, moments, game.edge(chosen_strategy).context, ("Exact.",)))

    moments = _moment_rows(game.ev(chosen_strategy), bj.variance(game, chosen_strategy), out)
    derived: list[Result] = [] if rounds is None else [odds.after(rounds)]
    if plot:
        (derived[0] if derived else odds).plot(plot)
    if bankroll is not None:
        derived += [] if goal is None else [odds.goal(bankroll, goal)]
        try:
            derived += [] if rounds is None else [odds.risk_of_ruin(bankroll, rounds)]
        except TooLongToFollow as error:
            notice(f"The ruin within these rounds is left out: {error}.")
        derived += [odds.risk_of_ruin(bankroll), odds.kelly()]

    if out.chosen_format == "table":
        return out.emit(Listing(_TITLE, moments, odds.context, ("Exact.",)), odds, *derived)
    chances = [
        {"figure": "probability", "value": chance, "stderr": odds.stderr.get(net, 0.0)}
        | {"net_win": net}
        for net, chance in odds.items()
    ]
    return out.emit(Listing(_TITLE, (*moments, *chances), odds.context), *derived)


def _moment_rows(ev: float, variance: float, out: OutputOptions) -> tuple[Record, ...]:
    values = {"ev": ev, "variance": variance, "standard_deviation": math.sqrt(variance)}
    if out.chosen_format == "table":
        return tuple({"figure": k.replace("_", " "), "value": v} for k, v in values.items())
    return tuple({"figure": k, "value": v, "stderr": 0.0} for k, v in values.items())
