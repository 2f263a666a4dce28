"""The move-scoring network in torch. `policy.network` has the same one in compiled code.

Only allowed moves are computed: rows follow one another, and `Positions` says whose each is.
"""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor, nn
from torch.nn import functional

from solitaire_agents.training.cpu import softmax
from solitaire_agents.training.cpu.function import logits_and_values
from solitaire_agents.training.cpu.tiles import COLUMNS
from solitaire_gym.features.layout import (
    CHANGES_AT,
    MOVE_FEATURES,
    NO_CHANGE,
    ROW_SIZE,
    SUMMARY_FEATURES,
    SUMMARY_SIZE,
)

_WIDEST_BEFORE_BFLOAT16 = 512


def _suits_kernels(tensor: Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype == torch.float32


class Positions:
    """The allowed actions of a batch that is packed, or of padded "moves", as rows of tensors."""

    def __init__(self, observations: Mapping[str, Tensor]) -> None:
        if "counts" not in observations:
            allowed = observations["actions"] >= 0
            rows = {key: observations[key][allowed] for key in ("moves", "actions")}
            observations = {**observations, **rows, "counts": allowed.sum(1)}
        self.observations = observations
        self.actions, self.counts = observations["actions"].long(), observations["counts"]
        self.size = len(self.counts)

    @cached_property
    def starts(self) -> Tensor:
        return self.counts.cumsum(0) - self.counts

    @cached_property
    def owners(self) -> Tensor:
        return torch.repeat_interleave(self.counts, output_size=len(self.actions))

    @property
    def rows(self) -> Tensor:
        return self.observations["moves"]

    @property
    def summary(self) -> Tensor:
        return self.observations["summary"]

    def sum(self, values: Tensor) -> Tensor:
        """Of one number for each row, by position."""
        return values.new_zeros(self.size).index_add(0, self.owners, values)

    def max(self, values: Tensor) -> Tensor:
        return values.new_zeros(self.size).scatter_reduce(
            0, self.owners, values, "amax", include_self=False
        )

    def spread(self, values: Tensor) -> Tensor:
        """Each position's value, for each of its rows."""
        return values.index_select(0, self.owners)

    def argmax(self, values: Tensor) -> Tensor:
        """The row of each position's largest value. A finished game gets the one after the last."""
        # Places within a position are exact as floats, which every device can reduce.
        places = torch.arange(len(values), device=values.device) - self.spread(self.starts)
        best = self.max(places.float() * (values == self.spread(self.max(values))))
        return torch.where(self.counts > 0, self.starts + best.long(), len(values))

    def log_softmax(self, logits: Tensor) -> Tensor:
        logits = logits - self.spread(self.max(logits.detach()))
        return logits - self.spread(self.sum(logits.exp()).log())

    def choose(self, logits: Tensor, deterministic: bool) -> tuple[Tensor, Tensor]:
        """An action for each position, and the log of its chance. A finished game gets 0."""
        if _suits_kernels(logits) and not logits.requires_grad:
            return softmax.choose(logits, self.counts, self.actions, deterministic)
        log_probs = self.log_softmax(logits)
        if not deterministic:
            logits = logits - torch.rand_like(logits).clamp_(min=1e-20).log_().neg_().log_()
        rows, pad = self.argmax(logits), functional.pad
        return pad(self.actions, (0, 1))[rows], pad(log_probs, (0, 1))[rows]

    def assess(self, logits: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """The log of the chance of each position's chosen action, and its entropy."""
        if _suits_kernels(logits):
            return softmax.assess(logits, self.counts, self.actions, chosen)
        log_probs = self.log_softmax(logits)
        taken = self.actions == self.spread(chosen)
        return self.sum(log_probs * taken), -self.sum(log_probs.exp() * log_probs)


class _Blocks:
    """A batch's rows, rounded up to one of few sizes: bfloat16 kernels are built for each size."""

    def __init__(self, positions: Positions) -> None:
        self.used = len(positions.rows)
        self.spare = -self.used % (1 << max(self.used.bit_length() - 5, 5))
        self.owners = functional.pad(positions.owners, (0, self.spare))
        self._rows = torch.arange(self.used, device=self.owners.device)
        self._starts = positions.starts

    def sum(self, vectors: Tensor) -> Tensor:
        return functional.embedding_bag(self._rows, vectors.detach(), self._starts, mode="sum")

    def spread(self, vectors: Tensor) -> Tensor:
        rows = vectors.contiguous().index_select(0, self.owners)
        rows[self.used :] = 0
        return rows


# Summing by position and spreading to rows are each other's gradients. Saying so spares torch's
# own `index_add`, which is slow on a CPU.
class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, vectors: Tensor, blocks: _Blocks) -> Tensor:
        context.blocks = blocks
        return blocks.sum(vectors)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.blocks.spread(gradients[0]), None


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, vectors: Tensor, blocks: _Blocks) -> Tensor:
        context.blocks = blocks
        return blocks.spread(vectors)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.blocks.sum(gradients[0].contiguous()), None


_sum: Callable[[Tensor, _Blocks], Tensor] = _Sum.apply
_spread: Callable[[Tensor, _Blocks], Tensor] = _Spread.apply


@cache
def fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 on a CPU with instructions for it, where it is some four times faster."""
    native = device.type == "cpu" and get_host_cpu_features().get("avx512bf16", False)
    return torch.bfloat16 if native and torch.backends.mkldnn.is_available() else torch.float32


def prefers_kernels(like: Tensor, size: int, dtype: torch.dtype) -> bool:
    """Whether `cpu`'s kernels beat torch at products of this size, if torch would use `dtype`."""
    wide = size > _WIDEST_BEFORE_BFLOAT16 and dtype == torch.bfloat16
    return _suits_kernels(like) and not wide


class MoveNetwork(nn.Module):
    """Each move is embedded; their mean and the summary give a context; a move's logit comes from
    its embedding and the context, and the position's value from the context alone."""

    centre: Tensor
    row_scale: Tensor
    summary_scale: Tensor

    def __init__(self, width: int = 64, mixed_precision: bool = True) -> None:
        super().__init__()
        self.mixed_precision = mixed_precision
        self.embed = nn.Linear(ROW_SIZE, width)
        self.context = nn.Linear(width + SUMMARY_SIZE, 2 * width)
        self.heads = nn.Linear(2 * width, 2 * width)  # advice to the moves, then the value's layer
        self.compare = nn.Linear(width, width, bias=False)
        self.logit = nn.Linear(width, 1, bias=False)
        self.value = nn.Linear(width, 1)
        for layer in (self.embed, self.context, self.heads, self.compare):
            nn.init.orthogonal_(layer.weight)
        nn.init.orthogonal_(self.logit.weight, 0.1)
        constants = {
            "centre": (NO_CHANGE * (torch.arange(ROW_SIZE) >= CHANGES_AT)).to(torch.int8),
            "row_scale": 1 / torch.tensor(list(MOVE_FEATURES.values())),
            "summary_scale": 1 / torch.tensor(list(SUMMARY_FEATURES.values())),
        }
        for name, tensor in constants.items():
            self.register_buffer(name, tensor, persistent=False)

    def forward(self, positions: Positions) -> tuple[Tensor, Tensor]:
        """A logit for each row, and a value for each position."""
        dtype = fastest_dtype(self.centre.device) if self.mixed_precision else torch.float32
        width = self.embed.out_features
        if width % COLUMNS or not prefers_kernels(self.embed.weight, 2 * width, dtype):
            return self.in_torch(positions, dtype)
        batch = positions.rows, positions.counts, positions.summary
        return logits_and_values(batch, list(self.parameters()), dtype == torch.bfloat16)

    def in_torch(self, positions: Positions, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        """`forward` for any device and width."""

        def linear(inputs: Tensor, layer: nn.Linear, scale: Tensor | None = None) -> Tensor:
            weight = layer.weight if scale is None else layer.weight * scale
            return functional.linear(inputs.to(dtype), weight.to(dtype), layer.bias.to(dtype))

        blocks = _Blocks(positions)
        rows = functional.pad(positions.rows.to(torch.int8) - self.centre, (0, 0, 0, blocks.spare))
        embedded = linear(rows, self.embed, self.row_scale).relu_()
        mean = _sum(embedded, blocks) / positions.counts.clamp(min=1)[:, None].to(dtype)
        summary = (positions.summary * self.summary_scale).to(dtype)
        context = linear(torch.cat([mean, summary], 1), self.context).relu_()
        advice, outlook = linear(context, self.heads).chunk(2, 1)
        hidden = _spread(advice, blocks).addmm_(embedded, self.compare.weight.T.to(dtype))
        logits = functional.linear(hidden.relu_(), self.logit.weight.to(dtype))
        return logits[: blocks.used, 0].float(), self.value(outlook.relu().float())[:, 0]
