"""The rules of a game."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from numbers import Real
from typing import Literal, get_args, get_origin

from bjmath.model.actions import CLASSIC_ACTIONS, Action
from bjmath.model.bonuses import checked_bonuses
from bjmath.model.cards import ACE, TEN
from bjmath.model.errors import InputError, positive_number, quoted, whole_number
from bjmath.model.rules import shorthand
from bjmath.model.rules.clashes import refuse_clashes
from bjmath.model.rules.declared import RuleFields
from bjmath.model.rules.hole_groups import checked_hole_groups
from bjmath.model.rules.pay_lines import checked_pay_lines
from bjmath.model.shoe import MOST_DECKS, Shoe

MOST_SPLITS = 1_000
_FINEST_PAYOUT = 10**30


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(RuleFields):
    """A game's rules. `Rules.parse("6D S17 LS")` reads shorthand, and `str` writes it."""

    def __new__(cls, *text: object, **_: object) -> "Rules":
        if text:
            raise InputError(f"Rules takes keywords: write Rules.parse({quoted(text[0])})")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for rule in fields(self):
            value = getattr(self, rule.name)
            if rule.type is bool and not isinstance(value, bool):
                raise InputError(f"{rule.name} must be True or False, not {quoted(value)}")
            is_choice = isinstance(value, str) and value in get_args(rule.type)
            if get_origin(rule.type) is Literal and not is_choice:
                choices = ", ".join(get_args(rule.type))
                raise InputError(f"{rule.name} must be one of {choices}, not {quoted(value)}")
        limits = {"decks": (1, MOST_DECKS), "splits": (0, MOST_SPLITS), "charlie": (3, 21)}
        for name, (least, most) in limits.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(value, name, least, most))
        object.__setattr__(self, "redoubles", whole_number(self.redoubles, "redoubles", 0, 2))
        object.__setattr__(self, "doubles_to", whole_number(self.doubles_to, "DX", 2, 4))
        object.__setattr__(self, "hole_groups", checked_hole_groups(self.hole_groups))
        object.__setattr__(self, "pay_lines", checked_pay_lines(self.pay_lines))
        object.__setattr__(self, "bonuses", checked_bonuses(self.bonuses))
        object.__setattr__(self, "blackjack_pays", _payout(self.blackjack_pays))
        refuse_clashes(self)

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """Read shorthand, a preset's name, or a preset with tokens that change it.

        Rules are split by spaces, line ends, brackets or any of , ; / | + & _ - . as in 6D/S17/DAS.
        These aliases are read: SD, "double deck", "6 decks", INFINITE, DA2, D9-11, D10-11, DS, NDS,
        NODAS, CDZ, NLS, NSR, LSR, ESR, and 1.5, 3/2 or "BJ 3:2" for a payout.

        So are wordings such as "dealer must hit soft 17", "European no hole card", "double 9-11
        only", "split to four hands", "early surrender vs 10" and "DAS not allowed". A few, such as
        "insurance pays 2 to 1", have no effect. rules/phrases.py lists them all. A list has a
        rule on each line, perhaps behind a bullet or a number, or as "topic: value".

        A bare 5/6, 0.75 or 75% is refused as a penetration: a payout under 1 is 1:2 or "BJ 1/2".
        """
        return cls(**shorthand.read_game(text))

    def changed(self, text: str) -> "Rules":
        """These rules, with the tokens in `text` in place of their topics' own."""
        return replace(self, **shorthand.read(text, vars(self)))

    @property
    def dealer_chases_player(self) -> bool:
        """Whether the dealer's play depends on the player's total."""
        return self.dealer in ("LEVEL", "AHEAD")

    @property
    def offers_insurance(self) -> bool:
        """Whether the hole card can make a blackjack that is more than a plain 21."""
        return self.aces != "ACE1" and self.dealer_blackjack == "DBJ" and not self.exposed

    @property
    def full_shoe(self) -> Shoe:
        """The shoe that these rules deal from, unless another is given."""
        if self.decks is None:
            return Shoe.infinite(spanish=self.spanish)
        shoe = Shoe.decks(self.decks, spanish=self.spanish)
        return shoe if self.nines else shoe.without([9] * shoe["9"])

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions that have a column in this game's output."""
        return CLASSIC_ACTIONS + self.further_actions

    @property
    def further_actions(self) -> tuple[Action, ...]:
        """Those that the classic game lacks."""
        return (Action.RESCUE,) if self.rescue else ()

    @property
    def boxes(self) -> int:
        """How many hands a player is dealt, each with an original bet."""
        return 2 if self.switch else 1

    @property
    def cards_shown(self) -> int:
        """How many of the dealer's cards are face up."""
        return 2 if self.exposed else 1

    def most_splits(self, pair: int) -> int:
        """How often a pair of these pips may be split in all, up to MOST_SPLITS."""
        most = MOST_SPLITS if self.splits is None else self.splits
        return min(most, 1) if pair == ACE and not self.resplit_aces else most

    def splits_free(self, pair: int) -> bool:
        """Whether the new hands of a split of these pips get a free bet."""
        return self.free_split and pair != TEN

    @property
    def reads_suits(self) -> bool:
        """Whether any pay depends on suits."""
        return any(bonus.suits for bonus in self.bonuses)

    def __reduce__(self) -> tuple[object, ...]:
        # A stored pickle then names none of the classes in which rules are held.
        return Rules.parse, (str(self),)

    def __str__(self) -> str:
        return shorthand.format_rules(vars(self))

    def __repr__(self) -> str:
        return f"Rules.parse({str(self)!r})"


def _payout(value: Real | Fraction) -> Fraction:
    if isinstance(value, str):
        raise InputError(
            f"blackjack_pays is a number, such as 1.2: Rules.parse reads {quoted(value)}"
        )
    number = positive_number(value, "the blackjack payout", most=1000)
    # Through text, so that 1.2 is 6/5 and not the nearest binary fraction.
    payout = value if isinstance(value, Fraction) else Fraction(str(number))
    if payout.denominator > _FINEST_PAYOUT:
        raise InputError(f"the blackjack payout {quoted(number)} has too many digits: round it")
    return payout


def refuse_known_hole_card(rules: Rules, what: str) -> None:
    """Refuse `what`, such as "an observation", if it has no place for the hole card."""
    if rules.hole_groups:
        raise InputError(f"what is known of the hole card has no place in {what}: drop HOLE=")


def refuse_continuous_shuffler(rules: Rules, what: str) -> None:
    """Refuse `what`, such as "counting", if it needs cards to stay out between rounds."""
    if rules.continuous_shuffler:
        raise InputError(
            f"under CSM every round has a fresh shoe, which rules out {what}: drop CSM"
        )
