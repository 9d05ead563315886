"""Long runs and single questions: right on average, honest about error, and repeatable."""

import csv
import io
import json
import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from strategies import RULE_VALUES, random_chart

import bjmath as bj
from bjmath.model.cards import Known
from bjmath.simulation import sample_resplits
from bjmath.simulation.chunks import CHUNK
from bjmath.simulation.kernels import shuffling
from bjmath.simulation.seating import seat

# Pairs and aces are common here, so a rule about them moves the EV by many standard errors.
PAIR_RICH = bj.Shoe({"A": 28, "2": 8, "3": 8, "4": 6, "5": 14, "6": 20, "8": 20, "9": 6, "T": 40})
NEEDED_BESIDE = {
    "LEVEL": {"splits": 0},
    "AHEAD": {"splits": 0},
    "BB1": {"splits": 1},
    "charlie_wins": {"charlie": 4, "hole_card": "ENHC"},
    "DBJ21": {"hole_card": "ENHC"},
    "surrender_any_cards": {"surrender": "LS"},
}
ONE_CHANGE = [
    pytest.param(
        {name: value} | NEEDED_BESIDE.get(value, NEEDED_BESIDE.get(name, {})), id=f"{name}={value}"
    )
    for name, values in RULE_VALUES.items()
    for value in values
    if value != getattr(bj.Rules, name)
]


def assert_near(estimate, exact):
    assert 0 < estimate.stderr < 0.01
    assert abs(estimate.ev - exact) < 4 * estimate.stderr


@pytest.mark.parametrize("change", ONE_CHANGE)
def test_every_rule_agrees_with_the_engine(change):
    game = bj.Game(bj.Rules(**change), None if "decks" in change else PAIR_RICH)
    assert_near(bj.simulate(game, 1_000_000, seed=1), game.ev())


@pytest.mark.parametrize("rules", ["1D S17 LS RSA HSA DSA", "2D OBO ES STAND21 CHARLIE5"])
@pytest.mark.parametrize("strategy", ["basic", "mimic", random_chart(1)])
def test_every_strategy_agrees_with_the_engine(rules, strategy):
    game = bj.Game(rules)
    assert_near(bj.simulate(game, 1_000_000, strategy, seed=2), game.ev(strategy))


VARIANTS = [
    "spanish21 RD2",
    "spanish21 NBAS OBBO PAY3CARDSSUITED=9",
    "RD1 RESCUE ENHC ES CHARLIE5 D9",
    "free-bet OBO HSA DSA PAY4CARDS=7:3",
    "double-exposure DAS SPL3 FREESPLIT FREEDOUBLE LS",
    "switch 3:2 LS SPL1",
]


@pytest.mark.parametrize("rules", VARIANTS)
@pytest.mark.parametrize("strategy", ["composition", "basic"])
def test_variant_rules_agree_with_the_engine_together(rules, strategy):
    game = bj.Game(rules, PAIR_RICH)
    assert_near(bj.simulate(game, 1_000_000, strategy, seed=2), game.ev(strategy))


@pytest.mark.parametrize(
    "shoe",
    [
        bj.Shoe.decks(1),
        bj.Shoe.decks(1).without("7 7"),
        bj.Shoe.decks(1).without("7h 7d 8h"),
        bj.Shoe.decks(1).without("7h 7 8c"),
        bj.Shoe({"6": 4, "7": 2, "8": 4, "9": 9, "T": 9}),
        bj.Shoe.infinite(),
    ],
    ids=str,
)
@pytest.mark.parametrize("cards", ["6 8", "6s 8s"])
def test_suits_come_as_often_as_the_engine_says(shoe, cards):
    game = bj.Game("PAY678SUITED=6 PAY678SPADES=12", shoe)
    sample = bj.sample_hand(game, cards, "9", "hit", rounds=1_000_000, seed=7)
    assert_near(sample, game.hand(cards, "9").evs["hit"])


def test_a_chart_with_no_points_switches_by_its_own_evs():
    game = bj.Game("switch", PAIR_RICH)
    assert_near(bj.simulate(game, 1_000_000, "mimic", seed=2), game.ev("mimic"))


@pytest.mark.parametrize("rules", ["spanish21 INF", "switch INF"])
def test_the_seats_at_a_variant_do_not_disturb_each_other(rules):
    game = bj.Game(rules)
    run = bj.simulate(game, 300_000, ["random", "basic", "composition"], seed=3)
    for name, estimate in run.seats[1:]:
        assert_near(estimate, game.ev(name))


def test_each_seat_has_its_own_strategy():
    game = bj.Game("INF")
    run = bj.simulate(game, 300_000, ["basic", "mimic", "random"], seed=3)
    (_, basic), (_, mimic), (name, random) = run.seats
    assert_near(basic, game.ev("basic"))
    assert_near(mimic, game.ev("mimic"))
    assert (name, random.ev < -0.3) == ("random", True)
    assert run.ev == pytest.approx((basic.ev + mimic.ev + random.ev) / 3)
    assert sum(run.histogram.values()) == 3 * sum(run.dealer_totals.values()) == 900_000


def test_the_generator_is_numpys_sfc64():
    seed = np.random.SeedSequence(4)
    shoe = shuffling.new_shoe_in_play(bj.Shoe.decks(1), seed)
    words = [shoe.state[name] for name in ("a", "b", "c", "counter")]
    drawn = []
    with np.errstate(over="ignore"):
        for _ in range(100):
            bits, *words = getattr(shuffling._sfc64_step, "py_func", shuffling._sfc64_step)(*words)
            drawn.append(bits)
    assert drawn == np.random.SFC64(seed).random_raw(100).tolist()


def test_one_seed_gives_one_result_wherever_it_is_played():
    def run(seed=5, **where):
        return bj.simulate("2D", 2 * CHUNK + 99, "basic", seed, cut_card=60, **where)

    alone = run(threads=1)
    assert run(threads=3) == alone
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(executor=pool) == alone
    assert run(seed=6).histogram != alone.histogram


def test_the_standard_error_is_honest_with_shared_shoes_and_seats():
    table = {"strategy": "mimic", "seats": 7, "cut_card": 60, "seed": 0}
    run, setup = bj.simulate("2D", 2_000, **table), seat("2D", **table).setup
    evs = [setup.play_chunk((chunk, 2_000))[0].mean_and_error()[0] for chunk in range(1, 800)]
    scatter = np.std(evs, ddof=1)
    assert run.stderr == pytest.approx(scatter, rel=0.1)
    as_if_independent = run.standard_deviation / (7 * 2_000) ** 0.5
    assert scatter > 1.3 * as_if_independent


def test_a_shoe_that_every_round_empties_still_ends():
    run = bj.simulate(bj.Game("SPLINF", bj.Shoe({"2": 4})), 1_000, "random", seed=1)
    assert run.rounds == 1_000
    assert run.run_outs > 500
    assert "emptied in mid-round" in str(run)


@pytest.mark.parametrize(
    ("rules", "cards", "up", "action"),
    [
        ("1D", "T6", "A", "hit"),
        ("1D ES", "T6", "A", "stand"),
        ("1D ENHC", "88", "T", "split"),
        ("1D LS", "A23", "T", "hit"),
        ("spanish21 RD2", "234", "T", "double"),
        ("free-bet", "55", "A", "split"),
        ("double-exposure", "T2", "A5", "hit"),
        ("switch", "88", "T", "split"),
        ("PAYBJSUITED=4 TIEWIN", "AT", "A", "stand"),
    ],
)
def test_a_sampled_hand_has_the_engines_conditions(rules, cards, up, action):
    game = bj.Game(rules)
    sample = bj.sample_hand(game, cards, up, action, rounds=400_000, seed=7)
    assert_near(sample, game.hand(cards, up).evs[action])


def test_a_sampled_dealer_has_the_engines_conditions():
    game, sampling = bj.Game("1D"), {"rounds": 400_000, "seed": 8}
    known = {"seen": "5555", "peeked": True}
    pairs = [
        (game.dealer("A", **known), bj.sample_dealer(game, "A", **known, **sampling)),
        (game.dealer_from(16, soft=True), bj.sample_dealer(game, total=16, soft=True, **sampling)),
    ]
    for exact, sampled in pairs:
        assert all(abs(sampled[end] - p) <= 4 * sampled.stderr(end) for end, p in exact.items())


def test_sampled_resplits_count_only_rounds_of_three_or_more_hands():
    # Eights resplit to four hands of 16, which stand, and the dealer's 6 draws two eights to bust.
    chart, shoe = bj.Game("6D").chart(), bj.Shoe({"6": 1, "8": 30, "9": 2})
    splits = [(8, Known((6,)), 50), (9, Known((6,)), 50)]
    only_eights = bj.Game("", shoe.without("99"))
    assert sample_resplits(only_eights, chart, splits[:1], 1) == [{4.0: 50}]
    eights, nines = sample_resplits(bj.Game("", shoe), chart, splits, 1)
    assert (sum(eights.values()) > 40, nines) == (True, {})


def test_sampled_resplits_in_the_variants():
    # Four hands of 16 lose to the dealer's 17, and three of them are on free bets.
    shoe, stands = bj.Shoe({"8": 30, "9": 1}), bj.Chart.from_function(split_or_stand)
    assert sample_resplits(bj.Game("FREESPLIT", shoe), stands, [(8, Known((9,)), 50)], 1) == [
        {-1.0: 50}
    ]
    exposed = bj.Game("EXPOSED TIELOSE", bj.Shoe({"6": 1, "8": 30}))
    assert sample_resplits(exposed, "composition", [(8, Known((6, 8)), 50)], 1) == [{4.0: 50}]
    with pytest.raises(bj.InputError, match="under SWITCH"):
        sample_resplits(bj.Game("switch"), "basic", [(8, Known((6,)), 50)], 1)


def split_or_stand(total, soft, pair, up):
    return "P" if pair else "S"


def test_the_command_gives_the_librarys_run(cli):
    options = "--rounds 2e4 --strategy basic --strategy random --cut-card 200 --seed 9"
    counting = ["--system", "hi-lo", "--ramp", "1=1 2=4"]
    status, stdout, _ = cli("simulate", *options.split(), *counting, "--format", "json")
    run = bj.simulate(
        "6D", 20_000, ["basic", "random"], 9, cut_card=200, system="hi-lo", ramp={1: 1, 2: 4}
    )
    figures, by_count = json.loads(stdout)["results"]
    assert status == 0
    assert {row["figure"]: row["value"] for row in figures["records"]}["ev"] == run.ev
    # One round at a count gives an infinite error, which JSON writes as null.
    lowest, *_ = records = list(run.by_count.records)
    assert (lowest["frequency"], lowest["stderr"]) == (1 / 20_000, np.inf)
    assert by_count["records"] == [
        row | {"stderr": None} if row["stderr"] == np.inf else row for row in records
    ]


@pytest.mark.parametrize("rules", ["6D", "6D PUSH22"])
def test_the_error_at_a_count_allows_for_seats_that_face_one_dealer(rules):
    # Each round has a fresh shoe, so all are at one count, and its error is the whole run's.
    run = bj.simulate(rules, 5_000, "mimic", 1, seats=7, cut_card=1, system="hi-lo")
    [at_zero] = run.by_count.records
    assert at_zero["stderr"] == pytest.approx(run.stderr, rel=1e-3)


def test_the_command_samples_single_questions(cli):
    def rows(options):
        ran = cli("simulate", *options.split(), "--rounds=1_000", "--seed=1", "--format=csv")
        return list(csv.DictReader(io.StringIO(ran.stdout)))

    hit = bj.sample_hand("6D", "T6", "T", "hit", rounds=1_000, seed=1)
    assert [float(row["ev"]) for row in rows("--up T --hand T6 --action hit")] == [hit.ev]
    assert [row["action"] for row in rows("--up T --hand T6")] == ["stand", "hit", "double"]
    assert {row["dealer"] for row in rows("--up 6")} == {"6"}
    assert {row["dealer"] for row in rows("--total 16 --soft")} == {"soft 16"}


def test_the_verbose_view_keeps_out_of_data(cli):
    story = "\n".join(bj.Table("6D", seed=1).play_round().story())
    assert story in cli("simulate", "--verbose", "--seed", 1).stdout
    _, stdout, stderr = cli("simulate", "--verbose", "--seed", 1, "--format", "json")
    assert story in stderr
    assert json.loads(stdout)["results"][0]["title"] == "Simulation of 10 rounds"


# The command itself, with a line on standard error once it has played some rounds.
ANNOUNCING = """
import contextlib, signal, sys
from bjmath.report import terminal
announce = lambda done: print("dealing", file=sys.stderr)
terminal.progress_bar = lambda *_: contextlib.nullcontext(announce)
from bjmath.cli import main
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("options", ["--threads 2", "--threads 1 --log hands.csv"])
def test_ctrl_c_reports_what_was_played(options, tmp_path):
    arguments = f"simulate --rounds 1e12 --seed 1 --format json {options}".split()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", ANNOUNCING, *arguments]
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        try:
            assert "dealing\n" in process.stderr
            process.send_signal(signal.SIGINT)
            stdout, stderr = process.communicate(timeout=120)
        finally:
            process.kill()
    rounds, ev, *_ = (row["value"] for row in json.loads(stdout)["results"][0]["records"])
    assert process.returncode == 130
    assert f"interrupted after {rounds:,} of" in stderr
    assert ev == bj.simulate("6D", rounds, seed=1).ev
    if "--log" in options:
        assert (tmp_path / "hands.csv").read_text().splitlines()[-1].startswith(f"{rounds},")


BAD_OPTIONS = {
    "--rounds 0": "number of rounds",
    "--rounds -5": "number of rounds",
    "--rounds 1.5": "whole number",
    "--rounds nan": "whole number",
    "--rounds many": "1e8",
    "--seats 8": "from 1 to 7",
    "--seats 3 --shoe T=7": "too many seats",
    "--seats 3 --strategy basic --strategy mimic": "one strategy or 3",
    "--cut-card 0": "cut card",
    "--cut-card 313": "1 to 312",
    "--cut-card 9 --rules INF": "no place for a cut card",
    "--strategy person": "not a strategy",
    "--threads 0": "threads",
    "--seed -1": "seed",
    "--system nope": "nope",
    "--ramp x": "ramp",
    "--log a.csv --output a.csv": "same file",
    "--hand T6": "--up",
    "--up 6 --action hit": "--hand",
    "--up 6 --hand T6 --action fold": "not an action",
    "--up 6 --hand T6 --peeked": "--peeked",
    "--up 6 --hand T6 --strategy random": "not random",
    "--up 6 --cut-card 9": "--cut-card",
    "--up 6 --total 12": "--up",
    "--up 16": "16",
    "--soft": "--total",
}
NEED_THE_TABLE = {
    "--ramp 1=2": "needs a count",
    "--up 6 --hand T6 --action split": "cannot split",
    "--rules simple21 --seats 2": "one seat",
    "--log . --rounds 1": "cannot write",
}


@pytest.mark.parametrize(("options", "cause"), (BAD_OPTIONS | NEED_THE_TABLE).items())
def test_bad_options_get_one_line(options, cause, cli):
    status, stdout, stderr = cli("simulate", *options.split())
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert cause in stderr


def test_help_and_bad_options_do_not_load_numba():
    commands = [f"simulate {options}" for options in ["--help", *BAD_OPTIONS]]
    commands += ["verify --help", "verify --rounds 0", "verify --hand T6", "verify --effort 0"]
    code = f"""if True:
        import sys
        from bjmath.cli import run
        for command in {commands}:
            run(command.split())
            assert "numba" not in sys.modules, command
    """
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bj.simulate("6D", True), "rounds"),
        (lambda: bj.simulate("6D", 9, []), "seats"),
        (lambda: bj.simulate("6D", 9, "person"), "use Table"),
        (lambda: bj.sample_hand("6D", "T6", "T", "hit", "random"), "not a strategy"),
        (lambda: bj.sample_dealer("6D", "6", soft=True), "starting total"),
        (lambda: bj.sample_dealer(bj.Game("", bj.Shoe({"2": 5})), "2", rounds=9), "too small"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(bj.InputError, match=cause):
        call()
