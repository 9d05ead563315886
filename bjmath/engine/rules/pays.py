"""What a finished hand wins or loses, for each result of the showdown."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from bjmath.engine.hands import SIZES
from bjmath.engine.rules.bonuses import UNEARNED, bonus_groups
from bjmath.engine.rules.situations import Move, Nets, Origin, Situation
from bjmath.model.actions import Action
from bjmath.model.decks import Suits
from bjmath.model.rules import Rules


def stands(rules: Rules, suits: Suits, situation: Situation, total: np.ndarray) -> Iterator[Move]:
    """Standing, for each group of hands that are paid alike."""
    is_unsplit = situation.origin is Origin.UNSPLIT
    pays_bonuses = not situation.doubles and (is_unsplit or rules.bonus_after_split)
    for is_21, charlie in product((False, True), repeat=2):
        hands = (SIZES >= 2) & ((total == 21) == is_21) & (is_charlie(rules) == charlie)
        yield Move(Action.STAND, hands, _standing_nets(rules, situation, is_21, charlie, UNEARNED))
        if is_21 and pays_bonuses:
            for earning, chances in bonus_groups(rules.bonuses, suits, situation.blackjack):
                by_suits = tuple(
                    (chance, _standing_nets(rules, situation, is_21, charlie, bonus))
                    for bonus, chance in chances
                )
                mean = Nets(*np.sum([chance * np.array(nets) for chance, nets in by_suits], axis=0))
                yield Move(Action.STAND, hands & earning, mean, by_suits=by_suits)
    # Where an ace always counts 11, a hand can be bust with no more than 21 pips.
    yield Move(Action.STAND, (SIZES >= 2) & (total > 21), nets_if_bust(rules, situation))


def nets_if_bust(rules: Rules, situation: Situation) -> Nets:
    """What a hand in this situation loses if it busts."""
    return Nets.settled(-situation.bet, _net_against_blackjack(rules, situation, is_bust=True))


def is_charlie(rules: Rules) -> np.ndarray:
    """[hand]: whether the hand has enough cards to win at once."""
    return (rules.charlie or np.inf) <= SIZES


def _standing_nets(
    rules: Rules, situation: Situation, is_21: bool, charlie: bool, bonus: float
) -> Nets:
    """`bonus` is the rate that the hand has earned, or UNEARNED."""
    rate = max(bonus, float(rules.blackjack_pays) if situation.blackjack else 1)
    win, loss = rate * (situation.bet + situation.free_bet), -situation.bet
    tie = {"TIEPUSH": 0, "TIELOSE": loss, "TIEWIN": win}[rules.ties]
    beaten = _net_against_blackjack(rules, situation, is_bust=False)
    natural_is_plain_21 = rules.dealer_blackjack == "DBJ21"

    if situation.blackjack and rules.wins_at_once != "NOWIN":
        return Nets.settled(win, win)
    if situation.blackjack and rules.player_blackjack == "PBJ":
        return Nets.settled(win, tie)
    if is_21 and rules.wins_at_once == "WIN21":
        return Nets.settled(win, beaten if rules.hole_card == "PEEK" else win)
    if charlie or (bonus != UNEARNED and not situation.blackjack):
        return Nets.settled(win, win if natural_is_plain_21 else beaten)
    if is_21 and natural_is_plain_21:
        # A dealer who must get ahead of 21 draws to a two-card 21 until it busts.
        return Nets(win, 0, win if rules.dealer == "AHEAD" else tie, loss)
    return Nets(win, 0, beaten, loss)


def _net_against_blackjack(rules: Rules, situation: Situation, is_bust: bool) -> float:
    """What a dealer's blackjack takes from an ordinary hand."""
    if rules.hole_card == "ENHC" or (rules.hole_card == "OBBO" and is_bust):
        return -situation.bet
    if rules.hole_card == "OBBO":
        return -min(situation.bet, 1)
    # It takes only the original bet, and in a split that loss stays with the pair.
    return -1 if situation.origin is Origin.UNSPLIT and not situation.began_free else 0
