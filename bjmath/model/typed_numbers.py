"""Numbers as people type them on a command line or in a form: 75%, 4.5/6, $25 or 30,000."""

import math
import re
from contextlib import suppress
from decimal import Decimal

from bjmath.model.counts.text import plain_signs
from bjmath.model.errors import InputError, quoted

# "1,500" is taken for thousands, but "1,5" and "0,500" have a decimal comma and are refused.
_THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?"


def read_number(text: str) -> float:
    """A number such as "0.5" or "1e3"."""
    with suppress(ValueError):
        return _finite(text)
    raise InputError(f"it takes a plain number, such as 1000 or 0.5, not {quoted(text)}.")


def read_whole(text: str) -> int:
    """A whole number such as "-2" or "1e6". A fraction is refused, and never rounded."""
    with suppress(ArithmeticError):
        if abs(number := Decimal(plain_number(text))) < 10**30 and number == int(number):
            return int(number)
    raise InputError(f"it takes a whole number, not {quoted(text)}.")


def read_share(text: str) -> float:
    """A share from "0.75", "75%" or "4.5/6"."""
    part, slash, whole = re.sub(r"%$", "/100", text.strip()).partition("/")
    with suppress(ValueError, ZeroDivisionError):
        if slash or _finite(part) <= 1:
            return _finite(part) / _finite(whole if slash else "1")
    raise InputError(f"it takes a share such as 0.75, 75% or 4.5/6, not {quoted(text)}.")


def read_money(text: str) -> float:
    """An amount from "25", "$25", "30,000" or "30k"."""
    typed = text.strip().lower()
    number = plain_number(re.sub(r"^[$£€]|k$", "", typed))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", number) and not typed.endswith("k"):
        raise InputError(f"the point in {quoted(text)} may mark thousands: leave it out.")
    with suppress(ValueError):
        return _finite(f"{number}e3" if typed.endswith("k") else number)
    # A shell drops the "$2" of an unquoted $25, so the examples have no currency.
    raise InputError(f"it takes an amount such as 25, 30,000 or 30k, not {quoted(text)}.")


def plain_number(text: str) -> str:
    """A number's text with a plain sign, and no commas between thousands."""
    text = plain_signs(text.strip())
    return text.replace(",", "") if re.fullmatch(_THOUSANDS, text) else text


def _finite(text: str) -> float:
    if not math.isfinite(number := float(plain_number(text))):
        raise ValueError(text)
    return number
