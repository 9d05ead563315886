"""A learner's policy for Gymnasium's Blackjack-v1, checked and read as probabilities of hitting."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from numbers import Real
from typing import Any

import numpy as np

from bjmath.model.errors import InputError, quoted

Observation = tuple[int, int, int]
"""The player's sum, the up-card with 1 for the ace, and 1 if the player has a usable ace."""
GymPolicy = Mapping[Any, Any] | Callable[[Observation], Any] | np.ndarray

GYM_STICK, GYM_HIT = 0, 1
_ROUNDING = 1e-6  # Networks give probabilities in single precision.
_ANSWERS = "0 to stick, 1 to hit, the probability of a hit, or the probabilities [stick, hit]"


def hit_probabilities(
    policy: GymPolicy, observations: Sequence[Observation]
) -> dict[Observation, float]:
    """The probability that the policy hits in each of `observations`."""
    if isinstance(policy, np.ndarray):
        return _from_array(policy, observations)
    if isinstance(policy, Mapping):
        return _from_mapping(policy, observations)
    if callable(policy):
        return _from_function(policy, observations)
    raise InputError(
        "a policy is a dict, an array or a function of the observation (sum, up-card, usable ace), "
        f"not {quoted(policy)}"
    )


def _from_array(
    policy: np.ndarray, observations: Sequence[Observation]
) -> dict[Observation, float]:
    # An array of any other shape has shifted indices, which could only be guessed.
    if policy.shape[1:3] != (11, 2) or len(policy) < 22:
        raise InputError(
            "an array is read as policy[sum, up-card, usable ace], so its shape starts with "
            f"(32, 11, 2), not {policy.shape}: for another layout, give a function"
        )
    return {each: _hit_probability(policy[each], each) for each in observations}


def _from_mapping(
    policy: Mapping[Any, Any], observations: Sequence[Observation]
) -> dict[Observation, float]:
    # Looking a key up in a defaultdict adds it, and the caller's own must not change.
    policy = copy(policy) if isinstance(policy, dict) else policy
    answers, missing = {}, []
    for observation in observations:
        try:
            answers[observation] = policy[observation]
        except KeyError:
            missing.append(observation)
    if missing:
        raise InputError(
            f"the policy lacks {len(missing)} of the {len(observations)} observations (sum, "
            f"up-card from 1 to 10, usable ace), such as {missing[0]}: add them, or give a "
            "function with a default, such as lambda seen: policy.get(seen, 1)"
        )
    return {each: _hit_probability(answer, each) for each, answer in answers.items()}


def _from_function(
    policy: Callable[[Observation], Any], observations: Sequence[Observation]
) -> dict[Observation, float]:
    def ask(observation: Observation) -> float:
        try:
            answer = policy(observation)
        except Exception as error:
            error.add_note(f"The policy was called with one argument, the tuple {observation}.")
            raise
        return _hit_probability(answer, observation)

    found = {observation: ask(observation) for observation in observations}
    # One sample of a random policy would be valued as if it were the policy.
    for observation, first in found.items():
        if abs(ask(observation) - first) > _ROUNDING:
            raise InputError(
                f"the policy gave two different answers for {observation}: if it acts at random, "
                "have it return its probabilities"
            )
    return found


def _hit_probability(answer: Any, observation: Observation) -> float:
    def refusal(cause: str) -> InputError:
        return InputError(f"the policy gives {quoted(answer)} for {observation}: {cause}")

    listed = answer
    if isinstance(answer, Mapping) and answer.keys() <= {GYM_STICK, GYM_HIT}:
        listed = [answer.get(GYM_STICK, 0), answer.get(GYM_HIT, 0)]
    numbers: list[Any] = np.asarray(listed, object).ravel().tolist()
    if len(numbers) not in (1, 2) or not all(isinstance(each, Real | np.bool_) for each in numbers):
        raise refusal(f"give {_ANSWERS}")
    are_probabilities = all(0 <= each <= 1 for each in numbers)
    if len(numbers) == 1:
        if not are_probabilities:
            raise refusal(f"give {_ANSWERS}")
        return float(numbers[0])
    if not are_probabilities or abs((total := sum(map(float, numbers))) - 1) > _ROUNDING:
        raise refusal(
            "probabilities lie between 0 and 1 and add up to 1; if these are action values, give "
            "their argmax"
        )
    return float(numbers[GYM_HIT]) / total
