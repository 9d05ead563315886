"""Hostile input and hostile surroundings give a result or one clear line."""

import csv
import io
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st

import bjmath as bj
from bjmath.model.chart.play import mimic_chart
from bjmath.runtime.threads import ordered_map, stop_if_abandoned
from bjmath.simulation import chunks as runs
from bjmath.simulation.seating import seat

SHOE = bj.Shoe.parse("A=3 6=4 8=4 T=20")
GAME = bj.Game("SPL1", SHOE)
CHART = mimic_chart(GAME.rules)
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


ODD_VALUES = [
    *(None, True, -1, 1.5, float("nan"), float("inf"), 1j, object(), b"T6", [], [None], {None: 1}),
    *(10**5000, [10**5000], Fraction(1, 10**5000), {10**5000: 1}, range(10**12), np.eye(3)),
    *("", "\0", "²", "٣", "\ud800", "a\nb", "x" * 100_000, "1" + " " * 1_000_000 + "x"),
]
FEW = {"game": GAME, "rounds": 5, "threads": 1}
# Each call, its usual arguments, and for each argument the only odd values that it may accept.
CALLS = [
    (
        bj.Rules,
        {},
        {"decks": [None], "dealer": [], "resplit_aces": [True], "blackjack_pays": [1.5]},
    ),
    (bj.Rules.parse, {}, {"text": [""]}),
    (bj.Shoe, {"counts": [4] * 10, "order": "A-T"}, {"counts": [], "order": []}),
    (bj.Shoe.parse, {}, {"text": []}),
    (
        SHOE.at_count,
        {"system": "hi-lo", "running": -1, "remaining": 30},
        {"running": [-1], "remaining": []},
    ),
    (bj.Chart, {}, {"codes": []}),
    (bj.Chart.read, {}, {"path": []}),
    (CHART.changed, {}, {"codes": []}),
    (CHART.cell, {"row": "hard 9", "up": "T"}, {"row": [], "up": []}),
    (
        GAME.dealer,
        {"cards": "6"},
        {"cards": [], "seen": [[], ""], "peeked": [True], "player_total": [None]},
    ),
    (GAME.dealer_from, {"total": 13}, {"total": [], "soft": [True]}),
    (bj.RationalGame("SPL0", SHOE).hand, {"cards": "T6", "up": "T"}, {"strategy": []}),
    (
        bj.simulate,
        FEW,
        {"rounds": [], "log": [None, "²", "٣", "a\nb"]}
        | {
            name: [None]
            for name in ["seed", "seats", "cut_card", "on_round", "progress", "executor"]
        },
    ),
    (
        bj.sample_dealer,
        FEW | {"total": 13},
        {"cards": [[], ""], "soft": [True], "peeked": [], "progress": [None]},
    ),
    (
        bj.ev_many,
        {"rules": "SPL1", "shoes": [SHOE], "threads": 1},
        {"shoes": [[]], "order": [None], "progress": [None]},
    ),
    (bj.random_shoes, {"source": SHOE, "number": 1}, {"number": [], "depth": ["٣"]}),
]


@pytest.mark.parametrize(
    ("function", "usual", "acceptable"), CALLS, ids=[call[0].__qualname__ for call in CALLS]
)
def test_odd_arguments(function, usual, acceptable, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, expected in acceptable.items():
        accepted = []
        for value in ODD_VALUES:
            if name == "running" and value is True:  # It passes for the number 1.
                continue
            try:
                function(**usual | {name: value})
            except bj.InputError as error:
                assert len(str(error).splitlines()) == 1 or function == bj.Rules.parse
                assert len(str(error)) < 500
            else:
                accepted.append(value)
        assert accepted == expected, name


def test_a_flag_is_not_read_from_text():
    assert GAME.dealer("A", peeked=np.True_) == GAME.dealer("A", peeked=True)
    with pytest.raises(bj.InputError, match="peeked must be True or False"):
        GAME.dealer("A", peeked="no")


HEADER = "id,A,2,3,4,5,6,7,8,9,T\n"
ROW = "x,4,0,0,0,0,4,0,4,0,16\n"


def batch(cli, text):
    Path("shoes.csv").write_text(text, encoding="utf-8")
    ran = cli("batch", "shoes.csv", "--rules", "SPL0", "--threads", 1)
    return ran, list(csv.DictReader(io.StringIO(ran.stdout)))


def is_priced(row, sixes=4):
    """Whether a batch's row holds ROW's shoe with so many sixes, and the checker's EV for it."""
    counts = [4, 0, 0, 0, 0, sixes, 0, 4, 0, 16]
    assert ([int(row[rank]) for rank in "A23456789T"], row["error"]) == (counts, "")
    return float(row["ev"]) == pytest.approx(rational_ev(*counts), abs=1e-12)


@cache
def rational_ev(*counts):
    return float(bj.RationalGame("SPL0", bj.Shoe(counts, "A-T")).ev())


@pytest.mark.parametrize(
    ("typed", "sixes"), [("3", 3), (" 3 ", 3), ("+3", 3), ("03", 3), ("3.0", 3), ("٣", 3), ("0", 0)]
)
def test_a_batch_reads_a_count_however_it_is_typed(cli, typed, sixes):
    ran, (row,) = batch(cli, f"{HEADER}x,4,0,0,0,0,{typed},0,4,0,16\n")
    assert (ran.status, is_priced(row, sixes)) == (0, True)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "the count of 6 is missing") for typed in ("", " ")),
        *(
            (typed, "the count of 6 must be a whole number")
            for typed in [*"²½-+=:/.%#[{AT", "-1", "1.5", "4 4", "nan", "null", "1e999", "9" * 5000]
        ),
        ("4,4", "no column is named for '16'"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_bad_count_fails_its_own_row_alone(cli, typed, cause):
    ran, (before, bad, after) = batch(cli, f"{HEADER}{ROW}x,4,0,0,0,0,{typed},0,4,0,16\n{ROW}")
    assert ran.status == 1
    assert "1 of 3 rows failed" in ran.stderr
    assert bad["ev"] == "" and bad["error"].startswith(f"line 3: {cause}")
    assert is_priced(before) and is_priced(after)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (ROW, "line 1: these counts have no ranks"),
        (HEADER.replace("7", "?") + ROW, "line 1: no column counts rank 7"),
        (HEADER.replace("id", "ace") + ROW, "line 1: 'ace' and 'A' both count rank A"),
        (HEADER.replace("id", "K") + ROW, "line 1: the column 'K' reads as a rank"),
        (HEADER + '"' + ROW, "line 2: a quote is opened and never closed"),
        (HEADER + ROW.replace("x", "\0"), "is not text"),
        (HEADER + "9" * 200_000, "line 2: a line has over 100,000 characters"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_broken_batch_file_is_refused_with_its_cause(cli, text, cause):
    ran, _ = batch(cli, text)
    assert (ran.status, ran.stdout) == (2, "")
    (message,) = ran.stderr.splitlines()
    assert message.startswith("bjmath: shoes.csv") and cause in message


@pytest.mark.parametrize("shoe", ["T=1", "A=2 T=2", "A=60", "8=9", "A=1 T=16000000"])
@settings(max_examples=3)
@given(rules=some.rules(splits=st.sampled_from([0, 1, 3]), switch=False))
def test_extreme_shoes(shoe, rules):
    game = bj.Game(rules, bj.Shoe.parse(shoe))
    checker = bj.RationalGame(rules, game.shoe)

    def in_a_batch(game):
        return bj.ev_many(rules, [game.shoe], threads=1)[0]

    try:
        chances = {float(win): chance for win, chance in checker.outcomes().items()}
    except bj.OutOfCardsError:
        for ask in (bj.Game.ev, bj.Game.chart, in_a_batch, bj.variance, bj.outcomes):
            with pytest.raises(bj.OutOfCardsError, match="run out"):
                ask(game)
        return

    ev = sum(win * float(chance) for win, chance in chances.items())
    variance = sum((win - ev) ** 2 * float(chance) for win, chance in chances.items())
    assert [game.ev(), in_a_batch(game)] == pytest.approx([ev, ev], abs=1e-12)
    assert bj.variance(game) == pytest.approx(variance, abs=1e-12)
    if game.shoe.size > 10**6:
        with pytest.raises(bj.InputError, match="the simulator's shoe holds at most"):
            bj.simulate(game, 100, seed=1, threads=1)
    else:
        odds = bj.outcomes(game, samples=1000)
        assert [odds.ev, odds.variance] == pytest.approx([ev, variance], abs=1e-12)
        assert set(bj.simulate(game, 100, seed=1, threads=1).histogram) <= set(chances)


@pytest.mark.parametrize(
    ("shoe", "place", "action"),
    [
        # The dealer always makes soft 18, which only a hand that hits on can beat.
        ("A=60", ("pair A", "A"), "hit"),
        # The dealer always busts with three eights, so two bets are better than one.
        ("8=9", ("pair 8", "8"), "split"),
        # Every 20 pushes, and only a split hand can draw the ace and win.
        ("A=1 T=16000000", ("pair T", "T"), "split"),
    ],
)
def test_the_chart_of_an_extreme_shoe(shoe, place, action):
    assert bj.Game("SPL1", bj.Shoe.parse(shoe)).chart().cell(*place).action == action


def test_outcomes_of_a_shoe_too_large_to_deal():
    with pytest.raises(bj.InputError, match="use INF or SPL1"):
        bj.outcomes(bj.Game("", bj.Shoe({"8": 10**6, "T": 10**6})))


def test_many_threads_on_one_game():
    charts = [some.random_chart(seed) for seed in range(5)]  # More than a game keeps.
    questions = [
        *(lambda game, chart=chart: game.ev(chart) for chart in charts),
        lambda game: game.ev(),
        lambda game: game.chart(),
        lambda game: game.hand("88", "T"),
        lambda game: game.dealer("6"),
        bj.variance,
    ]
    expected = [ask(bj.Game("", SHOE)) for ask in questions]
    shared = bj.Game("", SHOE)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda ask: ask(shared), questions * 4)) == expected * 4


def test_an_abandoned_chunk_is_told_and_not_waited_for():
    began, go_on, told = threading.Event(), threading.Event(), threading.Event()

    def work(chunk):
        if chunk == 0:
            began.wait(60)
        elif chunk == 1:
            began.set()
            go_on.wait(60)
            try:
                stop_if_abandoned()
            except CancelledError:
                told.set()

    results = ordered_map(work, range(9), threads=2)
    next(results)
    results.close()
    assert not told.is_set()
    go_on.set()
    assert told.wait(60)


def test_a_heavy_chunk_can_stop_part_way_and_is_the_same_if_it_does_not(monkeypatch):
    setup = seat(bj.Game("SPLINF"), "random", seats=7, cut_card=200, seed=1).setup
    whole, checks = runs.ChunkInPlay(setup, 1), []
    whole.play(10_000)
    monkeypatch.setattr(runs, "stop_if_abandoned", lambda: checks.append(True))
    in_stints, _ = setup.play_chunk((1, 10_000))
    assert len(checks) > 1
    np.testing.assert_equal(in_stints._asdict(), whole.totals()._asdict())


def python(code, folder, **options):
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, stderr=subprocess.PIPE, text=True, **options
    )


INTERRUPTED_COMPILE = """
import signal
from numba.core.codegen import JITCodeLibrary
from bjmath.runtime.jit import kernel

usual = JITCodeLibrary._object_compiled_hook

def hook(module, code):
    signal.raise_signal(signal.SIGINT)
    usual(module, code)

JITCodeLibrary._object_compiled_hook = hook
try:
    kernel(lambda number: number + 1)(1)
except KeyboardInterrupt:
    print("interrupted")
"""


@posix
def test_ctrl_c_while_llvm_calls_back(tmp_path):
    ran = python(INTERRUPTED_COMPILE, tmp_path, stdout=subprocess.PIPE)
    assert ran.stdout == "interrupted\n"
    assert "Traceback" not in ran.stderr


COMMAND = "import sys; from bjmath.cli import run; sys.exit(run(['presets', *{}]))"


@posix
def test_a_full_disk_leaves_the_earlier_file(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)); "
    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    ran = python(limit + COMMAND.format(["--output", "out.csv"]), tmp_path, env=quiet)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "earlier"}


@posix
def test_a_closed_pipe_ends_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        ran = python(COMMAND.format([]), tmp_path, stdout=pipe)
    assert (ran.returncode, ran.stderr) == (128 + signal.SIGPIPE, "")
