"""The engine's answers to the questions of the model."""

import numpy as np

from bjmath.engine.analysis import Analysis
from bjmath.engine.choices import CLOSED
from bjmath.engine.lattice import (
    ACE,
    ACE_TEN,
    COUNTS,
    N_RANKS,
    ONE_CARD,
    PIPS,
    RANK_PIPS,
    SIZES,
    TEN,
    hand_of,
)
from bjmath.engine.paths import follow_dealer
from bjmath.engine.source import Source
from bjmath.engine.tables import UNSPLIT, DealerRule, totals
from bjmath.model.actions import ACTIONS, SPLIT, SURRENDER
from bjmath.model.answers import BLACKJACK, DealerOdds, Edge, HandEVs
from bjmath.model.cards import RANKS, UP_CARDS, Cards, tally
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import DealerQuestion, HandQuestion, too_few_cards
from bjmath.model.result import Context


def dealer_odds(question: DealerQuestion, source: Source) -> DealerOdds:
    """Every order of the dealer's draws, down to its last card, so that busts are told apart."""
    rule, target = DealerRule.of(question.rules), question.player_total or 0
    cards = question.cards
    source = source.without(np.array(tally(cards + question.seen)))
    if cards:
        pips, aces, size = sum(cards), cards.count(1), len(cards)
    else:
        # Three cards or more, so that a starting total is never part of a blackjack.
        pips, aces, size = question.total - 10 * question.soft, int(question.soft), 3

    draws = rule.draws(pips + PIPS, aces + COUNTS[:, ACE], size + SIZES, target)
    orders = follow_dealer(draws, np.array([0]), 1.0)[:, 0]
    drawing = np.flatnonzero(draws & (orders > 0))
    if np.any(source.weights(COUNTS[drawing[SIZES[drawing] == source.size]]) > 0):
        raise too_few_cards("the dealer has finished")

    drawn = (COUNTS[drawing, None] + ONE_CARD).reshape(-1, N_RANKS) if draws[0] else COUNTS[:1]
    chance = source.weights(drawn) * (orders[drawing].repeat(N_RANKS) if draws[0] else 1)
    held = (pips + drawn @ RANK_PIPS, aces + drawn[:, ACE], size + drawn.sum(axis=1))
    total, _ = totals(rule.aces, *held[:2])
    blackjack = rule.has_blackjack(total, held[2])
    stands = ~rule.draws(*held, target) & ~blackjack
    chances: dict[int | str, float] = {BLACKJACK: float(chance[blackjack].sum())}
    for end in np.unique(total[stands]).tolist():
        chances[end] = float(chance[stands & (total == end)].sum())
    return question.answer(chances)


def insurance_ev(source: Source, seen: Cards) -> float:
    """The EV of a unit bet at 2 to 1 that the next card is a ten, once `seen` are out."""
    return 3 * float(source.without(np.array(tally(seen))).weights(ONE_CARD[[TEN]])[0]) - 1


def hand_evs(question: HandQuestion, analysis: Analysis, strategy: str) -> HandEVs:
    deal, tables = analysis.deal, analysis.tables
    hand, up = hand_of(question.cards), question.up - 1
    legal = tables.legal[UNSPLIT, hand].copy()
    legal[SURRENDER] &= tables.surrenders[up]
    after_peek = tables.peeks and not (legal[SURRENDER] and tables.surrenders_early[up])
    if after_peek and not deal.acts(hand)[up]:
        raise question.certain_blackjack()
    if legal[SPLIT]:
        analysis.value_split(question.cards[0] - 1, (up,))

    returns, weight = analysis.values[legal, hand, up], deal.dealt[hand, up]
    if not deal.acts(hand)[up]:
        returns = np.maximum(returns, 0)  # The peek ends the round, so no action needs a card.
    if after_peek:
        if hand == ACE_TEN:
            returns = returns - tables.blackjack_return_at_peek * (weight - deal.stake[hand, up])
        weight = deal.stake[hand, up]
    evs = {
        ACTIONS[action]: None if value == CLOSED else float(value / weight - 1)
        for action, value in zip(np.flatnonzero(legal), returns, strict=True)
    }
    seen = (*question.cards, question.up)
    insurance = insurance_ev(analysis.source, seen) if question.insurable else None
    return question.answer(evs, after_peek=after_peek, insurance=insurance, strategy=strategy)


def edge(analysis: Analysis, context: Context) -> Edge:
    winnings = dict(zip(RANKS, analysis.winnings_by_up().tolist(), strict=True))
    chances = dict(zip(RANKS, analysis.source.weights(ONE_CARD).tolist(), strict=True))
    ups = [up for up in UP_CARDS if chances[up] > 0]
    by_up = FrozenMap((up, winnings[up] / chances[up]) for up in ups)
    return Edge(analysis.ev(), by_up, FrozenMap((up, chances[up]) for up in ups), context)
