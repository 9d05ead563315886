"""Reading the play in a chart's cell.

A play is a chart's code, or something that still needs its row to become one: D and R without a
fallback, or the Y, N and Y/N of a table that says only whether to split or to surrender. A cell
may also hold plays that change with the number of cards, such as S4.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from bjmath.files.charts.entries import tidy
from bjmath.model import typed_words
from bjmath.model.chart.codes import ACTIONS_OF, plain_codes
from bjmath.model.chart.layout import describe_row

Legend = Mapping[str, str]

YES, NO, ONLY_UNDER_DAS = "Y", "N", "Y/N"

_SPELLINGS = {
    "H": "h hit hits draw",
    "S": "s st std stand stands stay stick",
    "D": "d dd db dbl double doubledown redouble fd",
    "P": "p sp spl split fp",
    "R": "r u sr su sur surr surrender",
    "F": "f forfeit rescue",
}
_LETTERS = {word: letter for letter, known in _SPELLINGS.items() for word in known.split()}
_ANSWERS = (
    dict.fromkeys(typed_words.YES, YES)
    | dict.fromkeys([*typed_words.NO, "dont split", "do not split", "no split", "never split"], NO)
    | dict.fromkeys(["y n", "yn", "yes no"], ONLY_UNDER_DAS)
)
_DAS = re.compile(r"\b(doubl(e|ing) (down )?after (a )?split(ting)?|das)\b")
_FILLER = re.compile(
    r"\b((if|when) (not )?(is )?(allowed|possible|permitted|offered|available)|if not"
    r"|down|else|otherwise|or|then|o w|always|free(?= (double|split)))\b"
)
# There is no space or sign beside the number, as there is in an index such as "S 4+".
_BY_CARDS = re.compile(r"[a-z]{1,2}([3-9][a-z]{1,2})*[3-9][a-z]{0,2}")
FOOTNOTE = re.compile(r"(?<=\w)[*$'\"\u2019\u201d\u2020\u2021\u2032\u2033]+$")
"""The marks with which published Spanish 21 charts make exceptions for a possible bonus."""


def read_cell(text: str, legend: Legend) -> str | None:
    """As `read_play`, where the cell may also change with the number of cards."""
    bare = FOOTNOTE.sub("", text) if len(text) < 20 else text
    if play := read_play(text, legend) or read_play(bare, legend):
        return play
    if not _BY_CARDS.fullmatch(tidy(bare)):
        return None
    parts = re.split(r"([3-9])", tidy(bare))
    parts[::2] = [part and (read_play(part, legend) or "?") for part in parts[::2]]
    code = "".join(parts)
    # H4 could only mean a change that it does not name, and it is also a way to write hard 4.
    is_code = plain_codes(completed(code, "hard 4")) and not re.fullmatch(r"H\d", code)
    return code if is_code else None


def read_play(text: str, legend: Legend) -> str | None:
    """The play that a cell names, or None. The file's legend overrides the usual meanings."""
    if not legend or tidy(text) in legend:
        return legend.get(tidy(text)) or _play(text)
    parts = [legend[part][0] if part in legend else part for part in tidy(text).split("/")]
    return _play("/".join(parts)) or _play(text)


def completed(play: str, row: str) -> str:
    """`play`, with the usual fallback for this row after any bare D or R."""
    total, soft, _ = describe_row(row)
    if len(parts := re.split(r"([3-9])", play)) > 1:
        return "".join(part if part.isdigit() else completed(part, row) for part in parts)
    if play == "D":
        return "Ds" if soft and total >= 18 else "Dh"
    if play == "R":
        return "Rp" if row == "pair 8" else "Rs" if total >= 17 else "Rh"
    return play


@lru_cache(maxsize=4096)
def _play(text: str) -> str | None:
    plain = " ".join(re.findall(r"[^\s/\\|,;:.()>-]+", tidy(text)))
    if plain in _ANSWERS:
        return _ANSWERS[plain]
    plain, under_das = _DAS.subn("", plain)
    if under_das:
        plain = re.sub(r"\b(only|if|under|with|is|allowed|offered)\b", "", plain)
    named = _FILLER.sub("", plain).split()
    if len(named) == 1 and named[0] not in _LETTERS:  # Dh, Usp, DoubleStand
        word = named[0]
        cuts = ([word[:cut], word[cut:].removeprefix("or")] for cut in range(len(word), 0, -1))
        named = next((cut for cut in cuts if all(part in _LETTERS for part in cut)), named)
    code = "".join(_LETTERS.get(word, "?") for word in named).capitalize()
    if code == "R?" and named[1] in typed_words.YES:  # In a table of pairs, yes is a split.
        return "Rp"
    if "/" in text and code in ("Hr", "Sr", "Pr", "Hd", "Sd"):  # The fallback is written first.
        return code[::-1].capitalize()
    if under_das:
        return ONLY_UNDER_DAS if code == "P" else code if code in ("Ph", "Pd", "Ps") else None
    return code if code in ACTIONS_OF or code in _SPELLINGS else None
