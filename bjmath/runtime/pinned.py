"""Constant arguments that reach a kernel as one pointer.

At every call numba finds the type of each array among the arguments, and unpacks it. For a kernel
that takes forty arrays and runs ten times a shoe, that would be a tenth of the work.
"""

from typing import Generic, TypeVar

from numba import types
from numba.experimental import structref

from bjmath.runtime.jit import kernel

_Value = TypeVar("_Value")


@structref.register
class _PinnedType(types.StructRef):
    pass


class Pinned(structref.StructRefProxy, Generic[_Value]):
    """What `pin` returns. Only compiled code can read its value."""

    value: _Value


structref.define_proxy(Pinned, _PinnedType, ["value"])


@kernel
def pin(value: _Value) -> Pinned[_Value]:
    """Unpack a tuple of arrays once, for many calls."""
    return Pinned(value)
