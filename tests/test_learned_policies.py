"""The values of a learner's own policy, and auditing a table of Gymnasium's actions."""

import csv
import pickle
import random
from collections import defaultdict
from functools import cache
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import blackjack

import bjmath as bj

OBSERVATIONS = list(bj.action_values())
OTHER_GAMES = [
    "spectrum INF",
    "simple21 INF",
    "gymnasium ACE1",
    "INF H17 ND SPL0 SPANISH",
    "INF ND SPL0 OBO PUSH22",
]


def below_17(seen):
    return int(seen[0] < 17)


def solved_from_gymnasiums_rules(hit_probability, sab, natural):
    """(Q of a hand, the expected return), by dealing hands with the environment's own functions."""

    def drawing(hand):
        return [tuple(sorted((*hand, card))) for card in blackjack.deck]

    @cache
    def dealer_ends(hand):
        if blackjack.sum_hand(hand) >= 17:
            return {(blackjack.score(hand), blackjack.is_natural(hand)): 1.0}
        ends = defaultdict(float)
        for after in drawing(hand):
            for end, chance in dealer_ends(after).items():
                ends[end] += chance / 13
        return ends

    def reward(hand, dealer_score, dealer_natural):
        won = blackjack.cmp(blackjack.score(hand), dealer_score)
        if blackjack.is_natural(hand) and sab and not dealer_natural:
            return 1
        return 1.5 if blackjack.is_natural(hand) and natural and not sab and won == 1 else won

    def q(hand, up):
        stick = sum(p * reward(hand, *end) for end, p in dealer_ends((up,)).items())
        # A zero card keeps the sum and the aces, but shows that the hand is no natural.
        shortened = ((0, 1, sum(h) - 1) if 1 in h else (0, 0, sum(h)) for h in drawing(hand))
        return stick, sum(value(after, up) for after in shortened) / 13

    @cache
    def value(hand, up):
        if blackjack.is_bust(hand):
            return -1
        hits = hit_probability[blackjack.sum_hand(hand), up, blackjack.usable_ace(hand)]
        return np.dot((1 - hits, hits), q(hand, up))

    deals = product(blackjack.deck, repeat=3)
    return q, np.mean([value((first, second), up) for first, second, up in deals])


@pytest.mark.parametrize(
    ("rules", "sab", "natural"),
    [
        ("gymnasium", True, False),
        ("gymnasium PBJ21", False, False),
        ("gymnasium PBJ21 3:2", False, True),
    ],
)
def test_a_random_policy_against_gymnasiums_own_rules(rules, sab, natural):
    chosen = random.Random(1)
    policy = {seen: chosen.choice([0, 1, chosen.random()]) for seen in OBSERVATIONS}
    found = bj.action_values(rules, policy)
    q, ev = solved_from_gymnasiums_rules(policy, sab, natural)
    assert found.ev == pytest.approx(ev, abs=1e-12)
    for (total, up, usable), values in found.items():
        hand = (0, 1, total - 11) if usable else (0, 0, total)
        assert values == pytest.approx(q(hand, up), abs=1e-12)


def test_a_coin_toss_earns_its_value_in_gymnasium():
    env, coin, returns = gymnasium.make("Blackjack-v1"), random.Random(1), []
    env.reset(seed=1)
    for _ in range(5_000):
        env.reset()
        over = False
        while not over:
            _, reward, over, _, _ = env.step(coin.randrange(2))
        returns.append(reward)
    error = np.mean(returns) - bj.action_values(policy=lambda _: 0.5).ev
    assert abs(error) < 4 * np.std(returns) / len(returns) ** 0.5


@pytest.mark.parametrize("rules", OTHER_GAMES)
def test_a_policy_is_worth_what_its_chart_is_in_other_games(rules):
    chart = bj.Chart.from_function(lambda total, *_: "hit" if total < 17 else "stand")
    assert bj.action_values(rules, below_17).ev == pytest.approx(
        bj.Game(rules).ev(chart), abs=1e-12
    )


def test_the_optimal_policy_has_the_optimal_values():
    optimal = bj.action_values()
    again = pickle.loads(pickle.dumps(bj.action_values(policy=optimal.policy)))
    assert np.array(list(again.values())) == pytest.approx(np.array(list(optimal.values())))
    assert (again.ev, optimal.ev) == pytest.approx((-0.04311311,) * 2, abs=5e-9)


def test_the_table_has_the_policys_own_play_beside_the_greedy_one():
    values = bj.action_values(policy=lambda _: 0.25)
    row = next(row for row in values.to_records() if row["sum"] == 5)
    assert (row["hit_probability"], row["greedy"]) == (0.25, 1)
    assert row["value"] == pytest.approx(0.75 * row["stick"] + 0.25 * row["hit"])
    assert f"{values.ev:.8f}" in str(values)


@pytest.mark.parametrize(
    "policy",
    [
        {(total, up, bool(ace)): total < 17 for total, up, ace in OBSERVATIONS},
        {(np.int64(t), np.int8(u), np.bool_(a)): np.int64(t < 17) for t, u, a in OBSERVATIONS},
        {seen: {below_17(seen): 1.0} for seen in OBSERVATIONS},
        np.indices((32, 11, 2))[0] < 17,
        np.eye(2)[1 * (np.indices((22, 11, 2))[0] < 17)],
        lambda seen: np.array(below_17(seen)),
        lambda seen: np.array([below_17(seen)]),
        lambda seen: np.eye(2, dtype=np.float32)[[below_17(seen)]],
        lambda seen: (np.bool_(seen[0] >= 17), np.bool_(seen[0] < 17)),
    ],
)
def test_every_form_of_a_policy_is_read_alike(policy):
    assert bj.action_values(policy=policy).ev == bj.action_values(policy=below_17).ev


def test_probabilities_in_single_precision():
    found = bj.action_values(policy=lambda _: np.array([0.9, 0.1], np.float32))
    assert found.ev == pytest.approx(bj.action_values(policy=lambda _: 0.1).ev, abs=1e-7)


def test_a_defaultdict_plays_its_default_and_is_left_as_it_was():
    policy = defaultdict(int, {seen: 1 for seen in OBSERVATIONS if below_17(seen)})
    before = dict(policy)
    assert bj.action_values(policy=policy).ev == bj.action_values(policy=below_17).ev
    assert policy == before


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({seen: 0 for seen in OBSERVATIONS if seen[0] > 11}, r"lacks 80 of .* \(4, 1, 0\)"),
        (np.zeros((10, 10, 2)), "shape"),
        (np.zeros((32, 11, 2, 2)), "add up to 1"),
        ("basic", "a policy is a dict"),
        (lambda _, coin=random.Random(1): coin.randrange(2), "two different answers"),  # noqa: B008
        *((lambda _, bad=bad: bad, "0 to stick") for bad in (2, -1, np.nan, "1", None, [], 1j)),
        (lambda _: (np.array([1]), None), "0 to stick"),
        (lambda _: [0.2, 0.3, 0.5], "0 to stick"),
        *((lambda _, bad=bad: bad, "argmax") for bad in ([0.5, 0.6], [-0.5, 1.5], [np.nan, 1])),
    ],
)
def test_a_bad_policy_is_refused(policy, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.action_values(policy=policy)


def test_an_error_in_the_policy_says_how_it_was_called():
    with pytest.raises(TypeError, match=r"one argument, the tuple \(4, 1, 0\)"):
        bj.action_values(policy=lambda total, up, usable_ace: 0)


@pytest.mark.parametrize("name", ["q.csv", "q.json"])
@pytest.mark.parametrize("rules", ["gymnasium", *OTHER_GAMES[:3]])
def test_audit_reads_the_table_that_values_writes(cli, rules, name):
    cli("values", "--rules", rules, "--output", name)
    ran = cli("audit", name, "--rules", rules)
    assert "Wrong cells: 0" in ran.stdout
    assert "0 is read as stick" in ran.stderr
    game = bj.Game(rules)
    assert game.ev(bj.Chart.read(name)) == pytest.approx(game.ev(), abs=1e-12)


def table_of(path, policy):
    with path.open("w", newline="") as file:
        rows = [(*seen, action) for seen, action in policy.items()]
        csv.writer(file).writerows([("sum", "up", "usable_ace", "action"), *rows])
    return path


def test_a_learners_table_is_audited_at_its_own_value(tmp_path):
    coin = random.Random(1)
    policy = {seen: coin.randrange(2) * (seen[::2] != (21, 1)) for seen in OBSERVATIONS}
    audit = bj.audit("gymnasium", bj.Chart.read(table_of(tmp_path / "q.csv", policy)))
    assert audit.ev == pytest.approx(bj.action_values(policy=policy).ev, abs=1e-12)


def test_a_table_that_hits_naturals_gets_a_note(tmp_path):
    chart = bj.Chart.read(table_of(tmp_path / "q.csv", dict.fromkeys(OBSERVATIONS, 1)))
    assert any("stands on a natural" in note for note in chart.notes)


@pytest.mark.parametrize("action", [2, 0.5, ""])
def test_a_table_with_another_action_is_refused(tmp_path, action):
    policy = dict.fromkeys(OBSERVATIONS, 0) | {(4, 2, 0): action}
    with pytest.raises(bj.InputError, match="line 3: the action must be 0 to stick or 1 to hit"):
        bj.Chart.read(table_of(tmp_path / "q.csv", policy))


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (dict.fromkeys(OBSERVATIONS[:-1], 0), "no action for soft 21 against T"),
        ({(total, up - 1, ace): 0 for total, up, ace in OBSERVATIONS}, "not an observation"),
        (dict.fromkeys(OBSERVATIONS, 0) | {(4, 11, 0): 1}, "another action"),
    ],
)
def test_a_table_with_wrong_observations_is_refused(tmp_path, policy, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.Chart.read(table_of(tmp_path / "q.csv", policy))
