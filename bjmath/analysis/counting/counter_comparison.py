"""Counters' reports side by side, for several systems or cut cards."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from bjmath.analysis.counting.counter import counter_report, part_of, terms_of_play, usual_cut_card
from bjmath.analysis.counting.counter_results import CounterReport, shown_figures
from bjmath.analysis.counting.depths import Progress
from bjmath.game import Game, Strategy, as_game
from bjmath.model.book_plays import names_indices
from bjmath.model.counter_seat import CounterSeat
from bjmath.model.counts import SystemLike, systems_in
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.result import Context, Record, Result

_MOST_COMPARED = 24


@dataclass(frozen=True, repr=False)
class CounterComparison(Result):
    """Reports that differ in system or cut card. It prints a column for each, and saves a row."""

    reports: tuple[CounterReport, ...]
    context: Context
    notes: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return "Counters side by side"

    def _labels(self) -> list[str]:
        return [f"{each.method.system}, cut {each.cut_card}" for each in self.reports]

    def _rows(self) -> list[Record]:
        return [row for each in self.reports for row in each._rows()]

    def _shown_rows(self) -> list[Record]:
        columns = dict(zip(self._labels(), map(shown_figures, self.reports), strict=True))
        return [
            {"figure": figure} | {label: texts[figure] for label, texts in columns.items()}
            for figure in shown_figures(self.reports[0])
        ]

    def _remarks(self) -> list[str]:
        labelled = zip(self._labels(), self.reports, strict=True)
        own = [f"{label}: {line}" for label, each in labelled for line in each._remarks()[:-1]]
        return [*own, *self.notes, self.reports[0]._remarks()[-1]]


def compare_counters(
    game: Game | str,
    systems: Iterable[SystemLike] = (),
    strategy: Strategy | IndexChart = "basic",
    *,
    penetrations: Iterable[float] = (),
    decks_cut: Iterable[float] = (),
    cut_cards: Iterable[int] = (),
    progress: Progress | None = None,
    **options: Any,
) -> CounterComparison:
    """A `counter_report` for each system at each cut card. The `options` are that function's."""
    game = as_game(game)
    require_callback(progress, "progress")
    cuts = [usual_cut_card(game, penetration=each) for each in _listed(penetrations)]
    cuts += [usual_cut_card(game, decks_cut=each) for each in _listed(decks_cut)]
    cuts += [usual_cut_card(game, cut_card=each) for each in _listed(cut_cards)]
    counted = dict.fromkeys(each for system in _listed(systems) for each in systems_in(system))
    cases = list(product(counted or [None], dict.fromkeys(cuts) or [None]))
    if not 2 <= len(cases) <= _MOST_COMPARED:
        raise InputError(
            f"a comparison needs 2 to {_MOST_COMPARED} pairs of a system and a penetration, "
            f"not {len(cases)}"
        )
    reports = tuple(
        counter_report(
            game,
            system,
            strategy,
            cut_card=cut,
            progress=part_of(progress, n, len(cases)),
            **options,
        )
        for n, (system, cut) in enumerate(cases)
    )
    first, notes = reports[0], []
    if len(counted) > 1 and (first.seat != CounterSeat.of(first.seat.others) or "ramp" in options):
        notes = ["The counts that were given are read on each system's own scale."]
    given = terms_of_play(first.seat, first.bankroll, first.rounds_per_hour)
    name = str(strategy) if names_indices(strategy) else first.context.strategy
    context = replace(first.context, strategy=name, given=given)
    return CounterComparison(reports, context, tuple(notes))


def _listed(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"what is compared comes as a list, not {quoted(values)}")
    return list(values)
