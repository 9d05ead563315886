"""Effects of removal, indices, edges by count and ramps, and the commands that give them."""

import csv
import io
import json
import math
from itertools import combinations_with_replacement, groupby, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import bjmath as bj
from bjmath.analysis.counting.thresholds import steady_choices
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counts import CountMethod, System
from bjmath.model.errors import InputError

RAMP = "1=1 2=2 3=4 4=8"
SHALLOW = ("--rules", "1D S17 SPL0", "--penetration", 0.1)

# Betting correlation, insurance correlation and playing efficiency, from
# blackjackapprenticeship.com/resources/card-counting-systems/.
RATINGS = {
    "hi-lo": (0.97, 0.76, 0.51),
    "ko": (0.98, 0.78, 0.55),
    "hi-opt-i": (0.88, 0.85, 0.61),
    "hi-opt-ii": (0.91, 0.91, 0.67),
    "omega-ii": (0.92, 0.85, 0.67),
    "zen": (0.96, 0.85, 0.63),
    "halves": (0.99, 0.72, 0.56),
}
# Don Schlesinger's Illustrious 18 and Fab 4, as quoted at
# wizardofodds.com/games/blackjack/card-counting/high-low/.
SCHLESINGER = [
    ("insurance", "A", "insurance", "insure", 3),
    ("hard 16", "T", "fallback", "stand", 0),
    ("hard 15", "T", "fallback", "stand", 4),
    ("pair T", "5", "action", "split", 5),
    ("pair T", "6", "action", "split", 4),
    ("hard 10", "T", "action", "double", 4),
    ("hard 12", "3", "action", "stand", 2),
    ("hard 12", "2", "action", "stand", 3),
    ("hard 11", "A", "action", "double", 1),
    ("hard 9", "2", "action", "double", 1),
    ("hard 10", "A", "action", "double", 4),
    ("hard 9", "7", "action", "double", 3),
    ("hard 16", "9", "fallback", "stand", 5),
    ("hard 13", "2", "action", "stand", -1),
    ("hard 12", "4", "action", "stand", 0),
    ("hard 12", "5", "action", "stand", -2),
    ("hard 12", "6", "action", "stand", -1),
    ("hard 13", "3", "action", "stand", -2),
    ("hard 14", "T", "action", "surrender", 3),
    ("hard 15", "T", "action", "surrender", 0),
    ("hard 15", "9", "action", "surrender", 2),
    ("hard 15", "A", "action", "surrender", 1),
]


@pytest.fixture(scope="module")
def game():
    return bj.Game("6D S17 DAS LS")


@pytest.fixture(scope="module")
def plays(game):
    return bj.indices(game, "hi-lo")


@pytest.fixture(scope="module")
def edge(game):
    return bj.edge_by_count(game)


def flat_ev(edge):
    return sum(row.frequency * row.ev for row in edge)


def test_published_ratings():
    found = {row["system"]: row for row in bj.rate_systems("1D S17 NDAS").to_records()}
    for system, (betting, insurance, playing) in RATINGS.items():
        assert found[system]["betting_correlation"] == pytest.approx(betting, abs=0.01)
        assert found[system]["insurance_correlation"] == pytest.approx(insurance, abs=0.01)
        assert found[system]["playing_efficiency"] == pytest.approx(playing, abs=0.03)


def test_published_effects_of_removal():
    # In percent, from wizardofodds.com/games/blackjack/effect-of-removal/, which does not
    # say whether surrender is offered. A game with it comes closest.
    published = [-0.094, 0.069, 0.082, 0.110, 0.141, 0.079, 0.041, -0.008, -0.040, -0.091]
    effects = bj.effects_of_removal("6D S17 DAS SPL1 LS")
    assert [100 * each for each in effects.values()] == pytest.approx(published, abs=0.003)


def test_a_decisions_effect_is_the_change_in_its_lead():
    def lead(shoe):
        evs = bj.Game("S17", shoe).hand("T6", "T").evs
        return evs["stand"] - evs["hit"]

    deck = bj.Shoe.decks(1)
    effects = bj.effects_of_removal("1D S17", hand="T6", up="T", between=("Stand", "hit"))
    assert effects["5"] == pytest.approx(lead(deck.without("5")) - lead(deck))


@pytest.mark.parametrize(("hand", "up", "decision", "choice", "published"), SCHLESINGER)
def test_published_indices(plays, hand, up, decision, choice, published):
    (found,) = (e for e in plays.indices if (*e[:3], e.at_or_above) == (hand, up, decision, choice))
    assert abs(found.index - published) <= 1


def test_a_count_need_not_be_whole(plays):
    for count, whole in [(2.0, 2), (2.5, 2), (-0.5, -1), (float("inf"), 999)]:
        assert plays.at(count) == plays.at(whole)
    assert plays.at(-0.5) != plays.at(0)


def test_the_chart_changes_at_each_index(plays):
    charts = {count: plays.at(count) for count in range(-12, 13)}
    for each in plays.indices:
        if each.decision == "action" and abs(each.index) < 12:
            cells = (charts[each.index + step].cell(each.hand, each.up) for step in (-1, 0))
            assert tuple(cell.action for cell in cells) == (each.below, each.at_or_above)
    assert [charts[count]["hard 16", "T"] for count in (-8, -1, 1)] == ["H", "Rh", "Rs"]
    assert plays.insures(3) and not plays.insures(2)


def test_the_top_indices_leave_basic_strategy_at_a_neutral_count(plays, game):
    assert plays.top(0).at(9).codes == game.chart().codes
    assert plays["insurance"][0] in plays.top(3).indices
    assert plays.top(10**6) == plays
    every_index = plays.at(0)
    for most in range(0, len(plays.indices), 50):
        for place, code in plays.top(most).at(0).codes.items():
            assert code[0] in (game.chart()[place][0], every_index[place][0])


def test_the_round_off_the_top_has_its_weight_in_one_deck():
    game, ramp = bj.Game("1D H17 NDAS"), "0=1 1=2 2=4"
    edge = bj.edge_by_count(game, penetration=0.5)
    run = bj.simulate(game, 4 * 10**6, "basic", 1, cut_card=26, system="hi-lo", ramp=ramp)
    [at_zero] = (row for row in run.by_count.records if row["count"] == 0)
    assert edge[0].frequency == pytest.approx(at_zero["frequency"], abs=0.002)
    assert edge.ramp(ramp).average_bet == pytest.approx(run.average_bet, rel=0.003)


@pytest.mark.parametrize("deck_step", [0, 0.5])
def test_no_choice_comes_back_and_every_index_is_worth_something(deck_step, tmp_path):
    plays = bj.indices("1D H17 SPL1", deck_step=deck_step)
    assert all(each.worth > 0 for each in plays.indices)
    for _, steps in groupby(sorted(plays.indices), key=lambda each: each[:3]):
        steps = list(steps)
        choices = [steps[0].below, *(each.at_or_above for each in steps)]
        assert len(set(choices)) == len(choices)
    assert {plays.at(count)["hard 11", "T"][0] for count in range(20)} == {"D"}
    plays.save(tmp_path / "plays.csv")
    assert bj.IndexChart.read(tmp_path / "plays.csv").indices == plays.indices


@given(arrays(float, st.tuples(st.integers(1, 5), st.just(3)), elements=st.integers(-4, 4)))
def test_steady_choices_are_the_best_that_never_come_back(values):
    def is_steady(choices):
        return len(list(groupby(choices))) == len(set(choices))

    def total(choices):
        return values[range(len(values)), choices].sum()

    found = steady_choices(values, (0, 1, 2)).tolist()
    rivals = filter(is_steady, product(range(3), repeat=len(values)))
    assert is_steady(found) and total(found) == max(map(total, rivals))


def test_insurance_is_a_decision_too(tmp_path):
    decision = bj.decision_by_count("1D SPL0", "Insurance", "A", penetration=0.5)
    assert decision.indices == bj.indices("1D SPL0", penetration=0.5)["insurance"]
    [index] = decision.indices
    for row in decision.to_records():
        if row["frequency"] > 1e-4:
            assert (row["ev_insure"] > 0) == (row["count"] >= index.index)
    assert [line.get_label() for line in decision.plot().axes[0].lines][:2] == ["Decline", "Insure"]
    with pytest.raises(InputError, match="only against an A"):
        bj.decision_by_count("1D", "insurance", "T")


def test_risk_gives_the_variance_at_a_count_without_the_distribution(cli):
    asked = ("risk", "--rules", "1D SPL2", "--at-count", "hi-lo", 2, 40)
    ran = cli(*asked, "--format", "csv")
    game = bj.Game("SPL2", bj.Shoe.decks(1).at_count("hi-lo", running=2, remaining=40))
    assert float(rows_of(ran)[1]["value"]) == pytest.approx(bj.variance(game), abs=1e-14)
    assert "left out" in ran.stderr
    assert cli(*asked, "--rounds", 10).status == 2


def test_a_flat_bet_on_a_fixed_chart_wins_what_the_cut_card_leaves(edge, game):
    assert sum(row.frequency for row in edge) == pytest.approx(1)
    assert flat_ev(edge) == pytest.approx(game.ev("basic", cut_card=234), abs=1e-9)
    assert flat_ev(edge) < game.ev("basic") - 2e-4


def test_the_model_is_close_to_the_simulator(edge, game):
    run = bj.simulate(game, 10**7, "basic", 1, cut_card=234, system="hi-lo", ramp=RAMP)
    worth = edge.ramp(RAMP)
    assert worth.win_rate == pytest.approx(run.ev, abs=4 * run.stderr)
    assert worth.average_bet == pytest.approx(run.average_bet, rel=0.004)
    assert worth.standard_deviation == pytest.approx(run.standard_deviation, rel=0.005)
    for played in (row for row in run.by_count.records if abs(row["count"]) <= 5):
        row = edge[played["count"]]
        assert row.frequency == pytest.approx(played["frequency"], abs=0.0015)
        assert row.ev == pytest.approx(played["ev"], abs=4 * played["stderr"])
        assert row.variance == pytest.approx(played["variance"], rel=0.02)


def test_the_model_of_indices_is_close_to_the_simulator():
    game = bj.Game("1D S17 SPL0")
    plays = bj.indices(game, penetration=0.4, deck_step=1)
    with_indices = flat_ev(bj.edge_by_count(game, strategy=plays, penetration=0.4))
    gain = with_indices - game.ev("basic", cut_card=21)
    assert gain == pytest.approx(sum(each.worth for each in plays.indices), rel=0.1)
    runs = [bj.simulate(game, 2 * 10**7, each, 1, cut_card=21) for each in (plays, "basic")]
    error = math.hypot(*(run.stderr for run in runs))
    assert gain == pytest.approx(runs[0].ev - runs[1].ev, abs=2.5 * error)
    assert gain > 5 * error


def test_a_ramps_figures_follow_their_definitions(edge):
    worth = edge.ramp(RAMP, bankroll=400)
    ratio = worth.win_rate / worth.standard_deviation
    assert (worth.score, worth.n0) == pytest.approx((1e6 * ratio**2, ratio**-2))
    kelly_bankroll = worth.standard_deviation / ratio
    assert worth.risk_of_ruin(kelly_bankroll) == pytest.approx(math.exp(-2))
    losing = edge.ramp({0: 1})
    assert (losing.score < 0, losing.n0, losing.risk_of_ruin(400)) == (True, math.inf, 1)


def test_no_rising_ramp_beats_the_best(edge):
    rising = combinations_with_replacement(range(1, 6), 6)
    best = max(edge.ramp(dict(enumerate(bets))).score for bets in rising)
    assert edge.best_ramp(5).score == pytest.approx(best)


@pytest.mark.parametrize(
    ("system", "rounding", "step", "whole_running", "unseen", "count"),
    [
        ("hi-lo", "floor", 0, -3, 104, -2),
        ("hi-lo", "truncate", 0, -3, 104, -1),
        ("hi-lo", "round", 0, -3, 104, -2),
        ("hi-lo", "round", 0, 5, 208, 1),
        ("hi-lo", "floor", 0, 12, 70, 8),
        ("hi-lo", "floor", 0.25, 12, 70, 9),
        ("hi-lo", "floor", 0.5, 12, 70, 8),
        ("hi-lo", "floor", 1, 12, 70, 12),
        ("hi-lo", "floor", 1, 3, 10, 3),
        ("halves", "floor", 0.5, 7, 26, 7),
        ("ko", "floor", 0.5, 7, 200, 7),
    ],
)
def test_the_count_that_is_acted_on(system, rounding, step, whole_running, unseen, count):
    assert CountMethod(System.of(system), rounding, step).count(whole_running, unseen) == count


@pytest.mark.parametrize("shoe", ["A=8 T=40", "7=20 8=20", "T=40", "5=20 T=20", "2=20 3=20"])
def test_odd_shoes(shoe):
    game = bj.Game("S17 SPL1", bj.Shoe.parse(shoe))
    edge = bj.edge_by_count(game, penetration=0.1)
    run = bj.simulate(game, 10**6, "basic", 1, cut_card=round(game.shoe.size / 10))
    assert flat_ev(edge) == pytest.approx(run.ev, abs=4 * run.stderr + 1e-9)
    plays = bj.indices(game, penetration=0.1)
    assert flat_ev(bj.edge_by_count(game, strategy=plays, penetration=0.1)) > flat_ev(edge) - 1e-9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bj.indices("INF"), "at most 1040 cards"),
        (lambda: bj.indices(bj.Game("", bj.Shoe({"T": 9}))), "more than 13 cards"),
        (lambda: bj.indices("6D", penetration=math.nan), "penetration"),
        (lambda: bj.indices("6D", [1] * 10), "labelled by rank"),
        (lambda: bj.indices("6D", rounding="up"), "floor, truncate or round"),
        (lambda: bj.rate_systems("1D", 5), "counting system"),
        (lambda: bj.effects_of_removal("1D", hand="AT", up="T"), "can only stand"),
        (lambda: bj.effects_of_removal("1D", hand="T6", up="T", between=5), "two of"),
        (lambda: bj.effects_of_removal("1D", hand="T6", up="T", between=["hit"] * 2), "two of"),
        (lambda: Ramp.of({0: 1e-200}), "at least"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_indices_belong_to_their_count(plays, game):
    with pytest.raises(InputError, match="these indices are for the hi-lo"):
        bj.edge_by_count(game, "zen", plays)
    with pytest.raises(InputError, match="needs a count"):
        game.ev(plays)


def test_progress_runs_to_its_end():
    shares = []
    bj.indices("1D SPL1", penetration=0.04, progress=shares.append)
    assert shares == sorted(set(shares)) and shares[-1] == 1 and len(shares) > 2
    with pytest.raises(bj.InputError, match="progress"):
        bj.indices("1D SPL1", penetration=0.04, progress=True)


def rows_of(ran):
    assert ran.status == 0, ran.stderr
    return list(csv.DictReader(io.StringIO(ran.stdout)))


@pytest.mark.parametrize("file", ["plays.csv", "plays.json"])
def test_saved_indices_are_simulated_and_priced(cli, file):
    shown = rows_of(cli("count", "indices", *SHALLOW, "--top", 5, "--save", file, "--format=csv"))
    saved = bj.IndexChart.read(file)
    assert [int(row["index"]) for row in shown] == [each.index for each in saved.indices]
    assert len(shown) == 5

    table = ("--rules", "1D S17 SPL0", "--cut-card", 26, "--rounds", 1e4, "--seed", 1)
    ran = cli("simulate", *table, "--strategy", file, "--ramp", RAMP, "--format=json")
    figures = {r["figure"]: r["value"] for r in json.loads(ran.stdout)["results"][0]["records"]}
    assert figures["ev"] == bj.simulate("1D S17 SPL0", 10**4, saved, 1, cut_card=26, ramp=RAMP).ev

    ran = cli("count", "bets", *SHALLOW, "--strategy", file, "--ramp", RAMP, "--format=csv")
    edge = bj.edge_by_count("1D S17 SPL0", strategy=saved, penetration=0.1)
    assert float(rows_of(ran)[0]["win_rate"]) == edge.ramp(RAMP).win_rate


@pytest.mark.parametrize(
    ("command", "column"), [(["edge"], "variance"), (["decision", "hard 16", "T"], "ev_stand")]
)
def test_commands_that_plot(cli, tmp_path, command, column):
    rows = rows_of(cli("count", *command, *SHALLOW, "--plot", "out.svg", "--format=csv"))
    assert {"count", "frequency", column} <= rows[0].keys()
    assert "<svg" in (tmp_path / "out.svg").read_text(encoding="utf-8")


def test_at_count_on_the_command_line(cli):
    rows = rows_of(cli("dealer", 6, "--rules", "2D", "--at-count", "zen", -4, 60, "--format=csv"))
    odds = bj.Game("2D", bj.Shoe.decks(2).at_count("zen", running=-4, remaining=60)).dealer(6)
    assert str(odds[17]) in rows[0].values()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["count", "indices", "--penetration", 75], "penetration"),
        (["count", "indices", "--system", "A-T: 1 1 -1"], "10 tags"),
        (["count", "indices", "--deck-step", 2], "decks are estimated"),
        (["count", "indices", "--top=-1"], "number of indices"),
        (["count", "indices", "--save", "plays.txt"], ".csv or .json"),
        (["count", "decision", "hard 3", "T"], "no row"),
        (["count", "bets"], "either --ramp"),
        (["count", "bets", "--ramp", "1 2 4"], "cannot read the ramp"),
        (["count", "bets", "--spread", 0], "the spread"),
        (["count", "bets", "--spread", 8, "--bankroll", 0], "the bankroll"),
        (["count", "removal", "T6"], "both the hand and the up-card"),
        (["count", "systems", "--rules", "INF"], "infinite deck"),
        (["edge", "--at-count", "hi-lo", 200, 100], "check the running count"),
    ],
)
def test_commands_refuse_bad_input_before_any_work(cli, monkeypatch, arguments, message):
    monkeypatch.delattr("bjmath.analysis.counting.depths.Depths.rounds")
    status, stdout, stderr = cli(*arguments)
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert message in stderr
