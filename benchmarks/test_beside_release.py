"""How many times as fast this checkout is as release 9124bf0, which `--release PYTHON` runs."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from jobs import JOBS

NO_SLOWER = 0.95
COUNT_REPORT = (
    'count report "6D H17 DAS RSA" --decks-cut 1.5 --others 3 --strategy i18 --min 15 --max 200 '
    "--leave-at -2 --hands 3=2 --bankroll 20000"
)
COMMANDS = {
    "hand T6 T": NO_SLOWER,
    "report": NO_SLOWER,
    "risk free-bet": 3,
    "risk spanish21": 3,
    COUNT_REPORT: 2,
    "count report switch --min 10 --max 200": 2,
}
TARGETS = {
    "a full analysis": 1.5,
    "a batch, re-optimised": 1.7,
    "states, each with its own shoe": 3,
    "states on one shoe": 50,
    "the simulator, spanish21": 1.5,
    "the simulator, free-bet": 1.5,
}
# The earlier release must import its own bjmath, whatever this run's path holds.
ELSEWHERE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module")
def pythons(request):
    if not (release := request.config.getoption("--release")):
        pytest.skip("needs --release")
    return [(sys.executable, dict(os.environ)), (release, ELSEWHERE)]


@pytest.fixture(scope="module")
def workers(pythons):
    script, pipes = Path(__file__).with_name("jobs.py"), subprocess.PIPE
    with ExitStack() as stack:
        yield [
            stack.enter_context(
                subprocess.Popen([python, script], stdin=pipes, stdout=pipes, text=True, env=env)
            )
            for python, env in pythons
        ]


@pytest.mark.parametrize("job", JOBS)
def test_job(job, workers, ratio, figure):
    def timer(worker):
        def seconds():
            print(job, file=worker.stdin, flush=True)
            return float(worker.stdout.readline())

        return seconds

    ours, theirs = map(timer, workers)
    turns = 3 if min(ours(), theirs()) > 2 else 9
    note(figure, job, ratio(theirs, ours, turns), TARGETS.get(job, NO_SLOWER))


@pytest.mark.parametrize(
    ("command", "first"),
    [*((each, False) for each in COMMANDS), ("hand T6 T", True), ("report", True)],
)
def test_command(command, first, pythons, ratio, figure, tmp_path_factory):
    def timer(python, env):
        def seconds():
            folder = tmp_path_factory.mktemp("run")
            cache = {"NUMBA_CACHE_DIR": str(folder / "cache")} if first else {}
            start = time.perf_counter()
            arguments = [python, "-m", "bjmath", *shlex.split(command)]
            subprocess.run(arguments, cwd=folder, env=env | cache, capture_output=True, check=True)
            return time.perf_counter() - start

        return seconds

    ours, theirs = (timer(*each) for each in pythons)
    if not first:
        ours(), theirs()
    job = f"{'first' if first else 'warm'} `bjmath {command[:24]}`"
    note(figure, job, ratio(theirs, ours, 3 if first else 5), COMMANDS[command])


def note(figure, job, times, target):
    figure(f"beside the release: {job}", times, "times", f"at least {target}")
