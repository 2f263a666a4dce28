"""`MoveNetwork`'s forward and backward passes, over a few positions at a time so that all they
need stays in the cache.

A *layer* here is a matrix with a row for each input, and then one for the bias.
"""

from typing import Final

import numpy as np

from solitaire_agents.training.cpu.products import dot, multiply
from solitaire_gym import Array
from solitaire_gym.features.layout import CHANGES_AT, NO_CHANGE, ROW_SIZE, SUMMARY_SIZE
from solitaire_gym.kernels import entry, inline, routine

BLOCK: Final = 24
"""Positions at a time."""

Arrays = tuple[Array, ...]
_ZERO = np.float32(0)
_LINEAR, _RECTIFIED, _ANEW = (1.0, 1.0, -np.inf), (1.0, 1.0, 0.0), (0.0, 1.0, -np.inf)


@inline
def _centre(out: Array, rows: Array) -> None:
    for row in range(len(out)):
        for i in range(CHANGES_AT):
            out[row, i] = rows[row, i]
        for i in range(ROW_SIZE - CHANGES_AT):
            out[row, CHANGES_AT + i] = np.float32(rows[row, CHANGES_AT + i]) - np.float32(NO_CHANGE)


@inline
def _add(total: Array, vector: Array, factor: float) -> None:
    for i in range(len(vector)):
        total[i] += np.float32(factor) * vector[i]


@inline
def _set(out: Array, vector: Array, factor: float) -> None:
    for i in range(len(out)):
        out[i] = np.float32(factor) * vector[i]


@inline
def _gate(out: Array, slopes: Array, factor: float, outputs: Array) -> None:
    """Take slopes back through the ReLU that gave these outputs."""
    for i in range(len(outputs)):
        slope = np.float32(factor) * slopes[i]
        out[i] = slope if outputs[i] > _ZERO else _ZERO


@inline
def _gate_in_place(slopes: Array, outputs: Array) -> None:
    """Apart from `_gate`, whose loop is not vectorised when its arguments overlap."""
    for i in range(len(outputs)):
        slope = slopes[i]
        slopes[i] = slope if outputs[i] > _ZERO else _ZERO


@routine
def _apply(out: Array, inputs: Array, layer: Array, factors: tuple[float, ...]) -> None:
    size = len(layer) - 1
    multiply(out, layer[size:], inputs, layer[:size], False, factors)


@routine
def _learn(gradient: Array, inputs: Array, slopes: Array) -> None:
    size = len(gradient) - 1
    multiply(gradient[:size], gradient[:size], inputs, slopes, True, _LINEAR)
    for row in range(len(slopes)):
        _add(gradient[size], slopes[row], 1.0)


@entry
def forward(
    layers: Arrays,
    batch: Arrays,
    kept: Arrays,
    centred: Array,
    logits: Array,
    values: Array,
    start: int,
    stop: int,
) -> None:
    """Positions `start` to `stop`. `kept` gets each layer's outputs, which `backward` needs, and
    `centred` is room for the rows of a block. The value's bias is left out."""
    embed, to_context, to_heads, compare, logit, value = layers
    rows, bounds, summaries = batch
    embedded, hidden, joined, context, heads = kept
    width = compare.shape[1]
    for first in range(start, stop, BLOCK):
        last = min(first + BLOCK, stop)
        low, high = bounds[first], bounds[last]
        _centre(centred[: high - low], rows[low:high])
        _apply(embedded[low:high], centred, embed, _RECTIFIED)
        for position in range(first, last):
            inputs, count = joined[position], bounds[position + 1] - bounds[position]
            for i in range(width):
                inputs[i] = 0
            for row in range(bounds[position], bounds[position + 1]):
                _add(inputs, embedded[row], 1 / count)
            summary = inputs[width:]
            for i in range(SUMMARY_SIZE):
                summary[i] = summaries[position, i]
        _apply(context[first:last], joined[first:last], to_context, _RECTIFIED)
        _apply(heads[first:last], context[first:last], to_heads, _LINEAR)
        for position in range(first, last):
            outlook = heads[position][width:]
            for i in range(width):
                outlook[i] = max(outlook[i], _ZERO)
            values[position] = dot(outlook, value[0])
            for row in range(bounds[position], bounds[position + 1]):
                _set(hidden[row], heads[position], 1.0)
        out = hidden[low:high]
        multiply(out, out, embedded[low:high], compare, False, _RECTIFIED)
        for row in range(low, high):
            logits[row] = dot(hidden[row], logit[0])


@entry
def backward(
    weights: Arrays,
    batch: Arrays,
    kept: Arrays,
    room: Arrays,
    logit_slopes: Array,
    value_slopes: Array,
    gradients: Arrays,
    start: int,
    stop: int,
) -> None:
    """Add to the `gradients` of `forward`'s layers. `weights` have a row for each output, and
    `room`, which must hold no NaN, has a block's slopes."""
    from_context, from_heads, compare, logit, value = weights
    rows, bounds, _ = batch
    embedded, hidden, joined, context, heads = kept
    centred, d_embedded, d_hidden, d_mean, d_context, d_heads = room
    g_embed, g_context, g_heads, g_compare, g_logit, g_value = gradients
    width = len(compare)
    for first in range(start, stop, BLOCK):
        last = min(first + BLOCK, stop)
        low, high = bounds[first], bounds[last]
        size, moves = last - first, high - low
        for position in range(first, last):
            slopes, outlook = d_heads[position - first], heads[position][width:]
            for i in range(width):
                slopes[i] = 0
            for row in range(bounds[position], bounds[position + 1]):
                _add(g_logit[0], hidden[row], logit_slopes[row])
                _gate(d_hidden[row - low], logit[0], logit_slopes[row], hidden[row])
                _add(slopes, d_hidden[row - low], 1.0)
            _add(g_value[0], outlook, value_slopes[position])
            _gate(slopes[width:], value[0], value_slopes[position], outlook)
        multiply(g_compare, g_compare, embedded[low:high], d_hidden[:moves], True, _LINEAR)
        _learn(g_heads, context[first:last], d_heads[:size])
        multiply(d_context[:size], d_context, d_heads, from_heads, False, _ANEW)
        for i in range(size):
            _gate_in_place(d_context[i], context[first + i])
        _learn(g_context, joined[first:last], d_context[:size])
        multiply(d_mean[:size], d_mean, d_context, from_context, False, _ANEW)
        for position in range(first, last):
            count = bounds[position + 1] - bounds[position]
            for row in range(bounds[position], bounds[position + 1]):
                _set(d_embedded[row - low], d_mean[position - first], 1 / count)
        multiply(d_embedded[:moves], d_embedded, d_hidden, compare, False, _LINEAR)
        for i in range(moves):
            _gate_in_place(d_embedded[i], embedded[low + i])
        _centre(centred[:moves], rows[low:high])
        _learn(g_embed, centred, d_embedded[:moves])
