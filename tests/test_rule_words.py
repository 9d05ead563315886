"""The table that describes each rule in words."""

from dataclasses import fields
from typing import Literal, get_args, get_origin

import pytest

import bjmath as bj
from bjmath.model.rules import shorthand
from bjmath.model.rules.declared import RULES
from bjmath.model.rules.describing import rules_in_words


@pytest.mark.parametrize("field", fields(bj.Rules), ids=lambda field: field.name)
def test_every_value_of_a_rule_has_words(field):
    values = [field.default]
    values += [True, False] if field.type is bool else []
    values += get_args(field.type) if get_origin(field.type) is Literal else []
    assert all(RULES[field.name].tokens_of(value) for value in values)


def test_every_token_reads_as_its_own_value():
    for field, rule in RULES.items():
        for token in rule.tokens:
            assert shorthand.read(token.text) == {field: token.meaning}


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
    [(_, found)] = shorthand.tokens_of(shorthand.read(token))
    assert found.sentence == sentence


def test_rules_in_words():
    words = rules_in_words(bj.Rules.parse("D10 NDAS SPL1 RSA ES10 LS 6:5 TIELOSE"))
    assert list(words.items()) == [
        ("Dealer", "Hits soft 17"),
        ("Doubling", "On hard 10 and 11, not after a split"),
        ("Splitting", "Up to 2 hands"),
        ("Split aces", "May resplit, one card each"),
        ("Surrender", "Early, but late against an ace"),
        ("Hole card", "The dealer peeks for blackjack"),
        ("Blackjack", "Pays 6 to 5"),
        ("Ties", "Lose"),
    ]


def test_rules_about_split_hands_are_left_out_without_splits():
    words = rules_in_words(bj.Rules.parse("SPL0"))
    assert (words["Doubling"], words["Splitting"]) == ("On any two cards", "Not allowed")
    assert "Split aces" not in words
