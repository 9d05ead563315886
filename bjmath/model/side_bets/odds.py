"""A side bet's result: the probability of each line, and the figures that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Any

from bjmath.model.result import Context, Record, Result, figure
from bjmath.model.side_bets.pay_table import NO_LINE, SideBet


@dataclass(frozen=True, repr=False)
class SideBetOdds(Result):
    """A side bet's figures for each unit bet: floats, or `Fraction`s if they were asked for.

    Its records are the lines of the pay table, and last the loss where no line fits.
    """

    bet: SideBet
    probabilities: Mapping[str, Any]
    """By each line's name in the table's order, and then "no line"."""
    ways: Mapping[str, int] | None
    """How many of the equally likely ordered deals each line has, if the shoe's cards are known."""
    context: Context

    @property
    def pays(self) -> dict[str, Fraction]:
        """The net win of each of `probabilities`."""
        return {line.name: line.pay for line in self.bet.lines} | {NO_LINE: Fraction(-1)}

    @property
    def ev(self) -> Any:
        """The expected net win."""
        return sum(pay * self.probabilities[name] for name, pay in self.pays.items())

    @property
    def house_edge(self) -> Any:
        """The expected loss."""
        return -self.ev

    @property
    def variance(self) -> Any:
        """The variance of the net win."""
        ev = self.ev
        return sum((pay - ev) ** 2 * self.probabilities[name] for name, pay in self.pays.items())

    @property
    def standard_deviation(self) -> float:
        """The square root of the variance."""
        return sqrt(self.variance)

    @property
    def hit_frequency(self) -> Any:
        """The probability that the bet wins something."""
        return sum((pay > 0) * self.probabilities[name] for name, pay in self.pays.items())

    @property
    def title(self) -> str:
        return f"Side bet: {self.bet.name}"

    def _lines(self) -> list[Record]:
        return [
            {"line": name}
            | ({"ways": self.ways[name]} if self.ways else {})
            | figure("probability", self.probabilities[name])
            | {"pay": float(pay)}
            | figure("return", pay * self.probabilities[name])
            for name, pay in self.pays.items()
        ]

    def _shown_rows(self) -> list[Record]:
        return [row | {"pay": f"{row['pay']:,.10g}"} for row in self._lines()]

    def _rows(self) -> list[Record]:
        whole_bet = {
            **figure("ev", self.ev),
            "house_edge_percent": -100 * float(self.ev),
            **figure("hit_frequency", self.hit_frequency),
            **figure("variance", self.variance),
            "standard_deviation": self.standard_deviation,
        }
        first = {"bet": self.bet.name, "line": None, "ways": None}
        return [first | row | whole_bet for row in self._lines()]

    def _remarks(self) -> list[str]:
        def percent(value: Any) -> str:
            return f"{float(value):.4%}" + (f" = {value}" if isinstance(value, Fraction) else "")

        deals = [f"Ways: of {sum(self.ways.values()):,} ordered deals"] if self.ways else []
        idle = [line.name for line in self.bet.lines if not self.probabilities[line.name]]
        never = [f"Never the first line to fit: {'; '.join(idle)}"] if idle else []
        return [
            f"House edge: {percent(self.house_edge)}",
            f"Hit frequency: {percent(self.hit_frequency)}",
            f"Standard deviation: {self.standard_deviation:.4f}",
            *deals,
            *never,
        ]
