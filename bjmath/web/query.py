"""Turns a query string into a function's arguments, by their names and annotations."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from bjmath.model.errors import InputError, quoted
from bjmath.web.limits import Refusal

T = TypeVar("T")

_FLAGS = {"": True, "true": True, "1": True, "false": False, "0": False}
_WHOLE = r"[+-]?[0-9]{1,12}"
_NUMBER = r"[+-]?([0-9]{1,15}\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?"


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Lay bad input to this parameter, unless an inner `blaming` has named another."""
    try:
        yield
    except InputError as error:
        raise Refusal(str(error), field) from None


def in_turn(check: Callable[..., T], **options: Any) -> T:
    """`check(**options)`. An error is laid to the first option that cannot join those before it."""
    given = [(name, value) for name, value in options.items() if value is not None]
    for number, (name, _) in enumerate(given, 1):
        with blaming(name.replace("_", "-")):
            check(**dict(given[:number]))
    with blaming(next(iter(options))):
        return check(**options)


class Query:
    """A request's parameters. Each function takes those that it names, and none may be left."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._given: dict[str, str] = {}
        self._known: list[str] = []
        for name, text in pairs:
            if (name := name.replace("_", "-")) in self._given:
                raise Refusal(f"{quoted(name)} is given twice: keep one", name)
            self._given[name] = text.strip()

    def arguments_for(self, function: Callable) -> dict[str, Any]:
        """The values of the function's keyword-only parameters."""
        arguments = {}
        for parameter in _keywords(function):
            self._known.append(name := parameter.name.replace("_", "-"))
            text, is_required = self._given.get(name), parameter.default is parameter.empty
            if is_required and not text:
                raise Refusal(f"{name} is missing", name)
            if text is not None:
                with blaming(name):
                    arguments[parameter.name] = _value(name, text, parameter.annotation)
        return arguments

    def refuse_the_rest(self) -> None:
        """Refuse a parameter that no function took, since it would be silently ignored."""
        for name in self._given.keys() - self._known:
            raise Refusal(f"unknown parameter {quoted(name)}: use {', '.join(self._known)}", name)


@cache
def _keywords(function: Callable) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return [each for each in parameters if each.kind is each.KEYWORD_ONLY]


def _value(name: str, text: str, kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        kind = get_args(kind)[0]
    if get_origin(kind) is Literal:
        # In a query, the plus of "i18+fab4" arrives as a space.
        if (choice := text.lower().replace(" ", "+")) not in get_args(kind):
            raise InputError(f"{name} is one of {', '.join(get_args(kind))}, not {quoted(text)}")
        return choice
    if kind is bool:
        if text.lower() not in _FLAGS:
            raise InputError(f"{name} is true or false, not {quoted(text)}")
        return _FLAGS[text.lower()]
    if kind is int and not re.fullmatch(_WHOLE, text):
        raise InputError(f"{name} takes a whole number, not {quoted(text)}")
    if kind is float and not re.fullmatch(_NUMBER, text):
        raise InputError(f"{name} takes a plain number, such as 1000 or 0.5, not {quoted(text)}")
    return kind(text)
