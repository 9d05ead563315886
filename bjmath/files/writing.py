"""Writing files atomically, so that a failure or Ctrl-C leaves the earlier versions intact."""

import os
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from bjmath.files.claims import reads, writes
from bjmath.model.errors import InputError, quoted, shown_path


def file_path(path: str | os.PathLike[str]) -> Path:
    """`path` as a `Path`, or an `InputError` if it is not one."""
    try:
        return Path(path)
    except TypeError:
        raise InputError(f"expected the path of a file, not {quoted(path)}") from None


def open_to_read(path: str | os.PathLike[str]) -> IO[bytes]:
    """Open a user's file. Every reader comes through here, so that no output replaces it."""
    stream = file_path(path).open("rb")
    try:
        reads(stream.fileno(), path)
    except InputError:
        stream.close()
        raise
    return stream


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Replace all of these files, or none. Missing folders are made."""
    with ExitStack() as hold, ExitStack() as files:
        for path, content in contents.items():
            file = files.enter_context(replacing(path))
            with writing(path):
                file.write(
                    content.encode(errors="replace") if isinstance(content, str) else content
                )
                file.close()  # The system limits how many files can be open at once.
        hold.enter_context(uninterrupted())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file that replaces `path` only if the block raises no error."""
    writes(path)
    with writing(path):
        if path.is_dir():
            raise IsADirectoryError(0, "it is a folder")
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".bjmath-{os.urandom(6).hex()}.tmp")
        try:
            with temporary.open("xb") as file:
                yield file
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into an error that names it."""
    try:
        _require_possible_name(path)
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where a folder should" if in_the_way else error.strerror or error
        raise InputError(f"cannot write {shown_path(path)}: {cause}") from None


def _require_possible_name(path: Path) -> None:
    try:
        name = os.fsencode(path)
    except UnicodeError:
        raise OSError(0, "no file can have that name") from None
    if b"\0" in name:
        raise OSError(0, "the name has a null character")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Delay Ctrl-C until the block ends."""
    # A handler of None was set outside Python, and could not be put back.
    is_foreign = signal.getsignal(signal.SIGINT) is None
    if is_foreign or threading.current_thread() is not threading.main_thread():
        yield
        return
    held = []
    previous_handler = signal.signal(signal.SIGINT, lambda *_: held.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    if held:
        signal.raise_signal(signal.SIGINT)
