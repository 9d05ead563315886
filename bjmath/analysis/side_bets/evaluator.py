"""The probability of each line of a side bet, from its scores and a shoe."""

from collections.abc import Iterable
from fractions import Fraction
from operator import mul
from typing import Any

from bjmath.analysis.side_bets.by_count import chances_by_count
from bjmath.analysis.side_bets.dealing import Ratios, chances_given_values, chances_of_values
from bjmath.analysis.side_bets.scoring import FACES_OF, scores_of
from bjmath.game import Game, as_game
from bjmath.model.cards import SUITS
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError, flag
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import has_spanish_decks, too_few_cards
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import SideBet, SideBetLike, SideBetOdds, side_bet_of
from bjmath.model.side_bets.pay_table import DEALER, NO_LINE, SETTLED_ON

SUM_TOLERANCE = 1e-11
"""Floats that sum to within this of 1 have missed no deal."""
_FLOAT_UNIT = 2**200


def side_bet(
    game: Game | Rules | str,
    bet: SideBetLike,
    pays: Iterable[Any] | None = None,
    *,
    exact: bool = False,
) -> SideBetOdds:
    """The odds of a side bet on the game's next round: `side_bet(game, "21+3").ev`.

    `bet` is a name, a pay table's file or a `SideBet`. `pays` replaces its pays, which are "to 1".
    With `exact` the figures are fractions.
    """
    game = as_game(game)
    return Evaluator(side_bet_of(bet, pays), game.rules).odds(game.shoe, flag(exact, "exact"))


def source_of_suits(suits: Suits) -> str:
    """Where faces and suits come from, in words."""
    if not suits.decks:
        return ("suits" if suits.faces else "faces and suits") + " independent and even"
    decks = Shoe.decks(suits.decks.number, spanish=suits.decks.spanish).without(suits.gone)
    return ("suits" if suits.faces else "faces and suits") + f" from {decks}"


class Evaluator:
    """One bet under one game's rules, scored once and then dealt from any number of shoes."""

    def __init__(self, bet: SideBet, rules: Rules) -> None:
        self.bet, self.rules = bet, rules
        self.scores = scores_of(bet, rules)
        self.fewest_cards = 2 if bet.cards == DEALER else max(map(len, self.scores.multisets))

    @property
    def reads_suits(self) -> bool:
        """Whether the bet tells apart cards of one value, by their faces or their suits."""
        whole_values = {(faces, SUITS) for faces in FACES_OF.values()}
        return any(pool not in whole_values for pool, _ in self.scores.draws)

    def odds(self, shoe: Shoe, exact: bool = False) -> SideBetOdds:
        """The bet's odds when the round is dealt from this shoe."""
        by_values, deals = self._chances_of_values(shoe, exact)
        spanish = has_spanish_decks(self.rules, shoe)
        shares, whole = chances_given_values(self.scores, shoe.suits, spanish)
        sums = [0] * len(self.bet.lines)
        for terms, share in zip(self.scores.terms, shares, strict=True):
            sums[terms.line] += share * by_values[terms.multiset]
        # A counted shoe's floats can leave a line that never fits a rounding error below zero.
        ways = {
            line.name: Fraction(max(n, 0), whole)
            for line, n in zip(self.bet.lines, sums, strict=True)
        }
        ways[NO_LINE] = max(Fraction(deals - sum(ways.values())), Fraction(0))
        chances = {name: n / deals if exact else float(n / deals) for name, n in ways.items()}
        countable = not shoe.count and all(n.denominator == 1 for n in ways.values())
        whole_ways = FrozenMap({name: int(n) for name, n in ways.items()}) if countable else None
        given = SETTLED_ON[self.bet.cards]
        if not (shoe.suits.decks or shoe.is_infinite) and self.reads_suits:
            given += f"; {source_of_suits(shoe.suits)}"
        context = Context(self.rules, shoe, "any", given)
        return SideBetOdds(self.bet, FrozenMap(chances), whole_ways, context)

    def too_small(self) -> InputError:
        """The error for a shoe that can run out."""
        return too_few_cards(f"{self.bet.name} is settled")

    def _chances_of_values(self, shoe: Shoe, exact: bool) -> Ratios:
        """The probability of each of the multisets. A shoe that can run out is refused."""
        multisets, rounding = self.scores.multisets, 0.0
        if shoe.count is None:
            chances = chances_of_values(multisets, shoe)
        elif exact:
            chances = chances_by_count(multisets, shoe.counts, shoe.count)
        else:
            floats = Game(self.rules, shoe).solver.chances_of_drawing(multisets)
            chances = Ratios([int(chance * _FLOAT_UNIT) for chance in floats], _FLOAT_UNIT)
            rounding = SUM_TOLERANCE
        settled = sum(map(mul, self.scores.orders, chances.numerators))
        if shoe.size < self.fewest_cards or 1 - Fraction(settled, chances.denominator) > rounding:
            raise self.too_small()
        return chances
