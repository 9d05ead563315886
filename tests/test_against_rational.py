"""The engine and the rational checker share no algorithm, and must agree on everything."""

from collections import Counter
from itertools import product

import pytest
import strategies as some
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from bjmath import Game, InputError, OutOfCardsError, RationalGame, Shoe, variance
from bjmath.model.questions import SOME_LEFT_OUT
from bjmath.rational import TooLargeError

OF_BOTH_HANDS = ("switch", "edge")
SOME_SPLITS = st.sampled_from([1, 2, 3, 4, None])
PAIRS = st.sampled_from([1, *range(1, 11)])
SUITED_BONUSES = ["BONUS21", "PAY3CARDSSUITED=40:1 PAY777HEARTS=9:1"]
PLAYER_TOTALS = st.integers(2, 21)


def variance_of(game, strategy):
    if isinstance(game, Game):
        return variance(game, strategy)
    outcomes, ev = game.outcomes(strategy), game.ev(strategy)
    return sum((net - ev) ** 2 * chance for net, chance in outcomes.items())


def figures(game, question, *arguments, **options):
    """An answer as {label: figure}, or the class of the error that refuses the question."""
    try:
        if question == "variance":
            return {"variance": float(variance_of(game, *arguments))}
        answer = getattr(game, question)(*arguments, **options)
        ev = game.ev(*arguments, **options) if question == "edge" else None
    except TooLargeError:
        reject()
    except InputError as error:
        return type(error)
    if question == "hand":
        left_out = {f"{action} left out": 0 for action in answer.left_out}
        found = {**answer.evs, **left_out, f"best is {answer.best}": 0}
        found |= {} if answer.insurance is None else {"insurance": answer.insurance}
    elif question == "switch":
        found = {**answer.evs, f"best is {answer.best}": 0}
    elif question == "edge":
        found = {**answer.by_up, "ev": ev}
    else:
        found = {**answer, "bust": answer.bust}
    # The checker also says this of hands that it weighs but the strategy never meets.
    context = str(answer.context).removesuffix(SOME_LEFT_OUT)
    return {label: float(figure) for label, figure in found.items()} | {context: 0}


def agree(rules, shoe, *questions, **options):
    engine, checker = Game(rules, shoe), RationalGame(rules, shoe, effort=0.1)
    holes = [{"hole": group[-1]} for group in engine.rules.hole_groups]
    holes = [each for each in holes if engine.shoe.counts[each["hole"] - 1]]
    for question, hole in product(questions, holes[-3:] or [{}]):
        asked = options | hole if question[0] == "hand" else options
        expected, found = (figures(game, *question, **asked) for game in (checker, engine))
        # The engine does not deal two hands from one shoe, so it wants cards to spare for both.
        if engine.rules.switch and question[0] in OF_BOTH_HANDS and found is OutOfCardsError:
            continue
        if isinstance(expected, dict):
            expected = pytest.approx(expected, abs=1e-12)
        assert found == expected, question


def shown(rules, up, hole):
    return (up, hole) if rules.exposed else up


@settings(max_examples=150)
@given(some.rules(), some.shoes(least=1, ranks=10), st.booleans(), PLAYER_TOTALS, st.data())
def test_dealer(rules, shoe, peeked, player_total, data):
    cards = data.draw(some.deals(shoe))
    held, seen = data.draw(st.sampled_from([1, 1, 1, 2, 3])), data.draw(st.integers(0, 3))
    options = {"seen": cards[held : held + seen], "peeked": peeked, "player_total": player_total}
    agree(rules, shoe, ("dealer", cards[:held]), **options)


@given(
    some.rules(),
    st.one_of(some.shoes(least=1, ranks=10), st.none()),
    st.integers(2, 21),
    st.booleans(),
    PLAYER_TOTALS,
)
def test_dealer_from(rules, shoe, total, soft, player_total):
    shoe = shoe or Shoe.infinite(spanish=rules.spanish)
    agree(rules, shoe, ("dealer_from", total), soft=soft, player_total=player_total)


@settings(max_examples=150)
@given(some.rules(), some.shoes(most=16, ranks=7), st.data())
def test_hand(rules, shoe, data):
    shoe, strategy = data.draw(some.from_decks(shoe, rules)), data.draw(some.strategies(rules))
    up, hole, *cards = data.draw(some.deals(shoe))
    dealer = shown(rules, up, hole)
    agree(rules, shoe, *(("hand", cards[:size], dealer, strategy) for size in (2, 3, 4)))


@settings(max_examples=150)
@given(
    some.rules(splits=SOME_SPLITS),
    some.shoes(least=2, most=16, ranks=4),
    PAIRS,
    st.integers(2, 6),
    st.data(),
)
def test_split(rules, others, pair, pair_cards, data):
    shoe = Shoe(Counter([pair] * pair_cards + some.cards_of(others)))
    strategy, hole = data.draw(some.strategies(rules)), data.draw(some.deals(others))[0]
    ups = sorted(set(some.cards_of(others)))
    agree(rules, shoe, *(("hand", [pair, pair], shown(rules, up, hole), strategy) for up in ups))


@settings(max_examples=100)
@given(some.rules(splits=SOME_SPLITS), some.shoes(least=5, most=16, ranks=4), PAIRS, st.data())
def test_a_split_hand(rules, others, pair, data):
    shoe = Shoe(Counter([pair] * 5 + some.cards_of(others)))
    strategy = data.draw(some.strategies(rules))
    up, hole, *cards = data.draw(some.deals(others))
    hands = [pair, pair], [pair, *cards[:1]], [pair, *cards[:2]]
    questions = [("hand", hand, shown(rules, up, hole), strategy) for hand in hands]
    free = rules.free_split and data.draw(st.booleans())
    agree(rules, shoe, *questions, split=data.draw(st.sampled_from([1, 1, 2])), free=free)


@settings(max_examples=100)
@given(
    some.variant_rules(doubling=st.sampled_from(["DOA", "DOA", "D9"])),
    some.shoes(least=2, most=14, ranks=4),
    st.lists(st.integers(1, 7), min_size=3, max_size=5),
    st.data(),
)
def test_a_doubled_hand(rules, others, cards, data):
    shoe = Shoe(Counter(cards[:1] + cards + some.cards_of(others)))
    strategy = data.draw(some.strategies(rules))
    up, hole, *_ = data.draw(some.deals(others))
    split = data.draw(st.booleans())
    free = split and rules.free_split and data.draw(st.booleans())
    for doubled in range(1, rules.redoubles + 2):
        hands = cards[: 2 + doubled], cards[: 3 + doubled]
        questions = [("hand", hand, shown(rules, up, hole), strategy) for hand in hands]
        agree(rules, shoe, *questions, doubled=doubled, split=split, free=free)


@settings(max_examples=100)
@given(some.rules(), some.shoes(least=3, most=18, ranks=4), st.data())
def test_ev(rules, shoe, data):
    strategy = data.draw(some.strategies(rules))
    agree(rules, data.draw(some.from_decks(shoe, rules)), ("edge", strategy))


@settings(max_examples=30)
@given(some.variant_rules(switch=False), some.shoes(least=8, most=16, ranks=3), st.data())
def test_variance(rules, shoe, data):
    # The engine has no variance under SWITCH. It takes split hands' suits to be independent, which
    # they are in a shoe given as counts.
    agree(rules, shoe, ("variance", data.draw(some.strategies(rules))))


@settings(max_examples=60)
@given(
    some.variant_rules(aces="ACE1/11", bonuses=st.sampled_from(SUITED_BONUSES)),
    st.lists(st.sampled_from("678"), min_size=6, max_size=9),
    st.lists(st.sampled_from(["s", "s", "h", ""]), min_size=5, max_size=5),
    st.data(),
)
def test_cards_with_suits(rules, ranks, suits, data):
    shoe = data.draw(some.from_decks(Shoe(Counter(ranks) + Counter(T=5)), rules, spare_decks=4))
    gone, up, hole, *cards = (rank + suit for rank, suit in zip(ranks, suits, strict=False))
    strategy, dealer = data.draw(some.strategies(rules)), shown(rules, up, hole)
    for split in (False, True):
        agree(rules, shoe.without(gone), ("hand", " ".join(cards), dealer, strategy), split=split)


@settings(max_examples=30)
@given(
    some.variant_rules(switch=True, splits=st.sampled_from([0, 1, 2])), some.high_shoes(), st.data()
)
def test_switch(rules, shoe, data):
    strategy = data.draw(some.strategies(rules))
    # Some of the tens are set aside, so that the other cards are dealt more often.
    up, *cards = data.draw(st.permutations(some.cards_of(shoe)[:8]))
    agree(rules, shoe, ("switch", cards[:2], cards[2:4], up, strategy), ("edge", strategy))


@settings(max_examples=15)
@given(some.rules(decks=None, splits=st.sampled_from([0, 1])), st.integers(1, 10), st.data())
def test_infinite_deck(rules, up, data):
    dealer, strategy = shown(rules, up, 6), data.draw(some.strategies(rules))
    agree(rules, None, *(("hand", cards, dealer, strategy) for cards in ("A5", "AT", "T23", "99")))


@pytest.mark.parametrize(
    ("rules", "shoe"),
    [
        # The sum over resplits runs past the last card of another rank.
        ("ENHC SPL2", "4=2 T=6"),
        ("ENHC SPL4 RSA HSA", "A=4 T=5"),
        # Only a dealer's blackjack, which ends the round, would let the resplits use every card.
        ("SPL4 STAND21", "A=4 T=5"),
        ("SPL4 STAND21 ES10", "A=4 T=5"),
    ],
)
def test_resplits_at_the_end_of_the_shoe(rules, shoe):
    agree(rules, Shoe.parse(shoe), ("hand", "44", "T"), ("hand", "TT", "T"), ("edge",))


def test_a_chart_where_two_aces_are_bust():
    agree("ACE11", Shoe.parse("A=3 9=3 T=8"), ("edge", "mimic"))


def test_aces_that_cannot_have_been_split():
    agree("ACE11", Shoe.parse("A=5 T=5"), ("hand", "AT", "T"), split=True)


@pytest.mark.parametrize("shoe", ["T=3", "T=4", "2=2 T=2"])
def test_an_exposed_dealer_who_cannot_draw(shoe):
    agree("EXPOSED", Shoe.parse(shoe), ("hand", "22", "TT"), ("edge",))


@settings(max_examples=60)
@given(some.rules(), some.high_shoes(), st.sampled_from([None, "A", "T", "8"]), st.booleans())
def test_a_round_given_its_first_card_or_with_insurance(rules, shoe, first_card, insure):
    agree(rules, shoe, ("edge", "composition"), first_card=first_card, insure=insure)


@settings(max_examples=40)
@given(some.rules(hole_card="BB1", splits=1), some.high_shoes(), st.data())
def test_hands_that_share_a_loss(rules, others, data):
    shoe = Shoe(Counter([1, 1, *some.cards_of(others)]))
    strategy = data.draw(some.strategies(rules))
    pairs = [("hand", [pips, pips], "A", strategy) for pips in set(some.cards_of(shoe))]
    agree(rules, shoe, *pairs, ("edge", strategy), ("variance", strategy))
