"""Estimate one question by dealing it many times: the dealer's total, a hand, or a resplit."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from bjmath.game import Game, Strategy, as_game, chart_of, strategy_name
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import BLACKJACK
from bjmath.model.cards import (
    ACE,
    TEN,
    CardsLike,
    Known,
    format_hand,
    hand_total,
    parse_cards,
    typed_cards,
)
from bjmath.model.errors import InputError, flag, require_callback
from bjmath.model.questions import certain_blackjack, too_few_cards
from bjmath.model.questions.dealer import DealerQuestion
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.questions.table import checked_rounds, checked_seed
from bjmath.model.result import Context
from bjmath.model.rules.hole_groups import group_name
from bjmath.runtime.threads import ordered_map
from bjmath.simulation.chunks import GivenCards, RunSetup, chunks_of
from bjmath.simulation.kernels.dealing import play_dealer_alone
from bjmath.simulation.kernels.hand_states import dealer_state, state_of
from bjmath.simulation.kernels.rule_meanings import DEALER_ENDINGS, NOT_SPLIT, SURRENDERED_EARLY
from bjmath.simulation.kernels.rule_tables import rule_tables_for
from bjmath.simulation.kernels.shuffling import new_shoe_in_play
from bjmath.simulation.results import SampledDealer, SampledHand
from bjmath.simulation.run import named_dealer_endings, play_chunks
from bjmath.simulation.seating import require_real_cards, seat
from bjmath.simulation.totals import RunTotals


def sample_dealer(
    game: Game | str,
    cards: CardsLike = (),
    *,
    total: int | None = None,
    soft: bool = False,
    seen: CardsLike = (),
    peeked: bool = False,
    player_total: int | None = None,
    rounds: int = 1_000_000,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> SampledDealer:
    """`Game.dealer`, or with a `total` `Game.dealer_from`, by dealing `rounds` times."""
    game, rounds, seed = as_game(game), checked_rounds(rounds), checked_seed(seed)
    require_real_cards(game.shoe)
    require_callback(progress, "progress")
    soft, peeked = flag(soft, "soft"), flag(peeked, "peeked")
    if soft and total is None:
        raise InputError("soft describes a starting total: give that too")
    if total is None:
        asked = DealerQuestion.from_cards(game.rules, game.shoe, cards, seen, peeked, player_total)
    elif parse_cards(cards) or parse_cards(seen) or peeked:
        raise InputError("a starting total takes no cards, seen or peeked")
    else:
        asked = DealerQuestion.from_total(game.rules, game.shoe, total, soft, player_total)
    deal = partial(_deal_to_dealer, asked, seed)
    counts = np.zeros(DEALER_ENDINGS, np.int64)
    with closing(ordered_map(deal, chunks_of(rounds), executor, threads)) as chunks:
        for chunk in chunks:
            counts += chunk
            if progress:
                progress(int(counts.sum()))
    ends = named_dealer_endings(counts)
    odds = asked.answer({end: times / rounds for end, times in ends.items()})
    counted = rounds - ends.get(BLACKJACK, 0) * asked.peeked
    context = replace(odds.context, given=f"{odds.context.given}, sampled with seed {seed}")
    return SampledDealer(odds.start, odds.probabilities, context, counted)


def _deal_to_dealer(asked: DealerQuestion, seed: int, chunk: tuple[int, int]) -> np.ndarray:
    shoe, tables = asked.shoe.without(asked.cards + asked.seen), rule_tables_for(asked.rules)
    start = dealer_state(asked.total, asked.soft, len(asked.cards) or 3)
    ends = np.zeros(DEALER_ENDINGS, np.int64)
    in_play = new_shoe_in_play(shoe, np.random.SeedSequence([seed, chunk[0]]))
    play_dealer_alone(tables, in_play, start, asked.player_total or 21, chunk[1], ends)
    if in_play.state["run_outs"]:
        raise too_few_cards("the dealer has finished")
    return ends


def sample_hand(
    game: Game | str,
    cards: CardsLike,
    up: CardsLike,
    action: str,
    strategy: Strategy = "composition",
    *,
    hole: str | int | None = None,
    rounds: int = 1_000_000,
    seed: int | None = None,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> SampledHand:
    """One of `Game.hand`'s EVs, by dealing the rest of the round `rounds` times.

    Where that EV is after the peek, the deals in which the dealer has blackjack do not count.
    Under EXPOSED, `up` is both of the dealer's cards. Under HOLE=, `hole` is the hole card's group,
    and other deals do not count either.
    """
    game, rounds, first = as_game(game), checked_rounds(rounds), Action(action)
    require_callback(progress, "progress")
    name = strategy_name(strategy)  # Refuses "random", which no first action can be forced on.
    asked = HandQuestion.ask(game.rules, game.shoe, cards, up, hole=hole)
    # As in `Game.hand`, a hand under SWITCH is played with no other beside it.
    rules = replace(game.rules, switch=False)
    alone = game if rules == game.rules else Game(rules, game.shoe)
    tables, hand, rank = rule_tables_for(rules), state_of(asked.cards), asked.up - 1
    if hand_total(asked.shown) == (21, True):
        raise certain_blackjack()
    legal = int(tables.legal[0, hand, rank])
    if not legal >> ACTIONS.index(first) & 1:
        names = ", ".join(each for bit, each in enumerate(ACTIONS) if legal >> bit & 1)
        raise InputError(f"this hand cannot {first}: it can {names}")

    setup = seat(alone, chart_of(game, strategy) or name, seed=seed).setup
    if first == Action.SPLIT:
        split = asked.cards[0], asked.known
        limits = alone.solver.lower_split_limits(chart_of(game, strategy), also=split)
        setup = replace(setup, lower_split_limits=limits)
    after_peek = tables.peeks[rank] and tables.surrender_ending[hand, rank] != SURRENDERED_EARLY
    typed, held = asked.typed or typed_cards(asked.cards + asked.shown), len(asked.cards)
    holes = asked.hole or tuple(range(ACE, TEN + 1))
    if not (holes := tuple(n for n in holes if not (after_peek and {n, asked.up} == {ACE, TEN}))):
        raise certain_blackjack()
    given_cards = GivenCards(typed[:held], typed[held:], holes)
    forced = _with_first_action(setup, hand, ACTIONS.index(first))
    totals = _play_from(forced, given_cards, rounds, progress, threads, executor)
    if totals.run_outs:
        raise too_few_cards(f"the round ends, after the {first}")

    if not (counted := totals.net_wins.total()):
        raise InputError("the dealer had blackjack in every deal, so nobody acted")
    net_wins, times = np.array(sorted(totals.net_wins.items())).T
    ev = float(net_wins @ times / counted)
    variance = float((net_wins - ev) ** 2 @ times / counted)
    stderr = (variance / (counted - 1)) ** 0.5 if counted > 1 else np.inf
    peek = "the dealer has no blackjack" if after_peek else "before any peek"
    peek += f", the hole card is {group_name(asked.hole)}" if asked.hole else ""
    given = f"{peek}, sampled with seed {setup.seed}"
    context = Context(game.rules, game.shoe, name, given)
    hand_text, up_text = ("+".join(map(str, each)) for each in given_cards[:2])
    hand_text = hand_text if asked.typed else format_hand(asked.cards)
    return SampledHand(hand_text, up_text, first, counted, ev, stderr, context)


def _with_first_action(setup: RunSetup, hand: int, action: int) -> RunSetup:
    """The setup of one seat, whose strategy takes this action with this unsplit hand."""
    plans, plan_at = setup.players.plans, setup.players.plan_at.copy()
    plans = np.concatenate([plans, plans[[plan_at[0, 0, NOT_SPLIT, 0]]]])
    plans[-1, :, hand], plan_at[0, 0, NOT_SPLIT, 0] = action, len(plans) - 1
    return replace(setup, players=setup.players._replace(plans=plans, plan_at=plan_at))


def sample_resplits(
    game: Game, strategy: Strategy, splits: Sequence[tuple[int, Known, int]], seed: int
) -> list[dict[float, int]]:
    """For each split, how many dealt rounds of three or more hands had each net win.

    A split is (pair card in pips, what is known of the dealer's cards, deals), and the strategy
    must split that pair. A round in which the dealer's blackjack takes only the original bet is not
    counted. Net wins come in rising order, and a split that was never resplit has none.
    """
    if game.rules.switch:
        raise InputError("under SWITCH a split is only part of a round: simulate whole rounds")
    setup, samples = seat(game, strategy, seed=seed).setup, []
    for number, (pair, known, deals) in enumerate(splits):
        own_seed = replace(setup, seed=setup.seed << max(len(splits).bit_length(), 8) | number)
        given = GivenCards(typed_cards((pair, pair)), typed_cards(known.shown), known.hole)
        times = _play_from(own_seed, given, deals, threads=1).resplit_net_wins
        samples.append(dict(sorted(times.items())))
    return samples


def _play_from(
    setup: RunSetup,
    given: GivenCards,
    rounds: int,
    progress: Callable[[int], object] | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> RunTotals:
    """The totals of rounds that all start from the same cards."""
    setup = replace(setup, shoe=setup.shoe.without(given.hand + given.shown), given=given)
    totals, _ = play_chunks(setup, rounds, progress, threads, executor)
    if totals.rounds < rounds:
        raise KeyboardInterrupt
    return totals
