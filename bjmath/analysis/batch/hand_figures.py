"""The figures of the hands in one chunk of a batch, column by column."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.pricing import Pricer, fit_in, insurance_evs
from bjmath.files.batch.labels import play_in, times_in, up_card_in
from bjmath.model.actions import ACTIONS, TIE, Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import tally
from bjmath.model.errors import InputError
from bjmath.model.questions.hand import ANY_CARDS, HandQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

_NAMES = np.array(list(map(str, ACTIONS)), object)


class PricedHands:
    """Each row's answer under one way of playing."""

    def __init__(self, rows: int) -> None:
        self.evs = np.full((rows, len(ACTIONS)), np.nan)
        self.insurance, self.given, self.left_out = np.full((3, rows), None, object)
        self.errors: dict[int, str] = {}

    def enter(self, row: int, answer: HandEVs | InputError) -> None:
        """Take down one row's answer, or why it has none."""
        if isinstance(answer, InputError):
            self.errors[row] = str(answer)
            return
        self.evs[row] = [answer.evs.get(action, np.nan) for action in ACTIONS]
        self.insurance[row], self.given[row] = answer.insurance, answer.context.given
        self.left_out[row] = "; ".join(f"{a}: {why}" for a, why in answer.left_out.items()) or None

    @property
    def losses(self) -> np.ndarray:
        """losses[row, action] is the best EV less that action's, and 0 where they tie."""
        losses = np.fmax.reduce(self.evs, axis=1, keepdims=True) - self.evs
        return np.where(losses <= TIE, 0.0, losses)

    def column(self, action: Action) -> np.ndarray:
        """An action's EVs, with None where it has none."""
        return _or_none(self.evs[:, ACTIONS.index(action)])

    def columns(self, actions: Sequence[Action]) -> list[np.ndarray]:
        """The EVs of `actions`, the best action, and what was left out."""
        best = _NAMES[np.argmax(self.losses == 0, axis=1)]
        return [*map(self.column, actions), best, self.left_out]


class HandsInChunk:
    """Some rows of a chunk, each about its own shoe or else about `shoe`."""

    def __init__(
        self,
        chunk: Chunk,
        rows: list[int],
        details: Mapping[str, int],
        rules: Rules,
        shoe: Shoe | None,
    ) -> None:
        self._chunk, self._rows, self._rules, self._shoe = chunk, rows, rules, shoe
        self._play = details.get("play", 0)
        history = [(name, at) for name, at in details.items() if name != "play"]
        self._texts: list[tuple] = [
            (cells[-2], cells[-1], *((name, cells[at]) for name, at in history))
            for cells in map(chunk.cells.__getitem__, rows)
        ]

    def priced(self, pricer: Pricer) -> PricedHands:
        """The plain hands are priced together, and the rest one by one."""
        priced, asked = PricedHands(len(self._rows)), {}
        self._enter_plain_hands(pricer, priced)
        for row in np.flatnonzero(~priced.given.astype(bool)).tolist():
            try:
                shoe = self._shoe or self._chunk.shoe(self._rows[row])
                asked[row] = shoe, _keywords(self._rules, *self._texts[row])
            except InputError as error:
                priced.enter(row, error)
        for row, answer in zip(asked, pricer.hands(list(asked.values())), strict=True):
            priced.enter(row, answer)
        return priced

    def costs(self, priced: Sequence[PricedHands]) -> tuple[list[np.ndarray], list[str | None]]:
        """For each way of playing, what each row's play costs; and why any has no cost."""
        rows, causes = len(self._rows), {}
        made, read = np.full(rows, -1), cache(play_in)
        for row, at in enumerate(self._rows):
            try:
                if cell := self._chunk.cells[at][self._play].strip():
                    made[row] = ACTIONS.index(read(cell))
            except InputError as error:
                causes[row] = str(error)
        costs = [np.where(made < 0, np.nan, each.losses[range(rows), made]) for each in priced]
        for row in np.flatnonzero((made >= 0) & np.isnan(costs[0])).tolist():
            legal = ", ".join(_NAMES[~np.isnan(priced[0].evs[row])])
            causes[row] = f"this hand cannot {_NAMES[made[row]]}: it can {legal}"
        numbers = (self._chunk.numbers[at] for at in self._rows)
        errors = [
            self._chunk.fault(number, causes[row]) if row in causes else None
            for row, number in enumerate(numbers)
        ]
        return list(map(_or_none, costs)), errors

    def _enter_plain_hands(self, pricer: Pricer, priced: PricedHands) -> None:
        shoe = self._shoe
        if self._chunk.faces is not None or (shoe and (shoe.is_infinite or shoe.count)):
            return
        read = _reader(self._rules, shoe)
        questions = {text: question for text in set(self._texts) if (question := read(text))}
        places = {text: place for place, text in enumerate(questions)}
        asked = np.array([places.get(text, -1) for text in self._texts], int)
        counts = np.tile(shoe.counts, (len(asked), 1)) if shoe else self._chunk.counts[self._rows]
        has_the_suits = fit_in(pricer.suits, counts) | (not pricer.suits.decks)
        rows = np.flatnonzero((asked >= 0) & has_the_suits)
        if not len(rows):
            return
        listed, asked, counts = list(questions.values()), asked[rows], counts[rows]
        is_plain, evs, after_peek = pricer.engine.plain_hand_evs(
            listed, asked, counts, pricer.suits
        )
        rows, asked, counts = rows[is_plain], asked[is_plain], counts[is_plain]
        priced.evs[rows] = evs[is_plain]
        given = np.array([[each.given(False), each.given(True)] for each in listed], object)
        priced.given[rows] = given[asked, after_peek[is_plain].astype(int)]
        insurable = np.array([each.insurable for each in listed])[asked]
        held = [tally(listed[place].cards) for place in asked[insurable].tolist()]
        if held:
            priced.insurance[rows[insurable]] = insurance_evs(counts[insurable] - held).tolist()


@lru_cache(maxsize=4)
def _reader(rules: Rules, shoe: Shoe | None) -> Callable[[tuple], HandQuestion | None]:
    return lru_cache(maxsize=16384)(partial(_question, rules, shoe))


def _question(rules: Rules, shoe: Shoe | None, text: tuple) -> HandQuestion | None:
    """A row's question for any counts, or None if the row has to be looked at with its shoe."""
    try:
        question = HandQuestion.ask(rules, shoe or ANY_CARDS, **_keywords(rules, *text))
    except InputError:
        return None
    return None if question.hole and question.insurable else question


def _keywords(rules: Rules, hand: str, up: str, *history: tuple[str, str]) -> dict[str, Any]:
    """The arguments of `Game.hand`, from a row's cells."""
    if not (hand.strip() or up.strip()):
        raise InputError("no hand is given: price rounds in a run with no columns hand and up")
    details = dict(history)
    up, hole = up_card_in(up), details.pop("hole", "")
    if rules.exposed and hole:
        up = f"{up}+{up_card_in(hole)}"
    times = {name: times_in(cell, name) for name, cell in details.items()}
    known = {"hole": up_card_in(hole) or None} if rules.hole_groups else {}
    return {"cards": hand, "up": up, **times, "free": bool(times.get("free")), **known}


def _or_none(figures: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(figures), np.array(None), figures)
