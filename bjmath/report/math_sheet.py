"""A game's math sheet: how often each net win comes, the edge on all wagers, and side bets."""

import math
from collections.abc import Callable, Iterable
from statistics import NormalDist

from bjmath.analysis.risk import outcomes, variance
from bjmath.analysis.risk.distribution import Outcomes
from bjmath.analysis.risk.one_round import NoCardsToDeal
from bjmath.analysis.side_bets import side_bet
from bjmath.files.export import to_csv
from bjmath.game import Game, Strategy, chart_of
from bjmath.model.answers import Edge
from bjmath.model.result import CONTEXT_COLUMNS, Listing, Record
from bjmath.model.side_bets import SideBetLike

_SESSIONS = [10**power for power in range(3, 8)]
_Z_95 = NormalDist().inv_cdf(0.975)
_NORMAL = "The intervals are modelled, as normal, from the exact mean and standard deviation."
_NET_WIN_COLUMNS = ("net_win", "probability", "stderr", "return", "return_stderr", "exact")
_INTERVAL_COLUMNS = ("rounds", "return_to_player", "low_95", "high_95", "exact")
_SIDE_BET_COLUMNS = (
    *("bet", "line", "ways", "probability", "pay", "return", "ev", "house_edge_percent"),
    *("hit_frequency", "variance", "standard_deviation"),
)
_LEFT_OUT_UNDER_SWITCH = (
    "Left out, as they are not exact for the two hands of SWITCH: the net wins, the hit, push and "
    "loss frequencies, the standard deviation and its intervals, the average total wager and the "
    "edge on it."
)
_FREQUENCIES: dict[str, Callable[[float], bool]] = {
    "hit_frequency": lambda net: net > 0,
    "push_frequency": lambda net: net == 0,
    "loss_frequency": lambda net: net < 0,
}


class MathSheet:
    """The `figures` of a round of a strategy, its `net_wins` and `intervals`, and `side_bets`.

    The return to player is 1 plus the EV for each unit of the initial bet, or of the total wager.

    The notes of `figures` name whatever is estimated or left out.
    """

    def __init__(
        self, game: Game, side_bets: Iterable[SideBetLike] = (), strategy: Strategy = "basic"
    ) -> None:
        self.side_bets = [side_bet(game, bet) for bet in side_bets]
        edge = game.edge(strategy)
        rows, notes = [_figure("house_edge", edge.house_edge)], []
        self.net_wins: Listing | None = None
        self.intervals: Listing | None = None
        returns = [_figure("return_to_player", 1 + edge.ev)]
        if game.rules.switch:
            notes.append(_LEFT_OUT_UNDER_SWITCH)
        else:
            wager = game.solver.average_wager(chart_of(game, strategy))
            odds = None
            try:
                odds = outcomes(game, strategy)
            except NoCardsToDeal as error:
                notes.append(f"The net wins and their frequencies are left out: {error}.")
            deviation = math.sqrt(variance(game, strategy))
            rows += [
                _figure("average_total_wager", wager),
                _figure("house_edge_on_total_wager", edge.house_edge / wager),
                _figure("standard_deviation", deviation),
            ]
            returns.append(_figure("return_to_player_on_total_wager", 1 + edge.ev / wager))
            self.intervals = _intervals(edge, deviation)
            if odds:
                rows += [_frequency(name, event, odds) for name, event in _FREQUENCIES.items()]
                notes += [] if odds.exact else odds._remarks()
                self.net_wins = _net_wins(odds)
        self.figures = Listing("Math sheet", (*rows, *returns), edge.context, tuple(notes))

    @property
    def is_partly_estimated(self) -> bool:
        """Whether any figure was sampled."""
        return not all(row["exact"] for row in self.figures.records)

    def files(self) -> dict[str, str]:
        """The sheet as CSV, by the files' names. A table with no rows has a header alone."""
        net_wins = self.net_wins.to_records() if self.net_wins else []
        lines = [line for odds in self.side_bets for line in odds.to_records()]
        intervals = self.intervals.to_records() if self.intervals else []
        return {
            "math-sheet.csv": to_csv(self.figures.to_records()),
            "net-wins.csv": to_csv(net_wins, (*_NET_WIN_COLUMNS, *CONTEXT_COLUMNS)),
            "intervals.csv": to_csv(intervals, (*_INTERVAL_COLUMNS, *CONTEXT_COLUMNS)),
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


def _intervals(edge: Edge, deviation: float) -> Listing:
    """Where the return on the initial bets lies, 19 times in 20, after so many rounds."""
    rows, mean = [], 1 + edge.ev
    for rounds in _SESSIONS:
        reach = _Z_95 * deviation / math.sqrt(rounds)
        cells = rounds, mean, mean - reach, mean + reach, False
        rows.append(dict(zip(_INTERVAL_COLUMNS, cells, strict=True)))
    return Listing("The return to player's 95% interval", tuple(rows), edge.context, (_NORMAL,))


def _net_wins(odds: Outcomes) -> Listing:
    rows = []
    for net, chance in odds.items():
        stderr = odds.stderr.get(net, 0.0)
        cells = net, chance, stderr, net * chance, abs(net) * stderr, net not in odds.stderr
        rows.append(dict(zip(_NET_WIN_COLUMNS, cells, strict=True)))
    return Listing(odds.title, tuple(rows), odds.context)
