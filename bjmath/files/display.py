"""How one value is written in a table that people read, as opposed to CSV or JSON."""

import re
from numbers import Integral

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def format_value(value: object) -> str:
    """A table cell's text: floats to six decimals, integers with commas, None as nothing."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, float):
        return f"{value:.6f}" if value == 0 or abs(value) >= 1e-4 else f"{value:.3e}"
    return str(value)


def printable(text: str) -> str:
    """`text` with a space for each control character, so that it cannot command a terminal."""
    return _CONTROL_CHARACTER.sub(" ", text)
