"""A round's variance and distribution, and the bankroll figures that follow from them."""

import csv
import io
import json
import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import strategies as some
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from pytest import approx

import bjmath as bj
from bjmath.analysis.risk.distribution import Outcomes
from bjmath.analysis.risk.matching import matched
from bjmath.analysis.risk.steps import in_steps
from bjmath.engine.resplits.other_hands import SplitHand, Which
from bjmath.engine.shoes.weights import ShoeWeights, SplitClasses
from bjmath.model.result import Context
from bjmath.rational import TooLargeError

STRATEGIES = st.one_of(st.just("composition"), st.just("mimic"), some.charts())
SMALL_SHOE = "A=3 7=3 8=6 9=2 T=12"
RESPLITS = bj.Game("H17 DAS RSA LS", bj.Shoe.parse(SMALL_SHOE))
PAYOUTS = [Fraction(3, 2), Fraction(6, 5), Fraction(7, 3)]


def made_up(chances):
    context = Context(bj.Rules(), bj.Shoe.decks(6), "made up", "nothing")
    return Outcomes({float(net): chances[net] for net in sorted(chances)}, 0.0, {}, context)


def favourable(payout):
    return {-2: 0.05, -1: 0.33, Fraction(-1, 2): 0.04, 0: 0.08, 1: 0.35, payout: 0.05, 2: 0.1}


def one_round_more(holdings, chances):
    later = Counter()
    for held, chance in holdings.items():
        for net, share in chances.items():
            later[held + net] += chance * share
    return later


def agree_with_checker(rules, shoe, strategy):
    game = bj.Game(rules, shoe)
    try:
        exact = bj.RationalGame(rules, shoe, effort=0.1).outcomes(strategy)
    except TooLargeError:
        reject()
    except bj.InputError as error:
        for question in (bj.variance, bj.outcomes):
            with pytest.raises(type(error)):
                question(game, strategy)
        return
    truth = {float(net): float(chance) for net, chance in exact.items()}
    mean = sum(net * chance for net, chance in truth.items())
    variance = sum((net - mean) ** 2 * chance for net, chance in truth.items())
    assert bj.variance(game, strategy) == approx(variance, abs=1e-11)
    odds = bj.outcomes(game, strategy, samples=20_000)
    for net in {*truth, *odds}:
        error = odds.stderr.get(net, min(odds.stderr.values(), default=0))
        assert odds.get(net, 0) == approx(truth.get(net, 0), abs=1e-12 + 6 * error), net


@settings(max_examples=40)
@given(some.rules(switch=False), some.shoes(least=6, most=18, ranks=4), STRATEGIES)
def test_against_rational(rules, shoe, strategy):
    agree_with_checker(rules, shoe, strategy)


@settings(max_examples=25)
@given(
    some.rules(splits=st.sampled_from([1, 2, 3, 4, None]), switch=False, hole_groups=()),
    some.shoes(least=10, most=14, ranks=2),
    st.integers(1, 9),
    some.charts(),
)
def test_splits_against_rational(rules, others, pair, chart):
    agree_with_checker(rules, bj.Shoe(Counter([pair] * 5 + some.cards_of(others))), chart)


@pytest.mark.parametrize("splits", ["SPL3", "SPLINF"])
def test_infinite_deck_is_exact(splits):
    game = bj.Game(f"INF S17 DAS RSA CHARLIE4 {splits}")
    odds = bj.outcomes(game)
    assert odds.exact
    expected = (1, game.ev(), bj.variance(game))
    assert (sum(odds.values()), odds.ev, odds.variance) == approx(expected, abs=1e-11)


@pytest.mark.parametrize("most_hands", [2, 3, 4, 5, 9, math.inf])
@pytest.mark.parametrize(("pairs", "infinite"), [(4, False), (24, False), (4, True)])
def test_the_general_split_factors_match_the_kernel(most_hands, pairs, infinite):
    shoe = ShoeWeights(np.array([pairs] * 9 + [4 * pairs]), infinite)
    classes = np.array([(size, held) for size in range(2, 14) for held in range(1, 3)])
    split = SplitClasses.of_pair(classes, 7), np.full(10, float(most_hands))
    whole, first, later = (shoe.split_class_factors(*split, which) for which in list(Which)[:3])
    assert first + later == approx(whole, rel=1e-11, abs=0)
    for kind, expected in enumerate(whole):
        terms = shoe.split_terms(7, most_hands, SplitHand(kind))
        assert shoe.other_hands_factors(split[0], {7: [terms]})[0] == approx(
            expected, rel=1e-11, abs=0
        )


def test_farmers_distribution():
    """Computed with Eric Farmer's blackjack analyzer 7.6."""
    expected = {
        -4: 0.00020233644051172132,
        -3: 0.001590449997890655,
        -2: 0.04528524071276609,
        -1: 0.40106619622462186,
        -0.5: 0.044598762581955866,
        0: 0.08091355048329453,
        1: 0.31286470840263575,
        1.5: 0.0464924431310986,
        2: 0.06447803957515767,
        3: 0.002070522862109501,
        4: 0.00043774958795772973,
    }
    odds = bj.outcomes("1D H17 DAS SPL1 LS")
    assert odds.exact
    assert dict(odds) == approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("rules", "published"), [("6D S17 DAS LS RSA", 1.303), ("6D H17 DAS", 1.346)]
)
def test_shacklefords_variances(rules, published):
    """From wizardofodds.com/games/blackjack/appendix/4/, simulated and so not off the top."""
    assert bj.variance(rules, "basic") == approx(published, abs=0.003)


def test_an_estimate_has_the_exact_moments():
    odds = bj.outcomes(RESPLITS, samples=10**5)
    assert not odds.exact and "estimated" in str(odds)
    expected = (1, RESPLITS.ev(), 1.3642705688382506)
    assert (sum(odds.values()), odds.ev, odds.variance) == approx(expected, abs=1e-12)
    assert odds == bj.outcomes(RESPLITS, samples=10**5)
    assert odds != bj.outcomes(RESPLITS, samples=10**5, seed=1)


def test_a_thin_sample_gives_up_moments_rather_than_go_negative():
    nets, chances = np.array([-1.0, 0, 1]), np.array([0.3, 0.4, 0.3])
    fitted, _ = matched(nets, chances, np.full(3, 0.1), [1, 0.1, 1.5])
    assert fitted == approx([0.25, 0.4, 0.35])


@pytest.mark.parametrize(
    ("ask", "name"),
    [
        (lambda odds: odds.after(5), "ahead"),
        (lambda odds: odds.goal(3, 10), "chance_of_goal"),
        (lambda odds: odds.risk_of_ruin(3), "risk_of_ruin"),
    ],
)
def test_derived_errors_are_honest(ask, name, samples_and_truth):
    samples, truth = samples_and_truth
    found, expected = [ask(odds) for odds in samples], ask(truth).values[name]
    scores = [(each.values[name] - expected) / each.stderr[name] for each in found]
    assert 0.4 < math.sqrt(np.mean(np.square(scores))) < 2
    assert "Estimated" in str(found[0]) and "Estimated" not in str(ask(truth))


def test_kelly_allows_for_a_loss_too_rare_to_sample(samples_and_truth):
    (odds, *_), truth = samples_and_truth
    kelly = odds.kelly()
    assert min(odds) > min(truth)
    assert kelly.safe_fraction <= truth.kelly().fraction < kelly.fraction
    assert kelly.fraction - truth.kelly().fraction < kelly.stderr["kelly_fraction"]
    assert "rarer" in str(kelly)


@pytest.fixture(scope="module")
def samples_and_truth():
    exact = bj.RationalGame(RESPLITS.rules, RESPLITS.shoe).outcomes()
    truth = made_up({float(net): float(chance) for net, chance in exact.items()})
    return [bj.outcomes(RESPLITS, samples=10**5, seed=seed) for seed in range(12)], truth


@pytest.mark.parametrize("payout", PAYOUTS)
@pytest.mark.parametrize("rounds", [1, 2, 9])
def test_after_against_brute_force(payout, rounds):
    holdings = {0: 1.0}
    for _ in range(rounds):
        holdings = one_round_more(holdings, favourable(payout))
    session = made_up(favourable(payout)).after(rounds)
    expected = {float(net): chance for net, chance in holdings.items()}
    assert dict(session.probabilities) == approx(expected, abs=1e-14)
    ahead = sum(chance for net, chance in holdings.items() if net > 0)
    sides = (ahead, holdings[0], 1 - ahead - holdings[0])
    assert (session.ahead, session.level, session.behind) == approx(sides)
    median = session.quantile(0.5)
    below = sum(chance for net, chance in expected.items() if net < median)
    assert below < 0.5 <= below + expected[median] + 1e-12


@given(st.integers(1, 10**6), st.integers(1, 10**6))
def test_steps_recover_the_payout_from_its_float(win, stake):
    payout = Fraction(win, stake)
    step, moves = in_steps([-1.0, 0.0, float(payout)])
    assert [step * int(move) for move in moves] == [-1, 0, payout]


@pytest.mark.parametrize("payout", ["1.000001", "1.23456789012", "1000001/1000003", "1e-9"])
def test_a_payout_that_is_too_fine_is_named(payout):
    with pytest.raises(bj.InputError, match=f"a payout of {Fraction(payout)} is too fine"):
        in_steps([-1.0, float(Fraction(payout)), 2.0])


def test_a_long_session_is_binomial():
    from scipy.stats import binom

    rounds = 10**6
    session = made_up({-1: 0.501, 1: 0.499}).after(rounds)
    wins = binom(rounds, 0.499)
    assert session.ahead == approx(wins.sf(rounds // 2), abs=1e-9)
    assert session.values["quantile_5%"] == 2 * wins.ppf(0.05) - rounds


@pytest.mark.parametrize("payout", PAYOUTS)
@pytest.mark.parametrize(("bankroll", "goal"), [("1", "1.1"), ("2.2", "4"), ("3", "4.75")])
def test_goal_against_brute_force(payout, bankroll, goal):
    playing, reached, rounds, target = {Fraction(bankroll): 1.0}, 0, 0, Fraction(goal)
    while sum(playing.values()) > 1e-11:
        rounds += sum(playing.values())
        later = one_round_more(playing, favourable(payout))
        reached += sum(chance for held, chance in later.items() if held >= target)
        playing = {held: chance for held, chance in later.items() if 1 <= held < target}
    found = made_up(favourable(payout)).goal(float(bankroll), float(goal))
    assert (found.chance, found.expected_rounds) == approx((reached, rounds), abs=1e-9)


def test_spectrum_from_three_to_ten():
    assert bj.outcomes("spectrum").goal(3, 10).chance == approx(0.0980893, abs=5e-8)


@pytest.mark.parametrize("payout", PAYOUTS)
@pytest.mark.parametrize("bankroll", [1, 2.5, 40])
def test_ruin_is_missing_a_distant_goal(payout, bankroll):
    odds = made_up(favourable(payout))
    missed = 1 - odds.goal(bankroll, 300).chance
    assert odds.risk_of_ruin(bankroll).chance == approx(missed, rel=1e-7)


@pytest.mark.parametrize(("win", "bankroll"), [(0.6, 1), (0.6, 900), (0.50001, 5000)])
def test_even_money_has_closed_forms(win, bankroll):
    odds = made_up({-1: 1 - win, 1: win})
    ruin = ((1 - win) / win) ** bankroll
    assert odds.risk_of_ruin(bankroll).chance == approx(ruin, rel=1e-7, abs=0)
    assert odds.kelly().fraction == approx(2 * win - 1)


def test_kelly_against_a_search():
    chances = favourable(1.5)
    bets = np.linspace(0, 0.49, 49_001)
    growth = sum(chance * np.log1p(bets * float(net)) for net, chance in chances.items())
    kelly = made_up(chances).kelly()
    assert kelly.fraction == approx(bets[growth.argmax()], abs=1e-5)
    assert kelly.growth == approx(growth.max())


@pytest.mark.parametrize(
    ("chances", "ruin", "kelly", "goal"),
    [
        ({-1: 0.5, 1: 0.5}, 1, 0, (0.3, 21)),
        ({-1: 1.0}, 1, 0, (0, 3)),
        ({0: 0.5, 1: 0.5}, 0, 1, (1, 14)),
        ({0: 1.0}, 0, 0, (0, math.inf)),
    ],
)
def test_games_with_no_edge_or_no_loss(chances, ruin, kelly, goal):
    odds = made_up(chances)
    assert (odds.risk_of_ruin(3).chance, odds.kelly().fraction) == (ruin, kelly)
    assert tuple(odds.goal(3, 10).values.values()) == approx(goal)
    assert sum(odds.after(3).probabilities.values()) == approx(1)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda odds: odds.after(0), "number of rounds"),
        (lambda odds: odds.after(2.5), "number of rounds"),
        (lambda odds: odds.after(10**9), "number of rounds"),
        (lambda odds: odds.after(3).quantile(95), "share"),
        (lambda odds: odds.goal(0.5, 3), "at least 1"),
        (lambda odds: odds.goal(5, 5), "above 5"),
        (lambda odds: odds.goal(5, None), "the goal"),
        (lambda odds: odds.goal(5, 10**11), "nearer goal"),
        (lambda odds: odds.risk_of_ruin(math.nan), "bankroll"),
        (lambda odds: odds.risk_of_ruin("9"), "bankroll"),
        (lambda odds: replace(odds, probabilities={-1: 0.5, 1.0000001: 0.5}).after(2), "too fine"),
    ],
)
def test_bad_input(ask, cause):
    with pytest.raises(bj.InputError, match=cause):
        ask(made_up(favourable(1.5)))


def test_command(cli, tmp_path):
    asked = ("risk", "--rules", "spectrum", "--rounds", 50, "--bankroll", 3, "--goal", 10)
    table = cli(*asked, "--plot", "session.svg").stdout
    assert all(text in table for text in ("0.098089", "on credit", "after 50 rounds", "no edge"))
    assert "Net win after 50 rounds" in (tmp_path / "session.svg").read_text()
    rows = csv.DictReader(io.StringIO(cli(*asked, "--format", "csv").stdout))
    values = {row["figure"]: float(row["value"]) for row in rows}
    assert values["variance"] == approx(bj.variance("spectrum"))
    assert values["ahead"] == bj.outcomes("spectrum").after(50).ahead
    assert len(json.loads(cli(*asked, "--format", "json").stdout)["results"]) == 6


def test_command_draws_one_round(cli, tmp_path):
    assert cli("risk", "--rules", "spectrum", "--plot", "round.svg").status == 0
    assert "Loss: 49.33%" in (tmp_path / "round.svg").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        "--goal 9",
        "--bankroll 0",
        "--bankroll 9 --goal 2",
        "--rounds 0",
        "--plot a.txt",
        "--seed -1",
    ],
)
def test_command_refuses(cli, arguments):
    status, stdout, stderr = cli("risk", *arguments.split())
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
