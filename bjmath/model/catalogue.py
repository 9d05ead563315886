"""The presets as a result that can be printed or exported."""

from bjmath.model.presets import PRESETS
from bjmath.model.result import Listing
from bjmath.model.rules import Rules


def presets() -> Listing:
    """Each preset's name, its fully resolved rules and what game it is."""
    rows = (
        {"name": name, "rules": str(Rules.parse(name)), "description": preset.description}
        for name, preset in PRESETS.items()
    )
    return Listing("Presets", tuple(rows))
