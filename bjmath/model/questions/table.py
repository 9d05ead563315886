"""Checks of a table's seats, cut card and rounds. Here they run before numba is loaded."""

import re
import secrets

from bjmath.model.counts import MOST_COUNTED_CARDS
from bjmath.model.decks import Decks
from bjmath.model.errors import InputError, OutOfCardsError, positive_number, quoted, whole_number
from bjmath.model.questions import has_spanish_decks
from bjmath.model.rules import Rules, refuse_continuous_shuffler
from bjmath.model.shoe import Shoe

MOST_SEATS = 7
USUAL_PENETRATION = 0.75
FEWEST_CARDS_LEFT = 13
MOST_ROUNDS = 10**13
FEWEST_ROUNDS_TO_VERIFY = 10_000


def checked_seed(seed: int | None) -> int:
    """The given seed, or a new random one for None."""
    return secrets.randbits(32) if seed is None else whole_number(seed, "the seed", 0, 2**64 - 1)


def checked_rounds(rounds: float, least: int = 1) -> int:
    """The number of rounds as an int, which may be given as a float such as 1e6."""
    return whole_number(rounds, "the number of rounds", least, MOST_ROUNDS)


def checked_seats(shoe: Shoe, seats: int | None, strategies: int, boxes: int = 1) -> int:
    """The number of seats, each dealt `boxes` hands. By default, one for each strategy."""
    seats = whole_number(strategies if seats is None else seats, "seats", 1, MOST_SEATS)
    if strategies not in (1, seats):
        raise InputError(f"{seats} seats need one strategy or {seats}, not {strategies}")
    if shoe.size < (least := 2 * boxes + 2):
        raise OutOfCardsError(
            f"the shoe is too small: a round needs at least {least} cards; add cards"
        )
    if shoe.size < (least := 2 * boxes * seats + 2):
        raise InputError(
            f"too many seats for the shoe: {seats} and the dealer need {least} cards to "
            f"begin, and it has {shoe.size}"
        )
    return seats


def checked_cut_card(shoe: Shoe, cut_card: int | None) -> int:
    """The cards dealt before a shuffle. None gives 0, which means a shuffle after every round."""
    if cut_card is None:
        return 0
    if shoe.is_infinite:
        raise InputError("the infinite deck has no place for a cut card")
    return whole_number(cut_card, "the cut card, inside the shoe,", 1, int(shoe.size))


def cut_card_from(
    rules: Rules,
    shoe: Shoe,
    penetration: float | None = None,
    decks_cut: float | None = None,
    cut_card: int | None = None,
) -> int | None:
    """The cut card, from the share dealt, the decks cut off, or the card itself."""
    if (given := sum(each is not None for each in (penetration, decks_cut, cut_card))) > 1:
        raise InputError("give one of the penetration, the decks cut off and the cut card")
    if not given:
        return None
    if penetration is not None and not shoe.is_infinite:
        share = positive_number(penetration, "the penetration, a share of the shoe,", 1)
        cut_card = max(round(share * shoe.size), 1)
    elif decks_cut is not None and not shoe.is_infinite:
        deck = Decks(1, has_spanish_decks(rules, shoe)).size
        decks = positive_number(decks_cut, "the decks cut off", shoe.size / deck)
        cut_card = max(round(shoe.size - decks * deck), 1)
    return checked_cut_card(shoe, 1 if cut_card is None else cut_card)


def deepest_modelled_cut(rules: Rules, shoe: Shoe, seats: int, purpose: str) -> int:
    """The deepest cut card for the model of a whole shoe, whose rounds must seldom run out."""
    refuse_continuous_shuffler(rules, purpose)
    if shoe.count or shoe.size > MOST_COUNTED_CARDS:
        raise InputError(f"{purpose} needs a known shoe of at most {MOST_COUNTED_CARDS} cards")
    hands = whole_number(seats, "seats", 1, MOST_SEATS) * rules.boxes
    left = max(FEWEST_CARDS_LEFT, 3 * (hands + 1))
    if shoe.size <= left:
        raise InputError(f"{purpose} needs a shoe of more than {left} cards")
    return int(shoe.size) - left


def checked_modelled_cut(rules: Rules, shoe: Shoe, cut_card: int, seats: int) -> int:
    """The cut card as an int, refused past `deepest_modelled_cut`."""
    deepest = deepest_modelled_cut(rules, shoe, seats, "a cut card")
    name = f"the cut card, which must leave {int(shoe.size) - deepest} cards for the last round,"
    return whole_number(cut_card, name, 1, deepest)


def split_matchup(text: str) -> tuple[str, str]:
    """The hand and the up-card in "T6 v T", "T6 vs T", "T6/T" or "T6 T"."""
    parts = re.split(r"(?i)versus|(?<!fi)(?<!se)vs?\.?|against|/", text)
    parts = parts if len(parts) > 1 else text.rsplit(maxsplit=1)
    if len(parts) != 2:
        raise InputError(f"{quoted(text)} is not a hand and an up-card: write it as 'T6 v T'")
    return parts[0].strip(), parts[1].strip()
