"""The options that say where a command's work runs."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass

from cyclopts import Parameter

from bjmath.cli.options import Whole
from bjmath.runtime.threads import thread_count


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class WorkerOptions:
    """The options that choose between local threads and a Dask cluster."""

    threads: Whole | None = None
    """How many chunks of work run at once. By default, as suits the cores or the cluster."""

    scheduler: str | None = None
    """Run on the Dask cluster at this address, such as tcp://127.0.0.1:8786."""

    def __post_init__(self) -> None:
        thread_count(self.threads)

    @contextmanager
    def started(self) -> Iterator[tuple[Executor | None, int | None]]:
        """Connect to any cluster, and yield the executor and thread count for `ordered_map`."""
        if self.scheduler is None:
            yield None, self.threads
            return
        from bjmath.cli.cluster import connected

        with connected(self.scheduler) as cluster:
            yield cluster, self.threads or cluster.threads


USUAL_WORKERS = WorkerOptions()
