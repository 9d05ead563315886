"""How often a counter who comes and goes, or plays several hands, meets and plays each count.

More hands use up good counts in fewer rounds, and watching makes bad counts last for more. So the
renewal of engine/counted/renewal.py is run again, with the seats that are dealt at each count, and
with the rounds kept apart by whether the counter has entered. All seats play basic strategy in it,
so it only supplies the factor by which each count's frequency differs from that at one fixed hand.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bjmath.analysis.counting.depths import Depths
from bjmath.analysis.counting.ramps import EdgeByCount
from bjmath.model.counter_seat import CounterSeat
from bjmath.model.ramp import Ramp

_WATCHING, _ENTERED = range(2)


def dealt_and_played(
    depths: Depths, edge: EdgeByCount, seat: CounterSeat, ramp: Ramp | None
) -> tuple[np.ndarray, np.ndarray]:
    """For each of the edge's counts, the share of all rounds that is dealt there, and played there.

    `edge` is that of one hand at the same table.
    """
    counts, frequency = np.array([row[:2] for row in edge]).T
    fixed = CounterSeat.of(seat.others)
    hands = np.array([seat.hands(int(count), ramp) for count in counts])
    if seat == fixed and hands.all():
        return frequency, frequency
    rows = np.searchsorted(counts, depths.counts()).clip(max=len(counts) - 1)

    def by_row(rounds: np.ndarray) -> np.ndarray:
        return np.bincount(rows.ravel(), rounds.ravel(), len(counts))

    usual = by_row(_rounds_in_a_shoe(depths, fixed, np.ones_like(rows), counts[rows])[_ENTERED])
    rounds = _rounds_in_a_shoe(depths, seat, hands[rows], counts[rows])
    scale = np.divide(frequency, usual, out=np.zeros_like(usual), where=usual > 0)
    watched, entered = (by_row(each) * scale for each in rounds)
    dealt = watched + entered
    return dealt / dealt.sum(), entered * (hands > 0) / dealt.sum()


def _rounds_in_a_shoe(
    depths: Depths, seat: CounterSeat, hands: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """rounds[_WATCHING or _ENTERED, depth, running count] that a shoe has on average.

    `hands` and `counts` are indexed [depth, running count].
    """
    engine = depths.rounds
    round_cards = cache(lambda hands: engine.round_cards(seat.seats_dealt(hands)))
    longest = len(round_cards(int(hands.max())))
    starts = np.zeros((2, depths.cut_card + longest, len(engine.running)))
    starts[_WATCHING, 0] = engine.running == 0
    for depth, count in enumerate(counts):
        watching, entered = starts[:, depth]
        everyone = watching + entered
        entered[:] = entered * (count > seat.leave_at) + watching * (count >= seat.enter_at)
        watching[:] = everyone - entered
        _deal(watching, round_cards(0), starts[_WATCHING, depth:])
        for number in np.unique(hands[depth]).tolist():
            _deal(entered * (hands[depth] == number), round_cards(number), starts[_ENTERED, depth:])
    return starts[:, : depths.cut_card] * engine.likelihood_ratios


def _deal(starts: np.ndarray, round_cards: np.ndarray, ends: np.ndarray) -> None:
    """Add to ends[cards later, running count] the rounds that begin at starts[running count]."""
    sources = sliding_window_view(np.pad(starts, round_cards.shape[1] // 2), len(starts))
    ends[: len(round_cards)] += round_cards[:, ::-1] @ sources
