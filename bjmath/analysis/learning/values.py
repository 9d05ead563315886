"""Exact action values, optimal or of a learner's policy, keyed by Gymnasium's observations.

The environment is Blackjack-v1, which says "stick" for stand and "natural" for blackjack.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from bjmath.analysis.learning.policies import (
    GYM_HIT,
    GYM_STICK,
    GymPolicy,
    Observation,
    hit_probabilities,
)
from bjmath.game import Game, as_game
from bjmath.model.actions import TIE, Action
from bjmath.model.answers import BLACKJACK, HandEVs
from bjmath.model.cards import ACE, TEN, Cards, hand_total
from bjmath.model.errors import InputError, quoted
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules, refuse_known_hole_card

_PIPS = range(ACE, TEN + 1)


class Values(NamedTuple):
    """The value of each action, in the environment's order. A forbidden hit is worth -inf."""

    stick: float
    hit: float


@dataclass(frozen=True, repr=False, eq=False)
class ActionValues(Result, Mapping[Observation, Values]):
    """Q*: each action's expected return, with the best play afterwards.

    A natural and a drawn soft 21 share the observation (21, up, 1). Its entry is the drawn 21's.
    """

    by_observation: Mapping[Observation, Values]
    naturals: Mapping[int, float]
    """The value of sticking on a natural, by up-card."""
    context: Context
    ev: float
    """The expected return of an episode."""

    def policy(self, observation: Iterable[int]) -> int:
        """The action of higher value: 0 to stick, 1 to hit."""
        try:
            stick, hit = self[tuple(observation)]  # type: ignore[index]
        except (KeyError, TypeError):
            raise InputError(
                f"{quoted(observation)} is not an observation in which the player acts: give "
                "(sum up to 21, up-card from 1 to 10, usable ace as 0 or 1)"
            ) from None
        return GYM_HIT if hit > stick + TIE else GYM_STICK

    @property
    def title(self) -> str:
        return "Optimal action values"

    def _rows(self) -> list[Record]:
        natural = _natural(self.context.rules)
        return [
            {
                "sum": total,
                "up": up,
                "usable_ace": usable_ace,
                **values._asdict(),
                **self._play_columns((total, up, usable_ace)),
                "stick_on_natural": self.naturals[up] if (total, usable_ace) == natural else None,
            }
            for (total, up, usable_ace), values in self.items()
        ]

    def _play_columns(self, observation: Observation) -> Record:
        return {"action": self.policy(observation)}

    def _remarks(self) -> list[str]:
        return ["Action 0 is stick and 1 is hit. Up-card 1 is the ace. A 21 is a drawn one."]

    def __getitem__(self, observation: Observation) -> Values:
        return self.by_observation[observation]

    def __iter__(self) -> Iterator[Observation]:
        return iter(self.by_observation)

    def __len__(self) -> int:
        return len(self.by_observation)


@dataclass(frozen=True, repr=False, eq=False)
class PolicyValues(ActionValues):
    """Q of a given policy: each action's expected return, with that policy's play afterwards."""

    hit_probabilities: Mapping[Observation, float]

    @property
    def title(self) -> str:
        return "Action values of the policy"

    def _play_columns(self, observation: Observation) -> Record:
        # No column is called "action", which would be read back as the policy's own.
        hits = self.hit_probabilities[observation]
        return {
            "hit_probability": hits,
            "value": _mixed(self[observation], hits),
            "greedy": self.policy(observation),
        }

    def _remarks(self) -> list[str]:
        return [*super()._remarks(), f"Expected return: {self.ev:+.8f}"]


def action_values(
    game: Game | Rules | str = "gymnasium", policy: GymPolicy | None = None
) -> ActionValues:
    """The exact values of a hit-or-stand game on the infinite deck: optimal, or under `policy`.

    A policy is a dict, an array or a function of the observation. It gives 0 to stick, 1 to hit,
    the probability of a hit, or the probabilities of both.
    """
    game = as_game(game)
    optimal = _optimal_values(game)
    return optimal if policy is None else _policy_values(game, optimal, policy)


def _optimal_values(game: Game) -> ActionValues:
    _require_one_hand_and_one_up_card(game.rules)
    # A finite shoe is refused below, but its rules are still examined so as to name every cause.
    infinite = game if game.shoe.is_infinite else Game(game.rules.changed("INF"))
    plays = {
        (total, up, int(soft)): infinite.hand(cards, up)
        for (soft, total), cards in sorted(_one_hand_of_each_total(game.rules).items())
        for up in _PIPS
    }
    _require_that_observations_suffice(game, plays.values())
    has_naturals = _natural(game.rules) is not None
    naturals = {up: game.hand((ACE, TEN), up).evs[Action.STAND] for up in _PIPS if has_naturals}
    context = next(iter(plays.values())).context
    return ActionValues(
        FrozenMap((observation, _values(play)) for observation, play in plays.items()),
        FrozenMap(naturals),
        replace(context, strategy="optimal"),
        game.ev(),
    )


def _policy_values(game: Game, optimal: ActionValues, policy: GymPolicy) -> PolicyValues:
    """Solve the Bellman equation. Sticking is worth the same under any policy."""
    rules, hands, draws = game.rules, _one_hand_of_each_total(game.rules), _card_chances(game)
    choices = [observation for observation, values in optimal.items() if values.hit > -math.inf]
    hits = dict.fromkeys(optimal, 0.0) | hit_probabilities(policy, choices)

    def state_value(cards: Cards, up: int) -> float:
        seen = _observation(rules, cards, up)
        return _mixed(values_in(seen), hits[seen]) if seen in optimal else -1.0

    @cache
    def values_in(observation: Observation) -> Values:
        (total, up, usable_ace), values = observation, optimal[observation]
        if values.hit == -math.inf:
            return values
        cards = hands[bool(usable_ace), total]
        hit = sum(chance * state_value((*cards, card), up) for card, chance in draws.items())
        return values._replace(hit=hit)

    # The policy's return is the optimal one, less what it gives up from each first observation.
    ev = optimal.ev
    for up in _PIPS:
        has_peeked = game.hand((TEN, TEN), up).after_peek
        peek_ends_round = game.dealer(up, player_total=21)[BLACKJACK] if has_peeked else 0
        for cards in product(_PIPS, repeat=2):
            if (seen := _observation(rules, cards, up)) not in optimal:
                continue  # Under ACE11 two aces are bust.
            best, values = max(optimal[seen]), values_in(seen)
            if seen[0] == 21:
                # Gymnasium lets a policy hit a natural, unless the rules pay it at once.
                best = optimal.naturals[up]
                values = Values(best, values.hit if rules.wins_at_once == "NOWIN" else best)
            chance = draws[up] * draws[cards[0]] * draws[cards[1]] * (1 - peek_ends_round)
            ev -= chance * (best - _mixed(values, hits[seen]))

    table = FrozenMap((observation, values_in(observation)) for observation in optimal)
    context = replace(optimal.context, strategy="the given policy")
    return PolicyValues(table, optimal.naturals, context, ev, FrozenMap(hits))


def _mixed(values: Values, hit_probability: float) -> float:
    """The value of hitting with that probability, which is 0 where a hit is forbidden."""
    if not hit_probability:
        return values.stick
    return (1 - hit_probability) * values.stick + hit_probability * values.hit


def _observation(rules: Rules, cards: Cards, up: int) -> Observation:
    total, soft = hand_total(cards, rules.aces)
    return total, up, int(soft)


def _card_chances(game: Game) -> dict[int, float]:
    counts = game.shoe.counts
    return {card: count / sum(counts) for card, count in zip(_PIPS, counts, strict=True)}


def _values(play: HandEVs) -> Values:
    return Values(play.evs[Action.STAND], play.evs.get(Action.HIT, -math.inf))


def _natural(rules: Rules) -> tuple[int, bool] | None:
    """A natural's total and whether it is soft, or None if an ace and a ten do not make 21."""
    total, soft = hand_total((ACE, TEN), rules.aces)
    return (total, soft) if total == 21 else None


def _one_hand_of_each_total(rules: Rules) -> dict[tuple[bool, int], Cards]:
    """One hand for each (soft, total). On the infinite deck it stands for all the others."""
    hands: dict[tuple[bool, int], Cards] = {}
    for size in (2, 3):
        for cards in combinations_with_replacement(_PIPS, size):
            total, soft = hand_total(cards, rules.aces)
            # A two-card 21 is a natural, which has its own values.
            if total <= (20 if size == 2 else 21):
                hands.setdefault((soft, total), cards)
    return hands


def _require_one_hand_and_one_up_card(rules: Rules) -> None:
    refuse_known_hole_card(rules, "an observation")
    if rules.exposed or rules.switch:
        token, unseen = ("EXPOSED", "dealer's card") if rules.exposed else ("SWITCH", "hand")
        raise InputError(f"an observation has no place for the second {unseen}: drop {token}")


def _require_that_observations_suffice(game: Game, plays: Iterable[HandEVs]) -> None:
    """Refuse a game whose values depend on more than an observation, or that has other actions."""
    actions = {action for play in plays for action in play.evs}
    obstacles = {
        "a finite shoe makes the exact cards matter (use INF)": not game.shoe.is_infinite,
        "Charlie makes the number of cards matter (use NOCHARLIE)": game.rules.charlie is not None,
        "a bonus for a 21 makes the exact cards matter (use NOBONUS)": not all(
            bonus.for_blackjack for bonus in game.rules.bonuses
        ),
        "a pay line makes the number of cards matter (drop its C)": any(
            line.least_cards > 2 for line in game.rules.pay_lines
        ),
        "there are actions besides stick and hit (use ND SPL0 NS)": (
            not actions <= {Action.STAND, Action.HIT}
        ),
    }
    if found := [obstacle for obstacle, present in obstacles.items() if present]:
        raise InputError(
            f"sum, up-card and usable ace do not settle this game's values: {'; '.join(found)}"
        )
