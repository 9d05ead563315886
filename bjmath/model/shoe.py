"""Shoes: how many cards of each rank are left, and how that is written as text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from operator import le, sub
from typing import Any

from bjmath.model.cards import (
    RANKS,
    SUITS,
    TEN,
    CardsLike,
    TypedCard,
    parse_rank,
    seen_cards,
    tally,
)
from bjmath.model.counts import MOST_COUNTED_CARDS, KnownCount, System, SystemLike
from bjmath.model.decks import TEN_FACES, Decks, Suits, TenFaces
from bjmath.model.errors import InputError, flag, quoted, whole_number

MOST_DECKS = 1_000_000
_LONGEST_TEXT = 1_000
_AT_COUNT = r"(.+) at (.+) count ([+-]?\d{1,6}(?:\.5)?) with (\d{1,6}) cards left"


@dataclass(frozen=True, init=False, repr=False)
class Shoe:
    """The cards left before a round: `Shoe({"A": 3, "T": 12})`, or `Shoe.decks(6)`.

    Bare counts need their order named: `Shoe(counts, order="A23456789T")`.
    """

    counts: tuple[int, ...]
    """Cards of each rank, aces first. For the infinite deck, their proportions."""

    is_infinite: bool
    """Whether cards are drawn with replacement."""

    count: KnownCount | None
    """If set, some of `counts` have been dealt, and only their number and tag sum are known."""

    made_from: Decks | None = field(default=None, compare=False)
    """The decks that the cards came from, or None for a shoe that was given as counts."""

    named: tuple[TypedCard, ...] = ()
    """The cards that left those decks and were named in full, with their suits."""
    faces: TenFaces | None = field(default=None, compare=False)
    """As `Suits.faces`, where a jack, a queen or a king was counted or removed by its name."""

    def __init__(self, counts: Mapping[Any, int] | Iterable[int], order: str | None = None):
        by_rank, by_face = [0] * len(RANKS), dict.fromkeys(TEN_FACES, 0)
        names_a_face = False
        for card, count in _labelled(counts, order):
            pips, name = parse_rank(card), f"the count of {str(card).strip()}"
            if isinstance(count, Real) and count < 0:
                raise InputError(f"{name} cannot be negative: {quoted(count)}")
            number = whole_number(count, name, 0, 16 * MOST_DECKS)
            by_rank[pips - 1] += number
            if pips == TEN:
                face = str(card).strip().upper().replace("10", "T")
                by_face[face] += number
                names_a_face |= face != "T"
        if names_a_face:
            object.__setattr__(self, "faces", tuple(by_face.values()))
        if not any(by_rank):
            raise InputError("the shoe has too few cards: it is empty")
        object.__setattr__(self, "counts", tuple(by_rank))
        object.__setattr__(self, "is_infinite", False)
        object.__setattr__(self, "count", None)

    @classmethod
    def decks(cls, decks: int, *, spanish: bool = False) -> "Shoe":
        """A full shoe of 52-card decks, or of Spanish decks, which have no ten-spots."""
        number = whole_number(decks, "the number of decks", 1, MOST_DECKS)
        made_from = Decks(number, flag(spanish, "spanish"))
        shoe = cls(made_from.counts, RANKS)
        object.__setattr__(shoe, "made_from", made_from)
        return shoe

    @classmethod
    def infinite(cls, *, spanish: bool = False) -> "Shoe":
        """The infinite deck, which no draw changes."""
        shoe = cls.decks(1, spanish=spanish)
        object.__setattr__(shoe, "is_infinite", True)
        return shoe

    @classmethod
    def parse(cls, text: str) -> "Shoe":
        """Read "6 decks", "INF", "A=3 8=6 T=12", or counts after their order: "A-T: 4 4 ..."."""
        if not isinstance(text, str):
            raise InputError(f"expected text such as '6D' or 'A=3 T=12', not {quoted(text)}")
        text = text.strip()
        if len(text) > _LONGEST_TEXT:
            raise InputError(f"the shoe's text is over {_LONGEST_TEXT:,} characters long")
        if match := re.fullmatch(_AT_COUNT, text):
            running, remaining = float(match[3]), int(match[4])
            return cls.parse(match[1]).at_count(match[2], running=running, remaining=remaining)
        if match := re.fullmatch(r"(?i)(.+?) less (.+)", text):
            return cls.parse(match[1]).without(match[2])
        decks, spanish = re.subn(r"(?i) ?spanish", "", text, count=1)
        if re.fullmatch(r"(?i)inf(inite( deck)?)?", decks.strip()):
            return cls.infinite(spanish=bool(spanish))
        if match := re.fullmatch(r"(?i)(\d{1,12})[ -]?d(ecks?)?", decks.strip()):
            return cls.decks(int(match[1]), spanish=bool(spanish))
        if match := re.fullmatch(r"(?i)(A-T|2-A|\w{10})\s*[:=](.*)", text):
            return cls(map(parse_count, re.findall(r"[^\s,;]+", match[2])), match[1])
        entries = re.findall(r"[^\s,;]+", re.sub(r" ?[:=] ?", "=", " ".join(text.split())))
        if not entries or not all(entry.count("=") == 1 for entry in entries):
            raise InputError(
                f"cannot read the shoe {quoted(text)}: label each count (A=4 2=4 ... T=16), "
                "name their order (A-T: 4 4 ... 16), or give decks (6D)"
            )
        cards, counts = zip(*(entry.split("=") for entry in entries), strict=True)
        refuse_repeats(cards)
        return cls(dict(zip(cards, map(parse_count, counts), strict=True)))

    def at_count(self, system: SystemLike, *, running: float, remaining: int) -> "Shoe":
        """This shoe dealt down to `remaining` cards, of which only the running count is known.

        The result stands for every shoe that could be left, each weighted by its probability. The
        running count is the system's start plus the tags of the cards dealt from this shoe.
        """
        if self.count or self.size > MOST_COUNTED_CARDS:
            raise InputError(
                f"a count needs a known shoe of at most {MOST_COUNTED_CARDS} cards, not: {self}"
            )
        if not isinstance(running, Real) or isinstance(running, bool):
            raise InputError(f"the running count is a number, not {quoted(running)}")
        system = System.of(system)
        dealt = int(self.size) - whole_number(remaining, "the cards remaining", 1, int(self.size))
        in_range, start = abs(running) < 10**6, system.start_in(self.counts)
        tag_sum = round((running - start) * system.scale) if in_range else 0
        count = KnownCount(system, tag_sum, dealt)
        is_exact = in_range and start + tag_sum / system.scale == running
        if not is_exact or not count.is_possible(self.counts):
            raise InputError(
                f"with {dealt} cards of {self} dealt, the {system} count cannot be "
                f"{quoted(running)}: check the running count and the cards remaining"
            )
        return self._with(self.counts, count)

    def _with(self, counts: Iterable[int], count: KnownCount | None) -> "Shoe":
        """Other cards of the same decks."""
        shoe = Shoe(counts, RANKS)
        object.__setattr__(shoe, "count", count)
        object.__setattr__(shoe, "made_from", self.made_from)
        object.__setattr__(shoe, "named", self.named)
        object.__setattr__(shoe, "faces", self.faces)
        return shoe

    def without(self, cards: CardsLike) -> "Shoe":
        """This shoe after `cards` are dealt: "555A", "Ks Q 5", or counts such as {"5": 3}."""
        dealt = seen_cards(cards)
        by_rank = tally(tuple(card.pips for card in dealt))
        self.require(by_rank)
        if self.is_infinite:
            return self
        shoe = self._with(map(sub, self.counts, by_rank), self.count)
        by_face = (card.face for card in dealt if not card.suit and card.face != "T")
        suits = self.suits.without(dealt).without_faces(by_face)
        object.__setattr__(shoe, "named", suits.gone)
        object.__setattr__(shoe, "faces", suits.faces)
        return shoe

    def with_suits(self, suits: Suits) -> "Shoe":
        """A shoe given as counts, as if it were left from the decks of `suits`, if it can be."""
        faces = zip(TEN_FACES, self.faces or (), strict=False)
        fits = all(map(le, self.counts, suits.most_cards)) and all(
            left <= suits.cards_in((face, SUITS)) for face, left in faces
        )
        if self.made_from or not fits:
            return self
        shoe = self._with(self.counts, self.count)
        vars(shoe).update(made_from=suits.decks, named=suits.gone, faces=self.faces or suits.faces)
        return shoe

    def holds(self, needed: tuple[int, ...]) -> bool:
        """Whether the shoe can supply these cards, given as ten counts with the aces first."""
        left = tuple(map(sub, self.counts, needed))
        fits = min(left) >= 0 and (not self.count or self.count.is_possible(left))
        return self.is_infinite or fits

    def require(self, needed: tuple[int, ...]) -> None:
        """Raise `InputError` unless the shoe `holds` these cards."""
        if not self.holds(needed):
            for rank, need, have in zip(RANKS, needed, self.counts, strict=True):
                if need > have:
                    raise InputError(f"that takes {need} of rank {rank}, but the shoe has {have}")
            raise InputError(f"those cards cannot be left in a shoe of {self}")

    def require_cards(self, cards: tuple[TypedCard, ...]) -> None:
        """As `require`, where the decks must also have each card that is named in full."""
        self.require(tally(tuple(card.pips for card in cards)))
        self.suits.without(cards)

    @property
    def size(self) -> float:
        """The number of cards left: an int, or infinity."""
        dealt = self.count.dealt if self.count else 0
        return float("inf") if self.is_infinite else sum(self.counts) - dealt

    @property
    def suits_from(self) -> Decks | None:
        """The decks that suits are drawn from, or None where suits are independent and even."""
        return None if self.is_infinite else self.made_from

    @property
    def suits(self) -> Suits:
        """What is known about the suits of the cards."""
        return Suits(self.suits_from, self.named, faces=self.faces)

    def __getitem__(self, card: str | int) -> int:
        return self.counts[parse_rank(card) - 1]

    def __str__(self) -> str:
        spanish = bool(self.made_from and self.made_from.spanish)
        deck = "Spanish deck" if spanish else "deck"
        if self.is_infinite:
            return f"infinite {deck}"
        if self.count:
            system, whole_running, _ = self.count
            running = system.start_in(self.counts) + whole_running / system.scale
            before = self._with(self.counts, None)
            return f"{before} at {system} count {running:+g} with {self.size} cards left"
        if self.made_from and (self.named or self.faces):
            return self._as_cards_gone(Shoe.decks(self.made_from.number, spanish=spanish))
        if self.faces:
            counts = zip([*RANKS, *TEN_FACES[1:]], [*self.counts[:-1], *self.faces], strict=True)
            text = " ".join(f"{card}={n}" for card, n in counts if n or card in TEN_FACES)
            tens_gone = sum(self.faces) - self.counts[-1]
            return f"{text} less T={tens_gone}" if tens_gone else text
        decks = self.counts[0] // 4
        if self.counts == Decks(decks, spanish).counts:
            return f"{decks} {deck}{'s' * (decks > 1)}"
        return " ".join(f"{rank}={n}" for rank, n in zip(RANKS, self.counts, strict=True) if n)

    def _as_cards_gone(self, full: "Shoe") -> str:
        """Such as "6 decks less Ks Q=4 5": the cards named in full, by face, and then by value."""
        rest = full.without(self.named)
        faces = {
            face: rest.suits.cards_in((face, SUITS)) - left
            for face, left in zip(TEN_FACES, self.faces or (), strict=False)
        }
        by_value = map(sub, rest.without(faces).counts, self.counts)
        gone = Counter(map(str, self.named)) + Counter(faces)
        gone += Counter(dict(zip(RANKS, by_value, strict=True)))
        return f"{full} less " + " ".join(
            f"{card}={n}" if n > 1 else card for card, n in gone.items()
        )

    def __repr__(self) -> str:
        return f"Shoe.parse({str(self)!r})"


def parse_count(text: str) -> int:
    """A number of cards, which a spreadsheet may have written as "4.0" or "4,00"."""
    if not re.fullmatch(r"[+-]?\d{1,12}([.,]0{1,2})?", text.strip()):
        raise InputError(f"{quoted(text)} is not a count of cards: give a whole number")
    return int(re.split(r"[.,]", text)[0])


def parse_order(order: str) -> str:
    """The ten ranks in the order that bare counts follow."""
    named = {"A-T": RANKS, "A-10": RANKS, "2-A": RANKS[1:] + "A"}
    labels: Any = order if isinstance(order, Iterable) else [order]
    if isinstance(order, str):
        labels = re.findall(r"10|[^\s,+-]", named.get(order.upper(), order[:_LONGEST_TEXT]))
    cards = [parse_rank(label) for label in islice(labels, _LONGEST_TEXT)]
    if sorted(cards) != list(range(1, TEN + 1)):
        raise InputError(
            f"the order {quoted(order)} must name each rank once, as A23456789T or 23456789TA do"
        )
    return "".join(RANKS[card - 1] for card in cards)


def refuse_repeats(cards: Iterable[object]) -> None:
    """Refuse a rank that is named twice. J, Q, K and 10 count as different ranks here."""
    seen = set()
    for card in cards:
        spelling = card.strip().upper() if isinstance(card, str) else None
        name = spelling if spelling in ("J", "Q", "K") else RANKS[parse_rank(card) - 1]
        if name in seen:
            raise InputError(f"rank {name} is counted twice: give each rank once")
        seen.add(name)


def _labelled(counts: Any, order: str | None) -> Iterable[tuple[Any, Any]]:
    """(card, count) pairs, from a mapping or from ten counts and their order."""
    if isinstance(counts, Mapping):
        refuse_repeats(counts)
        return counts.items()
    if order is None or isinstance(counts, str) or not isinstance(counts, Iterable):
        raise InputError(
            "counts must be labelled by rank, as in {'A': 4, 'T': 16}, or come with their "
            "order, as in order='A23456789T': tools disagree on where the ace goes"
        )
    counts = list(islice(counts, _LONGEST_TEXT + 1))
    if len(counts) != len(RANKS):
        given = len(counts) if len(counts) <= _LONGEST_TEXT else f"over {_LONGEST_TEXT:,}"
        raise InputError(f"expected 10 counts, one for each rank, not {given}")
    return zip(RANKS if order is RANKS else parse_order(order), counts, strict=True)
