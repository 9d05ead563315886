"""Arrays that leave the engine cannot be written to."""

import numpy as np


def read_only(array: np.ndarray) -> np.ndarray:
    """A view of `array` that refuses changes."""
    view = array.view()
    view.flags.writeable = False
    return view
