"""Rule effects: how each single change of rule moves a game's house edge."""

from collections.abc import Iterator

from bjmath.game import Game, Strategy, as_game
from bjmath.model.errors import InputError, OutOfCardsError
from bjmath.model.result import Listing
from bjmath.model.rules import Rules
from bjmath.model.rules.declared import DECKS
from bjmath.model.rules.describing import changes_to_try


def rule_effects(game: Game | Rules | str, strategy: Strategy = "composition") -> Listing:
    """The house edge after each single change of rule, and how far that is from the game's own.

    A positive effect is better for the house. A named strategy is found anew for each game, while
    a chart is played unchanged. Changes that clash with another rule are left out, and so are the
    decks when a shoe is given. A hit-or-stand game also gets the changes of its own rules, and a
    variant those of the variants, except SPANISH, EXPOSED, HOLE=, SWITCH and pay lines, which
    make another game.
    """
    game = as_game(game)
    edge = game.edge(strategy)
    own_percent = 100 * edge.house_edge
    shoe_is_given = game.shoe != game.rules.full_shoe
    rows, run_out = [], []
    for change, description, rules in _single_changes(game.rules, vary_decks=not shoe_is_given):
        if rules.dealer_chases_player and edge.context.strategy == "mimic":
            continue  # A dealer who draws against the player's total cannot be mimicked.
        shoe = game.shoe if rules.decks == game.rules.decks else None
        try:
            percent = -100 * Game(rules, shoe).ev(strategy)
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


def _single_changes(rules: Rules, vary_decks: bool) -> Iterator[tuple[str, str, Rules]]:
    """The token, the description and the resulting rules of each change that is worth trying."""
    for rule, token in changes_to_try(rules):
        if rule.topic == DECKS and not vary_decks:
            continue
        try:
            changed = rules.changed(token.text)
        except InputError:
            continue  # It clashes with another of the rules, so it is not a single change.
        if changed != rules:
            yield token.text, token.sentence, changed
