"""Builds a `Round` from the events that a kernel recorded."""

from collections.abc import Callable

from bjmath.model.actions import ACTIONS, Action
from bjmath.model.result import Context
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels import rule_meanings as meanings
from bjmath.simulation.round_record import SWITCH_CHOICES, Card, Hand, Round, RoundStep, added_bets


class RoundReader:
    """Builds a `Round` from the simulator's events, up to the first question if there is one."""

    def __init__(self, seats: int, context: Context, value_of_hand: Callable[[int], float]) -> None:
        self._context, self._value_of_hand = context, value_of_hand
        boxes = range(1, context.rules.boxes + 1)
        self._hands = [[Hand(seat + 1, box, box=box) for box in boxes] for seat in range(seats)]
        self._dealer: list[Card] = []
        self._hole: Card | None = None
        self._steps: list[RoundStep] = []
        self._insured: list[int] = []
        self._shuffled = self._has_hole_card = self._dealer_blackjack = False

    def read(self, number: int, happened: list[list[int]]) -> Round:
        """The round that these events, each (kind, seat, value), describe."""
        turn, options = None, 0
        for kind, seat, value in happened:
            if kind == events.QUESTION_ASKED:
                turn, options = self._in_play(seat), value
                break
            if seat == events.DEALER_SEAT:
                self._dealer_event(kind, value)
            else:
                self._seat_event(kind, seat, value)
        actions = tuple(action for bit, action in enumerate(ACTIONS) if options >> bit & 1)
        return Round(
            number,
            tuple(hand for seat in self._hands for hand in seat),
            tuple(self._dealer),
            tuple(self._steps),
            tuple(self._insured),
            self._shuffled,
            self._context,
            turn,
            SWITCH_CHOICES if options == events.SWITCH_QUESTION else actions,
            self._has_hole_card,
            self._dealer_blackjack,
        )

    def _dealer_event(self, kind: int, value: int) -> None:
        if self._hole:  # The dealer's next event comes after the players have finished.
            self._dealer.append(self._hole)
            self._steps.append(RoundStep("reveal", None, self._hole))
        self._hole = Card.of(value) if kind == events.HOLE_CARD_DEALT else None
        self._shuffled |= kind == events.SHOE_SHUFFLED
        self._has_hole_card |= kind == events.HOLE_CARD_DEALT
        if kind == events.DEALER_FINISHED:
            self._dealer_blackjack = value == meanings.DEALER_BLACKJACK
        if kind == events.CARD_DEALT:
            self._dealer.append(Card.of(value))
            self._steps.append(RoundStep("card", None, self._dealer[-1]))

    def _seat_event(self, kind: int, seat: int, value: int) -> None:
        if kind == events.HAND_SETTLED:
            self._settle(next(hand for hand in self._hands[seat] if hand.value is None), value)
            return
        hand = self._in_play(seat)
        if kind == events.CARD_DEALT:
            if not hand.actions:  # The first cards go round the seat's boxes.
                hand = min(self._hands[seat], key=lambda each: len(each.cards))
            hand = self._put(hand._replace(cards=(*hand.cards, Card.of(value))))
            self._steps.append(RoundStep("card", hand, hand.cards[-1]))
        elif kind == events.HAND_FINISHED:
            self._finish(hand, value)
        elif kind == events.INSURANCE_TAKEN:
            self._insured.append(hand.seat)
            self._steps.append(RoundStep("insurance", hand, None))
        elif kind == events.ACTION_CHOSEN:
            self._act(hand, ACTIONS[value])
        elif kind == events.SWITCH_DECIDED:
            self._switch(seat, bool(value))

    def _act(self, hand: Hand, action: Action) -> None:
        self._steps.append(RoundStep("action", hand, action))
        own, free = added_bets(self._context.rules, hand, action)
        hand = hand._replace(actions=(*hand.actions, action))
        if action != Action.SPLIT:
            self._put(hand._replace(bets=hand.bets + own, free_bets=hand.free_bets + free))
            return
        self._put(hand._replace(cards=hand.cards[:1]))
        hands = self._hands[hand.seat - 1]
        place = sum(each.box <= hand.box for each in hands)
        hands.insert(place, hand._replace(cards=hand.cards[1:], bets=own, free_bets=free))
        hands[place:] = [
            each._replace(number=at) for at, each in enumerate(hands[place:], place + 1)
        ]

    def _switch(self, seat: int, swaps: bool) -> None:
        first, second = self._hands[seat]
        self._steps.append(RoundStep("switch", first, SWITCH_CHOICES[swaps]))
        for hand, other in ((first, second), (second, first)) if swaps else ():
            swapped = self._put(hand._replace(cards=(hand.cards[0], other.cards[1]), switched=True))
            self._steps.append(RoundStep("swap", swapped, swapped.cards[1]))

    def _settle(self, hand: Hand, settled: int) -> None:
        value = self._value_of_hand(settled)
        ordinary = float(self._context.rules.blackjack_pays) if hand.blackjack else 1
        self._put(hand._replace(value=value, bonus=value > ordinary * (hand.bets + hand.free_bets)))

    def _finish(self, hand: Hand, ending: int) -> None:
        finished = hand._replace(
            finished=True,
            blackjack=ending == meanings.PLAYER_BLACKJACK,
            busted=ending == meanings.BUSTED,
            surrendered=ending in (meanings.SURRENDERED_EARLY, meanings.SURRENDERED_LATE),
            charlie=ending == meanings.CHARLIE,
            rescued=ending == meanings.RESCUED,
        )
        self._put(finished)

    def _in_play(self, seat: int) -> Hand:
        return next(hand for hand in self._hands[seat] if not hand.finished)

    def _put(self, hand: Hand) -> Hand:
        self._hands[hand.seat - 1][hand.number - 1] = hand
        return hand
