"""What each single change of rule does to a game's house edge."""

from collections.abc import Iterator

from bjmath.game import Game, Strategy, as_game
from bjmath.model.errors import InputError, OutOfCardsError
from bjmath.model.questions import resolve
from bjmath.model.result import Listing
from bjmath.model.rules import Rules

_DECKS = {
    "1D": "One deck",
    "2D": "Two decks",
    "4D": "Four decks",
    "6D": "Six decks",
    "8D": "Eight decks",
    "INF": "An infinite deck",
}
_SOFT_17 = {"H17": "Dealer hits soft 17", "S17": "Dealer stands on soft 17"}
_DOUBLING = {
    "DOA": "Double on any two cards",
    "D9": "Double on hard 9 to 11 only",
    "D10": "Double on hard 10 or 11 only",
    "ND": "No doubling",
}
_DOUBLING_AFTER_SPLIT = {"DAS": "Double after a split", "NDAS": "No doubling after a split"}
_SPLITS = {
    "SPL0": "No splitting",
    "SPL1": "Split once",
    "SPL2": "Split to three hands",
    "SPL3": "Split to four hands",
}
_RESPLITTING_ACES = {"RSA": "Resplit aces", "NRSA": "No resplitting aces"}
_SPLIT_ACES = {
    "HSA": "Hit split aces",
    "NHSA": "No hitting split aces",
    "DSA": "Double split aces",
    "NDSA": "No doubling split aces",
}
_SURRENDER = {
    "NS": "No surrender",
    "LS": "Late surrender",
    "ES10": "Early surrender, except against an ace",
    "ES10 LS": "Early surrender, but late against an ace",
    "ES": "Early surrender",
}
_HOLE_CARD = {
    "PEEK": "Dealer peeks for blackjack",
    "OBO": "No peek, only the original bet is lost",
    "ENHC": "No peek, every bet is lost",
}
_PAYOUT = {ratio: f"Blackjack pays {ratio}" for ratio in ("2:1", "3:2", "6:5", "1:1")}
_CHARLIE = {
    "NOCHARLIE": "No win for a number of cards",
    "CHARLIE5": "Five cards unbusted win",
    "CHARLIE6": "Six cards unbusted win",
    "CHARLIE7": "Seven cards unbusted win",
}
_HIT_OR_STAND = {
    "LEVEL": "Dealer draws until level with the player",
    "AHEAD": "Dealer draws until ahead of the player",
    "ACE1/11": "Aces count 1 or 11",
    "ACE1": "Aces count 1",
    "ACE11": "Aces count 11",
    "TIEPUSH": "Ties push",
    "TIELOSE": "Ties go to the dealer",
    "TIEWIN": "Ties go to the player",
    "NOWIN": "No hand wins at once",
    "WINBJ": "A blackjack wins at once",
    "WIN21": "Any 21 wins at once",
    "HIT21": "A drawn 21 may hit",
    "STAND21": "A drawn 21 must stand",
    "PBJ": "Player's blackjack beats a drawn 21",
    "PBJ21": "Player's blackjack is a plain 21",
    "DBJ": "Dealer's blackjack beats a drawn 21",
    "DBJ21": "Dealer's blackjack is a plain 21",
}


def rule_effects(game: Game | Rules | str, strategy: Strategy = "composition") -> Listing:
    """The house edge after each single change of rule, and how far that is from the game's own.

    A positive effect is better for the house. A named strategy is found anew for each game, while
    a chart is played unchanged.
    """
    game = as_game(game)
    edge = game.edge(strategy)
    own_percent = 100 * edge.house_edge
    shoe_is_given = game.shoe != resolve(game.rules, None)[1]
    rows, run_out = [], []
    for change, description, rules in _variations(game.rules, vary_decks=not shoe_is_given):
        if rules.dealer_chases_player and edge.context.strategy == "mimic":
            continue  # Such a dealer cannot be mimicked.
        try:
            percent = -100 * Game(rules, game.shoe if shoe_is_given else None).ev(strategy)
        except OutOfCardsError:
            run_out.append(change)
            continue
        rows.append(
            {
                "change": change,
                "description": description,
                "house_edge_percent": percent,
                # Rounding error would otherwise show as a tiny effect where there is none.
                "effect_percent": round(percent - own_percent, 11) + 0.0,
            }
        )
    notes = [f"House edge with no change: {own_percent:.6f}%. A positive effect favours the house."]
    notes += [f"Left out, as the shoe can run out: {', '.join(run_out)}"] if run_out else []
    return Listing("Effects of rule changes", tuple(rows), edge.context, tuple(notes))


def _variations(rules: Rules, vary_decks: bool) -> Iterator[tuple[str, str, Rules]]:
    for change, description in _changes_that_apply(rules, vary_decks).items():
        try:
            changed = rules.changed(change)
        except InputError:
            continue  # It clashes with another of the rules, so it is not a single change.
        if changed != rules:
            yield change, description, changed


def _changes_that_apply(rules: Rules, vary_decks: bool) -> dict[str, str]:
    splits, doubles = rules.splits != 0, rules.doubling != "ND"
    home_made = (rules.aces, rules.ties, rules.wins_at_once) != ("ACE1/11", "TIEPUSH", "NOWIN")
    home_made |= (rules.player_blackjack, rules.dealer_blackjack) != ("PBJ", "DBJ")
    home_made |= rules.must_stand_on_21
    topics = [
        (_DECKS, vary_decks),
        (_SOFT_17, True),
        (_DOUBLING, True),
        (_DOUBLING_AFTER_SPLIT, splits and doubles),
        (_SPLITS, True),
        (_RESPLITTING_ACES, rules.splits not in (0, 1)),
        (_SPLIT_ACES, splits),
        (_SURRENDER, True),
        (_HOLE_CARD, rules.aces != "ACE1"),
        (_PAYOUT, rules.aces != "ACE1"),
        (_CHARLIE, True),
        (_HIT_OR_STAND, home_made or rules.dealer_chases_player or not (splits or doubles)),
    ]
    return {change: text for topic, applies in topics if applies for change, text in topic.items()}
