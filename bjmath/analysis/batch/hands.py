"""`hand_many`: the EV of each action for a hand in each of many shoes."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import islice
from typing import cast

from bjmath.analysis.batch.figures import HANDS_IN_A_CHUNK
from bjmath.analysis.batch.pricing import AskedHand, Pricer
from bjmath.game import Game, Strategy, as_game
from bjmath.model.answers import HandEVs
from bjmath.model.cards import CardsLike
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.runtime.threads import ordered_map

HandInShoe = (
    tuple[Shoe, CardsLike, CardsLike] | tuple[Shoe, CardsLike, CardsLike, Mapping[str, int]]
)
_HISTORY = {"doubled", "split", "free", "hole"}


def hand_many(
    rules: Game | Rules | str,
    situations: Iterable[HandInShoe],
    strategy: Strategy | None = None,
    executor: Executor | None = None,
    *,
    threads: int | None = None,
) -> list[HandEVs]:
    """As `Game.hand` for each (shoe, hand, up-card), in order. The rest is as in `ev_many`.

    A hand in mid-round has a fourth item with the keywords of `Game.hand`, such as {"split": 1}.
    As in any batch, a shoe given as counts has the suits of the rules' decks if it fits in them.
    """
    if not isinstance(situations, Iterable):
        raise InputError(f"expected a list of (shoe, hand, up-card), not {quoted(situations)}")
    work = partial(_price, Pricer.of(as_game(rules), strategy))
    with closing(ordered_map(work, _chunks(situations), executor, threads)) as priced:
        return [play for chunk in priced for play in chunk]


def _chunks(situations: Iterable[HandInShoe]) -> Iterator[list[tuple[int, HandInShoe]]]:
    numbered = enumerate(situations)
    while chunk := list(islice(numbered, HANDS_IN_A_CHUNK)):
        yield chunk


def _price(pricer: Pricer, chunk: list[tuple[int, HandInShoe]]) -> list[HandEVs]:
    plays = pricer.hands([_asked(*each) for each in chunk])
    for (number, _), play in zip(chunk, plays, strict=True):
        if isinstance(play, InputError):
            raise type(play)(f"situations[{number}]: {play}")
    return cast(list[HandEVs], plays)


def _asked(number: int, situation: HandInShoe) -> AskedHand:
    match situation:
        case (Shoe() as shoe, cards, up):
            return shoe, {"cards": cards, "up": up}
        case (Shoe() as shoe, cards, up, {**history}) if history.keys() <= _HISTORY:
            return shoe, {"cards": cards, "up": up, **history}
    raise InputError(
        f"situations[{number}]: expected (Shoe, hand, up-card), and perhaps a dict of doubled, "
        f"split, free and hole, not {quoted(situation)}"
    )
