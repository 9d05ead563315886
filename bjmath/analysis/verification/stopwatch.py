"""Times each method of a verification, and counts numba's compiling separately."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from numba.core import event

EXACT, RATIONAL, SAMPLING, COMPILING = "exact", "rational", "sampling", "compiling"


class Stopwatch:
    """Keeps the total `seconds` of each method, and the seconds of the `last` timed block."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys((EXACT, RATIONAL, SAMPLING, COMPILING), 0.0)
        self.last = 0.0

    @contextmanager
    def timing(self, method: str) -> Iterator[None]:
        """Add the block's time to `method`, except for any time that it spends compiling."""
        compiling: list[float] = []
        start = perf_counter()
        try:
            # numba holds this lock both to compile and to load cached code.
            with event.install_timer("numba:compiler_lock", compiling.append):
                yield
        finally:
            self.last = perf_counter() - start - sum(compiling)
            self.seconds[method] += self.last
            self.seconds[COMPILING] += sum(compiling)
