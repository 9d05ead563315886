"""`bjmath verify`: checks the engine, the rational checker and the simulator against each other."""

from pathlib import Path

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    BareRules,
    GameOptions,
    OutputOptions,
    SideBetNames,
    StrategyName,
    check_plot,
    notice,
)
from bjmath.cli.sampling import Seed, Threads, read_rounds
from bjmath.cli.strategies import read_strategy
from bjmath.model.errors import positive_number
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.questions.table import FEWEST_ROUNDS_TO_VERIFY, checked_seed, split_matchup
from bjmath.runtime.threads import thread_count

DISAGREEMENT = 1


def verify(
    *bare_rules: BareRules,
    hand: list[str] | None = None,
    side_bet: SideBetNames = None,
    rounds: str = "1e7",
    strategy: StrategyName = "composition",
    effort: float = 0.05,
    plot: Path | None = None,
    seed: Seed = None,
    threads: Threads = None,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> int:
    """Compare exact, rational and sampled figures. The exit status is 1 if they disagree.

    Args:
        hand: A hand and an up-card, such as "T6 v T"; may be repeated. By default, five hands.
        rounds: For the edge. Each up-card, action and side bet gets a twentieth as many.
        effort: The rational checker's budget for each question, where 1 is a few seconds.
        plot: Also draw the sampled edge closing in on the exact one: a .png, .svg or .pdf.
    """
    from bjmath.report.terminal import share_bar

    game_options = game_options.with_rules(bare_rules)
    check_plot(plot)
    count = read_rounds(rounds, FEWEST_ROUNDS_TO_VERIFY)
    seed, threads = checked_seed(seed), thread_count(threads)
    chosen_strategy = read_strategy(strategy)
    positive_number(effort, "effort")
    rules, shoe = game_options.resolve(game_options.rules)
    for text in hand or ():
        HandQuestion.ask(rules, shoe, *split_matchup(text))

    with share_bar("Verifying") as progress:
        result = bj.verify(
            game_options.game(),
            hand,
            chosen_strategy,
            rounds=count,
            seed=seed,
            effort=effort,
            progress=progress,
            threads=threads,
            side_bets=side_bet or (),
        )
    out.emit(result)
    if out.chosen_format != "table":
        notice("\n".join(result._remarks()))
    if plot and result.run is None:
        notice(f"{plot} is not written, as this shoe has no exact edge to plot")
    elif plot and result.run:
        from bjmath.report import plots

        plots.save(plots.convergence(result.run, exact=result.ev), plot)
    return 0 if result.agrees else DISAGREEMENT
