"""An agent's one figure on a suite, from its runs' scores in the suite's games."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from solitaire_agents.benchmarking.lineup import agent_of
from solitaire_agents.benchmarking.outcomes import Evaluation
from solitaire_agents.benchmarking.statistics import Interval
from solitaire_agents.benchmarking.suites import Suite
from solitaire_gym import Array

RESAMPLES = 2000
_DRAWS_AT_ONCE = 2**22


@dataclass(frozen=True)
class Aggregate:
    """One agent's normalised scores on a suite, over all its runs and the games."""

    agent: str
    """Its label, without the number of a run."""
    iqm: float
    """The interquartile mean: that of the middle half of the scores."""
    iqm_interval: Interval
    """Its 95% bootstrap interval."""
    mean: float
    """The mean of the scores."""
    mean_interval: Interval
    """Its 95% bootstrap interval."""
    runs: int
    """How many runs count."""
    deals: int
    """How many of the suite's deals count, in each game."""
    partial: bool
    """Whether those are fewer than all."""
    normalized: list[list[float]]
    """The scores, of shape (runs, games)."""


def scores_by_agent(suite: Suite, players: Sequence[Evaluation]) -> dict[str, Array]:
    """Each deal's normalised score, in arrays of shape (runs, games, deals).

    A run counts once it has played every game. The deals are the suite's first, as many as all of
    an agent's runs have played in all the games.
    """
    by_run: dict[str, dict[str, list[int]]] = {}
    for record in players:
        played = takewhile(record.outcomes.__contains__, suite.deals)
        scores = [record.outcomes[deal].score for deal in played]
        by_run.setdefault(record.agent, {})[record.name] = scores
    by_agent: dict[str, list[list[list[int]]]] = {}
    for label, games in by_run.items():
        if all(games.get(game) for game in suite.games):
            by_agent.setdefault(agent_of(label), []).append([games[game] for game in suite.games])
    zero, one = np.array([suite.anchors[game] for game in suite.games]).T[:, :, None]
    arrays = {}
    for agent, runs in by_agent.items():
        deals = min(len(game) for run in runs for game in run)
        raw = np.array([[game[:deals] for game in run] for run in runs])
        arrays[agent] = (raw - zero) / (one - zero)
    return arrays


def aggregate(agent: str, scores: Array, suite: Suite) -> Aggregate:
    """From one array of `scores_by_agent`."""
    from scipy.stats import trim_mean  # Slow to import.

    runs, games, deals = scores.shape
    rng = np.random.default_rng(0)
    tables = np.hstack([_resampled(scores[:, game], rng) for game in range(games)])
    normalized = scores.mean(2)
    return Aggregate(
        agent,
        float(trim_mean(normalized.ravel(), 0.25)),
        _middle_95(trim_mean(tables, 0.25, axis=1)),
        float(normalized.mean()),
        _middle_95(tables.mean(1)),
        runs,
        deals,
        deals < len(suite.deals),
        normalized.tolist(),
    )


def _resampled(scores: Array, rng: np.random.Generator) -> Array:
    """One game's (runs, deals) scores as (RESAMPLES, runs) means, with both axes drawn anew.

    Drawing only runs would give a single run an interval of no width. The runs played the same
    deals, so they share each draw of those.
    """
    runs, deals = scores.shape
    parts = np.array_split(np.arange(RESAMPLES), -(-RESAMPLES * scores.size // _DRAWS_AT_ONCE))
    draws = (rng.integers(deals, size=(len(part), deals)) for part in parts)
    means = np.hstack([scores.take(drawn, axis=1).mean(2) for drawn in draws]).T
    return np.take_along_axis(means, rng.integers(runs, size=(RESAMPLES, runs)), axis=1)


def _middle_95(values: Array) -> Interval:
    low, high = np.percentile(values, (2.5, 97.5)).tolist()
    return low, high
