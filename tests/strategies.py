"""Hypothesis strategies for rules, shoes and charts."""

import random
from dataclasses import fields
from fractions import Fraction
from typing import Literal, get_args, get_origin

from hypothesis import strategies as st

from bjmath import Action, Chart, Rules, Shoe
from bjmath.model.cards import RANKS
from bjmath.model.chart_codes import CODES
from bjmath.model.chart_layout import PLACES

_NUMBERS = {
    "decks": [6, 1, 2, 8, None],
    "splits": [3, 0, 1, 2, 4, None],
    "blackjack_pays": [Fraction(3, 2), Fraction(6, 5), Fraction(1), Fraction(7, 3), Fraction(1, 2)],
    "charlie": [None, 3, 4, 5, 6],
    "redoubles": [0, 1, 2],
    "bonuses": [
        (),
        "BONUS21",
        "PAY3CARDS=2:1 PAYBJSUITED=2:1",
        "PAY4CARDSSUITED=5:2 PAYATTHEARTS=9",
    ],
}
# Each of these replaces much of the casino game, so half the draws keep its default.
_UNUSUAL = ("charlie", "aces", "ties", "wins_at_once", "player_blackjack", "dealer_blackjack")


def _values(field):
    if get_origin(field.type) is Literal:
        return list(get_args(field.type))
    return [field.default, not field.default] if field.type is bool else _NUMBERS[field.name]


RULE_VALUES = {field.name: _values(field) for field in fields(Rules)}
"""The values to try for every field. A new field is covered, or fails here on import."""


@st.composite
def rules(draw, **fixed):
    """Valid rules. A keyword gives one field's value, or a strategy for it."""
    chosen = {}
    for name, values in RULE_VALUES.items():
        usual = [getattr(Rules, name)] * len(values) if name in _UNUSUAL else []
        casino_dealers = ["H17", "S17"] * 2 if name == "dealer" else []
        wanted = fixed.get(name, st.sampled_from(usual + casino_dealers + values))
        chosen[name] = draw(wanted) if isinstance(wanted, st.SearchStrategy) else wanted
    return Rules(**_without_clashes(chosen, fixed))


def _without_clashes(chosen, fixed):
    """Take each field's value in turn, unless `Rules` refuses it beside those already taken."""
    taken = {name: chosen[name] for name in fixed}
    # The defaults of these two clash with other rules, so they start from a value that never does.
    mild = {"splits": 0, "hole_card": "ENHC"}
    first = ["dealer", "dealer_blackjack", "splits", "hole_card"]
    for name in [*first, *chosen]:
        try:
            Rules(**mild | taken | {name: chosen[name]})
        except ValueError:
            continue
        taken[name] = chosen[name]
    return mild | taken


@st.composite
def shoes(draw, least=4, most=24, ranks=5):
    """Shoes of `least` to `most` cards of at most `ranks` ranks. The smaller ones can run out."""
    held = draw(
        st.lists(st.sampled_from("TATA" + RANKS[::-1]), min_size=1, max_size=ranks, unique=True)
    )
    size = draw(st.sampled_from(range(least, most + 1)))
    cards = draw(st.lists(st.sampled_from(held), min_size=size, max_size=size))
    return Shoe({rank: cards.count(rank) for rank in held})


def ample_shoes():
    """Shoes of every rank, which no round of up to four hands can empty."""
    counts = st.tuples(*[st.integers(2, 30)] * 9, st.integers(8, 120))
    return counts.map(lambda each: Shoe(each, RANKS))


def cards_of(shoe):
    """Every card of a finite shoe, as pips."""
    return [pips for pips, count in enumerate(shoe.counts, 1) for _ in range(count)]


def deals(shoe):
    """The shoe's cards in some order."""
    return st.permutations(cards_of(shoe))


def random_chart(seed):
    """A chart with any valid code in each cell."""
    choose = random.Random(seed).choice
    unsplit = ["H", "S", *(code for code in CODES if Action.SPLIT not in CODES[code])]
    paired = ["P", "P", "P", *CODES]
    return Chart({at: choose(paired if at[0].startswith("pair") else unsplit) for at in PLACES})


def charts():
    return st.integers(0, 2**32).map(random_chart)
