"""A game: rules, a shoe, and every exact figure that follows from them."""

from typing import Any

from bjmath.engine import CountedRounds, Solver
from bjmath.model.answers import DealerOdds, DealerOddsByCards, Edge, HandEVs, SwitchEVs
from bjmath.model.cards import ACE, CardsLike, parse_cards, seen_cards, typed_cards
from bjmath.model.chart import Chart, require_fit
from bjmath.model.chart.play import mimic_chart
from bjmath.model.counts import System
from bjmath.model.errors import InputError, flag, quoted, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.indexed import IndexChart
from bjmath.model.questions import resolve, too_few_cards
from bjmath.model.questions.dealer import DealerQuestion
from bjmath.model.questions.hand import HandQuestion, require_hole_card
from bjmath.model.questions.round import ANY_ROUND, RoundQuestion, require_insurance
from bjmath.model.questions.switch import SwitchQuestion
from bjmath.model.questions.table import MOST_SEATS, checked_modelled_cut
from bjmath.model.result import Context, Listing
from bjmath.model.rules import Rules
from bjmath.model.rules.hole_groups import group_asked_about
from bjmath.model.shoe import Shoe

Strategy = str | Chart
"""One of "composition", "basic" and "mimic", or a chart."""


class Game:
    """`Game("6D H17 DAS LS")`, from shorthand, a preset's name or `Rules`.

    A given shoe overrides the rules' decks. Figures are worked out when first asked for, and a
    game is safe to use from several threads.
    """

    def __init__(self, rules: Rules | str = "", shoe: Shoe | None = None) -> None:
        self._rules, self._shoe = resolve(rules, shoe)
        self._solver = Solver(self._rules, self._shoe)

    @property
    def rules(self) -> Rules:
        """The game's rules."""
        return self._rules

    @property
    def shoe(self) -> Shoe:
        """The cards that a round is dealt from."""
        return self._shoe

    @property
    def solver(self) -> Solver:
        """The engine for this game. It is for bjmath's own analyses, and is not public."""
        return self._solver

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
        return self._solver.dealer_odds(asked)

    def dealer_by_cards(
        self,
        cards: CardsLike,
        *,
        seen: CardsLike = (),
        peeked: bool = False,
        player_total: int | None = None,
    ) -> DealerOddsByCards:
        """As `dealer`, by final total and number of cards: `game.dealer_by_cards("6")[22, 3]`."""
        asked = DealerQuestion.from_cards(self.rules, self.shoe, cards, seen, peeked, player_total)
        return self._solver.dealer_odds_by_cards(asked)

    def dealer_from(
        self, total: int, *, soft: bool = False, player_total: int | None = None
    ) -> DealerOdds:
        """The dealer's final totals from a starting total. No card is removed for it."""
        asked = DealerQuestion.from_total(self.rules, self.shoe, total, soft, player_total)
        return self._solver.dealer_odds(asked)

    def hand(
        self,
        cards: CardsLike,
        up: CardsLike,
        strategy: Strategy = "composition",
        *,
        doubled: int = 0,
        split: int = False,
        free: bool = False,
        chances: bool = False,
        hole: str | int | None = None,
    ) -> HandEVs:
        """The EV of each legal action, with `strategy` making the later choices.

        Under EXPOSED, `up` is both of the dealer's cards. In mid-round, `doubled` is how many of
        the last cards came by doubling, `split` how many splits were made of the first card's rank,
        and `free` whether a split gave this hand a free bet. `chances` adds each action's chances
        to win, push, lose and bust, and the dealer's totals. Under HOLE=, `hole` is the hole card's
        group, by one of its ranks or as it is written.
        """
        asked = HandQuestion.ask(
            self.rules, self.shoe, cards, up, doubled=doubled, split=split, free=free, hole=hole
        )
        chart, name = chart_of(self, strategy), strategy_name(strategy)
        return self._solver.hand_evs(asked, chart, name, flag(chances, "chances"))

    def switch(
        self, first: CardsLike, second: CardsLike, up: str | int, strategy: Strategy = "composition"
    ) -> SwitchEVs:
        """Under SWITCH, the EV of both hands after the peek: as dealt, and switched."""
        asked = SwitchQuestion.ask(self.rules, self.shoe, first, second, up)
        return self._solver.switch_evs(asked, chart_of(self, strategy), strategy_name(strategy))

    def insurance(self, seen: CardsLike = (), *, hole: str | int | None = None) -> float:
        """The EV of each unit bet on insurance, with the dealer's ace and the cards `seen` out.

        Under HOLE=, `hole` is as in `hand`.
        """
        require_insurance(self.rules)
        group = group_asked_about(self.rules.hole_groups, hole)
        cards = typed_cards(ACE) + seen_cards(seen)
        self.shoe.require_cards(cards)
        if self.shoe.size <= len(cards):
            raise too_few_cards("the dealer has a second card")
        require_hole_card(self.shoe, parse_cards(cards), group)
        return self._solver.insurance_ev(parse_cards(cards), group)

    def ev(
        self,
        strategy: Strategy = "composition",
        *,
        cut_card: int | None = None,
        seats: int = 1,
        first_card: str | int | None = None,
        insure: bool = False,
    ) -> float:
        """A round's EV per initial bet: +0.01 is 1% for the player.

        It may be given the player's `first_card`, which comes out of the game's shoe. With `insure`
        the player insures for half the bet wherever that gains, given all that the player knows.

        With `cut_card` it is modelled, for the mean round of a shoe that is reshuffled after the
        round that deals that card. The other `seats` play basic strategy.
        """
        seats = whole_number(seats, "seats", 1, MOST_SEATS)
        asked = RoundQuestion.ask(self.rules, self.shoe, first_card, insure)
        if cut_card is None:
            return self._solver.ev(chart_of(self, strategy), asked)
        if asked != ANY_ROUND:
            raise InputError("first_card and insure are for a round off the top: give no cut card")
        cut_card = checked_modelled_cut(self.rules, self.shoe, cut_card, seats)
        if self.rules.switch:
            raise InputError("under SWITCH the cut-card effect is not modelled: simulate the game")
        # A count only sorts the shoes here, and any that follows the effects of removal will do.
        rounds = counted_rounds(self, System.of("hi-lo"), cut_card, seats)
        return rounds.flat_ev(chart_of(self, strategy), seats)

    def edge(
        self,
        strategy: Strategy = "composition",
        *,
        cut_card: int | None = None,
        seats: int = 1,
        first_card: str | int | None = None,
        insure: bool = False,
    ) -> Edge:
        """A round's EV, overall and by up-card. With a cut card, as in `ev`, it is only overall."""
        ev = self.ev(strategy, cut_card=cut_card, seats=seats, first_card=first_card, insure=insure)
        if cut_card is None:
            asked = RoundQuestion.ask(self.rules, self.shoe, first_card, insure)
            context = context_of_round(self, strategy, asked)
            return self._solver.edge(chart_of(self, strategy), asked, context)
        given = f"modelled for a cut card at {int(cut_card)}"
        given += f", {int(seats)} seats" if seats > 1 else ""
        return Edge(ev, FrozenMap({}), FrozenMap({}), context_of(self, strategy, given))

    def chart(self) -> Chart:
        """Basic strategy: the total-dependent chart of this game and shoe."""
        return self._solver.basic_chart(self._context_of_hands("basic"))

    def exceptions(self) -> Listing:
        """The hands whose exact cards call for another action than the chart's, best first.

        `gain` is per bet on that hand; `worth` is per round, since it is `gain` times the
        `frequency` with which basic strategy meets the hand unsplit.
        """
        found = list(map(dict, self._solver.exceptions(self.chart())))
        found.sort(key=lambda row: (-row["worth"], -row["gain"]))
        context = self._context_of_hands("composition")
        notes = () if found else ("None: the chart is right for every hand.",)
        return Listing("Composition-dependent exceptions", tuple(found), context, notes)

    def _context_of_hands(self, strategy: Strategy) -> Context:
        return context_of(self, strategy, self._solver.what_hands_know())

    @property
    def _identity(self) -> tuple[Any, ...]:
        # Equal shoes can differ in their suits, if one came from decks and one from counts.
        return self.rules, self.shoe, self.rules.reads_suits and self.shoe.suits

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.rules, self.shoe)

    def __repr__(self) -> str:
        return f"Game({str(self.rules)!r}, {self.shoe!r})"


def as_game(game: Game | Rules | str) -> Game:
    """The game itself, or the game of these rules."""
    return game if isinstance(game, Game) else Game(game)


def chart_of(game: Game, strategy: Strategy) -> Chart | None:
    """The strategy as a chart; None for the composition strategy."""
    if isinstance(strategy, Chart):
        require_fit(strategy, game.rules)
        return strategy
    name = strategy_name(strategy)
    if name == "composition":
        return None
    return game.chart() if name == "basic" else mimic_chart(game.rules)


def counted_rounds(game: Game, system: System, cut_card: int, seats: int) -> CountedRounds:
    """The engine for the game's shoe, dealt to a cut card and counted by the first of its seats."""
    tags = system.whole_tags
    return CountedRounds(game.rules, game.shoe, tags, cut_card, int(seats), game.chart())


def context_of(game: Game, strategy: Strategy, given: str) -> Context:
    """What a result about this game and strategy states, with the condition `given`."""
    return Context(game.rules, game.shoe, strategy_name(strategy), given)


def context_of_round(game: Game, strategy: Strategy, asked: RoundQuestion = ANY_ROUND) -> Context:
    """What a figure of one round off the top states, such as that actions were left out."""
    is_short = game.solver.leaves_out_actions(chart_of(game, strategy))
    return context_of(game, strategy, asked.given(is_short))


def strategy_name(strategy: Strategy) -> str:
    """What results call the strategy. Anything that is not a strategy is refused."""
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
