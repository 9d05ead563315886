"""Saves figures as PNG, SVG or PDF. The same figure always gives the same bytes."""

import io
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure

from bjmath.files.writing import write_files
from bjmath.model.errors import InputError, quoted

PathLike = str | os.PathLike[str]

_DOTS_PER_INCH = 150
_FIXED_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
# matplotlib's settings are global, so only one thread at a time may change them.
_SETTINGS_LOCK = threading.RLock()


@contextmanager
def default_style() -> Iterator[None]:
    """Set aside the user's matplotlib settings, such as LaTeX text, which the layouts do not fit.

    Every function that draws or saves a figure runs under this.
    """
    with _SETTINGS_LOCK, style.context(["default", {"svg.hashsalt": "bjmath"}]):
        yield


def format_of(path: PathLike) -> str:
    """The format that a file's ending asks for."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a plot is saved to a file's path, not {quoted(path)}")
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in _FIXED_METADATA:
        name = quoted(Path(path).name)
        raise InputError(f"cannot save a plot as {name}: end it in .png, .svg or .pdf")
    return ending


def render(figure: Figure, format: str) -> bytes:
    """The bytes of the figure as a "png", "svg" or "pdf" file."""
    file = io.BytesIO()
    with default_style(), warnings.catch_warnings():
        # A character that the font lacks is drawn as a box, so the warning adds nothing.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(file, format=format, dpi=_DOTS_PER_INCH, metadata=_FIXED_METADATA[format])
    return file.getvalue()


def save(figure: Figure, path: PathLike) -> None:
    """Write PNG, SVG or PDF, as the file's ending says."""
    content = render(figure, format_of(path))
    write_files({Path(path): content})
