"""`bjmath count`: effects of removal, counting systems, indices, edges and bet ramps."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import App, Parameter

import bjmath as bj
from bjmath.cli.counter import CountingStrategy, compare, report
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    BareRules,
    GameOptions,
    Money,
    OutputOptions,
    Plot,
    RampText,
    Share,
    StrategyName,
    TrueCountFlags,
    Whole,
    check_plot,
    given_options,
    notice_start_of_count,
)
from bjmath.cli.side_bets import Pays, chosen_side_bets
from bjmath.cli.strategies import find_indices, read_counting_strategy, read_strategy
from bjmath.files.claims import will_write
from bjmath.model.counter.book_plays import EVERY_INDEX, book_plays
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counts import SYSTEMS, CountMethod, System
from bjmath.model.errors import InputError, positive_number
from bjmath.model.indexed import Index, checked_top
from bjmath.model.questions import has_spanish_decks
from bjmath.model.questions.table import USUAL_PENETRATION
from bjmath.model.result import Result
from bjmath.model.side_bets import SideBet
from bjmath.report.terminal import share_bar

if TYPE_CHECKING:
    from bjmath.analysis.counting.ramps import EdgeByCount

count = App(name="count", help="Card counting: effects of removal, indices, edges and bets.")

count.command(report, sort_key=-2)
count.command(compare, sort_key=-1)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class CountingOptions(TrueCountFlags):
    """The options that say how the count is kept."""

    system: str | None = None
    """hi-lo (default), ko, "ko from -20", "hi-lo true", another name such as zen, or tags."""

    penetration: Share = USUAL_PENETRATION
    """The share of the shoe that is dealt before the shuffle."""


_DEFAULT_COUNTING = CountingOptions()


@count.command(sort_key=0)
def removal(
    hand: str | None = None,
    up: str | None = None,
    /,
    *,
    between: tuple[str, str] | None = None,
    strategy: StrategyName = "composition",
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """Effects of removal, for the game or for one decision.

    Args:
        hand: The player's cards, such as T6, for one decision.
        up: The dealer's up-card, or under EXPOSED both cards.
        between: The two actions to compare, such as: stand hit. By default the best two.
    """
    chosen_strategy = read_strategy(strategy)
    out.emit(
        bj.effects_of_removal(
            game_options.game(), chosen_strategy, hand=hand, up=up, between=between
        )
    )


@count.command(sort_key=1)
def systems(
    *bare_rules: BareRules,
    system: list[str] | None = None,
    remaining: Whole | None = None,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """Betting correlation, insurance correlation and playing efficiency.

    Args:
        system: A name or tags; may be repeated. By default, every named system.
        remaining: The depth of the playing efficiency. By default, 20 cards for each deck.
    """
    game_options = game_options.with_rules(bare_rules)
    out.emit(bj.rate_systems(game_options.game(), system or SYSTEMS, remaining))


@count.command(sort_key=2)
def indices(
    *bare_rules: BareRules,
    top: Whole | None = None,
    only: str | None = None,
    ramp: RampText = None,
    risk_averse: bool = False,
    card: bool = False,
    plot: Plot = None,
    save: Path | None = None,
    counting: CountingOptions = _DEFAULT_COUNTING,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The count at which each decision changes, the most valuable first.

    Args:
        top: Keep only so many.
        only: Keep only the book's plays: i18, fab4 or i18+fab4.
        ramp: Rank them by what they win at these bets, such as "1=1 2=2 3=4 4=8".
        risk_averse: Find those of the highest SCORE under --ramp, beside those of the highest EV.
        card: Print the chart with the indices in its cells, in place of their list.
        plot: Also draw that as a card for a wallet: a .png, .svg or .pdf.
        save: Also write the chart with these indices to a .csv or .json file, for --strategy.
    """
    game_options = game_options.with_rules(bare_rules)
    check_plot(plot)
    will_write(save)
    if save and save.suffix.lower() not in (".csv", ".json"):
        raise InputError(f"--save needs a file that ends in .csv or .json, not {save}")
    most = None if top is None else checked_top(top)
    if only is not None:
        book_plays(only)  # Refuse an unknown name before the work.
    options = given_options(counting) | {"ramp": ramp, "risk_averse": risk_averse}
    plays = find_indices(only or EVERY_INDEX, game_options, **options)
    plays = plays if most is None else plays.top(most)
    if save:
        plays.save(save)
    if plot:
        plays.plot(plot)
    notice_start_of_count(plays.method)
    out.emit(plays.card() if card else plays, columns=list(Index._fields))


@count.command(sort_key=3)
def decision(
    row: str,
    up: str,
    /,
    *,
    plot: Plot = None,
    counting: CountingOptions = _DEFAULT_COUNTING,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """One decision's EVs at each count.

    Args:
        row: A chart's row, such as "hard 16" or "pair T", or insurance.
        up: The dealer's up-card.
    """
    check_plot(plot)
    game = game_options.game()
    with share_bar("Decisions") as progress:
        evs = bj.decision_by_count(game, row, up, progress=progress, **given_options(counting))
    spanish = has_spanish_decks(game.rules, game.shoe)
    notice_start_of_count(CountMethod(System.of(counting.system or "hi-lo"), spanish=spanish))
    _plot_and_emit(evs, plot, out)


@count.command(sort_key=4)
def edge(
    *bare_rules: BareRules,
    strategy: CountingStrategy = "basic",
    side_bet: str | None = None,
    pays: Pays = None,
    save: Path | None = None,
    plot: Plot = None,
    counting: CountingOptions = _DEFAULT_COUNTING,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The EV at each count, and how often each count occurs.

    Args:
        side_bet: Give this side bet's EV in place of the hand's: a name, or a pay table's file.
        pays: Other pays for that bet, "to 1" and in its table's order.
        save: Also write the table to a .json file, for `count bets --edge`.
    """
    game_options = game_options.with_rules(bare_rules)
    check_plot(plot)
    will_write(save)
    if save and save.suffix.lower() != ".json":
        raise InputError("--save writes the edge by count as JSON: end its name in .json")
    chosen = chosen_side_bets([] if side_bet is None else [side_bet], pays)
    found = _edge_by_count(strategy, counting, game_options, *chosen)
    if save:
        found.save(save)
    _plot_and_emit(found, plot, out)


@count.command(sort_key=5)
def bets(
    *bare_rules: BareRules,
    ramp: RampText = None,
    spread: Whole | None = None,
    bankroll: Money | None = None,
    edge: Path | None = None,
    strategy: CountingStrategy = "basic",
    counting: CountingOptions = _DEFAULT_COUNTING,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """What a bet ramp is worth, or the best ramp for a spread.

    Args:
        ramp: The bet from each count up, such as "1=1 2=2 3=4 4=8", or a table's file.
        spread: Find the best ramp of whole bets from 1 to this.
        bankroll: In the ramp's units, for the risk of ruin. The best ramp keeps within Kelly.
        edge: A table that `count edge --save` wrote, in place of the game and the count.
    """
    from bjmath.analysis.counting.ramps import checked_spread

    game_options = game_options.with_rules(bare_rules)
    if edge and (strategy, counting, game_options) != ("basic", _DEFAULT_COUNTING, USUAL_GAME):
        raise InputError("--edge has its own rules, shoe, strategy and count: leave those out")

    def table() -> "EdgeByCount":
        if edge:
            return bj.EdgeByCount.read(edge)
        return _edge_by_count(strategy, counting, game_options)

    if bankroll is not None:
        positive_number(bankroll, "the bankroll")
    if ramp is not None and spread is None:
        steps = Ramp.of(ramp)
        out.emit(table().ramp(steps, bankroll))
    elif spread is not None and ramp is None:
        most = checked_spread(spread)
        out.emit(table().best_ramp(most, bankroll))
    else:
        raise InputError("give either --ramp, to price one, or --spread, to find the best")


def _edge_by_count(
    strategy: str,
    counting: CountingOptions,
    game_options: GameOptions,
    side_bet: SideBet | None = None,
) -> "EdgeByCount":
    names = ("basic", "composition", "mimic")
    chosen_strategy = read_counting_strategy(
        strategy, names, game_options, **given_options(counting)
    )
    with share_bar("Counts") as progress:
        found = bj.edge_by_count(
            game_options.game(),
            strategy=chosen_strategy,
            side_bet=side_bet,
            progress=progress,
            **given_options(counting),
        )
    notice_start_of_count(found.method)
    return found


def _plot_and_emit(result: Result, plot: Path | None, out: OutputOptions) -> None:
    if plot:
        result.plot(plot)
    out.emit(result)
