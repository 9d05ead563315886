"""Putting the same questions to each method."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from bjmath.analysis.side_bets import side_bet
from bjmath.analysis.verification.evidence import Mean, Share, chi_square
from bjmath.analysis.verification.hands import Matchup, exact_hands
from bjmath.analysis.verification.results import (
    ALL_TOTALS,
    BUST_FIGURE,
    FALSE_ALARMS,
    Comparison,
    Verification,
)
from bjmath.analysis.verification.stopwatch import EXACT, RATIONAL, SAMPLING, Stopwatch
from bjmath.game import Game, Strategy, as_game, chart_of, strategy_name
from bjmath.model.actions import Action
from bjmath.model.answers import DealerOdds, HandEVs
from bjmath.model.cards import UP_CARDS, parse_cards
from bjmath.model.errors import InputError, OutOfCardsError, quoted, require_callback
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import too_few_cards
from bjmath.model.questions.table import FEWEST_ROUNDS_TO_VERIFY, checked_rounds, checked_seed
from bjmath.model.result import Context
from bjmath.model.side_bets import SideBet, SideBetLike, side_bet_of
from bjmath.rational import RationalGame, TooLargeError
from bjmath.runtime.threads import thread_count
from bjmath.simulation import sample_dealer, sample_hand, sample_side_bet, simulate
from bjmath.simulation.results import Run
from bjmath.simulation.seating import require_real_cards

_QUESTIONS_WORTH_AN_EDGE = 20
_CHASED_TOTAL = 18


def verify(
    game: Game | str,
    hands: Iterable[Matchup] | None = None,
    strategy: Strategy = "composition",
    *,
    rounds: int = 10_000_000,
    seed: int | None = None,
    effort: float = 0.05,
    progress: Callable[[float], object] | None = None,
    threads: int | None = None,
    side_bets: Iterable[SideBetLike] = (),
) -> Verification:
    """Compare the dealer's odds, some hands and the edge, by all three methods.

    Args:
        hands: Such as ["T6 v T", ("88", "6")]. By default, five that suit the game.
        rounds: For the edge. Each up-card, action and side bet gets a twentieth as many.
        effort: The rational checker's budget for each question: see `RationalGame`.
        progress: Called with the share of the sampling that is done, from 0 to 1.
        side_bets: Such as ["21+3"]. Their exact odds are compared with dealt cards.
    """
    rounds, given = checked_rounds(rounds, FEWEST_ROUNDS_TO_VERIFY), as_game(game)
    require_callback(progress, "progress")
    require_real_cards(given.shoe)
    if isinstance(side_bets, str) or not isinstance(side_bets, Iterable):
        raise InputError(f'side_bets is a list, such as ["21+3"], not {quoted(side_bets)}')
    bets = list(map(side_bet_of, side_bets))
    for bet in bets:
        bet.require_fit(given.rules)
    # A new game has nothing worked out yet, so its time is the method's whole time.
    methods = _Methods(
        Game(given.rules, given.shoe), strategy, checked_seed(seed), effort, thread_count(threads)
    )
    odds, plays, ev = methods.exact_figures(hands)
    if not odds and not plays and ev is None:
        raise too_few_cards("any question is answered")

    each = rounds // _QUESTIONS_WORTH_AN_EDGE
    questions = len(odds) + sum(len(play.evs) for play in plays) + len(bets)
    planned = each * questions + rounds * (ev is not None)
    if progress:
        methods.progress = lambda done: progress((methods.dealt + done) / planned)
    for dealer in odds:
        methods.compare_dealer(dealer, each)
    for play in plays:
        methods.compare_hand(play, each)
    for bet in bets:
        methods.compare_side_bet(bet, each)
    run = None if ev is None else methods.compare_edge(ev, rounds)

    conditions = f"one player, reshuffled every round, sampled with seed {methods.seed}"
    if methods.player_total:
        conditions += f", the dealer's odds against {methods.player_total}"
    return Verification(
        methods.comparisons(),
        ev,
        run,
        FrozenMap(methods.watch.seconds),
        methods.watch.last if run else 0.0,
        tuple(methods.left_out),
        Context(given.rules, given.shoe, strategy_name(strategy), conditions),
    )


class _Methods:
    """The three methods on one game, and the evidence that they have given so far."""

    def __init__(
        self, game: Game, strategy: Strategy, seed: int, effort: float, threads: int
    ) -> None:
        self.game, self.strategy, self.seed, self.threads = game, strategy, seed, threads
        self.checker = RationalGame(game.rules, game.shoe, effort=effort)
        self.player_total = _CHASED_TOTAL if game.rules.dealer_chases_player else None
        self.watch = Stopwatch()
        self.progress: Callable[[int], object] | None = None
        self.dealt = 0
        self.left_out: list[str] = []
        self._found: list[tuple[Comparison, Share | Mean | None]] = []

    def exact_figures(
        self, hands: Iterable[Matchup] | None
    ) -> tuple[list[DealerOdds], list[HandEVs], float | None]:
        odds, ev = [], None
        with self.watch.timing(EXACT):
            # Only the engine finds basic strategy, so the others are handed its chart.
            self.strategy = chart_of(self.game, self.strategy) or "composition"
            plays = exact_hands(self.game, hands, self.strategy)
            for up in (up for up in UP_CARDS if self.game.shoe[up]):
                try:
                    odds.append(self.game.dealer(up, player_total=self.player_total))
                except OutOfCardsError:
                    self.left_out.append(f"dealer {up}, as the shoe can run out")
            try:
                ev = self.game.ev(self.strategy)
            except OutOfCardsError:
                self.left_out.append("the edge, as the shoe can run out")
        return odds, plays, ev

    def compare_dealer(self, exact: DealerOdds, rounds: int) -> None:
        up, against, question = exact.start, self.player_total, f"dealer {exact.start}"
        rational = self._if_cheap(lambda: self.checker.dealer(up, player_total=against))
        sampled = self._sample(sample_dealer, rounds, up, player_total=against)
        shares = []
        for end in dict.fromkeys([*exact, *sampled, *(rational or ())]):
            shares.append(Share(exact.get(end, 0.0), round(sampled.get(end, 0) * rounds), rounds))
            self._add(question, str(end), shares[-1], rational and rational.get(end, 0))
        busts = Share(exact.bust, round(sampled.bust * rounds), rounds)
        self._add(question, BUST_FIGURE, busts, rational and rational.bust)
        if test := chi_square(shares):
            statistic, freedom, p = test
            row = Comparison(question, ALL_TOTALS, rounds, p)
            self._found.append(
                (row._replace(chi_square=statistic, degrees_of_freedom=freedom), None)
            )

    def compare_hand(self, exact: HandEVs, rounds: int) -> None:
        cards, up, strategy = exact.hand, exact.up, self.strategy
        question, held, hole = f"{cards} v {up}", parse_cards(cards), exact.hole
        question += f", hole card {hole}" if hole else ""
        rational = self._if_cheap(lambda: self.checker.hand(cards, up, strategy, hole=hole))
        fractions: Mapping[Action, Any] = rational.evs if rational else {}
        for action, ev in exact.evs.items():
            sample = self._sample(sample_hand, rounds, cards, up, action, strategy, hole=hole)
            swing = self.game.solver.swing_of_action(held, action)
            mean = Mean(ev, sample.ev, sample.stderr, sample.rounds, swing)
            self._add(question, str(action), mean, fractions.get(action))
        self.left_out += [f"{question}, {act}, as {why}" for act, why in exact.left_out.items()]

    def compare_side_bet(self, bet: SideBet, rounds: int) -> None:
        question = f"side bet {bet.name}"
        try:
            with self.watch.timing(EXACT):
                exact = side_bet(self.game, bet)
            sample = self._sample(sample_side_bet, rounds, bet)
        except OutOfCardsError:
            self.left_out.append(f"{question}, as the shoe can run out")
            return
        for line, chance in exact.probabilities.items():
            times = round(sample.probabilities[line] * rounds)
            self._add(question, line, Share(chance, times, rounds), None)
        swing = float(max(exact.pays.values()) + 1)
        mean = Mean(exact.ev, sample.ev, sample.stderr, rounds, swing)
        self._add(question, "ev", mean, None)

    def compare_edge(self, ev: float, rounds: int) -> Run:
        rational = self._if_cheap(lambda: self.checker.ev(self.strategy))
        run: Run = self._sample(simulate, rounds, strategy=self.strategy)
        if run.interrupted:
            raise KeyboardInterrupt
        swing = self.game.solver.swing_of_round()
        self._add("round", "ev", Mean(ev, run.ev, run.stderr, rounds, swing), rational)
        return run

    def comparisons(self) -> tuple[Comparison, ...]:
        """The rows, now that it is known how many to correct for."""
        count, rows = len(self._found), []
        for row, evidence in self._found:
            low, high = evidence.interval(FALSE_ALARMS / count) if evidence else (None, None)
            rows.append(row._replace(p=min(1.0, row.p * count), low=low, high=high))
        return tuple(rows)

    def _add(self, question: str, figure: str, found: Share | Mean, rational: Any) -> None:
        row = Comparison(
            question, figure, found.rounds, found.p, found.exact, rational, found.sampled, z=found.z
        )
        self._found.append((row, found))

    def _if_cheap(self, ask: Callable[[], Any]) -> Any:
        try:
            with self.watch.timing(RATIONAL):
                return ask()
        except TooLargeError:
            return None

    def _sample(self, method: Callable[..., Any], rounds: int, *asked: Any, **options: Any) -> Any:
        options |= {"seed": self.seed, "progress": self.progress, "threads": self.threads}
        with self.watch.timing(SAMPLING):
            sample = method(self.game, *asked, rounds=rounds, **options)
        self.dealt += rounds
        return sample
