"""The innermost loops of products, as LLVM code whose sums stay in registers."""

from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from solitaire_gym import Array

COLUMNS: Final = 64
"""The columns of a product must be a multiple of this."""
TILE_ROWS: Final = 6
RUN: Final = 32
_INDEX, _WORD, _FLOAT = ir.IntType(64), ir.IntType(32), ir.FloatType()
_HALF = _WORD(0x8000)  # of bfloat16's last place
_SIXTEEN = ir.VectorType(_FLOAT, 16)


class _BFloat(ir.Type):  # type: ignore[misc]
    def _to_string(self) -> str:
        return "bfloat"


_PAIRS = ir.VectorType(_BFloat(), 32)


def _has(context: Any, feature: str) -> bool:
    return f"+{feature}" in context.codegen().magic_tuple()[2].split(",")


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_SIXTEEN(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_WORD, 16)(None))


def _plus_product(builder: Any, total: Any, x: Any, y: Any) -> Any:
    return builder.fadd(total, builder.fmul(x, y, flags=["contract"]), flags=["contract"])


def _plus_two_products(builder: Any, total: Any, x: Any, y: Any) -> Any:
    kind = ir.FunctionType(_SIXTEEN, [_SIXTEEN, _PAIRS, _PAIRS])
    name = "llvm.x86.avx512bf16.dpbf16ps.512"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, [total, builder.bitcast(x, _PAIRS), builder.bitcast(y, _PAIRS)])


def _forbid_unrolling(body: Any) -> None:
    """Unrolled, the loop has more addresses than there are registers."""
    hint = body.module.add_metadata(["llvm.loop.unroll.disable"])
    loop = body.module.add_metadata([hint])
    loop.operands = (loop, hint)  # LLVM's convention for a loop's identity
    body.terminator.set_metadata("llvm.loop", loop)


def _write_tile(context: Any, builder: Any, kinds: Any, args: Any, add: Any) -> Any:
    # The sums take 24 of the 32 registers of AVX-512 and NEON, and 12 of the 16 of AVX2.
    lanes = COLUMNS if _has(context, "avx512f") else 16
    out, start, a, b = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(kinds[:4], args, strict=False)
    )
    row_step, term_step, terms = cgutils.unpack_tuple(builder, args[4])
    columns = builder.extract_value(out.shape, 1)

    def clamped(matrix: Any, row: Any) -> Any:
        last = builder.sub(builder.extract_value(matrix.shape, 0), _INDEX(1))
        return builder.select(builder.icmp_signed("<", row, last), row, last)

    def addresses(matrix: Any, row: Any) -> list[Any]:
        first = builder.gep(matrix.data, [builder.add(builder.mul(row, columns), args[7])])
        first = builder.bitcast(first, _SIXTEEN.as_pointer())
        return [builder.gep(first, [_INDEX(part)]) for part in range(lanes // 16)]

    # A tile that overhangs the matrix computes the last row again.
    rows = [clamped(out, builder.add(args[6], _INDEX(i))) for i in range(TILE_ROWS)]
    firsts = [builder.gep(a.data, [builder.mul(row, row_step)]) for row in rows]
    zero = _SIXTEEN(None)
    sums = [[cgutils.alloca_once_value(builder, zero) for _ in range(lanes // 16)] for _ in rows]
    with cgutils.for_range(builder, terms) as term:
        rights = [builder.load(at, align=4) for at in addresses(b, term.index)]
        offset = builder.mul(term.index, term_step)
        for first, totals in zip(firsts, sums, strict=True):
            left = _splat(builder, builder.load(builder.gep(first, [offset])))
            for total, right in zip(totals, rights, strict=True):
                builder.store(add(builder, builder.load(total), left, right), total)
        body = builder.block
    _forbid_unrolling(body)

    factors = cgutils.unpack_tuple(builder, args[5])
    beta, alpha, floor = (_splat(builder, builder.fptrunc(each, _FLOAT)) for each in factors)
    results = []
    for row, totals in zip(rows, sums, strict=True):
        for total, at in zip(totals, addresses(start, clamped(start, row)), strict=True):
            before = builder.fmul(beta, builder.load(at, align=4))
            result = _plus_product(builder, before, alpha, builder.load(total))
            results.append(builder.select(builder.fcmp_ordered("<", result, floor), floor, result))
    places = [at for row in rows for at in addresses(out, row)]
    for result, at in zip(results, places, strict=True):  # Last, since `start` may be `out`.
        builder.store(result, at, align=4)
    return _INDEX(lanes)


def _tile_writer(in_pairs: bool) -> Callable[..., int]:
    def typed(
        _: Any,
        out: Any,
        start: Any,
        a: Any,
        b: Any,
        steps: Any,
        factors: Any,
        row: Any,
        column: Any,
    ) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            add = _plus_two_products if in_pairs and _has(context, "avx512bf16") else _plus_product
            return _write_tile(context, builder, signature.args, args, add)

        return types.int64(out, start, a, b, steps, factors, types.int64, types.int64), generate

    return intrinsic(typed)


def _multiplies_pairs(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ir.IntType(1)(_has(context, "avx512bf16"))

    return types.boolean(), generate


def _pair(_: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low, high = (builder.add(builder.bitcast(each, _WORD), _HALF) for each in args)
        word = builder.or_(builder.lshr(low, _WORD(16)), builder.and_(high, _WORD(-0x10000)))
        return builder.bitcast(word, _FLOAT)

    return types.float32(types.float32, types.float32), generate


def _pair_along(_: Any, out: Any, numbers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, numbers = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, args, strict=True)
        )
        words, halves = ir.VectorType(_WORD, RUN), ir.VectorType(ir.IntType(16), RUN)
        source = builder.bitcast(numbers.data, words.as_pointer())
        target = builder.bitcast(out.data, halves.as_pointer())
        with cgutils.for_range(builder, builder.udiv(numbers.nitems, _INDEX(RUN))) as run:
            bits = builder.load(builder.gep(source, [run.index]), align=4)
            bits = builder.lshr(builder.add(bits, words([_HALF] * RUN)), words([_WORD(16)] * RUN))
            builder.store(builder.trunc(bits, halves), builder.gep(target, [run.index]), align=4)

    return types.void(out, numbers), generate


def _dot(_: Any, a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, args, strict=True)
        )
        total = cgutils.alloca_once_value(builder, _FLOAT(0))
        with cgutils.for_range(builder, a.nitems) as term:
            x, y = (builder.load(builder.gep(each.data, [term.index])) for each in (a, b))
            product = builder.fmul(x, y, flags=["contract"])
            any_order = ["reassoc", "nsz", "contract"]
            builder.store(builder.fadd(builder.load(total), product, flags=any_order), total)
        return builder.load(total)

    return types.float32(a, b), generate


write_tile = _tile_writer(in_pairs=False)
"""(out, start, a, b, (a's step by row, by term, terms), factors, row, column): its columns."""
write_tile_from_pairs = _tile_writer(in_pairs=True)
"""The same, where each number of `a` and `b` is a `pair` of terms."""
multiplies_pairs: Callable[[], bool] = intrinsic(_multiplies_pairs)
"""Whether the CPU has the instruction for that."""
pair: Callable[[Any, Any], float] = intrinsic(_pair)
"""Two numbers rounded to bfloat16, in the bits of one float32."""
pair_along: Callable[[Array, Array], None] = intrinsic(_pair_along)
"""(out, numbers): `pair` each two neighbours of a contiguous array, in whole runs of `RUN`."""
dot: Callable[[Array, Array], float] = intrinsic(_dot)
"""Of two contiguous vectors, summed in whichever order is fastest."""
