"""The start of a round: the first cards, the choice to switch, and a given hand's history."""

from fractions import Fraction
from functools import cache

from bjmath.model.actions import Action
from bjmath.model.cards import ACE, Cards, Known
from bjmath.model.chart.play import switches
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.rules import Rules
from bjmath.rational import rulebook
from bjmath.rational.drawing import RankCounts, ScaledMean
from bjmath.rational.play import AfterHoleCard, Knowledge, Player, RoundEnumerator, RoundState
from bjmath.rational.rulebook import HandInPlay

BothHands = tuple[HandInPlay, HandInPlay]


def deal(
    play: RoundEnumerator, shown: Cards, cards: Cards = (), insure: bool = False
) -> ScaledMean:
    """The round's mean, from the dealer's cards that show and the player's cards so far."""
    rules, enumerator = play.rules, play.enumerator
    unseen = enumerator.without(enumerator.full, shown + cards)
    if len(shown) < rulebook.dealer_cards_shown(rules):
        return enumerator.mean(
            unseen, lambda card, _: deal(play, tuple(sorted((*shown, card))), cards)
        )
    if len(cards) < 2 * rulebook.hands_dealt(rules):
        return enumerator.mean(unseen, lambda card, _: deal(play, shown, (*cards, card), insure))
    total = 0
    for hole in rulebook.groups_of_hole_card(rules):
        known = Known(shown, hole)
        if len(cards) == 4:
            value = _with_two_hands(play, shown, cards[:2], cards[2:], unseen)
        else:
            value = _with_one_hand(play, Knowledge(enumerator.full, known), cards)
        if value is None:
            return None
        total += value
        if insure and shown == (ACE,):
            total += rulebook.hands_dealt(rules) * max(_insurance(play, known, unseen), 0)
    return total


def _with_one_hand(play: RoundEnumerator, knowledge: Knowledge, cards: Cards) -> ScaledMean:
    hand = rulebook.dealt(play.rules, cards)
    action = Action.STAND if play.is_bust(cards) else play.player.choose(knowledge, hand)
    return None if action is None else play.before_peek(knowledge, hand, action)


def _insurance(play: RoundEnumerator, known: Known, unseen: RankCounts) -> int:
    """The scaled mean of half a bet of insurance."""
    half = play.enumerator.unit // 2

    def paid(dealer_cards: Cards, _: RankCounts) -> int:
        has_blackjack = rulebook.is_blackjack(play.rules, dealer_cards)
        return half * rulebook.INSURANCE_ODDS if has_blackjack else -half

    return play.over_hole_cards(known, unseen, paid) or 0


def _with_two_hands(
    play: RoundEnumerator, shown: Cards, first: Cards, second: Cards, unseen: RankCounts
) -> ScaledMean:
    """The mean of a round under SWITCH, where a dealer's blackjack meets the hands as dealt."""
    kept, _ = rulebook.kept_and_switched(play.rules, first, second)
    choose = cache(lambda: _hands_to_play(play.player, shown, first, second))

    def value(dealer_cards: Cards, shoe: RankCounts) -> ScaledMean:
        if rulebook.peek_ends_round(play.rules, dealer_cards):
            stood = tuple(play.finished(hand, Action.STAND, shown[0]) for hand in kept)
            return play.showdown.mean(dealer_cards, shoe, stood)
        hands = choose()
        return None if hands is None else _in_turn(play, shown, hands)(dealer_cards, shoe)

    return play.over_hole_cards(Known(shown), unseen, value)


def _hands_to_play(player: Player, shown: Cards, first: Cards, second: Cards) -> BothHands | None:
    """The hands kept or switched, or None if both ways can empty the shoe."""
    rules, chart = player.rules, player.chart
    options = rulebook.kept_and_switched(rules, first, second)
    if chart and chart.switch_points:
        wanted = options[::-1] if switches(chart, first, second, shown[0], rules) else options
        return next((two for two in wanted if ev_of_both(player, shown, two) is not None), None)
    evs = {two: ev for two in options if (ev := ev_of_both(player, shown, two)) is not None}
    return max(evs, key=evs.__getitem__, default=None)


def ev_of_both(player: Player, shown: Cards, hands: BothHands) -> Fraction | None:
    """The scaled EV of two hands together, after the peek."""
    enumerator = player.enumerator
    unseen = enumerator.without(enumerator.full, shown + hands[0].cards + hands[1].cards)
    in_turn = _in_turn(player.round, shown, hands)
    return player.round.given_no_blackjack(Known(shown), unseen, in_turn)


def _in_turn(play: RoundEnumerator, shown: Cards, hands: BothHands) -> AfterHoleCard:
    """Play one hand and then the other. Each knows the other's two cards, but not its draws."""
    (first, second), enumerator = hands, play.enumerator
    first_knowledge = Knowledge(enumerator.without(enumerator.full, second.cards), Known(shown))
    second_knowledge = Knowledge(enumerator.without(enumerator.full, first.cards), Known(shown))
    return lambda dealer_cards, shoe: play.play(
        RoundState(first_knowledge, dealer_cards, second=(second_knowledge, second)), shoe, first
    )


def replay(question: HandQuestion) -> HandInPlay:
    """The hand that a question describes, refused if its splits or doubles were not legal."""
    rules, cards = question.rules, question.cards
    undoubled = len(cards) - question.doubled
    hand = rulebook.dealt(rules, cards[:undoubled])
    if question.splits:
        pair = rulebook.dealt(rules, cards[:1] * 2)
        first, new = rulebook.split(rules, pair)
        hand = (new if question.free else first)._replace(cards=hand.cards)
        if rulebook.is_bust(rules, pair.cards) or not _can_be_drawn(rules, hand, question.up):
            raise question.cannot_occur()
    for card in cards[undoubled:]:
        if Action.DOUBLE not in rulebook.legal_actions(rules, hand, question.up):
            raise question.cannot_occur()
        hand = rulebook.doubled(rules, hand)._replace(cards=tuple(sorted((*hand.cards, card))))
    return hand._replace(typed=question.typed[: len(cards)])


def _can_be_drawn(rules: Rules, hand: HandInPlay, up: int) -> bool:
    """Whether a split hand can hit its way to these cards, in any order."""
    cards = hand.cards
    earlier = {hand._replace(cards=cards[:at] + cards[at + 1 :]) for at in range(len(cards))}
    return len(cards) == 2 or any(
        hand.pair in each.cards
        and Action.HIT in rulebook.legal_actions(rules, each, up)
        and _can_be_drawn(rules, each, up)
        for each in earlier
    )
