"""Hostile input and hostile surroundings give a result or one clear line."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st

import bjmath as bj
from bjmath.model.cards import parse_cards
from bjmath.model.chart import mimic_chart
from bjmath.rational import TooLargeError
from bjmath.runtime.threads import ordered_map, stop_if_abandoned
from bjmath.simulation import chunks as runs
from bjmath.simulation.seating import seat

SHOE = bj.Shoe.parse("A=3 6=4 8=4 T=20")
GAME = bj.Game("SPL1", SHOE)
CHART = mimic_chart(GAME.rules)
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def answers_or_refuses(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except bj.InputError as error:
        assert len(str(error).splitlines()) == 1
        assert len(str(error)) < 500


ODD_VALUES = [
    *(None, True, -1, 1.5, float("nan"), float("inf"), 1j, object(), b"T6", [], [None], {None: 1}),
    *(10**5000, [10**5000], Fraction(1, 10**5000), {10**5000: 1}, range(10**12), np.eye(3)),
    *("", "\0", "²", "٣", "\ud800", "a\nb", "x" * 100_000, "1" + " " * 1_000_000 + "x"),
]
FEW = {"game": GAME, "rounds": 5, "threads": 1}
CALLS = [
    (bj.Rules, {}, "decks dealer resplit_aces blackjack_pays"),
    (bj.Rules.parse, {}, "text"),
    (bj.Shoe, {"counts": [4] * 10, "order": "A-T"}, "counts order"),
    (bj.Shoe.parse, {}, "text"),
    (SHOE.at_count, {"system": "hi-lo", "running": -1, "remaining": 30}, "running remaining"),
    (bj.Chart, {}, "codes"),
    (bj.Chart.read, {}, "path"),
    (CHART.changed, {}, "codes"),
    (CHART.cell, {"row": "hard 9", "up": "T"}, "row up"),
    (GAME.dealer, {"cards": "6"}, "cards seen peeked player_total"),
    (GAME.dealer_from, {"total": 13}, "total soft"),
    (bj.RationalGame("SPL0", SHOE).hand, {"cards": "T6", "up": "T"}, "strategy"),
    (bj.simulate, FEW, "rounds seed seats cut_card log on_round progress executor"),
    (bj.sample_dealer, FEW | {"total": 13}, "cards soft peeked progress"),
    (bj.ev_many, {"rules": "SPL1", "shoes": [SHOE], "threads": 1}, "shoes order progress"),
    (bj.random_shoes, {"source": SHOE, "number": 1}, "number depth"),
]


@pytest.mark.parametrize(
    ("function", "usual", "names"), CALLS, ids=[call[0].__qualname__ for call in CALLS]
)
def test_odd_arguments(function, usual, names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in names.split():
        for value in ODD_VALUES:
            answers_or_refuses(function, **usual | {name: value})


def test_a_flag_is_not_read_from_text():
    assert GAME.dealer("A", peeked=np.True_) == GAME.dealer("A", peeked=True)
    with pytest.raises(bj.InputError, match="peeked must be True or False"):
        GAME.dealer("A", peeked="no")


SCRAPS = [
    *'²٣½İ\n\r\0\t\u2028\ufeff ,;"-+=:/.%#[]{}0AT',
    *("", "nan", "1e999", "9" * 30, "9" * 5000, "[" * 5000, " at ", "null", "hard", "pair"),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 3000), st.integers(0, 3), st.sampled_from(SCRAPS)),
    min_size=1,
    max_size=3,
)


def damaged(text, edits):
    for place, length, scrap in edits:
        place %= len(text) + 1
        text = text[:place] + scrap + text[place + length :]
    return text


@settings(max_examples=200)
@given(EDITS)
def test_damaged_text(edits):
    answers_or_refuses(bj.Rules.parse, damaged("6 decks H17 3 to 2 SPL3 CHARLIE5", edits))
    answers_or_refuses(parse_cards, damaged("T6 10,k+A", edits))
    for shoe in ("A=3 T=12", "A-T: 4 4 4 4 4 4 4 4 4 16", "1D at hi-lo count +2 with 9 cards left"):
        answers_or_refuses(bj.Shoe.parse, damaged(shoe, edits))


@pytest.mark.parametrize("name", ["chart.csv", "chart.json"])
def test_damaged_charts(name, tmp_path):
    CHART.save(path := tmp_path / name)
    sound = path.read_text()

    @settings(max_examples=40)
    @given(EDITS)
    def check(edits):
        path.write_text(damaged(sound, edits), encoding="utf-8")
        answers_or_refuses(bj.Chart.read, path)

    check()


def test_damaged_batch_files(cli, tmp_path):
    @settings(max_examples=30)
    @given(EDITS)
    def check(edits):
        text = damaged("id,A,2,3,4,5,6,7,8,9,T\nx,4,0,0,0,0,4,0,4,0,16\n", edits)
        (tmp_path / "shoes.csv").write_text(text, encoding="utf-8")
        assert cli("batch", "shoes.csv", "--rules", "SPL0", "--threads", 1).status in (0, 1, 2)

    check()


@pytest.mark.parametrize("shoe", ["T=1", "A=2 T=2", "A=60", "8=9", "A=1 T=16000000"])
@settings(max_examples=3)
@given(rules=some.rules(splits=st.sampled_from([0, 1, 3])))
def test_extreme_shoes(shoe, rules):
    def ev_of(work):
        try:
            return float(work())
        except bj.OutOfCardsError:
            return None

    game = bj.Game(rules, bj.Shoe.parse(shoe))
    ev = pytest.approx(ev_of(game.ev), abs=1e-12)
    assert ev_of(lambda: bj.ev_many(rules, [game.shoe], threads=1)[0]) == ev
    with suppress(TooLargeError):
        assert ev_of(bj.RationalGame(rules, game.shoe, effort=0.05).ev) == ev
    answers_or_refuses(game.chart)
    answers_or_refuses(bj.variance, game)
    answers_or_refuses(bj.outcomes, game, samples=1000)
    answers_or_refuses(bj.simulate, game, 100, seed=1, threads=1)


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
    whole, checks = runs.Dealing(setup, 1), []
    whole.play(10_000)
    monkeypatch.setattr(runs, "stop_if_abandoned", lambda: checks.append(True))
    (in_stints,) = setup.play_chunk((1, 10_000))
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
signal.signal(signal.SIGINT, signal.default_int_handler)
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
