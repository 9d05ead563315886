"""A round as it is dealt: the hole card, then each of the player's hands, then the dealer's."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from bjmath.model.actions import Action
from bjmath.model.cards import Cards, hand_total
from bjmath.model.chart import Chart, preferences
from bjmath.model.rules import Rules
from bjmath.rational import rulebook
from bjmath.rational.drawing import Counts, Deck, TooLargeError, Value
from bjmath.rational.rulebook import Finished

STEPS_PER_ACTION = 10


def dealer_play(
    rules: Rules, deck: Deck, player_total: int, score: Callable[[int], int]
) -> Callable[[Counts, int, bool], Value]:
    """The mean `score` of the dealer's final total, from a shoe and two or more cards."""
    final_score = cache(score)

    def play(shoe: Counts, total: int, soft: bool) -> Value:
        if rulebook.dealer_stops(rules, total, soft, player_total):
            return final_score(total)
        return draw(shoe, total, soft)

    @cache
    def draw(shoe: Counts, total: int, soft: bool) -> Value:
        return deck.mean(
            shoe, lambda card, rest: play(rest, *rulebook.total_after(rules, total, soft, card))
        )

    return play


class Seat(NamedTuple):
    """The state of a round, apart from the shoe and the hand in play."""

    assumed: Counts
    """The shoe, before any card is dealt, that the player's choices are made for."""
    up: int
    hole: int
    pair: int = 0
    """The card that has been split, if any."""
    splits: int = 0
    done: tuple[Finished, ...] = ()


class Player:
    """Follows `chart`, or without one takes the action with the highest EV."""

    def __init__(self, rules: Rules, deck: Deck, chart: Chart | None) -> None:
        self.rules, self.deck, self.chart = rules, deck, chart
        self.round = RoundMean(self, lambda net: int(net * deck.unit))
        self.choose = cache(self._choose)

    def _choose(
        self, assumed: Counts, up: int, cards: Cards, pair: int, splits: int
    ) -> Action | None:
        """The hand's action, judged as if it were unsplit; None if every action is left out."""
        legal = rulebook.legal_actions(self.rules, cards, up, pair, splits)
        if pair and Action.SPLIT in legal:
            return Action.SPLIT
        ev = partial(self.round.before_peek, assumed, up, cards)
        if self.chart:
            wanted = preferences(self.chart, cards, up, self.rules)
            return next((act for act in wanted if act in legal and ev(act) is not None), None)
        # Backwards, so that a split that is too large is refused before other work is done.
        evs = {act: value for act in reversed(legal) if (value := ev(act)) is not None}
        return max(reversed(evs), key=evs.__getitem__, default=None)


class RoundMean:
    """The mean `score` of the round's net win, from any point in the round."""

    def __init__(self, player: Player, score: Callable[[Fraction], int]) -> None:
        self.player, self.rules, self.deck, self.score = player, player.rules, player.deck, score
        self.act = cache(self._act)
        self.with_card = cache(self._with_card)
        self.finished = cache(partial(rulebook.finished, self.rules))
        self.settle = cache(self._settle)
        self.dealer_against = cache(self._dealer_against)
        self._alike: dict[tuple[int, bool, int], Cards] = {}

    def deal(self, up: int, cards: Cards = ()) -> Value:
        """From the up-card, while the player has at most two cards."""
        full = self.deck.full
        if len(cards) < 2:
            unseen = self.deck.without(full, (up, *cards))
            return self.deck.mean(
                unseen, lambda card, _: self.deal(up, self.with_card(cards, card))
            )
        if hand_total(cards, self.rules.aces)[0] > 21:
            return self.score(Fraction(-1))
        action = self.player.choose(full, up, cards, 0, 0)
        return None if action is None else self.before_peek(full, up, cards, action)

    def peek_ends_round(self, up: int, hole: int) -> bool:
        return self.rules.hole_card == "PEEK" and rulebook.is_blackjack(self.rules, (up, hole))

    def before_peek(self, assumed: Counts, up: int, cards: Cards, action: Action) -> Value:
        """An unsplit hand's `action`, over every hole card."""

        def with_hole(hole: int, shoe: Counts) -> Value:
            ends = self.peek_ends_round(up, hole) and action != Action.SURRENDER
            return self.act(Seat(assumed, up, hole), shoe, cards, Action.STAND if ends else action)

        return self.deck.mean(self.deck.without(assumed, (up, *cards)), with_hole)

    def after_peek(self, assumed: Counts, up: int, cards: Cards, action: Action) -> Fraction | None:
        """The same, over the hole cards that let the round go on."""
        weighted = ways = 0
        for hole, count, shoe in self.deck.draws(self.deck.without(assumed, (up, *cards))):
            if not self.peek_ends_round(up, hole):
                if (value := self.act(Seat(assumed, up, hole), shoe, cards, action)) is None:
                    return None
                weighted, ways = weighted + count * value, ways + count
        return Fraction(weighted, ways)

    def _act(self, seat: Seat, shoe: Counts, cards: Cards, action: Action) -> Value:
        self.deck.spend(STEPS_PER_ACTION)
        mean, with_card = self.deck.mean, self.with_card
        match action:
            case Action.STAND:
                return self._finish(seat, shoe, cards, 1)
            case Action.HIT:
                return mean(shoe, lambda card, rest: self._play(seat, rest, with_card(cards, card)))
            case Action.DOUBLE:
                return mean(
                    shoe, lambda card, rest: self._finish(seat, rest, with_card(cards, card), 2)
                )
            case Action.SPLIT:
                return self._split(seat, shoe, cards[0])
        timing = rulebook.surrender_against(self.rules, seat.up)
        assert timing
        return self._showdown(seat, shoe, (Finished(timing),))

    def _play(self, seat: Seat, shoe: Counts, cards: Cards) -> Value:
        if self.finished(cards, 1, False).state == "bust":
            return self._finish(seat, shoe, cards, 1)
        action = self.player.choose(seat.assumed, seat.up, cards, seat.pair, seat.splits)
        return None if action is None else self.act(seat, shoe, cards, action)

    def _split(self, seat: Seat, shoe: Counts, pair: int) -> Value:
        if self.deck.is_infinite and self.rules.splits is None:
            raise TooLargeError(
                "unlimited splits on the infinite deck never end: set a limit, such as SPL1"
            )
        self.deck.require_small_enough_to_split()
        if self.rules.split_play == "CDP1" and not self.player.chart:
            seat = seat._replace(assumed=self.deck.without(self.deck.full, (pair,)))
        return self.act(seat._replace(pair=pair, splits=seat.splits + 1), shoe, (pair,), Action.HIT)

    def _finish(self, seat: Seat, shoe: Counts, cards: Cards, bet: int) -> Value:
        """Go on to the next split hand, or after the last to the dealer."""
        done = tuple(sorted((*seat.done, self.finished(cards, bet, seat.splits > 0))))
        if len(done) <= seat.splits:
            return self.act(seat._replace(done=done), shoe, (seat.pair,), Action.HIT)
        return self._showdown(seat, shoe, done)

    def _showdown(self, seat: Seat, shoe: Counts, hands: tuple[Finished, ...]) -> Value:
        total, soft = hand_total((seat.up, seat.hole), self.rules.aces)
        blackjack = total == 21
        beats_all = blackjack and self.rules.dealer_blackjack == "DBJ"
        if beats_all or all(hand.state != "live" for hand in hands):
            return self.settle(hands, total, blackjack)
        return self.dealer_against(hands)(shoe, total, soft)

    def _dealer_against(self, hands: tuple[Finished, ...]) -> Callable[[Counts, int, bool], Value]:
        # Only a dealer who chases the player reads the total, and he faces a single hand.
        return dealer_play(
            self.rules, self.deck, hands[0].total, lambda total: self.settle(hands, total, False)
        )

    def _settle(self, hands: tuple[Finished, ...], total: int, blackjack: bool) -> int:
        self.deck.spend(STEPS_PER_ACTION)
        return self.score(rulebook.net_win(self.rules, hands, total, blackjack))

    def _with_card(self, cards: Cards, card: int) -> Cards:
        hand = tuple(sorted((*cards, card)))
        if not self.deck.is_infinite or len(hand) <= 2:
            return hand
        # With nothing removed from the deck, one hand can stand for all that play like it.
        size = len(hand) if self.rules.charlie else 0
        return self._alike.setdefault((*hand_total(hand, self.rules.aces), size), hand)
