"""Strategy charts, which give a play for each hand total and up-card.

A row is a kind of hand, such as "hard 16" or "pair 8". A place is a row and an up-card, and names
one cell. A code, such as "Dh", is the cell's action and then its fallback, which is played where
the action is not legal.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bjmath.model import hooks
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.cards import ACE, UP_CARDS, Cards, hand_total, parse_card, rank_of
from bjmath.model.errors import InputError, quoted
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules

ROWS = (
    *(f"hard {total}" for total in range(4, 22)),
    *(f"soft {total}" for total in range(12, 22)),
    *(f"pair {rank}" for rank in UP_CARDS),
)
PLACES = tuple((row, up) for row in ROWS for up in UP_CARDS)

# Each code's action, then its fallback.
CODES: dict[str, tuple[Action, ...]] = {
    "H": (Action.HIT,),
    "S": (Action.STAND,),
    "P": (Action.SPLIT,),
    "Dh": (Action.DOUBLE, Action.HIT),
    "Ds": (Action.DOUBLE, Action.STAND),
    "Rh": (Action.SURRENDER, Action.HIT),
    "Rs": (Action.SURRENDER, Action.STAND),
    "Rp": (Action.SURRENDER, Action.SPLIT),
    "Ph": (Action.SPLIT, Action.HIT),
    "Pd": (Action.SPLIT, Action.DOUBLE),
    "Ps": (Action.SPLIT, Action.STAND),
}
SPLIT_ONLY_UNDER_DAS = ("Ph", "Pd", "Ps")
LEGEND = {
    "H": "hit",
    "S": "stand",
    "P": "split",
    "Dh": "double, else hit",
    "Ds": "double, else stand",
    "Rh": "surrender, else hit",
    "Rs": "surrender, else stand",
    "Rp": "surrender, else split",
    "Ph": "split under DAS, else hit",
    "Pd": "split under DAS, else double",
    "Ps": "split under DAS, else stand",
}

Place = tuple[str, str]


class Cell(NamedTuple):
    """One cell of a chart. Only a computed chart has EVs, and only for hands that can occur."""

    code: str
    action: Action
    fallback: Action | None
    evs: Mapping[Action, float]
    margin: float | None
    """How far the action is ahead of the next best, over the hands that can take both."""


@dataclass(frozen=True, repr=False)
class Chart(Result):
    """A strategy chart: `chart["hard 16", "T"]` is a code such as "Rh".

    Two charts are equal when their codes are.
    """

    codes: Mapping[Place, str]
    context: Context | None = field(default=None, compare=False)
    evs: Mapping[Place, Mapping[Action, float]] = field(default_factory=FrozenMap, compare=False)
    margins: Mapping[Place, float] = field(default_factory=FrozenMap, compare=False)
    name: str = field(default="chart", compare=False)
    """What results call this strategy."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What the reader assumed where the chart's file or function did not say."""

    def __post_init__(self) -> None:
        _require_mapping(self.codes)
        for row, up in PLACES:
            code = self.codes.get((row, up))
            if not isinstance(code, str) or code not in CODES:
                known = ", ".join(CODES)
                raise InputError(f"{row} against {up} needs one of {known}, not {quoted(code)}")
            if Action.SPLIT in CODES[code] and not row.startswith("pair"):
                raise InputError(f"{row} against {up} says {code}, but only a pair can split")
        object.__setattr__(self, "codes", FrozenMap((at, self.codes[at]) for at in PLACES))

    @staticmethod
    def read(path: hooks.FilePath) -> "Chart":
        """The chart in a file or folder of any usual layout. Its `notes` say what was implied."""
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
        """Write a .csv file with one row a hand, or a .json file with one record a cell."""
        hooks.save_chart(self, path)

    def __getitem__(self, place: tuple[str, str | int]) -> str:
        return self.codes[place_of(place)]

    def cell(self, row: str, up: str | int) -> Cell:
        """One cell's code, action and fallback, and its EVs if the chart was computed."""
        place = place_of((row, up))
        code = self.codes[place]
        action, fallback = (*CODES[code], None)[:2]
        assert action is not None
        return Cell(code, action, fallback, self.evs.get(place, {}), self.margins.get(place))

    def changed(self, codes: Mapping[Place, str]) -> "Chart":
        """A copy of this chart with other codes in some cells, and without EVs."""
        _require_mapping(codes)
        return Chart({**self.codes, **{place_of(place): code for place, code in codes.items()}})

    @property
    def title(self) -> str:
        return "Basic strategy" if self.name == "basic" else f"Strategy: {self.name}"

    def _shown_rows(self) -> list[Record]:
        return [{"hand": row} | {up: self.codes[row, up] for up in UP_CARDS} for row in ROWS]

    def _rows(self) -> list[Record]:
        cells = ((place, self.cell(*place)) for place in PLACES)
        return [
            {"hand": row, "up": up, "code": cell.code, "action": str(cell.action)}
            | {"fallback": cell.fallback and str(cell.fallback)}
            | {f"ev_{action}": cell.evs.get(action) for action in ACTIONS}
            | {"margin": cell.margin}
            for (row, up), cell in cells
        ]

    def _remarks(self) -> list[str]:
        used = set(self.codes.values())
        legend = "; ".join(f"{code} {words}" for code, words in LEGEND.items() if code in used)
        return [legend, *self.notes]


def _require_mapping(codes: object) -> None:
    if not isinstance(codes, Mapping):
        raise InputError(
            f"expected codes such as {{('hard 16', 'T'): 'S'}}, not {quoted(codes)}; "
            "Chart.read takes a file"
        )


def preferences(chart: Chart, cards: Cards, up: int, rules: Rules) -> tuple[Action, ...]:
    """The chart's actions for a hand, in order of preference. The first legal one is played."""
    return preferred([chart.codes[row, rank_of(up)] for row in rows_of(cards, rules)], rules)


def rows_of(cards: Cards, rules: Rules) -> tuple[str, ...]:
    """The rows that apply to a hand of at most 21: a pair's own row first, then its total's."""
    total, soft = hand_total(cards, rules.aces)
    own = f"soft {total}" if soft else f"hard {max(total, 4)}"
    is_pair = len(cards) == 2 and cards[0] == cards[1]
    return (f"pair {rank_of(cards[0])}", own) if is_pair else (own,)


def preferred(codes: list[str], rules: Rules) -> tuple[Action, ...]:
    """The actions of `codes` in order, with stand and hit as the last resorts."""
    wanted: list[Action] = []
    for code in codes:
        skips_split = code in SPLIT_ONLY_UNDER_DAS and not rules.double_after_split
        wanted += CODES[code][skips_split:]
        if wanted[-1] in (Action.STAND, Action.HIT) and Action.SPLIT not in wanted:
            break
        if code in SPLIT_ONLY_UNDER_DAS and not skips_split:
            wanted.pop()  # A pair that cannot be split again plays its total's row.
    return tuple(dict.fromkeys([*wanted, Action.STAND, Action.HIT]))


def describe_row(row: str) -> tuple[int, bool, bool]:
    """A row's total, whether it is soft, and whether it is a pair."""
    kind, name = row.split()
    if kind != "pair":
        return int(name), kind == "soft", False
    card = parse_card(name)
    return (12, True, True) if card == ACE else (2 * card, False, True)


def chart_by_row(code_of: Callable[[int, bool], str], name: str) -> Chart:
    """A chart that looks only at the total and whether it is soft."""
    return Chart({(row, up): code_of(*describe_row(row)[:2]) for row, up in PLACES}, name=name)


def mimic_chart(rules: Rules) -> Chart:
    """The strategy of drawing as the dealer does."""
    if rules.dealer_chases_player:
        raise InputError(f"a {rules.dealer} dealer has no fixed way to draw that can be mimicked")
    soft_stop = 18 if rules.dealer == "H17" else 17
    return chart_by_row(lambda n, soft: "H" if n < (soft_stop if soft else 17) else "S", "mimic")


def place_of(place: object) -> Place:
    """The standard spelling of a (row, up-card) pair, such as `("hard 16", "T")`."""
    if not isinstance(place, tuple) or len(place) != 2:
        raise InputError("a cell is a row and an up-card, as in chart['hard 16', 'T']")
    label = place[0] if isinstance(place[0], str) else ""
    kind, _, name = label.strip().lower().partition(" ")
    row = f"pair {rank_of(parse_card(name))}" if kind == "pair" else f"{kind} {name}"
    if row not in ROWS:
        raise InputError(
            f"no row {quoted(place[0])}: rows are hard 4 to 21, soft 12 to 21 and pair 2 to A"
        )
    return row, rank_of(parse_card(place[1]))
