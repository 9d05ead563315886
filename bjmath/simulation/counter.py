"""`simulate_counter`: one counter's results among players who flat-bet with basic strategy."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from bjmath.game import Game, as_game
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.counter.score import Covariance, Scored
from bjmath.model.counter.seat import CounterSeat, HandsLike
from bjmath.model.counts import CountMethod, SystemLike
from bjmath.model.errors import InputError, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.questions.table import checked_rounds
from bjmath.model.result import Context, Listing, Record, Result
from bjmath.simulation.kernels.rounds import DEALT, NET_SQUARED, PLAYED
from bjmath.simulation.run import play_chunks
from bjmath.simulation.seating import PERSON, Seating, SeatStrategy, seat
from bjmath.simulation.totals import error_of_mean, mean_and_error


@dataclass(frozen=True, repr=False)
class CounterRun(Result, Scored):
    """A counter's simulated figures, in the ramp's units, for each round dealt: played or not."""

    rounds: int
    win_rate: float
    stderr: float
    standard_deviation: float
    average_bet: float
    """What is bet on all the hands together, in a round that is played."""
    played_share: float
    covariance: Covariance | None
    """Over any rounds with several hands, each weighted by its bet squared."""
    by_count: Listing
    seed: int
    interrupted: bool
    context: Context

    @property
    def title(self) -> str:
        return f"A counter's {self.rounds:,} simulated rounds{', interrupted' * self.interrupted}"

    def _rows(self) -> list[Record]:
        # SCORE and N0 go as the square of the win rate, whose error far outweighs the rest.
        twice_relative = 2 * self.stderr / abs(self.win_rate) if self.win_rate else np.inf
        figures = {
            "rounds": (self.rounds, None),
            "played_share": (self.played_share, None),
            "average_bet": (self.average_bet, None),
            "win_rate": (self.win_rate, self.stderr),
            "standard_deviation": (self.standard_deviation, None),
            "score": (self.score, abs(self.score) * twice_relative if self.score else None),
            "n0": (self.n0, self.n0 * twice_relative if self.win_rate > 0 else None),
        } | ({"covariance": self.covariance[:2]} if self.covariance else {})
        return [{"figure": name, "value": x, "stderr": e} for name, (x, e) in figures.items()]

    def _remarks(self) -> list[str]:
        return ["Estimates for the counter alone. A round that is only watched counts as a round."]


def simulate_counter(
    game: Game | str,
    ramp: RampLike,
    strategy: SeatStrategy = "basic",
    *,
    cut_card: int,
    system: SystemLike | None = None,
    others: int = 0,
    hands: HandsLike | None = None,
    enter_at: int | None = None,
    leave_at: int | None = None,
    rounds: int = 1_000_000,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> CounterRun:
    """Deal shoes to a counter, who sits first and bets `ramp` on each hand, and to `others`.

    `hands`, `enter_at` and `leave_at` are those of `counter_report`, and the rest `simulate`'s. The
    count is Hi-Lo's, unless it is given or the strategy has indices.
    """
    ramp = Ramp.of(ramp)
    place = CounterSeat.of(others, hands, enter_at, leave_at, ramp)
    if system is None and not isinstance(strategy, IndexChart):
        system = "hi-lo"
    table = as_game(game), ramp, strategy, system, cut_card, place
    return run_counter(*table, rounds, seed, progress, threads, executor)


def run_counter(
    game: Game,
    ramp: Ramp,
    strategy: SeatStrategy,
    system: SystemLike | CountMethod | None,
    cut_card: int,
    place: CounterSeat,
    rounds: int,
    seed: int | None,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> CounterRun:
    """As `simulate_counter`, for a seat that is already checked."""
    rounds = checked_rounds(rounds)
    require_callback(progress, "progress")
    seating = seat_counter(game, ramp, strategy, system, cut_card, place, seed)
    setup, counts = seating.setup, seating.counts
    players, hands_at = setup.players, setup.players.hands_at
    totals, _ = play_chunks(setup, rounds, progress, threads, executor)
    by_count, done = totals.by_count, totals.rounds
    played, squares = by_count[:, [PLAYED, NET_SQUARED]].T

    given = f"{place}, cut card at {setup.cut_card}, {seating.method}, bets {ramp}"
    given += f", sampled with seed {setup.seed}"
    context = replace(seating.context, strategy=seating.names[0], given=given)
    bets, (win_rate, stderr) = players.bet_at, mean_and_error(totals.shoe_sums[-1], done)
    return CounterRun(
        rounds=done,
        win_rate=win_rate,
        stderr=stderr,
        standard_deviation=float(max(bets**2 @ squares / done - win_rate**2, 0) ** 0.5),
        average_bet=float(bets * hands_at @ played / max(played.sum(), 1)),
        played_share=float(played.sum() / done),
        covariance=_covariance(by_count, hands_at, bets),
        by_count=_by_count(counts, by_count, hands_at, context),
        seed=setup.seed,
        interrupted=done < rounds,
        context=context,
    )


def seat_counter(
    game: Game,
    ramp: Ramp,
    strategy: SeatStrategy,
    system: SystemLike | CountMethod | None,
    cut_card: int,
    place: CounterSeat,
    seed: int | None,
) -> Seating:
    """A seat for each hand that the counter may play, and then the other players'."""
    if cut_card is None:
        raise InputError("a counter needs a cut card, or every round would start a new shoe")
    strategies = [strategy] * place.most_hands + ["basic"] * place.others
    seating = seat(game, strategies, None, cut_card, seed, ramp, system)
    if PERSON in seating.names:
        raise InputError("a simulation cannot wait for a person: use Table")
    setup, counts = seating.setup, seating.counts
    hands_at = np.array([place.hands(count, ramp) for count in counts])
    players = setup.players._replace(
        counted_seats=place.most_hands,
        hands_at=hands_at,
        enter_at=place.enter_at - counts[0],
        leave_at=place.leave_at - counts[0],
    )
    return seating._replace(setup=replace(setup, players=players))


def _covariance(by_count: np.ndarray, hands: np.ndarray, bets: np.ndarray) -> Covariance | None:
    """Each round weighs as it does in the counter's variance, since high counts split more tens."""
    several = hands > 1
    _, played, net, squares, own_squares, products_squared = by_count[several].T
    products = (squares - own_squares) / (hands * (hands - 1))[several]
    if (rounds := int(played.sum())) < 2:
        return None
    weights = (bets**2 * hands * (hands - 1))[several]
    weights /= weights @ played
    product, ev = weights @ products, weights @ (net / hands[several])
    variance = weights**2 @ (products_squared - 2 * product * products + product**2 * played)
    return Covariance(float(product - ev**2), float(max(variance, 0) ** 0.5), rounds)


def _by_count(counts: range, sums: np.ndarray, hands_at: np.ndarray, context: Context) -> Listing:
    rounds, rows = float(sums[:, DEALT].sum()), []
    for count, hands, at_count in zip(counts, hands_at.tolist(), sums.tolist(), strict=True):
        dealt, played, net, squares, _, _ = at_count
        if not dealt:
            continue
        rows.append({"count": count, "frequency": dealt / rounds, "played": played / rounds})
        if played:
            error = error_of_mean(played, net, squares)
            rows[-1] |= {"hands": hands, "ev": net / played / hands, "stderr": error / hands}
    note = "Estimates. These standard errors treat the rounds at one count as independent."
    return Listing("The counter's simulated EV by count", tuple(rows), context, (note,))
