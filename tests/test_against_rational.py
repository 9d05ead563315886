"""The engine and the rational checker share no algorithm, and must agree on everything."""

from collections import Counter

import pytest
import strategies as some
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from bjmath import Game, InputError, RationalGame, Shoe
from bjmath.rational import TooLargeError

STRATEGIES = st.one_of(st.just("composition"), st.just("mimic"), some.charts())
PLAYER_TOTALS = st.integers(2, 21)


def figures(game, question, *arguments, **options):
    """An answer as {label: figure}, or the class of the error that refuses the question."""
    try:
        answer = getattr(game, question)(*arguments, **options)
        ev = game.ev(*arguments) if question == "edge" else None
    except TooLargeError:
        reject()
    except InputError as error:
        return type(error)
    if question == "hand":
        left_out = {f"{action} left out": 0 for action in answer.left_out}
        found = {**answer.evs, **left_out, f"best is {answer.best}": 0}
        found |= {} if answer.insurance is None else {"insurance": answer.insurance}
    elif question == "edge":
        found = {**answer.by_up, "ev": ev}
    else:
        found = {**answer, "bust": answer.bust}
    return {label: float(figure) for label, figure in found.items()} | {str(answer.context): 0}


def agree(rules, shoe, *questions, **options):
    engine, checker = Game(rules, shoe), RationalGame(rules, shoe, effort=0.1)
    for question in questions:
        expected = figures(checker, *question, **options)
        if isinstance(expected, dict):
            expected = pytest.approx(expected, abs=1e-12)
        assert figures(engine, *question, **options) == expected, question


@settings(max_examples=150)
@given(some.rules(), some.shoes(least=1, ranks=10), st.booleans(), PLAYER_TOTALS, st.data())
def test_dealer(rules, shoe, peeked, player_total, data):
    cards = data.draw(some.deals(shoe))
    held, seen = data.draw(st.sampled_from([1, 1, 1, 2, 3])), data.draw(st.integers(0, 3))
    options = {"seen": cards[held : held + seen], "peeked": peeked, "player_total": player_total}
    agree(rules, shoe, ("dealer", cards[:held]), **options)


@given(
    some.rules(),
    st.one_of(some.shoes(least=1, ranks=10), st.just(Shoe.infinite())),
    st.integers(2, 21),
    st.booleans(),
    PLAYER_TOTALS,
)
def test_dealer_from(rules, shoe, total, soft, player_total):
    agree(rules, shoe, ("dealer_from", total), soft=soft, player_total=player_total)


@settings(max_examples=150)
@given(some.rules(), some.shoes(most=16, ranks=7), STRATEGIES, st.data())
def test_hand(rules, shoe, strategy, data):
    up, *cards = data.draw(some.deals(shoe))
    agree(rules, shoe, *(("hand", cards[:size], up, strategy) for size in (2, 3, 4)))


@settings(max_examples=150)
@given(
    some.rules(splits=st.sampled_from([1, 2, 3, 4, None])),
    some.shoes(least=2, most=16, ranks=4),
    st.sampled_from([1, *range(1, 11)]),
    st.integers(2, 6),
    STRATEGIES,
)
def test_split(rules, others, pair, pair_cards, strategy):
    shoe = Shoe(Counter([pair] * pair_cards + some.cards_of(others)))
    ups = sorted(set(some.cards_of(others)))
    agree(rules, shoe, *(("hand", [pair, pair], up, strategy) for up in ups))


@settings(max_examples=120)
@given(some.rules(), some.shoes(least=3, most=18, ranks=4), STRATEGIES)
def test_ev(rules, shoe, strategy):
    agree(rules, shoe, ("edge", strategy))


@settings(max_examples=15)
@given(some.rules(decks=None, splits=st.sampled_from([0, 1])), st.integers(1, 10), STRATEGIES)
def test_infinite_deck(rules, up, strategy):
    agree(rules, None, *(("hand", cards, up, strategy) for cards in ("A5", "AT", "T23", "99")))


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
