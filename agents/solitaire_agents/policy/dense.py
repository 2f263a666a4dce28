"""A layer of a network for one input at a time, which skips the inputs that are zero."""

from collections.abc import Callable
from typing import Annotated, Any, Final, Protocol, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from solitaire_agents.policy.file import MAX_WIDTH
from solitaire_gym import Array
from solitaire_gym.kernels import dtype_of, inline, scratch

BLOCK: Final = 64
"""Outputs whose sums stay in registers together. Layers are padded to a multiple of it."""


class Inputs(Protocol):
    """The inputs that are not zero."""

    count: int
    places: Annotated[Array, np.int32, (2 * MAX_WIDTH + 1,)]
    values: Annotated[Array, np.float32, (2 * MAX_WIDTH + 1,)]


new_inputs: Callable[[], Inputs] = scratch(dtype_of(Inputs))


def _sum_block(
    _: Any, out: Any, start: Any, rows: Any, places: Any, values: Any, count: Any
) -> Any:
    # Written as plain loops, the sums go through memory at every input.
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, start, rows, places, values = (
            context.make_array(kind)(context, builder, value).data
            for kind, value in zip(signature.args[:5], args, strict=False)
        )
        block = ir.VectorType(ir.FloatType(), BLOCK)
        lanes = ir.VectorType(ir.IntType(32), BLOCK)(None)
        out, start, rows = (builder.bitcast(at, block.as_pointer()) for at in (out, start, rows))
        sums = cgutils.alloca_once_value(builder, builder.load(start, align=4))
        with cgutils.for_range(builder, args[5]) as loop:
            place, value = (builder.load(builder.gep(at, [loop.index])) for at in (places, values))
            first = builder.insert_element(block(ir.Undefined), value, ir.IntType(32)(0))
            weights = builder.load(builder.gep(rows, [place]), align=4)
            term = builder.fmul(
                weights, builder.shuffle_vector(first, first, lanes), flags=["contract"]
            )
            builder.store(builder.fadd(builder.load(sums), term, flags=["contract"]), sums)
        builder.store(builder.load(sums), out, align=4)

    return types.void(out, start, rows, places, values, types.int64), generate


_weighted_sum = cast(
    Callable[[Array, Array, Array, Array, Array, int], None], intrinsic(_sum_block)
)


def blocked(weight: Array) -> Array:
    """A weight of (outputs, inputs), in the order that `layer` reads: (block, input, output)."""
    return weight.reshape(-1, BLOCK, weight.shape[1]).transpose(0, 2, 1).ravel()


@inline
def keep(inputs: Inputs, count: int, place: int, value: float) -> int:
    """Append an input unless it is zero, without a branch. Returns the new count."""
    inputs.places[np.uint64(count)] = place
    inputs.values[np.uint64(count)] = value
    return count + (value != 0)


@inline
def keep_all(inputs: Inputs, values: Array, size: int) -> None:
    count = 0
    for place in range(size):
        count = keep(inputs, count, place, values[place])
    inputs.count = count


@inline
def layer(
    inputs: Inputs, size: int, weights: Array, bias: Array, out: Array, outputs: int, relu: bool
) -> None:
    """`out = weights @ inputs + bias`, for so many outputs from `size` inputs."""
    for at in range(0, outputs, BLOCK):
        _weighted_sum(
            out[at:], bias[at:], weights[at * size :], inputs.places, inputs.values, inputs.count
        )
    for i in range(outputs * relu):
        out[i] = max(out[i], np.float32(0))
