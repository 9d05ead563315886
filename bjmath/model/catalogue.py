"""The presets and the named side bets, as results that can be printed or exported."""

from bjmath.model.result import Listing
from bjmath.model.rules import Rules
from bjmath.model.rules.presets import PRESETS
from bjmath.model.side_bets import NAMED_BETS
from bjmath.model.side_bets.pay_table import SETTLED_ON


def presets() -> Listing:
    """Each preset's name, its fully resolved rules and what game it is."""
    rows = (
        {"name": name, "rules": str(Rules.parse(name)), "description": preset.description}
        for name, preset in PRESETS.items()
    )
    return Listing("Presets", tuple(rows))


def named_bets() -> Listing:
    """Each side bet's name, the cards that settle it and its usual pays."""
    rows = (
        {
            "name": name,
            "cards": SETTLED_ON[bet.cards],
            "pays": " ".join(f"{float(line.pay):g}" for line in bet.lines),
        }
        for name, bet in NAMED_BETS.items()
    )
    return Listing("Side bets", tuple(rows))
