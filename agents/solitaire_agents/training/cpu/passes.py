"""`MoveNetwork`'s forward and backward passes, over a few positions at a time so that all they
need stays in the cache.

A *layer* here is a matrix with a row for each input, and then one for the bias.
"""

from typing import Final

import numpy as np

from solitaire_agents.training.cpu.products import multiply, transpose
from solitaire_agents.training.cpu.tiles import RUN, dot
from solitaire_gym import Array
from solitaire_gym.features.layout import (
    CHANGES_AT,
    MOVE_FEATURES,
    NO_CHANGE,
    ROW_SIZE,
    SUMMARY_FEATURES,
    SUMMARY_SIZE,
)
from solitaire_gym.kernels import entry, fill_bytes, inline, routine

BLOCK: Final = 48
"""Positions at a time."""
PADDED_SUMMARY: Final = SUMMARY_SIZE + -SUMMARY_SIZE % RUN

_ROW_SCALE = 1 / np.array(list(MOVE_FEATURES.values()), np.float32)
_SUMMARY_SCALE = 1 / np.array(list(SUMMARY_FEATURES.values()), np.float32)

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
def _apply(
    out: Array, inputs: Array, layer: Array, factors: tuple[float, ...], room: Array
) -> None:
    size = len(layer) - 1
    multiply(out, layer[size:], inputs, layer[:size], False, factors, room)


@routine
def _learn(gradient: Array, inputs: Array, slopes: Array, room: Array) -> None:
    size = len(gradient) - 1
    multiply(gradient[:size], gradient[:size], inputs, slopes, True, _LINEAR, room)
    for row in range(len(slopes)):
        _add(gradient[size], slopes[row], 1.0)


@inline
def _scale(layers: Arrays) -> None:
    """Fold the inputs' scales into the two layers that read them, or into their gradients."""
    for rows, scales in (layers[0], _ROW_SCALE), (layers[1][layers[0].shape[1] :], _SUMMARY_SCALE):
        for row in range(len(scales)):
            for i in range(rows.shape[1]):
                rows[row, i] *= scales[row]


@entry
def make_layers(layers: Arrays, weights: Arrays, biases: Arrays) -> None:
    """From torch's weights, which have a row for each output. The last layer has no bias."""
    for number, weight in enumerate(weights):
        transpose(layers[number], weight)
        layers[number][weight.shape[1] :] = 0
    for number, bias in enumerate(biases):
        _set(layers[number][-1], bias, 1.0)
    _scale(layers)


@entry
def make_gradients(layers: Arrays, weights: Arrays) -> None:
    """The reverse: write the gradients of torch's weights, from those of the layers."""
    _scale(layers)
    for number, weight in enumerate(weights):
        transpose(weight, layers[number][: weight.shape[1]])


@entry
def forward(
    layers: Arrays,
    batch: Arrays,
    outputs: Arrays,
    keeps: bool,
    spare: Arrays,
    logits: Array,
    values: Array,
    start: int,
    stop: int,
) -> None:
    """Positions `start` to `stop`. If it `keeps` each layer's `outputs` for `backward`, they have
    room for the batch, and otherwise for a block. `spare` holds a block's rows, and `multiply`'s
    room. The value's bias is left out."""
    embed, to_context, to_heads, compare, logit, value = layers
    rows, bounds, summaries = batch
    centred, room = spare
    width = len(compare)
    for first in range(start, stop, BLOCK):
        size, low = min(BLOCK, stop - first), bounds[first]
        moves, at, place = bounds[first + size] - low, low * keeps, first * keeps
        embedded, hidden = outputs[0][at : at + moves], outputs[1][at : at + moves]
        joined, context = outputs[2][place : place + size], outputs[3][place : place + size]
        heads = outputs[4][place : place + size]
        _centre(centred[:moves], rows[low:])
        _apply(embedded, centred, embed, _RECTIFIED, room)
        for i in range(size):
            own = range(bounds[first + i] - low, bounds[first + i + 1] - low)
            fill_bytes(joined[i], 0, 4 * joined.shape[1], 0)
            for row in own:
                _add(joined[i], embedded[row], 1 / len(own))
            summary = joined[i][width:]
            for feature in range(SUMMARY_SIZE):
                summary[feature] = summaries[first + i, feature]
        _apply(context, joined, to_context, _RECTIFIED, room)
        _apply(heads, context, to_heads, _LINEAR, room)
        for i in range(size):
            outlook = heads[i][width:]
            for unit in range(width):
                outlook[unit] = max(outlook[unit], _ZERO)
            values[first + i] = dot(outlook, value[0])
            for row in range(bounds[first + i] - low, bounds[first + i + 1] - low):
                _set(hidden[row], heads[i], 1.0)
        multiply(hidden, hidden, embedded, compare, False, _RECTIFIED, room)
        for row in range(moves):
            logits[low + row] = dot(hidden[row], logit[0])


@entry
def backward(
    weights: Arrays,
    batch: Arrays,
    kept: Arrays,
    spare: Arrays,
    logit_slopes: Array,
    value_slopes: Array,
    gradients: Arrays,
    start: int,
    stop: int,
) -> None:
    """Add to the `gradients` of `forward`'s layers. `weights` have a row for each output, and
    `spare` also holds a block's slopes."""
    from_context, from_heads, compare, logit, value = weights
    rows, bounds, _ = batch
    embedded, hidden, joined, context, heads = kept
    centred, room, d_embedded, d_hidden, d_mean, d_context, d_heads = spare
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
        multiply(g_compare, g_compare, embedded[low:high], d_hidden[:moves], True, _LINEAR, room)
        _learn(g_heads, context[first:last], d_heads[:size], room)
        multiply(d_context[:size], context, d_heads, from_heads, False, _ANEW, room)
        for i in range(size):
            _gate_in_place(d_context[i], context[first + i])
        _learn(g_context, joined[first:last], d_context[:size], room)
        multiply(d_mean[:size], from_context, d_context, from_context, False, _ANEW, room)
        for position in range(first, last):
            count = bounds[position + 1] - bounds[position]
            for row in range(bounds[position], bounds[position + 1]):
                _set(d_embedded[row - low], d_mean[position - first], 1 / count)
        multiply(d_embedded[:moves], d_embedded, d_hidden, compare, False, _LINEAR, room)
        for i in range(moves):
            _gate_in_place(d_embedded[i], embedded[low + i])
        _centre(centred[:moves], rows[low:high])
        _learn(g_embed, centred[:moves], d_embedded[:moves], room)
