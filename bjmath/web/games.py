"""The game that a request's parameters describe."""

from functools import lru_cache

from bjmath.game import Game
from bjmath.model.errors import InputError, quoted
from bjmath.model.questions import resolve
from bjmath.model.shoe import Shoe
from bjmath.web import limits
from bjmath.web.query import blaming

USUAL_RULES = "6D H17 DAS"


# The key is the text, since games that are equal can differ in their suits and in CSM.
@lru_cache(maxsize=limits.GAMES_KEPT)
def game_of(
    *, rules: str = USUAL_RULES, shoe: str = "", remove: str = "", at_count: str = ""
) -> Game:
    """The game, which keeps what it has worked out for the next request."""
    with blaming("rules"):
        parsed, cards = resolve(rules, None)
    with blaming("shoe" if shoe else "rules"):
        cards = resolve(parsed, Shoe.parse(shoe))[1] if shoe else cards
        limits.require_modest_game(parsed, cards)
    with blaming("remove"):
        cards = cards.without(remove) if remove else cards
    with blaming("at-count"):
        if at_count:
            cards = _at_count(cards, at_count)
            limits.require_modest_game(parsed, cards)
        return Game(parsed, cards)


def unshared(game: Game) -> Game:
    """A copy for long work. Questions to one game take turns, so they would wait behind it."""
    return Game(game.rules, game.shoe)


def _at_count(shoe: Shoe, text: str) -> Shoe:
    try:
        system, running_text, left_text = text.rsplit(maxsplit=2)
        running, left = float(running_text), int(left_text)
    except ValueError:
        raise InputError(
            "at-count is the system, the running count and the cards left, such as hi-lo 6 156, "
            f"not {quoted(text)}"
        ) from None
    return shoe.at_count(system, running=running, remaining=left)
