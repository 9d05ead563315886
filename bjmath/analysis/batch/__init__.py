"""Computing the EVs of many shoes, or of a hand in each.

From Python, that is `ev_many`, `hand_table` and `hand_many`. The `batch` command finds a file's
columns (files/batch/), reads it in `chunks`, computes each chunk's rows (`figures`), turns them
into text (`formats`) and writes that so that a run can be resumed (`resuming`).
"""

from bjmath.analysis.batch.drawing import random_shoes
from bjmath.analysis.batch.hands import hand_many
from bjmath.analysis.batch.many import ev_many
from bjmath.analysis.batch.table import hand_table

__all__ = ["ev_many", "hand_many", "hand_table", "random_shoes"]
