"""The functions that the model needs from the layers above it.

Methods such as `Chart.read` and `Result.plot` are convenient on the model's classes, but their work
belongs to the files, the engine or the report, which the model may not import. Each such method
calls a hook below, and `bjmath/__init__.py` binds every hook to the function that does the work.

Charts, results and figures are typed `Any` here, because their modules import this one or are not
part of the model. The methods that call the hooks state the exact types.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from os import PathLike
from typing import Any, Generic, ParamSpec, TypeVar

from bjmath.model.errors import InputError, quoted

P = ParamSpec("P")
R = TypeVar("R")

FilePath = str | PathLike[str]

_may_read_files = ContextVar("may_read_files", default=True)


class Hook(Generic[P, R]):
    """A function that an upper layer supplies. Its module is imported when it is first called."""

    def bind(self, target: str) -> None:
        """Name the function that does the work, as "package.module:function"."""
        self._module, self._name = target.split(":")

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return getattr(import_module(self._module), self._name)(*args, **kwargs)


class FileReader(Hook[P, R]):
    """A hook that reads the file named by its first argument."""

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if not _may_read_files.get():
            raise InputError(f"{quoted(args[0])} names a file, and none is read here: type it out")
        return super().__call__(*args, **kwargs)


@contextmanager
def files_refused() -> Iterator[None]:
    """In this thread, refuse text that names a file, as a system, a ramp or a side bet may."""
    earlier = _may_read_files.set(False)
    try:
        yield
    finally:
        _may_read_files.reset(earlier)


read_chart: Hook[[FilePath], Any] = FileReader()
chart_from_function: Hook[[Callable[[int, bool, bool, str], object], str], Any] = Hook()
save_chart: Hook[[Any, FilePath], None] = Hook()
read_indices: Hook[[FilePath, Any, Any], Any] = FileReader()
save_indices: Hook[[Any, FilePath], None] = Hook()
read_ramp: Hook[[FilePath], Any] = FileReader()
read_side_bet: Hook[[FilePath], Any] = FileReader()
read_tags: Hook[[FilePath, str | None], dict[str, dict[str, str]]] = FileReader()
legal_actions: Hook[[Any], tuple[Any, ...]] = Hook()
result_text: Hook[[Any], str] = Hook()
result_html: Hook[[Any], str] = Hook()
plot: Hook[..., Any] = Hook()
