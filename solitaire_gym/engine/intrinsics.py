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
_BYTES = ir.VectorType(ir.IntType(8), 64)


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


def _load(builder: Any, address: Any, vector: Any = _BYTES) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=1)


def _store(builder: Any, vector: Any, address: Any) -> None:
    builder.store(vector, builder.bitcast(address, vector.type.as_pointer()), align=1)


def _splat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(ir.Undefined), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, vector.count)(None))


def _where(builder: Any, comparison: str, left: Any, right: Any) -> Any:
    return builder.bitcast(builder.icmp_unsigned(comparison, left, right), ir.IntType(64))


def _nonzero_bytes(_: Any, source: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loaded = _load(builder, _address(context, builder, source, args[0], args[1]))
        return _where(builder, "!=", loaded, _BYTES(None))

    return types.int64(source, types.int64), generate


def _bytes_within(_: Any, source: Any, start: Any, least: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loaded = _load(builder, _address(context, builder, source, args[0], args[1]))
        least, count = (_splat(builder, byte, _BYTES) for byte in args[2:])
        return _where(builder, "<", builder.sub(loaded, least), count)

    return types.int64(source, types.int64, types.uint8, types.uint8), generate


def _differing_bytes(_: Any, first: Any, second: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = _load(builder, _address(context, builder, first, args[0], args[2]))
        right = _load(builder, _address(context, builder, second, args[1], args[2]))
        return _where(builder, "!=", left, right)

    return types.int64(first, second, types.int64), generate


def _reverse_bytes(_: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        loaded = _load(builder, _address(context, builder, source, args[2], args[3]))
        backwards = ir.VectorType(_INT32, 64)([_INT32(63 - i) for i in range(64)])
        into = _address(context, builder, target, args[0], args[1])
        _store(builder, builder.shuffle_vector(loaded, loaded, backwards), into)

    return types.void(target, types.int64, source, types.int64), generate


def _narrow(_: Any, target: Any, at: Any, values: Any, less: Any, plus: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        size, zero = values.shape[0], ir.IntType(64)(0)
        shorts = ir.VectorType(ir.IntType(16), size)
        result = _load(builder, _address(context, builder, values, args[2], zero), shorts)
        if less != types.none:
            other = _load(builder, _address(context, builder, less, args[3], zero), shorts)
            result = builder.sub(result, other)
        result = builder.add(result, _splat(builder, args[4], shorts))
        for comparison, limit in (("<", 0), (">", 127)):
            bound = shorts([shorts.element(limit)] * size)
            result = builder.select(builder.icmp_signed(comparison, result, bound), bound, result)
        into = _address(context, builder, target, args[0], args[1])
        _store(builder, builder.trunc(result, ir.VectorType(ir.IntType(8), size)), into)

    return types.void(target, types.int64, values, less, types.int16), generate


def _spread_bits(_: Any, target: Any, at: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        spread = builder.zext(builder.bitcast(args[2], ir.VectorType(ir.IntType(1), 64)), _BYTES)
        _store(builder, spread, _address(context, builder, target, args[0], args[1]))

    return types.void(target, types.int64, types.int64), generate


spread_bits: Callable[[Any, int, int], None] = intrinsic(_spread_bits)
"""(target, byte offset, bits): write 64 bytes, each 0 or 1."""
nonzero_bytes: Callable[[Any, int], int] = intrinsic(_nonzero_bytes)
"""A bit for each of the 64 bytes from an offset that is not 0."""
bytes_within: Callable[[Any, int, int, int], int] = intrinsic(_bytes_within)
"""(source, byte offset, least, count): a bit for each of 64 bytes that is in this range."""
differing_bytes: Callable[[Any, Any, int], int] = intrinsic(_differing_bytes)
"""A bit for each of the 64 bytes from an offset in which two records or arrays differ."""
reverse_bytes: Callable[[Any, int, Any, int], None] = intrinsic(_reverse_bytes)
"""(target, byte offset, source, byte offset): copy 64 bytes, last first."""
narrow: Callable[[Any, int, Any, Any, int], None] = intrinsic(_narrow)
"""(target, byte offset, values, less or None, plus): write `values - less + plus` as bytes, kept
within 0 to 127. `values` and `less` are fields of records, each an array of int16."""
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
            words.align = 64 if dtype.itemsize >= 64 else 8
            return builder.bitcast(words, context.get_value_type(record))

        return record(), generate

    return intrinsic(allocate)
