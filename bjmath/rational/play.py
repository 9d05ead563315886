"""Every way that a round can be dealt: the hole card, the player's hands in turn, the dealer's.

Each `ScaledMean` is over every order of the cards still to come. What is legal, what an action
does and what a hand wins all come from `rulebook`.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from bjmath.model.actions import Action
from bjmath.model.cards import Cards
from bjmath.model.chart import Chart, preferences
from bjmath.model.rules import Rules
from bjmath.rational import rulebook
from bjmath.rational.drawing import CardEnumerator, RankCounts, ScaledMean, TooLargeError
from bjmath.rational.rulebook import FinishedHand

STEPS_PER_ACTION = 10


def dealer_play(
    rules: Rules, enumerator: CardEnumerator, player_total: int, score: Callable[[int], int]
) -> Callable[[RankCounts, int, bool], ScaledMean]:
    """The mean `score` of the dealer's final total, from a shoe and two or more cards."""
    final_score = cache(score)

    def play(shoe: RankCounts, total: int, soft: bool) -> ScaledMean:
        if rulebook.dealer_stops(rules, total, soft, player_total):
            return final_score(total)
        return draw(shoe, total, soft)

    @cache
    def draw(shoe: RankCounts, total: int, soft: bool) -> ScaledMean:
        return enumerator.mean(
            shoe, lambda card, rest: play(rest, *rulebook.total_after(rules, total, soft, card))
        )

    return play


class RoundState(NamedTuple):
    """The state of a round, apart from the shoe and the hand in play."""

    assumed: RankCounts
    """The shoe, before any card is dealt, that the player's choices are made for."""
    up: int
    hole: int
    pair: int = 0
    """The card that has been split, if any."""
    splits: int = 0
    done: tuple[FinishedHand, ...] = ()
    """The split hands that are already played."""
    plain_21: bool = False
    """Whether an unsplit ace and ten stand in for a split hand, and so are no blackjack."""


class Player:
    """Follows `chart`, or without one takes the action with the highest EV."""

    def __init__(self, rules: Rules, enumerator: CardEnumerator, chart: Chart | None) -> None:
        self.rules, self.enumerator, self.chart = rules, enumerator, chart
        self.round = RoundEnumerator(self, lambda net: int(net * enumerator.unit))
        self.choose = cache(self._choose)

    def _choose(
        self, assumed: RankCounts, up: int, cards: Cards, pair: int, splits: int
    ) -> Action | None:
        """The hand's action, judged as if it were unsplit; None if every action is left out."""
        legal = rulebook.legal_actions(self.rules, cards, up, pair, splits)
        if pair and Action.SPLIT in legal:
            return Action.SPLIT
        plain_21 = bool(pair) and rulebook.is_blackjack(self.rules, cards)
        ev = partial(self.round.before_peek, assumed, up, cards, plain_21=plain_21)
        if self.chart:
            wanted = preferences(self.chart, cards, up, self.rules)
            return next((act for act in wanted if act in legal and ev(act) is not None), None)
        # Backwards, so that a split that is too large is refused before other work is done.
        evs = {act: value for act in reversed(legal) if (value := ev(act)) is not None}
        return max(reversed(evs), key=evs.__getitem__, default=None)


class RoundEnumerator:
    """The mean `score` of the round's net win, from any point in the round."""

    def __init__(self, player: Player, score: Callable[[Fraction], int]) -> None:
        self.player, self.rules, self.enumerator, self.score = (
            player,
            player.rules,
            player.enumerator,
            score,
        )
        self.act = cache(self._act)
        self.with_card = cache(self._with_card)
        self.finished = cache(partial(rulebook.finished, self.rules))
        self.is_bust = cache(partial(rulebook.is_bust, self.rules))
        self.settle = cache(self._settle)
        self.dealer_against = cache(self._dealer_against)
        self._alike: dict[Hashable, Cards] = {}

    def deal(self, up: int, cards: Cards = ()) -> ScaledMean:
        """The mean from the up-card and the player's first `cards`, at most two."""
        full = self.enumerator.full
        if len(cards) < 2:
            unseen = self.enumerator.without(full, (up, *cards))
            return self.enumerator.mean(
                unseen, lambda card, _: self.deal(up, self.with_card(cards, card))
            )
        if self.is_bust(cards):
            bust = self.finished(cards, Action.STAND, up, False)
            return self.score(rulebook.net_win(self.rules, (bust,), 0, False))
        action = self.player.choose(full, up, cards, 0, 0)
        return None if action is None else self.before_peek(full, up, cards, action)

    def before_peek(
        self, assumed: RankCounts, up: int, cards: Cards, action: Action, plain_21: bool = False
    ) -> ScaledMean:
        """The mean of an unsplit hand's `action`, over every hole card."""

        def with_hole(hole: int, shoe: RankCounts) -> ScaledMean:
            ends = rulebook.peek_ends_round(self.rules, up, hole)
            taken = rulebook.action_when_peek_ends_round(action) if ends else action
            return self.act(RoundState(assumed, up, hole, plain_21=plain_21), shoe, cards, taken)

        return self.enumerator.mean(self.enumerator.without(assumed, (up, *cards)), with_hole)

    def after_peek(
        self, assumed: RankCounts, up: int, cards: Cards, action: Action
    ) -> Fraction | None:
        """As `before_peek`, but over only the hole cards that let the round go on."""
        weighted = ways = 0
        for hole, count, shoe in self.enumerator.draws(
            self.enumerator.without(assumed, (up, *cards))
        ):
            if not rulebook.peek_ends_round(self.rules, up, hole):
                if (value := self.act(RoundState(assumed, up, hole), shoe, cards, action)) is None:
                    return None
                weighted, ways = weighted + count * value, ways + count
        return Fraction(weighted, ways)

    def _act(self, state: RoundState, shoe: RankCounts, cards: Cards, action: Action) -> ScaledMean:
        self.enumerator.spend(STEPS_PER_ACTION)
        if action == Action.SPLIT:
            return self._split(state, shoe, cards[0])
        effect, with_card = rulebook.EFFECTS[action], self.with_card
        go_on = self._finish if effect.ends_hand else self._play
        if not effect.draws_card:
            return go_on(state, shoe, cards, action)
        return self.enumerator.mean(
            shoe, lambda card, rest: go_on(state, rest, with_card(cards, card), action)
        )

    def _play(
        self, state: RoundState, shoe: RankCounts, cards: Cards, last_action: Action
    ) -> ScaledMean:
        """Take the player's next action, unless the hand is bust."""
        if self.is_bust(cards):
            return self._finish(state, shoe, cards, last_action)
        action = self.player.choose(state.assumed, state.up, cards, state.pair, state.splits)
        return None if action is None else self.act(state, shoe, cards, action)

    def _split(self, state: RoundState, shoe: RankCounts, pair: int) -> ScaledMean:
        """Start the first hand from one pair card. `_finish` starts each of the others."""
        if self.enumerator.is_infinite and rulebook.splits_are_unlimited(self.rules):
            raise TooLargeError(
                "unlimited splits on the infinite deck never end: set a limit, such as SPL1"
            )
        self.enumerator.require_small_enough_to_split()
        removed = rulebook.removed_for_split_choices(self.rules, pair)
        if removed and not self.player.chart:
            state = state._replace(assumed=self.enumerator.without(self.enumerator.full, removed))
        return self.act(
            state._replace(pair=pair, splits=state.splits + 1), shoe, (pair,), Action.HIT
        )

    def _finish(
        self, state: RoundState, shoe: RankCounts, cards: Cards, last_action: Action
    ) -> ScaledMean:
        """Go on to the next split hand, or after the last to the dealer."""
        hand = self.finished(cards, last_action, state.up, state.splits > 0 or state.plain_21)
        done = tuple(sorted((*state.done, hand)))
        if len(done) <= state.splits:
            return self.act(state._replace(done=done), shoe, (state.pair,), Action.HIT)
        return self._showdown(state, shoe, done)

    def _showdown(
        self, state: RoundState, shoe: RankCounts, hands: tuple[FinishedHand, ...]
    ) -> ScaledMean:
        dealer_cards = (state.up, state.hole)
        total, soft = rulebook.total_of(self.rules, dealer_cards)
        if rulebook.dealer_must_play(self.rules, dealer_cards, hands):
            return self.dealer_against(hands)(shoe, total, soft)
        return self.settle(hands, total, rulebook.is_blackjack(self.rules, dealer_cards))

    def _dealer_against(
        self, hands: tuple[FinishedHand, ...]
    ) -> Callable[[RankCounts, int, bool], ScaledMean]:
        # Only a dealer who chases the player reads the total, and then there is one hand.
        return dealer_play(
            self.rules,
            self.enumerator,
            hands[0].total,
            lambda total: self.settle(hands, total, False),
        )

    def _settle(self, hands: tuple[FinishedHand, ...], total: int, blackjack: bool) -> int:
        self.enumerator.spend(STEPS_PER_ACTION)
        return self.score(rulebook.net_win(self.rules, hands, total, blackjack))

    def _with_card(self, cards: Cards, card: int) -> Cards:
        hand = tuple(sorted((*cards, card)))
        if not self.enumerator.is_infinite or len(hand) <= 2:
            return hand
        # With nothing removed from the deck, one hand can stand for all that play like it.
        return self._alike.setdefault(rulebook.features_that_matter(self.rules, hand), hand)
