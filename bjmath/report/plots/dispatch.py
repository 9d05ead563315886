"""Chooses the plot for a result by the result's type."""

from functools import singledispatch
from inspect import signature
from typing import Any

from matplotlib.figure import Figure

from bjmath.model.errors import InputError, quoted
from bjmath.model.result import Result
from bjmath.report.plots.saving import PathLike, format_of, save


@singledispatch
def draw(result: Result, **options: Any) -> Figure:
    """Draw a result. Each type of result that has a plot registers it with `@draw.register`."""
    raise InputError(f"{quoted(result.title)} has no plot: draw one from its to_records()")


def plot(result: Result, path: PathLike | None = None, **options: Any) -> Figure:
    """Draw a result, and save the figure too if there is a `path`."""
    if path is not None:
        format_of(path)
    _refuse_unknown_options(result, options)
    figure = draw(result, **options)
    if path is not None:
        save(figure, path)
    return figure


def _refuse_unknown_options(result: Result, options: dict[str, Any]) -> None:
    _, *known = signature(draw.dispatch(type(result))).parameters.values()
    names = [each.name for each in known]
    unknown = [name for name in options if name not in names]
    if unknown and not any(each.kind is each.VAR_KEYWORD for each in known):
        raise InputError(f"this plot has no option {unknown[0]}: it has {', '.join(names)}")
