"""Computes the figures of a game's report once, for its data files, plots and page to share."""

from contextlib import suppress
from functools import cached_property

from bjmath.analysis.variations import rule_effects
from bjmath.game import Game
from bjmath.model.answers import DealerOdds
from bjmath.model.cards import hand_total, parse_cards
from bjmath.model.errors import OutOfCardsError
from bjmath.model.result import Listing
from bjmath.report import tables

STRATEGIES = ("basic", "composition")
_STANDING_TOTALS = range(12, 22)
_SHOWN_TOTAL = 17


class ReportContents:
    """A game's chart, edges, two-card hands, exceptions, dealer odds and rule effects."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.chart = game.chart()
        self.edges = {name: game.edge(name) for name in STRATEGIES}
        self.hands = tables.two_card_evs(game)
        self.exceptions = game.exceptions()
        totals = _STANDING_TOTALS if game.rules.dealer_chases_player else [None]
        # The key is the player's total, or None if the dealer's play does not depend on it.
        self.dealer = {total: odds for total in totals if (odds := _dealer_odds(game, total))}

    @property
    def shown_dealer(self) -> list[DealerOdds]:
        """The dealer's odds from each up-card, or from each exposed hand that draws.

        If the dealer's play depends on the player's total, these are the odds against one total.
        """
        odds = self.dealer.get(_SHOWN_TOTAL) or next(iter(self.dealer.values()), [])
        if not self.game.rules.exposed:
            return odds
        return [each for each in odds if not each.get(hand_total(parse_cards(each.start))[0])]

    @property
    def summary(self) -> Listing:
        """The round's EV under both strategies, by up-card and overall."""
        rows = [row for name in STRATEGIES for row in tables.edge_rows(self.game, name, True)]
        return Listing("Summary", tuple(rows))

    @cached_property
    def rule_changes(self) -> Listing:
        """The effect of each change of rule. It is slow, and only the page needs it."""
        return rule_effects(self.game)


def _dealer_odds(game: Game, player_total: int | None) -> list[DealerOdds]:
    odds = []
    for up in tables.dealer_starts(game):
        # A small shoe may last through every real round, yet run out if the dealer always draws.
        with suppress(OutOfCardsError):
            odds.append(game.dealer(up, player_total=player_total))
    return odds
