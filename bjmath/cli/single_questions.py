"""`bjmath simulate` for one hand, the dealer alone or side bets, in place of whole rounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli.options import GameOptions, SideBetNames, Whole
from bjmath.cli.sampling import dealing_bar, first_given
from bjmath.cli.workers import WorkerOptions
from bjmath.model.cards import ACE, is_ace_as_number, parse_cards, parse_seen
from bjmath.model.errors import InputError
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.result import Listing, Result
from bjmath.model.side_bets import side_bet_of


@Parameter(name="*", group="A single question, in place of whole rounds")
@dataclass(frozen=True, kw_only=True)
class Question:
    """The options that sample one hand, the dealer alone or side bets, in place of whole rounds."""

    up: str | None = None
    """The dealer's up-card, or both under EXPOSED. Without --hand, sample the dealer's total."""

    hand: str | None = None
    """The player's cards against --up, such as T6."""

    hole: str | None = None
    """Under HOLE=, the hole card's group for that hand."""

    action: str | None = None
    """The hand's first action. By default, each in turn."""

    total: Whole | None = None
    """Sample the dealer's final total from this starting total."""

    soft: bool = False
    """The starting total is soft."""

    seen: str | None = None
    """Other cards that are out of the shoe, when the dealer is sampled from --up."""

    peeked: bool = False
    """The dealer is known not to have blackjack."""

    player_total: Whole | None = None
    """The player's total, where the dealer's play depends on it."""

    side_bet: SideBetNames = None


NO_QUESTION = Question()
_OF_A_HAND = ("hand", "up", "hole", "action")


def sampled(
    asked: Question,
    game_options: GameOptions,
    strategies: list[Any],
    rounds: int,
    seed: int,
    workers: WorkerOptions,
) -> list[Result]:
    """The estimates that answer a question."""
    if asked.side_bet:
        return list(_sample_side_bets(asked.side_bet, game_options, rounds, seed, workers))
    if asked.hand is None and asked.action is None and asked.hole is None:
        return [_sample_dealer(asked, game_options, rounds, seed, workers)]
    return [_sample_hand(asked, game_options, strategies, rounds, seed, workers)]


def _sample_dealer(
    asked: Question, game_options: GameOptions, rounds: int, seed: int, workers: WorkerOptions
) -> Result:
    if asked.total is None and (asked.soft or asked.up is None):
        raise InputError("give the dealer's --up, or a --total with or without --soft")
    if asked.total is not None and (
        extra := first_given(up=asked.up, seen=asked.seen, peeked=asked.peeked)
    ):
        raise InputError(f"--total takes no {extra}; --remove takes cards out")
    cards = (ACE,) if is_ace_as_number(asked.up) else parse_cards(asked.up or ())
    seen = parse_seen(asked.seen or ())
    with workers.started() as (executor, threads), dealing_bar(rounds) as progress:
        return bj.sample_dealer(
            game_options.game(),
            cards,
            total=asked.total,
            soft=asked.soft,
            seen=seen,
            peeked=asked.peeked,
            player_total=asked.player_total,
            rounds=rounds,
            seed=seed,
            progress=progress,
            threads=threads,
            executor=executor,
        )


def _sample_hand(
    asked: Question,
    game_options: GameOptions,
    strategies: list[Any],
    rounds: int,
    seed: int,
    workers: WorkerOptions,
) -> Result:
    if asked.hand is None or asked.up is None:
        raise InputError("a hand needs its cards and the dealer's: give --hand T6 --up T")
    dealer_options = {k: v for k, v in vars(asked).items() if k not in _OF_A_HAND}
    if extra := first_given(**dealer_options):
        raise InputError(f"{extra} is for sampling the dealer alone: drop it, or drop --hand")
    strategy, *others = strategies
    if others or strategy == "random":
        raise InputError("a single hand takes one strategy, and not random")
    HandQuestion.ask(
        *game_options.resolve(game_options.rules), asked.hand, asked.up, hole=asked.hole
    )
    chosen = [] if asked.action is None else [bj.Action(asked.action.lower())]

    game, samples = game_options.game(), []
    for action in chosen or game.hand(asked.hand, asked.up, strategy, hole=asked.hole).evs:
        with workers.started() as (executor, threads), dealing_bar(rounds) as progress:
            sample = bj.sample_hand(
                game,
                asked.hand,
                asked.up,
                action,
                strategy,
                hole=asked.hole,
                rounds=rounds,
                seed=seed,
                progress=progress,
                threads=threads,
                executor=executor,
            )
        samples.append(sample)
    rows = tuple(row for each in samples for row in each._rows())
    return Listing(f"{sample.hand} against {sample.up}, estimated", rows, sample.context)


def _sample_side_bets(
    names: list[str], game_options: GameOptions, rounds: int, seed: int, workers: WorkerOptions
) -> Iterator[Result]:
    game = game_options.game()
    for bet in list(map(side_bet_of, names)):
        with workers.started() as (executor, threads), dealing_bar(rounds) as progress:
            sample = bj.sample_side_bet(
                game,
                bet,
                rounds=rounds,
                seed=seed,
                progress=progress,
                threads=threads,
                executor=executor,
            )
        yield sample
