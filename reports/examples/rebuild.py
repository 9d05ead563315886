"""Rebuild the examples in this folder: `python reports/examples/rebuild.py`."""

from pathlib import Path

from bjmath import Game
from bjmath.files.writing import write_files
from bjmath.report.folder import report_files

RULES = "6D H17 DAS LS"
# The report's other files are left out to keep the repository small.
KEPT = (
    "index.html",
    "chart.png",
    "chart-margin.png",
    "dealer-bust.png",
    "dealer-totals.png",
    "chart.csv",
    "chart-long.csv",
    "dealer.csv",
    "exceptions.csv",
    "summary.csv",
)

if __name__ == "__main__":
    files = report_files(Game(RULES))
    write_files({Path(__file__).with_name(name): files[name] for name in KEPT})
