"""Writing a batch's output file so that an interrupted run can be resumed.

Rows go to NAME.partial, which is renamed NAME at the end. NAME.resume is a journal: a line of JSON
with the run's settings, then a line for each piece written, with its size, its checksum, its
input's checksum, its numbers of rows and failed rows, and the journal's format. Both files are only
appended to, so wherever a run is killed, the pieces whose checksums match are complete.

The format's number rises when the journal's layout changes or a batch's figures are corrected. A
line without one is of format 1. Rows of an earlier format are kept unless a correction may touch
them.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from filelock import lock_descriptor

from bjmath import __version__
from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.formats import Piece
from bjmath.files.claims import will_write
from bjmath.files.writing import uninterrupted, writing
from bjmath.model.errors import InputError

JOURNAL_FORMAT = 2


class Run(NamedTuple):
    """What a batch is, as its journal records it."""

    asked: Mapping[str, Any]
    """The user's options and input, which a resumed run must repeat."""
    derived: Mapping[str, Any]
    """What bjmath makes of them, such as the columns. A correction may change these."""
    was_corrected: Callable[[Chunk], bool]
    """Whether a chunk may have had other figures under an earlier format."""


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
        will_write(self.partial)
        will_write(self._journal_path)
        self.rows = self.failed = 0
        self.drops_rows = False
        """Whether a resumed run does some rows again, as they have been corrected since."""

    def earlier_settings(self) -> dict[str, Any]:
        """The settings of the interrupted run, from its journal."""
        try:
            with self._journal_path.open("rb") as journal:
                return dict(json.loads(journal.readline()))
        except (OSError, ValueError, TypeError):
            raise self._refusal(f"{self._journal_path.name} is missing or damaged") from None

    @contextmanager
    def open(self, run: Run, chunks: Iterator[Chunk]) -> Iterator[Iterator[Chunk]]:
        """Start the file or resume it, and yield those of `chunks` that are still to be written.

        If the block raises no error, the finished file replaces the one at `path`.
        """
        with ExitStack() as files:
            with writing(self.path):
                self._target.parent.mkdir(parents=True, exist_ok=True)
                if self.is_begun:
                    self.drops_rows = self._has_been_corrected(run)
                elif self._journal_path.exists():
                    self._check_is_a_journal()
                self.partial.touch()
                self._file = files.enter_context(_opened(self.partial, "r+b"))
                self._lock()
                goes_on = self.is_begun and not self.drops_rows
                if goes_on:
                    self._journal = files.enter_context(_opened(self._journal_path, "r+b"))
                    chunks = self._skip_done(chunks, run)
                elif self.drops_rows:
                    self._file.truncate()
                elif self.partial.stat().st_size:
                    raise OSError(0, "another run has written to it")
            try:
                with writing(self.path):
                    if not goes_on:
                        self._journal = files.enter_context(_opened(self._journal_path, "wb"))
                        written_by = {"version": __version__, "journal format": JOURNAL_FORMAT}
                        self._append_to_journal({**written_by, **run.asked, **run.derived})
                    if self._target.exists():
                        self.partial.chmod(self._target.stat().st_mode | 0o600)
                yield chunks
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
                entry = [len(data), *checksums, piece.rows, piece.failed, JOURNAL_FORMAT]
                self._append_to_journal(entry)
                self.rows += piece.rows
                self.failed += piece.failed

    def _append_to_journal(self, entry: object) -> None:
        self._journal.write(json.dumps(entry).encode() + b"\n")
        self._journal.flush()

    def _has_been_corrected(self, run: Run) -> bool:
        """Whether the interrupted run's every row is out of date. Another run is refused."""
        earlier = self.earlier_settings()
        if (number := earlier.get("journal format", 1)) not in range(1, JOURNAL_FORMAT + 1):
            raise self._refusal(f"it needs bjmath {earlier.get('version')} or later")
        if number == 1:
            earlier = _from_format_1(earlier, run.asked["rules"])

        def changed(settings: Mapping[str, Any]) -> list[str]:
            as_read = json.loads(json.dumps(settings))
            return [name for name, value in as_read.items() if earlier.get(name) != value]

        if names := changed(run.asked) or (number == JOURNAL_FORMAT and changed(run.derived)):
            raise self._refusal(f"this run differs from it in its {names[0]}")
        return bool(changed(run.derived))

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

    def _skip_done(self, chunks: Iterator[Chunk], run: Run) -> Iterator[Chunk]:
        """The chunks after those whose output is complete. Both files are cut off there."""
        noted, written = len(self._journal.readline()), 0
        for line in iter(self._journal.readline, b""):
            try:
                size, checksum, input_checksum, rows, failed, *numbers = map(int, json.loads(line))
            except (ValueError, TypeError):
                break
            if not line.endswith(b"\n") or zlib.crc32(self._file.read(size)) != checksum:
                break
            chunk = next(chunks, None)
            is_same = chunk is not None and chunk.checksum() == input_checksum
            # A file is known by its digest to be the same, so then its rows are read otherwise.
            is_reread = not is_same and run.asked["input"] not in (None, "random")
            if (
                chunk
                and numbers != [JOURNAL_FORMAT]
                and (is_reread or (is_same and run.was_corrected(chunk)))
            ):
                self.drops_rows, chunks = True, chain([chunk], chunks)
                break
            if not is_same:
                raise self._refusal("this run differs from it in its input")
            noted, written = noted + len(line), written + size
            self.rows, self.failed = self.rows + rows, self.failed + failed
        for file, end in ((self._journal, noted), (self._file, written)):
            file.seek(end)
            file.truncate()
        return chunks

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"cannot resume {self.partial}: {cause}; delete it to start again")


def _from_format_1(settings: dict[str, Any], rules: str) -> dict[str, Any]:
    """A journal's settings under today's names. `rules` are those of the run that resumes it."""
    strategy, charts = settings.get("strategy", (None, None))
    bets = [name for name in settings.get("columns", ()) if name.startswith("ev_")]
    bets = bets[len(bets) - len(settings.get("side bet", ())) :]
    settings |= {"strategy": strategy, "charts": charts, "side bets": [name[3:] for name in bets]}
    settings["pays"] = settings.get("side bet", [])
    # SWITCH with no payout named once had neither of the preset's other rules.
    if (
        settings.get("rules") == rules.replace(" PUSH22", "").replace("1:1", "3:2") != rules
        and "SWITCH" in rules
    ):
        settings |= {"rules": rules, "columns": None}
    return settings


@contextmanager
def _opened(path: Path, mode: str) -> Iterator[IO[bytes]]:
    file = path.open(mode)
    try:
        yield file
    finally:
        # Every write is flushed, so closing can only fail on one whose error is already raised.
        with suppress(OSError):
            file.close()
