"""What happens in a round, written down as it happens for those who want to watch.

A person plays through the same round as every strategy: the round follows a script of choices,
and when the script runs out it notes the question. The caller then winds the shoe back, and plays
the round again with one more choice in the script.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.runtime.jit import called, inline

# An event is (kind, seat, value). The value is a card, an action, a set of actions as bits, a
# hand's ending, or half bets won.
CARD, HOLE_CARD, ACTION, QUESTION, INSURED, FINISHED, SETTLED, DEALER_ENDED, SHUFFLED = range(9)
DEALER = -1
INSURANCE_QUESTION = 0


class Log(NamedTuple):
    events: np.ndarray
    """Empty if nobody watches."""
    script: np.ndarray
    used: np.ndarray
    """How many events are written, and how many of the script's choices are taken."""


def new_log(room: int = 0, script: tuple[int, ...] = ()) -> Log:
    return Log(np.empty((room, 3), np.int64), np.array(script, np.int64), np.zeros(2, np.int64))


@inline
def note(log: Log, kind: int, seat: int, value: int) -> None:
    if len(log.events):
        _append(log.events, log.used, np.int64(kind), np.int64(seat), np.int64(value))


@called
def _append(events: np.ndarray, used: np.ndarray, kind: Any, seat: Any, value: Any) -> None:
    events[used[0], 0], events[used[0], 1], events[used[0], 2] = kind, seat, value
    used[0] += 1


@inline
def ask(log: Log, seat: int, options: int) -> int:
    """The script's next choice. Past its end, 0: stand, or no insurance."""
    if log.used[1] < len(log.script):
        log.used[1] += 1
        return log.script[log.used[1] - 1]
    note(log, QUESTION, seat, options)
    return 0
