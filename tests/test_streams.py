"""Commands whose standard streams are closed or full, and messages that would flood them."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a POSIX shell and /dev/full")
@pytest.mark.parametrize(
    ("command", "status"),
    [("presets >&-", 0), ("presets >/dev/full", 2), ("chart --rules H71 2>/dev/full", 2)],
)
def test_an_unusable_stream_gives_no_traceback(command, status):
    line = f"{shlex.quote(sys.executable)} -m bjmath {command}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == status
    assert "Traceback" not in done.stderr


def test_a_very_long_value_is_not_echoed_whole(cli):
    status, _, complaint = cli("simulate", "--seed", "x" * 5000)
    assert status == 2
    assert "--seed" in complaint and len(complaint) < 700
