"""The compiled passes as one operation of torch's autograd."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from solitaire_agents.training.cpu import passes
from solitaire_agents.training.cpu.passes import BLOCK, PADDED_SUMMARY
from solitaire_agents.training.cpu.products import allocate
from solitaire_gym import Array
from solitaire_gym.features.layout import ROW_SIZE, SUMMARY_SIZE
from solitaire_gym.support.threads import MAX_THREADS, run_in_shares

Batch = tuple[Tensor, Tensor, Tensor]  # rows, counts and summaries
_LEAST_SHARE = 128  # positions, which take about as long as waking a thread


def bounds_of(counts: Tensor, rows: int) -> Array:
    """Where each position's rows start, and then where the last one's end."""
    numbers, bounds = counts.numpy(), np.zeros(len(counts) + 1, np.int64)
    numbers.cumsum(out=bounds[1:])
    if bounds[-1] != rows or numbers.astype(np.uint64).max(initial=0) > rows:
        raise ValueError("The counts and the rows of these observations do not belong together.")
    return bounds


def _checked_batch(rows: Tensor, counts: Tensor, summaries: Tensor) -> passes.Arrays:
    if rows.shape[1:] != (ROW_SIZE,) or summaries.shape != (len(counts), SUMMARY_SIZE):
        raise ValueError('These are not "moves" observations.')
    moves, summary = (np.ascontiguousarray(each.numpy(), np.uint8) for each in (rows, summaries))
    return moves, bounds_of(counts, len(rows)), summary


def _in_shares(work: Callable[[int, int], None], positions: int) -> None:
    """Call `work(start, stop)` on as many threads as torch may use."""
    threads = min(torch.get_num_threads(), positions // _LEAST_SHARE, MAX_THREADS)
    run_in_shares(work, (), positions, max(threads, 1))


class _Call:
    """One forward pass, with all that its backward pass needs."""

    def __init__(self, batch: Batch, parameters: Sequence[Tensor], mixed: bool) -> None:
        arrays = [np.ascontiguousarray(each.detach().numpy()) for each in parameters]
        *pairs, compare, self.logit, self.value, self.value_bias = arrays
        self.weights, self.biases = (*pairs[::2], compare), (*pairs[1::2],)
        self.batch, self.mixed, self.width = _checked_batch(*batch), mixed, len(compare)
        width, joined = self.width, self.width + PADDED_SUMMARY
        biased = (ROW_SIZE + 1, width), (joined + 1, 2 * width), (2 * width + 1, 2 * width)
        self.shapes = *biased, (width, width)

    def _outputs(self, moves: int, positions: int) -> passes.Arrays:
        width = self.width
        sizes = width + PADDED_SUMMARY, 2 * width, 2 * width
        return allocate((moves, width), (moves, width), *((positions, size) for size in sizes))

    def _spare(self, start: int, stop: int) -> tuple[int, tuple[tuple[int, int], ...]]:
        """The most rows in a block of these positions, and the shapes that both passes need."""
        edges = self.batch[1][[*range(start, stop, BLOCK), stop]]
        most, widest = int((edges[1:] - edges[:-1]).max(initial=0)), 2 * self.width + ROW_SIZE
        return most, ((most, ROW_SIZE), (1, self.mixed * (most + BLOCK + widest) * widest // 2))

    def forward(self, keeps: bool) -> tuple[Tensor, Tensor]:
        """It `keeps` what `backward` needs only on request, since that overflows the cache."""
        layers = allocate(*self.shapes)
        passes.make_layers(layers, self.weights, self.biases)
        layers += (self.logit, self.value)
        logits, values = (np.empty(len(each), np.float32) for each in self.batch[::2])
        self.kept = self._outputs(len(logits), len(values)) if keeps else ()

        def work(start: int, stop: int) -> None:
            most, shapes = self._spare(start, stop)
            outputs, spare = self.kept or self._outputs(most, BLOCK), allocate(*shapes)
            passes.forward(layers, self.batch, outputs, keeps, spare, logits, values, start, stop)

        _in_shares(work, len(values))
        return torch.from_numpy(logits), torch.from_numpy(values + self.value_bias)

    def backward(self, of_logits: Array, of_values: Array) -> list[Array]:
        """The gradients of the parameters."""
        width, shares = self.width, {}
        from_context = np.ascontiguousarray(self.weights[1][:, :width])
        weights = from_context, *self.weights[2:], self.logit, self.value

        def work(start: int, stop: int) -> None:
            most, shapes = self._spare(start, stop)
            blocks = [(BLOCK, size) for size in (width, 2 * width, 2 * width)]
            spare = allocate(*shapes, (most, width), (most, width), *blocks)
            shares[start] = out = allocate(*self.shapes, (1, width), (1, width))
            for gradient in out:
                gradient.fill(0)
            slopes = of_logits, of_values
            passes.backward(weights, self.batch, self.kept, spare, *slopes, out, start, stop)

        _in_shares(work, len(of_values))
        totals = shares.pop(0)
        for start in sorted(shares):  # In a fixed order, so that a seed repeats its run.
            for total, share in zip(totals, shares[start], strict=True):
                total += share
        gradients = tuple(map(np.empty_like, self.weights))
        passes.make_gradients(totals[:4], gradients)
        pairs = [part for i in range(3) for part in (gradients[i], totals[i][-1])]
        return [*pairs, gradients[3], *totals[4:], of_values.sum(keepdims=True)]


class _Passes(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, call: _Call, *parameters: Tensor) -> tuple[Tensor, Tensor]:
        context.call = call
        context.save_for_backward(*parameters)
        return call.forward(keeps=True)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        assert context.saved_tensors  # Reading them makes torch check that none has changed.
        gradients = context.call.backward(*(each.contiguous().numpy() for each in slopes))
        return None, *map(torch.from_numpy, gradients)


_with_gradients: Callable[..., tuple[Tensor, Tensor]] = _Passes.apply


def logits_and_values(
    batch: Batch, parameters: Sequence[Tensor], mixed: bool
) -> tuple[Tensor, Tensor]:
    """For a `MoveNetwork` on the CPU in float32, whose width is a multiple of `tiles.COLUMNS`.
    If `mixed`, products are in bfloat16."""
    call = _Call(batch, parameters, mixed)
    if not torch.is_grad_enabled():
        return call.forward(keeps=False)
    return _with_gradients(call, *parameters)
