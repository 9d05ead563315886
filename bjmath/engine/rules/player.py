"""The player's side of the rules: which actions a hand may take, and what each one pays.

`moves` lists the actions in one situation, for all hands at once. A new rule for the player is a
change to one of the functions that it calls, and perhaps a new field of `Situation`. graph.py
explains situations, net wins and results.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from bjmath.engine.hands import ACE_INDEX, COUNTS, N_RANKS, SIZES
from bjmath.engine.rules.dealer import is_natural
from bjmath.engine.rules.totals import totals_of
from bjmath.engine.up_cards import N_UPS
from bjmath.model.actions import Action
from bjmath.model.rules import Rules


class Origin(Enum):
    """Where a hand's first card came from."""

    UNSPLIT = auto()
    SPLIT = auto()
    SPLIT_ACES = auto()


class Situation(NamedTuple):
    """All that matters about a hand besides its cards."""

    origin: Origin = Origin.UNSPLIT
    bet: int = 1
    """In initial bets."""
    doubled: bool = False
    blackjack: bool = False
    """Whether the hand was dealt as a blackjack, which the same two cards after a split are not."""


class Nets(NamedTuple):
    """A hand's net win for each result of the showdown. An array gives one for each up-card."""

    won: float
    pushed: float
    natural: float | np.ndarray
    lost: float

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


def moves(rules: Rules, situation: Situation) -> Iterator[Move]:
    """Every action that is legal in `situation`."""
    total, _ = totals_of(rules.aces, COUNTS)
    yield from _stands(rules, situation, total)
    if not (situation.doubled or situation.blackjack):
        has_choice = _has_choice(rules, total)
        yield _hit(rules, situation, has_choice)
        yield _double(rules, situation, has_choice, total)
        if situation.origin is Origin.UNSPLIT:
            yield _split(rules, has_choice)
            yield from _surrenders(rules, has_choice)


def nets_if_bust(rules: Rules, situation: Situation) -> Nets:
    """What a hand in this situation loses if it busts."""
    return Nets.settled(-situation.bet, _net_against_blackjack(rules, situation))


def dealt_situations(rules: Rules) -> dict[Situation, np.ndarray]:
    """The situations of unsplit hands, each with its hands[hand]. A later one takes precedence."""
    total, _ = totals_of(rules.aces, COUNTS)
    return {Situation(): SIZES >= 0, Situation(blackjack=True): is_natural(total, SIZES)}


def situation_after_split(pair: int) -> Situation:
    """The situation of each hand that comes of splitting a pair of that rank."""
    return Situation(Origin.SPLIT_ACES if pair == ACE_INDEX else Origin.SPLIT)


def judged_as(situation: Situation) -> Situation:
    """A split hand chooses as the same cards would unsplit, among the actions still legal."""
    return situation._replace(origin=Origin.UNSPLIT)


def most_hands(rules: Rules) -> np.ndarray:
    """For each rank, the most hands that splitting and resplitting a pair of it can make."""
    limits = np.full(N_RANKS, np.inf if rules.splits is None else rules.splits + 1.0)
    if not rules.resplit_aces:
        limits[ACE_INDEX] = min(limits[ACE_INDEX], 2)
    return limits


def _net_against_blackjack(rules: Rules, situation: Situation) -> float:
    """What a dealer's blackjack takes from an ordinary hand."""
    if rules.hole_card == "ENHC":
        return -situation.bet
    # It takes only the original bet, and in a split that loss stays with the pair: see `_split`.
    return -1 if situation.origin is Origin.UNSPLIT else 0


def _has_choice(rules: Rules, total: np.ndarray) -> np.ndarray:
    """The hands that are not forced to stand."""
    stands_on_21 = rules.must_stand_on_21 or rules.wins_at_once == "WIN21"
    has_choice = (SIZES >= 2) & (total <= (20 if stands_on_21 else 21))
    return has_choice & ~_is_charlie(rules)


def _is_charlie(rules: Rules) -> np.ndarray:
    return (rules.charlie or np.inf) <= SIZES


def _stands(rules: Rules, situation: Situation, total: np.ndarray) -> Iterator[Move]:
    def stand(hands: np.ndarray, nets: Nets) -> Move:
        return Move(Action.STAND, hands & (SIZES >= 2), nets)

    bet, beaten = situation.bet, _net_against_blackjack(rules, situation)
    win = float(rules.blackjack_pays) if situation.blackjack else bet
    tie = {"TIEPUSH": 0, "TIELOSE": -bet, "TIEWIN": win}[rules.ties]
    natural_is_plain_21 = rules.dealer_blackjack == "DBJ21"

    yield stand(total <= 21, Nets(win, 0, beaten, -bet))
    if natural_is_plain_21:
        # A dealer who must get ahead of 21 draws to a two-card 21 until it busts.
        yield stand(total == 21, Nets(win, 0, win if rules.dealer == "AHEAD" else tie, -bet))
    yield stand(_is_charlie(rules), Nets.settled(win, win if natural_is_plain_21 else beaten))
    if rules.wins_at_once == "WIN21":
        yield stand(total == 21, Nets.settled(win, beaten if rules.hole_card == "PEEK" else win))
    if situation.blackjack and rules.wins_at_once != "NOWIN":
        yield stand(total == 21, Nets.settled(win, win))
    elif situation.blackjack and rules.player_blackjack == "PBJ":
        yield stand(total == 21, Nets.settled(win, tie))
    # Where an ace always counts 11, a hand can be bust with no more than 21 pips.
    yield stand(total > 21, nets_if_bust(rules, situation))


def _hit(rules: Rules, situation: Situation, has_choice: np.ndarray) -> Move:
    allowed = rules.hit_split_aces or situation.origin is not Origin.SPLIT_ACES
    return Move(Action.HIT, has_choice & allowed, nets_if_bust(rules, situation), situation)


def _double(rules: Rules, situation: Situation, has_choice: np.ndarray, total: np.ndarray) -> Move:
    """One card at twice the bet."""
    allowed = {
        Origin.UNSPLIT: True,
        Origin.SPLIT: rules.double_after_split,
        Origin.SPLIT_ACES: rules.double_split_aces,
    }[situation.origin]
    # No soft hand has a total under 12, so D9 and D10 take hard totals only.
    totals = {"DOA": range(21), "D9": (9, 10, 11), "D10": (10, 11), "ND": ()}[rules.doubling]
    hands = has_choice & allowed & np.isin(total, totals) & ((SIZES == 2) | rules.double_any_cards)
    doubled = situation._replace(bet=2 * situation.bet, doubled=True)
    return Move(Action.DOUBLE, hands, nets_if_bust(rules, doubled), doubled)


def _split(rules: Rules, has_choice: np.ndarray) -> Move:
    """The pair's bet passes to the split hands, which each place their own.

    Where a dealer's blackjack takes only the original bet, that loss is left with the pair.
    """
    pairs = has_choice & (SIZES == 2) & (COUNTS.max(axis=1) == 2) & (rules.splits != 0)
    return Move(Action.SPLIT, pairs, Nets.settled(0, 0 if rules.hole_card == "ENHC" else -1))


def _surrenders(rules: Rules, has_choice: np.ndarray) -> Iterator[Move]:
    """Half the bet is lost. After a late surrender, a dealer's blackjack still takes it all."""
    not_ace = np.arange(N_UPS) != ACE_INDEX
    early = (rules.surrender == "ES") | (("ES10" in rules.surrender) & not_ace)
    offered = early | ("LS" in rules.surrender)
    nets = Nets.settled(-0.5, np.where(early, -0.5, -1))
    yield Move(Action.SURRENDER, has_choice & (SIZES == 2), nets, ups=offered)
    if rules.surrender_any_cards:
        yield Move(Action.SURRENDER, has_choice & (SIZES > 2), Nets.settled(-0.5, -1))
