"""Index plays: the count at which each decision changes."""

from dataclasses import dataclass, replace
from typing import Any

from bjmath.analysis.counting.betting import edge_of_play
from bjmath.analysis.counting.decisions import Decisions, decisions_by_count
from bjmath.analysis.counting.depths import Depths, Progress, count_method, part_of
from bjmath.analysis.counting.index_cells import CellByCount, InsuranceByCount
from bjmath.game import Game, as_game, context_of
from bjmath.model.cards import parse_card, rank_of
from bjmath.model.chart.layout import place_of
from bjmath.model.counter.book_plays import EVERY_INDEX
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.counts import Rounding, SystemLike
from bjmath.model.errors import InputError, flag
from bjmath.model.indexed import INSURANCE, Index, IndexChart
from bjmath.model.questions.table import USUAL_PENETRATION
from bjmath.model.result import Listing

_FLAT = Ramp.of({0: 1})


def indices(
    game: Game | str,
    system: SystemLike = "hi-lo",
    *,
    penetration: float = USUAL_PENETRATION,
    rounding: Rounding = "floor",
    deck_step: float = 0.5,
    ramp: RampLike | None = None,
    risk_averse: bool = False,
    progress: Progress | None = None,
) -> IndexChart:
    """Basic strategy with every index, the most valuable first.

    The count at a decision includes the player's cards and the up-card.

    Args:
        penetration: The share of the shoe that is dealt before the shuffle.
        deck_step: Decks are estimated to the nearest 1, 0.5 or 0.25, or with 0 to the card.
        ramp: Rank the indices by what they win at these bets, in place of a flat bet.
        risk_averse: Find the indices of the highest SCORE under that ramp, not of the highest EV.
    """
    game, bets = as_game(game), _FLAT if ramp is None else Ramp.of(ramp)
    depths = Depths(game, count_method(game, system, rounding, deck_step), penetration)
    bets.require_fit(depths.method)
    given = str(depths) if bets == _FLAT else f"{depths}, worth at bets {bets}"
    if flag(risk_averse, "risk_averse") and ramp is None:
        raise InputError("risk-averse indices depend on the bets: give a ramp", "ramp")
    decisions = decisions_by_count(depths, part_of(progress, 0, 4) if risk_averse else progress)
    at_bets = None if bets == _FLAT else decisions_by_count(depths, None, bets)
    by_ev = best_indices(depths, decisions, given, at_bets)
    return _risk_averse(depths, by_ev, bets, progress) if risk_averse else by_ev


def best_indices(
    depths: Depths, decisions: Decisions, given: str = "", at_bets: Decisions | None = None
) -> IndexChart:
    """The indices that make the most of `decisions`, ranked by their worth at any `at_bets`."""
    game, chart = depths.game, depths.game.chart()
    cells = (CellByCount(decisions, place) for place in chart.codes)
    found = [each for cell in cells for each in cell.indices(chart, at_bets)]
    if game.rules.offers_insurance:
        found += InsuranceByCount(decisions).indices(chart, at_bets)
    found.sort(key=lambda each: -(each.worth or 0))
    context, name = context_of(game, "basic", given), f"{depths.method.system} indices"
    return IndexChart(chart, tuple(found), depths.method, context, name)


def _risk_averse(
    depths: Depths, by_ev: IndexChart, bets: Ramp, progress: Progress | None
) -> IndexChart:
    """SCORE is win² / variance, so a unit of variance is worth win / (2 variance) of the win."""
    before = edge_of_play(depths, by_ev, part_of(progress, 1, 4)).ramp(bets)
    if before.win_rate <= 0:
        raise InputError(
            f"the ramp {bets} loses in this game, so it has no SCORE to raise: widen its spread",
            "ramp",
        )
    aversion = before.win_rate / (2 * before.standard_deviation**2)
    decisions = decisions_by_count(depths, part_of(progress, 2, 4), bets, aversion)
    averse = best_indices(depths, decisions)
    score = edge_of_play(depths, averse, part_of(progress, 3, 4)).ramp(bets).score
    # The search weighs one cell at a time, so the whole is checked.
    best, score = (averse, score) if score >= before.score else (by_ev, before.score)
    given = (
        f"{depths}, for the highest SCORE at bets {bets}: {score:.2f}, where the indices of the "
        f"highest EV have {before.score:.2f}"
    )
    context = context_of(depths.game, "basic", given)
    return replace(best, context=context, name=f"risk-averse {best.name}", by_ev=by_ev.indices)


def named_indices(game: Game, name: str, **options: Any) -> IndexChart:
    """Basic strategy with the indices of one of `INDEX_NAMES`. The options are `indices`'s."""
    plays = indices(game, **options)
    return plays if name.lower() == EVERY_INDEX else plays.only(name)


@dataclass(frozen=True, repr=False)
class DecisionByCount(Listing):
    """One decision's EVs at each count."""

    indices: tuple[Index, ...] = ()
    count_name: str = "count"


def decision_by_count(
    game: Game | str,
    row: str,
    up: str | int,
    system: SystemLike = "hi-lo",
    *,
    penetration: float = USUAL_PENETRATION,
    rounding: Rounding = "floor",
    deck_step: float = 0.5,
    progress: Progress | None = None,
) -> DecisionByCount:
    """The EVs behind one cell's indices. The options are those of `indices`.

    Stand and hit are averaged over all the row's hands, the rest over its two-card hands. The row
    may also be "insurance", whose EV is for each unit bet on it.
    """
    game, is_insurance = as_game(game), isinstance(row, str) and row.lower() == INSURANCE
    place = (INSURANCE, rank_of(parse_card(up))) if is_insurance else place_of((row, up))
    if is_insurance and not (place[1] == "A" and game.rules.offers_insurance):
        raise InputError("insurance is offered only against an A that can make a blackjack")
    if not is_insurance:
        game.chart().cell(*place)  # This refuses a table that the game lacks.
    depths = Depths(game, count_method(game, system, rounding, deck_step), penetration)
    decisions = decisions_by_count(depths, progress)
    cell = InsuranceByCount(decisions) if is_insurance else CellByCount(decisions, place)
    if not (rows := cell.rows()):
        raise InputError(f"no unsplit hand has a choice to make with {place[0]} against {place[1]}")
    found = tuple(cell.indices(game.chart()))
    notes = tuple(
        f"From {each.index:+d} up, the {'choice' if is_insurance else each.decision} is "
        f"{each.at_or_above}"
        for each in found
    )
    title = f"{place[0].capitalize()} against {place[1]}, by count"
    context = context_of(game, "composition", str(depths))
    return DecisionByCount(title, tuple(rows), context, notes, found, depths.method.kind)
