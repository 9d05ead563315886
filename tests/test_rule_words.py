"""The table that describes each rule in words."""

from dataclasses import fields
from typing import Literal, get_args, get_origin

import pytest

import bjmath as bj
from bjmath.model import shorthand
from bjmath.model.rule_words import RULE_WORDS, rules_in_words, words_for


@pytest.mark.parametrize("field", fields(bj.Rules), ids=lambda field: field.name)
def test_every_value_of_a_rule_has_words(field):
    values = [field.default]
    values += [True, False] if field.type is bool else []
    values += get_args(field.type) if get_origin(field.type) is Literal else []
    for token in filter(None, (shorthand.format_rules({field.name: value}) for value in values)):
        assert words_for(token).token == token


def test_every_row_is_one_rule_of_the_shorthand():
    tokens = [words.token for words in RULE_WORDS]
    assert len(set(tokens)) == len(tokens)
    assert [token for token in tokens if len(shorthand.read(token)) != 1] == []


@pytest.mark.parametrize(
    ("token", "sentence"),
    [
        ("12D", "12 decks"),
        ("SPL5", "Split to six hands"),
        ("7:5", "Blackjack pays 7:5"),
        ("CHARLIE8", "Eight cards unbusted win"),
    ],
)
def test_a_number_that_the_table_lacks_has_words(token, sentence):
    assert words_for(token).sentence == sentence


def test_rules_in_words():
    words = rules_in_words(bj.Rules.parse("D10 NDAS SPL1 RSA ES10 LS 6:5 TIELOSE"))
    assert list(words.items()) == [
        ("Dealer", "Hits soft 17"),
        ("Doubling", "On hard 10 and 11, not after a split"),
        ("Splitting", "Up to 2 hands"),
        ("Split aces", "One card each, may resplit"),
        ("Surrender", "Early, but late against an ace"),
        ("Hole card", "The dealer peeks for blackjack"),
        ("Blackjack", "Pays 6 to 5"),
        ("Ties", "Lose"),
    ]


def test_rules_about_split_hands_are_left_out_without_splits():
    words = rules_in_words(bj.Rules.parse("SPL0"))
    assert (words["Doubling"], words["Splitting"]) == ("On any two cards", "Not allowed")
    assert "Split aces" not in words
