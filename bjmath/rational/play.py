"""Every way that hands can be played: the hole card, each of the player's hands in turn.

Each `ScaledMean` is over every order of the cards still to come. What is legal, what an action
does and what a hand wins all come from `rulebook`.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import NamedTuple

from bjmath.model.actions import Action
from bjmath.model.cards import Cards, Known
from bjmath.model.chart import Chart
from bjmath.model.decks import Suits
from bjmath.model.errors import TooLargeError
from bjmath.model.questions import certain_blackjack
from bjmath.model.rules import Rules
from bjmath.rational import rulebook
from bjmath.rational.drawing import STEPS_PER_ACTION, CardEnumerator, RankCounts, ScaledMean
from bjmath.rational.rulebook import HandInPlay
from bjmath.rational.showdown import FinishedHands, Score, Showdown


class Knowledge(NamedTuple):
    """What a hand's choices go by, apart from the hand itself."""

    assumed: RankCounts
    """The shoe that the hand and the dealer's cards are taken to have come from."""
    known: Known
    """The dealer's cards that are face up, and what has been told of the other."""
    splits: int = 0
    by_own_values: bool = False
    """Whether a split hand does what is best for it, and not what it would do unsplit."""
    most_splits: int | None = None
    """Once the hand has been split, the highest limit on `splits` that cannot empty the shoe."""


class RoundState(NamedTuple):
    """The state of a round, apart from the shoe and the hand in play."""

    knowledge: Knowledge
    dealer_cards: Cards
    waiting: tuple[HandInPlay, ...] = ()
    """The split hands that have yet to get their second cards."""
    second: tuple[Knowledge, HandInPlay] | None = None
    """Under SWITCH, the hand that is played after the first and all that is split from it."""
    done: FinishedHands = ()


AfterHoleCard = Callable[[Cards, RankCounts], ScaledMean]
"""A mean, given the dealer's two cards and the shoe that they leave."""


class Player:
    """Follows `chart`, or without one takes the action with the highest EV."""

    def __init__(
        self, rules: Rules, enumerator: CardEnumerator, suits: Suits, chart: Chart | None
    ) -> None:
        self.rules, self.enumerator, self.chart = rules, enumerator, chart
        self.round = RoundEnumerator(self, suits)
        self.choose = cache(self._choose)
        self.most_splits = cache(self._most_splits)
        self.has_left_out = False
        """Whether a choice that it weighed had an action that could empty the shoe."""

    def _most_splits(self, knowledge: Knowledge, hand: HandInPlay) -> int | None:
        """The highest limit on splits at which splitting this pair cannot empty the shoe."""
        for limit in reversed(self._limits_on_splits(knowledge, hand)):
            tried = knowledge._replace(most_splits=limit)
            if self.round.before_peek(tried, hand, Action.SPLIT) is not None:
                return limit
        return None

    def lower_limit_on_hands(self, knowledge: Knowledge, hand: HandInPlay) -> int | None:
        """The most hands that splitting this pair can make, if the shoe lowers the rules' limit."""
        limit = self.most_splits(knowledge, hand)
        is_lower = limit is not None and limit < self._limits_on_splits(knowledge, hand)[-1]
        return limit - knowledge.splits + 1 if limit and is_lower else None

    def _limits_on_splits(self, knowledge: Knowledge, hand: HandInPlay) -> range:
        """From one more split, to the most that the rules and the pair's cards allow."""
        pair = hand.cards[0]
        most = rulebook.most_splits(self.rules, pair)
        if not self.enumerator.is_infinite:
            most = min(most, knowledge.splits + knowledge.assumed[pair - 1] - 1)
        elif most == inf:
            raise TooLargeError(
                "unlimited splits on the infinite deck never end: set a limit, such as SPL1"
            )
        return range(knowledge.splits + 1, int(most) + 1)

    def _choose(self, knowledge: Knowledge, hand: HandInPlay) -> Action | None:
        """The hand's action, or None if every action is left out."""
        legal = rulebook.legal_actions(self.rules, hand, knowledge.known.shown[0], knowledge.splits)
        if knowledge.splits == knowledge.most_splits:
            legal = tuple(act for act in legal if act != Action.SPLIT)
        if hand.pair and Action.SPLIT in legal:
            return Action.SPLIT
        if hand.doubles and len(legal) == 1:
            return legal[0]
        hand = hand._replace(typed=())  # Strategies do not read suits.
        if not knowledge.by_own_values:
            knowledge, hand = (
                Knowledge(knowledge.assumed, knowledge.known),
                rulebook.as_if_unsplit(hand),
            )
        ev = partial(self.round.before_peek, knowledge, hand)
        if self.chart:
            history = {"doubled": hand.doubles > 0, "free": hand.first_bet == "free"}
            wanted = self.chart.preferences(hand.cards, knowledge.known, self.rules, **history)
            tried = [act for act in wanted if act in legal]
            chosen = next((act for act in tried if ev(act) is not None), None)
            self.has_left_out |= chosen not in tried[:1]
            return chosen
        # Backwards, so that a split that is too large is refused before other work is done.
        evs = {act: value for act in reversed(legal) if (value := ev(act)) is not None}
        self.has_left_out |= len(evs) < len(legal)
        return max(reversed(evs), key=evs.__getitem__, default=None)


class RoundEnumerator:
    """The mean of the round's net win, or of its `score`, once the first cards are dealt."""

    def __init__(self, player: Player, suits: Suits, score: Score | None = None) -> None:
        self.player, self.rules, self.enumerator = player, player.rules, player.enumerator
        unit = self.enumerator.unit
        score = score or (lambda net: int(net * unit))
        self.showdown = Showdown(self.rules, self.enumerator, suits, score)
        self.act = cache(self._act)
        self.with_card = cache(self._with_card)
        self.finished = cache(partial(rulebook.finished, self.rules))
        self.is_bust = cache(partial(rulebook.is_bust, self.rules))
        self._alike: dict[Hashable, Cards] = {}

    def over_hole_cards(self, known: Known, unseen: RankCounts, value: AfterHoleCard) -> ScaledMean:
        """The mean of `value` over the dealer's second card, unless that is face up.

        A card that the player knows it is not counts as 0.
        """
        shown, among = known
        if len(shown) == 2:
            return value(shown, unseen)
        return self.enumerator.mean(
            unseen,
            lambda hole, shoe: value((*shown, hole), shoe) if hole in among or not among else 0,
        )

    def given_no_blackjack(
        self, known: Known, unseen: RankCounts, value: AfterHoleCard
    ) -> Fraction | None:
        """As `over_hole_cards`, but over only those that let the round go on after the peek."""

        def where_round_goes_on(value: AfterHoleCard) -> ScaledMean:
            ends = partial(rulebook.peek_ends_round, self.rules)
            return self.over_hole_cards(
                known, unseen, lambda cards, shoe: 0 if ends(cards) else value(cards, shoe)
            )

        unit = self.enumerator.unit
        if not (chance := where_round_goes_on(lambda _cards, _shoe: unit)):
            raise certain_blackjack()
        mean = where_round_goes_on(value)
        return None if mean is None else Fraction(mean * unit, chance)

    def before_peek(self, knowledge: Knowledge, hand: HandInPlay, action: Action) -> ScaledMean:
        """The mean of a lone hand's `action`, over every hole card."""
        return self.over_hole_cards(knowledge.known, *self._lone_hand(knowledge, hand, action))

    def after_peek(self, knowledge: Knowledge, hand: HandInPlay, action: Action) -> Fraction | None:
        """The mean of a lone hand's `action`, given that the dealer has no blackjack."""
        return self.given_no_blackjack(knowledge.known, *self._lone_hand(knowledge, hand, action))

    def _lone_hand(
        self, knowledge: Knowledge, hand: HandInPlay, action: Action
    ) -> tuple[RankCounts, AfterHoleCard]:
        """The cards that the hand has not seen, and what its action is worth."""

        def value(dealer_cards: Cards, shoe: RankCounts) -> ScaledMean:
            ends = rulebook.peek_ends_round(self.rules, dealer_cards)
            taken = rulebook.action_when_peek_ends_round(action) if ends else action
            return self.act(RoundState(knowledge, dealer_cards), shoe, hand, taken)

        seen = knowledge.known.shown + hand.cards
        return self.enumerator.without(knowledge.assumed, seen), value

    def play(self, table: RoundState, shoe: RankCounts, hand: HandInPlay) -> ScaledMean:
        """Take the player's next action, unless the hand is bust."""
        if self.is_bust(hand.cards):
            return self._finish(table, shoe, hand, Action.STAND)
        action = self.player.choose(table.knowledge, hand)
        if action == Action.STAND and hand.doubles:
            return self._finish(table, shoe, hand, action)
        return None if action is None else self.act(table, shoe, hand, action)

    def _act(
        self, table: RoundState, shoe: RankCounts, hand: HandInPlay, action: Action
    ) -> ScaledMean:
        self.enumerator.spend(STEPS_PER_ACTION)
        if action == Action.SPLIT:
            return self._split(table, shoe, hand)
        if action not in rulebook.DRAWS_A_CARD:
            return self._finish(table, shoe, hand, action)
        if action == Action.DOUBLE:
            hand = rulebook.doubled(self.rules, hand)
        return self.enumerator.mean(
            shoe, lambda card, rest: self.play(table, rest, self.with_card(hand, card))
        )

    def _split(self, table: RoundState, shoe: RankCounts, hand: HandInPlay) -> ScaledMean:
        """Start the first hand from one pair card. `_finish` starts the other."""
        self.enumerator.require_small_enough_to_split()
        first, new = rulebook.split(self.rules, hand)
        assumed, known, splits, by_own_values, most_splits = table.knowledge
        most_splits = most_splits or self.player.most_splits(
            table.knowledge, hand._replace(typed=())
        )
        if most_splits is None:
            return None
        if (by_own_values or not splits) and not self.player.chart:
            removed = rulebook.removed_for_split_choices(self.rules, first.pair)
            assumed = self.enumerator.without(assumed, removed)
        knowledge = Knowledge(assumed, known, splits + 1, most_splits=most_splits)
        table = table._replace(knowledge=knowledge, waiting=(new, *table.waiting))
        return self.act(table, shoe, first, Action.HIT)

    def _finish(
        self, table: RoundState, shoe: RankCounts, hand: HandInPlay, action: Action
    ) -> ScaledMean:
        """Go on to the player's next hand, or after the last to the dealer."""
        knowledge, dealer_cards, waiting, second, done = table
        done = tuple(sorted((*done, self.finished(hand, action, knowledge.known.shown[0]))))
        if waiting:
            table = RoundState(knowledge, dealer_cards, waiting[1:], second, done)
            return self.act(table, shoe, waiting[0], Action.HIT)
        if second:
            return self.play(RoundState(second[0], dealer_cards, done=done), shoe, second[1])
        return self.showdown.mean(dealer_cards, shoe, done)

    def _with_card(self, hand: HandInPlay, card: int) -> HandInPlay:
        cards = tuple(sorted((*hand.cards, card)))
        if self.enumerator.is_infinite and len(cards) > 2 and not hand.typed:
            # With nothing removed from the deck, one hand can stand for all that play like it.
            chart = self.player.chart
            length = len(cards) if chart and chart.counts_cards else 0
            features = rulebook.features_that_matter(self.rules, cards), length
            cards = self._alike.setdefault(features, cards)
        return hand._replace(cards=cards)
