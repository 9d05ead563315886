"""Computes basic strategy and the house edge for every combination of some rules."""

import itertools
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bjmath.analysis.counting.index_plays import named_indices
from bjmath.files.counting.indices import saved_form
from bjmath.files.export import to_csv
from bjmath.game import Game
from bjmath.model.chart import Chart
from bjmath.model.counter.book_plays import INDEX_NAMES, names_indices
from bjmath.model.counts import System, SystemLike
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.questions import OFF_THE_TOP, resolve
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules, shorthand
from bjmath.model.shoe import Shoe
from bjmath.report.folder import chart_files, file_name
from bjmath.runtime.threads import ordered_map, thread_count

_DEFAULT_AXES = ("1D 2D 6D", "H17 S17", "DAS NDAS", "NS LS")
MOST_GAMES = 500
# Each game being solved holds its own tables, so a thread on every core could take gigabytes.
_DEFAULT_THREADS = 4


class GridGame(NamedTuple):
    """One game of a grid: its file name, its chart and its EV under each strategy."""

    name: str
    chart: Chart
    basic_ev: float
    composition_ev: float
    context: Context
    indices: IndexChart | None = None


class GridPlan(NamedTuple):
    """The games of a grid, and a sentence for each combination that is not a game."""

    games: list[tuple[Rules, Shoe]]
    skipped: list[str]


@dataclass(frozen=True, repr=False)
class ChartGrid(Result):
    """The charts of many games. It has one row for each game, with that game's edges."""

    entries: tuple[GridGame, ...]
    context: None = None
    skipped: tuple[str, ...] = ()
    """A sentence for each combination that is left out because its rules clash."""

    @property
    def charts(self) -> dict[str, Chart]:
        """Each game's chart, by the game's file name."""
        return {entry.name: entry.chart for entry in self.entries}

    @property
    def indices(self) -> dict[str, IndexChart]:
        """Each game's chart with indices, by the game's file name, if they were asked for."""
        return {entry.name: entry.indices for entry in self.entries if entry.indices}

    @property
    def title(self) -> str:
        return "House edge of each game"

    def files(self) -> dict[str, str]:
        """Each file's name and content: three for each chart, any indices, and the grid's list."""
        files = {"index.csv": to_csv(self.to_records())}
        for entry in self.entries:
            files |= chart_files(entry.chart, entry.name)
        for name, plays in self.indices.items():
            files[f"{name}-indices.csv"] = to_csv(saved_form(plays).to_records())
        return files

    def _remarks(self) -> list[str]:
        return list(self.skipped)

    def _rows(self) -> list[Record]:
        return [
            {
                "name": entry.name,
                "basic_edge_percent": -100 * entry.basic_ev,
                "composition_edge_percent": -100 * entry.composition_ev,
            }
            | {name: text for name, text in entry.context.columns().items() if text}
            for entry in self.entries
        ]


def chart_grid(
    rules: Rules | str = "",
    vary: Sequence[str] | None = None,
    *,
    shoe: Shoe | None = None,
    indices: str | None = None,
    system: SystemLike | None = None,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> ChartGrid:
    """The chart and edges of `rules` with each combination of the choices in `vary`.

    Each item of `vary` lists the choices on one topic, such as "H17 S17"; `+` joins tokens that
    make one choice. By default the decks, soft 17, DAS and surrender vary, unless `rules` names
    them. A combination whose rules clash is skipped. `progress` is told how many games are done.
    `indices` is "indices" (all), "i18", "fab4" or "i18+fab4", to find for `system` in each game.
    """
    require_callback(progress, "progress")
    if indices is None and system is not None:
        raise InputError("a grid's counting system is for its indices: name them, as in i18")
    if indices is not None and not names_indices(indices):
        raise InputError(f"{quoted(indices)} names no indices: use {', '.join(INDEX_NAMES)}")
    solve = partial(solve_game, indices=indices, system=System.of(system or "hi-lo"))
    games, skipped = grid_games(rules, vary, shoe)
    if executor is None and threads is None:
        threads = min(thread_count(None), _DEFAULT_THREADS)
    entries = []
    with closing(ordered_map(solve, games, executor, threads)) as solved:
        for entry in solved:
            entries.append(entry)
            if progress:
                progress(len(entries))
    return ChartGrid(tuple(entries), skipped=tuple(skipped))


def grid_games(
    rules: Rules | str, vary: Sequence[str] | None, shoe: Shoe | None = None
) -> GridPlan:
    """The grid's distinct games, with the last topic changing fastest."""
    base = resolve(rules, shoe)[0]
    vary = _default_axes(rules, base, shoe) if vary is None else vary
    axes = [_choices(axis) for axis in ([vary] if isinstance(vary, str) else vary)]
    if (size := math.prod(map(len, axes))) > MOST_GAMES:
        raise InputError(f"that grid has {size:,} games: keep it to {MOST_GAMES}, or split it")
    for choice in itertools.chain(*axes):
        _check_choice(choice, shoe)
    games, clashes = [], {}
    for choices in itertools.product(*axes):
        change = " ".join(choices)
        try:
            games.append(resolve(base.changed(change), shoe))
        except InputError as error:
            clashes[change] = error
    if not games:
        change, clash = next(iter(clashes.items()))
        raise InputError(f"the grid cannot have {quoted(change)}: {clash}")
    skipped = [f"Skipped {change}: {clash}" for change, clash in clashes.items()]
    return GridPlan(list(dict.fromkeys(games)), skipped)


def _check_choice(choice: str, shoe: Shoe | None) -> None:
    """Refuse a choice that no game could have, such as a misspelt one."""
    try:
        if "decks" in shorthand.read(choice) and shoe is not None:
            raise InputError("a given shoe overrides the decks, so vary other rules")
    except InputError as error:
        raise InputError(f"the grid cannot have {quoted(choice)}: {error}") from None


def _default_axes(rules: Rules | str, base: Rules, shoe: Shoe | None) -> list[str]:
    """The default axes that the rules and the shoe do not fix, and that clash with no rule."""
    settled = set(shorthand.read(rules if isinstance(rules, str) else ""))
    if shoe:
        settled.add("decks")

    def is_open(choice: str) -> bool:
        try:
            base.changed(choice)
        except InputError:
            return False
        return settled.isdisjoint(shorthand.read(choice))

    return [axis for axis in _DEFAULT_AXES if all(map(is_open, axis.split()))]


def solve_game(setup: tuple[Rules, Shoe], indices: str | None, system: System) -> GridGame:
    """Compute one game of a grid. Its argument and result pickle, so any executor can run it."""
    game = Game(*setup)
    context = Context(game.rules, game.shoe, "", OFF_THE_TOP)
    plays = None if indices is None else named_indices(game, indices, system=system)
    return GridGame(file_name(game), game.chart(), game.ev("basic"), game.ev(), context, plays)


def _choices(axis: str) -> list[str]:
    words = axis.replace(",", " ").split() if isinstance(axis, str) else []
    if not words:
        raise InputError(f"cannot vary {quoted(axis)}: list a topic's choices, such as 'H17 S17'")
    return [word.replace("+", " ") for word in dict.fromkeys(words)]
