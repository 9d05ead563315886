"""Building the graph of hand states from the moves that player.py lists."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from bjmath.engine.graph.hands import AFTER_DRAW, N_HANDS, OVER_21
from bjmath.engine.graph.states import (
    ENDS_HAND,
    LOST,
    N_ACTIONS,
    NATURAL,
    NO_CHANGE,
    NO_STATE,
    PLACE_BET,
    SPLITS_HAND,
    HandGraph,
    as_gains,
)
from bjmath.engine.graph.up_cards import N_UPS, as_bits
from bjmath.engine.rules.pays import nets_if_bust
from bjmath.engine.rules.player import judged_as, moves
from bjmath.engine.rules.situations import Move, Nets, Setting, Situation
from bjmath.model.actions import ACTIONS, Action

_NO_BET = Nets.settled(0, 0)
PayoffsBySuits = dict[int, list[tuple[float, int]]]
"""For each payoff that is a mean over suits, the probability of each payoff that it stands for."""


def build_graph(
    setting: Setting, roots: Iterable[tuple[Situation, np.ndarray]]
) -> tuple[HandGraph, list[Situation], PayoffsBySuits]:
    """The graph of every state that can follow the `roots`, and its situations by number.

    Each root is a situation and the hands[hand] that can be in it.
    """
    moves_in = cache(lambda situation: list(moves(setting, situation)))
    reached = _reachable(moves_in, roots)
    situations = sorted(reached, key=lambda each: judged_as(each) != each)
    occurs = np.array([reached[each] for each in situations])
    state_of = np.where(occurs, occurs.cumsum().reshape(occurs.shape) - 1, NO_STATE)
    situation_of, hand_of = np.nonzero(occurs)

    legal = np.zeros((len(hand_of), N_ACTIONS), np.int16)
    leads_to = np.full((len(hand_of), N_ACTIONS), ENDS_HAND, np.int16)
    payoff = np.full((len(hand_of), PLACE_BET + 1), NO_CHANGE, np.int16)
    payoffs = _PayoffTable(LOST + 1 + len(setting.showdown.other_rates))
    for number, situation in enumerate(situations):
        before = nets_if_bust(setting, situation)
        payoff[situation_of == number, PLACE_BET] = payoffs.row_for(_NO_BET, before)
        for move in moves_in(situation):
            states = state_of[number, move.hands & occurs[number]]
            if len(states):
                place = states, ACTIONS.index(move.action)
                legal[place] = as_bits(move.ups)
                leads_to[place] = _destination(move, situations)
                payoff[place] = payoffs.row_for(before, move.nets, move.by_suits)

    judges = np.array([situations.index(judged_as(each)) for each in situations])
    judged = state_of[judges[situation_of], hand_of]
    assert not (legal & ~legal[judged]).any(), "a split hand has an action that its judge lacks"
    graph = HandGraph(
        hand_of.astype(np.uint32),
        legal,
        leads_to,
        state_of.astype(np.int32),
        AFTER_DRAW,
        judged.astype(np.uint32),
        payoff,
        *payoffs.arrays(),
    )
    return graph, situations, payoffs.by_suits


def _reachable(
    moves_in: Callable[[Situation], list[Move]], roots: Iterable[tuple[Situation, np.ndarray]]
) -> dict[Situation, np.ndarray]:
    """Each situation that can arise, with the hands[hand] that can be in it."""
    reached: dict[Situation, np.ndarray] = defaultdict(partial(np.zeros, N_HANDS, bool))
    waiting = list(roots)
    for situation, hands in waiting:
        new = hands & ~reached[situation]
        if not new.any():
            continue
        reached[situation] |= new
        waiting.append((judged_as(situation), new))
        for move in moves_in(situation):
            if move.draws_into and (drawing := new & move.hands).any():
                drawn = AFTER_DRAW[drawing]
                found = np.bincount(drawn[drawn != OVER_21], minlength=N_HANDS) > 0
                waiting.append((move.draws_into, found))
    return reached


def _destination(move: Move, situations: list[Situation]) -> int:
    if move.draws_into:
        return situations.index(move.draws_into)
    return SPLITS_HAND if move.action == Action.SPLIT else ENDS_HAND


class _PayoffTable:
    """Numbers the distinct payoffs, with NO_CHANGE first."""

    def __init__(self, n_verdicts: int) -> None:
        self._nets = [np.zeros((2, n_verdicts, N_UPS))]
        self._rows: dict[tuple, int] = {}
        self.by_suits: PayoffsBySuits = {}

    def row_for(
        self, before: Nets, after: Nets, by_suits: tuple[tuple[float, Nets], ...] = ()
    ) -> int:
        """The number of a payoff. `by_suits` is as in `Move`."""
        rows = [(chance, self.row_for(before, each)) for chance, each in by_suits]
        nets = np.array([self._table(before), self._table(after)])
        if by_suits:
            nets[1] = sum(chance * self._table(each) for chance, each in by_suits)
        if np.array_equal(nets[0], nets[1]):
            return NO_CHANGE
        if (key := (nets.tobytes(), tuple(rows))) not in self._rows:
            self._rows[key] = len(self._nets)
            self._nets.append(nets)
            if by_suits:
                self.by_suits[self._rows[key]] = rows
        return self._rows[key]

    def _table(self, nets: Nets) -> np.ndarray:
        """net[verdict, up]"""
        table = np.full(self._nets[NO_CHANGE].shape[1:], float(nets.lost))
        for verdict, net in enumerate([*nets[:-1], *nets.others]):
            table[verdict] = net
        return table

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The graph's `nets`, `gains` and `needs_dealer`."""
        nets = np.array(self._nets)
        gains = as_gains(nets[:, 1] - nets[:, 0])
        by_draws = np.delete(gains, [NATURAL, LOST], axis=1)
        return nets, gains, np.count_nonzero(by_draws, axis=(1, 2)) > 0
