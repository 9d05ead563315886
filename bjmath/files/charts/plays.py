"""Reading the play in a chart's cell.

A play is a chart's code, or something that still needs its row to become one: D and R without a
fallback, or the Y, N and Y/N of a table that says only whether to split or to surrender.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from bjmath.files.charts.entries import tidy
from bjmath.model.chart_codes import CODES
from bjmath.model.chart_layout import describe_row

Legend = Mapping[str, str]

YES, NO, ONLY_UNDER_DAS = "Y", "N", "Y/N"

_SPELLINGS = {
    "H": "h hit hits draw",
    "S": "s st std stand stands stay stick",
    "D": "d dd db dbl double doubledown",
    "P": "p sp spl split",
    "R": "r u sr su sur surr surrender",
}
_LETTERS = {word: letter for letter, known in _SPELLINGS.items() for word in known.split()}
_ANSWERS = (
    dict.fromkeys(["y", "yes", "true"], YES)
    | dict.fromkeys(
        ["n", "no", "false", "dont split", "do not split", "no split", "never split"], NO
    )
    | dict.fromkeys(["y n", "yn", "yes no"], ONLY_UNDER_DAS)
)
_DAS = re.compile(r"\b(doubl(e|ing) (down )?after (a )?split(ting)?|das)\b")
_FILLER = re.compile(
    r"\b((if|when) (not )?(is )?(allowed|possible|permitted|offered|available)|if not"
    r"|down|else|otherwise|or|then|o w|always)\b"
)


def read_play(text: str, legend: Legend) -> str | None:
    """The play that a cell names, or None. The file's legend overrides the usual meanings."""
    if not legend or tidy(text) in legend:
        return legend.get(tidy(text)) or _play(text)
    parts = [legend[part][0] if part in legend else part for part in tidy(text).split("/")]
    return _play("/".join(parts)) or _play(text)


def completed(play: str, row: str) -> str:
    """`play`, with the usual fallback for this row if it is a bare D or R."""
    total, soft, _ = describe_row(row)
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
    if code == "R?" and named[1] in ("y", "yes"):  # In a table of pairs, yes is a split.
        return "Rp"
    if "/" in text and code in ("Hr", "Sr", "Pr", "Hd", "Sd"):  # The fallback is written first.
        return code[::-1].capitalize()
    if under_das:
        return ONLY_UNDER_DAS if code == "P" else code if code in ("Ph", "Pd", "Ps") else None
    return code if code in CODES or code in _SPELLINGS else None
