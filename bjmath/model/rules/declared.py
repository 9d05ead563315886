"""Every rule, declared once: its field, its meaning, its tokens and their words.

The shorthand, the descriptions, the calculator's form and `bjmath effects` all come from here.
Rules are written in the order of these fields.
"""

from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, Literal

from bjmath.model.bonuses import Bonus
from bjmath.model.rules import spelled
from bjmath.model.rules.hole_groups import EACH_RANK, HoleGroups, hole_groups
from bjmath.model.rules.pay_lines import NO_PAY_LINES, PayLine
from bjmath.model.rules.tokens import Family, Rule, Token, rule

DECKS, SPLIT_PLAY = "Decks", "Playing a split hand"
TOPICS = (
    *(DECKS, "Dealer", "Doubling", "After a double", "Splitting", "Split aces", SPLIT_PLAY),
    *("Surrender", "Hole card", "Dealer's cards", "Blackjack", "Bonuses", "House pays", "Cards"),
    *("Switching", "Charlie", "Shuffling", "Aces", "Ties", "Wins at once", "A drawn 21"),
    *("Player's blackjack", "Dealer's blackjack"),
)
"""In the order in which they are described."""
VARIANT, HOME, NONE = Family.VARIANT, Family.HOME, Family.NONE
_AS_UNSPLIT = "A split hand makes the choice that the same cards would make unsplit"


def _can_split(rules: Any) -> bool:
    return rules.splits != 0


def _can_split_aces(rules: Any) -> bool:
    return _can_split(rules) and rules.aces != "ACE11"


def _can_split_and_double(rules: Any) -> bool:
    return _can_split(rules) and rules.doubling != "ND"


def _has_blackjacks(rules: Any) -> bool:
    return rules.aces != "ACE1"


def _has_bonus_for_splits(rules: Any) -> bool:
    return _can_split(rules) and not all(bonus.for_blackjack for bonus in rules.bonuses)


def _no_hole_card(rules: Any) -> str:
    return "no peek; a blackjack takes every bet" if rules.dealer_blackjack == "DBJ" else "no peek"


# fmt: off
@dataclass(frozen=True, kw_only=True, repr=False)
class RuleFields:
    """The fields of `Rules`."""

    decks: int | None = rule(
        6, DECKS,
        *map(spelled.of_decks, (1, 2, 4, 6, 8)),
        Token("INF", "An infinite deck", "", value=None),
        is_classic=True, pattern="{}D", describe=lambda decks: [spelled.of_decks(decks)],
    )
    """Decks in the shoe; None draws with replacement."""

    dealer: Literal["H17", "S17", "LEVEL", "AHEAD"] = rule(
        "H17", "Dealer",
        Token("H17", "Dealer hits soft 17", "hits soft 17"),
        Token("S17", "Dealer stands on soft 17", "stands on soft 17"),
        Token("LEVEL", "Dealer draws until level with the player",
              "draws until level with the player", family=HOME),
        Token("AHEAD", "Dealer draws until ahead of the player",
              "draws until ahead of the player", family=HOME),
        is_classic=True,
    )
    """When a dealer with two or more cards stops: on hard 17 or soft 18 (H17), on any 17 (S17),
    when level with or above the player's total (LEVEL), or only when above it (AHEAD)."""

    doubling: Literal["DOA", "D8", "D9", "D10", "D11", "ND"] = rule(
        "DOA", "Doubling",
        Token("DOA", "Double on any two cards", "on any two cards", in_name=False),
        Token("D8", "Double on hard 8 to 11 only", "on hard 8 to 11"),
        Token("D9", "Double on hard 9 to 11 only", "on hard 9 to 11"),
        Token("D10", "Double on hard 10 or 11 only", "on hard 10 and 11"),
        Token("D11", "Double on hard 11 only", "on hard 11"),
        Token("ND", "No doubling", "not allowed"),
        is_classic=True,
    )
    """Which two-card hands may double: any below 21, hard totals from 8, 9, 10 or 11 up to 11,
    or none."""

    double_after_split: bool = rule(
        True, "Doubling",
        Token("DAS", "Double after a split", "also after a split", value=True),
        Token("NDAS", "No doubling after a split", "not after a split", value=False),
        is_classic=True, applies=_can_split_and_double, tried=_can_split_and_double,
    )
    """Whether split hands, other than split aces, may double."""

    splits: int | None = rule(
        3, "Splitting",
        Token("SPL0", "No splitting", "not allowed", value=0),
        *map(spelled.of_splits, (1, 2, 3)),
        Token("SPLINF", "Split without limit", "without limit", value=None, family=NONE),
        is_classic=True, pattern="SPL{}", describe=lambda splits: [spelled.of_splits(splits)],
    )
    """The most splits in a round, which make one more hand than that; None is no limit."""

    resplit_aces: bool = rule(
        False, "Split aces",
        Token("RSA", "Resplit aces", "may resplit", value=True),
        Token("NRSA", "No resplitting aces", "no resplit", value=False, in_name=False),
        is_classic=True, applies=_can_split_aces, tried=lambda rules: rules.splits not in (0, 1),
    )
    """Whether a split ace that draws an ace is split again."""

    hit_split_aces: bool = rule(
        False, "Split aces",
        Token("HSA", "Hit split aces", "may hit", value=True),
        Token("NHSA", "No hitting split aces", "one card each", value=False, in_name=False),
        is_classic=True, applies=_can_split_aces,
    )
    """Whether a split ace may hit after its second card."""

    double_split_aces: bool = rule(
        False, "Split aces",
        Token("DSA", "Double split aces", "may double", value=True),
        Token("NDSA", "No doubling split aces", "", value=False, in_name=False),
        is_classic=True, applies=_can_split_aces,
    )
    """Whether a split ace may double, on the totals that `doubling` allows."""

    split_play: Literal["CDZ-", "CDP1"] = rule(
        "CDZ-", SPLIT_PLAY,
        Token("CDZ-", _AS_UNSPLIT, "", in_name=False),
        Token("CDP1", f"{_AS_UNSPLIT}, with one more pair card out of the shoe", ""),
        is_classic=True, family=NONE, applies=_can_split,
    )
    """How the composition strategy plays a split hand: as it would play the same cards unsplit,
    in this shoe (CDZ-) or in this shoe less one more pair card (CDP1)."""

    surrender: Literal["NS", "LS", "LSNA", "ES", "ES10", "ES10 LS"] = rule(
        "NS", "Surrender",
        Token("NS", "No surrender", "not allowed", in_name=False),
        Token("LS", "Late surrender", "late"),
        Token("LSNA", "Late surrender, except against an ace", "late, but not against an ace"),
        Token("ES10", "Early surrender, except against an ace", "early, but not against an ace"),
        Token("ES10 LS", "Early surrender, but late against an ace",
              "early, but late against an ace"),
        Token("ES", "Early surrender", "early"),
        is_classic=True,
    )
    """Giving up two unsplit cards for half the bet. Late (LS) still loses the whole bet to a
    blackjack; early (ES) does not. LSNA is late and ES10 early, but neither is offered against an
    ace. ES10 LS is early, but late against an ace."""

    hole_card: Literal["PEEK", "PEEKA", "OBO", "ENHC", "OBBO", "BB1"] = rule(
        "PEEK", "Hole card",
        Token("PEEK", "Dealer peeks for blackjack",
              "the dealer peeks for blackjack",
              applies=lambda rules: not rules.exposed, in_name=False),
        Token("PEEKA", "Dealer peeks under an ace only",
              "the dealer peeks under an ace only; a blackjack under a ten takes every bet"),
        Token("OBO", "No peek, only the original bet is lost",
              "no peek; a blackjack takes the original bet only"),
        Token("ENHC", "No peek, every bet is lost", _no_hole_card),
        Token("OBBO", "No peek, busted and original bets are lost",
              "no peek; a blackjack takes busted bets, and one original bet from other hands",
              family=VARIANT),
        Token("BB1", "No peek, busted bets and one more are lost",
              "no peek; a blackjack takes busted bets, and one original bet from all other hands "
              "together"),
        is_classic=True, tried=_has_blackjacks,
    )
    """A dealer's blackjack ends the round before the player acts (PEEK), or shows afterwards and
    takes the original bet only (OBO) or every bet (ENHC). Under OBBO it takes busted bets in full,
    and one original bet from each other hand, or under BB1 from all of them together. PEEKA is
    PEEK against an ace, and ENHC against a ten."""

    blackjack_pays: Fraction = rule(  # noqa: RUF009
        Fraction(3, 2), "Blackjack",
        *(spelled.of_payout(Fraction(pays)) for pays in ("2", "3/2", "6/5", "1")),
        is_classic=True, tried=_has_blackjacks, describe=lambda pays: [spelled.of_payout(pays)],
    )
    """What a winning blackjack (an unsplit two-card 21) is paid for each unit bet."""

    charlie: int | None = rule(
        None, "Charlie",
        Token("NOCHARLIE", "No win for a number of cards", value=None),
        *map(spelled.of_charlie, (5, 6, 7)),
        pattern="CHARLIE{}", describe=lambda cards: [spelled.of_charlie(cards)],
    )
    """This many cards unbusted stand and win, also after a split, except against a blackjack."""

    charlie_wins: bool = rule(
        False, "Charlie",
        Token("CHARLIEWINS", "A Charlie beats a blackjack that shows last",
              "even against a blackjack that shows last", value=True),
        Token("NOCHARLIEWINS", "A Charlie loses to a blackjack", value=False),
        tried=lambda rules: rules.hole_card != "PEEK",
    )
    """Whether a Charlie is paid before the dealer's blackjack shows."""

    aces: Literal["ACE1/11", "ACE1", "ACE11"] = rule(
        "ACE1/11", "Aces",
        Token("ACE1/11", "Aces count 1 or 11", "count 1 or 11"),
        Token("ACE1", "Aces count 1", "count 1"),
        Token("ACE11", "Aces count 11", "count 11"),
        family=HOME,
    )
    """What an ace counts, for both sides. Under ACE1 nobody can have a blackjack. Under ACE11 no
    hand is soft, and two aces are a bust that cannot be split."""

    ties: Literal["TIEPUSH", "TIELOSE", "TIEWIN"] = rule(
        "TIEPUSH", "Ties",
        Token("TIEPUSH", "Ties push", "push"),
        Token("TIELOSE", "Ties go to the dealer", "lose"),
        Token("TIEWIN", "Ties go to the player", "win"),
        family=HOME,
    )
    """What a tie does for the player, a tie of two blackjacks included."""

    wins_at_once: Literal["NOWIN", "WINBJ", "WIN21"] = rule(
        "NOWIN", "Wins at once",
        Token("NOWIN", "No hand wins at once", "no hand"),
        Token("WINBJ", "A blackjack wins at once", "a blackjack"),
        Token("WIN21", "Any 21 wins at once", "any 21"),
        family=HOME,
    )
    """Which of the player's hands stand and win whatever the dealer holds: none, a blackjack, or
    any 21. (Under PEEK a dealer's blackjack has ended the round before a 21 can be drawn.)"""

    must_stand_on_21: bool = rule(
        False, "A drawn 21",
        Token("HIT21", "A drawn 21 may hit", "may hit", value=False),
        Token("STAND21", "A drawn 21 must stand", "must stand", value=True),
        family=HOME,
    )
    """Whether a drawn 21 must stand. A blackjack always does."""

    player_blackjack: Literal["PBJ", "PBJ21"] = rule(
        "PBJ", "Player's blackjack",
        Token("PBJ", "Player's blackjack beats a drawn 21", "beats a drawn 21"),
        Token("PBJ21", "Player's blackjack is a plain 21", "ranks as a plain 21"),
        family=HOME,
    )
    """The player's blackjack wins unless the dealer has one too, which is a tie (PBJ), or ranks
    as a plain 21 that the dealer plays against (PBJ21). A win pays `blackjack_pays` either way."""

    dealer_blackjack: Literal["DBJ", "DBJ21"] = rule(
        "DBJ", "Dealer's blackjack",
        Token("DBJ", "Dealer's blackjack beats a drawn 21", "beats a drawn 21"),
        Token("DBJ21", "Dealer's blackjack is a plain 21", "ranks as a plain 21"),
        family=HOME,
    )
    """The dealer's blackjack beats all else (DBJ), or is a plain 21 (DBJ21) to every hand but a
    PBJ blackjack."""

    spanish: bool = rule(
        False, "Cards",
        Token("SPANISH", "Spanish decks, with no ten-spots", value=True),
        Token("NOSPANISH", "Decks of 52 cards", value=False),
        family=NONE,
    )
    """Whether the decks have no ten-spots, and so 48 cards."""

    nines: bool = rule(
        True, "Cards",
        Token("NO9S", "The nines are taken out", value=False),
        Token("WITH9S", "The nines are in", value=True),
        family=NONE,
    )
    """Whether the decks keep their nines."""

    double_any_cards: bool = rule(
        False, "Doubling",
        Token("DAN", "Double on any number of cards", "also on 3 or more cards", value=True),
        Token("NDAN", "Double on two cards only", value=False),
        family=VARIANT,
    )
    """Whether a hand of any number of cards may double, on the totals that `doubling` allows."""

    doubles_to: int = rule(
        2, "Doubling",
        Token("DX2", "A double makes twice the bet", value=2),
        Token("DX3", "A double makes three times the bet", "to three times the bet", value=3),
        Token("DX4", "A double makes four times the bet", "to four times the bet", value=4),
        family=VARIANT, pattern="DX{}",
    )
    """What a double multiplies the hand's bet by."""

    redoubles: int = rule(
        0, "After a double",
        Token("RD0", "No redoubling", value=0),
        Token("RD1", "Redouble once", value=1),
        Token("RD2", "Redouble up to twice", value=2),
        family=VARIANT, pattern="RD{}",
    )
    """How many times a doubled hand below 21 may double its whole bet again, for one more card."""

    rescue: bool = rule(
        False, "After a double",
        Token("RESCUE", "Rescue half of a doubled bet", value=True),
        Token("NORESCUE", "No rescue after a double", value=False),
        family=VARIANT,
    )
    """Whether a doubled hand that is not bust may give up half of its bet."""

    surrender_any_cards: bool = rule(
        False, "Surrender",
        Token("SAN", "Surrender on any number of cards", "on any number of cards", value=True),
        Token("NSAN", "Surrender on two cards only", value=False),
        family=VARIANT,
    )
    """Whether an unsplit, undoubled hand of any number of cards may surrender late."""

    push_22: bool = rule(
        False, "Dealer",
        Token("PUSH22", "Dealer's 22 pushes", "pushes with 22", value=True),
        Token("NOPUSH22", "Dealer's 22 is a bust", value=False),
        family=VARIANT,
    )
    """Whether a dealer's 22 pushes. Blackjacks and hands that won at once are still paid."""

    free_double: bool = rule(
        False, "Doubling",
        Token("FREEDOUBLE", "Free doubles on hard 9 to 11", "free on hard 9 to 11", value=True),
        Token("NOFREEDOUBLE", "No free doubles", value=False),
        family=VARIANT,
    )
    """Whether a double on two cards of hard 9 to 11 is made with a free bet, which is paid if it
    wins and costs nothing if it loses."""

    free_split: bool = rule(
        False, "Splitting",
        Token("FREESPLIT", "Free splits, except of tens", "free except for tens", value=True),
        Token("NOFREESPLIT", "No free splits", value=False),
        family=VARIANT,
    )
    """Whether each new hand of a split of any pair but tens gets a free bet."""

    exposed: bool = rule(
        False, "Dealer's cards",
        Token("EXPOSED", "Both of the dealer's cards are face up", value=True),
        Token("NOEXPOSED", "One of the dealer's cards is face down", value=False),
        family=NONE,
    )
    """Whether both of the dealer's cards are face up."""

    hole_groups: HoleGroups = rule(  # noqa: RUF009
        (), "Dealer's cards",
        Token("HOLE=NONE", "The hole card is not known", value=()),
        *map(spelled.of_hole_groups, (hole_groups("T"), hole_groups("2-5/6-9"), EACH_RANK)),
        family=NONE, describe=lambda groups: [spelled.of_hole_groups(groups)],
    )
    """The groups of ranks of which the player knows which holds the hole card. They may be given
    as text, such as "2-5/6-9"."""

    bonuses: tuple[Bonus, ...] = rule(
        (), "Bonuses",
        spelled.SPANISH_21,
        Token("NOBONUS", "No bonuses", value=()),
        family=VARIANT, describe=spelled.of_bonuses,
    )
    """The 21s that pay more than even money. They may be given as tokens, such as "BONUS21"."""

    bonus_after_split: bool = rule(
        True, "Bonuses",
        Token("BAS", "Bonuses after a split", value=True),
        Token("NBAS", "No bonus after a split", "none after a split", value=False),
        tried=_has_bonus_for_splits,
    )
    """Whether a split hand can earn a bonus."""

    pay_lines: tuple[PayLine, ...] = rule(
        (), "House pays",
        Token(NO_PAY_LINES, "The usual pays", value=()),
        family=NONE, describe=spelled.of_pay_lines,
    )
    """What some hands that stand are paid in place of the usual. The first line that fits is used.
    They may be given as tokens, such as "PAY[D22]=0"."""

    switch: bool = rule(
        False, "Switching",
        Token("SWITCH", "Two hands may swap their second cards", value=True),
        Token("NOSWITCH", "One hand", value=False),
        family=NONE,
    )
    """Whether the player has two hands, and may swap their second cards after the peek."""

    continuous_shuffler: bool = rule(
        False, "Shuffling",
        Token("NOCSM", "No continuous shuffler", value=False),
        Token("CSM", "A continuous shuffler", value=True),
        family=NONE, compare=False,
    )
    """Whether every round is dealt from a fresh shoe, so that there is no count and no cut card.
    It changes no figure of a round, so rules that differ only in this are equal: read it from a
    game's own rules, never from an object that is cached by its rules."""

# fmt: on


RULES: dict[str, Rule] = {each.name: each.metadata[Rule] for each in fields(RuleFields)}
