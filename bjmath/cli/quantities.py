"""Options that are shares or amounts, read as people type them: 75%, 4.5/6, $25 or 30,000."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated

from cyclopts import Parameter, Token

from bjmath.model.errors import InputError, quoted

# "1,500" is taken for thousands, but "1,5" and "0,500" have a decimal comma and are refused.
_THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?"


def read_share(text: str) -> float:
    """A share from "0.75", "75%" or "4.5/6"."""
    part, slash, whole = re.sub(r"%$", "/100", text.strip()).partition("/")
    with suppress(ValueError, ZeroDivisionError):
        return float(part) / float(whole if slash else 1)
    raise InputError(f"it takes a share such as 0.75, 75% or 4.5/6, not {quoted(text)}.")


def read_money(text: str) -> float:
    """An amount from "25", "$25", "30,000" or "30k"."""
    typed = text.strip().lower()
    number = re.sub(r"^[$£€]|k$", "", typed)
    if re.fullmatch(_THOUSANDS, number):
        number = number.replace(",", "")
    with suppress(ValueError):
        return float(f"{number}e3" if typed.endswith("k") else number)
    # A shell drops the "$2" of an unquoted $25, so the examples have no currency.
    raise InputError(f"it takes an amount such as 25, 30,000 or 30k, not {quoted(text)}.")


def _one(read: Callable[[str], float]) -> Parameter:
    def convert(_: type, tokens: Sequence[Token]) -> float:
        return read(tokens[-1].value)

    return Parameter(converter=convert)


def _each(read: Callable[[str], float]) -> Parameter:
    def convert(_: type, tokens: Sequence[Token]) -> list[float]:
        return [read(token.value) for token in tokens]

    return Parameter(converter=convert)


Share = Annotated[float, _one(read_share)]
Money = Annotated[float, _one(read_money)]
Shares = Annotated[list[float] | None, _each(read_share)]
Amounts = Annotated[list[float] | None, _each(read_money)]
