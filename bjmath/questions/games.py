"""The game that the options `rules`, `shoe`, `remove` and `at-count` describe."""

import math
from collections.abc import Iterable

from bjmath.model.decks import Decks
from bjmath.model.errors import InputError, concerning
from bjmath.model.questions import has_spanish_decks, resolve
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

USUAL_RULES = "6D H17 DAS"

AtCount = tuple[str, float, float]
"""The system, the running count and the cards left."""


def rules_and_shoe(
    rules: str, shoe: str | None, remove: Iterable[str], at_count: AtCount | None
) -> tuple[Rules, Shoe]:
    """The rules, and the shoe once the other options are applied."""
    with concerning("rules"):
        parsed, cards = resolve(rules, None)
    if shoe is not None:
        with concerning("shoe"):
            _, cards = resolve(parsed, Shoe.parse(shoe))
    with concerning("remove"):
        for removed in remove:
            cards = cards.without(removed)
    if at_count:
        with concerning("at_count"):
            _, cards = resolve(parsed, _at_count(parsed, cards, *at_count))
    return parsed, cards


def _at_count(rules: Rules, shoe: Shoe, system: str, running: float, remaining: float) -> Shoe:
    try:
        return shoe.at_count(system, running=running, remaining=remaining)  # type: ignore[arg-type]
    except InputError as error:
        meant = remaining * Decks(1, has_spanish_decks(rules, shoe)).size
        if not 0 < meant <= shoe.size < math.inf:
            raise
        raise InputError(f"{error}. If you mean {remaining:g} decks, give {meant:.0f}") from None
