"""The `bjmath` command. Each command's module loads only when that command runs."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from cyclopts import App, CycloptsError, Parameter

from bjmath import __version__
from bjmath.files.claims import one_command
from bjmath.model.errors import InputError

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_LONGEST_LINE = 600

_COMMANDS = {
    "dealer": ("exact", "The dealer's final totals, for one up-card or all."),
    "hand": ("hands", "The EV of each action for one hand."),
    "switch": ("hands", "In Blackjack Switch, whether to swap two hands' second cards."),
    "chart": ("exact", "The basic-strategy chart."),
    "edge": ("exact", "The house edge of one or more rule sets."),
    "report": ("report", "Print the chart and the edge, and write a folder of reports."),
    "grid": ("report", "Write the charts of a whole grid of rule sets."),
    "simulate": ("simulate", "Deal real cards, and estimate the EV."),
    "verify": ("verify", "Compare exact, rational and sampled figures."),
    "audit": ("audit", "What a chart of your own costs, cell by cell."),
    "risk": ("risk", "The variance, the spread of results, and the risk of ruin."),
    "batch": ("batch", "The EV of each of many shoes, or of a hand in each."),
    "side-bet": ("side_bets", "The odds of a side bet, named or from a pay table."),
    "count": ("count", "Card counting: effects of removal, indices, edges and bets."),
    "effects": ("games", "What each single change of rule does to the house edge."),
    "presets": ("games", "The games that have names."),
    "values": ("games", "Optimal action values for reinforcement learning."),
    "play": ("play", "Play in the terminal, with exact hints if you like."),
    "serve": ("serve", "Open a calculator in the browser, and serve a JSON API."),
}


def _default_to_show(default: object) -> Any:
    """A default as the help shows it, or None for one that only means "not given"."""
    return None if default is False or default in (None, "") else str(default)


app = App(
    name="bjmath",
    help='Exact blackjack probabilities. Try: bjmath report --rules "6D H17 DAS LS"',
    help_format="plaintext",
    version=__version__,
    default_parameter=Parameter(negative=(), show_default=_default_to_show),
    print_error=False,
    exit_on_error=False,
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)
for _position, (_name, (_module, _summary)) in enumerate(_COMMANDS.items()):
    _function = f"bjmath.cli.{_module}:{_name.replace('-', '_')}"
    app.command(_function, name=_name, help=_summary, sort_key=_position)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    typed = sys.argv[1:] if arguments is None else arguments
    try:
        with one_command():
            # A list of rules that starts with a bullet is not an option.
            status = app([f" {each}" if each.startswith("- ") else each for each in typed])
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except (InputError, CycloptsError, OSError) as error:
        if isinstance(error, OSError):
            _discard_output()
        if isinstance(error, CycloptsError):
            _print_error(" ".join([*str(error).split(), "Add --help to see what it takes."]))
        else:
            _print_error(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        _print_error("interrupted")
        return INTERRUPTED
    return status or 0


def _print_error(message: str) -> None:
    """Print to standard error, cutting the middle out of any very long line."""
    half = _LONGEST_LINE // 2
    lines = [
        f"{line[:half]} ... {line[-half:]}" if len(line) > _LONGEST_LINE else line
        for line in message.split("\n")
    ]
    with suppress(OSError):
        print("bjmath:", "\n  ".join(lines), file=sys.stderr)


def _discard_output() -> None:
    """Point standard output at the null device, so that Python's flush at exit cannot fail."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def main() -> NoReturn:
    """The program's entry point: run the command line and exit with its status."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed before the command began.
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its code page may lack a title's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Plots only go to files. matplotlib would fail on a notebook's backend that is not installed.
    os.environ.pop("MPLBACKEND", None)
    gc.set_threshold(20_000)  # At Python's 700, collecting is a twentieth of a short run.
    status = run()
    if status == INTERRUPTED:  # A normal exit would wait for any thread that is still compiling.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    gc.freeze()  # At exit Python would spend a sixth of a short run collecting numba's objects.
    sys.exit(status)
