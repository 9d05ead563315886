"""The rules that cannot go together, each with the reason.

The functions take a `Rules`, which cannot be named here because it imports this module.
"""

from typing import Any

from bjmath.model.errors import InputError


def refuse_clashes(rules: Any) -> None:
    """Raise `InputError` for the first pair of rules that make no sense together."""
    for reason, clash in (_of_classic_games(rules) | _of_variants(rules)).items():
        if clash:
            raise InputError(reason)


def _of_classic_games(rules: Any) -> dict[str, Any]:
    return {
        "ENHC LS reads two ways: write ENHC ES if surrender always saves half the bet, "
        "or OBO LS if a dealer's blackjack takes it all": (
            rules.hole_card == "ENHC" and "LS" in rules.surrender
        ),
        f"under {rules.dealer} the dealer plays against one total, so add SPL0": (
            rules.dealer_chases_player and rules.splits != 0
        ),
        "DSA doubles after a split, which NDAS and ND forbid: add DAS and DOA, or drop DSA": (
            rules.double_split_aces and (not rules.double_after_split or rules.doubling == "ND")
        ),
        "RSA, HSA and DSA are about split aces, but SPL0 and ACE11 leave none to split": (
            (rules.resplit_aces or rules.hit_split_aces or rules.double_split_aces)
            and (rules.splits == 0 or rules.aces == "ACE11")
        ),
        f"{rules.hole_card} is about a blackjack that beats all, but DBJ21 makes it a plain "
        "21: use ENHC, or DBJ": rules.dealer_blackjack == "DBJ21" and rules.hole_card != "ENHC",
        "WIN21 pays before the dealer's blackjack shows, so OBO has no original bet to "
        "take: use PEEK or ENHC": rules.wins_at_once == "WIN21" and rules.hole_card == "OBO",
        "WINBJ puts a blackjack above all, but PBJ21 makes it a plain 21: keep one": (
            rules.wins_at_once == "WINBJ" and rules.player_blackjack == "PBJ21"
        ),
    }


def _of_variants(rules: Any) -> dict[str, Any]:
    after_double = rules.redoubles or rules.rescue
    free_bets = rules.free_double or rules.free_split
    unknown = "no casino combines {}, so their meaning together is not known: keep one".format
    return {
        "DAN, RD1, RD2, RESCUE and FREEDOUBLE are about doubling, which ND forbids": (
            (rules.double_any_cards or after_double or rules.free_double) and rules.doubling == "ND"
        ),
        "SAN extends late surrender to any number of cards, so add LS": (
            rules.surrender_any_cards and "LS" not in rules.surrender
        ),
        "FREESPLIT is about splitting, which SPL0 forbids": rules.free_split and rules.splits == 0,
        unknown("free bets with RESCUE or a redouble"): free_bets and after_double,
        unknown("FREESPLIT with SAN"): rules.free_split and rules.surrender_any_cards,
        unknown("FREESPLIT with OBBO"): rules.free_split and rules.hole_card == "OBBO",
        "a rescue is settled at once, but OBO returns every added bet: use OBBO, ENHC or PEEK": (
            rules.rescue and rules.hole_card == "OBO"
        ),
        "PUSH22 still pays a blackjack, but PBJ21 makes it a plain 21: keep one": (
            rules.push_22 and rules.player_blackjack == "PBJ21"
        ),
        f"under EXPOSED a dealer's blackjack shows at once, so {rules.hole_card} cannot hold": (
            rules.exposed and rules.hole_card != "PEEK"
        ),
        f"the hands are switched after the peek, so SWITCH needs PEEK, not {rules.hole_card}": (
            rules.switch and rules.hole_card != "PEEK"
        ),
        "EXPOSED and SWITCH leave no turn before the peek for an early surrender: use LS": (
            (rules.exposed or rules.switch) and "ES" in rules.surrender
        ),
        unknown("SWITCH with EXPOSED"): rules.switch and rules.exposed,
        f"under {rules.dealer} the dealer plays against one total, but SWITCH has two hands": (
            rules.switch and rules.dealer_chases_player
        ),
        f"bonuses, EXPOSED and SWITCH need aces that count 1 or 11, not {rules.aces}": (
            (rules.bonuses or rules.exposed or rules.switch) and rules.aces != "ACE1/11"
        ),
    }
