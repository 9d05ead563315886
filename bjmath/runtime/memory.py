"""Keeping the memory of one analysis for the next."""

import numpy as np

_LARGE_BLOCK = 24 << 20  # bytes; glibc takes no note of a block over 32 MB


def keep_freed_memory() -> None:
    """Stop glibc from handing a few freed megabytes back to the system after every shoe.

    Getting them again costs hundreds of page faults a shoe. glibc keeps up to twice the largest
    block that it has seen freed, so this frees a large one, which is never touched.
    """
    np.empty(_LARGE_BLOCK, np.uint8)
