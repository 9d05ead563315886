"""`Table`: the simulator's rounds one at a time, with a pause wherever a person must choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bjmath.game import Game
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.cards import RANKS, TEN, CardsLike, parse_cards, rank_of, typed_cards
from bjmath.model.errors import InputError
from bjmath.model.shoe import Shoe
from bjmath.simulation.chunks import CHUNK, ChunkInPlay
from bjmath.simulation.kernels.events import new_log
from bjmath.simulation.kernels.rule_tables import MOST_HANDS_PER_SEAT, rule_tables_for
from bjmath.simulation.kernels.shuffling import RANK_BITS
from bjmath.simulation.round_view import Round, RoundReader
from bjmath.simulation.seating import Seating, SeatStrategy, seat

_MOST_EVENTS_PER_HAND = 50


class Table:
    """Deals the same rounds as `simulate` does with the same seed, one at a time.

    A seat whose strategy is "person" makes the round wait: the round comes back with a `turn`,
    and `choose` or `insure` carries it on. `order` is the cards to deal first: one to each seat,
    the up-card, a second to each seat, under PEEK the hole card, and then as they are drawn.
    """

    def __init__(
        self,
        game: Game | str,
        strategy: SeatStrategy | Sequence[SeatStrategy] = "composition",
        seed: int | None = None,
        *,
        seats: int | None = None,
        cut_card: int | None = None,
        order: CardsLike = (),
    ) -> None:
        seating = seat(game, strategy, seats, cut_card, seed)
        self._open(seating._replace(setup=replace(seating.setup, stacked=_stacked_cards(order))))

    @classmethod
    def _of(cls, seating: Seating) -> "Table":
        table = cls.__new__(cls)
        table._open(seating)
        return table

    def _open(self, seating: Seating) -> None:
        self._setup, self._context = seating.setup, seating.context
        self._chunk = ChunkInPlay(self._setup, 0)
        self._net_wins = rule_tables_for(self._setup.rules).net_wins.tolist()
        self._log = new_log(_MOST_EVENTS_PER_HAND * MOST_HANDS_PER_SEAT * len(self._setup.kinds))
        self._played = 0
        self._script: tuple[int, ...] = ()
        self._waiting: Round | None = None

    @property
    def seed(self) -> int:
        """The seed that deals these rounds again."""
        return self._setup.seed

    @property
    def shoe(self) -> Shoe:
        """The cards that the round in progress, or else the next round, starts from."""
        shoe = self._chunk.shoe
        if not self._chunk.shoe_rounds:
            return self._setup.shoe
        left = shoe.cards[shoe.state["next"] : shoe.state["size"]] & RANK_BITS
        return Shoe(np.bincount(left, minlength=len(RANKS)).tolist(), RANKS)

    def play_round(self) -> Round:
        """Play the next round to its end, or until a person has a choice to make."""
        if self._waiting:
            raise InputError("the round waits for a choice: call choose or insure")
        if self._chunk.rounds == CHUNK:
            self._chunk = ChunkInPlay(self._setup, self._played // CHUNK)
        return self._play(())

    def choose(self, action: str) -> Round:
        """Take an action for the hand whose turn it is."""
        options = self._waiting.options if self._waiting else ()
        if Action(action) not in options:
            open_now = ", ".join(options) or "no action"
            raise InputError(f"{action} is not open now: the table waits for {open_now}")
        return self._play((*self._script, ACTIONS.index(Action(action))))

    def insure(self, take: bool) -> Round:
        """Take or decline the insurance that is on offer."""
        if not self._waiting or self._waiting.options:
            raise InputError("insurance is not on offer now")
        return self._play((*self._script, int(bool(take))))

    def __iter__(self) -> Iterator[Round]:
        while True:
            yield self.play_round()

    def _play(self, script: tuple[int, ...]) -> Round:
        """Play the round from its start, and restore the shoe if it has to wait for a choice."""
        chunk, shoe = self._chunk, self._chunk.shoe
        may_wait = any(self._setup.kinds) or self._setup.stacked
        before = (shoe.cards.copy(), shoe.state.item(), chunk.shoe_rounds) if may_wait else None
        log = self._log._replace(script=np.array(script, np.int64))
        log.used[:] = 0
        chunk.play(1, log)
        reader = RoundReader(len(chunk.seats), self._net_wins)
        seen = reader.read(self._played + 1, log.events[: log.used[0]].tolist(), self._context)

        missing = int(shoe.state["missing"])
        if before and (seen.turn or missing):
            shoe.cards[:], state, chunk.shoe_rounds = before
            for name, value in zip(shoe.state.dtype.names, state, strict=True):
                shoe.state[name] = value
            chunk.rounds -= 1
        # A stacked card that the shoe lacks is an error only once it is really dealt: cards past
        # a question are provisional.
        shown = sum(step.kind == "card" for step in seen.steps)
        dealt = int(shoe.state["stacked_used"]) + shown + seen.has_hole_card
        if missing and (not seen.turn or missing <= dealt):
            rank = rank_of((self._setup.stacked[missing - 1] & RANK_BITS) + 1)
            raise InputError(f"card {missing} of the order is {rank}, but the shoe has none left")
        self._script, self._waiting = script, seen if seen.turn else None
        self._played += not seen.turn
        return seen


def _stacked_cards(order: CardsLike) -> bytes:
    """The simulator's cards for an order, which keep their faces if it is text."""
    cards = parse_cards(order)
    faces = iter([card.face for card in typed_cards(order) if card.pips == TEN])
    return bytes(
        card - 1 | (max("TJQK".find(next(faces, "T")), 0) << 4 if card == TEN else 0)
        for card in cards
    )
