"""A benchmark's results, and the ways to look at them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from solitaire_agents.benchmarking import reports
from solitaire_agents.benchmarking.journal import Records, read_journal
from solitaire_agents.benchmarking.outcomes import (
    Difference,
    Evaluation,
    Record,
    Winnability,
    difference,
)
from solitaire_agents.files import documents
from solitaire_gym import find_game
from solitaire_gym.support.storage import FilePath


class Results:
    """Records by game and agent, as in `results["Golf", "greedy"]`. Printing gives the table.

    A game with keywords is named as in the table: "Klondike,draw=1".
    """

    def __init__(self, records: Iterable[Record]) -> None:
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
        return [record for record in self if isinstance(record, Evaluation)]

    @property
    def winnability(self) -> list[Winnability]:
        return [record for record in self if isinstance(record, Winnability)]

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
        return reports.table(self.players, self.winnability, self.differences(compare))

    def to_json(self, compare: tuple[str, str] | None = None) -> dict[str, Any]:
        return {
            **documents.header("summary"),
            "players": [record.to_json() for record in self.players],
            "winnability": [record.to_json() for record in self.winnability],
            "differences": [asdict(found) for found in self.differences(compare)],
        }

    def save_csv(self, path: FilePath) -> None:
        reports.save_csv(self.players, self.winnability, path)

    def save_chart(self, path: FilePath) -> None:
        """A PNG, SVG or PDF file, by its ending."""
        from solitaire_agents.benchmarking.chart import save_chart

        save_chart(self.players, self.winnability, path)


def check_players(players: Iterable[str], names: Iterable[str]) -> None:
    known = dict.fromkeys(players)
    for name in names:
        if name not in known:
            raise ValueError(f"Cannot compare {name!r}: the players are {', '.join(known)}.")


def load_results(*paths: FilePath) -> Results:
    """Everything in one or more files that `benchmark` wrote."""
    records: Records = {}
    for path in paths:
        read_journal(path, records)
    if not records:
        raise ValueError(f"There are no results in {', '.join(map(str, paths))}.")
    return Results(records.values())
