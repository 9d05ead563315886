"""How every kernel is compiled and cached."""

import _thread
import hashlib
import logging
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache, NullCache

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
# Left unset, fastmath would be inherited from whichever caller compiles first.
_OPTIONS = {"nogil": True, "fastmath": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    # numba's cache misses changes to a callee in another file, and the bounds-check setting.
    folder = function.__module__.split(".")[1]
    function.__qualname__ += f"_{_fingerprint(folder)}"
    compiled = numba.njit(**_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        compiled._cache = _ForgivingCache(function)
        compiled._compile_for_args = _interruptible()(compiled._compile_for_args)
    return compiled


def called(function: F) -> F:
    """Compile a function that only kernels call. It cannot allocate, so counts no references."""
    return numba.njit(**_OPTIONS, _nrt=False, no_cpython_wrapper=True, forceinline=False)(function)


def inline(function: F) -> F:
    """Like `called`, for the hot path: its code goes into each caller."""
    return numba.njit(**_OPTIONS, _nrt=False, no_cpython_wrapper=True, forceinline=True)(function)


@cache
def _fingerprint(folder: str) -> str:
    """A hash of all that the kernels in `folder` are compiled from."""
    shared = ["runtime/*.py", "model/actions.py", "model/cards.py"]
    own = (
        f"{folder}/kernels/*.py"
        if (_PACKAGE / folder / "kernels").is_dir()
        else f"{folder}/**/*.py"
    )
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for path in sorted(path for pattern in [*shared, own] for path in _PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@contextmanager
def _interruptible() -> Iterator[None]:
    """Put Ctrl-C off while LLVM calls back into Python, where it would be lost and break numba."""
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield
        return
    retries: list[threading.Timer] = []

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        while retries:
            retries.pop().cancel()
        callers = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
        if any(name.startswith("llvmlite.binding") for name in callers):
            retries.append(threading.Timer(0.01, _thread.interrupt_main))
            retries[-1].start()
        else:
            usual(number, frame)

    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if retries:
            retries.pop().cancel()
            usual(signal.SIGINT, None)


class _ForgivingCache(NullCache):
    """numba's disk cache, for which a read-only, full or damaged folder only costs a compile."""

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
    later = "later runs skip this" if kept else "a writable NUMBA_CACHE_DIR would keep it"
    logging.getLogger("bjmath").warning("bjmath: compiling for this machine; %s.", later)
