"""Strategy charts, which give a play for each hand total and up-card.

layout.py has their rows and columns, codes.py what their cells say, and play.py how two hands are
switched by one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

from bjmath.model import hooks
from bjmath.model.actions import CLASSIC_ACTIONS, Action
from bjmath.model.cards import UP_CARDS, Cards, CardsLike, Known
from bjmath.model.chart.codes import (
    ACTIONS_OF,
    CODES,
    DOUBLED_CODES,
    MOST_CARDS_TOLD_APART,
    legend_for,
    plain_code,
    plain_codes,
    preferred,
)
from bjmath.model.chart.layout import (
    DOUBLED_ROWS,
    EXPOSED_COLUMNS,
    FREE_ROWS,
    ROWS,
    SWITCH_ROWS,
    UNDER,
    Place,
    column_of,
    columns_among,
    columns_in,
    doubled_row_of,
    place_of,
    rows_of,
)
from bjmath.model.chart.tables import HEADINGS, SWITCHING, instructions
from bjmath.model.errors import InputError, quoted, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import certain_blackjack, resolve
from bjmath.model.questions.hand import ANY_CARDS, HandQuestion
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules

MOST_POINTS = 10**6


class Cell(NamedTuple):
    """One cell of a chart. Only a computed chart has EVs, and only for hands that can occur.

    Where the code changes with the number of cards, the rest is about the shortest hands.
    """

    code: str
    action: Action
    fallback: Action | None
    evs: Mapping[Action, float]
    margin: float | None
    """How far the action is ahead of the next best, over the hands that can take both."""


@dataclass(frozen=True, repr=False)
class Chart(Result):
    """A strategy chart: `chart["hard 16", "T"]` is a code such as "Rh".

    Two charts are equal when their codes and points are.
    """

    codes: Mapping[Place, str]
    context: Context | None = field(default=None, compare=False)
    evs: Mapping[Place, Mapping[Action, float]] = field(default_factory=FrozenMap, compare=False)
    margins: Mapping[Place, float] = field(default_factory=FrozenMap, compare=False)
    name: str = field(default="chart", compare=False)
    """What results call this strategy."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What the reader assumed where the chart's file or function did not say."""
    switch_points: Mapping[Place, int] = field(default_factory=FrozenMap)
    """Under SWITCH, what each kind of two-card hand is worth, in hundredths of a bet. The hands
    are switched if that raises the sum of their points. With no points, exact EVs decide."""
    made_for: Rules | None = field(default=None, compare=False)
    """The rules that the chart's file says it is for."""

    def __post_init__(self) -> None:
        _require_mapping(self.codes)
        places = list(product(self.rows, self.columns))
        for place in places:
            code = self.codes.get(place)
            if fault := _fault_in(place[0], code if isinstance(code, str) else ""):
                raise InputError(
                    f"{place[0]} against {place[1]} {fault.format(code, quoted(code))}"
                )
        object.__setattr__(self, "codes", FrozenMap((at, self.codes[at]) for at in places))
        _require_mapping(self.switch_points)
        if self.switch_points and self.columns != tuple(UP_CARDS):
            raise InputError("points for switching are by up-card, unlike EXPOSED and HOLE=")
        points = {
            (row, up): whole_number(
                self.switch_points.get((row, up)),
                f"the points of {row} against {up}",
                -MOST_POINTS,
                MOST_POINTS,
            )
            for row, up in product(SWITCH_ROWS if self.switch_points else (), UP_CARDS)
        }
        object.__setattr__(self, "switch_points", FrozenMap(points))

    def __setstate__(self, state: dict) -> None:
        # A chart that an earlier release pickled has no points.
        vars(self).update({"switch_points": FrozenMap()} | state)

    @property
    def rules_made_for(self) -> Rules | None:
        """The rules that the chart was calculated for or that its file names, if any."""
        return self.context.rules if self.context else self.made_for

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """Hard, soft and pair rows, then any for doubled hands and for free hands."""
        given = {place[0] for place in self.codes if isinstance(place, tuple)}
        return sum((rows for rows in (DOUBLED_ROWS, FREE_ROWS) if given & set(rows)), ROWS)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The up-cards, or what else the player knows of the dealer's cards."""
        return columns_among({str(place[-1]) for place in self.codes if isinstance(place, tuple)})

    @cached_property
    def counts_cards(self) -> bool:
        """Whether any cell changes with the number of cards in the hand."""
        return not ACTIONS_OF.keys() >= set(self.codes.values())

    @property
    def is_classic(self) -> bool:
        """Whether the chart has just the rows, columns and codes of a classic game's."""
        has_layout = (self.rows, self.columns) == (ROWS, tuple(UP_CARDS))
        return has_layout and not (self.counts_cards or self.switch_points)

    @staticmethod
    def read(path: hooks.FilePath) -> "Chart":
        """The chart in a file or folder of any usual layout. Its `notes` say what was implied.

        Files. A folder's files, or a workbook's visible sheets, make one chart, and a name such as
        soft_totals.csv gives the section. There may be 30 of them, each of 10,000 rows and 300
        columns, and a workbook may unpack to 10 MB. Commas, semicolons, tabs, bars or spaces
        separate cells, or what Excel's "sep=;" line names. A cell of over 120 characters is a note.
        Other tables, such as a bet ramp, are named in the notes if they lie above or below the
        chart, or beside it past an empty column. A line behind # gives no plays. Several charts
        in one file are refused.

        Layouts. A wide table may have the hand in two columns (card1, card2). A long one may also
        have type, soft, pair, pair_rank and fallback. JSON may also be {"16vT": "Rh"}, and a row
        may be a list of plays if up_cards, dealer or columns lists the up-cards in order.

        Labels:
            Up-cards: T or 10; A, 1 or 11; words; D2, DA, "vs 6"; J, Q and K, if they agree with T.
            Totals: "hard 16", H16, 16, "10,6", 5-8, 17+, "8 or less", S18, 18S, A7, A:7, A8-A10.
            Pairs: "pair 8", 88, "8,8", 8-8, "P8,8", 8s, TT, 1010, 16D, "2,2/3,3".

        A label may name its hand twice, as in "Soft 13 (A,2)", if the two agree. One that a
        spreadsheet has turned into a date is refused. Hard, Soft, Pair or Surrender starts a
        section, as a heading, in a header's corner or in a column. Under Pair, bare numbers are
        cards (11 is A,A), or totals if they run 4, 6, ... 20. Under Soft they are totals, or the
        card beside the ace if they run from 2 to 9 or 10; A,A there is soft 12 unless it splits.
        Missing low totals hit up to 17, and missing high totals stand from 12. A missing 5,5 or T,T
        plays its total, and rows for a blackjack or a bust are left out.

        Plays. Beside the usual codes there are words and forms such as St, Stay, SP, DS, D/H, H/D,
        Uh, Usp, Sr, H/R, P/H and "split if DAS else hit". "Always stand" or "Never split", alone in
        a row, fills it. A table of pairs may say Y, N and Y/N (only under DAS). A Surrender table,
        of Y or R among N or blanks, adds surrenders to the others. A legend overrides its codes'
        usual meaning, and may say "S = split", "Split (S)" or "D: double, else hit", or have two
        columns. A misspelt play is refused, and a meaning that names no play is left out.

        Variants. S4 and D3 count cards, while an index has a sign, as in 4+. "S 4" and H4 are
        refused, and so is a legend that gives the number another meaning. The marks in S5*, S5',
        S6" and P$ are dropped, since a chart cannot see a possible 6-7-8 or 7-7-7. FD and FP are a
        double and a split. A row belongs to another table if its label starts with doubled, free or
        switch, or if a heading, column, key, sheet or file is named like "After doubling", "Double
        down rescue", "Free hands" or "Switching points"; "Real money" or "Main" goes back. After a
        double, R is a rescue and what is left out stands. Rows left out at the ends of the free
        table are the main table's. Switching points must all be given, as whole numbers. A header
        of the dealer's totals has all the hard ones, all the soft ones or both, and such tables
        cannot be transposed or side by side. For a known hole card, each table stands under a
        heading such as "Hole card 2-5", or each column says "2-5 under T" or the like.
        """
        return hooks.read_chart(path)

    @staticmethod
    def from_function(
        play: Callable[[int, bool, bool, str], object], name: str | None = None
    ) -> "Chart":
        """The chart of `play(total, soft, pair, up)`, which returns a code, a word or an action.

        `up` is a rank such as "T". A pair of aces is a soft 12.
        """
        own_name = getattr(play, "__name__", "")
        return hooks.chart_from_function(
            play, name or (own_name.isidentifier() and own_name) or "function"
        )

    def save(self, path: hooks.FilePath) -> None:
        """Write .csv with one row a hand, .json with one record a cell, or Markdown (.md)."""
        hooks.save_chart(self, path)

    def __getitem__(self, place: tuple[str, str | int]) -> str:
        return self.codes[self._own_place(place)]

    def cell(self, row: str, up: str | int, cards: int | None = None) -> Cell:
        """One cell's code, action and fallback, and its EVs if the chart was computed.

        With a number of `cards` it is the play of a hand that long, and has no EVs.
        """
        place = self._own_place((row, up))
        code = self.codes[place]
        if cards is not None:
            code = plain_code(code, whole_number(cards, "the number of cards", 2, 21))
        action, fallback = (*ACTIONS_OF[plain_code(code)], None)[:2]
        assert action is not None
        if cards is not None:
            return Cell(code, action, fallback, {}, None)
        return Cell(code, action, fallback, self.evs.get(place, {}), self.margins.get(place))

    def action(
        self, cards: CardsLike, up: CardsLike, *, rules: Rules | str | None = None, **hand: Any
    ) -> Action:
        """The action for these cards: their cell's, or its fallback where that is not allowed.

        What is allowed goes by `rules`. By default they are those that the chart was made for, or
        else the usual ones with late surrender. `hand` is any of `doubled`, `split`, `free` and
        `hole`, as in `Game.hand`.
        """
        rules = self.rules_made_for or "LS" if rules is None else rules
        question = HandQuestion.ask(resolve(rules, None)[0], ANY_CARDS, cards, up, **hand)
        require_fit(self, question.rules)
        if column_of(question.known) not in self.columns:
            raise certain_blackjack()
        legal = hooks.legal_actions(question)
        if question.splits and Action.SPLIT in legal:
            return Action.SPLIT  # A split hand resplits whenever it may.
        history = {"doubled": question.doubled > 0, "free": question.free}
        wanted = self.preferences(question.cards, question.known, question.rules, **history)
        return next(action for action in wanted if action in legal)

    def preferences(
        self, cards: Cards, known: Known, rules: Rules, *, doubled: bool = False, free: bool = False
    ) -> tuple[Action, ...]:
        """The chart's actions for a hand, in order of preference. The first legal one is played.

        `free` says that a split gave the hand a free bet. Where the chart has no table for them, a
        doubled hand stands and a free hand plays the ordinary rows.
        """
        rows = rows_of(cards, rules)
        if doubled:
            rows = (doubled_row_of(cards, rules),)
        elif free and FREE_ROWS[0] in self.rows:
            rows = (f"free {rows[-1]}",)
        column = column_of(known)
        codes = [plain_code(self.codes.get((row, column), "S"), len(cards)) for row in rows]
        return preferred(codes, rules)

    def changed(self, codes: Mapping[Place, str]) -> "Chart":
        """A copy of this chart with other codes in some cells, and without EVs."""
        _require_mapping(codes)
        changes = {self._own_place(place): code for place, code in codes.items()}
        return Chart({**self.codes, **changes}, switch_points=self.switch_points)

    def _own_place(self, given: object) -> Place:
        row, column = place = place_of(given)
        if row not in self.rows:
            raise InputError(f"this chart has no table for {row.split()[0]} hands")
        if column not in self.columns:
            raise InputError(f"this chart's columns are {', '.join(self.columns)}, not {column}")
        return place

    @property
    def title(self) -> str:
        return "Basic strategy" if self.name == "basic" else f"Strategy: {self.name}"

    @cached_property
    def _cells(self) -> Mapping[Place, str | int]:
        """The codes, and then any points, whose rows have names such as "switch hard 16"."""
        points = {(f"{SWITCHING} {row}", up): n for (row, up), n in self.switch_points.items()}
        return FrozenMap({**self.codes, **points})

    def _shown_rows(self) -> list[Record]:
        rows: dict[str, Record] = {}
        for (row, up), cell in self._cells.items():
            rows.setdefault(row, {"hand": row})[up] = cell
        return list(rows.values())

    def _rows(self) -> list[Record]:
        cells = ((place, self.cell(*place)) for place in self.codes)
        # These columns spare a program from parsing codes such as "Ds4Dh5".
        sizes = range(2, MOST_CARDS_TOLD_APART + 1) if self.counts_cards else ()
        rows = [
            {"hand": row, "up": up, "code": cell.code, "action": str(cell.action)}
            | {"fallback": cell.fallback and str(cell.fallback)}
            | {f"ev_{action}": cell.evs.get(action) for action in CLASSIC_ACTIONS}
            | {"margin": cell.margin}
            | {f"ev_{action}": cell.evs.get(action) for action in self._new_actions}
            | ({"points": None} if self.switch_points else {})
            | {f"code_{cards}_cards": plain_code(cell.code, cards) for cards in sizes}
            for (row, up), cell in cells
        ]
        return rows + [
            dict.fromkeys(rows[0]) | {"hand": f"{SWITCHING} {row}", "up": up, "points": points}
            for (row, up), points in self.switch_points.items()
        ]

    @property
    def _new_actions(self) -> tuple[Action, ...]:
        """The actions beyond the classic game's that the chart's game has."""
        rules = self.context and self.context.rules
        return rules.further_actions if rules else ()

    def _instructions(self) -> list[str]:
        """How to use each table beyond the main one."""
        return [f"{HEADINGS[table]}: {how}" for table, how in instructions(self._cells).items()]

    def _remarks(self) -> list[str]:
        legend = legend_for(self.codes.values())
        plain = [f"{code} {words}" for code, words in legend.items() if code in ACTIONS_OF]
        numbered = [f"{code}: {words}" for code, words in legend.items() if code not in ACTIONS_OF]
        return ["; ".join(plain), *numbered, *self._instructions(), *self.notes]


@lru_cache(maxsize=4096)
def _fault_in(row: str, code: str) -> str:
    """What is wrong with a code in that row, if anything, with fields for it, plain and quoted."""
    known, plain = DOUBLED_CODES if row in DOUBLED_ROWS else CODES, plain_codes(code)
    if not plain or not known.keys() >= set(plain.values()):
        return f"needs one of {', '.join(known)}, not {{1}}"
    if len(plain) > 1 and row.startswith("pair"):
        return "says {0}, but a pair has just two cards"
    if not row.startswith("pair") and any(Action.SPLIT in known[each] for each in plain.values()):
        return "says {0}, but only a pair can split"
    return ""


def _require_mapping(codes: object) -> None:
    if not isinstance(codes, Mapping):
        raise InputError(
            f"expected codes such as {{('hard 16', 'T'): 'S'}}, not {quoted(codes)}; "
            "Chart.read takes a file"
        )


def require_fit(chart: Chart, rules: Rules) -> None:
    """Refuse a chart whose columns are not those of the game."""
    if chart.columns == (wanted := columns_in(rules)):
        return
    if rules.hole_groups or UNDER in chart.columns[0]:
        raise InputError(
            f"the game's columns, such as {quoted(wanted[-1])}, are not this chart's, such as "
            f"{quoted(chart.columns[-1])}: they need the same HOLE= groups"
        )
    raise InputError(
        "under EXPOSED a chart needs a column for each total of the dealer's two cards, but "
        "this one has up-cards"
        if rules.exposed
        else "this chart's columns are the dealer's exposed totals, so it needs EXPOSED"
    )


def require_up_cards(chart: Chart) -> None:
    """Refuse to lay indices over a chart that is not by up-card, or that is for two hands."""
    extras = {
        "columns for the dealer's exposed totals": chart.columns == EXPOSED_COLUMNS,
        "columns for a known hole card (HOLE=)": UNDER in chart.columns[0],
        "points for switching": chart.switch_points,
    }
    if found := [words for words, has in extras.items() if has]:
        raise InputError(
            f"indices need a chart for one hand by up-card, but {quoted(chart.name)} has {found[0]}"
        )
