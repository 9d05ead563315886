"""Runs work on a Dask cluster, for `--scheduler`.

Dask's own executor waits for ever if the scheduler or the workers go away. This one raises an error
that names the cause.
"""

import logging
import pkgutil
import re
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import bjmath as bj
from bjmath.cli.options import notice
from bjmath.model.errors import InputError, quoted
from bjmath.runtime.threads import MOST_THREADS

CONNECT_SECONDS = 3.0
PATIENCE_SECONDS = 60.0
"""How long the cluster may have no workers, or the scheduler give no answer."""

_POLL_SECONDS = 1.0
# Workers may join later, and should find work waiting.
_LEAST_THREADS = 16
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>\d{1,5})")


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    """Connect to the scheduler at `address` for the length of the block."""
    match = _ADDRESS.fullmatch(address)
    if not match or not 0 < int(match["port"]) < 2**16:
        raise InputError(f"{quoted(address)} is not a scheduler's address: write tcp://HOST:PORT")
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, from the cluster extra: pip install 'bjmath[cluster]'"
        ) from None
    with ExitStack() as stack:
        # Dask logs a traceback for each failure that is reported here in a line.
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception:  # Another kind of server at that port can cause any error.
            raise InputError(
                f"no Dask scheduler answers at {address}: check the address, "
                "or start one with 'dask scheduler'"
            ) from None
        stack.callback(_close, client)
        yield Cluster(client, address)


class Cluster(Executor):
    """An executor on a Dask cluster. `threads` is how many tasks to keep submitted at once."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        # Chunks are not shared between runs, so nothing is gained by hashing them.
        self._executor = client.get_executor(pure=False)
        self._empty_since: float | None = None
        self._asked: set[str] = set()
        self._check_version("the scheduler", lambda *call: [client.run_on_scheduler(*call)])
        self.threads = min(max(self._working_threads(), _LEAST_THREADS), MOST_THREADS)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Run a call on a worker, which must have the same version of bjmath."""
        work = partial(_run_on_worker, bj.__version__, partial(fn, *args, **kwargs))
        self._check_connection()
        try:
            return _WatchedFuture(self._executor.submit(work), self._await_result)
        except Exception:
            self._check_connection()
            raise

    def _await_result(self, future: Future[Any]) -> Any:
        while not (future.done() or wait([future], _POLL_SECONDS).done):
            self._working_threads()
        try:
            return future.result()
        except InputError:
            raise
        except CancelledError:
            raise self._lost_scheduler_error() from None
        except Exception as error:
            self._working_threads()  # A worker of another version may have just joined.
            raise InputError(
                f"the cluster at {self._address} failed with {quoted(error)}: check that its "
                f"machines have bjmath {bj.__version__} and enough memory"
            ) from None

    def _working_threads(self) -> int:
        """The workers' total threads. It raises an error if there have been none for too long."""
        self._check_connection()
        try:
            by_worker = self._client.nthreads(callback_timeout=PATIENCE_SECONDS)
        except Exception:
            raise self._lost_scheduler_error() from None
        if new := sorted(by_worker.keys() - self._asked):
            run = partial(self._client.run, workers=new, on_error="return")
            self._check_version("a worker", lambda *call: run(*call).values())
            self._asked.update(new)
        if threads := sum(by_worker.values()):
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            notice(f"The cluster has no workers: waiting up to {PATIENCE_SECONDS:g} s for one.")
        elif time.monotonic() - self._empty_since > PATIENCE_SECONDS:
            raise InputError(
                f"the cluster has no workers: start some with 'dask worker {self._address}'"
            )
        return threads

    def _check_version(self, machine: str, run: Callable[..., Iterable[object]]) -> None:
        """Ask with a call that names nothing of ours, which any version can unpickle."""
        try:
            answers = list(run(pkgutil.resolve_name, "bjmath:__version__"))
        except ImportError as error:
            answers = [error]
        except Exception:  # A machine that is going away is dealt with where work is awaited.
            return
        for answer in answers:
            if isinstance(answer, ImportError | str) and answer != bj.__version__:
                has = f"bjmath {answer}" if isinstance(answer, str) else "no bjmath"
                raise InputError(f"{machine} has {has}: install {bj.__version__} on each machine")

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise self._lost_scheduler_error()

    def _lost_scheduler_error(self) -> InputError:
        return InputError(f"lost the scheduler at {self._address}: check that it is running")


class _WatchedFuture(Future[Any]):
    """Wraps a Dask future, and checks on the cluster while waiting for its result."""

    def __init__(self, future: Future[Any], await_result: Callable[[Future[Any]], Any]) -> None:
        super().__init__()
        self._future, self._await_result = future, await_result

    def result(self, timeout: float | None = None) -> Any:
        return self._await_result(self._future)

    def cancel(self) -> bool:
        """Do nothing: closing the client drops all its tasks, even if the scheduler is gone."""
        return False


def _run_on_worker(version: str, work: Callable[[], Any]) -> Any:
    """This guards against a worker that joins and takes a chunk before it is asked."""
    if version != bj.__version__:
        raise InputError(f"a worker has bjmath {bj.__version__}: install {version} on each")
    return work()


def _close(client: Any) -> None:
    with suppress(Exception):
        client.close(timeout=CONNECT_SECONDS)
