"""The words in which the player's rules are written: situations, net wins and moves.

graph/states.py explains how they become the graph of hand states.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.rules.showdown import Showdown
from bjmath.engine.rules.table import Terms
from bjmath.model.actions import Action
from bjmath.model.decks import Suits
from bjmath.model.rules import Rules


class Origin(Enum):
    """Where a hand's first card came from."""

    UNSPLIT = auto()
    SPLIT = auto()
    SPLIT_ACES = auto()


class Situation(NamedTuple):
    """All that matters about a hand besides its cards. Money is in initial bets."""

    origin: Origin = Origin.UNSPLIT
    bet: int = 1
    """The player's own money on the hand."""
    free_bet: int = 0
    """Money that is paid if the hand wins, and costs nothing if it loses."""
    began_free: bool = False
    """Whether a split gave the hand a free bet."""
    doubles: int = 0
    blackjack: bool = False
    """Whether the hand was dealt as a blackjack, which the same two cards after a split are not."""


class Setting(NamedTuple):
    """All that the actions and their pays are worked out from."""

    rules: Rules
    suits: Suits
    terms: tuple[Terms, ...]
    """terms[up]"""
    showdown: Showdown


class Nets(NamedTuple):
    """A hand's net win for each verdict of the showdown. An array gives one for each up-card."""

    won: float
    pushed: float
    natural: float | np.ndarray
    lost: float
    others: tuple[float, ...] = ()
    """For the game's other verdicts. Where none are given, they are as `lost`."""

    @classmethod
    def settled(cls, net: float, natural: float | np.ndarray) -> "Nets":
        """The nets of a hand that does not depend on the dealer's draws."""
        return cls(net, net, natural, net)


class Move(NamedTuple):
    """An action that some hands may take. A later move replaces an earlier one of that action."""

    action: Action
    hands: np.ndarray
    """hands[hand] says whether the hand may take it."""
    nets: Nets
    """The net win once the action is taken; after a draw, the net win if the hand busts."""
    draws_into: Situation | None = None
    """The situation after the card that the action draws, if it draws one."""
    ups: np.ndarray = np.ones(N_UPS, bool)
    """ups[up] says whether it is offered against that up-card."""
    by_suits: tuple[tuple[float, Nets], ...] = ()
    """Where suits change the pay, each probability with its nets. Their mean replaces `nets`."""
