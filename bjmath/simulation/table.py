"""`Table`: the simulator's rounds one at a time, with a pause wherever a person must choose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bjmath.game import Game
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import RANKS, CardsLike, parse_cards, rank_of, tally, typed_cards
from bjmath.model.errors import InputError
from bjmath.model.rules import refuse_known_hole_card
from bjmath.model.shoe import Shoe
from bjmath.simulation.chunks import CHUNK, ChunkInPlay
from bjmath.simulation.kernels.events import new_log
from bjmath.simulation.kernels.rule_meanings import MOST_HANDS_PER_BOX
from bjmath.simulation.kernels.seats import BY_PERSON
from bjmath.simulation.kernels.shuffling import RANK_BITS, card_like
from bjmath.simulation.round_evs import hand_evs
from bjmath.simulation.round_reader import RoundReader
from bjmath.simulation.round_record import SWITCH_CHOICES, Round
from bjmath.simulation.seating import Seating, SeatStrategy, seat

_MOST_EVENTS_PER_HAND = 50


class Table:
    """Deals the same rounds as `simulate` does with the same seed, one at a time.

    A seat whose strategy is "person" makes the round wait: the round comes back with a `turn`,
    and `choose` or `insure` carries it on. `order` is the cards to deal first: one to each seat,
    the up-card, a second to each seat, under PEEK the hole card, and then as they are drawn.
    Under SWITCH a seat takes two cards each time, one for each of its hands.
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
        if BY_PERSON in seating.setup.kinds:
            refuse_known_hole_card(seating.setup.rules, "a table at which a person plays")
        stacked = tuple(map(card_like, typed_cards(order)))
        self._open(seating._replace(setup=replace(seating.setup, stacked=stacked)))

    @classmethod
    def _of(cls, seating: Seating) -> "Table":
        table = cls.__new__(cls)
        table._open(seating)
        return table

    def _open(self, seating: Seating) -> None:
        self._setup, self._context = seating.setup, seating.context
        self._chunk = ChunkInPlay(self._setup, 0)
        boxes = len(self._setup.kinds) * self._setup.rules.boxes
        self._log = new_log(_MOST_EVENTS_PER_HAND * MOST_HANDS_PER_BOX * boxes)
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
        return self._setup.shoe._with(np.bincount(left, minlength=len(RANKS)).tolist(), None)

    @property
    def unseen(self) -> Shoe:
        """The cards that the players have not seen: those in the shoe, and any hole card."""
        waiting, shoe = self._waiting, self.shoe
        held = [card for hand in waiting.hands for card in hand.cards] if waiting else []
        face_up = parse_cards([*held, *waiting.shown]) if waiting else ()
        # A round that runs on into the discards can show more of a rank than the shoe had.
        left = np.maximum(np.subtract(shoe.counts, tally(face_up)), 0)
        return shoe if shoe.is_infinite else shoe._with(left.tolist(), None)

    def hand(self) -> HandEVs:
        """As `Game.hand` for the hand whose turn it is, given every card that has been seen."""
        if not (self._waiting and self._waiting.turn):
            raise InputError("no hand waits for a choice: call play_round")
        return hand_evs(self._waiting, self._waiting.turn, self.shoe)

    def play_round(self) -> Round:
        """Play the next round to its end, or until a person has a choice to make."""
        if self._waiting:
            raise InputError("the round waits for a choice: call choose or insure")
        if self._chunk.rounds == CHUNK:
            self._chunk = ChunkInPlay(self._setup, self._played // CHUNK)
        return self._play(())

    def choose(self, action: str) -> Round:
        """Take an action for the hand whose turn it is or, under SWITCH, "keep" or "switch"."""
        options = self._waiting.options if self._waiting else ()
        choice = action if action in SWITCH_CHOICES else Action(action)
        if choice not in options:
            open_now = ", ".join(options) or "no action"
            raise InputError(f"{action} is not open now: the table waits for {open_now}")
        among = SWITCH_CHOICES if choice in SWITCH_CHOICES else ACTIONS
        return self._play((*self._script, among.index(choice)))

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
        go_back = chunk.bookmark() if may_wait else None
        log = self._log._replace(script=np.array(script, np.int64))
        log.used[:] = 0
        chunk.play(1, log)
        reader = RoundReader(len(chunk.seats), self._context, chunk.value_of_hand)
        seen = reader.read(self._played + 1, log.events[: log.used[0]].tolist())

        missing = int(shoe.state["missing"])
        if go_back and (seen.turn or missing):
            go_back()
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
