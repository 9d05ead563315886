"""The hand log: a CSV file with a row for each hand, written as the rounds are played."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path

from bjmath.files.export import csv_lines
from bjmath.files.writing import replacing, uninterrupted
from bjmath.simulation.round_record import Round, log_columns
from bjmath.simulation.seating import Seating
from bjmath.simulation.table import Table

_ROUNDS_AT_A_TIME = 200


def play_and_log(
    seating: Seating,
    rounds: int,
    log: Path | None,
    on_round: Callable[[Round], object] | None,
    progress: Callable[[int], object] | None,
) -> int:
    """Log and report each round until the end or Ctrl-C, and give how many were played."""
    table, played = Table._of(seating), 0
    context = seating.context.columns()
    with replacing(log) if log else nullcontext() as file, suppress(KeyboardInterrupt):
        if file:
            file.write(csv_lines([log_columns(seating.context)]).encode())
        while played < rounds:
            batch = [table.play_round() for _ in range(min(_ROUNDS_AT_A_TIME, rounds - played))]
            with uninterrupted():
                if file:
                    rows = (row.values() for each in batch for row in each._records(context))
                    file.write(csv_lines(rows).encode())
                played += len(batch)
            for each in batch if on_round else ():
                on_round(each)  # type: ignore[misc]
            if progress:
                progress(played)
    return played
