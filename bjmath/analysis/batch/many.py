"""`ev_many`: the EV of a round for each of many shoes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from bjmath.analysis.batch.chunks import other_rules
from bjmath.analysis.batch.pricing import Pricer, SideBetPricer, evs_of_shoes
from bjmath.files.batch.frames import columns_of, distinct_cells, first_rows
from bjmath.files.batch.labels import rule_columns, rule_in
from bjmath.files.batch.layout import rank_columns_of_frame, shoe_with_faces
from bjmath.game import Game, Strategy, as_game
from bjmath.model.cards import RANKS
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.rules import Rules
from bjmath.model.shoe import MOST_DECKS, Shoe, parse_order
from bjmath.model.side_bets import SideBetLike, side_bet_of
from bjmath.runtime.threads import ordered_map

SomeShoes = np.ndarray | list[Shoe]


def ev_many(
    rules: Game | Rules | str,
    shoes: Iterable[Shoe] | np.ndarray | Any,
    strategy: Strategy | None = None,
    executor: Executor | None = None,
    *,
    order: str | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
    side_bet: SideBetLike | None = None,
    pays: Iterable[Any] | None = None,
    insure: bool = False,
) -> np.ndarray:
    """Each shoe's EV, in order, as an array of shape (shoes,).

    Args:
        shoes: Shoes, or an array of counts of shape (shoes, 10), whose ranks `order` names, or a
            data frame or a dict whose columns name them.
        strategy: By default, play is re-optimised for each shoe. Otherwise it is fixed: a chart,
            "mimic", or the "basic" or "composition" strategy of the rules' full shoe.
        executor: Where the chunks run. By default on `threads` threads, one for each core.
        progress: Called with the number of shoes done so far.
        side_bet: Give this bet's EV in place of the round's, with `pays` if they are given.
        insure: Insure wherever that gains in each shoe, as in `Game.ev`.
    """
    require_callback(progress, "progress")
    pricer: Pricer | SideBetPricer
    if side_bet is None:
        if pays is not None:
            raise InputError("pays describes side_bet: give that too")
        pricer = Pricer.of(as_game(rules), strategy, insure)
    elif strategy is None and not insure:
        pricer = SideBetPricer.of(as_game(rules), side_bet_of(side_bet, pays))
    else:
        raise InputError("no strategy or insurance changes a side bet: give one or the other")
    chunks = _chunks(as_game(rules).rules, shoes, order, pricer.chunk_size)
    evs, done = [np.empty(0)], 0
    with closing(ordered_map(partial(evs_of_shoes, pricer), chunks, executor, threads)) as priced:
        for chunk in priced:
            for number, ev in enumerate(chunk, done):
                if isinstance(ev, InputError):
                    raise type(ev)(f"shoes[{number}]: {ev}")
            evs.append(np.array(chunk))
            done += len(chunk)
            if progress:
                progress(done)
    return np.concatenate(evs)


def _chunks(
    rules: Rules, shoes: Iterable[Shoe] | np.ndarray, order: str | None, size: int
) -> Iterator[SomeShoes]:
    if frame := columns_of(shoes):
        given = list(frame.values())
        for at, lead in rule_columns(list(frame), first_rows(frame)).items():
            for cell in filter(None, distinct_cells(given[at]).texts):
                if fault := other_rules(rule_in(lead, cell), rules):
                    raise InputError(fault)
        columns = rank_columns_of_frame(list(frame), order)
        shoes = np.column_stack([given[at] for at in columns] or given)
        order = RANKS if columns else order
        if len(columns) > len(RANKS):
            shoes, order = map(shoe_with_faces, shoes.tolist()), None
    if order is not None:
        places = [parse_order(order).index(rank) for rank in RANKS]
        counts = _as_array(shoes)
        for first in range(0, len(counts), size):
            yield _checked(counts[first : first + size, places], first)
        return
    if isinstance(shoes, Shoe | str) or not isinstance(shoes, Iterable):
        raise InputError(f"expected a list of shoes, not {quoted(shoes)}")
    remaining = iter(shoes)
    while chunk := list(islice(remaining, size)):
        if not all(isinstance(shoe, Shoe) for shoe in chunk):
            raise InputError(
                "give Shoe objects, or rows of counts with their order named, as in "
                "order='A23456789T': tools disagree on where the ace goes"
            )
        yield chunk


def _as_array(shoes: object) -> np.ndarray:
    try:
        counts = np.asarray(shoes)
    except ValueError:  # rows of different lengths
        counts = np.empty(1)
    if counts.shape[1:] != (len(RANKS),) or counts.dtype.kind not in "iuf":
        raise InputError(
            "with an order, the shoes must be numbers in rows of 10, one for each rank"
        )
    return counts


def _checked(counts: np.ndarray, first: int) -> np.ndarray:
    """Counts of shape (shoes, 10) as integers. `first` is the first shoe's index, for messages."""
    whole = (counts >= 0) & (counts <= 16 * MOST_DECKS) & (counts == np.floor(counts))
    for row in np.flatnonzero(~whole.all(axis=1) | ~counts.any(axis=1)):
        try:
            Shoe(counts[row].tolist(), RANKS)
        except InputError as error:
            raise InputError(f"shoes[{first + row}]: {error}") from None
    return np.ascontiguousarray(counts, np.int64)
