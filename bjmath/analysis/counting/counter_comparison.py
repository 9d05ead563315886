"""Counters' reports side by side, for several games, systems or cut cards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from bjmath.analysis.counting.counter import counter_report, terms_of_play, usual_cut_card
from bjmath.analysis.counting.counter_results import CounterReport, shown_figures
from bjmath.analysis.counting.depths import Progress, part_of
from bjmath.game import Game, Strategy, as_game
from bjmath.model.counter.book_plays import names_indices
from bjmath.model.counter.seat import CounterSeat
from bjmath.model.counts import SystemLike, systems_in
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.result import Context, Record, Result

_MOST_COMPARED = 24
_ROUNDS_AN_HOUR = (209, 139, 105, 84, 70, 60, 52)
"""For one to seven players, from Jim Kilby's Casino Operations Management."""
# What each game may have of its own, and what messages call it.
_OWN = {
    "strategy": "strategies",
    "ramp": "ramps",
    "table_min": "minimum bets",
    "table_max": "maximum bets",
    "others": "numbers of other players",
    "rounds_per_hour": "numbers of rounds an hour",
}


@dataclass(frozen=True, repr=False)
class CounterComparison(Result):
    """Reports that differ in system or cut card. It prints a column for each, and saves a row."""

    reports: tuple[CounterReport, ...]
    context: Context | None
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


@dataclass(frozen=True, repr=False)
class TableComparison(CounterComparison):
    """Reports on several games, so that each has a context of its own."""

    tables: int = 2
    """The reports go through this many tables for each system in turn."""

    @property
    def title(self) -> str:
        return "Tables side by side"

    def _labels(self) -> list[str]:
        has_systems = len(self.reports) > self.tables
        return [
            f"table {n % self.tables + 1}" + f", {each.method.system}" * has_systems
            for n, each in enumerate(self.reports)
        ]

    def _rows(self) -> list[Record]:
        return [row for each in self.reports for row in each.to_records()]

    def _shown_rows(self) -> list[Record]:
        tokens = [each.context.columns()["rules"].split() for each in self.reports]
        shared = set(tokens[0]).intersection(*tokens)
        terms = {
            "Rules that differ": [" ".join(t for t in own if t not in shared) for own in tokens],
            "Cards dealt": [
                f"{each.cut_card} of {each.context.shoe.size}" for each in self.reports
            ],
        }
        rows = [
            {"figure": name} | dict(zip(self._labels(), texts, strict=True))
            for name, texts in terms.items()
            if any(texts)
        ]
        return rows + super()._shown_rows()

    def _remarks(self) -> list[str]:
        lines = []
        for label, each in zip(self._labels(), self.reports, strict=True):
            own = [*str(each.context).splitlines(), *each._remarks()[:-1]]
            lines += ["", f"{label}:", *(f"  {line}" for line in own)]
        return [*lines, "", *self.notes, self.reports[0]._remarks()[-1]]


def compare_counters(
    game: Game | str | Sequence[Game | str],
    systems: Iterable[SystemLike] = (),
    strategy: Strategy | IndexChart | Sequence[Strategy | IndexChart] = "basic",
    *,
    penetrations: Iterable[float] = (),
    decks_cut: Iterable[float] = (),
    cut_cards: Iterable[int] = (),
    progress: Progress | None = None,
    **options: Any,
) -> CounterComparison:
    """A `counter_report` for each system at each cut card. The `options` are that function's.

    A list of games compares tables. Then the cut cards are one for all or one for each game, and so
    is a list given as `strategy`, `ramp`, `table_min`, `table_max`, `others` or `rounds_per_hour`.
    Where `others` differs and no pace is given, each table has the usual pace for its players.
    """
    games = [as_game(each) for each in _as_list(game)]
    require_callback(progress, "progress")
    ways = {"penetration": penetrations, "decks_cut": decks_cut, "cut_card": cut_cards}
    cuts = [{way: each} for way, values in ways.items() for each in _listed(values)]
    options |= {"strategy": strategy}
    own = {
        name: _one_each(_as_list(options[name]), games, words)
        for name, words in _OWN.items()
        if name in options
    }
    tables: list[dict[str, Any]] = [
        options | {"game": each} | {name: values[n] for name, values in own.items()}
        for n, each in enumerate(games)
    ]
    notes = []
    others = [CounterSeat.of(table.get("others", 0)).others for table in tables]
    if len(set(others)) > 1 and "rounds_per_hour" not in options:
        for table, number in zip(tables, others, strict=True):
            table["rounds_per_hour"] = _ROUNDS_AN_HOUR[number]
        paces = ", ".join(str(table["rounds_per_hour"]) for table in tables)
        notes.append(f"The rounds an hour ({paces}) are Kilby's for that many players.")
    if len(games) == 1:
        cards = dict.fromkeys(usual_cut_card(games[0], **cut) for cut in cuts or [{}])
        tables = [tables[0] | {"cut_card": card} for card in cards]
    else:
        if len({way for cut in cuts for way in cut}) > 1:
            raise InputError(
                "give every game's cut card in one way, so that their order is clear: as a "
                "penetration, as the decks cut off or as the cards dealt"
            )
        for table, cut in zip(tables, _one_each(cuts or [{}], games, "cut cards"), strict=True):
            table["cut_card"] = usual_cut_card(table["game"], **cut)
    counted = dict.fromkeys(each for system in _listed(systems) for each in systems_in(system))
    cases = list(product(counted or [None], tables))
    if not 2 <= len(cases) <= _MOST_COMPARED:
        raise InputError(
            f"a comparison needs 2 to {_MOST_COMPARED} pairs of a system and a game or a "
            f"penetration, not {len(cases)}"
        )
    reports = tuple(
        _report(n, system, table, part_of(progress, n, len(cases)))
        for n, (system, table) in enumerate(cases)
    )
    first = reports[0]
    if len(counted) > 1 and (first.seat != CounterSeat.of(first.seat.others) or "ramp" in options):
        notes.append("The counts that were given are read on each system's own scale.")
    if len(games) > 1:
        return TableComparison(reports, None, tuple(notes), len(games))
    given = terms_of_play(first.seat, first.bankroll, first.rounds_per_hour)
    (played,) = own["strategy"]
    name = str(played) if names_indices(played) else first.context.strategy
    context = replace(first.context, strategy=name, given=given)
    return CounterComparison(reports, context, tuple(notes))


def _report(number: int, system: Any, table: dict[str, Any], progress: Any) -> CounterReport:
    try:
        return counter_report(system=system, progress=progress, **table)
    except InputError as error:
        raise type(error)(
            f"table {number + 1}, {table['game'].rules}: {error}", error.field
        ) from None


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _one_each(values: list[Any], games: list[Game], name: str) -> list[Any]:
    """A value for each game, from one for all or one for each."""
    if len(values) not in (1, len(games)):
        raise InputError(
            f"there are {len(values)} {name}: give one, or one for each game, of which there "
            f"{'is' if len(games) == 1 else 'are'} {len(games)}"
        )
    return values * len(games) if len(values) == 1 else values


def _listed(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"what is compared comes as a list, not {quoted(values)}")
    return list(values)
