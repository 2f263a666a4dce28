"""The network that reads the piles, as a torch module. `piles.network` has its design."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from solitaire_agents.piles.graph import Bags, GraphReader
from solitaire_agents.piles.layout import layer_shapes
from solitaire_agents.piles.network import forward, input_scales
from solitaire_agents.training.network import Positions, fastest_dtype
from solitaire_gym import Array, Roster
from solitaire_gym.kernels import entry


@entry
def _transposed(members: Array, starts: Array, rows: int) -> tuple[Array, Array]:
    """For each row, the bags that hold it."""
    ends = np.zeros(rows + 2, np.int32)
    for member in members:
        ends[member + 2] += 1
    for row in range(rows):
        ends[row + 2] += ends[row + 1]
    holders = np.empty_like(members)
    for bag in range(len(starts) - 1):
        for at in range(starts[bag], starts[bag + 1]):
            holders[ends[members[at] + 1]] = bag
            ends[members[at] + 1] += 1
    return holders, ends[:-1]


def _bag_sums(vectors: Tensor, bags: Bags) -> Tensor:
    members, starts = (torch.as_tensor(each, device=vectors.device) for each in bags)
    return functional.embedding_bag(
        members, vectors.detach().contiguous(), starts, mode="sum", include_last_offset=True
    )


class _Sums(torch.autograd.Function):
    """The gradient is again a sum over bags, which is far faster than the one torch derives."""

    @staticmethod
    def forward(context: Any, vectors: Tensor, bags: Bags) -> Tensor:
        context.bags, context.rows = bags, len(vectors)
        return _bag_sums(vectors, bags)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        members, starts = context.bags
        return _bag_sums(gradients[0], Bags(*_transposed(members, starts, context.rows))), None


_sums: Callable[[Tensor, Bags], Tensor] = _Sums.apply


class PileNetwork(nn.Module):
    """It reads the "piles" or "cards" of `roster`'s games, but no weight is tied to a game."""

    def __init__(self, roster: Roster, width: int = 64, mixed_precision: bool = True) -> None:
        super().__init__()
        self.reader = GraphReader(roster, roster.settings.observation)
        self.mixed_precision = mixed_precision
        for name, (outputs, inputs) in layer_shapes(width).items():
            layer = nn.Linear(inputs, outputs)
            nn.init.orthogonal_(layer.weight, 0.1 if outputs == 1 else 1.0)
            nn.init.zeros_(layer.bias)
            self.add_module(name, layer)
        for name, scale in input_scales(width).items():
            self.get_submodule(name).register_buffer("scale", torch.tensor(scale), persistent=False)

    def forward(self, positions: Positions) -> tuple[Tensor, Tensor]:
        """A logit for each allowed action, and a value for each position."""
        packed = {key: tensor.cpu().numpy() for key, tensor in positions.observations.items()}
        logits, values = forward(self, self.reader.graph(packed))
        return logits, values

    def numbers(self, rows: Array) -> Tensor:
        device = self.get_parameter("embed.bias").device
        dtype = fastest_dtype(device) if self.mixed_precision else torch.float32
        return torch.as_tensor(rows, device=device).to(dtype)

    def layer(self, name: str, *inputs: Tensor) -> Tensor:
        layer: Any = self.get_submodule(name)
        weight = layer.weight * layer.scale if hasattr(layer, "scale") else layer.weight
        dtype = torch.float32 if len(weight) == 1 else inputs[0].dtype  # Outputs stay exact.
        joined = torch.cat(inputs, 1) if len(inputs) > 1 else inputs[0]
        return functional.linear(joined.to(dtype), weight.to(dtype), layer.bias.to(dtype))

    def relu(self, values: Tensor) -> Tensor:
        return values.relu_()

    def sums(self, vectors: Tensor, bags: Bags) -> Tensor:
        return _sums(vectors, bags)
