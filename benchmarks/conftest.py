"""Benchmarks print figures beside their targets, and never fail for being slow.

`--peer COMMAND` names a program that runs Eric Farmer's analyzer: see docs/performance.md.
"""

import compileall
import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path
from timeit import timeit

import pytest

SIX_DECKS = (24,) * 9 + (96,)
_FIGURES = pytest.StashKey[list]()

# numpy's own threads would blur what "one thread" means.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--peer", help="a command that times the peer, as docs/performance.md says")
    parser.addoption("--release", help="the Python of an environment with an earlier release")


def pytest_sessionstart():
    # An installed package has its bytecode, and a checkout may not: start-up would seem slow.
    compileall.compile_dir(Path(__file__).parents[1] / "bjmath", quiet=1)


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("figures")
    for name, value, target in config.stash.get(_FIGURES, []):
        terminalreporter.write_line(f"{name:<66}{value:>12}  {target}")


@pytest.fixture(scope="session")
def figure(request):
    """Note a figure for the summary. One that needs an absent peer is None, and is left out."""

    def note(name, value, unit="", target=""):
        if value is not None:
            shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
            request.config.stash.setdefault(_FIGURES, []).append((name, f"{shown} {unit}", target))

    return note


class Peer:
    def __init__(self, command):
        self.command = command

    def run(self, job, shoes):
        """The peer's seconds and EV for each shoe."""
        lines = "".join(f"{job} {' '.join(map(str, counts))}\n" for counts in shoes)
        answer = subprocess.check_output(shlex.split(self.command), input=lines, text=True)
        return [tuple(map(float, line.split())) for line in answer.splitlines()]

    def seconds(self, job="analysis", times=3):
        return statistics.median(seconds for seconds, _ in self.run(job, [SIX_DECKS] * times))

    def analyses_in(self, seconds):
        return seconds / self.seconds(times=9) if self.command else None


@pytest.fixture(scope="session")
def peer(request):
    return Peer(request.config.getoption("--peer"))


@pytest.fixture
def timed(benchmark):
    """The median seconds of a function, after a call that compiles and warms it."""

    def median(function, rounds=5, **options):
        benchmark.pedantic(function, rounds=rounds, **{"warmup_rounds": 1} | options)
        return benchmark.stats.stats.median

    return median


@pytest.fixture
def ratio():
    """The median of one function's seconds over another's.

    They take turns, so that both meet a shared machine in the same mood.
    """
    return lambda over, under, turns=9: statistics.median(over() / under() for _ in range(turns))


@pytest.fixture
def stopwatch():
    """Make a function into one that returns its mean seconds over some calls."""
    return lambda function, calls=1: lambda: timeit(function, "gc.enable()", number=calls) / calls


@pytest.fixture
def process(tmp_path):
    """Run Python in a new process, and give its seconds and peak megabytes."""

    def run(*arguments, **environment):
        report = subprocess.check_output(
            [sys.executable, "-c", _REPORT_PEAK, sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
        )
        seconds, kilobytes = map(float, report.split())
        return seconds, kilobytes / 1024

    return run


# A child's peak starts at its parent's size, so a small process stands between.
_REPORT_PEAK = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
