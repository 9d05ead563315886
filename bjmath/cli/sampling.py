"""What the commands that deal shuffled cards share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from cyclopts import Parameter

from bjmath.cli.options import Whole
from bjmath.model.errors import InputError, quoted
from bjmath.model.questions.table import checked_rounds

Seed = Annotated[Whole | None, Parameter(help="One seed gives one result. By default a new one.")]
Threads = Annotated[Whole | None, Parameter(help="By default, one for each core.")]


def read_rounds(text: str, least: int = 1) -> int:
    """Read a number of rounds, such as "500", "1_000_000" or "1e8"."""
    try:
        number = float(text)
    except ValueError:
        raise InputError(
            f"{quoted(text)} is not a number of rounds: write 500, 1_000_000 or 1e8"
        ) from None
    return checked_rounds(int(number) if number.is_integer() else number, least)


def first_given(**options: object) -> str:
    """The flag of the first of these options that was given, or an empty string."""
    names = (name for name, value in options.items() if value is not None and value is not False)
    return next((f"--{name.replace('_', '-')}" for name in names), "")


@contextmanager
def dealing_bar(rounds: int, shown: bool = True) -> Iterator[Callable[[float], None] | None]:
    """A progress bar over the rounds, if it is to be shown."""
    if not shown:
        yield None
        return
    from bjmath.report.terminal import progress_bar

    with progress_bar("Dealing", rounds) as advance:
        yield advance
