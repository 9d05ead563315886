"""The exported action values, against Gymnasium itself."""

import csv
import math
from itertools import product

import gymnasium
import numpy as np
import pytest

import bjmath as bj
from bjmath.model.cards import hand_total

SETTINGS = {
    "gymnasium": {},
    "gymnasium PBJ21": {"sab": False, "natural": False},
    "gymnasium PBJ21 3:2": {"sab": False, "natural": True},
}
CHANCE = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}


def optimal_return(values):
    expected = 0.0
    for first, second, up in product(CHANCE, repeat=3):
        total, soft = hand_total((first, second))
        value = values.naturals[up] if total == 21 else max(values[total, up, soft])
        expected += CHANCE[first] * CHANCE[second] * CHANCE[up] * value
    return expected


@pytest.mark.parametrize("rules", SETTINGS)
def test_the_policy_earns_its_value_in_gymnasium(rules):
    values, env = bj.action_values(rules), gymnasium.make("Blackjack-v1", **SETTINGS[rules])
    env.reset(seed=1)
    returns, on_naturals, expected_on_naturals = [], [], []
    for _ in range(20_000):
        (observation, _), over = env.reset(), False
        total, up, _ = observation
        while not over:
            observation, reward, over, _, _ = env.step(values.policy(observation))
        returns.append(reward)
        if total == 21:
            on_naturals.append(reward)
            expected_on_naturals.append(values.naturals[up])
    # The settings differ only on naturals, by too little for the overall mean to tell.
    for errors in (
        np.subtract(returns, optimal_return(values)),
        np.subtract(on_naturals, expected_on_naturals),
    ):
        assert abs(errors.mean()) < 4 * errors.std() / len(errors) ** 0.5


@pytest.mark.parametrize(
    ("rules", "known"), [("gymnasium PBJ21", -0.04655598), ("gymnasium PBJ21 3:2", -0.02572918)]
)
def test_the_values_add_up_to_the_optimal_return(rules, known):
    assert optimal_return(bj.action_values(rules)) == pytest.approx(known, abs=5e-9)


def test_every_hit_satisfies_the_bellman_equation():
    values = bj.action_values()
    assert len(values) == 280
    for (total, up, usable), (_, hit) in values.items():
        cards = (1, total - 11) if usable else (total,)
        after = [(hand_total((*cards, card)), chance) for card, chance in CHANCE.items()]
        backed_up = sum(p * (max(values[t, up, s]) if t <= 21 else -1) for (t, s), p in after)
        assert hit == pytest.approx(backed_up, abs=1e-12)


def test_soft_21_is_the_drawn_one():
    values = bj.action_values()
    assert values[21, 10, 1].stick == pytest.approx(values[21, 10, 0].stick)
    assert values.naturals[10] == pytest.approx(12 / 13)


def test_a_forbidden_hit_is_never_chosen():
    values = bj.action_values("spectrum INF")
    assert values[21, 5, 0][1] == -math.inf
    assert values.policy(np.array([21, 5, 0])) == 0


@pytest.mark.parametrize("observation", [(22, 5, 0), (11, 5, 1), (15, 11, 0), 15, None])
def test_the_policy_refuses_what_is_no_observation(observation):
    with pytest.raises(bj.InputError, match="not an observation"):
        bj.action_values().policy(observation)


@pytest.mark.parametrize(
    ("change", "reason"),
    [("6D", "finite"), ("CHARLIE5", "Charlie"), *((c, "besides") for c in ("DOA", "SPL1", "ES"))],
)
def test_a_game_that_the_observation_does_not_settle_is_refused(change, reason):
    with pytest.raises(bj.InputError, match=reason):
        bj.action_values(f"gymnasium {change}")


def test_the_command_writes_every_value_in_full(cli):
    rows = csv.DictReader(cli("values", "--format", "csv").stdout.splitlines())
    written = {
        (int(row["sum"]), int(row["up"]), int(row["usable_ace"])): (
            float(row["stick"]),
            float(row["hit"]),
        )
        for row in rows
    }
    assert written == dict(bj.action_values())
