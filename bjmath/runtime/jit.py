"""The decorators that compile bjmath's numerical functions with numba, and cache them on disk.

Two private parts of numba are used, which is why pyproject.toml bounds its version. A dispatcher's
`_cache` is replaced, because `cache=True` raises an error when the cache is damaged or cannot be
written. The `_nrt` option switches off reference counting, which is slow in inner loops.
"""

import hashlib
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import FunctionCache, NullCache

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
# Left unset, fastmath would be inherited from whichever caller compiles first.
_OPTIONS = {"nogil": True, "fastmath": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    # numba's cache notices neither a change to a callee in another file nor the bounds-check
    # setting. It does name its files after the function, so a hash of both goes into the name.
    folder = function.__module__.removeprefix("bjmath.").partition(".")[0]
    function.__qualname__ += f"_{_fingerprint(folder)}"
    compiled = numba.njit(**_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        compiled._cache = _ForgivingCache(function)
        compiled.compile = _interruptible()(compiled.compile)
    return compiled


def helper(function: F) -> F:
    """Compile a function that only kernels call, and that allocates arrays."""
    return numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function)


def called(function: F) -> F:
    """Compile a function that only kernels call. It may not allocate an array."""
    return numba.njit(**_OPTIONS, _nrt=False, no_cpython_wrapper=True, forceinline=False)(function)


def inline(function: F) -> F:
    """Like `called`, for inner loops: the function's code is inlined into each caller."""
    return numba.njit(**_OPTIONS, _nrt=False, no_cpython_wrapper=True, forceinline=True)(function)


def sources_of_kernels(folder: str) -> list[Path]:
    """The only files from which the kernels in `folder` may take a function or a constant."""
    has_own_folder = (_PACKAGE / folder / "kernels").is_dir()
    own = f"{folder}/kernels/*.py" if has_own_folder else f"{folder}/**/*.py"
    patterns = [own, "runtime/*.py", "model/actions.py", "model/cards.py"]
    return sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern))


@cache
def _fingerprint(folder: str) -> str:
    """A hash of the source files and the setting that the kernels in `folder` depend on."""
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in sources_of_kernels(folder):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@contextmanager
def _interruptible() -> Iterator[None]:
    """Make Ctrl-C work during a compile.

    A KeyboardInterrupt at just any moment can be lost inside LLVM, or leave numba broken. So an
    interrupt waits for the start of the compiler's next pass.
    """
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    interrupt = _WaitingInterrupt(handler)
    signal.signal(signal.SIGINT, interrupt.hold)
    try:
        with event.install_listener("numba:run_pass", interrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, handler)
        interrupt.on_start(None)


class _WaitingInterrupt(event.Listener):
    def __init__(self, handler: Callable[..., object]) -> None:
        self._handler, self._is_waiting = handler, False

    def hold(self, *_: object) -> None:
        self._is_waiting = True

    def on_start(self, _: object) -> None:
        if self._is_waiting and threading.current_thread() is threading.main_thread():
            self._is_waiting = False
            self._handler(signal.SIGINT, None)

    def on_end(self, _: object) -> None:
        pass


class _ForgivingCache(NullCache):
    """numba's disk cache, except that a read-only, full or damaged one only costs a compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            self._disk = FunctionCache(function)
        except RuntimeError:
            self._disk = NullCache()

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = None
        try:
            compiled = self._disk.load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self._disk.flush()
        if compiled is None:
            _announce_compiling(kept=self._disk.cache_path is not None)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._disk.save_overload(signature, compiled)


@cache
def _announce_compiling(kept: bool) -> None:
    """Say once why the run is slow to start. `kept` is whether the code will be cached."""
    later = "later runs skip this" if kept else "a writable NUMBA_CACHE_DIR would keep it"
    logging.getLogger("bjmath").warning("bjmath: compiling for this machine; %s.", later)
