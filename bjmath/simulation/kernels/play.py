"""A round of blackjack, card by card. quick.py is a faster twin of some rounds: change both."""

from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import DOUBLE, HIT, SPLIT, SURRENDER
from bjmath.runtime.jit import inline, kernel
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.events import DEALER, Log, note
from bjmath.simulation.kernels.rule_tables import (
    DEALER_BLACKJACK,
    DEALER_NOT_NEEDED,
    DEALER_PLAIN_BLACKJACK,
    MOST_HALVES,
    SURRENDERED_EARLY,
    UNSPLIT,
    House,
)
from bjmath.simulation.kernels.seats import (
    BY_PLAN,
    BY_SCRIPT,
    Players,
    count_level,
    unplanned_choice,
)
from bjmath.simulation.kernels.shuffling import AHEAD, RANK_BITS, Pack, draw, reshuffle

_ACE = 0
NOT_GIVEN = -1


class Tally(NamedTuple):
    """What has been played so far."""

    results: np.ndarray
    """results[seat, MOST_HALVES + half bets won] counts rounds, before any bet or insurance."""
    resplit_results: np.ndarray
    """The same, over all seats, for just the rounds with three or more bets settled."""
    dealer_ends: np.ndarray
    by_level: np.ndarray
    """by_level[level at the bet] is rounds, then sums of unit results and of their squares."""
    shoes: np.ndarray
    """Sums over finished shoes, for each seat and last for all: see `plus_shoe`."""


class Setting(NamedTuple):
    house: House
    players: Players
    pack: Pack
    seats: np.ndarray
    finished: np.ndarray
    """The round's finished hands: each one's ending and stake."""
    log: Log
    cut_card: int
    given_up: int
    """An up-card that is already on the table, or NOT_GIVEN."""


@kernel
def play_rounds(table: Setting, tally: Tally, rounds: int, shoe_rounds: int) -> int:
    """Play on from a shoe that has had `shoe_rounds` rounds; return how many the last has had."""
    state = table.pack.state
    for _ in range(rounds):
        if shoe_rounds == 0:
            reshuffle(table.pack, likely_needed(table))
            note(table.log, events.SHUFFLED, DEALER, 0)
        ran_out = play_round(table, tally)
        shoe_rounds += 1
        if state.next >= table.cut_card or ran_out:
            _close_shoe(table.seats, tally.shoes, shoe_rounds)
            shoe_rounds = 0
    return shoe_rounds


@inline
def likely_needed(table: Setting) -> int:
    """How many cards to shuffle at once; more are shuffled if a round needs them."""
    return table.cut_card + AHEAD + 3 * (len(table.seats) - 1)


@inline
def _close_shoe(seats: np.ndarray, shoes: np.ndarray, rounds: int) -> None:
    """Shoes are independent where rounds are not, so the standard error is taken over shoes."""
    everyone = 0.0
    for number in range(len(seats)):
        net, seats[number].shoe_net = seats[number].shoe_net, 0.0
        set_shoe_sums(shoes, number, plus_shoe(shoe_sums(shoes, number), net, rounds))
        everyone += net
    set_shoe_sums(shoes, len(seats), plus_shoe(shoe_sums(shoes, len(seats)), everyone, rounds))


@inline
def shoe_sums(shoes: np.ndarray, row: int) -> tuple[float, ...]:
    return shoes[row, 0], shoes[row, 1], shoes[row, 2], shoes[row, 3], shoes[row, 4]


@inline
def set_shoe_sums(shoes: np.ndarray, row: int, sums: tuple[float, ...]) -> None:
    shoes[row, 0], shoes[row, 1], shoes[row, 2], shoes[row, 3], shoes[row, 4] = sums


@inline
def plus_shoe(sums: tuple[float, ...], net: float, rounds: int) -> tuple[float, ...]:
    nets, squares, by_rounds, rounds_squared, shoes = sums
    return (
        nets + net,
        squares + net * net,
        by_rounds + net * rounds,
        rounds_squared + rounds * rounds,
        shoes + 1,
    )


@inline
def _deal(table: Setting, kind: int, seat: int) -> Any:
    card = draw(table.pack)
    note(table.log, kind, seat, card)
    return np.uint64(card & RANK_BITS)


@inline
def play_round(table: Setting, tally: Tally) -> bool:
    """Play and tally one round, and say whether it emptied the shoe."""
    house, seats, state = table.house, table.seats, table.pack.state
    state.round_start, run_outs = state.next, state.run_outs
    level = count_level(table.players, table.pack, -1)
    up = _deal_openings(table)
    dealer, hole = house.dealer_after[0, up], np.int64(-1)
    if house.peeks:
        hole_rank = _deal(table, events.HOLE_CARD, DEALER)
        dealer, hole = house.dealer_after[dealer, hole_rank], np.int64(hole_rank)
    if len(table.players.levels) or len(table.log.events):
        _offer_insurance(table, up, hole)

    hands = to_beat = 0
    for number in range(len(seats)):
        seats[number].first_hand = hands
        if house.dealer_ending[dealer] == DEALER_BLACKJACK:
            hands = _face_peeked_blackjack(table, number, up, hole, hands)
        else:
            hands = _play_seat(table, number, up, hole, hands)
        seats[number].last_hand = hands
    for hand in range(hands):
        to_beat = max(to_beat, house.live_total[table.finished[hand, 0]])

    if not house.peeks:
        dealer = house.dealer_after[dealer, _deal(table, events.CARD, DEALER)]
    ending = house.dealer_ending[dealer]
    natural = (ending == DEALER_BLACKJACK) | (ending == DEALER_PLAIN_BLACKJACK)
    while house.dealer_draws[np.uint64(to_beat), dealer]:
        dealer = house.dealer_after[dealer, _deal(table, events.CARD, DEALER)]
    ending = house.dealer_ending[dealer] if (to_beat > 0) | natural else DEALER_NOT_NEEDED
    note(table.log, events.DEALER_ENDED, DEALER, ending)
    tally.dealer_ends[np.uint64(ending)] += 1

    for number in range(len(seats)):
        _settle(table, tally, number, np.uint64(ending), natural, level)
    return state.run_outs > run_outs


@inline
def _deal_openings(table: Setting) -> Any:
    """A card for each seat, the dealer's up-card, and a second card for each seat."""
    seats, after = table.seats, table.house.after
    if table.given_up != NOT_GIVEN:
        seats[0].hand = seats[0].given_hand
        return np.uint64(table.given_up)
    for number in range(len(seats)):
        seats[number].hand = after[0, _deal(table, events.CARD, number)]
    up = _deal(table, events.CARD, DEALER)
    for number in range(len(seats)):
        seat = seats[number]
        seat.hand = after[np.uint64(seat.hand), _deal(table, events.CARD, number)]
    return up


@inline
def _offer_insurance(table: Setting, up: Any, hole: Any) -> None:
    for number in range(len(table.seats)):
        seat = table.seats[number]
        seat.insurance = 0.0
        if up == _ACE and table.house.insurable:
            takes = table.players.insures_at[number, count_level(table.players, table.pack, hole)]
            if takes and seat.kind == BY_SCRIPT:
                takes = events.ask(table.log, number, events.INSURANCE_QUESTION) > 0
            if takes:
                seat.insurance = 0.5
                note(table.log, events.INSURED, number, 0)


@inline
def _choose(
    table: Setting, number: int, place: Any, hand: Any, up: Any, hole: Any, room: bool
) -> Any:
    """The seat's action. `room` says that another split would stay within the limit."""
    players, kind = table.players, table.seats[number].kind
    if kind != BY_PLAN:
        legal = np.int64(table.house.legal[place, hand, up]) & ~(0 if room else 1 << SPLIT)
        return unplanned_choice(kind, number, legal, table.pack.state, table.log)
    if place != UNSPLIT and room and table.house.legal[place, hand, up] >> SPLIT & 1:
        return SPLIT
    plan = players.plan_at[number, count_level(players, table.pack, hole)]
    return np.int64(players.plans[plan, place, hand, up])


@inline
def _finish(table: Setting, number: int, hands: int, ending: int, stake: int) -> int:
    table.finished[np.uint64(hands), 0], table.finished[np.uint64(hands), 1] = ending, stake
    note(table.log, events.FINISHED, number, ending)
    return hands + 1


@inline
def _face_peeked_blackjack(table: Setting, number: int, up: Any, hole: Any, hands: int) -> int:
    """Only an early surrender comes before the peek."""
    hand = np.uint64(table.seats[number].hand)
    ending = table.house.ending[0, hand]
    early = table.house.surrender_ending[up] == SURRENDERED_EARLY
    if early and _choose(table, number, np.uint64(UNSPLIT), hand, up, hole, True) == SURRENDER:
        note(table.log, events.ACTION, number, SURRENDER)
        ending = SURRENDERED_EARLY
    return _finish(table, number, hands, ending, 1)


@inline
def _play_seat(table: Setting, number: int, up: Any, hole: Any, hands: int) -> int:
    """Play a seat's hands one after another. Each split hand draws when its turn comes."""
    house = table.house
    hand, place = np.uint64(table.seats[number].hand), np.uint64(UNSPLIT)
    made, waiting = 1, 0
    while True:
        action = _choose(table, number, place, hand, up, hole, made < house.most_hands[place])
        note(table.log, events.ACTION, number, action)
        if action in (HIT, DOUBLE):
            hand = np.uint64(house.after[hand, _deal(table, events.CARD, number)])
            if action == HIT:
                continue
        if action == SPLIT:
            place = np.uint64(house.pair_of[hand])
            made, waiting = made + 1, waiting + 1
        else:
            played_out = house.ending[np.uint64(place != UNSPLIT), hand]
            ending = house.surrender_ending[up] if action == SURRENDER else played_out
            hands = _finish(table, number, hands, ending, 1 + (action == DOUBLE))
            if waiting == 0:
                return hands
            waiting -= 1
        one_card = house.after[0, place - np.uint64(1)]
        hand = np.uint64(house.after[one_card, _deal(table, events.CARD, number)])


@inline
def _settle(
    table: Setting, tally: Tally, number: int, dealer: Any, natural: bool, level: Any
) -> None:
    house, seat = table.house, table.seats[number]
    spared = house.original_bet_only and dealer == DEALER_BLACKJACK
    halves = 0
    for hand in range(seat.first_hand, seat.last_hand):
        ending, stake = table.finished[np.uint64(hand), 0], table.finished[np.uint64(hand), 1]
        won = house.halves[ending, dealer] * ((hand == seat.first_hand) if spared else stake)
        note(table.log, events.SETTLED, number, won)
        halves += won
    result = np.uint64(MOST_HALVES + halves)
    tally.results[number, result] += 1
    if seat.last_hand - seat.first_hand > 2 and not spared:
        tally.resplit_results[result] += 1
    net = house.net_wins[result]
    if len(table.players.levels):
        net += seat.insurance * (2 if natural else -1)
        tally.by_level[level, 0] += 1
        tally.by_level[level, 1] += net
        tally.by_level[level, 2] += net * net
        net *= table.players.bet_at[number, level]
    seat.shoe_net += net


@kernel
def play_dealer(house: House, pack: Pack, start: int, to_beat: int, rounds: int, ends: Any) -> None:
    """Count the endings of a dealer who draws from the state `start` and a fresh shoe."""
    for _ in range(rounds):
        reshuffle(pack, AHEAD // 2)
        dealer = start
        while house.dealer_draws[to_beat, dealer]:
            dealer = house.dealer_after[dealer, draw(pack) & RANK_BITS]
        ends[house.dealer_ending[dealer]] += 1
