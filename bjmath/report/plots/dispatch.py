"""Which picture belongs to which result."""

from functools import singledispatch
from inspect import signature
from typing import Any

from matplotlib.figure import Figure

from bjmath.model.errors import InputError, quoted
from bjmath.model.result import Result
from bjmath.report.plots.files import PathLike, format_of, save


@singledispatch
def draw(result: Result, **options: Any) -> Figure:
    """A result's picture. `@draw.register` gives another type of result one."""
    raise InputError(f"{quoted(result.title)} has no plot: draw one from its to_records()")


def plot(result: Result, path: PathLike | None = None, **options: Any) -> Figure:
    """A result's picture, also saved if there is a `path`."""
    if path is not None:
        format_of(path)
    _refuse_unknown(result, options)
    figure = draw(result, **options)
    if path is not None:
        save(figure, path)
    return figure


def _refuse_unknown(result: Result, options: dict[str, Any]) -> None:
    _, *known = signature(draw.dispatch(type(result))).parameters.values()
    names = [each.name for each in known]
    unknown = [name for name in options if name not in names]
    if unknown and not any(each.kind is each.VAR_KEYWORD for each in known):
        raise InputError(f"this plot has no option {unknown[0]}: it has {', '.join(names)}")
