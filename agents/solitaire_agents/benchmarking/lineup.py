"""Who plays each game, from the agents as a user lists them."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from solitaire_agents.benchmarking.entrants import (
    Entrant,
    checked_label,
    default_label,
    entrant_from,
    listed,
    with_options,
)
from solitaire_gym import find_game

GAME_FIELD = "{game}"
_RUN = re.compile(r"(.+)#\d+")


def agent_of(label: str) -> str:
    """The agent whose run has this label: "mine" for "mine#2", and for "mine" itself."""
    run = _RUN.fullmatch(label)
    return run[1] if run else label


def runs_of(agents: Any) -> dict[str, tuple[Any, int]]:
    """By label, each run's entry and what to add to its seed."""
    if isinstance(agents, Mapping):
        labelled = list(agents.items())
    else:
        labelled = [(default_label(entry), entry) for entry in listed(agents)]
    runs: dict[str, tuple[Any, int]] = {}
    for name, given in labelled:
        several = type(given) in (list, tuple) and with_options(given)[0] is given
        if several and not (given and isinstance(agents, Mapping)):
            raise ValueError('Give an agent\'s runs in a dict, as {"mine": [first, second]}.')
        for index, entry in enumerate(given if several else [given]):
            label = checked_label(f"{checked_label(name)}#{index + 1}" if several else name)
            if label in runs:
                raise ValueError(f"Two agents are called {label!r}; give each a name of its own.")
            runs[label] = entry, index
    return runs


def lineup(agents: Any, seed: int, games: Sequence[str]) -> list[list[Entrant]]:
    """For each run, its entrant in each of the games. One that plays them all is one object."""
    lines = []
    for label, (entry, index) in runs_of(agents).items():
        if _differs_by_game(entry):
            entries = [_for_game(label, entry, game) for game in games]
            lines.append([entrant_from(label, each, seed, index) for each in entries])
        else:
            lines.append([entrant_from(label, entry, seed, index)] * len(games))
    return lines


def _has_field(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and GAME_FIELD in os.fspath(value)


def _differs_by_game(entry: Any) -> bool:
    agent, options = with_options(entry)
    return isinstance(agent, Mapping) or any(map(_has_field, (agent, *options.values())))


def _for_game(label: str, entry: Any, game: str) -> tuple[Any, dict[str, Any]]:
    def filled(value: Any) -> Any:
        return os.fspath(value).replace(GAME_FIELD, game) if _has_field(value) else value

    agent, options = with_options(entry)
    if isinstance(agent, Mapping):
        by_name = {name if name == game else find_game(name).name: agent[name] for name in agent}
        if game not in by_name:
            raise ValueError(f"{label} has no agent for {game}, only for: {', '.join(by_name)}.")
        agent, own = with_options(by_name[game])
        options |= own
    return filled(agent), {name: filled(value) for name, value in options.items()}
