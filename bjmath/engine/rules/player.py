"""The player's side of the rules: which actions a hand may take.

`moves` lists the actions in one situation, for all hands at once, and pays.py says what finished
hands win. A new rule for the player is a change to one of these functions, and perhaps a new field
of `Situation`.
"""

from collections.abc import Iterator

import numpy as np

from bjmath.engine.graph.hands import ACE_INDEX, COUNTS, N_RANKS, SIZES, TEN_INDEX
from bjmath.engine.rules import pays
from bjmath.engine.rules.bonuses import earns_bonus
from bjmath.engine.rules.dealer import is_natural
from bjmath.engine.rules.situations import Move, Nets, Origin, Setting, Situation
from bjmath.engine.rules.table import Surrender, Takes
from bjmath.engine.rules.totals import totals_of
from bjmath.model.actions import Action
from bjmath.model.rules import Rules

_DOUBLING_TOTALS = {"DOA": (2, 20), "ND": (0, 0), **{f"D{n}": (n, 11) for n in range(8, 12)}}


def moves(setting: Setting, situation: Situation) -> Iterator[Move]:
    """Every action that is legal in `situation`."""
    total, _ = totals_of(setting.rules.aces, COUNTS)
    yield from pays.stands(setting, situation, total)
    if situation.blackjack:
        return
    has_choice = _has_choice(setting.rules, situation, total)
    if situation.doubles:
        yield from _after_double(setting, situation, has_choice, total)
        return
    yield _hit(setting, situation, has_choice)
    yield from _doubles(setting, situation, has_choice, total)
    if situation == Situation():
        yield _split(setting, has_choice)
        yield from _surrenders(setting, has_choice)


def dealt_situations(rules: Rules) -> dict[Situation, np.ndarray]:
    """The situations of unsplit hands, each with its hands[hand]. A later one takes precedence."""
    total, _ = totals_of(rules.aces, COUNTS)
    return {Situation(): SIZES >= 0, Situation(blackjack=True): is_natural(total, SIZES)}


def situations_after_split(rules: Rules, pair: int) -> tuple[Situation, Situation]:
    """The situation of the first hand of a split of that rank, and that of each new hand."""
    first = Situation(Origin.SPLIT_ACES if pair == ACE_INDEX else Origin.SPLIT)
    is_free = rules.free_split and pair != TEN_INDEX
    return first, first._replace(bet=0, free_bet=1, began_free=True) if is_free else first


def judged_as(situation: Situation) -> Situation:
    """A split hand chooses as the same cards would unsplit, among the actions still legal."""
    return situation._replace(origin=Origin.UNSPLIT)


def most_hands(rules: Rules) -> np.ndarray:
    """For each rank, the most hands that splitting and resplitting a pair of it can make."""
    limits = np.full(N_RANKS, np.inf if rules.splits is None else rules.splits + 1.0)
    if not rules.resplit_aces:
        limits[ACE_INDEX] = min(limits[ACE_INDEX], 2)
    return limits


def _has_choice(rules: Rules, situation: Situation, total: np.ndarray) -> np.ndarray:
    """The hands that are not forced to stand."""
    stands_on_21 = rules.must_stand_on_21 or rules.wins_at_once == "WIN21"
    has_choice = (SIZES >= 2) & (total <= (20 if stands_on_21 else 21)) & ~pays.is_charlie(rules)
    return has_choice if situation.doubles else has_choice & ~earns_bonus(rules.bonuses)


def _hit(setting: Setting, situation: Situation, has_choice: np.ndarray) -> Move:
    allowed = setting.rules.hit_split_aces or situation.origin is not Origin.SPLIT_ACES
    return Move(Action.HIT, has_choice & allowed, pays.nets_if_bust(setting, situation), situation)


def _doubles(
    setting: Setting, situation: Situation, has_choice: np.ndarray, total: np.ndarray
) -> Iterator[Move]:
    """A hand's first double."""
    rules = setting.rules
    allowed = {
        Origin.UNSPLIT: True,
        Origin.SPLIT: rules.double_after_split,
        Origin.SPLIT_ACES: rules.double_split_aces,
    }[situation.origin]
    # No soft hand has a total under 12, so those up to 11 are hard.
    least, most = _DOUBLING_TOTALS[rules.doubling]
    hands = has_choice & allowed & (least <= total) & (total <= most)
    hands &= (SIZES == 2) | rules.double_any_cards
    is_free = rules.free_double & (SIZES == 2) & np.isin(total, (9, 10, 11))
    yield _double(setting, situation, hands & ~is_free, free=False)
    yield _double(setting, situation, hands & is_free, free=True)


def _double(setting: Setting, situation: Situation, hands: np.ndarray, free: bool) -> Move:
    """One card, for as much again as the hand already carries, or a multiple of that."""
    added = (situation.bet + situation.free_bet) * (setting.rules.doubles_to - 1)
    doubled = situation._replace(
        bet=situation.bet + (0 if free else added),
        free_bet=situation.free_bet + (added if free else 0),
        doubles=situation.doubles + 1,
    )
    return Move(Action.DOUBLE, hands, pays.nets_if_bust(setting, doubled), doubled)


def _after_double(
    setting: Setting, situation: Situation, has_choice: np.ndarray, total: np.ndarray
) -> Iterator[Move]:
    """A redouble, and a rescue of half the bet, which is settled before the hole card shows."""
    if situation.doubles <= setting.rules.redoubles:
        yield _double(setting, situation, has_choice & (total < 21), free=False)
    if setting.rules.rescue:
        yield Move(
            Action.RESCUE, has_choice, pays.paid_at_once(setting, -situation.bet / 2, situation)
        )


def _split(setting: Setting, has_choice: np.ndarray) -> Move:
    """The pair's bet passes to the split hands, which each place their own.

    Where a dealer's blackjack takes only the original bet, that loss is left with the pair.
    """
    pairs = has_choice & (SIZES == 2) & (COUNTS.max(axis=1) == 2) & (setting.rules.splits != 0)
    left_with_pair = [-1 if terms.takes is Takes.ORIGINAL_BET else 0 for terms in setting.terms]
    return Move(Action.SPLIT, pairs, Nets.settled(0, np.array(left_with_pair)))


def _surrenders(setting: Setting, has_choice: np.ndarray) -> Iterator[Move]:
    """Half the bet is lost. After a late surrender, a dealer's blackjack still takes it all."""
    offered = np.array([terms.surrender is not Surrender.NONE for terms in setting.terms])
    is_early = [terms.surrender is Surrender.EARLY for terms in setting.terms]
    nets = Nets.settled(-0.5, np.where(is_early, -0.5, -1))
    yield Move(Action.SURRENDER, has_choice & (SIZES == 2), nets, ups=offered)
    if setting.rules.surrender_any_cards:
        yield Move(Action.SURRENDER, has_choice & (SIZES > 2), Nets.settled(-0.5, -1), ups=offered)
