"""The probability of each line of a side bet, from its scores and a shoe."""

from collections.abc import Iterable
from fractions import Fraction
from operator import mul
from typing import Any

from bjmath.analysis.side_bets.by_count import chances_by_count
from bjmath.analysis.side_bets.dealing import chances_given_values, chances_of_values
from bjmath.analysis.side_bets.scoring import scores_of
from bjmath.game import Game, as_game
from bjmath.model.cards import Cards
from bjmath.model.errors import InputError, flag
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import has_spanish_decks, too_few_cards
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import SideBet, SideBetLike, SideBetOdds, side_bet_of
from bjmath.model.side_bets.pay_table import DEALER, NO_LINE, SETTLED_ON

ROUNDING = 1e-11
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


class Evaluator:
    """One bet under one game's rules, scored once and then dealt from any number of shoes."""

    def __init__(self, bet: SideBet, rules: Rules) -> None:
        self.bet, self.rules = bet, rules
        self.terms, self.orders = scores_of(bet, rules)
        self.drawn = [tuple(sorted(terms.values + terms.others)) for terms in self.terms]
        """The values that each of `terms` draws."""
        self.multisets = list(dict.fromkeys([*self.orders, *self.drawn]))
        """All the values whose probability is needed, those of `orders` first."""
        self.fewest_cards = 2 if bet.cards == DEALER else max(map(len, self.multisets))

    def odds(self, shoe: Shoe, exact: bool = False) -> SideBetOdds:
        """The bet's odds when the round is dealt from this shoe."""
        by_values, deals = self._chances_of_values(shoe, exact)
        spanish = has_spanish_decks(self.rules, shoe)
        shares, whole = chances_given_values(self.terms, shoe.suits, spanish)
        sums = [0] * len(self.bet.lines)
        for terms, share, values in zip(self.terms, shares, self.drawn, strict=True):
            sums[terms.line] += share * by_values[values]
        # A counted shoe's floats can leave a line that never fits a rounding error below zero.
        ways = {
            line.name: Fraction(max(n, 0), whole)
            for line, n in zip(self.bet.lines, sums, strict=True)
        }
        ways[NO_LINE] = max(Fraction(deals - sum(ways.values())), Fraction(0))
        chances = {name: n / deals if exact else float(n / deals) for name, n in ways.items()}
        countable = not shoe.count and all(n.denominator == 1 for n in ways.values())
        whole_ways = FrozenMap({name: int(n) for name, n in ways.items()}) if countable else None
        context = Context(self.rules, shoe, "any", SETTLED_ON[self.bet.cards])
        return SideBetOdds(self.bet, FrozenMap(chances), whole_ways, context)

    def too_small(self) -> InputError:
        """The error for a shoe that can run out."""
        return too_few_cards(f"{self.bet.name} is settled")

    def _chances_of_values(self, shoe: Shoe, exact: bool) -> tuple[dict[Cards, int], int]:
        """The numerator for each multiset of values, and their denominator."""
        rounding = 0.0
        if shoe.count is None:
            numerators, deals = chances_of_values(self.multisets, shoe)
        elif exact:
            numerators, deals = chances_by_count(self.multisets, shoe.counts, shoe.count)
        else:
            chances = Game(self.rules, shoe).solver.chances_of_drawing(self.multisets)
            numerators, deals = [int(chance * _FLOAT_UNIT) for chance in chances], _FLOAT_UNIT
            rounding = ROUNDING
        settled = Fraction(sum(map(mul, self.orders.values(), numerators)), deals)
        if shoe.size < self.fewest_cards or 1 - settled > rounding:
            raise self.too_small()
        return dict(zip(self.multisets, numerators, strict=True)), deals
