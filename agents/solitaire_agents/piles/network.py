"""The network that reads the piles, written once for NumPy and for torch.

Each known card is embedded from its row of the graph. An action is scored from the sums of the
embeddings in its bags, and a position is valued from the sums in its zones, without the mask.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from solitaire_agents.piles.graph import Bags, CardGraph, GraphReader, packed_table
from solitaire_agents.piles.layout import (
    ACTION,
    ACTION_BAGS,
    CARD,
    POOLS,
    SUMMARY,
    layer_shapes,
)
from solitaire_gym import Array, States, Tables, make_roster
from solitaire_gym.kernels import entry

_LONG_BAGS = ("lower_in_source", "lower_in_target")


def input_scales(width: int) -> dict[str, Array]:
    """For the layers whose inputs are counts or sums: what brings each near to 1."""
    card = layer_shapes(width)["card"][0]
    bags = np.repeat([4 if bag in _LONG_BAGS else 1 for bag in ACTION_BAGS], card)
    sizes = {
        "embed": list(CARD.values()),
        "context": [*[8] * (len(POOLS) * card), *SUMMARY.values()],
        "action": [*bags, *ACTION.values()],
    }
    return {name: 1 / np.array(each, np.float32) for name, each in sizes.items()}


class Operations(Protocol):
    def numbers(self, rows: Array) -> Any:
        """Bytes as this library's floats."""

    def layer(self, name: str, *inputs: Any) -> Any:
        """A linear layer on inputs that stand side by side."""

    def relu(self, values: Any) -> Any:
        """It may overwrite its argument."""

    def sums(self, vectors: Any, bags: Bags) -> Any:
        """A row for each bag."""


def forward(do: Operations, graph: CardGraph) -> tuple[Any, Any]:
    """A logit for each allowed action, and a value for each position."""
    cards = do.relu(do.layer("card", do.relu(do.layer("embed", do.numbers(graph.cards)))))
    size = cards.shape[1]
    pools = do.sums(cards, graph.pools).reshape(-1, len(POOLS) * size)
    context = do.relu(do.layer("context", pools, do.numbers(graph.summaries)))
    values = do.layer("value", do.relu(do.layer("outlook", context)))
    bags = do.sums(cards, graph.action_bags).reshape(-1, len(ACTION_BAGS) * size)
    advice = do.sums(do.layer("advice", context), graph.owners)
    actions = do.relu(do.layer("action", bags, do.numbers(graph.actions)) + advice)
    logits = do.layer("logit", do.relu(do.layer("compare", actions)))
    return logits[: len(graph.owners.members), 0], values[:, 0]


@entry
def _linear(inputs: Array, weight: Array, bias: Array) -> Array:
    """It skips zeros, which most inputs are. NumPy's product would round a row differently in
    another batch, and its threads stall when every core is busy."""
    out = np.empty((len(inputs), len(bias)), np.float32)
    places = np.empty(len(weight) + 1, np.uint64)
    for row in range(len(inputs)):
        values, total, count = inputs[row], out[row], 0
        for place in range(len(weight)):
            places[count] = place
            count += values[place] != 0
        for i in range(len(bias)):
            total[i] = bias[i]
        for place in places[:count]:
            value, weights = values[place], weight[place]
            for i in range(len(bias)):
                total[i] += value * weights[i]
    return out


@entry
def _bag_sums(vectors: Array, members: Array, starts: Array) -> Array:
    sums = np.zeros((len(starts) - 1, vectors.shape[1]), np.float32)
    for bag in range(len(sums)):
        for member in members[starts[bag] : starts[bag + 1]]:
            for i in range(vectors.shape[1]):
                sums[bag, i] += vectors[member, i]
    return sums


class PileReader:
    """A policy that reads "piles" or "cards", without torch, for one game."""

    def __init__(self, tensors: Mapping[str, Array], kind: str, tables: Tables) -> None:
        width = len(tensors["embed.bias"])
        self._reader = GraphReader(make_roster(tables), kind)
        scales = input_scales(width)
        self._layers = {
            name: (
                (tensors[f"{name}.weight"] * scales.get(name, 1)).T.astype(np.float32, order="C"),
                tensors[f"{name}.bias"].astype(np.float32),
            )
            for name in layer_shapes(width)
        }

    def observe(self, states: States) -> dict[str, Array]:
        return packed_table(states, self._reader.kind)

    def logits_and_values(self, packed: dict[str, Array]) -> tuple[Array, Array]:
        return forward(self, self._reader.graph(packed))

    def numbers(self, rows: Array) -> Array:
        return rows.astype(np.float32)

    def layer(self, name: str, *inputs: Array) -> Array:
        weight, bias = self._layers[name]
        return _linear(np.hstack(inputs) if len(inputs) > 1 else inputs[0], weight, bias)

    def relu(self, values: Array) -> Array:
        return np.maximum(values, 0, out=values)

    def sums(self, vectors: Array, bags: Bags) -> Array:
        return _bag_sums(vectors, *bags)
