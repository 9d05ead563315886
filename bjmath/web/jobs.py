"""Long work, done on its own threads. Asking again gives its progress, and at last its result."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from typing import Any, TypeVar

from bjmath.web import limits
from bjmath.web.limits import Refusal

T = TypeVar("T")
Progress = Callable[[float], None]

_THREADS = 2
_SECONDS_TO_WAIT = 0.2
ASKER: ContextVar[str] = ContextVar("asker", default="")
"""Names one line of questions on one page, in which a newer question cancels an older one."""


class Unfinished(Exception):
    """The work goes on. `share` of it is done."""

    def __init__(self, share: float) -> None:
        self.share = share


class _Job:
    future: Future

    def __init__(self, asker: str) -> None:
        self.share, self.asked_at = 0.0, time.monotonic()
        self.askers = {asker}

    def run(self, work: Callable[[Progress], Any]) -> Any:
        deadline = time.monotonic() + limits.LONGEST_JOB_SECONDS

        def progress(share: float) -> None:
            self.share, now = share, time.monotonic()
            if not self.askers or now > self.asked_at + limits.ABANDONED_SECONDS:
                raise CancelledError
            if now > deadline:
                raise Refusal(
                    f"this takes over {limits.LONGEST_JOB_SECONDS} seconds: use the command line",
                    status=422,
                )

        progress(0)
        return work(progress)

    @property
    def was_abandoned(self) -> bool:
        return self.future.done() and isinstance(self.future.exception(), CancelledError)


class Jobs:
    """The jobs in progress, and the last few that finished."""

    def __init__(self) -> None:
        self._pool, self._lock = ThreadPoolExecutor(_THREADS), threading.Lock()
        self._by_key: dict[Hashable, _Job] = {}

    def result(self, key: Hashable, work: Callable[[Progress], T]) -> T:
        """The result of the work that `key` stands for, or `Unfinished` after a short wait.

        Work that nobody asks about any more is stopped.
        """
        with self._lock:
            job, asker = self._by_key.pop(key, None), ASKER.get()
            for older in self._by_key.values() if asker else ():
                older.askers.discard(asker)
            if job is None or job.was_abandoned:
                job = self._start(work, asker)
            job.asked_at, self._by_key[key] = time.monotonic(), job
            job.askers.add(asker)
        if not wait([job.future], _SECONDS_TO_WAIT).done or job.was_abandoned:
            raise Unfinished(job.share)
        if job.future.exception():  # Only results are kept.
            with self._lock:
                self._by_key.pop(key, None)
        return job.future.result()

    def _start(self, work: Callable[[Progress], Any], asker: str) -> _Job:
        finished = [key for key, job in self._by_key.items() if job.future.done()]
        wanted = [job for job in self._by_key.values() if job.askers and not job.future.done()]
        if len(wanted) >= limits.MOST_JOBS:
            raise Refusal(f"{limits.MOST_JOBS} long jobs are in progress: try again", status=429)
        results = [key for key in finished if not self._by_key[key].was_abandoned]
        for key in set(finished) - set(results[-limits.JOBS_KEPT :]):
            del self._by_key[key]
        job = _Job(asker)
        job.future = self._pool.submit(job.run, work)
        return job


JOBS = Jobs()
