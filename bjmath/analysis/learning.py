"""Exact action values for reinforcement learning, keyed by Gymnasium's observations.

The environment is Blackjack-v1, which says "stick" for stand and "natural" for blackjack.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

from bjmath.game import Game, as_game
from bjmath.model.actions import TIE, Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import ACE, TEN, Cards, hand_total
from bjmath.model.errors import InputError, quoted
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules

Observation = tuple[int, int, int]
"""The player's sum, the up-card with 1 for the ace, and 1 if the player has a usable ace."""

GYM_STICK, GYM_HIT = 0, 1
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

    def policy(self, observation: Iterable[int]) -> int:
        """The best action: 0 to stick, 1 to hit."""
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
                "action": self.policy((total, up, usable_ace)),
                "stick_on_natural": self.naturals[up] if (total, usable_ace) == natural else None,
            }
            for (total, up, usable_ace), values in self.items()
        ]

    def _remarks(self) -> list[str]:
        return ["Action 0 is stick and 1 is hit. Up-card 1 is the ace. A 21 is a drawn one."]

    def __getitem__(self, observation: Observation) -> Values:
        return self.by_observation[observation]

    def __iter__(self) -> Iterator[Observation]:
        return iter(self.by_observation)

    def __len__(self) -> int:
        return len(self.by_observation)


def action_values(game: Game | Rules | str = "gymnasium") -> ActionValues:
    """The exact optimal values of a hit-or-stand game on the infinite deck."""
    game = as_game(game)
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
    )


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
        "there are actions besides stick and hit (use ND SPL0 NS)": (
            not actions <= {Action.STAND, Action.HIT}
        ),
    }
    if found := [obstacle for obstacle, present in obstacles.items() if present]:
        raise InputError(
            f"sum, up-card and usable ace do not settle this game's values: {'; '.join(found)}"
        )
