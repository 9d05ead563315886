"""`RationalGame`: the checker's answers to the questions that `Game` answers, as fractions."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import Lock

from sympy import Rational

from bjmath.model.actions import Action
from bjmath.model.answers import BLACKJACK, DealerOdds, Edge, HandEVs, SwitchEVs
from bjmath.model.cards import TEN, UP_CARDS, Cards, CardsLike, parse_card
from bjmath.model.chart import Chart, require_fit
from bjmath.model.chart.play import mimic_chart
from bjmath.model.errors import InputError, positive_number, quoted
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import resolve, too_few_cards
from bjmath.model.questions.dealer import DealerQuestion
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.questions.round import RoundQuestion
from bjmath.model.questions.switch import SwitchQuestion
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.rational import rulebook
from bjmath.rational.dealing import deal, ev_of_both, replay
from bjmath.rational.drawing import (
    CardEnumerator,
    DistributionCode,
    RankCounts,
    ScaledMean,
    round_too_long,
)
from bjmath.rational.play import Knowledge, Player, RoundEnumerator
from bjmath.rational.showdown import dealer_play
from bjmath.rational.suits import suits_denominator

RationalStrategy = str | Chart
"""A chart, "composition" or "mimic". The checker does not find basic strategy."""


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

    def hand(
        self,
        cards: CardsLike,
        up: CardsLike,
        strategy: RationalStrategy = "composition",
        *,
        doubled: int = 0,
        split: int = False,
        free: bool = False,
        hole: str | int | None = None,
    ) -> HandEVs:
        """The EV of each legal action, with the strategy's choices afterwards.

        The last `doubled` cards were drawn by doubling. `split` counts the splits of the first
        card, and `free` says that one gave this hand a free bet. `hole` is the hole card's group.
        """
        question = HandQuestion.ask(
            self.rules, self.shoe, cards, up, doubled=doubled, split=split, free=free, hole=hole
        )
        chart, hand = self._chart(strategy), replay(question)
        legal = rulebook.legal_actions(self.rules, hand, question.up, question.splits)
        after_peek = rulebook.acts_after_peek(self.rules, hand, question.up)
        with self._player(chart) as player:
            enumerator, play = player.enumerator, player.round
            if question.typed:
                play = RoundEnumerator(player, self.shoe.suits.without(question.typed))
            unseen = enumerator.without(enumerator.full, question.seen)
            assumed = enumerator.without(enumerator.full, question.other_pair_cards)
            knowledge = Knowledge(
                assumed, question.known, question.splits, by_own_values=bool(hand.pair)
            )
            value_of = play.after_peek if after_peek else play.before_peek
            # Backwards, so that a split that is too large is refused before other work is done.
            values = {act: value_of(knowledge, hand, act) for act in reversed(legal)}
            most_hands = None
            if values.get(Action.SPLIT) is not None:
                most_hands = player.lower_limit_on_hands(knowledge, hand._replace(typed=()))
        evs = {
            act: None if v is None else Rational(v) / enumerator.unit for act, v in values.items()
        }
        insurance = None
        if question.insurable:
            among = {n: unseen[n - 1] for n in question.hole or range(1, TEN + 1)}
            ten = Rational(among.get(TEN, 0), sum(among.values()))
            insurance = rulebook.INSURANCE_ODDS * ten - (1 - ten)
        return question.answer(
            evs,
            after_peek=after_peek,
            insurance=insurance,
            strategy=_name(chart),
            most_hands=most_hands,
        )

    def switch(
        self,
        first: CardsLike,
        second: CardsLike,
        up: str | int,
        strategy: RationalStrategy = "composition",
    ) -> SwitchEVs:
        """The EV of two hands together after the peek, as dealt and with second cards swapped."""
        question = SwitchQuestion.ask(self.rules, self.shoe, first, second, up)
        chart, evs = self._chart(strategy), []
        with self._player(chart) as player:
            for hands in rulebook.kept_and_switched(self.rules, question.first, question.second):
                if (value := ev_of_both(player, (question.up,), hands)) is None:
                    raise too_few_cards("both hands are finished")
                evs.append(Rational(value) / player.enumerator.unit)
        keep, switch = evs
        return question.answer(keep, switch, _name(chart))

    def ev(
        self,
        strategy: RationalStrategy = "composition",
        *,
        first_card: str | int | None = None,
        insure: bool = False,
    ) -> Rational:
        """The round's EV per initial bet, or under SWITCH per unit of the two bets together."""
        return self.edge(strategy, first_card=first_card, insure=insure).ev

    def edge(
        self,
        strategy: RationalStrategy = "composition",
        *,
        first_card: str | int | None = None,
        insure: bool = False,
    ) -> Edge:
        """The round's EV, overall and by up-card. The keywords are those of `Game.ev`."""
        asked = RoundQuestion.ask(self.rules, self.shoe, first_card, insure)
        chart, first = self._chart(strategy), (asked.first_card,) if asked.first_card else ()
        with self._player(chart) as player:
            left = player.enumerator.without(player.enumerator.full, first)
            ups = {up: n for up in UP_CARDS if (n := left[parse_card(up) - 1])}
            values = {up: self._deal(player.round, parse_card(up), first, insure) for up in ups}
            given = asked.given(player.has_left_out)
        if not ups:
            raise too_few_cards("the round ends")
        unit = player.enumerator.unit * rulebook.hands_dealt(self.rules)
        by_up = FrozenMap((up, Rational(values[up], unit)) for up in ups)
        chances = FrozenMap((up, Rational(cards, sum(left))) for up, cards in ups.items())
        ev = sum(chances[up] * by_up[up] for up in ups)
        return Edge(ev, by_up, chances, Context(self.rules, self.shoe, _name(chart), given))

    def outcomes(self, strategy: RationalStrategy = "composition") -> dict[Rational, Rational]:
        """The probability of each net win, in the units of `ev`, from the lowest to the highest."""
        with self._player(self._chart(strategy)) as player:
            enumerator = player.enumerator
            code: DistributionCode[Fraction] = DistributionCode(enumerator.unit)
            play = RoundEnumerator(player, self.shoe.suits, code.certain)
            mixed = enumerator.mean(enumerator.full, lambda up, _: self._deal(play, up))
        assert mixed is not None
        bets, chances = rulebook.hands_dealt(self.rules), sorted(code.chances(mixed).items())
        return {Rational(net / bets): Rational(p) for net, p in chances}

    def _deal(self, play: RoundEnumerator, up: int, cards: Cards = (), insure: bool = False) -> int:
        if (value := deal(play, (up,), cards, insure)) is None:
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

    def _chart(self, strategy: RationalStrategy) -> Chart | None:
        if isinstance(strategy, Chart):
            require_fit(strategy, self.rules)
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
                denominator = rulebook.payoff_denominator(self.rules)
                if rulebook.pays_by_suit(self.rules):
                    denominator *= suits_denominator(self.shoe)
                enumerator = CardEnumerator(self.shoe, self._effort, denominator)
                player, self._steps_kept = Player(self.rules, enumerator, self.shoe.suits, chart), 0
            player.enumerator.steps_left = player.enumerator.budget
            try:
                yield player
            except RecursionError:
                raise round_too_long() from None
            self._steps_kept += player.enumerator.budget - player.enumerator.steps_left
            self._last_player = player


def _name(chart: Chart | None) -> str:
    return chart.name if chart else "composition"
