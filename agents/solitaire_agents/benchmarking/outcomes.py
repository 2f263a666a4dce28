"""What happened on each deal, and what that adds up to."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal, NamedTuple

from solitaire_agents.benchmarking.statistics import (
    Interval,
    mean_interval,
    paired_proportions,
    wilson,
)
from solitaire_agents.files.replays import Replay
from solitaire_gym import Game, find_game

Verdict = Literal["won", "lost", "unknown", "failed"]


class Outcome(NamedTuple):
    deal: int
    verdict: Verdict
    """Only the solver gives "unknown". After "failed", `error` says why."""
    score: int
    seconds: float
    """CPU time, less any that went on compiling."""
    actions: Sequence[int]
    error: str = ""


def printable(text: str) -> str:
    """On one line, and free of anything that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def with_keywords(name: str, keywords: Mapping[str, Any]) -> str:
    """Such as "Klondike,draw=1", which is also how the command line takes it."""
    return ",".join([name, *(f"{key}={value}" for key, value in sorted(keywords.items()))])


@dataclass(eq=False, repr=False)
class Record(ABC):
    """One entrant's outcomes in one game, by deal."""

    name: str
    """The game's name."""
    keywords: Mapping[str, Any]
    """Its rule options and environment keywords."""
    agent: str
    """The entrant's label."""
    seed: int
    """The entrant's seed."""
    fingerprint: str
    """Differs if the rules, the agent or its seed do."""
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    """By deal: its `verdict`, `score`, `seconds`, `actions` and any `error`."""
    declaration: Game | None = None
    """For a game that is not registered under `name`."""
    suites: set[str] = field(default_factory=set)
    """In a results file, the suites that it was played for; "" stands for none."""

    @property
    def game(self) -> str:
        """The game's name with its keywords."""
        return with_keywords(self.name, self.keywords)

    @property
    def deals(self) -> int:
        """How many were played."""
        return len(self.outcomes)

    @property
    def seconds_per_game(self) -> float:
        """The mean CPU time, without compiling."""
        return fmean(outcome.seconds for outcome in self.outcomes.values())

    @property
    def failures(self) -> dict[int, str]:
        """Why the entrant failed, by deal."""
        return {deal: self.outcomes[deal].error for deal in self.deals_with("failed")}

    def deals_with(self, verdict: Verdict) -> list[int]:
        """The deals that were "won", "lost", "unknown" or "failed", in order."""
        return sorted(deal for deal, outcome in self.outcomes.items() if outcome.verdict == verdict)

    def replay(self, deal: int) -> Replay:
        """The game on one deal, up to its end or to the entrant's failure."""
        if deal not in self.outcomes:
            raise ValueError(f"{self.agent} has no result for deal {deal} of {self.game}.")
        actions = list(self.outcomes[deal].actions)
        return Replay(
            self.declaration or find_game(self.name), self.keywords, {"deal": deal}, actions
        )

    @abstractmethod
    def figures(self) -> dict[str, Any]: ...

    def to_json(self) -> dict[str, Any]:
        """The figures, as `--json` prints them."""
        return {
            "game": self.name,
            "keywords": dict(self.keywords),
            "agent": self.agent,
            "seed": self.seed,
            "first_deal": min(self.outcomes),
            "deals": self.deals,
            **self.figures(),
            "seconds_per_game": self.seconds_per_game,
            "failures": [{"deal": deal, "error": error} for deal, error in self.failures.items()],
        }


class Evaluation(Record):
    """A player's results. A deal on which it failed counts as lost, with the score reached."""

    @property
    def wins(self) -> int:
        """The number of deals won."""
        return len(self.deals_with("won"))

    @property
    def win_rate(self) -> float:
        """The share of deals won, from 0 to 1."""
        return self.wins / self.deals

    @property
    def interval(self) -> Interval:
        """Wilson's 95% interval for the win rate."""
        return wilson(self.wins, self.deals)

    @property
    def mean_score(self) -> float:
        """The mean of the final scores."""
        return fmean(outcome.score for outcome in self.outcomes.values())

    def figures(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("wins", "win_rate", "interval", "mean_score")
        }

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"{self.agent} wins {self.wins:,} of {self.deals:,} deals of {self.game}: "
            f"{self.win_rate:.1%} (95% interval {low:.1%} to {high:.1%}), mean score "
            f"{self.mean_score:.1f}, {self.seconds_per_game:.2g} CPU-seconds a game"
        )


class Winnability(Record):
    """The verdicts of the solver, which sees every card: a ceiling, not a player's result."""

    @property
    def won(self) -> int:
        """The number of deals proved winnable."""
        return len(self.deals_with("won"))

    @property
    def lost(self) -> int:
        """The number of deals proved unwinnable."""
        return len(self.deals_with("lost"))

    @property
    def undecided(self) -> int:
        """The number of other deals."""
        return self.deals - self.won - self.lost

    @property
    def winnable(self) -> Interval:
        """The share of these deals that can be won: undecided ones as all lost, and as all won."""
        return self.won / self.deals, (self.won + self.undecided) / self.deals

    @property
    def interval(self) -> Interval:
        """That range, widened by Wilson's 95% interval at each end."""
        return wilson(self.won, self.deals)[0], wilson(self.won + self.undecided, self.deals)[1]

    def figures(self) -> dict[str, Any]:
        names = ("won", "lost", "undecided", "winnable", "interval")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"{self.agent} finds {self.won:,} won, {self.lost:,} lost and {self.undecided:,} "
            f"undecided in {self.deals:,} deals of {self.game}: {low:.1%} to {high:.1%} are "
            f"winnable (95% interval), {self.seconds_per_game:.2g} CPU-seconds a deal"
        )


@dataclass(frozen=True)
class Difference:
    """The first player's results less the second's, on the deals that both played."""

    game: str
    first: str
    second: str
    deals: int
    only_first: int
    """Deals that the first won and the second did not."""
    only_second: int
    win_rate: float
    interval: Interval
    mean_score: float
    score_interval: Interval | None


def difference(first: Evaluation, second: Evaluation) -> Difference:
    deals = sorted(first.outcomes.keys() & second.outcomes.keys())
    if not deals:
        raise ValueError(f"{first.agent} and {second.agent} share no deal of {first.game}.")
    pairs = [(first.outcomes[deal], second.outcomes[deal]) for deal in deals]
    won = Counter((one.verdict == "won", other.verdict == "won") for one, other in pairs)
    only_first, only_second = won[True, False], won[False, True]
    leads = [one.score - other.score for one, other in pairs]
    return Difference(
        first.game,
        first.agent,
        second.agent,
        len(deals),
        only_first,
        only_second,
        (only_first - only_second) / len(deals),
        paired_proportions(won[True, True], only_first, only_second, won[False, False]),
        fmean(leads),
        mean_interval(leads),
    )
