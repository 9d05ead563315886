"""A numba type for 16 doubles, called lanes, that are loaded, added and multiplied as one.

LLVM lowers it to whatever vector registers the CPU has. A comparison gives an integer with one bit
for each lane, which `select` takes. The functions here can be called only from compiled code.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from bjmath.runtime.jit import helper

LANES = 16
_CACHE_LINE = 8  # doubles
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


@helper
def empty_lanes(rows: int) -> np.ndarray:
    """An array [rows, LANES] that starts on a cache line: rows that straddle lines load slowly."""
    room = np.empty(rows * LANES + _CACHE_LINE)
    first = -np.intp(room.ctypes.data // room.itemsize) % _CACHE_LINE
    return room[first : first + rows * LANES].reshape(rows, LANES)


def row_access(width: int, stride: int | None = None) -> tuple[Any, Any]:
    """`load(rows, row)` and `store(rows, row, value)` for contiguous arrays of `width` columns.

    The array holds doubles or signed integers. A load leaves zeros in the lanes past `width`.
    Rows begin `stride` cells apart, or else `width`.
    """

    def pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = context.make_array(signature.args[0])(context, builder, arguments[0])
        row = context.cast(builder, arguments[1], signature.args[1], types.intp)
        cell = builder.mul(row, row.type(stride or width))
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, cell, rows.nitems, 0)
        first = builder.gep(rows.data, [cell])
        return builder.bitcast(first, row_type(context, signature).as_pointer())

    def row_type(context: Any, signature: Any) -> Any:
        return ir.VectorType(context.get_data_type(signature.args[0].dtype), width)

    def resized(builder: Any, vector: Any, lanes: int) -> Any:
        places = [min(lane, vector.type.count) for lane in range(lanes)]
        return _shuffled(builder, vector, vector.type(None), places)

    @intrinsic
    def load(_: Any, rows: Any, row: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            value = builder.load(pointer(context, builder, signature, arguments), align=1)
            value = resized(builder, value, LANES)
            return value if rows.dtype == types.float64 else builder.sitofp(value, _VECTOR)

        return (_lanes(rows, row), build) if rows.layout == "C" else None

    @intrinsic
    def store(_: Any, rows: Any, row: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            cells = resized(builder, arguments[2], width)
            if rows.dtype != types.float64:
                cells = builder.fptosi(cells, row_type(context, signature))
            builder.store(cells, pointer(context, builder, signature, arguments), align=1)

        return (types.void(rows, row, value), build) if rows.layout == "C" else None

    return load, store


load, store = row_access(LANES)
load_at, _ = row_access(LANES, stride=1)
"""`load_at(rows, LANES * row)` saves an inner loop that multiplication."""


def column_access(height: int) -> Any:
    """`load(rows, first_row, lane)`, which puts one lane of `height` rows into the first lanes."""

    @intrinsic
    def load(_: Any, rows: Any, first_row: Any, lane: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
            _, row, lane = arguments
            column = _VECTOR([0.0] * LANES)
            first = builder.gep(data, [builder.add(builder.mul(row, row.type(LANES)), lane)])
            for place in range(height):
                cell = builder.load(builder.gep(first, [row.type(place * LANES)]))
                column = builder.insert_element(column, cell, ir.IntType(32)(place))
            return column

        return _lanes(rows, types.intp, types.intp), build

    return load


@intrinsic
def gather(_: Any, values: Any, places: Any, shift: Any) -> Any:
    """values[places[lane] + shift] in each lane. `places` holds unsigned integers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, at = (
            context.make_array(signature.args[each])(context, builder, arguments[each]).data
            for each in (0, 1)
        )
        shifted, gathered = builder.gep(data, [arguments[2]]), _VECTOR(None)
        for lane in map(ir.IntType(32), range(LANES)):
            cell = builder.gep(shifted, [builder.load(builder.gep(at, [lane]))])
            gathered = builder.insert_element(gathered, builder.load(cell), lane)
        return gathered

    return _lanes(values, places, types.intp), build


@intrinsic
def gather_four(_: Any, values: Any, places: Any, shift: Any, rows: Any) -> Any:
    """Fill the first four `rows` as `gather` would at shift, shift + 1 and so on, but faster."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data, at, out = (
            context.make_array(signature.args[each])(context, builder, arguments[each]).data
            for each in (0, 1, 3)
        )

        def cells(start: Any, offset: Any, count: int) -> Any:
            vector = ir.VectorType(ir.DoubleType(), count)
            return builder.bitcast(builder.gep(start, [offset]), vector.as_pointer())

        index, shifted = ir.IntType(32), builder.gep(data, [arguments[2]])
        for lane in range(0, LANES, 4):
            starts = [builder.load(builder.gep(at, [index(lane + n)])) for n in range(4)]
            for row in (0, 2):
                source = builder.gep(shifted, [index(row)])
                a, b, c, d = (builder.load(cells(source, n, 2), align=8) for n in starts)
                even, odd = _shuffled(builder, a, c, range(4)), _shuffled(builder, b, d, range(4))
                for n in range(2):
                    column = _shuffled(builder, even, odd, [n, 4 + n, 2 + n, 6 + n])
                    builder.store(column, cells(out, index((row + n) * LANES + lane), 4), align=8)

    return types.void(values, places, types.intp, rows), build


def _shuffled(builder: Any, first: Any, second: Any, places: Sequence[int]) -> Any:
    """The cells at `places` in the two vectors, laid end to end."""
    mask = ir.VectorType(ir.IntType(32), len(places))(list(places))
    return builder.shuffle_vector(first, second, mask)


@intrinsic
def sum_of_lanes(_: Any, value: Any) -> Any:
    """All the lanes added up."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        while (half := sums.type.count // 2) > 0:
            halves = (_shuffled(builder, sums, sums, range(n, n + half)) for n in (0, half))
            sums = builder.fadd(*halves)
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float64(value), build


@intrinsic
def broadcast(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float64), build


@intrinsic
def select(_: Any, bits: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes whose bits are set, and `other` in the rest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.trunc(arguments[0], ir.IntType(LANES))
        mask = builder.bitcast(mask, ir.VectorType(ir.IntType(1), LANES))
        return builder.select(mask, arguments[1], arguments[2])

    return _lanes(types.int64, chosen, other), build


@intrinsic
def if_greater(_: Any, left: Any, right: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes where left > right, and `other` in the rest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return _lanes(left, right, chosen, other), build


def _comparison(symbol: str) -> Any:
    """A function that compares two values lane by lane. A lane that holds NaN gives no bit."""

    @intrinsic
    def compare(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            holds = builder.fcmp_ordered(symbol, *arguments)
            return builder.zext(builder.bitcast(holds, ir.IntType(LANES)), ir.IntType(64))

        return types.int64(left, right), build

    return compare


greater, equal = _comparison(">"), _comparison("==")


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @type_callable(operation)
    def result_type(_: Any) -> Any:
        return lambda left, right: _lanes if left == right == _lanes else None

    @lower_builtin(operation, _lanes, _lanes)
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # "contract" lets a product and a sum fuse into one instruction.
        return getattr(builder, instruction)(*arguments, flags=["contract"])


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
