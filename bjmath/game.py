"""A game: rules, a shoe, and every exact figure that follows from them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bjmath.engine import answers, basic
from bjmath.engine.analysis import Analysis, Deal, priorities
from bjmath.engine.lattice import COUNTS
from bjmath.engine.source import Source
from bjmath.engine.tables import tables_for
from bjmath.model.answers import DealerOdds, Edge, HandEVs
from bjmath.model.cards import ACE, CardsLike, parse_cards, tally
from bjmath.model.chart import Chart, mimic_chart
from bjmath.model.errors import InputError, quoted
from bjmath.model.indexed import IndexChart
from bjmath.model.questions import (
    OFF_THE_TOP,
    DealerQuestion,
    HandQuestion,
    resolve,
    too_few_cards,
)
from bjmath.model.result import Context, Listing
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

Strategy = str | Chart
"""One of "composition", "basic" and "mimic", or a chart."""

_KEPT_ANALYSES = 4


class Game:
    """`Game("6D H17 DAS LS")`, from shorthand, a preset's name or `Rules`.

    A given shoe overrides the rules' decks. Figures are worked out when first asked for, and a
    game is safe to use from several threads.
    """

    def __init__(self, rules: Rules | str = "", shoe: Shoe | None = None) -> None:
        self._rules, self._shoe = resolve(rules, shoe)
        self._source = source_of(self._shoe)
        self._lock = threading.RLock()
        self._deal: Deal | None = None
        self._chart: Chart | None = None
        self._analyses: dict[Chart | None, Analysis] = {}

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def shoe(self) -> Shoe:
        return self._shoe

    def dealer(
        self,
        cards: CardsLike,
        *,
        seen: CardsLike = (),
        peeked: bool = False,
        player_total: int | None = None,
    ) -> DealerOdds:
        """The dealer's final totals from an up-card or a hand, with the cards `seen` also out.

        `peeked` means that the dealer is known not to have blackjack. `player_total` is needed
        where the dealer's play depends on it.
        """
        asked = DealerQuestion.from_cards(self.rules, self.shoe, cards, seen, peeked, player_total)
        return answers.dealer_odds(asked, self._source)

    def dealer_from(
        self, total: int, *, soft: bool = False, player_total: int | None = None
    ) -> DealerOdds:
        """The dealer's final totals from a starting total. No card is removed for it."""
        asked = DealerQuestion.from_total(self.rules, self.shoe, total, soft, player_total)
        return answers.dealer_odds(asked, self._source)

    def hand(self, cards: CardsLike, up: str | int, strategy: Strategy = "composition") -> HandEVs:
        """The EV of each legal action, with `strategy` making the later choices."""
        asked = HandQuestion.ask(self.rules, self.shoe, cards, up)
        with self._lock:
            return answers.hand_evs(asked, self._analysis(strategy), strategy_name(strategy))

    def insurance(self, seen: CardsLike = ()) -> float:
        """The EV of each unit bet on insurance, with the dealer's ace and the cards `seen` out."""
        if not self.rules.offers_insurance:
            raise InputError("under ACE1 or DBJ21 the dealer has no blackjack to insure against")
        cards = (ACE, *parse_cards(seen))
        self.shoe.require(tally(cards))
        if self.shoe.size <= len(cards):
            raise too_few_cards("the dealer has a second card")
        return answers.insurance_ev(self._source, cards)

    def ev(self, strategy: Strategy = "composition") -> float:
        """A round's EV per initial bet: +0.01 is 1% for the player."""
        with self._lock:
            return self._analysis(strategy).ev()

    def edge(self, strategy: Strategy = "composition") -> Edge:
        """A round's EV, overall and by up-card."""
        with self._lock:
            return answers.edge(self._analysis(strategy), context_of(self, strategy, OFF_THE_TOP))

    def chart(self) -> Chart:
        """Basic strategy: the total-dependent chart of this game and shoe."""
        with self._lock:
            if self._chart is None:
                context = context_of(self, "basic", self._what_hands_know())
                self._chart = basic.basic_chart(self._dealt(), context)
            return self._chart

    def exceptions(self) -> Listing:
        """The hands whose exact cards call for another action than the chart's, best first.

        `gain` is per bet on that hand; `worth` is per round, since it is `gain` times the
        `frequency` with which basic strategy meets the hand unsplit.
        """
        with self._lock:
            found = list(basic.exceptions(self._analysis("composition"), self._analysis("basic")))
        found.sort(key=lambda row: (-row["worth"], -row["gain"]))
        context = context_of(self, "composition", self._what_hands_know())
        notes = () if found else ("None: the chart is right for every hand.",)
        return Listing("Composition-dependent exceptions", tuple(found), context, notes)

    def _dealt(self) -> Deal:
        if self._deal is None:
            self._deal = Deal(tables_for(self.rules), self._source)
        return self._deal

    def _analysis(self, strategy: Strategy) -> Analysis:
        """For use under the lock."""
        chart = chart_of(self, strategy)
        analysis = self._analyses.pop(chart, None)
        if analysis is None:
            deal = self._dealt()
            analysis = Analysis(deal, priorities(chart, self.rules))
        self._analyses[chart] = analysis
        if len(self._analyses) > _KEPT_ANALYSES:
            del self._analyses[next(iter(self._analyses))]
        return analysis

    def _what_hands_know(self) -> str:
        if self.rules.hole_card != "PEEK":
            return "before any peek"
        early = ", except where surrender is early" if "ES" in self.rules.surrender else ""
        return f"the dealer has no blackjack{early}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.rules, self.shoe) == (other.rules, other.shoe)

    def __hash__(self) -> int:
        return hash((self.rules, self.shoe))

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.rules, self.shoe)

    def __repr__(self) -> str:
        return f"Game({str(self.rules)!r}, {self.shoe!r})"


def as_game(game: Game | Rules | str) -> Game:
    return game if isinstance(game, Game) else Game(game)


@contextmanager
def analysis_of(game: Game, strategy: Strategy) -> Iterator[Analysis]:
    """The game's analysis, which no other thread touches until the block ends."""
    with game._lock:
        yield game._analysis(strategy)


def chart_of(game: Game, strategy: Strategy) -> Chart | None:
    """The strategy as a chart; None for the composition strategy."""
    if isinstance(strategy, Chart):
        return strategy
    name = strategy_name(strategy)
    if name == "composition":
        return None
    return game.chart() if name == "basic" else mimic_chart(game.rules)


def composition_choices(game: Game) -> tuple[np.ndarray, np.ndarray]:
    """The composition strategy as data: each hand's cards, and `Analysis.all_choices`."""
    with analysis_of(game, "composition") as analysis:
        return COUNTS, analysis.all_choices()


def context_of(game: Game, strategy: Strategy, given: str) -> Context:
    return Context(game.rules, game.shoe, strategy_name(strategy), given)


def strategy_name(strategy: Strategy) -> str:
    if isinstance(strategy, Chart):
        return strategy.name
    if isinstance(strategy, IndexChart):
        raise InputError(
            "a chart with indices needs a count: simulate it, price it with edge_by_count "
            "(bjmath count edge), or take one count's chart with .at(count)"
        )
    if isinstance(strategy, str) and strategy.lower() in ("composition", "basic", "mimic"):
        return strategy.lower()
    raise InputError(
        f"{quoted(strategy)} is not a strategy: use 'composition', 'basic', 'mimic' or a Chart"
    )


def source_of(shoe: Shoe) -> Source:
    if shoe.count is None:
        return Source(np.array(shoe.counts), shoe.is_infinite)
    from bjmath.engine.counted import CountedSource

    system, running, dealt = shoe.count
    return CountedSource(np.array(shoe.counts), system.whole_tags, running, dealt)
