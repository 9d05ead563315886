"""The rules that cannot go together, each with the reason.

The functions take a `Rules`, which cannot be named here because it imports this module.
"""

from collections.abc import Iterator
from typing import Any

from bjmath.model.errors import InputError

_UNKNOWN = "no casino combines {}, so their meaning together is not known: keep one"


def refuse_clashes(rules: Any) -> None:
    """Raise `InputError` for the first pair of rules that make no sense together."""
    of_deal = _of_known_hole_card, _of_hole_card, _of_splits, _of_doubles
    for clashes in (*of_deal, _of_pays, _of_pay_lines, _of_other_deals):
        for reason in clashes(rules):
            raise InputError(reason)


def _of_hole_card(rules: Any) -> Iterator[str]:
    hole_card = rules.hole_card
    if hole_card == "PEEKA" and rules.surrender == "LS":
        yield (
            "PEEKA LS reads two ways, as a ten's blackjack shows after a surrender: write PEEKA "
            "ES10 LS if that surrender still saves half the bet"
        )
    is_settled = (hole_card, rules.surrender) == ("PEEKA", "ES10 LS")
    if hole_card in ("ENHC", "PEEKA") and "LS" in rules.surrender and not is_settled:
        late, early = ("LSNA", "ES10") if rules.surrender == "LSNA" else ("LS", "ES")
        yield (
            f"{hole_card} {late} reads two ways: write {hole_card} {early} if surrender always "
            f"saves half the bet, or OBO {late} if a dealer's blackjack takes it all"
        )
    if rules.surrender_any_cards and "LS" not in rules.surrender:
        yield "SAN extends late surrender to any number of cards, so add LS"
    if rules.dealer_blackjack == "DBJ21" and hole_card != "ENHC":
        yield (
            f"{hole_card} is about a blackjack that beats all, but DBJ21 makes it a plain 21: "
            "use ENHC, or DBJ"
        )
    if rules.wins_at_once == "WIN21" and hole_card == "OBO":
        yield (
            "WIN21 pays before the dealer's blackjack shows, so OBO has no original bet to take: "
            "use PEEK or ENHC"
        )
    if rules.rescue and hole_card == "OBO":
        yield "a rescue is settled at once, but OBO returns every added bet: use OBBO, ENHC or PEEK"
    if rules.charlie_wins and not rules.charlie:
        yield "CHARLIEWINS needs a Charlie: add CHARLIE6 or the like"
    if rules.charlie_wins and hole_card == "OBO":
        yield (
            "CHARLIEWINS pays before the dealer's blackjack shows, so OBO has no original bet to "
            "take: use ENHC, OBBO, BB1 or PEEKA"
        )
    if hole_card == "BB1" and rules.splits not in (0, 1):
        limit = "SPLINF" if rules.splits is None else f"SPL{rules.splits}"
        yield f"BB1 is exact only for up to two hands, but {limit} allows more: add SPL1"


def _of_splits(rules: Any) -> Iterator[str]:
    if rules.dealer_chases_player and rules.splits != 0:
        yield f"under {rules.dealer} the dealer plays against one total, so add SPL0"
    if rules.double_split_aces and (not rules.double_after_split or rules.doubling == "ND"):
        yield "DSA doubles after a split, which NDAS and ND forbid: add DAS and DOA, or drop DSA"
    plays_split_aces = rules.resplit_aces or rules.hit_split_aces or rules.double_split_aces
    if plays_split_aces and (rules.splits == 0 or rules.aces == "ACE11"):
        yield "RSA, HSA and DSA are about split aces, but SPL0 and ACE11 leave none to split"
    if rules.free_split and rules.splits == 0:
        yield "FREESPLIT is about splitting, which SPL0 forbids"
    if rules.free_split and rules.surrender_any_cards:
        yield _UNKNOWN.format("FREESPLIT with SAN")
    if rules.free_split and rules.hole_card in ("OBBO", "BB1"):
        yield _UNKNOWN.format(f"FREESPLIT with {rules.hole_card}")


def _of_doubles(rules: Any) -> Iterator[str]:
    acts_after_double = rules.redoubles or rules.rescue
    if rules.doubling == "ND" and (
        rules.double_any_cards or acts_after_double or rules.free_double
    ):
        yield "DAN, RD1, RD2, RESCUE and FREEDOUBLE are about doubling, which ND forbids"
    if (rules.free_double or rules.free_split) and acts_after_double:
        yield _UNKNOWN.format("free bets with RESCUE or a redouble")
    if rules.doubles_to > 2 and rules.doubling == "ND":
        yield f"DX{rules.doubles_to} is about doubling, which ND forbids"
    if rules.doubles_to > 2 and rules.redoubles:
        yield _UNKNOWN.format(f"DX{rules.doubles_to} with a redouble (RD{rules.redoubles})")


def _of_pay_lines(rules: Any) -> Iterator[str]:
    for token in (rules.dealer, rules.aces) if rules.pay_lines else ():
        if token in ("LEVEL", "AHEAD", "ACE11"):
            yield f"pay lines (PAY[...]) need a dealer who ends on 17 to 26, which {token} lacks"
    for token in (rules.player_blackjack, rules.dealer_blackjack) if rules.pay_lines else ():
        if token in ("PBJ21", "DBJ21"):
            yield f"pay lines (PAY[...]) leave a blackjack alone, but {token} makes it a plain 21"


def _of_known_hole_card(rules: Any) -> Iterator[str]:
    if not rules.hole_groups:
        return
    if rules.hole_card != "PEEK":
        yield f"HOLE= needs a hole card that the dealer peeks at: use PEEK, not {rules.hole_card}"
    if "ES" in rules.surrender:
        yield _UNKNOWN.format(f"HOLE= with early surrender ({rules.surrender})")
    if rules.switch:
        yield _UNKNOWN.format("HOLE= with SWITCH")
    if rules.exposed:
        yield "under EXPOSED there is no hole card for HOLE= to tell of: keep one"


def _of_pays(rules: Any) -> Iterator[str]:
    if rules.player_blackjack == "PBJ21" and rules.wins_at_once == "WINBJ":
        yield "WINBJ puts a blackjack above all, but PBJ21 makes it a plain 21: keep one"
    if rules.player_blackjack == "PBJ21" and rules.push_22:
        yield "PUSH22 still pays a blackjack, but PBJ21 makes it a plain 21: keep one"
    if (rules.bonuses or rules.exposed or rules.switch) and rules.aces != "ACE1/11":
        yield f"bonuses, EXPOSED and SWITCH need aces that count 1 or 11, not {rules.aces}"


def _of_other_deals(rules: Any) -> Iterator[str]:
    hole_card = rules.hole_card
    if rules.exposed and hole_card != "PEEK":
        yield f"under EXPOSED a dealer's blackjack shows at once, so {hole_card} cannot hold"
    if rules.switch and hole_card != "PEEK":
        yield f"the hands are switched after the peek, so SWITCH needs PEEK, not {hole_card}"
    if (rules.exposed or rules.switch) and "ES" in rules.surrender:
        yield "EXPOSED and SWITCH leave no turn before the peek for an early surrender: use LS"
    if rules.exposed and rules.surrender == "LSNA":
        yield "LSNA goes by the up-card, but under EXPOSED both cards show: use LS or NS"
    if not rules.nines and rules.decks is None:
        yield "NO9S takes the nines out of a number of decks, so it does not go with INF"
    if rules.switch and rules.exposed:
        yield _UNKNOWN.format("SWITCH with EXPOSED")
    if rules.switch and rules.dealer_chases_player:
        yield f"under {rules.dealer} the dealer plays against one total, but SWITCH has two hands"
