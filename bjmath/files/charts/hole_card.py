"""Recognising the tables of a chart for HOLE=, each under a heading such as "Hole card 2-5"."""

import re

from bjmath.files.charts.arranging import Line, up_columns
from bjmath.model.chart.layout import UNDER, hole_column

_HEADING = re.compile(r"(?i)(.*?)[\s:,]*\bhole card:? (\S+)")


def with_hole_groups(lines: list[Line]) -> list[Line]:
    """The lines with each such heading's group moved into the headers under it."""
    spelled_out, group = [], ""
    for line in lines:
        heading = _HEADING.fullmatch(" ".join(cell.text for cell in line if cell.text))
        if heading and hole_column(f"{heading[2]}{UNDER}2"):
            group = heading[2]
            spelled_out += [[line[0]._replace(text=heading[1])]] if heading[1].strip("# ") else []
            continue
        ups = up_columns(line) if group else {}
        spelled_out.append(
            [
                cell._replace(text=group + UNDER + ups[at]) if len(ups.get(at, "")) == 1 else cell
                for at, cell in enumerate(line)
            ]
        )
    return spelled_out
