"""Writing a batch's output file so that an interrupted run can be resumed.

Rows go to NAME.partial, which is renamed NAME at the end. NAME.resume is a journal: a line of JSON
with the run's settings, then a line for each piece written, with its size, its checksum, its
input's checksum, and its numbers of rows and failed rows. Both files are only appended to, so
wherever a run is killed, the pieces whose checksums match are complete.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import lock_descriptor

from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.formats import Piece
from bjmath.files.writing import uninterrupted, writing
from bjmath.model.errors import InputError


class Draft:
    """The output file at `path` while it is unfinished: NAME.partial and its journal."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with writing(path):
            if path.is_dir():
                raise IsADirectoryError(0, "it is a folder")
            self._target = Path(os.path.realpath(path))
            self.partial = self._target.with_name(self._target.name + ".partial")
            self._journal_path = self._target.with_name(self._target.name + ".resume")
            self.is_begun = self.partial.exists() and self.partial.stat().st_size > 0
        self.rows = self.failed = 0

    def earlier_settings(self) -> dict[str, Any]:
        """The settings of the interrupted run, from its journal."""
        try:
            with self._journal_path.open("rb") as journal:
                return dict(json.loads(journal.readline()))
        except (OSError, ValueError, TypeError):
            raise self._refusal(f"{self._journal_path.name} is missing or damaged") from None

    @contextmanager
    def open(self, settings: Mapping[str, Any], chunks: Iterator[Chunk]) -> Iterator[None]:
        """Start the file, or resume it and advance `chunks` past those already written.

        If the block raises no error, the finished file replaces the one at `path`.
        """
        with ExitStack() as files:
            with writing(self.path):
                self._target.parent.mkdir(parents=True, exist_ok=True)
                if self.is_begun:
                    self._check_same_settings(settings)
                elif self._journal_path.exists():
                    self._check_is_a_journal()
                self.partial.touch()
                self._file = files.enter_context(_opened(self.partial, "r+b"))
                self._lock()
                if self.is_begun:
                    self._journal = files.enter_context(_opened(self._journal_path, "r+b"))
                    self._skip_done(chunks)
                elif self.partial.stat().st_size:
                    raise OSError(0, "another run has written to it")
            try:
                with writing(self.path):
                    if not self.is_begun:
                        self._journal = files.enter_context(_opened(self._journal_path, "wb"))
                        self._append_to_journal(settings)
                    if self._target.exists():
                        self.partial.chmod(self._target.stat().st_mode | 0o600)
                yield
            except BaseException:
                if not self.rows:
                    files.close()
                    self.partial.unlink()
                    self._journal_path.unlink(missing_ok=True)
                raise
            with writing(self.path), uninterrupted():
                os.fsync(self._file.fileno())
                files.close()
                self.partial.replace(self._target)
                self._journal_path.unlink()

    def write(self, text: str, piece: Piece | None = None) -> None:
        """Append `text`. A resumed run keeps it only if it was written with its `piece`."""
        data = text.encode(errors="replace")
        with writing(self.path):
            self._file.write(data)
            self._file.flush()
            if piece:
                checksums = [zlib.crc32(data), piece.input_checksum]
                self._append_to_journal([len(data), *checksums, piece.rows, piece.failed])
                self.rows += piece.rows
                self.failed += piece.failed

    def _append_to_journal(self, entry: object) -> None:
        self._journal.write(json.dumps(entry).encode() + b"\n")
        self._journal.flush()

    def _check_same_settings(self, settings: Mapping[str, Any]) -> None:
        earlier = self.earlier_settings()
        for name, value in json.loads(json.dumps(settings)).items():
            if earlier.get(name) != value:
                raise self._refusal(f"this run differs from it in its {name}")

    def _check_is_a_journal(self) -> None:
        with self._journal_path.open("rb") as file:
            if not b'{"version"'.startswith(file.read(10)):
                raise OSError(0, f"{self._journal_path.name} is in the way")

    def _lock(self) -> None:
        """Keep other runs out until NAME.partial is closed."""
        try:
            is_ours = lock_descriptor(self._file.fileno(), blocking=False)
        except OSError:  # Some network file systems have no locks.
            return
        if not is_ours:
            raise OSError(0, "another run is writing it")

    def _skip_done(self, chunks: Iterator[Chunk]) -> None:
        """Consume the chunks whose output is complete, and cut both files off after them."""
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


@contextmanager
def _opened(path: Path, mode: str) -> Iterator[IO[bytes]]:
    file = path.open(mode)
    try:
        yield file
    finally:
        # Every write is flushed, so closing can only fail on one whose error is already raised.
        with suppress(OSError):
            file.close()
