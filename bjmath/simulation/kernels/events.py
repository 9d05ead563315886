"""The record of a round's events, for the hand log, the verbose view and the terminal game.

A person plays through the same kernel as any strategy. The round takes that person's choices from
a script, and records a question when the script runs out. The caller then restores the shoe, and
plays the round again with one more choice in the script.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.runtime.jit import called, inline

# An event is (kind, seat, value). These are the kinds, each with the meaning of its value.
CARD_DEALT = 0  # The card.
HOLE_CARD_DEALT = 1  # The card.
ACTION_CHOSEN = 2  # The action. A stand with no alternative is not recorded.
QUESTION_ASKED = 3  # The set of legal actions, INSURANCE_QUESTION or SWITCH_QUESTION.
INSURANCE_TAKEN = 4
HAND_FINISHED = 5  # The kind of the hand's ending.
HAND_SETTLED = 6  # The hand's place at the table.
DEALER_FINISHED = 7  # The dealer's ending.
SHOE_SHUFFLED = 8
SWITCH_DECIDED = 9  # 1 if the second cards are swapped, and else 0.

DEALER_SEAT = -1
INSURANCE_QUESTION, SWITCH_QUESTION = 0, -1


class EventLog(NamedTuple):
    """Room for a round's events, and the choices that a person has made in it."""

    enabled: bool
    events: np.ndarray
    """Shape (room, 3): the kind, seat and value of each event."""
    script: np.ndarray
    """Shape (choices,): actions, and 1 or 0 to take or decline insurance or a switch."""
    used: np.ndarray
    """Shape (2,): how many events are written, and how many of the script's choices are taken."""


def new_log(room: int = 0) -> EventLog:
    """An empty log with room for this many events. With no room, nothing is recorded."""
    events = np.empty((room, 3), np.int64)
    return EventLog(room > 0, events, np.empty(0, np.int64), np.zeros(2, np.int64))


@inline
def log_event(log: EventLog, kind: int, seat: int, value: int) -> None:
    """Record an event, if the log is enabled."""
    if log.enabled:
        _append(log.events, log.used, np.int64(kind), np.int64(seat), np.int64(value))


@called
def _append(events: np.ndarray, used: np.ndarray, kind: Any, seat: Any, value: Any) -> None:
    events[used[0], 0], events[used[0], 1], events[used[0], 2] = kind, seat, value
    used[0] += 1


@inline
def ask_person(log: EventLog, seat: int, options: int) -> int:
    """The script's next choice. Past its end, record the question and stand or decline."""
    if log.used[1] < len(log.script):
        log.used[1] += 1
        return log.script[log.used[1] - 1]
    log_event(log, QUESTION_ASKED, seat, options)
    return 0
