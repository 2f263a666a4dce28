"""A softmax over each position's rows: drawing from it, and what PPO and A2C need of it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from solitaire_agents.training.cpu.function import bounds_of
from solitaire_gym import Array
from solitaire_gym.kernels import entry


@entry
def _softmax(logits: Array, bounds: Array, chances: Array, logs: Array, entropies: Array) -> None:
    for position in range(len(entropies)):
        rows, largest = range(bounds[position], bounds[position + 1]), np.float32(-np.inf)
        total = entropy = np.float32(0)
        for row in rows:
            largest = max(largest, logits[row])
        for row in rows:
            chances[row] = np.exp(logits[row] - largest)
            total += chances[row]
        log_total = np.log(total)
        for row in rows:
            chances[row] /= total
            logs[row] = logits[row] - largest - log_total
            entropy -= chances[row] * logs[row]
        entropies[position] = entropy


@entry
def _choose(chances: Array, bounds: Array, actions: Array, draws: Array, chosen: Array) -> None:
    """With no `draws`, the likeliest."""
    for position in range(len(chosen)):
        best, below = bounds[position], np.float32(0)
        for row in range(bounds[position] + 1, bounds[position + 1]):
            below += chances[row - 1]
            if len(draws):
                best = row if (draws[position] >= below) & (chances[row] > 0) else best
            else:
                best = row if chances[row] >= chances[best] else best
        chosen[position] = actions[best] if best < bounds[position + 1] else 0


@entry
def _pick(logs: Array, bounds: Array, actions: Array, chosen: Array, out: Array) -> None:
    for position in range(len(chosen)):
        out[position] = 0
        for row in range(bounds[position], bounds[position + 1]):
            out[position] += logs[row] if actions[row] == chosen[position] else np.float32(0)


@entry
def _slopes(
    found: tuple[Array, ...], bounds: Array, taken: Array, slopes: tuple[Array, ...], out: Array
) -> None:
    (chances, logs, entropies), (of_logs, of_entropies) = found, slopes
    for position in range(len(entropies)):
        rows, allowed = range(bounds[position], bounds[position + 1]), 0
        for row in rows:
            allowed += taken[row]
        for row in rows:
            from_entropy = of_entropies[position] * chances[row] * (logs[row] + entropies[position])
            out[row] = of_logs[position] * (taken[row] - allowed * chances[row]) - from_entropy


class _Softmax:
    def __init__(self, logits: Tensor, counts: Tensor, actions: Tensor) -> None:
        numbers = logits.detach().contiguous().numpy()
        if numbers.shape != actions.shape:
            raise ValueError("There must be one logit for each action.")
        self.bounds, self.actions = bounds_of(counts, len(numbers)), actions.contiguous().numpy()
        self.chances, self.logs = np.empty_like(numbers), np.empty_like(numbers)
        self.entropies = np.empty(len(counts), np.float32)
        _softmax(numbers, self.bounds, self.chances, self.logs, self.entropies)

    def logs_of(self, chosen: Array) -> Tensor:
        if chosen.shape != self.entropies.shape:
            raise ValueError("There must be one action for each position.")
        logs = np.empty_like(self.entropies)
        _pick(self.logs, self.bounds, self.actions, chosen, logs)
        return torch.from_numpy(logs)


def choose(
    logits: Tensor, counts: Tensor, actions: Tensor, deterministic: bool
) -> tuple[Tensor, Tensor]:
    """As `Positions.choose`, without gradients."""
    softmax, chosen = _Softmax(logits, counts, actions), np.empty(len(counts), np.int64)
    draws = torch.rand(0 if deterministic else len(counts), dtype=torch.float32).numpy()
    _choose(softmax.chances, softmax.bounds, softmax.actions, draws, chosen)
    return torch.from_numpy(chosen), softmax.logs_of(chosen)


class _Assess(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, logits: Tensor, counts: Tensor, actions: Tensor, chosen: Tensor
    ) -> tuple[Tensor, Tensor]:
        context.softmax = softmax = _Softmax(logits, counts, actions)
        numbers = chosen.numpy().astype(np.int64)
        logs = softmax.logs_of(numbers)
        context.taken = softmax.actions == numbers.repeat(counts.numpy())
        return logs, torch.from_numpy(softmax.entropies.copy())

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        softmax, given = context.softmax, tuple(each.contiguous().numpy() for each in slopes)
        found, out = (softmax.chances, softmax.logs, softmax.entropies), np.empty_like(softmax.logs)
        _slopes(found, softmax.bounds, context.taken, given, out)
        return torch.from_numpy(out), None, None, None


assess: Callable[[Tensor, Tensor, Tensor, Tensor], tuple[Tensor, Tensor]] = _Assess.apply
"""(logits, counts, actions, the chosen ones): as `Positions.assess`."""
