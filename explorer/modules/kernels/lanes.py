"""Lanes: 64 numbers that are worked on at once, as one of LLVM's vectors. With the JIT off they are an array.

They add, subtract, multiply and divide, with each other or with a number, in their own precision. LLVM does
not reliably find such code in a loop, and the searches of a tree are several times slower without it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_jitable, register_model, type_callable

from explorer.modules.kernels.internals import cgutils

WIDTH = 64
Lanes = Any


def load(array: np.ndarray, i: int, j: int) -> Lanes:
    return array[i, j].copy()


def store(array: np.ndarray, i: int, j: int, values: Lanes) -> None:
    array[i, j] = values


def single(values: Lanes) -> Lanes:
    return values.astype(np.float32)


def at_most(first: Lanes, second: Lanes) -> np.uint64:
    """A word with a bit for each lane."""
    return np.packbits(first <= second, bitorder="little").view("<u8")[0]


def least(values: Lanes, word: np.uint64) -> int:
    """The first lane that has the least value, of those in the word. There is one, and none is negative."""
    return min((values[i], i) for i in range(WIDTH) if int(word) >> i & 1)[1]


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _Vector(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), WIDTH))


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _Lanes)), None)


def _spread(builder: Any, value: Any) -> Any:
    vector, zero = ir.VectorType(value.type, WIDTH)(ir.Undefined), ir.IntType(32)(0)
    return builder.shuffle_vector(
        builder.insert_element(vector, value, zero), vector, ir.VectorType(zero.type, WIDTH)(None)
    )


def _intrinsic(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _of_one(function: Callable[..., Any], name: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _intrinsic(
            builder, f"{name}.v{WIDTH}f{signature.args[0].dtype.bitwidth}", values[0].type, *values
        )

    type_callable(function)(lambda context: lambda values: _lanes_among(values))
    lower_builtin(function, _Lanes)(emit)


def _of_two(function: Callable[..., Any], instruction: Callable[..., Any], result: Any = None) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        dtype = _lanes_among(*signature.args).dtype
        vectors = (
            value if isinstance(kind, _Lanes) else _spread(builder, context.cast(builder, value, kind, dtype))
            for kind, value in zip(signature.args, values, strict=True)
        )
        return instruction(builder, *vectors)

    type_callable(function)(lambda context: lambda a, b: (lanes := _lanes_among(a, b)) and (result or lanes))
    for kinds in (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes):
        lower_builtin(function, *kinds)(emit)


def _word(builder: Any, flags: Any) -> Any:
    """Lane i is bit i, on the little-endian machines that numba runs on."""
    word = builder.bitcast(flags, ir.IntType(WIDTH))
    # Empty assembly hides where the word came from. LLVM would go back to the 64 flags to join two words, and
    # move them one by one on a processor with no mask registers.
    return builder.asm(ir.FunctionType(word.type, [word.type]), "", "=r,0", [word], False)


_of_one(abs, "fabs")
_of_one(np.sqrt, "sqrt")
_of_two(operator.add, ir.IRBuilder.fadd)
_of_two(operator.sub, ir.IRBuilder.fsub)
_of_two(operator.mul, ir.IRBuilder.fmul)
_of_two(operator.truediv, ir.IRBuilder.fdiv)
_of_two(np.maximum, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_of_two(at_most, lambda builder, a, b: _word(builder, builder.fcmp_ordered("<=", a, b)), types.uint64)
type_callable(load)(lambda context: lambda array, i, j: _Lanes(array.dtype))
type_callable(store)(lambda context: lambda array, i, j, values: types.none)
type_callable(single)(lambda context: lambda values: _Lanes(types.float32))
type_callable(least)(lambda context: lambda values, word: types.int64)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    index = [context.cast(builder, values[i], signature.args[i], types.intp) for i in (1, 2)]
    array, zero = context.make_array(kind)(context, builder, values[0]), context.get_constant(types.intp, 0)
    first = cgutils.get_item_pointer(
        context, builder, kind, array, [*index, zero], boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(first, context.get_value_type(_Lanes(kind.dtype)).as_pointer())


@lower_builtin(load, types.Array, types.Integer, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=4)


@lower_builtin(store, types.Array, types.Integer, types.Integer, _Lanes)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[3], _address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@lower_builtin(single, _Lanes)
def _single(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.fptrunc(values[0], ir.VectorType(ir.FloatType(), WIDTH))


@lower_builtin(least, _Lanes, types.Integer)
def _least(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Floats that are not negative sort as their bits do."""
    size, word = signature.args[0].dtype.bitwidth, values[1]
    whole, flags = ir.IntType(size), builder.bitcast(word, ir.VectorType(ir.IntType(1), WIDTH))
    keys = builder.select(
        flags, builder.bitcast(values[0], ir.VectorType(whole, WIDTH)), _spread(builder, whole(-1))
    )
    lowest = _intrinsic(builder, f"vector.reduce.umin.v{WIDTH}i{size}", whole, keys)
    return builder.cttz(
        _word(builder, builder.icmp_unsigned("==", keys, _spread(builder, lowest))), ir.IntType(1)(1)
    )


@register_jitable
def zeros(groups: int, rows: int, dtype: Any) -> np.ndarray:
    """An array of lanes, each of which starts a line of the processor's cache."""
    size = groups * rows * WIDTH
    memory = np.zeros(size + WIDTH, dtype)
    start = (64 - np.int64(memory.ctypes.data) % 64) // memory.itemsize
    return memory[start : start + size].reshape(groups, rows, WIDTH)
