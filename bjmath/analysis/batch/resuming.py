"""An output file that survives an interrupted run.

Rows go to NAME.partial, which becomes NAME at the end. NAME.resume is a journal: the run's
settings, then a line for each piece written. Both only grow, so wherever a run is killed, the
pieces on which the two agree are whole.
"""

import json
import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.formats import Piece
from bjmath.files.writing import uninterrupted, writing
from bjmath.model.errors import InputError


class Draft:
    """The unfinished form of the file at `path`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with writing(path):
            if path.is_dir():
                raise IsADirectoryError(0, "it is a folder")
            self._target = Path(os.path.realpath(path))
            self.partial = self._target.with_name(self._target.name + ".partial")
            self._journal_path = self._target.with_name(self._target.name + ".resume")
            self.is_begun = self.partial.exists()
        self.rows = self.failed = 0

    def earlier_settings(self) -> dict[str, Any]:
        try:
            with self._journal_path.open("rb") as journal:
                return dict(json.loads(journal.readline()))
        except (OSError, ValueError, TypeError):
            raise self._refusal(f"{self._journal_path.name} is missing or damaged") from None

    @contextmanager
    def open(self, settings: Mapping[str, Any], chunks: Iterator[Chunk]) -> Iterator[None]:
        """Begin, or go on after the `chunks` that are done. The block's end finishes the file."""
        with ExitStack() as files:
            with writing(self.path):
                self._target.parent.mkdir(parents=True, exist_ok=True)
                if self.is_begun:
                    self._check(settings)
                elif self._journal_path.exists():
                    self._check_is_a_journal()
                self._file = files.enter_context(
                    self.partial.open("r+b" if self.is_begun else "xb")
                )
                self._lock()
                mode = "r+b" if self.is_begun else "wb"
                self._journal: IO[bytes] = files.enter_context(self._journal_path.open(mode))
                if self.is_begun:
                    self._skip_done(chunks)
                else:
                    self._note(settings)
                if self._target.exists():
                    self.partial.chmod(self._target.stat().st_mode | 0o600)
            try:
                yield
            except BaseException:
                if not self.rows:
                    files.close()
                    self.partial.unlink()
                    self._journal_path.unlink()
                raise
            with writing(self.path), uninterrupted():
                os.fsync(self._file.fileno())
                files.close()
                self.partial.replace(self._target)
                self._journal_path.unlink()

    def write(self, text: str, piece: Piece | None = None) -> None:
        """Add `text`. A later run keeps it only if it holds a `piece`."""
        data = text.encode(errors="replace")
        with writing(self.path):
            self._file.write(data)
            self._file.flush()
            if piece:
                checksums = [zlib.crc32(data), piece.input_checksum]
                self._note([len(data), *checksums, piece.rows, piece.failed])
                self.rows += piece.rows
                self.failed += piece.failed

    def _note(self, entry: object) -> None:
        self._journal.write(json.dumps(entry).encode() + b"\n")
        self._journal.flush()

    def _check(self, settings: Mapping[str, Any]) -> None:
        earlier = self.earlier_settings()
        for name, value in json.loads(json.dumps(settings)).items():
            if earlier.get(name) != value:
                raise self._refusal(f"this run differs from it in its {name}")

    def _check_is_a_journal(self) -> None:
        with self._journal_path.open("rb") as file:
            if not b'{"version"'.startswith(file.read(10)):
                raise OSError(0, f"{self._journal_path.name} is in the way")

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise OSError(0, "another run is writing it") from None
            except OSError:  # Some network file systems have no locks.
                pass

    def _skip_done(self, chunks: Iterator[Chunk]) -> None:
        noted, written = len(self._journal.readline()), 0
        for line in iter(self._journal.readline, b""):
            try:
                size, checksum, input_checksum, rows, failed = map(int, json.loads(line))
            except (ValueError, TypeError):
                break
            if not line.endswith(b"\n") or zlib.crc32(self._file.read(size)) != checksum:
                break
            chunk = next(chunks, None)
            if chunk is None or chunk.checksum() != input_checksum:
                raise self._refusal("this run differs from it in its input")
            noted, written = noted + len(line), written + size
            self.rows, self.failed = self.rows + rows, self.failed + failed
        for file, end in ((self._journal, noted), (self._file, written)):
            file.seek(end)
            file.truncate()

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"cannot resume {self.partial}: {cause}; delete it to start again")
