"""The files that one command reads and writes, so that it never writes over one of its own.

Readers and writers say which file they use. Outside `one_command` nothing is checked, since a
program may well read a chart, change it and save it in the same place.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from bjmath.model.errors import InputError, shown_path


@dataclass
class _Claims:
    read: set[object] = field(default_factory=set)
    announced: set[object] = field(default_factory=set)
    written: set[object] = field(default_factory=set)


_claims: ContextVar[_Claims | None] = ContextVar("claims", default=None)


@contextmanager
def one_command() -> Iterator[None]:
    """Check the files that are used in this block against each other."""
    earlier = _claims.set(_Claims())
    try:
        yield
    finally:
        _claims.reset(earlier)


def reads(file: Path | int, name: object = None) -> None:
    """Claim a path or a file descriptor as input."""
    if (claims := _claims.get()) and (identity := _identity(file)):
        if identity in claims.announced | claims.written:
            raise _is_input(name or file)
        claims.read.add(identity)


def will_write(path: Path | None) -> None:
    """Claim an output before any work is done, so that a clash costs none."""
    if path and (claims := _claims.get()):
        _claim(path, claims.announced, claims)


def writes(path: Path) -> None:
    """Claim an output as it is written."""
    if claims := _claims.get():
        _claim(path, claims.written, claims)


def _claim(path: Path, outputs: set[object], claims: _Claims) -> None:
    if not (identity := _identity(path)):
        return
    if identity in claims.read:
        raise _is_input(path)
    # A file is replaced by a new one, so only its name stays the same.
    if (name := os.path.realpath(path)) in outputs or identity in outputs:
        raise InputError(f"two outputs would go to the same file, {shown_path(path)}: change one")
    outputs.update((identity, name))


def _is_input(path: object) -> InputError:
    return InputError(f"{shown_path(path)} is this command's input: write to another file")


def _identity(file: Path | int) -> object:
    """What all names of one file share, or None for a device, a pipe or an impossible name."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except FileNotFoundError:
        return os.path.realpath(str(file))
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
