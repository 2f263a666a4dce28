"""A benchmark's results, and the ways to look at them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np

from solitaire_agents.benchmarking import reports
from solitaire_agents.benchmarking.aggregates import Aggregate, aggregate, scores_by_agent
from solitaire_agents.benchmarking.journal import Records, read_journal
from solitaire_agents.benchmarking.outcomes import (
    Difference,
    Evaluation,
    Record,
    Winnability,
    difference,
)
from solitaire_agents.benchmarking.suites import Suite, named_suite
from solitaire_agents.benchmarking.suites import suite as find_suite
from solitaire_agents.files import documents
from solitaire_gym import Array, find_game
from solitaire_gym.support.storage import FilePath


class Results:
    """Records by game and agent, as in `results["Golf", "greedy"]`. Printing gives the table.

    A game with keywords is named as in the table: "Klondike,draw=1". `suite` is the suite that
    was played, if any.
    """

    def __init__(self, records: Iterable[Record], suite: Suite | None = None) -> None:
        self.suite = suite
        self._records: Records = {(record.game, record.agent): record for record in records}

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records.values())

    def __getitem__(self, key: tuple[str, str]) -> Any:
        """An `Evaluation`, or for the solver a `Winnability`."""
        game, agent = key
        if key not in self._records:
            name, comma, keywords = game.partition(",")
            game = find_game(name).name + comma + keywords
        if (game, agent) not in self._records:
            known = ", ".join(dict.fromkeys(record.agent for record in self))
            raise KeyError(f"There is no result for {agent!r} in {game}. The agents are: {known}.")
        return self._records[game, agent]

    def __repr__(self) -> str:
        return self.table()

    @property
    def players(self) -> list[Evaluation]:
        """The records of the agents that see only what a person would."""
        return [record for record in self if isinstance(record, Evaluation)]

    @property
    def winnability(self) -> list[Winnability]:
        """The solver's records."""
        return [record for record in self if isinstance(record, Winnability)]

    @cached_property
    def _scores(self) -> dict[str, Array]:
        if self.suite is None:
            raise ValueError('Only a suite has normalised scores, as in benchmark("core", ...).')
        return scores_by_agent(self.suite, self.players)

    def normalized(self, agent: str | None = None) -> Array:
        """A suite's mean scores, on a scale where random play has 0 and our best player 1.

        Args:
            agent: Whose runs to give. By default every agent's, one agent after another.

        Returns:
            An array of shape (runs, games), with the games in the order of `suite.games`.
        """
        if agent not in (None, *self._scores) or not self._scores:
            known = ", ".join(self._scores) or "none"
            raise ValueError(
                f"{agent or 'An agent'} must have played every game of the suite. Those that "
                f"have are: {known}."
            )
        chosen = self._scores if agent is None else [agent]
        return np.concatenate([self._scores[each].mean(2) for each in chosen])

    @cached_property
    def aggregates(self) -> list[Aggregate]:
        """For each agent that has played every game of the suite; empty without a suite."""
        if self.suite is None:
            return []
        return [aggregate(agent, scores, self.suite) for agent, scores in self._scores.items()]

    def difference(self, game: str, first: str, second: str) -> Difference:
        """How much better one player did than another, deal by deal."""
        check_players([record.agent for record in self.players], (first, second))
        return difference(self[game, first], self[game, second])

    def differences(self, compare: tuple[str, str] | None = None) -> list[Difference]:
        """For each game that both played. With just two players, the second less the first."""
        players = list(dict.fromkeys(record.agent for record in self.players))
        if compare is None and len(players) != 2:
            return []
        first, second = compare or (players[1], players[0])
        check_players(players, (first, second))
        rivals = {record.game: record for record in self.players if record.agent == second}
        return [
            difference(record, rivals[record.game])
            for record in self.players
            if record.agent == first
            and record.game in rivals
            and not record.outcomes.keys().isdisjoint(rivals[record.game].outcomes)
        ]

    def table(self, compare: tuple[str, str] | None = None) -> str:
        """The report as text. `compare` names two players, to show the first less the second."""
        text = reports.table(self.players, self.winnability, self.differences(compare))
        if self.suite and self.players:
            return f"{text}\n\n{reports.suite_table(self.suite, self.aggregates, self.players)}"
        return text

    def to_json(self, compare: tuple[str, str] | None = None) -> dict[str, Any]:
        """The report's figures, as `benchmark --json` prints them."""
        figures = {
            **documents.header("summary"),
            "players": [record.to_json() for record in self.players],
            "winnability": [record.to_json() for record in self.winnability],
            "differences": [asdict(found) for found in self.differences(compare)],
        }
        if self.suite:
            partial = any(record.deals < len(self.suite.deals) for record in self)
            partial |= len(self._records) < len(self.suite.games) * len({r.agent for r in self})
            figures["suite"] = self.suite.to_json() | {"partial": partial}
            figures["aggregates"] = [asdict(each) for each in self.aggregates]
        return figures

    def save_csv(self, path: FilePath) -> None:
        """A row for each game and agent."""
        reports.save_csv(self.players, self.winnability, path)

    def save_chart(self, path: FilePath) -> None:
        """A PNG, SVG or PDF file, by its ending: win rates, or a suite's normalised scores."""
        from solitaire_agents.benchmarking import chart

        if self.suite and self.aggregates:
            chart.save_suite_chart(self.suite, self.aggregates, path)
        else:
            chart.save_chart(self.players, self.winnability, path)


def check_players(players: Iterable[str], names: Iterable[str]) -> None:
    known = dict.fromkeys(players)
    for name in names:
        if name not in known:
            raise ValueError(f"Cannot compare {name!r}: the players are {', '.join(known)}.")


def load_results(*paths: FilePath, suite: Suite | str | None = None) -> Results:
    """Everything in one or more files that `benchmark` wrote.

    Args:
        paths: The files.
        suite: Keep only this suite's games and deals, and report on it. Files that hold one suite
            and nothing else need not be told.
    """
    records: Records = {}
    for path in paths:
        read_journal(path, records)
    named = {name for record in records.values() for name in record.suites}
    if suite is not None:
        suite = find_suite(suite)
    elif len(named) == 1:
        suite = named_suite(*named)
    kept = list(records.values() if suite is None else _within(suite, records.values()))
    if not kept:
        what = "results" if suite is None else f"results for {suite.name}"
        raise ValueError(f"There are no {what} in {', '.join(map(str, paths))}.")
    return Results(kept, suite)


def _within(suite: Suite, records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record.name in suite.games and suite.allows(record.keywords):
            outcomes = {deal: each for deal, each in record.outcomes.items() if deal in suite.deals}
            if outcomes:
                yield replace(record, outcomes=outcomes)
