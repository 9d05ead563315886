"""The game that a request's parameters describe."""

from functools import lru_cache

from bjmath.game import Game
from bjmath.model.errors import InputError, concerning, quoted
from bjmath.model.typed_numbers import read_number, read_whole
from bjmath.questions.games import USUAL_RULES, AtCount, rules_and_shoe
from bjmath.web import limits


# The key is the text, since games that are equal can differ in their suits and in CSM.
@lru_cache(maxsize=limits.GAMES_KEPT)
def game_of(
    *, rules: str = USUAL_RULES, shoe: str = "", remove: str = "", at_count: str = ""
) -> Game:
    """The game, which keeps what it has worked out for the next request."""
    counted = _read_at_count(at_count) if at_count else None
    parsed, cards = rules_and_shoe(rules, shoe or None, [remove] if remove else [], counted)
    with concerning("at_count" if at_count else "shoe" if shoe else "rules"):
        limits.require_modest_game(parsed, cards)
    return Game(parsed, cards)


def unshared(game: Game) -> Game:
    """A copy for long work. Questions to one game take turns, so they would wait behind it."""
    return Game(game.rules, game.shoe)


def _read_at_count(text: str) -> AtCount:
    try:
        system, running, left = text.rsplit(maxsplit=2)
        return system, read_number(running), read_whole(left)
    except ValueError:
        raise InputError(
            "at-count is the system, the running count and the cards left, such as hi-lo 6 156, "
            f"not {quoted(text)}",
            "at_count",
        ) from None
