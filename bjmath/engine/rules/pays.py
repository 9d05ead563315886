"""What a finished hand wins or loses, for each verdict of the showdown."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from bjmath.engine.graph.hands import SIZES
from bjmath.engine.rules.bonuses import UNEARNED, bonus_groups
from bjmath.engine.rules.situations import Move, Nets, Origin, Setting, Situation
from bjmath.engine.rules.table import Takes
from bjmath.model.actions import Action
from bjmath.model.rules import Rules


def stands(setting: Setting, situation: Situation, total: np.ndarray) -> Iterator[Move]:
    """Standing, for each group of hands that are paid alike."""
    rules, is_unsplit = setting.rules, situation.origin is Origin.UNSPLIT
    pays_bonuses = not situation.doubles and (is_unsplit or rules.bonus_after_split)
    bands = range(len(setting.showdown.lengths))
    for is_21, charlie, band in product((False, True), (False, True), bands):
        hands = (SIZES >= 2) & ((total == 21) == is_21) & (is_charlie(rules) == charlie)
        hands &= setting.showdown.band_of(SIZES) == band
        nets_with = partial(_standing_nets, setting, situation, is_21, charlie, band)
        yield Move(Action.STAND, hands, nets_with(UNEARNED))
        if is_21 and pays_bonuses:
            for earning, chances in bonus_groups(rules.bonuses, setting.suits, situation.blackjack):
                by_suits = tuple((chance, nets_with(bonus)) for bonus, chance in chances)
                yield Move(Action.STAND, hands & earning, by_suits[0][1], by_suits=by_suits)
    # Where an ace always counts 11, a hand can be bust with no more than 21 pips.
    yield Move(Action.STAND, (SIZES >= 2) & (total > 21), nets_if_bust(setting, situation))


def nets_if_bust(setting: Setting, situation: Situation) -> Nets:
    """What a hand in this situation loses if it busts."""
    return Nets.settled(-situation.bet, _net_against_blackjack(setting, situation, is_bust=True))


def paid_at_once(setting: Setting, net: float, situation: Situation) -> Nets:
    """The nets of a hand that is settled before a blackjack shows, unless the peek has found it."""
    peeks = [terms.peeks for terms in setting.terms]
    return Nets.settled(net, np.where(peeks, nets_if_bust(setting, situation).natural, net))


def is_charlie(rules: Rules) -> np.ndarray:
    """[hand]: whether the hand has enough cards to win at once."""
    return (rules.charlie or np.inf) <= SIZES


def _standing_nets(
    setting: Setting, situation: Situation, is_21: bool, charlie: bool, band: int, bonus: float
) -> Nets:
    """`bonus` is the rate that the hand has earned, or UNEARNED. `band` is as in `Showdown`."""
    rules, carried = setting.rules, situation.bet + situation.free_bet
    rate = max(bonus, float(rules.blackjack_pays) if situation.blackjack else 1)
    win, loss = rate * carried, -situation.bet
    tie = {"TIEPUSH": 0, "TIELOSE": loss, "TIEWIN": win}[rules.ties]
    beaten = _net_against_blackjack(setting, situation, is_bust=False)
    natural_is_plain_21 = rules.dealer_blackjack == "DBJ21"

    if situation.blackjack and rules.wins_at_once != "NOWIN":
        return Nets.settled(win, win)
    if situation.blackjack and rules.player_blackjack == "PBJ":
        return Nets.settled(win, tie)
    if (is_21 and rules.wins_at_once == "WIN21") or (charlie and rules.charlie_wins):
        return paid_at_once(setting, win, situation)
    if charlie or (bonus != UNEARNED and not situation.blackjack):
        return Nets.settled(win, win if natural_is_plain_21 else beaten)
    # A free bet shares in a win, and never in a loss.
    rates = [by_band[band] for by_band in setting.showdown.other_rates]
    others = tuple(float(each * (carried if each > 0 else situation.bet)) for each in rates)
    if is_21 and natural_is_plain_21:
        # A dealer who must get ahead of 21 draws to a two-card 21 until it busts.
        return Nets(win, 0, win if rules.dealer == "AHEAD" else tie, loss, others)
    return Nets(win, 0, beaten, loss, others)


def _net_against_blackjack(setting: Setting, situation: Situation, is_bust: bool) -> np.ndarray:
    """[up]: what a dealer's blackjack takes from an ordinary hand."""
    # In a split, the loss of the original bet stays with the pair.
    has_original_bet = situation.origin is Origin.UNSPLIT and not situation.began_free
    taken = {
        Takes.ORIGINAL_BET: int(has_original_bet),
        Takes.EVERY_BET: situation.bet,
        Takes.BUSTED_AND_ONE_EACH: situation.bet if is_bust else min(situation.bet, 1),
    }
    taken[Takes.BUSTED_AND_ONE] = taken[Takes.BUSTED_AND_ONE_EACH]
    return -np.array([taken[terms.takes] for terms in setting.terms])
