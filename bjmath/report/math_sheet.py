"""A game's math sheet: how often each net win comes, the edge on all wagers, and side bets."""

import math
from collections.abc import Callable, Iterable

from bjmath.analysis.risk import outcomes, variance
from bjmath.analysis.risk.distribution import Outcomes
from bjmath.analysis.risk.one_round import NoCardsToDeal
from bjmath.analysis.side_bets import side_bet
from bjmath.files.export import to_csv
from bjmath.game import Game
from bjmath.model.result import CONTEXT_COLUMNS, Listing, Record
from bjmath.model.side_bets import SideBetLike

_STRATEGY = "basic"
_NET_WIN_COLUMNS = ("net_win", "probability", "stderr", "return", "return_stderr", "exact")
_SIDE_BET_COLUMNS = (
    *("bet", "line", "ways", "probability", "pay", "return", "ev", "house_edge_percent"),
    *("hit_frequency", "variance", "standard_deviation"),
)
_LEFT_OUT_UNDER_SWITCH = (
    "Left out, as they are not exact for the two hands of SWITCH: the net wins, the hit, push and "
    "loss frequencies, the standard deviation, the average total wager and the edge on it."
)
_FREQUENCIES: dict[str, Callable[[float], bool]] = {
    "hit_frequency": lambda net: net > 0,
    "push_frequency": lambda net: net == 0,
    "loss_frequency": lambda net: net < 0,
}


class MathSheet:
    """The `figures` of a round of basic strategy, its `net_wins` if known, and `side_bets`.

    The notes of `figures` name whatever is estimated or left out.
    """

    def __init__(self, game: Game, side_bets: Iterable[SideBetLike] = ()) -> None:
        self.side_bets = [side_bet(game, bet) for bet in side_bets]
        edge = game.edge(_STRATEGY)
        rows, notes = [_figure("house_edge", edge.house_edge)], []
        self.net_wins: Listing | None = None
        if game.rules.switch:
            notes.append(_LEFT_OUT_UNDER_SWITCH)
        else:
            wager = game.solver.average_wager(game.chart())
            rows += [
                _figure("average_total_wager", wager),
                _figure("house_edge_on_total_wager", edge.house_edge / wager),
                _figure("standard_deviation", math.sqrt(variance(game, _STRATEGY))),
            ]
            try:
                odds = outcomes(game, _STRATEGY)
            except NoCardsToDeal as error:
                notes.append(f"The net wins and their frequencies are left out: {error}.")
            else:
                rows += [_frequency(name, event, odds) for name, event in _FREQUENCIES.items()]
                notes += [] if odds.exact else odds._remarks()
                self.net_wins = _net_wins(odds)
        self.figures = Listing("Math sheet", tuple(rows), edge.context, tuple(notes))

    @property
    def is_partly_estimated(self) -> bool:
        """Whether any figure was sampled."""
        return not all(row["exact"] for row in self.figures.records)

    def files(self) -> dict[str, str]:
        """The sheet as CSV, by the files' names. A table with no rows has a header alone."""
        net_wins = self.net_wins.to_records() if self.net_wins else []
        lines = [line for odds in self.side_bets for line in odds.to_records()]
        return {
            "math-sheet.csv": to_csv(self.figures.to_records()),
            "net-wins.csv": to_csv(net_wins, (*_NET_WIN_COLUMNS, *CONTEXT_COLUMNS)),
            "side-bets.csv": to_csv(lines, (*_SIDE_BET_COLUMNS, *CONTEXT_COLUMNS)),
        }


def _figure(name: str, value: float, stderr: float | None = None) -> Record:
    """An exact figure has no `stderr`."""
    return {"figure": name, "value": value, "stderr": stderr or 0.0, "exact": stderr is None}


def _frequency(name: str, event: Callable[[float], bool], odds: Outcomes) -> Record:
    """The sampled probabilities' errors go together, so they are added shift by shift."""
    shifts = (sum(by for net, by in each.items() if event(net)) for each in odds.deviations)
    least = min(odds.stderr.values(), default=0.0)
    stderr = None if odds.exact else max(math.hypot(*shifts), least)
    return _figure(name, odds.probability(event), stderr)


def _net_wins(odds: Outcomes) -> Listing:
    rows = []
    for net, chance in odds.items():
        stderr = odds.stderr.get(net, 0.0)
        cells = net, chance, stderr, net * chance, abs(net) * stderr, net not in odds.stderr
        rows.append(dict(zip(_NET_WIN_COLUMNS, cells, strict=True)))
    return Listing(odds.title, tuple(rows), odds.context)
