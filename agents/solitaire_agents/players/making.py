"""Agents from names, paths, classes, functions and models."""

import inspect
import os
import pkgutil
import re
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solitaire_agents.players.adapters import one_at_a_time, shown_to
from solitaire_agents.players.agent import Agent, BatchAgent, begin_deal
from solitaire_agents.players.sb3_model import ModelAgent, is_model
from solitaire_gym import Tables, View
from solitaire_gym.support.checks import suggestion, whole_number

BUILT_IN = {
    "random": "solitaire_agents.players.uniform:RandomAgent",
    "greedy": "solitaire_agents.players.greedy:GreedyAgent",
    "policy": "solitaire_agents.policy.agent:PolicyAgent",
    "piles": "solitaire_agents.policy.agent:PilesAgent",
    "search": "solitaire_agents.search.agent:SearchAgent",
}
NETWORKS = ("policy", "piles", "search")
"""The built-in agents that play by shipped weights."""
MAX_SEED = 2**63 - 1
_IMPORT_PATH = re.compile(r"[\w.]+:[\w.]+")


@dataclass(frozen=True)
class _FunctionAgent:
    function: Callable[[View], int]

    def reset(self) -> None:
        pass

    def act(self, view: View) -> int:
        return self.function(view)


def make(agent: Any, env: Any, seed: int = 0, **options: Any) -> Agent:
    """An agent for the environment's game and keywords; `ValueError` says why there can be none.

    Args:
        agent: "random", "greedy", "policy", "piles" or "search"; the path of a saved policy, which
            is only ever read as safetensors; an `Agent`, a `BatchAgent` or the class of one; a
            function from a view to an action; an SB3 model; or "module:name" for any of these.
        env: An environment, single or vector, or its `Tables`.
        seed: For the agent's own choices.
        options: For the class, which also gets `tables` and `seed` if it has such parameters.

    Returns:
        An object with `act(view)`, ready for a first deal. Call its `reset()` before each other;
        only an agent of your own may lack one.
    """
    tables = env if isinstance(env, Tables) else getattr(env, "unwrapped", env).tables
    player = one_at_a_time(build(agent, tables, seed, options), tables)
    begin_deal(player)
    return player


def build(agent: Any, tables: Tables, seed: int, options: Mapping[str, Any]) -> Agent | BatchAgent:
    """As `make`, but an agent that takes batches is left as it is."""
    seed = whole_number("seed", seed, 0, MAX_SEED)
    if path := policy_path(agent):
        agent, options = "policy", {"path": path, **options}
    is_ours = isinstance(agent, str) and agent.lower() in BUILT_IN
    if is_ours and agent.lower() in NETWORKS and options.get("path") is None:
        from solitaire_agents.players.plain_rules import PlainRulesPlayer, as_trained

        if eased := as_trained(tables):
            return PlainRulesPlayer(make(agent, eased, seed, **options), tables, eased)
    agent = resolve(agent)
    if inspect.isclass(agent):
        agent, options = _construct(agent, shown_to(agent, tables), seed, options), {}
    if options:
        raise ValueError(f"Only an agent's class takes options, such as {next(iter(options))!r}.")
    if isinstance(agent, Agent | BatchAgent):
        return agent
    if is_model(agent):
        return ModelAgent(tables, agent)
    if callable(agent):
        return _FunctionAgent(agent)
    raise ValueError(
        f"{reprlib.repr(agent)} is not an agent: it has no method act(view), nor "
        "act_batch(observations, masks, starts)."
    )


def policy_path(agent: object) -> Path | None:
    """The saved policy that `agent` names, if it is a path. A run's folder will do."""
    if not isinstance(agent, str | os.PathLike):
        return None
    if isinstance(agent, str) and (agent.lower() in BUILT_IN or _IMPORT_PATH.fullmatch(agent)):
        return None
    path = Path(agent).expanduser()
    if path.is_dir() and agent:
        path /= "policy.safetensors"
    if not path.is_file():
        raise ValueError(
            f"There is no agent or policy file {str(path)[:200]!r}.{suggestion(agent, BUILT_IN)} "
            f"Give one of {', '.join(BUILT_IN)}, the path of a saved policy, or module:Class."
        )
    return path


def resolve(name: Any) -> Any:
    """The object that a built-in name or "module:name" stands for. Other objects pass through."""
    if not isinstance(name, str):
        return name
    try:
        return pkgutil.resolve_name(BUILT_IN.get(name.lower(), name))
    except Exception as error:  # Importing a user's module runs the user's code.
        raise ValueError(f"Cannot load {name!r}: {type(error).__name__}: {error}") from error


def check_options(function: Callable[..., Any], name: str, options: Mapping[str, Any]) -> None:
    """Raise `ValueError` if the function cannot be called with just these keywords."""
    signature = inspect.signature(function)
    try:
        signature.bind(**options)
    except TypeError as error:
        known = ", ".join(key for key in signature.parameters if key not in ("tables", "seed"))
        raise ValueError(f"{name}: {error}. Its options are: {known or 'none'}.") from None


def _construct(cls: type, tables: Tables, seed: int, options: Mapping[str, Any]) -> object:
    parameters = inspect.signature(cls).parameters
    given = {"tables": tables, "seed": seed}
    arguments = {name: value for name, value in given.items() if name in parameters}
    arguments.update(options)
    check_options(cls, cls.__name__, arguments)
    return cls(**arguments)
