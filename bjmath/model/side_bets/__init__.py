"""Side bets as data: what a line's test sees, pay tables, the named bets, and a bet's odds."""

from bjmath.model.side_bets.bet_cards import BetCards
from bjmath.model.side_bets.named import NAMED_BETS, SideBetLike, side_bet_of
from bjmath.model.side_bets.odds import SideBetOdds
from bjmath.model.side_bets.pay_table import PayLine, SideBet

__all__ = [
    "NAMED_BETS",
    "BetCards",
    "PayLine",
    "SideBet",
    "SideBetLike",
    "SideBetOdds",
    "side_bet_of",
]
