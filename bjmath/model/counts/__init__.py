"""Card-counting systems, and how a running count becomes the count that a player acts on."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import mul
from typing import Any, Literal, NamedTuple, get_args

from bjmath.model import hooks
from bjmath.model.cards import RANKS, parse_rank
from bjmath.model.counts import text as count_text
from bjmath.model.decks import Decks
from bjmath.model.errors import InputError, quoted, shown_path, whole_number

Rounding = Literal["floor", "truncate", "round"]

LARGEST_TAG = 12
MOST_COUNTED_CARDS = 1040

# Tags from the ace to the ten.
SYSTEMS = {
    "hi-lo": "-1 1 1 1 1 1 0 0 0 -1",
    "ko": "-1 1 1 1 1 1 1 0 0 -1",
    "hi-opt-i": "0 0 1 1 1 1 0 0 0 -1",
    "hi-opt-ii": "0 1 1 2 2 1 1 0 0 -2",
    "omega-ii": "0 1 1 2 2 2 1 0 -1 -2",
    "zen": "-1 1 1 2 2 2 1 0 0 -2",
    "halves": "-1 0.5 1 1 1.5 1 0.5 0 -0.5 -1",
}
_ALIASES = {"hiopt1": "hiopti", "hiopt2": "hioptii", "omega2": "omegaii", "wonghalves": "halves"}
_WITH_START = r"(?is)(.*\S)\s+from\s+([+\-\N{MINUS SIGN}]?\d{1,9})\s*"
_WITH_TRUE = r"(?is)(.*\S)\s+true(?:\s+count)?\s*"
_MOST_START = 100


@dataclass(frozen=True)
class System:
    """A tag for each rank. The running count is `start` plus the sum of the dealt cards' tags."""

    tags: tuple[Fraction, ...]
    start: int = 0
    true: bool = False
    """Whether the count is divided by the decks left even if it is unbalanced. It then starts where
    a whole shoe counts to 0."""

    @classmethod
    def of(cls, system: "SystemLike") -> "System":
        """From a name, tags by rank, text such as "2-6: +1, 7-9: 0, 10-A: -1", or a file.

        Text may end with the count at the shuffle, as in "ko from -20", or with "true".
        """
        if isinstance(system, System):
            return system
        if isinstance(system, str) and (match := re.fullmatch(_WITH_START, system[:5000])):
            start = int(count_text.plain_signs(match[2]))
            start = whole_number(start, "the count at the shuffle", -_MOST_START, _MOST_START)
            return replace(cls._without_ending(match[1]), start=start)
        if isinstance(system, str) and (match := re.fullmatch(_WITH_TRUE, system[:5000])):
            return replace(cls._without_ending(match[1]), true=True)
        if file := count_text.table_file(system):
            found = hooks.read_tags(*file)
            if len(found) > 1:
                raise InputError(
                    f"{shown_path(file[0])} has several systems ({', '.join(found)}): "
                    f"name one, as in {shown_path(file[0])}:{next(iter(found))}"
                )
            (system,) = found.values()
        if isinstance(system, str):
            system = _parse_tags(system)
        if not isinstance(system, Mapping):
            raise InputError(
                "a counting system is a name or 10 tags labelled by rank, as in {'A': -1, '2': 1, "
                f"...}}, not {quoted(system)}: tools disagree on where the ace goes"
            )
        by_card: dict[int, Fraction] = {}
        for card, tag in system.items():
            if by_card.setdefault(parse_rank(card), _checked_tag(tag)) != _checked_tag(tag):
                raise InputError(f"rank {card} has two different tags: give it one")
        if len(by_card) != len(RANKS):
            raise InputError(f"a counting system needs 10 tags, one a rank, not {len(by_card)}")
        if len(set(by_card.values())) == 1:
            raise InputError("the tags are all the same, so the count would tell nothing")
        return cls(tuple(tag for _, tag in sorted(by_card.items())))

    @classmethod
    def _without_ending(cls, text: str) -> "System":
        if (system := cls.of(text)).start or system.true:
            raise InputError(
                "a true count finds its own start: write 'true' or one 'from', not both"
            )
        return system

    def start_in(self, counts: Iterable[int]) -> float:
        """The running count at the shuffle of a shoe with these counts by rank."""
        return -sum(map(mul, self.whole_tags, counts)) / self.scale if self.true else self.start

    @cached_property
    def scale(self) -> int:
        """The factor that makes every tag a whole number: 2 if any is a half, else 1."""
        return math.lcm(*(tag.denominator for tag in self.tags))

    @cached_property
    def whole_tags(self) -> tuple[int, ...]:
        """The tags times `scale`, aces first."""
        return tuple(int(tag * self.scale) for tag in self.tags)

    def __str__(self) -> str:
        tags = [f"{float(tag):g}" for tag in self.tags]
        names = [name for name, known in SYSTEMS.items() if known.split() == tags]
        name = names[0] if names else " ".join(map("{}={}".format, RANKS, tags))
        return f"{name} from {self.start}" if self.start else f"{name} true" if self.true else name


SystemLike = System | hooks.FilePath | Mapping[Any, Any]


def systems_named_in(text: str) -> list[str]:
    """The named systems that a title or a remark mentions."""
    spellings = {name.replace("-", ""): name for name in SYSTEMS}
    spellings |= {alias: spellings[meant] for alias, meant in _ALIASES.items()}
    pieces = re.findall(r"[a-z]+|\d+", text[:1000].lower())
    runs = ("".join(pieces[at : at + n]) for at in range(len(pieces)) for n in (1, 2, 3))
    return list(dict.fromkeys(spellings[run] for run in runs if run in spellings))


def systems_in(system: SystemLike) -> list[System]:
    """The one system that is given, or every system in a file."""
    file = count_text.table_file(system)
    return [System.of(each) for each in (hooks.read_tags(*file).values() if file else [system])]


class KnownCount(NamedTuple):
    """Dealt cards of which only the number and the running count are known."""

    system: System
    whole_running: int
    """The sum of the dealt cards' `whole_tags`."""
    dealt: int

    def is_possible(self, counts: tuple[int, ...]) -> bool:
        """Whether `dealt` cards from a shoe with these counts by rank can have this count."""
        by_tag = sorted(zip(self.system.whole_tags, counts, strict=True))
        tags = tuple(tag for tag, cards in by_tag for _ in range(cards))
        return _can_sum_to(tags, self.dealt, self.whole_running)


@lru_cache(maxsize=1024)
def _can_sum_to(tags: tuple[int, ...], chosen: int, total: int) -> bool:
    """Whether some `chosen` of these tags add up to `total`."""
    reach = sum(map(abs, tags))
    if abs(total) > reach or chosen > len(tags):
        return False
    # Subset sums as a bit set: bit (n * row + s) is set if some n of the tags add up to s.
    row, possible = 2 * reach + 1, 1
    for tag in tags:
        possible |= possible << row + tag
    return chosen * row + total >= 0 and bool(possible >> chosen * row + total & 1)


@dataclass(frozen=True)
class CountMethod:
    """A system, and how its player turns the running count into a whole number to act on.

    That is the true count (the running count for each deck unseen) where the system is balanced
    for the game's decks or says "true", and otherwise the running count itself.
    """

    system: System
    rounding: Rounding = "floor"
    deck_step: float = 0.5
    """The decks unseen are estimated to the nearest multiple of this; 0 is to the card."""
    spanish: bool = False
    """Whether a deck has 48 cards. The usual systems are not balanced for such decks."""
    start: float | None = field(default=None, compare=False)
    """The running count at the shuffle, once `in_shoe` has said which shoe is counted."""

    def __post_init__(self) -> None:
        if self.rounding not in get_args(Rounding):
            raise InputError(
                f"rounding is floor, truncate or round, not {quoted(self.rounding)}", "rounding"
            )
        if self.deck_step not in (0, 0.25, 0.5, 1):
            step = quoted(self.deck_step)
            raise InputError(
                f"decks are estimated to 1, 0.5, 0.25 or 0 (exactly), not {step}", "deck_step"
            )
        if self.system.start and self.is_true_count:
            raise InputError(
                f"a balanced count starts at 0, since it is divided by the decks: drop "
                f"'from {self.system.start}'",
                "system",
            )

    def in_shoe(self, counts: Iterable[int]) -> "CountMethod":
        """The same way of counting, for a full shoe with these counts by rank."""
        return replace(self, start=self.system.start_in(counts))

    @cached_property
    def is_true_count(self) -> bool:
        """Whether the running count is divided by the decks left."""
        is_balanced = sum(map(mul, self.system.tags, Decks(1, self.spanish).counts)) == 0
        return is_balanced or self.system.true

    @property
    def kind(self) -> str:
        """ "true count" or "running count"."""
        return "true count" if self.is_true_count else "running count"

    def count(self, whole_running: Any, unseen: int) -> Any:
        """The count to act on, with `unseen` cards left.

        `whole_running` is the sum of the dealt cards' `whole_tags`. It may be an array, and the
        result then has the same shape.
        """
        assert self.start is not None or not self.system.true, "the start depends on the shoe"
        whole_running = whole_running + round((self.start or self.system.start) * self.system.scale)
        deck = Decks(1, self.spanish).size
        cards = max(unseen, 1) if self.is_true_count else deck
        if step := int(deck * self.deck_step):
            cards = max((2 * cards + step) // (2 * step), 1) * step
        numerator, denominator = deck * whole_running, cards * self.system.scale
        if self.rounding == "floor":
            return numerator // denominator
        size = (abs(numerator) + (self.rounding == "round") * denominator // 2) // denominator
        return size * (1 - 2 * (numerator < 0))

    def __str__(self) -> str:
        decks = f"decks to the nearest {self.deck_step:g}" if self.deck_step else "exact decks"
        detail = f"{self.rounding}, {decks}" if self.is_true_count else self.rounding
        name = replace(self.system, true=False)
        return f"{name} {self.kind}{' of Spanish decks' * self.spanish} ({detail})"


def _parse_tags(text: str) -> Mapping[str, str]:
    letters = re.sub(r"[\s_-]", "", text.lower())
    for name, tags in SYSTEMS.items():
        if name.replace("-", "") == _ALIASES.get(letters, letters):
            return dict(zip(RANKS, tags.split(), strict=True))
    if match := re.fullmatch(r"(?is)\s*(A-T|2-A)\s*:(.*)", count_text.plain_signs(text)):
        bare = re.findall(r"[^\s,;]+", match[2])
        if len(bare) != len(RANKS):
            raise InputError(f"a counting system needs 10 tags, one a rank, not {len(bare)}")
        return dict(zip(RANKS if match[1][0] != "2" else RANKS[1:] + "A", bare, strict=True))
    if by_rank := count_text.parse_tags(text):
        return by_rank
    raise InputError(
        f"unknown counting system {quoted(text)}: use {', '.join(SYSTEMS)}, a .csv or .md file, or "
        "10 tags, labelled once each (2-6: +1, 7-9: 0, 10-A: -1) or after their order "
        "(A-T: -1 1 ... -1). An unbalanced count may have its start, or be a true count: "
        "ko from -20, ko true"
    )


def _checked_tag(tag: object) -> Fraction:
    text = str(tag)
    value = Fraction(text) if re.fullmatch(r"[+-]?(\d{0,3}\.\d{1,9}|\d{1,3}(/2)?)", text) else None
    if value is None or value.denominator > 2 or abs(value) > LARGEST_TAG:
        raise InputError(
            f"a tag is a whole or half number from -{LARGEST_TAG} to {LARGEST_TAG}, "
            f"not {quoted(tag)}"
        )
    return value
