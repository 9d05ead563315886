"""Effects of removal, and how well a system's tags follow them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bjmath.game import (
    Game,
    Strategy,
    as_game,
    chart_of,
    context_of,
    context_of_round,
    strategy_name,
)
from bjmath.model.actions import Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import RANKS, UP_CARDS, CardsLike, parse_card, parse_cards, rank_of, tally
from bjmath.model.counts import SYSTEMS, SystemLike, systems_in
from bjmath.model.decks import Decks
from bjmath.model.errors import InputError, quoted, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import has_spanish_decks
from bjmath.model.result import Context, Listing, Record, Result
from bjmath.model.rules import refuse_continuous_shuffler, refuse_known_hole_card

_GRIFFINS_CARDS_LEFT = 20  # of each deck
_GRIFFINS_DECISIONS = [(f"hard {total}", up) for total in range(10, 17) for up in UP_CARDS]


@dataclass(frozen=True, repr=False, eq=False)
class Effects(Result, Mapping[str, float]):
    """How a figure changes when one card of each rank leaves the shoe."""

    of: str
    effects: Mapping[str, float]
    before: float
    """The figure with no card removed."""
    context: Context

    @property
    def title(self) -> str:
        return f"Effects of removal on {self.of}"

    def _rows(self) -> list[Record]:
        return [{"card": rank, "effect": effect} for rank, effect in self.items()]

    def _remarks(self) -> list[str]:
        return [f"With no card removed: {self.before:+.6f}"]

    def __getitem__(self, card: str | int) -> float:
        try:
            return self.effects[rank_of(parse_card(card))]
        except InputError:
            raise KeyError(card) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.effects)

    def __len__(self) -> int:
        return len(self.effects)


def effects_of_removal(
    game: Game | str,
    strategy: Strategy = "composition",
    *,
    hand: CardsLike | None = None,
    up: CardsLike | None = None,
    between: tuple[str, str] | None = None,
) -> Effects:
    """The change in the round's EV or, with `hand` and `up`, in one action's lead over another.

    "composition" is re-optimised for each removal; "basic" stays the chart of the game as given.
    `between` is by default the best action and the next best.
    """
    game = _finite(as_game(game))
    play = chart_of(game, strategy) or "composition"
    if hand is None and up is None and between is None:
        evs = {rank: less.ev(play) for rank, less in _less_one_card(game)}
        return _effects("the round's EV", evs, game.ev(play), context_of_round(game, strategy))
    if hand is None or up is None:
        raise InputError("a decision needs both the hand and the up-card")

    refuse_known_hole_card(game.rules, "a decision's effects of removal")
    usual = game.hand(hand, up, play)
    first, second = _rivals(usual, between)

    def lead(of: Game) -> float:
        evs = of.hand(hand, up, play).evs
        if first not in evs or second not in evs:
            raise InputError(f"the shoe is too small: {first} or {second} can run out of cards")
        return evs[first] - evs[second]

    held = parse_cards(usual.hand) + parse_cards(usual.up)
    leads = {rank: lead(less) for rank, less in _less_one_card(game, held)}
    context = context_of(game, strategy_name(strategy), usual.context.given)
    return _effects(f"{first} less {second}, with {usual.title}", leads, lead(game), context)


def _rivals(hand: HandEVs, between: object) -> list[Action]:
    ranked = sorted(hand.evs, key=lambda each: -hand.evs[each])
    if len(ranked) < 2:
        raise InputError(f"{hand.title} can only {ranked[0]}: name a hand that has a choice")
    if between is None:
        return ranked[:2]
    named = [str(each).lower() for each in between] if isinstance(between, list | tuple) else []
    if len(named) != 2 or len(set(named) & set(ranked)) != 2:
        raise InputError(f"a decision is between two of {', '.join(ranked)}, not {quoted(between)}")
    return [Action(each) for each in named]


def rate_systems(
    game: Game | str,
    systems: Iterable[SystemLike] | SystemLike = SYSTEMS,
    remaining: int | None = None,
) -> Listing:
    """Each system's betting correlation, insurance correlation and playing efficiency.

    Playing efficiency is Griffin's: the share of perfect play's gain that the count captures, by
    his linear and normal approximation, over insurance and hard 10 to 16 against every up-card,
    with `remaining` cards left (by default 20 for each deck).
    """
    game = _finite(as_game(game))
    refuse_continuous_shuffler(game.rules, "counting")
    several = isinstance(systems, Iterable) and not isinstance(systems, str | Mapping)
    named: Any = systems if several or systems is SYSTEMS else [systems]
    rated = [system for each in named for system in systems_in(each)]
    cards, size = np.array(game.shoe.counts), int(game.shoe.size)
    exposed = game.rules.exposed or bool(game.rules.hole_groups)
    if game.shoe.count or cards.min() < 2 or not (game.rules.offers_insurance or exposed):
        raise InputError("rating a system needs a known shoe with two of each rank, and blackjacks")
    deck = Decks(1, has_spanish_decks(game.rules, game.shoe)).size
    left = round(size * (_GRIFFINS_CARDS_LEFT / deck)) if remaining is None else remaining
    left = whole_number(left, "the cards remaining", 1, size - 1)

    betting = np.array(list(effects_of_removal(game, "basic").values()))
    ten = -(np.arange(len(RANKS)) == len(RANKS) - 1).astype(float)
    decisions = [] if exposed else list(_griffins_decisions(game))
    drift = (size - 1) ** 0.5 * ((size - left) / left) ** 0.5

    def covariance(one: np.ndarray, other: np.ndarray) -> float:
        return float(np.cov(one, other, fweights=cards, ddof=0)[0, 1])

    def correlation(one: np.ndarray, other: np.ndarray) -> float:
        return covariance(one, other) / (covariance(one, one) * covariance(other, other)) ** 0.5

    def gain(tags: np.ndarray | None) -> float:
        total = 0.0
        for chance, lead, effects in decisions:
            deviation = covariance(effects, effects) ** 0.5 * drift
            known = 1 if tags is None else abs(correlation(tags, effects))
            total += chance * _expected_excess(abs(lead), known * deviation)
        return total

    rows = []
    for system in rated:
        tags = np.array(system.tags, float)
        rows.append(
            {"system": str(system), "betting_correlation": correlation(tags, betting)}
            | {"insurance_correlation": None if exposed else correlation(tags, ten)}
            | {"playing_efficiency": None if exposed else gain(tags) / gain(None)}
        )
    given = f"efficiency estimated over insurance and hard 10 to 16, with {left} cards left"
    if game.rules.hole_groups:
        given = (
            "under HOLE= a count does not decide insurance, or the plays of Griffin's efficiency"
        )
    elif exposed:
        given = "under EXPOSED there is no insurance, and no up-card for Griffin's efficiency"
    elif game.rules.switch:
        given += ", apart from the choice to switch"
    return Listing("Counting systems", tuple(rows), context_of(game, "basic", given))


def _griffins_decisions(game: Game) -> Iterator[tuple[float, float, np.ndarray]]:
    """Each decision's frequency, one choice's lead over the other, and its effects of removal."""
    chart, games = game.chart(), [game, *(less for _, less in _less_one_card(game))]
    averages = [each.solver.cell_evs(chart) for each in games]
    for place in _GRIFFINS_DECISIONS:
        cells = [each[place] for each in averages]
        doubles = place[0] in ("hard 10", "hard 11")
        evs = [cell.two_cards if doubles else cell.all_hands for cell in cells]
        rival = Action.DOUBLE if doubles else Action.STAND
        if all(rival in each and Action.HIT in each for each in evs):
            lead, *leads = (each[rival] - each[Action.HIT] for each in evs)
            frequency = cells[0].two_card_frequency if doubles else cells[0].frequency
            yield frequency, lead, np.array(leads) - lead
    lead, *leads = (each.insurance() / 2 for each in games)
    yield game.shoe["A"] / game.shoe.size, lead, np.array(leads) - lead


def _expected_excess(gap: float, deviation: float) -> float:
    """How far a normal variable with mean 0 is above `gap`, on average."""
    if not deviation > 0:
        return 0.0
    z = gap / deviation
    return deviation * (math.exp(-z * z / 2) / math.sqrt(math.tau) - z * math.erfc(z / 2**0.5) / 2)


def _finite(game: Game) -> Game:
    if game.shoe.is_infinite:
        raise InputError(
            "removing a card has no effect on the infinite deck: give a number of decks"
        )
    return game


def _less_one_card(game: Game, held: tuple[int, ...] = ()) -> Iterator[tuple[str, Game]]:
    for card, rank in enumerate(RANKS, 1):
        if game.shoe.holds(tally((card, *held))):
            yield rank, Game(game.rules, game.shoe.without(rank))


def _effects(of: str, figures: dict[str, float], before: float, context: Context) -> Effects:
    changes = FrozenMap((rank, figure - before) for rank, figure in figures.items())
    return Effects(of, changes, before, context)
