"""Running chunks of work on threads or on any executor, and collecting the results in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TypeVar

from bjmath.model.errors import InputError, quoted, whole_number

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 1024
_IN_FLIGHT_ON_EXECUTOR = 64
_this_thread = threading.local()


def thread_count(threads: int | None) -> int:
    """`threads` once it is checked, or by default the number of cores this process may use."""
    if threads is not None:
        return whole_number(threads, "the number of threads", 1, MOST_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stop_if_abandoned() -> None:
    """Raise `CancelledError` in a worker thread whose results nobody is waiting for.

    A long chunk calls this now and then, because Ctrl-C reaches only the main thread.
    """
    abandoned = getattr(_this_thread, "abandoned", None)
    if abandoned and abandoned.is_set():
        raise CancelledError


@contextmanager
def _thread_pool(workers: int) -> Iterator[Executor]:
    """A thread pool. After an error or Ctrl-C it is not waited for, since a thread may be in the
    middle of a long compile.
    """
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(
        workers, initializer=setattr, initargs=(_this_thread, "abandoned", abandoned)
    )
    try:
        yield pool
    except BaseException:
        abandoned.set()
        raise
    finally:
        pool.shutdown(wait=not abandoned.is_set())


def ordered_map(
    work: Callable[[T], R],
    chunks: Iterable[T],
    executor: Executor | None = None,
    threads: int | None = None,
) -> Generator[R, None, None]:
    """Like `map`, in parallel, and reading only a bounded number of chunks ahead.

    That number is twice the threads. With an `executor`, `threads` says how many chunks it can run
    at once; if that is not given, 64 chunks are submitted at a time.
    """
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"the executor must be a concurrent.futures one, not {quoted(executor)}")
    workers = thread_count(threads)
    in_flight = _IN_FLIGHT_ON_EXECUTOR if executor and threads is None else 2 * workers
    if executor is None and workers == 1:
        yield from map(work, chunks)
        return
    pending: deque[Future[R]] = deque()
    with ExitStack() as stack:
        pool = executor or stack.enter_context(_thread_pool(workers))
        stack.callback(lambda: [future.cancel() for future in pending])
        for chunk in chunks:
            # The chunk is bound into the callable, or Dask would search and rebuild its containers.
            pending.append(pool.submit(partial(work, chunk)))
            if len(pending) >= in_flight:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
