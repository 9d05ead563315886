"""The exact engine. This module is its one entry: nothing outside imports any other part of it.

- `Solver` answers the questions about one game and shoe.
- `ManyShoes` prices many shoes under one game's rules.
- `CountedRounds` prices the rounds that a card counter meets as a shoe is dealt.
- `dealer_final_hands` lists the hands that the dealer can end on, for side bets.

Nothing that a caller does to an answer changes a later one.

Each folder uses only those before it: graph/, rules/, resplits/, shoes/, sums/, dealer/, splits/,
play/, figures/ and whole_shoe/. Start with graph/states.py and rules/__init__.py, which describe a
round as data. docs/method.md has the mathematics and a glossary.

Throughout, these words name the axes of arrays:

    rank     0 for the ace to 9 for the ten
    up       what the player knows of the dealer's cards, usually the up-card (graph/up_cards.py)
    hand     a multiset of cards that is not bust (graph/hands.py)
    state    a hand and its situation, such as doubled or split (graph/states.py)
    outcome  how the dealer's hand ends (rules/dealer.py)
    verdict  what an outcome means for a hand, such as won or pushed (rules/showdown.py)

The *weight* of some cards is the probability of drawing them in one given order (shoes/weights.py).
The *value* of a state is the expected change in its net win, counted from what it would lose by
busting, times the weight of its cards and the up-card. A value is divided by its weight only to
give an answer.
"""

from bjmath.engine.dealer.odds import dealer_final_hands
from bjmath.engine.figures.choices import CompositionChoices
from bjmath.engine.figures.variance import ROUNDING_OF_CHANCES, SplitRounds
from bjmath.engine.many_shoes import ManyShoes
from bjmath.engine.rules.histories import legal_actions
from bjmath.engine.solver import Solver
from bjmath.engine.whole_shoe.cells import LONGER_HANDS, TWO_CARD_HANDS, CellSums
from bjmath.engine.whole_shoe.renewal import Attendance
from bjmath.engine.whole_shoe.rounds import CountedRounds, PlayByCount, Progress, Winnings

__all__ = [
    "LONGER_HANDS",
    "ROUNDING_OF_CHANCES",
    "TWO_CARD_HANDS",
    "Attendance",
    "CellSums",
    "CompositionChoices",
    "CountedRounds",
    "ManyShoes",
    "PlayByCount",
    "Progress",
    "Solver",
    "SplitRounds",
    "Winnings",
    "dealer_final_hands",
    "legal_actions",
]
