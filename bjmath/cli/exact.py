"""`bjmath dealer`, `chart` and `edge`: the exact figures of one game."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SHOE,
    BareRules,
    Exact,
    GameOptions,
    OutputOptions,
    ShoeOptions,
    Whole,
    check_plot,
    notice,
    notice_shallow_cut,
    several_rules,
)
from bjmath.cli.strategies import read_strategy, resolve_basic
from bjmath.model.errors import InputError
from bjmath.questions import figures
from bjmath.report import tables

if TYPE_CHECKING:
    from bjmath.model.answers import DealerOdds
    from bjmath.simulation.results import SampledDealer


def dealer(
    cards: str | None = None,
    /,
    *,
    total: Whole | None = None,
    soft: bool = False,
    seen: str = "",
    peeked: bool = False,
    player_total: Whole | None = None,
    plot: Path | None = None,
    sample: Whole | None = None,
    seed: Whole | None = None,
    by_cards: bool = False,
    exact: Exact = False,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The dealer's final totals.

    Args:
        cards: The up-card, or the dealer's hand. By default, every up-card.
        total: Start from this total instead of from cards.
        soft: The starting total is soft.
        seen: Other cards that are out of the shoe, such as the player's.
        peeked: The dealer is known not to have blackjack.
        player_total: The player's total, where the dealer's play depends on it.
        plot: Also draw a .png, .svg or .pdf: the totals, or with no card each up-card's busts.
        sample: Deal this many times too, and draw the sample over the plot.
        seed: The sample's seed.
        by_cards: Give each total by the number of cards in the dealer's hand.
    """
    if sample is not None and plot is None:
        raise InputError("--sample is drawn over a plot: give --plot too")
    if seed is not None and sample is None:
        raise InputError("--seed describes --sample: give that too")
    check_plot(plot)
    if total is not None and (cards or seen or peeked):
        raise InputError("--total takes no cards, --seen or --peeked; --remove takes cards out")
    if by_cards and (total is not None or plot or exact):
        raise InputError("--by-cards takes no --total, --plot or --exact")
    if soft and total is None:
        raise InputError("--soft describes --total: give that too")
    if cards and re.fullmatch(r"\dD", cards):
        notice(f"{cards} is read as the {cards[0]} of diamonds. Decks come after --rules.")
    game = game_options.engine_or_checker(exact)
    if total is not None:
        odds = [game.dealer_from(total, soft=soft, player_total=player_total)]
    elif by_cards:
        ask = partial(game_options.game().dealer_by_cards, seen=seen, peeked=peeked)
        starts = figures.dealer_starts(game, cards, seen)
        return out.emit(*(ask(start, player_total=player_total) for start in starts))
    else:
        odds = figures.dealer_odds(game, cards, seen, peeked=peeked, player_total=player_total)
    if plot:
        from bjmath.report import plots

        asked = {"seen": seen, "peeked": peeked, "player_total": player_total, "soft": soft}
        samples = (
            _dealer_samples(game_options, odds, total, sample, seed, **asked)
            if sample is not None
            else []
        )
        if cards or total is not None:
            odds[0].plot(plot, sampled=samples[0] if samples else None)
        else:
            plots.save(plots.bust_by_up(odds, sampled=samples), plot)
    return out.emit(*odds, shown=[tables.dealer_grid(odds)] if len(odds) > 1 and not exact else ())


def chart(
    *bare_rules: BareRules,
    long: bool = False,
    exceptions: bool = False,
    plot: Path | None = None,
    heat: Literal["ev", "margin"] | None = None,
    title: str | None = None,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The basic-strategy chart.

    Args:
        long: One row for each cell, with its EVs and margin. JSON always has these.
        exceptions: List the hands whose exact cards call for another play, instead.
        plot: Also draw the chart as a card to print: a .png, .svg or .pdf.
        heat: Make that plot a heat map of each cell's EV or margin.
        title: The plot's heading.
    """
    game_options = game_options.with_rules(bare_rules)
    if (heat or title) and plot is None:
        raise InputError("--heat and --title describe a plot: give --plot too")
    check_plot(plot)
    if long and exceptions:
        raise InputError("--long and --exceptions ask for different tables: keep one")
    game = game_options.game()
    if plot:
        game.chart().plot(plot, kind=heat or "card", title=title)
    if exceptions:
        return out.emit(game.exceptions(), columns=tables.EXCEPTION_COLUMNS)
    basic = game.chart()
    if any(bonus.cards for bonus in game.rules.bonuses):
        notice(
            "Hands that can draw to a bonus may play otherwise than the rest of their total: "
            "--exceptions lists where the chart is not best."
        )
    if long:
        return out.emit(basic, shown=[tables.cell_listing(basic)])
    if out.output and out.output.suffix.lower() == ".md" and out.format is None:
        return basic.save(out.output)
    return out.emit(tables.wide_chart(basic) if out.chosen_format == "csv" else basic)


def edge(
    *bare_rules: BareRules,
    rules: list[str] | None = None,
    strategy: list[str] | None = None,
    by_up: bool = False,
    cut_card: Whole | None = None,
    seats: Whole | None = None,
    first_card: str | None = None,
    insure: bool = False,
    exact: Exact = False,
    shoe: ShoeOptions = USUAL_SHOE,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The house edge of one or more rule sets.

    Args:
        rules: Shorthand or a preset's name; repeat it to compare games. By default 6D H17 DAS.
        strategy: composition, basic, mimic or a chart's file; repeatable. By default the first two.
        by_up: Also give the EV against each up-card.
        cut_card: Model the mean round of a shoe that is reshuffled once this card is dealt.
        seats: The players at that table, 1 to 7. The others play basic strategy.
        first_card: Give the edge once the player's first card is this one.
        insure: Insure wherever that gains. Under HOLE= the edge is given both ways without this.
    """
    if seats is not None and cut_card is None:
        raise InputError("--seats changes the edge only with --cut-card: give that too")
    if cut_card is not None and (exact or by_up):
        raise InputError("--cut-card gives one modelled figure: leave out --exact and --by-up")
    table = {"cut_card": cut_card, "seats": seats, "first_card": first_card}
    table = {name: value for name, value in table.items() if value is not None}
    setups = [shoe.resolve(text) for text in several_rules(bare_rules, rules)]
    usual = ["composition"] if exact else figures.USUAL_STRATEGIES
    strategies = [read_strategy(text) for text in strategy or usual]
    games = [bj.RationalGame(*setup) if exact else bj.Game(*setup) for setup in setups]
    plays = [(game, resolve_basic(each, game)) for game in games for each in strategies]
    edges = figures.house_edges(plays, by_up, insure, **table)
    for game in games:
        notice_shallow_cut(cut_card, game.shoe)
    out.emit(edges)


def _dealer_samples(
    game_options: GameOptions,
    odds: "list[DealerOdds]",
    total: int | None,
    rounds: int,
    seed: int | None,
    **asked: Any,
) -> "list[SampledDealer]":
    """A sample of each of the dealer's odds, all from one seed so that the plot can state it."""
    from bjmath.simulation.seating import checked_seed

    asked |= {"total": total, "rounds": rounds, "seed": checked_seed(seed)}
    starts = [each.start if total is None else "" for each in odds]
    return [bj.sample_dealer(game_options.game(), start, **asked) for start in starts]
