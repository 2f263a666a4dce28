"""Muon (Jordan and others, 2024) for the hidden layers, with Adam for the other weights.

SB3 takes one optimiser for all of a policy, and `torch.optim.Muon` takes only matrices.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from solitaire_agents.training.cpu.products import newton_schulz
from solitaire_agents.training.network import fastest_dtype, prefers_kernels

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ROUNDS = 5


def _orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all of its singular values brought near to 1."""
    if matrix.shape[0] < matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x, dtype = matrix / (matrix.norm() + 1e-12), fastest_dtype(matrix.device)
    if prefers_kernels(x, x.shape[1], dtype):
        return torch.from_numpy(newton_schulz(x.numpy(), _NEWTON_SCHULZ, _ROUNDS))
    x, (a, b, c) = x.to(dtype), _NEWTON_SCHULZ
    for _ in range(_ROUNDS):
        gram = x.T @ x
        x = torch.addmm(x, x, torch.addmm(gram, gram, gram, beta=b, alpha=c), beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """A matrix's update is scaled to the size of Adam's, so that one learning rate serves both."""

    def __init__(self, params: Iterable[Tensor], lr: float, momentum: float = 0.9) -> None:
        super().__init__(params, {"lr": lr, "momentum": momentum})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if (gradient := weight.grad) is not None:
                    self._update(weight, gradient, group["lr"], group["momentum"])

    def _update(self, weight: Tensor, gradient: Tensor, rate: float, momentum: float) -> None:
        state = self.state[weight]
        if not state:
            state.update(mean=torch.zeros_like(weight), step=torch.tensor(0.0))
        mean, step = state["mean"].lerp_(gradient, 1 - momentum), state["step"].add_(1).item()
        if weight.ndim == 2 and weight.shape[0] > 1:
            update = _orthogonalised(gradient.lerp(mean, momentum))
            weight.sub_(update, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
            return
        if "square" not in state:
            state["square"] = torch.zeros_like(weight)
        size = state["square"].lerp_(gradient * gradient, 0.01).sqrt()
        # Adam's corrections for the first steps, moved out of the tensors.
        of_mean, of_size = 1 - momentum**step, (1 - 0.99**step) ** 0.5
        weight.addcdiv_(mean, size.add_(1e-8 * of_size), value=-rate * of_size / of_mean)
