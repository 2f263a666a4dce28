"""Results as text and as CSV. Players and the solver never share a column."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

from solitaire_agents.benchmarking.aggregates import Aggregate
from solitaire_agents.benchmarking.lineup import agent_of
from solitaire_agents.benchmarking.outcomes import Difference, Evaluation, Record, Winnability
from solitaire_agents.benchmarking.statistics import Interval
from solitaire_agents.benchmarking.suites import Suite
from solitaire_gym.support.storage import FilePath, write_atomically

_FAILURES_SHOWN = 5
_CSV_COLUMNS = (
    *("game", "agent", "kind", "first_deal", "deals", "failures", "seconds_per_game"),
    *("wins", "win_rate", "win_rate_low", "win_rate_high", "mean_score"),
    *("proved_won", "proved_lost", "undecided", "winnable_low", "winnable_high"),
)


def percent_range(interval: Interval) -> str:
    return f"{100 * interval[0]:.1f}-{100 * interval[1]:.1f}"


def win_rate_text(record: Evaluation) -> str:
    return f"{100 * record.win_rate:.1f} ({percent_range(record.interval)})"


def _aligned(title: str, rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    return "\n".join([title, *lines])


def _grid(
    title: str, records: Sequence[Any], text: Callable[[Any], str], sizes: bool = False
) -> str:
    """A row for each game and a column for each agent."""
    agents = list(dict.fromkeys(record.agent for record in records))
    by_game: dict[str, dict[str, Record]] = {}
    for record in records:
        by_game.setdefault(record.game, {})[record.agent] = record
    rows = [["game", *["deals"] * sizes, *agents]]
    for game, row in by_game.items():
        counts = [str(row[agent].deals) for agent in agents if agent in row]
        deals = counts[0] if len(set(counts)) == 1 else "/".join(counts)
        cells = [text(row[agent]) if agent in row else "-" for agent in agents]
        rows.append([game, *[deals] * sizes, *cells])
    return _aligned(title, rows)


def _winnability_table(records: Sequence[Winnability]) -> str:
    rows = [["game", "solver", "deals", "won", "lost", "undecided", "winnable"]]
    for record in records:
        counts = record.deals, record.won, record.lost, record.undecided
        rows.append([record.game, record.agent, *map(str, counts), percent_range(record.interval)])
    return _aligned("Winnable with every card seen, % (95% interval, undecided both ways)", rows)


def _difference_table(differences: Sequence[Difference]) -> str:
    first, second = differences[0].first, differences[0].second
    rows = [["game", "deals", "only first", "only second", "win rate, points", "mean score"]]
    for found in differences:
        low, high = (100 * end for end in found.interval)
        wins = f"{100 * found.win_rate:+.1f} ({low:+.1f} to {high:+.1f})"
        score = f"{found.mean_score:+.2f}"
        if found.score_interval:
            score += " ({:+.2f} to {:+.2f})".format(*found.score_interval)
        counts = found.deals, found.only_first, found.only_second
        rows.append([found.game, *map(str, counts), wins, score])
    return _aligned(f"{first} less {second}, on the same deals (95% intervals)", rows)


def failure_text(records: Iterable[Record]) -> str:
    """Each record's first few failures, with their deals; empty if there are none."""
    lines = []
    for record in records:
        if failures := list(record.failures.items()):
            count = f"{len(failures):,} of {record.deals:,} deals"
            lines.append(f"{record.agent} failed on {count} of {record.game}:")
            if len({error for _, error in failures}) == 1:
                deals = ", ".join(str(deal) for deal, _ in failures[:_FAILURES_SHOWN])
                more = ", ..." * (len(failures) > _FAILURES_SHOWN)
                lines.append(f"  deal {deals}{more}: {failures[0][1]}")
            else:
                lines += [f"  deal {deal}: {error}" for deal, error in failures[:_FAILURES_SHOWN]]
    return "\n".join(lines)


def table(
    players: Sequence[Evaluation], solved: Sequence[Winnability], differences: Sequence[Difference]
) -> str:
    everyone = [*players, *solved]
    sections = [
        players and _grid("Win rate, % (95% Wilson interval)", players, win_rate_text, sizes=True),
        solved and _winnability_table(solved),
        players and _grid("Mean score", players, lambda record: f"{record.mean_score:.1f}"),
        _grid("CPU-seconds a game", everyone, lambda record: f"{record.seconds_per_game:.2g}"),
        differences and _difference_table(differences),
        failure_text(everyone),
    ]
    return "\n\n".join(str(section) for section in sections if section)


def suite_title(suite: Suite, aggregates: Sequence[Aggregate]) -> str:
    deals = min((each.deals for each in aggregates), default=0)
    if deals == len(suite.deals):
        return f"Suite {suite.id}"
    return f"Suite {suite.id}, partial: {deals:,} of its {len(suite.deals):,} deals a game"


def suite_table(
    suite: Suite, aggregates: Sequence[Aggregate], players: Sequence[Evaluation]
) -> str:
    def with_interval(value: float, interval: Interval) -> str:
        return f"{value:z.3f} ({interval[0]:z.3f} to {interval[1]:z.3f})"

    by_game = [["game", *(each.agent for each in aggregates)]]
    for column, game in enumerate(suite.games):
        means = (fmean(run[column] for run in each.normalized) for each in aggregates)
        by_game.append([game, *(f"{mean:z.2f}" for mean in means)])
    overall = [["agent", "runs", "deals", "interquartile mean", "mean"]]
    for each in aggregates:
        figures = (each.iqm, each.iqm_interval), (each.mean, each.mean_interval)
        sizes = str(each.runs), str(each.deals)
        overall.append([each.agent, *sizes, *(with_interval(*figure) for figure in figures)])
    runs = Counter(map(agent_of, dict.fromkeys(record.agent for record in players)))
    runs.subtract({each.agent: each.runs for each in aggregates})
    unfinished = ", ".join(+runs)
    sections = [
        aggregates and _aligned("Normalised score (0 is random play, 1 our best player)", by_game),
        aggregates and _aligned(f"{suite_title(suite, aggregates)} (95% intervals)", overall),
        unfinished and f"Runs that have not played every game are left out, of: {unfinished}.",
    ]
    return "\n\n".join(str(section) for section in sections if section)


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from taking a name for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def save_csv(players: Sequence[Evaluation], solved: Sequence[Winnability], path: FilePath) -> None:
    def row(record: Record, kind: str) -> list[object]:
        names = _as_text(record.game), _as_text(record.agent), kind
        sample = min(record.outcomes), record.deals, len(record.failures)
        return [*names, *sample, record.seconds_per_game]

    with io.StringIO(newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_CSV_COLUMNS)
        for player in players:
            figures = player.wins, player.win_rate, *player.interval, player.mean_score
            writer.writerow([*row(player, "player"), *figures, *[""] * 5])
        for solver in solved:
            verdicts = solver.won, solver.lost, solver.undecided, *solver.interval
            writer.writerow([*row(solver, "solver"), *[""] * 5, *verdicts])
        write_atomically(path, file.getvalue().encode())
