"""Exact blackjack probabilities. The names in `__all__` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bjmath.model.actions import Action
from bjmath.model.chart import Chart
from bjmath.model.errors import InputError, OutOfCardsError
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

if TYPE_CHECKING:
    from bjmath.analysis.auditing import audit
    from bjmath.analysis.batch import ev_many, hand_many, random_shoes
    from bjmath.analysis.counting import (
        decision_by_count,
        edge_by_count,
        effects_of_removal,
        indices,
        rate_systems,
    )
    from bjmath.analysis.learning import action_values
    from bjmath.analysis.risk import outcomes, variance
    from bjmath.analysis.variations import rule_effects
    from bjmath.analysis.verification import verify
    from bjmath.game import Game
    from bjmath.model.catalogue import presets
    from bjmath.model.indexed import IndexChart
    from bjmath.rational import RationalGame, TooLargeError
    from bjmath.report.grid import chart_grid
    from bjmath.simulation import Table, sample_dealer, sample_hand, simulate

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Chart",
    "Game",
    "IndexChart",
    "InputError",
    "OutOfCardsError",
    "RationalGame",
    "Rules",
    "Shoe",
    "Table",
    "TooLargeError",
    "action_values",
    "audit",
    "chart_grid",
    "decision_by_count",
    "edge_by_count",
    "effects_of_removal",
    "ev_many",
    "hand_many",
    "indices",
    "outcomes",
    "presets",
    "random_shoes",
    "rate_systems",
    "rule_effects",
    "sample_dealer",
    "sample_hand",
    "simulate",
    "variance",
    "verify",
]

# These load on first use, so that importing bjmath loads neither numba nor sympy.
_HOMES = {
    "IndexChart": "model.indexed",
    "decision_by_count": "analysis.counting",
    "edge_by_count": "analysis.counting",
    "effects_of_removal": "analysis.counting",
    "indices": "analysis.counting",
    "rate_systems": "analysis.counting",
    "ev_many": "analysis.batch",
    "hand_many": "analysis.batch",
    "random_shoes": "analysis.batch",
    "audit": "analysis.auditing",
    "outcomes": "analysis.risk",
    "variance": "analysis.risk",
    "Game": "game",
    "RationalGame": "rational",
    "TooLargeError": "rational",
    "Table": "simulation",
    "action_values": "analysis.learning",
    "presets": "model.catalogue",
    "rule_effects": "analysis.variations",
    "chart_grid": "report.grid",
    "sample_dealer": "simulation",
    "sample_hand": "simulation",
    "simulate": "simulation",
    "verify": "analysis.verification",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bjmath' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"bjmath.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
