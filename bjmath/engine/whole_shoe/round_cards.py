"""How many cards a round takes from the infinite deck, and what their tags add up to.

Given what the dealer shows, the hands are independent, so their generating functions multiply. A
*transform* is such a function, as the Fourier transform of chance[up, cards, sum of tags].
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import mul

import numpy as np

from bjmath.engine.dealer.hands import played_in_view
from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import (
    AFTER_DRAW,
    COUNTS,
    N_RANKS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    OVER_21,
)
from bjmath.engine.graph.states import ENDS_HAND, NO_ACTION, PLACE_BET, Start
from bjmath.engine.graph.up_cards import N_UPS, as_bits
from bjmath.engine.resplits.factors import KINDS
from bjmath.engine.resplits.other_hands import SplitHand, endings
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import MOST_DRAWN
from bjmath.engine.splits.starts import hand_groups, start_of
from bjmath.model.actions import SPLIT

Choices = Sequence[np.ndarray]
"""A strategy, as each view's `StrategyValues.all_choices`."""

_ANY, _SETTLED = range(2)
_MOST_HANDS = 8  # Further resplits are too rare to change where rounds start.
_USUAL_TARGET = 18  # The total that a dealer who chases the player is taken to chase.
_ROUNDING = 1e-13


class RoundCards:
    """A table of up to `seats`, dealt each rank with the probability deck[rank].

    All seats but one play `basic`.
    """

    def __init__(
        self,
        views: Sequence[CompiledRules],
        deck: np.ndarray,
        tags: tuple[int, ...],
        seats: int,
        basic: Choices,
    ) -> None:
        self._views, self._tags = views, np.array(tags)
        self._boxes = 1 + views[0].has_two_hands
        most_cards = 28 + 6 * self._boxes * seats
        self._shape = most_cards, most_cards * max(map(abs, tags)) + 1
        self._powers = deck[:, None] ** np.arange(MOST_DRAWN)
        # waves[axis][n, frequency] is the transform along that axis of n, which may be negative.
        self._waves = np.fft.fft(np.eye(self._shape[0])), np.fft.rfft(np.eye(self._shape[1]))
        self._dealers = [self._dealer(view) for view in views]
        self._dealt = self._transform(COUNTS[OPENINGS], OPENING_ORDERS[:, None])[0] ** self._boxes
        self._basic = self._seat(basic)

    def chances(self, strategies: Sequence[Choices], tables: Sequence[int]) -> np.ndarray:
        """chance[table, strategy of the one seat, cards, sum of tags]. The middle column is 0.

        Each of `tables` is a number of seats.
        """
        own = [self._seat(choices) for choices in strategies]
        transforms = [list(map(self._round_beside(seats - 1), own)) for seats in tables]
        chances = np.fft.fftshift(np.fft.irfft2(transforms, self._shape), axes=-1)
        return chances * (chances > _ROUNDING)

    def _round_beside(self, others: int) -> Callable[[np.ndarray], np.ndarray]:
        """Gives the transform of a round from that of one seat, which has so many beside it."""
        times, peeked = self._basic**others, 0.0
        for view, seats, (natural, played, unplayed) in zip(
            self._views, times, self._dealers, strict=True
        ):
            peeked += natural[view.peeks].sum(axis=0) * self._dealt ** (others + 1)
            seats[_ANY] *= played + natural * ~view.peeks[:, None, None]
            # The dealer does not draw once every seat is settled.
            seats[_SETTLED] *= unplayed - played
        return lambda seat: peeked + (seat * times).sum(axis=(0, 1, 2))

    def _seat(self, choices: Choices) -> np.ndarray:
        """transform[view, _ANY or _SETTLED, up], where a settled seat needs no dealer's hand."""
        by_view = map(self._box, self._views, choices)
        return np.array(list(by_view)) ** self._boxes

    def _box(self, rules: CompiledRules, choices: np.ndarray) -> np.ndarray:
        total = self._hand(rules, choices[0], rules.round_start, np.ones(N_UPS, bool))
        for pair in rules.splittable:
            if (ups := choices[0, rules.pair_states[pair]] == SPLIT).any():
                which = hand_groups(rules, pair)[0]
                starts = (start_of(rules, pair, SplitHand(kind, which)) for kind in KINDS)
                early, paired = (self._hand(rules, choices[1 + pair], each, ups) for each in starts)
                most_hands = int(min(rules.most_hands[pair], _MOST_HANDS))
                all_early = [1, *accumulate([early] * most_hands, mul)]
                all_late = [1, *accumulate([early + paired] * most_hands, mul)]
                total[:, ups] += sum(
                    end.orders * all_early[end.early] * all_late[end.hands - end.early]
                    for end in endings(most_hands, np.inf)
                )
        return total

    def _hand(
        self, rules: CompiledRules, choice: np.ndarray, start: Start, ups: np.ndarray
    ) -> np.ndarray:
        """transform[_ANY or _SETTLED, each flagged up] of a hand from `start` that is not split."""
        graph, steps = rules.graph, forward_pass(rules.graph, choice, start, int(as_bits(ups)))
        taken = ~np.isin(steps.actions, (PLACE_BET, NO_ACTION))
        states, actions = steps.states[taken], steps.actions[taken]
        orders = steps.orders()[taken][:, ups]
        hands, leads_to = graph.hand[states], graph.leads_to[states, actions]
        waits = (leads_to == ENDS_HAND) & graph.needs_dealer[graph.payoff[states, actions]]
        paid = (leads_to == ENDS_HAND) & ~waits
        step, rank = np.nonzero((leads_to >= 0)[:, None] & (AFTER_DRAW[hands] == OVER_21))
        cards = COUNTS[hands]
        ends = np.concatenate([cards[waits], cards[paid], cards[step] + ONE_CARD[rank]])
        reached = np.concatenate([orders[waits], orders[paid], orders[step]])
        settled = reached * (np.arange(len(ends)) >= waits.sum())[:, None]
        both = self._transform(ends, np.hstack([reached, settled]))
        return both.reshape(2, -1, *both.shape[1:])

    def _dealer(self, rules: CompiledRules) -> tuple[np.ndarray, ...]:
        """The transforms of a natural, any other finished hand, and two cards left unplayed."""
        rule = rules.dealer
        target = min(rule.targets, key=lambda each: abs(each - _USUAL_TARGET))
        played = played_in_view(rule, target)
        natural = played.is_natural & rule.natural_stands
        wanted = natural, ~played.draws & ~natural, (played.size == 2) & ~natural
        return tuple(self._transform(*played.hands.where(each)) for each in wanted)

    def _transform(self, cards: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """The transform of cards[hand, rank] that are held in orders[hand, up]."""
        weights = self._powers[np.arange(N_RANKS), cards].prod(axis=1)
        sizes, sums = cards.sum(axis=1), cards @ self._tags
        # One hand fills a small corner of the table, so two products of matrices beat an FFT.
        size_range = np.arange(sizes.max(initial=0) + 1)
        sum_range = np.arange(sums.min(initial=0), sums.max(initial=0) + 1)
        shape = orders.shape[1], len(size_range), len(sum_range)
        cells = np.arange(shape[0]), sizes[:, None], sums[:, None] - sum_range[0]
        places, chances = np.ravel_multi_index(cells, shape), orders * weights[:, None]
        table = np.bincount(places.ravel(), chances.ravel(), np.prod(shape)).reshape(shape)
        by_size, by_sum = self._waves[0][size_range], self._waves[1][sum_range % self._shape[1]]
        return by_size.T @ (table @ by_sum)
