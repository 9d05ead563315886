"""Hints to LLVM that keep the simulator's rounds fast. None of them changes a result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def either(_: Any, condition: Any, chosen: Any, other: Any) -> Any:
    """`chosen if condition else other`, of `chosen`'s type, without a branch to mispredict."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = builder.select(*arguments)
        # Without this, LLVM may turn the choice back into a branch.
        value.set_metadata("unpredictable", builder.module.add_metadata([]))
        return value

    return chosen(types.boolean, chosen, chosen), build


@intrinsic
def opaque(_: Any, number: Any) -> Any:
    """The same integer, which LLVM can neither reason about nor work out early."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        identity = ir.FunctionType(arguments[0].type, [arguments[0].type])
        return builder.asm(identity, "", "=r,0", arguments, side_effect=True)

    return number(number), build


@intrinsic
def stack_array(_: Any, record: Any) -> Any:
    """An array of one zeroed record like this one, which lasts until the calling function returns.

    LLVM knows its length and sees every use of it, so it keeps the record's fields in registers.
    """
    array_type = types.Array(record, 1, "C")

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.ArrayType(ir.IntType(64), (record.size + 7) // 8)
        memory = cgutils.alloca_once(builder, words, zfill=True)
        array = context.make_array(array_type)(context, builder)
        one, size = (context.get_constant(types.intp, number) for number in (1, record.size))
        data = builder.bitcast(memory, array.data.type)
        context.populate_array(
            array, data=data, shape=[one], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    return array_type(record), build


@intrinsic
def never_inline(_: Any) -> Any:
    """Never inline the calling function, so that its loop has the registers to itself."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.function.attributes.add("noinline")

    return types.void(), build
