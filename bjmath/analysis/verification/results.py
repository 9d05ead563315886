"""The result of a verification: each figure by all three methods, and whether they agree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from bjmath.analysis.verification.evidence import ROUNDING
from bjmath.analysis.verification.stopwatch import COMPILING
from bjmath.model.result import Context, Record, Result
from bjmath.simulation.results import Run

FALSE_ALARMS = 1e-4
"""The chance that any comparison fails although the methods agree."""
TARGET_STDERR = 1e-5
BUST_FIGURE, ALL_TOTALS = "bust", "all totals"


class Comparison(NamedTuple):
    """One figure by each method, or for "all totals" a chi-square test of the dealer's odds."""

    question: str
    figure: str
    rounds: int
    p: float
    """The p-value, corrected for the number of comparisons by Bonferroni's method."""
    exact: float | None = None
    rational: Any = None
    """The checker's `sympy.Rational`, or None if the checker would have taken too long."""
    sampled: float | None = None
    low: float | None = None
    high: float | None = None
    z: float | None = None
    chi_square: float | None = None
    degrees_of_freedom: int | None = None

    @property
    def agrees(self) -> bool:
        """Whether the rational figure equals the engine's, and the sample passes its test."""
        same = self.rational is None or abs(float(self.rational) - (self.exact or 0)) <= ROUNDING
        return same and self.p >= FALSE_ALARMS


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """Exact, rational and sampled figures side by side."""

    comparisons: tuple[Comparison, ...]
    ev: float | None
    """The exact EV. It and `run` are None if the shoe can run out in a round."""
    run: Run | None
    seconds: Mapping[str, float]
    """The time spent on "exact", "rational", "sampling" and "compiling"."""
    run_seconds: float
    left_out: tuple[str, ...]
    context: Context

    @property
    def disagreements(self) -> tuple[Comparison, ...]:
        """The comparisons that failed."""
        return tuple(each for each in self.comparisons if not each.agrees)

    @property
    def agrees(self) -> bool:
        """Whether every comparison passed."""
        return not self.disagreements

    @property
    def rounds_needed(self) -> int | None:
        """The rounds that sampling needs to give the edge with a standard error of 0.001%."""
        return round((self.run.standard_deviation / TARGET_STDERR) ** 2) if self.run else None

    @property
    def seconds_needed(self) -> float | None:
        """How long `rounds_needed` rounds would take, at the speed of this run."""
        if self.run is None or self.rounds_needed is None:
            return None
        return self.rounds_needed * self.run_seconds / self.run.rounds

    @property
    def title(self) -> str:
        return "Exact, rational and sampled figures"

    def _rows(self) -> list[Record]:
        return [_record(each) for each in self.comparisons]

    def _shown_rows(self) -> list[Record]:
        """The rows for a reader, which list a single dealer total only if it disagrees."""
        rows = []
        for each in self.comparisons:
            if each.agrees and (each.figure.isdigit() or each.figure == "blackjack"):
                continue
            record = _record(each)
            names = ("question", "figure", "exact", "rational", "sampled", "low", "high")
            test = f"chi2({each.degrees_of_freedom}) {each.chi_square or 0:.1f}"
            rows.append(
                {name: record[name] for name in names}
                | {"test": test if each.z is None else f"z {each.z:+.2f}"}
                | {"p": f"{each.p:.2g}", "agrees": "yes" if each.agrees else "NO"}
            )
        return rows

    def _remarks(self) -> list[str]:
        times = [f"{name} {took:.2f} s" for name, took in self.seconds.items() if name != COMPILING]
        remarks = [
            *(f"Left out: {why}" for why in self.left_out),
            f"The intervals hold together with {1 - FALSE_ALARMS:.2%} confidence.",
            "Each p is corrected for the number of comparisons.",
            f"Time: {', '.join(times)}; apart from {self.seconds[COMPILING]:.2f} s to compile or "
            "load machine code.",
        ]
        if self.run:
            remarks.append(
                f"To pin the edge to {TARGET_STDERR:.3%} (one standard error), sampling needs "
                f"{self.rounds_needed:.2g} rounds, about {self.seconds_needed:,.0f} s."
            )
        count = len(self.comparisons)
        if self.agrees:
            return [*remarks, f"The methods agree in all {count} comparisons."]
        return [*remarks, f"The methods DISAGREE in {len(self.disagreements)} of {count}."]


def _record(comparison: Comparison) -> Record:
    fraction = comparison.rational
    return comparison._asdict() | {
        "rational": None if fraction is None else float(fraction),
        "rational_exact": None if fraction is None else str(fraction),
        "agrees": comparison.agrees,
    }
