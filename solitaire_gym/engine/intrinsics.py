"""Machine operations that Numba has no name for. None of them checks a bound."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_BYTE_POINTER = ir.IntType(8).as_pointer()
_INT32 = ir.IntType(32)


def _address(context: Any, builder: Any, kind: Any, value: Any, offset: Any) -> Any:
    """A pointer `offset` bytes into a record or a contiguous array."""
    if isinstance(kind, types.Array):
        value = context.make_array(kind)(context, builder, value).data
    return builder.gep(builder.bitcast(value, _BYTE_POINTER), [offset])


def _lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), generate


def _count_bits(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


def _copy_bytes(_: Any, target: Any, at: Any, source: Any, start: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        into = _address(context, builder, target, args[0], args[1])
        out_of = _address(context, builder, source, args[2], args[3])
        cgutils.raw_memcpy(builder, into, out_of, args[4], 1)

    return types.void(target, types.int64, source, types.int64, types.int64), generate


def _fill_bytes(_: Any, target: Any, at: Any, size: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        into = _address(context, builder, target, args[0], args[1])
        cgutils.memset(builder, into, args[2], args[3])

    return types.void(target, types.int64, types.int64, types.uint8), generate


def _prefetch(_: Any, target: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [_BYTE_POINTER, _INT32, _INT32, _INT32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [_BYTE_POINTER], kind)
        address = _address(context, builder, target, args[0], args[1])
        builder.call(function, [address, _INT32(1), _INT32(3), _INT32(1)])

    return types.void(target, types.int64), generate


def _nonzero_bytes(_: Any, source: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        address = _address(context, builder, source, args[0], args[1])
        loaded = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        return builder.bitcast(builder.icmp_unsigned("!=", loaded, vector(None)), ir.IntType(64))

    return types.int64(source, types.int64), generate


def _spread_bits(_: Any, target: Any, at: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(ir.IntType(8), 64)
        spread = builder.zext(builder.bitcast(args[2], ir.VectorType(ir.IntType(1), 64)), vector)
        address = _address(context, builder, target, args[0], args[1])
        builder.store(spread, builder.bitcast(address, vector.as_pointer()), align=1)

    return types.void(target, types.int64, types.int64), generate


spread_bits: Callable[[Any, int, int], None] = intrinsic(_spread_bits)
"""(target, byte offset, bits): write 64 bytes, each 0 or 1."""
nonzero_bytes: Callable[[Any, int], int] = intrinsic(_nonzero_bytes)
"""A bit for each of the 64 bytes from an offset that is not 0."""
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
"""The number of the lowest set bit; 64 if there is none."""
count_bits: Callable[[int], int] = intrinsic(_count_bits)
"""The number of set bits."""
copy_bytes: Callable[[Any, int, Any, int, int], None] = intrinsic(_copy_bytes)
"""(target, byte offset, source, byte offset, size)"""
fill_bytes: Callable[[Any, int, int, int], None] = intrinsic(_fill_bytes)
"""(target, byte offset, size, byte)"""
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
"""(target, byte offset): start fetching a cache line."""


def scratch(dtype: np.dtype[Any]) -> Callable[[], Any]:
    """A function that gives an uninitialised record on its caller's stack."""
    record = numba.from_dtype(dtype)

    def allocate(_: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            with builder.goto_entry_block():
                words = builder.alloca(ir.ArrayType(ir.IntType(64), (dtype.itemsize + 7) // 8))
            return builder.bitcast(words, context.get_value_type(record))

        return record(), generate

    return intrinsic(allocate)
