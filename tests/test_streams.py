"""Commands whose standard streams are closed or full, and messages that would flood them."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import bjmath as bj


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


def test_a_notebooks_backend_and_a_narrow_code_page_do_no_harm(tmp_path):
    settings = {
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PYTHONIOENCODING": "cp1252",
    }
    bj.Game("INF").chart().save(tmp_path / "é表.csv")
    command = ["audit", "é表.csv", "--rules", "INF", "--plot", "chart.png"]
    done = subprocess.run(
        [sys.executable, "-m", "bjmath", *command],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert b"\xe9\\u8868" in done.stdout
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
