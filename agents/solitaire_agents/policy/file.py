"""Policies on disk: safetensors with versioned metadata, so loading one runs no code."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from solitaire_agents.piles import layout as graph_layout
from solitaire_gym import Array
from solitaire_gym.features import layout
from solitaire_gym.support.checks import one_of
from solitaire_gym.support.storage import write_atomically

VERSION = 1
OBSERVATIONS = ("moves", "piles", "cards")
MAX_WIDTH = 512
MAX_BYTES = 64 * 2**20
_ZIP_MARK = b"PK\x03\x04"
_MOVE_INPUTS = {
    "version": layout.VERSION,
    "move": list(layout.MOVE_FEATURES),
    "summary": list(layout.SUMMARY_FEATURES),
}
_PILE_INPUTS = {
    "version": graph_layout.VERSION,
    "card": list(graph_layout.CARD),
    "action": [*graph_layout.ACTION, *graph_layout.ACTION_BAGS],
    "summary": [*graph_layout.SUMMARY, *graph_layout.POOLS],
}


def tensor_shapes(width: int, observation: str = "moves") -> dict[str, tuple[int, ...]]:
    """The weights of `training.network.MoveNetwork`, or of the network that reads the piles."""
    if observation != "moves":
        shapes: dict[str, tuple[int, ...]] = {}
        for name, shape in graph_layout.layer_shapes(width).items():
            shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
        return shapes
    return {
        "embed.weight": (width, layout.ROW_SIZE),
        "embed.bias": (width,),
        "context.weight": (2 * width, width + layout.SUMMARY_SIZE),
        "context.bias": (2 * width,),
        "heads.weight": (2 * width, 2 * width),
        "heads.bias": (2 * width,),
        "compare.weight": (width, width),
        "logit.weight": (1, width),
        "value.weight": (1, width),
        "value.bias": (1,),
    }


def is_sound(tensor: Array) -> bool:
    """Whether these are floats, and small enough that no sum in the network overflows."""
    return tensor.dtype.kind == "f" and bool((np.abs(tensor) < 1e4).all())


def _checksum(tensors: Mapping[str, Array], metadata: Mapping[str, str]) -> str:
    digest = hashlib.sha256(json.dumps(dict(metadata), sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {tensor.shape}".encode() + tensor.tobytes())
    return digest.hexdigest()


def write_tensors(
    path: Path, kind: str, tensors: Mapping[str, Array], facts: Mapping[str, Any], observation: str
) -> None:
    facts = {"features": _MOVE_INPUTS if observation == "moves" else _PILE_INPUTS, **facts}
    metadata = {name: json.dumps(value, default=np.generic.item) for name, value in facts.items()}
    metadata |= {"format": f"solitaire-gym {kind}", "version": str(VERSION)}
    arrays = {name: np.asarray(tensor, order="C") for name, tensor in tensors.items()}
    metadata["checksum"] = _checksum(arrays, metadata)
    write_atomically(path, safetensors.numpy.save(arrays, metadata))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, Array], dict[str, Any]]:
    """The tensors and facts of a file that `write_tensors` wrote for today's features."""
    if path.stat().st_size > MAX_BYTES or not path.is_file():
        raise ValueError(f"{path} is not a {kind}, which is a file of at most 64 MB.")
    with path.open("rb") as stream:
        if stream.read(4) == _ZIP_MARK:
            raise ValueError(
                f"{path} is a zip archive, as Stable-Baselines3 saves a model, and not a "
                "safetensors file. Loading a model can run code, so do that in a module of your "
                "own, as `model = MaskablePPO.load(...)`, and give --agent my_module:model."
            )
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            checksum = metadata.pop("checksum", None)  # The first release wrote none.
            ours = metadata.get("format") == f"solitaire-gym {kind}"
            tensors = {name: file.get_tensor(name) for name in (file.keys() if ours else ())}
        facts = {name: json.loads(metadata[name]) for name in metadata.keys() - {"format"} if ours}
    except (safetensors.SafetensorError, ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a safetensors file: {error}") from None
    if not ours:
        raise ValueError(f"{path} is a safetensors file, but not a solitaire-gym {kind}.")
    if facts.get("version") != VERSION:
        raise ValueError(
            f"{path} is a {kind} of version {facts.get('version')}; this release reads {VERSION}."
        )
    if facts.get("features") not in (_MOVE_INPUTS, _PILE_INPUTS):
        raise ValueError(f"{path} was trained on other features than this release computes.")
    if checksum not in (None, _checksum(tensors, metadata)):
        raise ValueError(f"{path} is damaged: its contents do not match its checksum.")
    for name, tensor in tensors.items() if checksum is None else ():
        if name.endswith(".weight") and not tensor.any():
            raise ValueError(f"{path} is damaged: all of its tensor {name} is zero.")
    return tensors, facts


@dataclass(frozen=True, eq=False)
class Policy:
    """A trained network, and what it was trained on."""

    tensors: Mapping[str, Array] = field(repr=False)
    games: tuple[str, ...]
    keywords: Mapping[str, Any]
    training: Mapping[str, Any] = field(default_factory=dict)
    """For the reader: the algorithm, the steps and so on."""

    def __post_init__(self) -> None:
        shapes = {name: tensor.shape for name, tensor in self.tensors.items()}
        (width, *_) = shapes.get("embed.bias") or (0,)
        if not 0 < width <= MAX_WIDTH or shapes != tensor_shapes(width, self.observation):
            raise ValueError(
                f'its tensors are not those of a network that reads "{self.observation}"'
            )
        for name, tensor in self.tensors.items():
            if not is_sound(tensor):
                raise ValueError(f"its tensor {name} holds values that are not sound weights")

    @property
    def width(self) -> int:
        return len(self.tensors["embed.bias"])

    @property
    def observation(self) -> str:
        """What it reads: "moves", "piles" or "cards"."""
        return one_of("observation", self.keywords.get("observation", "moves"), OBSERVATIONS)

    def save(self, path: str | os.PathLike[str]) -> None:
        facts = {"games": self.games, "keywords": self.keywords, "training": self.training}
        write_tensors(Path(path), "policy", self.tensors, facts, self.observation)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Policy":
        tensors, facts = read_tensors(Path(path), "policy")
        try:
            match facts:
                case {"games": [*games], "keywords": dict(keywords), "training": dict(training)}:
                    return cls(tensors, tuple(map(str, games)), keywords, training)
            raise ValueError("its metadata lacks the games, the keywords or the training")
        except ValueError as error:
            raise ValueError(f"{path} is damaged: {error}.") from None
