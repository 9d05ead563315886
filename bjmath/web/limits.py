"""The limits on a request's size and work, and on what the server keeps between requests."""

from bjmath.model.counts import System
from bjmath.model.errors import InputError
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

LONGEST_QUERY, LARGEST_BODY, MOST_REQUESTS = 16_000, 1_000_000, 64
MOST_CARDS, MOST_COUNTED_CARDS, LARGEST_WHOLE_TAG = 1_040, 416, 3
MOST_JOBS, LONGEST_JOB_SECONDS, ABANDONED_SECONDS = 4, 300, 5
GAMES_KEPT, JOBS_KEPT = 8, 4

_ELSEWHERE = "use the command line"


class Refusal(Exception):
    """A request that is not answered: its cause, the parameter at fault, and the HTTP status."""

    def __init__(self, cause: str, field: str | None = None, status: int = 400) -> None:
        super().__init__(cause)
        self.field, self.status = field, status


def require_modest_game(rules: Rules, shoe: Shoe) -> None:
    """Refuse a game in which one question can take minutes."""
    if not shoe.is_infinite and sum(shoe.counts) > MOST_CARDS:
        raise InputError(f"the server takes INF or at most {MOST_CARDS:,} cards: {_ELSEWHERE}")
    if shoe.count:
        require_modest_counting(rules, shoe)
        require_modest_system(shoe.count.system)


def require_modest_counting(rules: Rules, shoe: Shoe) -> None:
    """Refuse a game that is too slow to count, or takes too much memory."""
    if sum(shoe.counts) > MOST_COUNTED_CARDS:
        raise InputError(f"the server counts at most {MOST_COUNTED_CARDS} cards: {_ELSEWHERE}")
    if shoe.count and (rules.switch or rules.exposed or rules.hole_groups):
        raise InputError(
            "under SWITCH, EXPOSED or HOLE= the server takes no shoe known by its count: "
            + _ELSEWHERE
        )


def require_modest_system(system: System) -> None:
    """Refuse tags so large that there are too many running counts."""
    if max(map(abs, system.whole_tags)) > LARGEST_WHOLE_TAG:
        raise InputError(
            f"the server takes tags up to {LARGEST_WHOLE_TAG}, or with halves up to "
            f"{LARGEST_WHOLE_TAG / 2}: {_ELSEWHERE}"
        )
