"""Estimate a side bet by dealing real cards, and reading each deal against the pay table.

The kernel deals the dealer's whole hand, or else the start of a round. What the bet sees of that
is a *deal*: a string of bytes, which says whether the dealer has blackjack and then lists the bet's
cards. Equal deals are read once.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing
from functools import lru_cache, partial
from typing import Any

import numpy as np

from bjmath.game import Game, as_game
from bjmath.model.cards import ACE, SUITS, TEN, TypedCard
from bjmath.model.errors import require_callback
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import has_spanish_decks, too_few_cards
from bjmath.model.questions.table import checked_rounds, checked_seed
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import BetCards, SideBet, SideBetLike, side_bet_of
from bjmath.model.side_bets.bet_cards import FACES, NotDealt
from bjmath.model.side_bets.pay_table import (
    DEALER,
    NO_LINE,
    PLAYER,
    PLAYER_AND_UP,
    PLAYER_THREE,
    SETTLED_ON,
)
from bjmath.runtime.threads import ordered_map
from bjmath.simulation.chunks import chunks_of
from bjmath.simulation.kernels.dealing import LONGEST_DEALER_HAND, deal_side_bet_cards
from bjmath.simulation.kernels.rule_tables import rule_tables_for
from bjmath.simulation.kernels.shuffling import card_like, new_shoe_in_play
from bjmath.simulation.kernels.suits import new_suit_pool
from bjmath.simulation.results import SampledSideBet
from bjmath.simulation.seating import require_real_cards

_FIRST, _UP, _SECOND, _HOLE, _THIRD = range(5)
_PLACES = {
    PLAYER: (_FIRST, _SECOND),
    PLAYER_AND_UP: (_FIRST, _SECOND, _UP),
    PLAYER_THREE: (_FIRST, _SECOND, _THIRD),
}
_CARDS_DEALT = {PLAYER: 4, PLAYER_AND_UP: 4, PLAYER_THREE: 5, DEALER: LONGEST_DEALER_HAND}
_DECK = [TypedCard(face, suit) for face in FACES for suit in SUITS]
_CARD_OF = {card_like(card) + 1: card for card in _DECK}
_PIPS_OF = bytes(_CARD_OF[byte].pips if byte in _CARD_OF else 0 for byte in range(256))
_DEALS_REMEMBERED = 1 << 18
_NEEDS_MORE = -1


def sample_side_bet(
    game: Game | str,
    bet: SideBetLike,
    pays: Iterable[Any] | None = None,
    *,
    rounds: int = 1_000_000,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> SampledSideBet:
    """`side_bet`, by dealing the bet's cards `rounds` times, each from the whole shoe."""
    game, rounds, seed = as_game(game), checked_rounds(rounds), checked_seed(seed)
    bet = side_bet_of(bet, pays)
    bet.require_fit(game.rules)
    require_real_cards(game.shoe)
    require_callback(progress, "progress")
    # A line's test is a function, which may not travel to another process. So only dealing does.
    deal = partial(_deal, game.rules, game.shoe, bet.cards, seed)
    line_for = _reader(bet, game.rules.aces)
    fitted: Counter[int | None] = Counter()
    with closing(ordered_map(deal, chunks_of(rounds), executor, threads)) as chunks:
        for deals in chunks:
            for each, times in Counter(deals.tolist()).items():
                fitted[line_for(each)] += times
            if progress:
                progress(fitted.total())
    shares = {line.name: fitted[place] / rounds for place, line in enumerate(bet.lines)}
    shares[NO_LINE] = fitted[None] / rounds
    given = f"{SETTLED_ON[bet.cards]}, sampled with seed {seed}"
    context = Context(game.rules, game.shoe, "any", given)
    return SampledSideBet(bet, FrozenMap(shares), None, context, rounds)


def _deal(
    rules: Rules, shoe: Shoe, settled_on: str, seed: int, chunk: tuple[int, int]
) -> np.ndarray:
    """deals[round] for the chunk (number, rounds)."""
    spanish = has_spanish_decks(rules, shoe)
    in_play = new_shoe_in_play(shoe, np.random.SeedSequence([seed, chunk[0]]), spanish=spanish)
    suits = new_suit_pool(shoe, spanish, suits_pay=True)
    dealt = np.zeros((chunk[1], _CARDS_DEALT[settled_on]), np.uint8)
    deal_side_bet_cards(rule_tables_for(rules), in_play, suits, settled_on == DEALER, dealt)
    if in_play.state["run_outs"]:
        raise too_few_cards("the side bet is settled")
    return _as_deals(dealt, settled_on)


def _as_deals(dealt: np.ndarray, settled_on: str) -> np.ndarray:
    """deals[round], from the kernel's dealt[round, place]."""
    dealers = dealt[:, [0, 1] if settled_on == DEALER else [_UP, _HOLE]]
    one, other = np.frombuffer(_PIPS_OF, np.uint8)[dealers].T
    has_blackjack = (one == ACE) & (other == TEN) | (one == TEN) & (other == ACE)
    cards = dealt if settled_on == DEALER else dealt[:, _PLACES[settled_on]]
    deals = np.ascontiguousarray(np.column_stack([has_blackjack, cards]))
    return deals.view(f"S{deals.shape[1]}").ravel()


def _reader(bet: SideBet, aces: str) -> Callable[[bytes], int | None]:
    """A function that gives the place of the line that pays for a deal, or None."""

    @lru_cache(_DEALS_REMEMBERED)
    def by_values(pips: bytes) -> int | None:
        values = (pips[0], *sorted(pips[1:])) if bet.cards == DEALER else tuple(pips)
        try:
            return bet.first_fit(BetCards(values, {}, bet.aces_under(aces)))
        except NotDealt:
            return _NEEDS_MORE

    @lru_cache(_DEALS_REMEMBERED)
    def in_full(deal: bytes) -> int | None:
        cards = [_CARD_OF[byte] for byte in deal[1:]]
        return bet.settle(cards, dealer_blackjack=bool(deal[0]), aces=aces)

    def line_for(deal: bytes) -> int | None:
        # Values settle most deals, and repeat far more often than a dealer's very cards do.
        line = by_values(deal[1:].translate(_PIPS_OF))
        return in_full(deal) if line == _NEEDS_MORE else line

    return line_for
