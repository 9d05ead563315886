"""Hypothesis strategies for rules, shoes and charts."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from itertools import product
from typing import Literal, get_args, get_origin

from hypothesis import strategies as st

from bjmath import Action, Chart, Rules, Shoe
from bjmath.model.cards import RANKS, UP_CARDS
from bjmath.model.chart.codes import CODES, DOUBLED_CODES, joined_code
from bjmath.model.chart.layout import DOUBLED_ROWS, ROWS, SWITCH_ROWS, columns_in, rows_in

_NUMBERS = {
    "decks": [6, 1, 2, 8, None],
    "splits": [3, 0, 1, 2, 4, None],
    "blackjack_pays": [Fraction(3, 2), Fraction(6, 5), Fraction(1), Fraction(7, 3), Fraction(1, 2)],
    "charlie": [None, 3, 4, 5, 6],
    "redoubles": [0, 1, 2],
    "doubles_to": [2, 2, 3, 4],
    "hole_groups": [(), (), (), "T", "2-5/6-9", "A/T", "ALL"],
    "pay_lines": [
        (),
        (),
        "PAY[D17,WIN]=0",
        "PAY[P21,WIN]=2:1 PAY[P20-21,TIE]=1:2",
        "PAY[C4,WIN]=3:2 PAY[C3,TIE]=1 PAY[P4-16,D17-21]=-1:2",
        "PAY[D25-26]=3:1 PAY[P19-21,D21]=-2 PAY[C3,LOSE]=0 PAY[LOSE]=-3:4",
    ],
    "bonuses": [
        (),
        "BONUS21",
        "PAY3CARDS=2:1 PAYBJSUITED=2:1",
        "PAY4CARDSSUITED=5:2 PAYATTHEARTS=9",
        "PAY3CARDSSUITED=3:1 PAY4CARDS=6:5 PAYBJCLUBS=4:1",
    ],
}
# Each of these replaces much of the casino game, so half the draws keep its default.
_UNUSUAL = ("charlie", "aces", "ties", "wins_at_once", "player_blackjack", "dealer_blackjack")
_MORE_OFTEN = {
    "dealer": ["H17", "S17"] * 2,
    "hole_card": ["PEEK"],
    "switch": [False],
    "nines": [True] * 4,
}
_BRINGS = {"LEVEL": {"splits": 0}, "AHEAD": {"splits": 0}, "DBJ21": {"hole_card": "ENHC"}}
_BRINGS |= {"BB1": {"splits": 1}}
_OF_VARIANTS = (
    *("spanish", "double_any_cards", "redoubles", "rescue", "surrender_any_cards", "push_22"),
    *("free_double", "free_split", "exposed", "bonuses", "bonus_after_split", "switch"),
    *("doubles_to", "hole_groups", "pay_lines", "charlie_wins", "nines"),
)


def _values(field):
    if get_origin(field.type) is Literal:
        return list(get_args(field.type))
    return [field.default, not field.default] if field.type is bool else _NUMBERS[field.name]


RULE_VALUES = {field.name: _values(field) for field in fields(Rules)}
"""The values to try for every field. A new field is covered, or fails here on import."""


def rules(**fixed):
    """Valid rules, of which half are classic. A keyword gives a field's value, or a strategy."""
    classic = {name: getattr(Rules, name) for name in _OF_VARIANTS}
    return st.one_of(variant_rules(**classic | fixed), variant_rules(**fixed))


@st.composite
def variant_rules(draw, **fixed):
    """As `rules`, but always with some mixture of the rules of the casino's variants."""
    chosen = {}
    for name, values in RULE_VALUES.items():
        usual = [getattr(Rules, name)] * len(values) if name in _UNUSUAL else []
        wanted = fixed.get(name, st.sampled_from(usual + _MORE_OFTEN.get(name, []) + values))
        chosen[name] = draw(wanted) if isinstance(wanted, st.SearchStrategy) else wanted
    # Of two rules that clash the first is kept, so each must sometimes come first.
    order = draw(st.permutations([name for name in chosen if name not in fixed]))
    return _without_clashes(chosen, fixed, order)


def _without_clashes(chosen, fixed, order):
    """Take each field's value in turn, unless `Rules` refuses it beside those already taken."""
    taken = {name: chosen[name] for name in fixed}
    # Rules that need another, as SAN needs LS, get a second turn. LEVEL and DBJ21 need a rare one,
    # so they bring it with them.
    for name in order * 2:
        if name in taken or chosen[name] == getattr(Rules, name):
            continue
        change = {name: chosen[name]} | _BRINGS.get(chosen[name], {})
        with suppress(ValueError):
            Rules(**change | taken)
            taken = change | taken
    return Rules(**taken)


@st.composite
def shoes(draw, least=4, most=24, ranks=5):
    """Shoes of `least` to `most` cards of at most `ranks` ranks. The smaller ones can run out."""
    held = draw(
        st.lists(st.sampled_from("TATA" + RANKS[::-1]), min_size=1, max_size=ranks, unique=True)
    )
    size = draw(st.sampled_from(range(least, most + 1)))
    cards = draw(st.lists(st.sampled_from(held), min_size=size, max_size=size))
    return Shoe({rank: cards.count(rank) for rank in held})


@st.composite
def from_decks(draw, shoe, rules, spare_decks=0):
    """The same cards, half of the time as what is left of whole decks, which ties their suits."""
    if not draw(st.booleans()):
        return shoe
    full = Shoe.decks(max(shoe.counts) // 4 + 1 + spare_decks, spanish=rules.spanish)
    return full.without((Counter(cards_of(full)) - Counter(cards_of(shoe))).elements())


def high_shoes(ranks=2):
    """Shoes of so many tens that short rounds seldom empty them, with a few other ranks."""
    others = st.dictionaries(
        st.sampled_from("A56789"), st.integers(1, 4), min_size=1, max_size=ranks
    )
    return others.map(lambda counts: Shoe(counts | {"T": 30}))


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


def random_chart(seed, rules=None):
    """A chart with any valid code in each cell.

    With `rules` it has that game's columns. It may then count cards, and may have the game's tables
    for doubled hands, for free hands and for switching.
    """
    choose = random.Random(seed).choice
    unsplit = ["H", "S", *(code for code in CODES if Action.SPLIT not in CODES[code])]
    paired = ["P", "P", "P", *CODES]
    rows = choose([ROWS, rows_in(rules), rows_in(rules)]) if rules else ROWS
    counts_cards = rules and choose([False, True])

    def code(row):
        if row.startswith("pair"):
            return choose(paired)
        plain = list(DOUBLED_CODES) if row in DOUBLED_ROWS else unsplit
        lengths = choose([(2,), (2, 3), (2, 4), (2, 3, 5)]) if counts_cards else (2,)
        return joined_code({cards: choose(plain) for cards in lengths})

    columns = columns_in(rules) if rules else UP_CARDS
    codes = {(row, column): code(row) for row, column in product(rows, columns)}
    scored = SWITCH_ROWS if rules and rules.switch and choose([False, True]) else ()
    return Chart(codes, switch_points={at: choose(range(3)) for at in product(scored, UP_CARDS)})


def charts(rules=None):
    return st.integers(0, 2**32).map(lambda seed: random_chart(seed, rules))


@st.composite
def strategies(draw, rules):
    """The strategies that both the engine and the checker can play under `rules`."""
    name = draw(st.sampled_from(["composition", "chart"] * 2 + ["mimic"]))
    return draw(charts(rules)) if name == "chart" else name
