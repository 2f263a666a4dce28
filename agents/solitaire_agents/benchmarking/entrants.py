"""Who takes part in a benchmark, and how an entrant is recognised when a run resumes."""

import hashlib
import inspect
import os
import site
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cloudpickle

import solitaire_agents
import solitaire_gym
from solitaire_agents.benchmarking.outcomes import with_keywords
from solitaire_agents.players.making import BUILT_IN, MAX_SEED, NETWORKS, policy_path, resolve
from solitaire_agents.players.sb3_model import Model, is_model
from solitaire_agents.policy.file import Policy
from solitaire_gym.support.checks import whole_number

SOLVER = "solver"
MAX_LABEL = 200
OUR_FOLDERS = (*solitaire_agents.__path__, *solitaire_gym.__path__)
_LIBRARIES = (*OUR_FOLDERS, sysconfig.get_path("stdlib"), *site.getsitepackages())
_WEIGHTS = Path(__file__).parents[1] / "weights"


def is_solver(agent: object) -> bool:
    return isinstance(agent, str) and agent.lower() == SOLVER


@dataclass(frozen=True)
class Entrant:
    label: str
    agent: Any
    """Whatever `make` takes, or "solver"."""
    options: Mapping[str, Any]
    seed: int

    @property
    def is_solver(self) -> bool:
        return is_solver(self.agent)

    @property
    def is_built_in(self) -> bool:
        """Whether all of its code is ours, as that of a policy file is."""
        return is_our_name(self.agent) or policy_path(self.agent) is not None

    @cached_property
    def pickled(self) -> bytes:
        """For workers. Unlike pickle, cloudpickle can carry a class from a script or notebook."""
        bare = Entrant(self.label, self.agent, self.options, self.seed)
        # A worker that imported the user's module would miss what this process has changed in it.
        with suppress(Exception), _by_value(inspect.getmodule(_definition(self.agent))):
            return cloudpickle.dumps(bare)
        return cloudpickle.dumps(bare)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((sorted(self.options.items()), self.seed)).encode())
        saved = self.options.get("path") if is_our_name(self.agent) else None
        for part in (_our_source(), *_substance(self.agent), *(_substance(saved) if saved else ())):
            digest.update(part)
        return digest.hexdigest()


def is_our_name(agent: object) -> bool:
    return isinstance(agent, str) and agent.lower() in (SOLVER, *BUILT_IN)


def _definition(agent: Any) -> Any:
    return agent if hasattr(agent, "__qualname__") else type(agent)


@contextmanager
def _by_value(module: Any) -> Iterator[None]:
    """Have cloudpickle copy what a module defines, unless it is a library's or ours."""
    theirs = not getattr(module, "__file__", _LIBRARIES[0]).startswith(_LIBRARIES)
    chosen = theirs and module.__name__ not in cloudpickle.list_registry_pickle_by_value()
    if chosen:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        if chosen:
            cloudpickle.unregister_pickle_by_value(module)


@cache
def _our_source() -> bytes:
    """Any edit to the engine or the agents may change an outcome."""
    paths = sorted(path for folder in OUR_FOLDERS for path in Path(folder).rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).digest()


def _substance(agent: Any) -> Iterator[bytes]:
    """What can be told of how an agent plays: its name, file, weights or source."""
    if is_our_name(agent):
        yield agent.lower().encode()
        if agent.lower() in NETWORKS:
            yield from map(Path.read_bytes, sorted(_WEIGHTS.glob("*.safetensors")))
        return
    if path := policy_path(agent):
        with path.open("rb") as file:
            yield hashlib.file_digest(file, "sha256").digest()
        return
    agent = resolve(agent)
    if is_model(agent) and hasattr(policy := Model.of(agent).policy, "parameters_to_vector"):
        yield policy.parameters_to_vector().tobytes()
    if isinstance(agent, Policy):
        yield from (weights.tobytes() for _, weights in sorted(agent.tensors.items()))
    definition = _definition(agent)
    yield definition.__qualname__.encode()
    with suppress(OSError, TypeError):
        yield inspect.getsource(definition).encode()


def with_options(entry: Any) -> tuple[Any, dict[str, Any]]:
    """A game or an agent, given alone or as a pair with its options."""
    if isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], Mapping):
        return entry[0], dict(entry[1])
    return entry, {}


def listed(entries: Any) -> list[Any]:
    """Several games or agents, or just one."""
    several = isinstance(entries, Iterable) and not isinstance(entries, str)
    return list(entries) if several and with_options(entries)[0] is entries else [entries]


def default_label(entry: Any) -> str:
    agent, options = with_options(entry)
    if is_our_name(agent):
        return with_keywords(agent.lower(), options)[:MAX_LABEL]
    if isinstance(agent, str | os.PathLike):
        return with_keywords(os.fspath(agent), options)[-MAX_LABEL:]
    return with_keywords(getattr(agent, "__name__", type(agent).__name__), options)[:MAX_LABEL]


def checked_label(label: object) -> str:
    if not (isinstance(label, str) and label.isprintable() and 0 < len(label) <= MAX_LABEL):
        raise ValueError(f"A name is 1 to {MAX_LABEL} printable characters, not {label!r:.60}.")
    return label


def entrant_from(label: str, entry: Any, seed: int, run: int = 0) -> Entrant:
    """The runs of one agent have seeds that count up from `seed`, unless their options say."""
    agent, options = with_options(entry)
    seed = (whole_number("seed", seed, 0, MAX_SEED) + run) % (MAX_SEED + 1)
    own_seed = whole_number("seed", options.pop("seed", seed), 0, MAX_SEED)
    if is_model(agent):
        agent = Model.of(agent)  # Its environments and buffers need not travel to workers.
    return Entrant(checked_label(label), agent, options, own_seed)


def entrants_from(entries: Iterable[Any], seed: int) -> list[Entrant]:
    """Agents under their default labels."""
    return [entrant_from(default_label(entry), entry, seed) for entry in entries]
