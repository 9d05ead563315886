"""The codes in a chart's cells.

A plain code, such as "Dh", is the cell's action and then its fallback, which is played where the
action is not legal. A code may go on to change with the number of cards in the hand: "Dh3S5H" is
"Dh", but "S" with three cards or more and "H" with five or more. A last "H" is left out, so "S4" is
stand, but hit with four cards or more.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from bjmath.model.actions import Action
from bjmath.model.rules import Rules

# Each plain code's action, then its fallback.
CODES: dict[str, tuple[Action, ...]] = {
    "H": (Action.HIT,),
    "S": (Action.STAND,),
    "P": (Action.SPLIT,),
    "Dh": (Action.DOUBLE, Action.HIT),
    "Ds": (Action.DOUBLE, Action.STAND),
    "Rh": (Action.SURRENDER, Action.HIT),
    "Rs": (Action.SURRENDER, Action.STAND),
    "Rp": (Action.SURRENDER, Action.SPLIT),
    "Ph": (Action.SPLIT, Action.HIT),
    "Pd": (Action.SPLIT, Action.DOUBLE),
    "Ps": (Action.SPLIT, Action.STAND),
}
DOUBLED_CODES: dict[str, tuple[Action, ...]] = {
    "S": (Action.STAND,),
    "F": (Action.RESCUE,),
    "Ds": (Action.DOUBLE, Action.STAND),
    "Df": (Action.DOUBLE, Action.RESCUE),
}
"""The codes for a hand that has doubled. The F is for "forfeit", as players call a rescue."""
ACTIONS_OF = CODES | DOUBLED_CODES
SPLIT_ONLY_UNDER_DAS = ("Ph", "Pd", "Ps")
LEGEND = {
    "H": "hit",
    "S": "stand",
    "P": "split",
    "Dh": "double, else hit",
    "Ds": "double, else stand",
    "Rh": "surrender, else hit",
    "Rs": "surrender, else stand",
    "Rp": "surrender, else split",
    "Ph": "split under DAS, else hit",
    "Pd": "split under DAS, else double",
    "Ps": "split under DAS, else stand",
    "F": "rescue",
    "Df": "double, else rescue",
}

MOST_CARDS_TOLD_APART = 9
"""A code treats all hands of this many cards or more alike."""


@lru_cache(maxsize=1024)
def plain_codes(code: str) -> Mapping[int, str]:
    """Each plain code in `code`, by the number of cards from which it holds; none if malformed."""
    first, *later = re.split(r"([3-9])", code)
    found = {2: first}
    for cards, plain in zip(map(int, later[::2]), later[1::2], strict=True):
        if cards <= max(found) or "" in found.values():
            return {}
        found[cards] = plain
    found = {cards: plain or "H" * (cards > 2) for cards, plain in found.items()}
    return found if all(plain in ACTIONS_OF for plain in found.values()) else {}


def plain_code(code: str, cards: int = 2) -> str:
    """The plain code that holds for a hand of so many cards."""
    return [plain for least, plain in plain_codes(code).items() if least <= max(cards, 2)][-1]


def joined_code(by_cards: Mapping[int, str]) -> str:
    """The shortest code that gives each number of cards its plain code."""
    code = last = ""
    for cards, plain in sorted(by_cards.items()):
        if plain != last:
            code, last = f"{code}{cards}{plain}" if code else plain, plain
    return code[:-1] if code[-2:-1].isdigit() and last == "H" else code


def starting_with(code: str, first: str) -> str:
    """The code whose shortest hands play the plain code `first`, and the rest as before."""
    return joined_code({**plain_codes(code), 2: first})


def longest_in_first_play(code: str) -> int:
    """The most cards in a hand that plays the first of the code's plain codes."""
    return min(list(plain_codes(code))[1:], default=22) - 1


def in_words(code: str) -> str:
    """What a code tells the player to do."""
    plain = plain_codes(code)
    (_, first), *later = plain.items()
    if not later:
        return LEGEND[first]
    last, words = later[-1][0], LEGEND[later[-1][1]]
    if len(later) == 1:
        return f"{LEGEND[first]}, but with {last} or more cards {words}"
    sizes = {n: str(n) if end == n + 1 else f"{n} to {end - 1}" for n, end in pairwise(plain)}
    spans = (f"with {size} cards {LEGEND[plain[least]]}" for least, size in sizes.items())
    return f"{'; '.join(spans)}; with more {words}"


def legend_for(codes: Iterable[str]) -> dict[str, str]:
    """The words for each plain code among `codes`, and then for those with numbers.

    One example stands for all the codes that only end in a number, as "S4" and "Dh3" do.
    """
    used = set(codes)
    plain = {each for code in used for each in plain_codes(code).values()}
    legend = {code: words for code, words in LEGEND.items() if code in plain}
    numbered = sorted(used - LEGEND.keys(), key=lambda code: (len(code), code))
    simple = [code for code in numbered if code[:-1] in LEGEND]
    for code in simple[:1]:
        legend[code] = f"{in_words(code)}; likewise any code and number"
    return legend | {code: in_words(code) for code in numbered if code not in simple}


def preferred(codes: list[str], rules: Rules) -> tuple[Action, ...]:
    """The actions of plain `codes` in order, with stand and hit as the last resorts."""
    wanted: list[Action] = []
    for code in codes:
        skips_split = code in SPLIT_ONLY_UNDER_DAS and not rules.double_after_split
        wanted += ACTIONS_OF[code][skips_split:]
        if wanted[-1] in (Action.STAND, Action.HIT) and Action.SPLIT not in wanted:
            break
        if code in SPLIT_ONLY_UNDER_DAS and not skips_split:
            wanted.pop()  # A pair that cannot be split again plays its total's row.
    return tuple(dict.fromkeys([*wanted, Action.STAND, Action.HIT]))
