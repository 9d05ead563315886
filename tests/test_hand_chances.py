"""Each action's chances to win, push, lose and bust, against the rational checker's deals."""

import csv
import io
import json
import pickle
from collections import Counter
from dataclasses import asdict

import pytest
import strategies as some
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from bjmath import Game, InputError, Shoe, TooLargeError
from bjmath.game import chart_of
from bjmath.model.questions.hand import HandQuestion
from bjmath.rational import rulebook
from bjmath.rational.dealing import replay
from bjmath.rational.drawing import CardEnumerator
from bjmath.rational.play import Knowledge, Player, RoundEnumerator
from bjmath.rational.showdown import Showdown
from bjmath.rational.suits import suits_denominator

BUST = 22
EVENTS = {
    "hands": lambda hand, net: True,
    "win": lambda hand, net: net > 0,
    "push": lambda hand, net: net == 0,
    "lose": lambda hand, net: net < 0,
    "bust": lambda hand, net: hand.total == BUST,
}


def counting(event, player, suits):
    """The checker's enumeration of a round, scored by how many of its hands have `event`."""
    rules, play = player.rules, RoundEnumerator(player, suits)

    class CountingShowdown(Showdown):
        def _settle(self, hands, total, blackjack):
            nets = (rulebook.net_win(rules, (hand,), total, blackjack) for hand in hands)
            return player.enumerator.unit * sum(map(event, hands, nets))

    def finished(hand, action, up):
        # Every hand is given money to lose, so that only a push nets 0.
        done = rulebook.finished(rules, hand, action, up)._replace(loss=1, loss_to_blackjack=1)
        return done._replace(win=-1, total=BUST) if rulebook.is_bust(rules, hand.cards) else done

    play.showdown = CountingShowdown(rules, player.enumerator, suits, None)
    play.finished = finished
    return play


def dealt_out(game, cards, up, strategy, actions, **history):
    """{action: its chances}, from every order of the cards."""
    rules, shoe = game.rules, game.shoe
    asked = HandQuestion.ask(rules, shoe, cards, up, **history)
    denominator = rulebook.payoff_denominator(rules)
    denominator *= suits_denominator(shoe) if rulebook.pays_by_suit(rules) else 1
    enumerator = CardEnumerator(shoe, 0.3, denominator)
    player, hand = Player(rules, enumerator, shoe.suits, chart_of(game, strategy)), replay(asked)
    assumed = enumerator.without(enumerator.full, asked.other_pair_cards)
    view = Knowledge(assumed, asked.known, asked.splits, by_own_values=bool(hand.pair))
    after_peek = rulebook.acts_after_peek(rules, hand, asked.up)
    counts = {action: {} for action in actions}
    for name, event in EVENTS.items():
        play = counting(event, player, shoe.suits.without(asked.typed))
        mean = play.after_peek if after_peek else play.before_peek
        for action in actions:
            counts[action][name] = float(mean(view, hand, action) / enumerator.unit)
    return {
        action: {name: count / each["hands"] for name, count in each.items()}
        | {"hands": each["hands"]}
        for action, each in counts.items()
    }


def check(game, cards, up, strategy="composition", **history):
    found = game.hand(cards, up, strategy, chances=True, **history)
    assert list(found.chances) == list(found.evs)
    for action, expected in dealt_out(game, cards, up, strategy, found.evs, **history).items():
        assert asdict(found.chances[action]) == pytest.approx(expected, abs=1e-12), action


def check_if_answered(game, cards, up, hole, strategy, **history):
    shown = (up, hole) if game.rules.exposed else up
    history |= {"hole": hole} if game.rules.hole_groups else {}
    try:
        game.hand(cards, shown, strategy, **history)
    except InputError:
        reject()
    try:
        check(game, cards, shown, strategy, **history)
    except TooLargeError:
        reject()


@settings(max_examples=60)
@given(some.rules(), some.shoes(most=14, ranks=6), st.sampled_from([2, 2, 3]), st.data())
def test_any_hand(rules, shoe, size, data):
    game = Game(rules, data.draw(some.from_decks(shoe, rules)))
    up, hole, *cards = data.draw(some.deals(shoe))
    check_if_answered(game, cards[:size], up, hole, data.draw(some.strategies(rules)))


@settings(max_examples=60)
@given(
    some.rules(splits=st.sampled_from([1, 2, 3, None])),
    some.shoes(least=6, most=14, ranks=3),
    st.integers(1, 10),
    st.sampled_from([0, 0, 1, 2]),
    st.data(),
)
def test_splits_and_split_hands(rules, others, pair, splits, data):
    game = Game(rules, Shoe(Counter([pair] * 4 + some.cards_of(others))))
    up, hole, card, *_ = data.draw(some.deals(others))
    cards = [pair, data.draw(st.sampled_from([pair, card])) if splits else pair]
    free = bool(splits) and rules.free_split and data.draw(st.booleans())
    strategy = data.draw(some.strategies(rules))
    check_if_answered(game, cards, up, hole, strategy, split=splits, free=free)


@pytest.mark.parametrize(
    ("rules", "shoe", "cards", "up", "history"),
    [
        # A net win of 0 is a push in some of these, and a loss that costs nothing in others.
        ("free-bet", "2=2 6=2 8=4 T=9", "88", "6", {}),
        ("free-bet", "2=2 6=2 8=4 T=9", "88", "6", {"split": 1, "free": True}),
        ("OBO", "A=3 3=2 8=4 T=8", "88", "T", {}),
        ("OBO", "A=3 3=2 8=4 T=8", "83T", "A", {"split": 1}),
        ("ENHC", "A=3 8=4 T=8", "AT", "A", {}),
        ("ENHC FREESPLIT", "A=5 9=2 T=8", "AA", "T", {}),
        ("ENHC DBJ21 FREESPLIT", "A=5 9=2 T=8", "AA", "T", {}),
        ("ENHC DBJ21 FREESPLIT TIELOSE", "A=5 9=2 T=8", "AA", "T", {}),
        # The choice comes before the peek, which can end the round.
        ("ES", "A=3 3=2 8=4 T=8", "88", "A", {}),
        ("ES", "A=1 8=2 T=3", "88", "A", {}),
        ("ACE11", "A=4 5=3 T=8", "A5", "5", {}),
        ("AHEAD SPL0", "2=3 5=3 T=8", "T5", "5", {}),
        ("double-exposure", "2=2 6=2 8=4 T=9", "88", "T6", {}),
        ("RD1 RESCUE", "2=3 3=3 7=2 T=8", "2 3 2", "7", {"doubled": 1}),
        ("CDP1", "A=1 4=2 6=3 T=9", "66", "4", {}),
        # Only a suited 21 wins at once, so the suits change the chances.
        ("PAY3CARDSSUITED=2:1", "6=2 7=6 T=8", "7s 7h", "7s", {}),
        ("PAY3CARDSSUITED=2:1", "4=2 7=6 T=8", "7s 7s", "4h", {"split": 1}),
        ("INF SPL2 RSA", None, "AA", "9", {}),
    ],
)
def test_unusual_endings(rules, shoe, cards, up, history):
    check(Game(rules, shoe and Shoe.parse(shoe)), cards, up, **history)


@pytest.mark.parametrize(
    "shoe", [Shoe.decks(6), Shoe.decks(2).at_count("hi-lo", running=4, remaining=60)], ids=str
)
def test_the_chances_give_the_evs_of_a_large_shoe(shoe):
    hand = Game("NDAS", shoe).hand("44", "5", "basic", chances=True)
    for action, bet in {"stand": 1, "double": 2, "split": 1}.items():
        each = hand.chances[action]
        assert bet * each.hands * (each.win - each.lose) == pytest.approx(hand.evs[action], 1e-11)


def test_what_is_certain_has_no_rounding():
    chances = Game("LS").hand("65", "T", chances=True).chances
    assert (chances["double"].bust, chances["stand"].push, chances["surrender"].lose) == (0, 0, 1)


def test_the_dealers_totals_know_what_the_hand_knows():
    game = Game("1D")
    hand = game.hand("8T", "A", split=2, chances=True)
    assert dict(hand.dealer) == dict(game.dealer("A", seen="888T", peeked=True))
    assert hand.chances["stand"].push == pytest.approx(hand.dealer[18])
    assert Game("1D ES").hand("8T", "A", chances=True).dealer["blackjack"] == pytest.approx(15 / 49)
    assert pickle.loads(pickle.dumps(hand)).chances == hand.chances


def test_a_dealer_who_can_run_out_is_left_out():
    hand = Game("", Shoe.parse("A=1 2=3 T=1")).hand("AT", "2", chances=True)
    assert (hand.chances["stand"].win, hand.dealer) == (1, None)
    assert "Left out: the dealer's totals" in str(hand)


def test_the_command_adds_the_same_figures_in_every_format(cli):
    hand = Game("free-bet").hand("88", "6", chances=True)
    asked = ("hand", "88", "6", "--rules", "free-bet")
    plain = list(csv.DictReader(io.StringIO(cli(*asked, "--format", "csv").stdout)))
    rows = list(csv.DictReader(io.StringIO(cli(*asked, "--chances", "--format", "csv").stdout)))
    assert "win" not in plain[0]
    for before, row in zip(plain, rows, strict=True):
        assert before.items() < row.items()
        assert float(row["push"]) == hand.chances[row["action"]].push
        assert float(row["dealer_22"]) == hand.dealer[22]
        assert float(row["dealer_bust"]) == hand.dealer.bust
    (result,) = json.loads(cli(*asked, "--chances", "--format", "json").stdout)["results"]
    for record, expected in zip(result["records"], hand.to_records(), strict=True):
        assert {"win", "hands", "dealer_17"} < record.keys()
        assert record.items() < expected.items()
    text = cli(*asked, "--chances").stdout
    assert f"{hand.chances['split'].win:.6f}" in text
    assert f"17: {hand.dealer[17]:.6f}" in text


@pytest.mark.parametrize(
    ("arguments", "cause"), [(("16", "T"), "name the cards"), (("T6", "T", "--exact"), "fractions")]
)
def test_the_command_refuses_chances_that_it_does_not_have(cli, arguments, cause):
    ran = cli("hand", *arguments, "--chances")
    assert ran.status == 2
    assert cause in ran.stderr
