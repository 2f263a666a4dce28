"""Muon (Jordan and others, 2024) for the hidden layers, with Adam for the other weights.

SB3 takes one optimiser for all of a policy, and `torch.optim.Muon` takes only matrices.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from solitaire_agents.training.cpu import products
from solitaire_agents.training.network import fastest_dtype, prefers_kernels

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


def _newton_schulz(x: Any, addmm: Callable[..., Any]) -> Any:
    """For a matrix that is no wider than tall, with a norm of at most 1."""
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = addmm(x[:1], x.T, x, beta=0.0)
        x = addmm(x, x, addmm(gram, gram, gram, beta=b, alpha=c), beta=a)
    return x


def _orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all of its singular values brought near to 1."""
    if matrix.shape[0] < matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x, (rows, columns) = matrix / (matrix.norm() + 1e-12), matrix.shape
    dtype = fastest_dtype(x.device)
    if not prefers_kernels(x, columns, dtype):
        return _newton_schulz(x.to(dtype), torch.addmm)
    padded = products.aligned(rows, columns + -columns % products.COLUMNS)
    padded[:, :columns], padded[:, columns:] = x.numpy(), 0
    return torch.from_numpy(_newton_schulz(padded, products.addmm)[:, :columns])


class Muon(torch.optim.Optimizer):
    """A matrix's update is scaled to the size of Adam's, so that one learning rate serves both."""

    def __init__(self, params: Iterable[Tensor], lr: float, momentum: float = 0.9) -> None:
        super().__init__(params, {"lr": lr, "momentum": momentum})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    update = self._update(weight.grad, self.state[weight], group["momentum"])
                    weight.sub_(update, alpha=group["lr"])

    def _update(self, gradient: Tensor, state: dict[str, Tensor], momentum: float) -> Tensor:
        if not state:
            state.update(mean=torch.zeros_like(gradient), step=torch.tensor(0.0))
        mean, step = state["mean"].lerp_(gradient, 1 - momentum), state["step"].add_(1).item()
        if gradient.ndim == 2 and len(gradient) > 1:
            return _orthogonalised(gradient.lerp(mean, momentum)) * (0.2 * max(mean.shape) ** 0.5)
        square = state.setdefault("square", torch.zeros_like(gradient)).lerp_(gradient**2, 0.01)
        return mean / (1 - momentum**step) / ((square / (1 - 0.99**step)).sqrt() + 1e-8)
