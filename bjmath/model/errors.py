"""The errors that bjmath raises, and checks for the common kinds of argument."""

import math
from fractions import Fraction
from numbers import Integral, Real


class InputError(ValueError):
    """The input cannot be used. The message gives the cause and how to fix it."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        """The argument at fault, such as "up", where one can be named."""


class OutOfCardsError(InputError):
    """The shoe can run out before the round ends, so the question has no answer."""


class TooLargeError(InputError):
    """The question has an answer, but finding it in exact fractions would take too long."""


class concerning:
    """`with concerning("up"):` lays any bad input in the block to that argument."""

    def __init__(self, field: str) -> None:
        self._field = field

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, InputError):
            error.field = self._field


def quoted(value: object) -> str:
    """The `repr` of a user's value, shortened to fit in a one-line message."""
    if isinstance(value, int) and abs(value) > 10**30:
        return "a number of over 30 digits"
    try:
        text = str(value) if isinstance(value, Fraction) else repr(value)
    except ValueError:  # Python will not write out a number of thousands of digits.
        return f"a huge {type(value).__name__}"
    text = " ".join(line.strip() for line in text[:1000].splitlines())
    return text if len(text) <= 60 else f"{text[:57]}..."


def shown_path(path: object) -> str:
    """A file's name as it is, unless that would break a one-line message."""
    name = str(path)
    return name if name.isprintable() and len(name) <= 300 else quoted(name)


def flag(value: object, name: str) -> bool:
    """`value` as a bool. Text is refused, since "no" would count as true."""
    is_numpy_bool = getattr(value, "dtype", None) == "bool" and getattr(value, "shape", 0) == ()
    if is_numpy_bool or (isinstance(value, Integral) and int(value) in (0, 1)):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {quoted(value)}", name)


def require_callback(value: object, name: str) -> None:
    """Refuse a callback that cannot be called, before any work is done."""
    if value is not None and not callable(value):
        raise InputError(f"{name} must be a function or None, not {quoted(value)}")


def whole_number(value: object, name: str, least: int, most: int) -> int:
    """`value` as an int, refused unless it is a whole number from `least` to `most`."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if whole and not isinstance(value, bool):
        number = int(value)  # type: ignore[call-overload]
        if least <= number <= most:
            return number
    raise InputError(
        f"{name} must be a whole number from {least:,} to {most:,}, not {quoted(value)}"
    )


def positive_number(value: object, name: str, most: float = 1e12) -> float:
    """`value` as a float, refused unless it is above 0 and at most `most`."""
    number = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (number > 0 and number <= most and float(number) > 0):  # type: ignore[operator]
        shown = f"{value:.15g}" if isinstance(value, float) else quoted(value)
        raise InputError(f"{name} must be above 0 and at most {most:,.15g}, not {shown}")
    return float(number)
