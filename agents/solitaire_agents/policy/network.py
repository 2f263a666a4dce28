"""The move-scoring network in compiled code. `training.network` has the same one in torch."""

from collections.abc import Callable
from typing import Annotated, Protocol

import numpy as np

from solitaire_agents.policy.dense import BLOCK, Inputs, blocked, keep, keep_all, layer, new_inputs
from solitaire_agents.policy.file import MAX_WIDTH, Policy
from solitaire_agents.policy.shaping import progress_weights
from solitaire_gym import Array, Tables
from solitaire_gym.features.layout import (
    CHANGES_AT,
    MOVE_FEATURES,
    NO_CHANGE,
    ROW_SIZE,
    SUMMARY_FEATURES,
    SUMMARY_SIZE,
)
from solitaire_gym.kernels import (
    MoveList,
    Rules,
    State,
    dtype_of,
    entry,
    inline,
    routine,
    scratch,
    wide,
    write_features,
)

# The parts of a compiled network. Its header holds where each begins, and then the width.
_EMBED, _EMBED_BIAS, _CONTEXT, _CONTEXT_BIAS, _ADVICE, _ADVICE_BIAS = range(6)
_OUTLOOK, _OUTLOOK_BIAS, _COMPARE, _LOGIT, _VALUE, _VALUE_BIAS = range(6, 12)
_PROGRESS, _WIDTH = 12, 13
_LINE = 16  # floats in a cache line


class _Layers(Protocol):
    mean: Annotated[Array, np.float32, (MAX_WIDTH,)]
    context: Annotated[Array, np.float32, (2 * MAX_WIDTH,)]
    advice: Annotated[Array, np.float32, (MAX_WIDTH,)]
    hidden: Annotated[Array, np.float32, (MAX_WIDTH,)]


_new_layers: Callable[[], _Layers] = scratch(dtype_of(_Layers))


def compile_network(policy: Policy, tables: Tables) -> Array:
    """One array of floats, as the kernels here take it, with the inputs' scales folded in.

    A network that was paid for progress predicts only the progress still to come, so that made
    already is added to its value. Otherwise a search would prefer positions with more left to do.
    """
    if policy.observation != "moves":
        raise ValueError(f'This needs a policy that reads "moves", not "{policy.observation}".')
    w, padded = policy.width, -(-policy.width // BLOCK) * BLOCK
    t = {name: tensor.astype(np.float32) for name, tensor in policy.tensors.items()}

    def pad(tensor: Array, *shape: int) -> Array:
        return np.pad(
            tensor, [(0, new - old) for new, old in zip(shape, tensor.shape, strict=True)]
        )

    from_moves = pad(t["context.weight"][:, :w], 2 * padded, padded)
    from_summary = t["context.weight"][:, w:] / list(SUMMARY_FEATURES.values())
    parts = [
        blocked(pad(t["embed.weight"] / list(MOVE_FEATURES.values()), padded, ROW_SIZE)),
        pad(t["embed.bias"], padded),
        blocked(np.hstack([from_moves, pad(from_summary, 2 * padded, SUMMARY_SIZE)])),
        pad(t["context.bias"], 2 * padded),
        blocked(pad(t["heads.weight"][:w], padded, 2 * padded)),
        pad(t["heads.bias"][:w], padded),
        blocked(pad(t["heads.weight"][w:], padded, 2 * padded)),
        pad(t["heads.bias"][w:], padded),
        blocked(pad(t["compare.weight"], padded, padded)),
        pad(t["logit.weight"][0], padded),
        pad(t["value.weight"][0], padded),
        t["value.bias"],
        progress_weights(tables) * (policy.training.get("shaping") is True),
    ]
    starts = _LINE + np.cumsum([0, *map(len, parts[:-1])])
    flat = np.concatenate([pad(np.append(starts, padded), _LINE), *parts])
    memory = np.empty(len(flat) + _LINE, np.float32)
    network = memory[-memory.ctypes.data // 4 % _LINE :][: len(flat)]
    network[:] = flat
    return network


def new_workspace(network: Array, max_moves: int) -> tuple[Array, Array, Array]:
    """The `features`, `embedded` and `logits` that `evaluate` writes. One thread's at a time."""
    return (
        np.zeros((max_moves + 1, ROW_SIZE), np.uint8),
        np.zeros((max_moves, int(network[_WIDTH])), np.float32),
        np.zeros(max_moves, np.float32),
    )


@inline
def _layer(
    network: Array, part: int, inputs: Inputs, size: int, out: Array, outputs: int, relu: bool
) -> None:
    weights, bias = network[wide(network[part]) :], network[wide(network[part + 1]) :]
    layer(inputs, size, weights, bias, out, outputs, relu)


@inline
def _dot(network: Array, part: int, values: Array, size: int) -> float:
    weights = network[wide(network[part]) :]
    a = b = c = d = np.float32(0)
    for i in range(0, size, 4):
        a += weights[i] * values[i]
        b += weights[i + 1] * values[i + 1]
        c += weights[i + 2] * values[i + 2]
        d += weights[i + 3] * values[i + 3]
    return float(a + b + c + d)


@routine
def forward(
    network: Array, rows: Array, count: int, summary: Array, embedded: Array, logits: Array
) -> float:
    """Write the logits of the first `count` rows, and return the position's value."""
    width, inputs, layers = wide(network[_WIDTH]), new_inputs(), _new_layers()
    layers.mean[:width] = 0
    for move in range(count):
        row, out, kept = rows[move], embedded[move], 0
        for place in range(ROW_SIZE):
            kept = keep(inputs, kept, place, wide(row[place]) - NO_CHANGE * (place >= CHANGES_AT))
        inputs.count = kept
        _layer(network, _EMBED, inputs, ROW_SIZE, out, width, True)
        for i in range(width):
            layers.mean[i] += out[i] * np.float32(1 / count)

    keep_all(inputs, layers.mean, width)
    progress, value = network[wide(network[_PROGRESS]) :], 0.0
    for place in range(SUMMARY_SIZE):
        value += progress[place] * summary[place]
        inputs.count = keep(inputs, inputs.count, width + place, wide(summary[place]))
    _layer(network, _CONTEXT, inputs, width + SUMMARY_SIZE, layers.context, 2 * width, True)

    keep_all(inputs, layers.context, 2 * width)
    _layer(network, _ADVICE, inputs, 2 * width, layers.advice, width, False)
    _layer(network, _OUTLOOK, inputs, 2 * width, layers.hidden, width, True)
    value += _dot(network, _VALUE, layers.hidden, width) + network[wide(network[_VALUE_BIAS])]

    compare = network[wide(network[_COMPARE]) :]
    for move in range(count):
        keep_all(inputs, embedded[move], width)
        layer(inputs, width, compare, layers.advice, layers.hidden, width, True)
        logits[move] = _dot(network, _LOGIT, layers.hidden, width)
    return value


@routine
def evaluate(
    network: Array,
    s: State,
    r: Rules,
    moves: MoveList,
    features: Array,
    embedded: Array,
    logits: Array,
) -> float:
    """Write a logit for each of the allowed `moves`, in their order, and return the value: the
    discounted reward that the policy expects from here, in the reward it was trained on.

    The arrays come from `new_workspace`, and `s` holds its episode's history.
    """
    summary = features[len(features) - 1]
    write_features(s, r, moves, features, summary)
    return forward(network, features, moves.count, summary, embedded, logits)


@entry
def _forward_many(
    network: Array, rows: Array, counts: Array, summaries: Array, embedded: Array, logits: Array
) -> Array:
    values, start = np.empty(len(counts), np.float32), 0
    for i, count in enumerate(counts):
        values[i] = forward(network, rows[start:], count, summaries[i], embedded, logits[start:])
        start += count
    return values


def logits_and_values(network: Array, packed: dict[str, Array]) -> tuple[Array, Array]:
    """For the rows and the positions of `States.packed_moves`."""
    rows, counts = packed["moves"], packed["counts"]
    embedded = np.empty((max(counts.tolist()), int(network[_WIDTH])), np.float32)
    logits = np.empty(len(rows), np.float32)
    return logits, _forward_many(network, rows, counts, packed["summary"], embedded, logits)
