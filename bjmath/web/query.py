"""Turns a query string into a function's arguments, by their names and annotations."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from bjmath.model.counter.options import CounterOptions, options_of
from bjmath.model.errors import InputError, concerning, quoted
from bjmath.model.typed_numbers import read_whole
from bjmath.model.typed_words import read_flag

_OTHER_NAMES = {field: each.flag for field, each in options_of(CounterOptions).items() if each.flag}


def parameter_of(field: str) -> str:
    """What a query calls one of the library's arguments."""
    return _OTHER_NAMES.get(field, field).replace("_", "-")


class Query:
    """A request's parameters. Each function takes those that it names, and none may be left."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._given: dict[str, str] = {}
        self._known: list[str] = []
        for name, text in pairs:
            if (name := name.replace("_", "-")) in self._given:
                raise InputError(f"{quoted(name)} is given twice: keep one", name)
            self._given[name] = text.strip()

    def arguments_for(self, function: Callable) -> dict[str, Any]:
        """The values of the function's keyword-only parameters."""
        arguments = {}
        for parameter in _keywords(function):
            self._known.append(name := parameter_of(parameter.name))
            text, is_required = self._given.get(name), parameter.default is parameter.empty
            with concerning(name):
                if is_required and not text:
                    raise InputError(f"{name} is missing")
                if text is not None:
                    arguments[parameter.name] = _reader(parameter.annotation, name)(text)
        return arguments

    def refuse_the_rest(self) -> None:
        """Refuse a parameter that no function took, since it would be silently ignored."""
        for name in self._given.keys() - self._known:
            known = ", ".join(self._known)
            raise InputError(f"unknown parameter {quoted(name)}: use {known}", name)


@cache
def _keywords(function: Callable) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return [each for each in parameters if each.kind is each.KEYWORD_ONLY]


def _reader(kind: Any, name: str) -> Callable[[str], Any]:
    if get_origin(kind) is Annotated:
        return kind.__metadata__[0].read
    if get_origin(kind) in (Union, UnionType):
        kind = get_args(kind)[0]
    if get_origin(kind) is Literal:
        return partial(_read_choice, name, get_args(kind))
    if kind is bool:
        return partial(_read_flag, name)
    return read_whole if kind is int else str


def _read_choice(name: str, choices: tuple[str, ...], text: str) -> str:
    # In a query, the plus of "i18+fab4" arrives as a space.
    if (choice := text.lower().replace(" ", "+")) not in choices:
        raise InputError(f"{name} is one of {', '.join(choices)}, not {quoted(text)}")
    return choice


def _read_flag(name: str, text: str) -> bool:
    if (value := read_flag(text or "true")) is None:
        raise InputError(f"{name} is true or false, not {quoted(text)}")
    return value
