"""The rules of a game."""

from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from numbers import Real
from typing import Literal, get_args, get_origin

from bjmath.model import shorthand
from bjmath.model.actions import ACTIONS, CLASSIC_ACTIONS, Action
from bjmath.model.bonuses import Bonus, checked_bonuses
from bjmath.model.clashes import refuse_clashes
from bjmath.model.errors import InputError, positive_number, quoted, whole_number
from bjmath.model.shoe import MOST_DECKS, Shoe

MOST_SPLITS = 1_000
_FINEST_PAYOUT = 10**30


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """A game's rules. `Rules.parse("6D S17 LS")` reads shorthand, and `str` writes it."""

    decks: int | None = 6
    """Decks in the shoe; None draws with replacement."""

    dealer: Literal["H17", "S17", "LEVEL", "AHEAD"] = "H17"
    """When a dealer with two or more cards stops: on hard 17 or soft 18 (H17), on any 17 (S17),
    when level with or above the player's total (LEVEL), or only when above it (AHEAD)."""

    doubling: Literal["DOA", "D9", "D10", "ND"] = "DOA"
    """Which two-card hands may double: any below 21, hard 9 to 11, hard 10 or 11, or none."""

    double_after_split: bool = True
    """Whether split hands, other than split aces, may double."""

    splits: int | None = 3
    """The most splits in a round, which make one more hand than that; None is no limit."""

    resplit_aces: bool = False
    """Whether a split ace that draws an ace is split again."""

    hit_split_aces: bool = False
    """Whether a split ace may hit after its second card."""

    double_split_aces: bool = False
    """Whether a split ace may double, on the totals that `doubling` allows."""

    split_play: Literal["CDZ-", "CDP1"] = "CDZ-"
    """How the composition strategy plays a split hand: as it would play the same cards unsplit,
    in this shoe (CDZ-) or in this shoe less one more pair card (CDP1)."""

    surrender: Literal["NS", "LS", "ES", "ES10", "ES10 LS"] = "NS"
    """Giving up two unsplit cards for half the bet. Late (LS) still loses the whole bet to a
    blackjack; early (ES) does not. ES10 is early except against an ace, where there is no
    surrender, or with LS a late one."""

    hole_card: Literal["PEEK", "OBO", "ENHC", "OBBO"] = "PEEK"
    """A dealer's blackjack ends the round before the player acts (PEEK), or shows afterwards and
    takes the original bet only (OBO) or every bet (ENHC). Under OBBO it takes busted bets in full,
    and one original bet from each other hand."""

    blackjack_pays: Fraction = Fraction(3, 2)
    """What a winning blackjack (an unsplit two-card 21) is paid for each unit bet."""

    charlie: int | None = None
    """This many cards unbusted stand and win, also after a split, except against a blackjack."""

    aces: Literal["ACE1/11", "ACE1", "ACE11"] = "ACE1/11"
    """What an ace counts, for both sides. Under ACE1 nobody can have a blackjack. Under ACE11 no
    hand is soft, and two aces are a bust that cannot be split."""

    ties: Literal["TIEPUSH", "TIELOSE", "TIEWIN"] = "TIEPUSH"
    """What a tie does for the player, a tie of two blackjacks included."""

    wins_at_once: Literal["NOWIN", "WINBJ", "WIN21"] = "NOWIN"
    """Which of the player's hands stand and win whatever the dealer holds: none, a blackjack, or
    any 21. (Under PEEK a dealer's blackjack has ended the round before a 21 can be drawn.)"""

    must_stand_on_21: bool = False
    """Whether a drawn 21 must stand. A blackjack always does."""

    player_blackjack: Literal["PBJ", "PBJ21"] = "PBJ"
    """The player's blackjack wins unless the dealer has one too, which is a tie (PBJ), or ranks
    as a plain 21 that the dealer plays against (PBJ21). A win pays `blackjack_pays` either way."""

    dealer_blackjack: Literal["DBJ", "DBJ21"] = "DBJ"
    """The dealer's blackjack beats all else (DBJ), or is a plain 21 (DBJ21) to every hand but a
    PBJ blackjack."""

    spanish: bool = False
    """Whether the decks have no ten-spots, and so 48 cards."""

    double_any_cards: bool = False
    """Whether a hand of any number of cards may double, on the totals that `doubling` allows."""

    redoubles: int = 0
    """How many times a doubled hand below 21 may double its whole bet again, for one more card."""

    rescue: bool = False
    """Whether a doubled hand that is not bust may give up half of its bet."""

    surrender_any_cards: bool = False
    """Whether an unsplit, undoubled hand of any number of cards may surrender late."""

    push_22: bool = False
    """Whether a dealer's 22 pushes. Blackjacks and hands that won at once are still paid."""

    free_double: bool = False
    """Whether a double on two cards of hard 9 to 11 is made with a free bet, which is paid if it
    wins and costs nothing if it loses."""

    free_split: bool = False
    """Whether each new hand of a split of any pair but tens gets a free bet."""

    exposed: bool = False
    """Whether both of the dealer's cards are face up."""

    bonuses: tuple[Bonus, ...] = ()
    """The 21s that pay more than even money. They may be given as tokens, such as "BONUS21"."""

    bonus_after_split: bool = True
    """Whether a split hand can earn a bonus."""

    switch: bool = False
    """Whether the player has two hands, and may swap their second cards after the peek."""

    continuous_shuffler: bool = field(default=False, compare=False)
    """Whether every round is dealt from a fresh shoe, so that there is no count and no cut card.
    It changes no figure of a round, so rules that differ only in this are equal: read it from a
    game's own rules, never from an object that is cached by its rules."""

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
        "insurance pays 2 to 1", have no effect. rule_phrases.py lists them all. A list has a
        rule on each line, perhaps behind a bullet or a number, or as "topic: value".

        A bare 5/6, 0.75 or 75% is refused as a penetration: a payout under 1 is 1:2 or "BJ 1/2".
        """
        return cls(**shorthand.read_game(text))

    def changed(self, text: str) -> "Rules":
        """These rules, with the tokens in `text` in place of their topics' own."""
        return replace(self, **shorthand.read(text, self.bonuses))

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
        return Shoe.decks(self.decks, spanish=self.spanish)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions that have a column in this game's output."""
        return ACTIONS if self.rescue else CLASSIC_ACTIONS

    @property
    def boxes(self) -> int:
        """How many hands a player is dealt, each with an original bet."""
        return 2 if self.switch else 1

    @property
    def reads_suits(self) -> bool:
        """Whether any pay depends on suits."""
        return any(bonus.suits for bonus in self.bonuses)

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


def refuse_continuous_shuffler(rules: Rules, what: str) -> None:
    """Refuse `what`, such as "counting", if it needs cards to stay out between rounds."""
    if rules.continuous_shuffler:
        raise InputError(
            f"under CSM every round has a fresh shoe, which rules out {what}: drop CSM"
        )
