"""Reading a data frame or a dict of columns as the cells that a file of shoes would have."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from bjmath.files.tables import SAMPLE_LINES
from bjmath.model.cards import is_ace_as_number
from bjmath.model.errors import InputError, quoted


class DistinctCells(NamedTuple):
    """One column as text."""

    texts: list[str]
    place: np.ndarray
    """place[row] is a position in `texts`."""


def columns_of(table: Any) -> dict[str, np.ndarray] | None:
    """Each column of a data frame or a mapping by its label, or None for anything else."""
    if isinstance(table, Mapping):
        named = [(label, _as_column(label, values)) for label, values in table.items()]
    # The class is asked first, since a lazy frame warns when its columns are read.
    elif hasattr(type(table), "columns") or hasattr(table, "columns"):
        import narwhals  # Only those who bring a frame wait for it to load.

        try:
            frame = narwhals.from_native(table).lazy().collect()
        except (TypeError, ValueError) as error:
            raise InputError(f"this frame cannot be read: {error}") from None
        named = [(column.name, _as_array(column)) for column in frame.iter_columns()]
    else:
        return None
    columns = {str(label): values for label, values in named}
    if len(columns) < len(named):
        raise InputError("two columns have the same label: rename one")
    if len(lengths := {len(values) for values in columns.values()}) > 1:
        raise InputError(f"the columns differ in length: from {min(lengths)} to {max(lengths)}")
    return columns


def first_rows(columns: dict[str, np.ndarray]) -> list[list[str]]:
    """As many rows, as text, as show a file's layout."""
    rows = zip(*(column[:SAMPLE_LINES] for column in columns.values()), strict=True)
    return [list(map(as_text, row)) for row in rows]


def distinct_cells(column: np.ndarray) -> DistinctCells:
    """A column's distinct values, as they would be written in a file."""
    if column.dtype.kind in "biuf":
        distinct, place = np.unique(column, return_inverse=True)
        return DistinctCells(list(map(as_text, distinct.tolist())), place)
    texts = column.tolist()
    texts = texts if set(map(type, texts)) == {str} else list(map(as_text, texts))
    found = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    place = np.fromiter(map(found.__getitem__, texts), np.intp, len(texts))
    return DistinctCells([text.strip() for text in found], place)


def as_text(value: object) -> str:
    """A cell as text. A missing one is empty, and a list is its cards with spaces between."""
    if isinstance(value, list | np.ndarray) or type(value) is tuple:
        return " ".join("A" if is_ace_as_number(card) else as_text(card) for card in value)
    if isinstance(value, Real) and not isinstance(value, Integral):
        return "" if value != value else f"{float(value):.15g}"
    return "" if value is None or str(value) == "<NA>" else str(value)


def _as_array(series: Any) -> np.ndarray:
    """A frame's column. What is missing is NaN among floats, and otherwise None."""
    array, is_missing = series.to_numpy(), series.is_null().to_numpy()
    if is_missing.any() and series.dtype.is_integer() and np.nanmax(abs(array), initial=0) >= 2**53:
        array = np.array(series.to_list(), object)  # As floats, these would lose digits.
    return np.where(is_missing, np.array(None), array) if array.dtype.hasobject else array


def _as_column(label: object, values: Any) -> np.ndarray:
    if isinstance(values, str | Mapping) or not hasattr(values, "__len__"):
        raise InputError(f"the column {quoted(label)} must be a list, not {quoted(values)}")
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        return array if array.ndim == 1 else np.fromiter(array, object, len(array))
    # NumPy would make text of the numbers in [10, "A"], and a matrix of hands that are lists.
    is_numbers = all(type(each) in (int, float) for each in values)
    return np.array(values) if is_numbers else np.fromiter(values, object, len(values))
