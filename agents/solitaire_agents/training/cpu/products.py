"""Products of small float32 matrices, a tile of the result at a time, summed in registers."""

from collections.abc import Callable
from typing import Any, Final

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from solitaire_gym import Array
from solitaire_gym.kernels import entry, routine

COLUMNS: Final = 64
"""The columns of a product must be a multiple of this."""
_TILE_ROWS = 6
_INDEX = ir.IntType(64)


def _splat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _tile(
    _: Any, out: Any, start: Any, a: Any, b: Any, steps: Any, factors: Any, row: Any, column: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # The sums take 24 of the 32 registers of AVX-512 and NEON, and 12 of the 16 of AVX2.
        lanes = COLUMNS if "+avx512f" in context.codegen().magic_tuple()[2] else 16
        vector = ir.VectorType(ir.FloatType(), lanes)
        out, start, a, b = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], args, strict=False)
        )
        row_step, term_step = cgutils.unpack_tuple(builder, args[4])

        def length(matrix: Any, axis: int) -> Any:
            return builder.extract_value(matrix.shape, axis)

        def clamped(matrix: Any, row: Any) -> Any:
            last = builder.sub(length(matrix, 0), _INDEX(1))
            return builder.select(builder.icmp_signed("<", row, last), row, last)

        def address(matrix: Any, row: Any) -> Any:
            offset = builder.add(builder.mul(row, length(matrix, 1)), args[7])
            return builder.bitcast(builder.gep(matrix.data, [offset]), vector.as_pointer())

        def plus_product(total: Any, x: Any, y: Any) -> Any:
            return builder.fadd(total, builder.fmul(x, y, flags=["contract"]), flags=["contract"])

        # A tile that overhangs the matrix computes the last row again.
        rows = [clamped(out, builder.add(args[6], _INDEX(i))) for i in range(_TILE_ROWS)]
        firsts = [builder.gep(a.data, [builder.mul(row, row_step)]) for row in rows]
        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]
        with cgutils.for_range(builder, length(b, 0)) as term:
            right = builder.load(address(b, term.index), align=4)
            offset = builder.mul(term.index, term_step)
            for first, total in zip(firsts, sums, strict=True):
                left = _splat(builder, builder.load(builder.gep(first, [offset])), vector)
                builder.store(plus_product(builder.load(total), left, right), total)

        beta, alpha, floor = (
            _splat(builder, builder.fptrunc(factor, ir.FloatType()), vector)
            for factor in cgutils.unpack_tuple(builder, args[5])
        )
        results = []
        for row, total in zip(rows, sums, strict=True):
            before = builder.fmul(beta, builder.load(address(start, clamped(start, row)), align=4))
            result = plus_product(before, alpha, builder.load(total))
            results.append(builder.select(builder.fcmp_ordered("<", result, floor), floor, result))
        for row, result in zip(rows, results, strict=True):  # Last, since `start` may be `out`.
            builder.store(result, address(out, row), align=4)
        return _INDEX(lanes)

    return types.int64(out, start, a, b, steps, factors, types.int64, types.int64), generate


def _dot(_: Any, a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, args, strict=True)
        )
        total = cgutils.alloca_once_value(builder, ir.FloatType()(0))
        with cgutils.for_range(builder, a.nitems) as term:
            x, y = (builder.load(builder.gep(each.data, [term.index])) for each in (a, b))
            product = builder.fmul(x, y, flags=["contract"])
            any_order = ["reassoc", "nsz", "contract"]
            builder.store(builder.fadd(builder.load(total), product, flags=any_order), total)
        return builder.load(total)

    return types.float32(a, b), generate


_write_tile: Callable[..., int] = intrinsic(_tile)
dot: Callable[[Array, Array], float] = intrinsic(_dot)
"""Of two contiguous vectors, summed in whichever order is fastest."""


@routine
def multiply(
    out: Array, start: Array, a: Array, b: Array, transposed: bool, factors: tuple[float, ...]
) -> None:
    """`out = max(beta * start + alpha * a @ b, floor)`, given `factors` of (beta, alpha, floor).

    All are contiguous, and `start` may be a single row. With `transposed`, `a.T` stands for `a`.
    """
    steps = (1, a.shape[1]) if transposed else (a.shape[1], 1)
    column = 0
    while column < out.shape[1]:
        lanes = COLUMNS
        for row in range(0, len(out), _TILE_ROWS):
            lanes = _write_tile(out, start, a, b, steps, factors, row, column)
        column += lanes


@entry
def _add_product(
    out: Array, start: Array, a: Array, b: Array, transposed: bool, beta: float, alpha: float
) -> None:
    multiply(out, start, a, b, transposed, (beta, alpha, -np.inf))


def aligned(*shape: int) -> Array:
    """Uninitialised floats that start a cache line, so that no vector straddles two."""
    memory = np.empty(shape[0] * shape[1] + 15, np.float32)
    skipped = -memory.__array_interface__["data"][0] // 4 % 16
    return memory[skipped : skipped + shape[0] * shape[1]].reshape(shape)


def addmm(start: Array, a: Array, b: Array, beta: float = 1.0, alpha: float = 1.0) -> Array:
    """As `torch.addmm`. `a` may be the transpose of a contiguous matrix."""
    rows, columns = len(a), b.shape[1]
    if columns % COLUMNS or a.shape[1] != len(b) or start.shape[1] != columns or not len(start):
        raise ValueError(f"Cannot add {start.shape} to the product of {a.shape} and {b.shape}.")
    out, transposed = aligned(rows, columns), a.flags.f_contiguous
    start, a, b = (np.ascontiguousarray(each) for each in (start, a.T if transposed else a, b))
    _add_product(out, start, a, b, transposed, beta, alpha)
    return out
