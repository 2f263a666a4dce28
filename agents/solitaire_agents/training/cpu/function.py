"""The compiled passes as one operation of torch's autograd."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from solitaire_agents.training.cpu import passes
from solitaire_agents.training.cpu.products import aligned
from solitaire_gym import Array
from solitaire_gym.features.layout import MOVE_FEATURES, ROW_SIZE, SUMMARY_FEATURES, SUMMARY_SIZE
from solitaire_gym.support.threads import MAX_THREADS, run_in_shares

_ROW_SCALE = 1 / np.array(list(MOVE_FEATURES.values()), np.float32)[:, None]
_SUMMARY_SCALE = 1 / np.array(list(SUMMARY_FEATURES.values()), np.float32)[:, None]
_LEAST_SHARE = 128  # positions, which take about as long as waking a thread


def _copy(matrix: Array) -> Array:
    copy = aligned(*matrix.shape)
    copy[:] = matrix
    return copy


def _zeros(*shape: int) -> Array:
    zeros = aligned(*shape)
    zeros.fill(0)
    return zeros


def _layer(weight: Array, bias: Array) -> Array:
    layer = aligned(weight.shape[1] + 1, len(weight))
    layer[:-1], layer[-1] = weight.T, bias
    return layer


def _scale(embed: Array, to_context: Array) -> None:
    """Fold the inputs' scales into the two layers that read them, or into their gradients."""
    embed[:-1] *= _ROW_SCALE
    to_context[-1 - SUMMARY_SIZE : -1] *= _SUMMARY_SCALE


def _checked_batch(rows: Tensor, counts: Tensor, summaries: Tensor) -> passes.Arrays:
    bounds = np.append(0, counts.numpy().cumsum(dtype=np.int64))
    fits = rows.shape == (bounds[-1], ROW_SIZE) and summaries.shape == (len(counts), SUMMARY_SIZE)
    if not fits or (counts.numpy() < 0).any():
        raise ValueError('The parts of these "moves" observations do not belong together.')
    moves, summary = (np.ascontiguousarray(each.numpy(), np.uint8) for each in (rows, summaries))
    return moves, bounds, summary


def _in_shares(work: Callable[[int, int, int], None], bounds: Array) -> None:
    """Call `work(the most rows in a block, start, stop)` on as many threads as torch may use."""
    positions = len(bounds) - 1
    ends = np.minimum(np.arange(positions) + passes.BLOCK, positions)
    most = int((bounds[ends] - bounds[:-1]).max(initial=0))
    threads = min(torch.get_num_threads(), positions // _LEAST_SHARE, MAX_THREADS)
    run_in_shares(work, (most,), positions, max(threads, 1))


class _Passes(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, rows: Tensor, counts: Tensor, summaries: Tensor, *weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        batch = _checked_batch(rows, counts, summaries)
        *pairs, compare, logit, value, value_bias = (each.detach().numpy() for each in weights)
        embed, to_context, to_heads = map(_layer, pairs[::2], pairs[1::2])
        _scale(embed, to_context)
        layers = embed, to_context, to_heads, _copy(compare.T), _copy(logit), _copy(value)
        width, moves, positions = len(compare), len(rows), len(counts)
        kept = (
            *(aligned(moves, width) for _ in range(2)),
            *(aligned(positions, size) for size in (width + SUMMARY_SIZE, 2 * width, 2 * width)),
        )
        logits, values = np.empty(moves, np.float32), np.empty(positions, np.float32)

        def work(most: int, start: int, stop: int) -> None:
            centred = aligned(most, ROW_SIZE)
            passes.forward(layers, batch, kept, centred, logits, values, start, stop)

        _in_shares(work, batch[1])
        context.save_for_backward(*weights)
        context.arrays = batch, kept, [layer.shape for layer in layers]
        return torch.from_numpy(logits), torch.from_numpy(values + value_bias)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        batch, kept, shapes = context.arrays
        _, _, to_context, _, to_heads, _, compare, logit, value, _ = (
            each.detach().numpy() for each in context.saved_tensors
        )
        width = len(compare)
        weights = tuple(map(_copy, (to_context[:, :width], to_heads, compare, logit, value)))
        of_logits, of_values = (each.contiguous().numpy() for each in slopes)
        shares = {}

        def work(most: int, start: int, stop: int) -> None:
            room = (
                *(aligned(most, size) for size in (ROW_SIZE, width, width)),
                *(_zeros(passes.BLOCK, size) for size in (width, 2 * width, 2 * width)),
            )
            shares[start] = out = tuple(_zeros(*shape) for shape in shapes)
            passes.backward(weights, batch, kept, room, of_logits, of_values, out, start, stop)

        _in_shares(work, batch[1])
        totals = shares.pop(0)
        for start in sorted(shares):  # In a fixed order, so that a seed repeats its run.
            for total, share in zip(totals, shares[start], strict=True):
                total += share
        _scale(*totals[:2])
        gradients = [part for layer in totals[:3] for part in (layer[:-1].T, layer[-1])]
        gradients += [totals[3].T, *totals[4:], of_values.sum(keepdims=True)]
        return None, None, None, *(torch.from_numpy(each.copy()) for each in gradients)


logits_and_values: Callable[..., tuple[Tensor, Tensor]] = _Passes.apply
"""(rows, counts, summaries, *the parameters of a `MoveNetwork`). All are on the CPU, and the
network is in float32, with a width that is a multiple of `products.COLUMNS`."""
