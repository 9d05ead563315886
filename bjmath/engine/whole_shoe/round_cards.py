"""How many cards a round takes from the infinite deck, and what their tags add up to.

Given what the dealer shows, the hands are independent, so their generating functions multiply. A
*transform* is such a function, as the Fourier transform of chance[up, cards, sum of tags].
"""

from collections.abc import Sequence

import numpy as np

from bjmath.engine.dealer.hands import played_in_view
from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import (
    AFTER_DRAW,
    COUNTS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    OVER_21,
)
from bjmath.engine.graph.states import ENDS_HAND, NO_ACTION, PLACE_BET, Start
from bjmath.engine.graph.up_cards import ALL_UPS, N_UPS, as_bits
from bjmath.engine.resplits.factors import KINDS
from bjmath.engine.resplits.other_hands import SplitHand, endings
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.splits.starts import hand_groups, start_of
from bjmath.model.actions import SPLIT

Choices = Sequence[np.ndarray]
"""A strategy, as each view's `StrategyValues.all_choices`."""

_ANY, _SETTLED = range(2)
_MOST_HANDS = 8  # Further resplits are too rare to change where rounds start.
_USUAL_TARGET = 18  # The total that a dealer who chases the player is taken to chase.
_ROUNDING = 1e-13


class RoundCards:
    """A table dealt each rank with the probability deck[rank]. All seats but one play `basic`."""

    def __init__(
        self,
        views: Sequence[CompiledRules],
        deck: np.ndarray,
        tags: tuple[int, ...],
        seats: int,
        basic: Choices,
    ) -> None:
        self._views, self.deck, self._tags = views, deck, np.array(tags)
        self._boxes = 1 + views[0].has_two_hands
        hands = self._boxes * seats
        most_cards = 28 + 6 * hands
        self._shape = most_cards, most_cards * max(map(abs, tags)) + 1
        self._dealers = [self._dealer(view) for view in views]
        self._dealt = self._transform(COUNTS[OPENINGS], OPENING_ORDERS[:, None]) ** hands
        self._others = self._seat(basic) ** (seats - 1) if seats > 1 else 1.0

    def chances(self, choices: Choices) -> np.ndarray:
        """chance[cards, sum of tags] if the one seat plays `choices`. The middle column is 0."""
        total = 0.0
        for view, seats, (natural, played, unplayed) in zip(
            self._views, self._seat(choices) * self._others, self._dealers, strict=True
        ):
            live, settled = seats[_ANY] - seats[_SETTLED], seats[_SETTLED]
            total += live * played + settled * unplayed
            total += natural * np.where(view.peeks[:, None, None], self._dealt, seats[_ANY])
        chances = np.fft.fftshift(np.fft.irfft2(np.sum(total, axis=0), self._shape), axes=1)
        return chances * (chances > _ROUNDING)

    def _seat(self, choices: Choices) -> np.ndarray:
        """transform[view, _ANY or _SETTLED, up], where a settled seat needs no dealer's hand."""
        by_view = map(self._box, self._views, choices)
        return np.array(list(by_view)) ** self._boxes

    def _box(self, rules: CompiledRules, choices: np.ndarray) -> np.ndarray:
        total = self._hand(rules, choices[0], rules.round_start, ALL_UPS)
        for pair in rules.splittable:
            if ups := int(as_bits(choices[0, rules.pair_states[pair]] == SPLIT)):
                which = hand_groups(rules, pair)[0]
                starts = (start_of(rules, pair, SplitHand(kind, which)) for kind in KINDS)
                early, paired = (self._hand(rules, choices[1 + pair], each, ups) for each in starts)
                for end in endings(min(rules.most_hands[pair], _MOST_HANDS), np.inf):
                    total += (
                        end.orders * early**end.early * (early + paired) ** (end.hands - end.early)
                    )
        return total

    def _hand(self, rules: CompiledRules, choice: np.ndarray, start: Start, ups: int) -> np.ndarray:
        """transform[_ANY or _SETTLED, up] of a hand that is played from `start` and not split."""
        graph, steps = rules.graph, forward_pass(rules.graph, choice, start, ups)
        taken = ~np.isin(steps.actions, (PLACE_BET, NO_ACTION))
        states, actions, orders = steps.states[taken], steps.actions[taken], steps.orders()[taken]
        hands, leads_to = graph.hand[states], graph.leads_to[states, actions]
        waits = (leads_to == ENDS_HAND) & graph.needs_dealer[graph.payoff[states, actions]]
        paid = (leads_to == ENDS_HAND) & ~waits
        step, rank = np.nonzero((leads_to >= 0)[:, None] & (AFTER_DRAW[hands] == OVER_21))
        cards = COUNTS[hands]
        settled = self._transform(cards[paid], orders[paid])
        settled += self._transform(cards[step] + ONE_CARD[rank], orders[step])
        return np.array([settled + self._transform(cards[waits], orders[waits]), settled])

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
        weights = (self.deck**cards).prod(axis=1)
        places = np.ravel_multi_index((cards.sum(axis=1), cards @ self._tags), self._shape, "wrap")
        size = self._shape[0] * self._shape[1]
        by_up = places[:, None] + size * np.arange(N_UPS)
        chances = np.broadcast_to(orders * weights[:, None], by_up.shape)
        table = np.bincount(by_up.ravel(), chances.ravel(), N_UPS * size)
        return np.fft.rfft2(table.reshape(N_UPS, *self._shape))
