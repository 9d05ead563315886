"""A result as the page takes it: its records, its words and its CSV."""

import json
from typing import Any

from bjmath.files.export import to_csv, to_json
from bjmath.model.chart import Chart
from bjmath.model.result import Result
from bjmath.report.tables import wide_chart


def csv_of(*results: Result) -> str:
    """The command line's CSV, in which a chart has a row for each hand."""
    shaped = (wide_chart(each) if isinstance(each, Chart) else each for each in results)
    return to_csv([record for each in shaped for record in each.to_records()])


def table_of(result: Result) -> dict[str, Any]:
    """The result's JSON, with the remarks that are printed under it, and its CSV to download."""
    (described,) = json.loads(to_json([result]))["results"]
    return described | {"remarks": result._remarks(), "csv": csv_of(result)}
