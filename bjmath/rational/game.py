"""`RationalGame`: the checker's answers to the questions that `Game` answers, as fractions."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import Lock

from sympy import Rational

from bjmath.model.answers import BLACKJACK, DealerOdds, Edge, HandEVs
from bjmath.model.cards import TEN, UP_CARDS, Cards, CardsLike, parse_card
from bjmath.model.chart import Chart, mimic_chart
from bjmath.model.errors import InputError, positive_number, quoted
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import (
    OFF_THE_TOP,
    DealerQuestion,
    HandQuestion,
    certain_blackjack,
    resolve,
    too_few_cards,
)
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.rational import rulebook
from bjmath.rational.drawing import (
    CardEnumerator,
    DistributionCode,
    RankCounts,
    ScaledMean,
    round_too_long,
)
from bjmath.rational.play import Player, RoundEnumerator, dealer_play

Strategy = str | Chart


class RationalGame:
    """A game whose figures are `sympy.Rational`, found by dealing out every order of the cards.

    A question that needs more than a few seconds raises `TooLargeError`. `effort` scales that
    budget, which counts steps, not time, and is renewed for each question.
    """

    def __init__(
        self, rules: Rules | str = "", shoe: Shoe | None = None, *, effort: float = 1.0
    ) -> None:
        self._rules, self._shoe = resolve(rules, shoe)
        if self._shoe.count:
            raise InputError(
                "the rational checker deals known cards, not a shoe known by its count"
            )
        self._effort = positive_number(effort, "effort")
        self._lock = Lock()
        self._last_player: Player | None = None
        self._steps_kept = 0.0

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def shoe(self) -> Shoe:
        return self._shoe

    def __repr__(self) -> str:
        return f"RationalGame({str(self.rules)!r}, {self.shoe!r})"

    def dealer(
        self,
        cards: CardsLike,
        *,
        seen: CardsLike = (),
        peeked: bool = False,
        player_total: int | None = None,
    ) -> DealerOdds:
        """The dealer's final total from `cards`, with `seen` out of the shoe too."""
        ask = DealerQuestion.from_cards
        return self._dealer_odds(ask(self.rules, self.shoe, cards, seen, peeked, player_total))

    def dealer_from(
        self, total: int, *, soft: bool = False, player_total: int | None = None
    ) -> DealerOdds:
        """The dealer's final total from `total`, with no card removed."""
        ask = DealerQuestion.from_total
        return self._dealer_odds(ask(self.rules, self.shoe, total, soft, player_total))

    def hand(self, cards: CardsLike, up: str | int, strategy: Strategy = "composition") -> HandEVs:
        """The EV of each legal action, with the strategy's choices afterwards."""
        question = HandQuestion.ask(self.rules, self.shoe, cards, up)
        held, up_card, chart = tuple(sorted(question.cards)), question.up, self._chart(strategy)
        legal = rulebook.legal_actions(self.rules, held, up_card)
        after_peek = rulebook.acts_after_peek(self.rules, held, up_card)
        with self._player(chart) as player:
            enumerator, play = player.enumerator, player.round
            unseen = enumerator.without(enumerator.full, (up_card, *held))
            value_of = play.after_peek if after_peek else play.before_peek
            holes = [hole for hole, _, _ in enumerator.draws(unseen)]
            ends = (rulebook.peek_ends_round(self.rules, up_card, hole) for hole in holes)
            if after_peek and all(ends):
                raise certain_blackjack()
            # Backwards, so that a split that is too large is refused before other work is done.
            values = {act: value_of(enumerator.full, up_card, held, act) for act in reversed(legal)}
        evs = {
            act: None if v is None else Rational(v) / enumerator.unit for act, v in values.items()
        }
        insurance = None
        if question.insurable:
            ten = Rational(unseen[TEN - 1], sum(unseen))
            insurance = rulebook.INSURANCE_ODDS * ten - (1 - ten)
        return question.answer(
            evs, after_peek=after_peek, insurance=insurance, strategy=_name(chart)
        )

    def ev(self, strategy: Strategy = "composition") -> Rational:
        """The round's EV per initial bet."""
        return self.edge(strategy).ev

    def edge(self, strategy: Strategy = "composition") -> Edge:
        """The round's EV, overall and by up-card."""
        chart, ups = self._chart(strategy), [up for up in UP_CARDS if self.shoe[up]]
        with self._player(chart) as player:
            values = {up: self._deal(player.round, parse_card(up)) for up in ups}
        by_up = FrozenMap((up, Rational(values[up], player.enumerator.unit)) for up in ups)
        chances = FrozenMap((up, Rational(self.shoe[up], sum(self.shoe.counts))) for up in ups)
        ev = sum(chances[up] * by_up[up] for up in ups)
        return Edge(ev, by_up, chances, Context(self.rules, self.shoe, _name(chart), OFF_THE_TOP))

    def outcomes(self, strategy: Strategy = "composition") -> dict[Rational, Rational]:
        """The probability of each net win, from the lowest to the highest."""
        with self._player(self._chart(strategy)) as player:
            enumerator = player.enumerator
            code: DistributionCode[Fraction] = DistributionCode(enumerator.unit)
            play = RoundEnumerator(player, code.certain)
            mixed = enumerator.mean(enumerator.full, lambda up, _: self._deal(play, up))
        assert mixed is not None
        return {Rational(net): Rational(p) for net, p in sorted(code.chances(mixed).items())}

    def _deal(self, play: RoundEnumerator, up: int) -> int:
        if self.shoe.size < 4 or (value := play.deal(up)) is None:
            raise too_few_cards("the round ends")
        return value

    def _dealer_odds(self, question: DealerQuestion) -> DealerOdds:
        rules, known = self.rules, question.cards + question.seen
        # A shoe cannot be empty, but a dealer who already stands needs no card from it.
        emptied = len(known) == self.shoe.size
        enumerator = CardEnumerator(
            self.shoe if emptied else self.shoe.without(known), self._effort
        )
        shoe = enumerator.without(enumerator.full, known) if emptied else enumerator.full
        code: DistributionCode[int | str] = DistributionCode(enumerator.unit)
        play = dealer_play(rules, enumerator, question.player_total or 0, code.certain)

        def holding(cards: Cards, shoe: RankCounts) -> ScaledMean:
            if len(cards) == 1:
                return enumerator.mean(shoe, lambda hole, rest: holding((*cards, hole), rest))
            if rulebook.is_dealer_blackjack(rules, cards):
                return code.certain(BLACKJACK)
            start = rulebook.total_of(rules, cards) if cards else (question.total, question.soft)
            return play(shoe, *start)

        if (mixed := holding(question.cards, shoe)) is None:
            raise too_few_cards("the dealer stands")
        return question.answer({end: Rational(p) for end, p in code.chances(mixed).items()})

    def _chart(self, strategy: Strategy) -> Chart | None:
        if isinstance(strategy, Chart):
            return strategy
        name = strategy if isinstance(strategy, str) else None
        if name == "composition":
            return None
        if name == "mimic":
            return mimic_chart(self.rules)
        if name == "basic":
            raise InputError(
                "the rational checker derives no basic strategy: pass Game(...).chart()"
            )
        raise InputError(f"unknown strategy {quoted(strategy)}: use composition, mimic or a Chart")

    @contextmanager
    def _player(self, chart: Chart | None) -> Iterator[Player]:
        """A player with a full budget. The last one's work is kept until it outgrows a budget."""
        with self._lock:
            player, self._last_player = self._last_player, None
            if (
                player is None
                or player.chart != chart
                or self._steps_kept > player.enumerator.budget
            ):
                enumerator = CardEnumerator(
                    self.shoe, self._effort, rulebook.payoff_denominator(self.rules)
                )
                player, self._steps_kept = Player(self.rules, enumerator, chart), 0
            player.enumerator.steps_left = player.enumerator.budget
            try:
                yield player
            except RecursionError:
                raise round_too_long() from None
            self._steps_kept += player.enumerator.budget - player.enumerator.steps_left
            self._last_player = player


def _name(chart: Chart | None) -> str:
    return chart.name if chart else "composition"
