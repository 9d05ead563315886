"""The groups of ranks by which a player knows the hole card, such as HOLE=2-5/6-9."""

import re
from collections.abc import Iterable
from itertools import groupby

from bjmath.model.cards import ACE, RANKS, TEN, Cards, parse_card, rank_of
from bjmath.model.errors import InputError, quoted

HoleGroups = tuple[Cards, ...]
"""Every rank's pips, in groups from the lowest. There are none where the hole card is unknown."""

HOLE_TOKEN = r"(?i)\bHOLE\s*=\s*[^\s,;|)]*"
"""Finds the text of the token, well formed or not, since it holds what parts other tokens."""
EACH_RANK: HoleGroups = tuple((pips,) for pips in range(ACE, TEN + 1))
_RUN = rf"([{RANKS}])(?:-([{RANKS}]))?"


def hole_groups(text: str) -> HoleGroups:
    """The groups that a token names, and one more for the ranks that it does not."""
    named = re.sub(r"^HOLE=|\.$", "", "".join(text.upper().split()))
    if named in ("ALL", "NONE"):
        return EACH_RANK if named == "ALL" else ()
    groups = [ranks_in_group(each) for each in named.split("/")]
    ranks = [pips for group in groups for pips in group]
    if twice := [rank_of(pips) for pips in sorted(set(ranks)) if ranks.count(pips) > 1]:
        raise InputError(f"the groups of {quoted(text)} overlap: {', '.join(twice)} is in two")
    groups += filter(None, [tuple(pips for (pips,) in EACH_RANK if pips not in ranks)])
    if len(groups) == 1:
        raise InputError(f"{quoted(text)} has every rank in one group, which tells nothing")
    return tuple(sorted(groups))


def ranks_in_group(text: str) -> Cards:
    """The pips of a group such as "T", "2-5" or "A6-T"."""
    plain = text.upper().replace("10", "T").replace("\u2013", "-")
    runs = [(RANKS.index(a), RANKS.index(b or a)) for a, b in re.findall(_RUN, plain)]
    if not re.fullmatch(f"(?:{_RUN})+", plain) or any(low > high for low, high in runs):
        raise InputError(
            f"{quoted(text)} is no group for the hole card: write ranks or ranges, as in HOLE=T or "
            "HOLE=A-5/6-9. The ace is low, and T stands for J, Q and K too"
        )
    return tuple(sorted({at + 1 for low, high in runs for at in range(low, high + 1)}))


def checked_hole_groups(given: object) -> HoleGroups:
    """The value of `Rules.hole_groups`, from a token or from another game's groups."""
    if isinstance(given, str):
        return hole_groups(given)
    if not (isinstance(given, tuple) and all(isinstance(each, tuple) for each in given)):
        raise InputError(f"hole_groups is text such as '2-5/6-9', not {quoted(given)}")
    named = ("".join(rank_of(parse_card(pips)) for pips in group) for group in given)
    return hole_groups("/".join(named)) if given else ()


def group_name(group: Cards) -> str:
    """A group as it is written, such as "2-5", or "AT" for the aces and tens."""
    runs = [
        [pips for _, pips in run] for _, run in groupby(enumerate(group), lambda n: n[1] - n[0])
    ]
    return "".join("-".join(dict.fromkeys(map(rank_of, (run[0], run[-1])))) for run in runs)


def hole_token(groups: HoleGroups) -> str:
    """The token. It leaves the most scattered group, or else the largest, to be understood."""
    rest = max(groups, key=lambda group: (group[-1] - group[0] >= len(group), len(group), group))
    named = "/".join(group_name(group) for group in groups if group != rest)
    return "HOLE=ALL" if groups == EACH_RANK else f"HOLE={named}"


def group_asked_about(groups: HoleGroups, hole: object) -> Cards:
    """The group that a question names by one of its ranks or in full. A game may have none."""
    if not groups:
        if hole is None:
            return ()
        raise InputError("hole= (--hole) is for a known hole card: add HOLE= to the rules", "hole")
    listed = list_of_groups(groups)
    if hole is None:
        raise InputError(
            f"under {hole_token(groups)} give the hole card's group as hole= (--hole): {listed}",
            "hole",
        )
    try:
        return next(group for group in groups if parse_card(hole) in group)
    except InputError:
        by_name = {group_name(group): group for group in groups}
        if group := by_name.get(str(hole).strip().upper().replace("10", "T")):
            return group
    raise InputError(f"the hole card's group is {listed}, not {quoted(hole)}", "hole")


def list_of_groups(groups: Iterable[Cards]) -> str:
    """The groups in words, such as "A-9 or T"."""
    *names, last = map(group_name, groups)
    return f"{', '.join(names)} or {last}"
