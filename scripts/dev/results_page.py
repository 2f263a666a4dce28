"""Write docs/results.md from files that `solitaire-gym benchmark --out` made.

python scripts/dev/results_page.py results.jsonl

An agent that played at least half of the games gets a column. Other runs, and those with rule
options, are listed apart. The page's commands are rebuilt from the agents' names, so leave those
as the command line gives them.
"""

import argparse
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from solitaire_agents import Evaluation, Results, Winnability, load_results
from solitaire_gym import all_games

ORDER = ("random", "greedy", "policy", "search")
INTRODUCTION = """\
# Results

Every agent plays the same test deals, with each game's default options and keywords unless a row
says otherwise. Players see only what a person would. The solver sees every card, so its column is
a ceiling on what any player can win, not a player's result. [benchmark.md](benchmark.md) explains
the intervals. Times are CPU time on {hardware}."""


def code(text: str) -> str:
    return "`" + text.replace("`", "'").replace("|", "\\|") + "`"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def share(record: Any) -> str:
    low, high = (100 * end for end in record.interval)
    failures = f", {len(record.failures)} failed" if record.failures else ""
    if isinstance(record, Winnability):
        return f"{low:.1f}-{high:.1f} [{record.undecided}]{failures}"
    return f"{100 * record.win_rate:.1f} ({low:.1f}-{high:.1f}){failures}"


def grid(columns: dict[str, dict[str, Any]], games: list[str], text: Callable[[Any], str]) -> str:
    sizes = {
        agent: Counter(record.deals for record in column.values()).most_common(1)[0][0]
        for agent, column in columns.items()
    }

    def cell(agent: str, game: str) -> str:
        record = columns[agent].get(game)
        if record is None:
            return ""
        return text(record) + (f", n={record.deals:,}" if record.deals != sizes[agent] else "")

    header = ["Game", *(f"{code(agent)}, n={size:,}" for agent, size in sizes.items())]
    return table(header, ([game, *(cell(agent, game) for agent in columns)] for game in games))


def overview(columns: dict[str, dict[str, Any]]) -> str:
    extras = {game.name for game in all_games() if game.extra}
    columns = {
        agent: {game: record for game, record in column.items() if game not in extras}
        for agent, column in columns.items()
    }
    rows = [
        [
            code(agent),
            str(len(column)),
            f"{100 * fmean(record.win_rate for record in column.values()):.1f}",
            f"{fmean(record.seconds_per_game for record in column.values()):.2g}",
        ]
        for agent, column in columns.items()
    ]
    return table(["Player", "Games", "Mean win rate, %", "CPU-seconds a game"], rows)


def commands(results: Results) -> str:
    runs = defaultdict(list)
    for record in results:
        runs[record.agent, record.deals, min(record.outcomes), record.seed].append(record.game)
    lines = []
    every_game = {game.name for game in all_games()}
    for (agent, deals, first, seed), games in runs.items():
        if every_game <= set(games):
            games = ["all", *(game for game in games if game not in every_game)]
        words = ["solitaire-gym", "benchmark", *games, "--agents", agent, "--deals", str(deals)]
        words += ["--first-deal", str(first)] * bool(first) + ["--seed", str(seed)] * bool(seed)
        lines.append(shlex.join([*words, "--out", "results.jsonl"]))
    return "\n".join(["```sh", *lines, "python scripts/dev/results_page.py results.jsonl", "```"])


def page(results: Results, hardware: str) -> str:
    played = {record.game for record in results}
    games = [game.name for game in all_games() if game.name in played]

    def rank(record: Any) -> int:
        name = record.agent.partition(",")[0]
        return ORDER.index(name) if name in ORDER else len(ORDER) + isinstance(record, Winnability)

    records: list[Any] = sorted(results, key=rank)
    by_agent: dict[str, dict[str, Any]] = defaultdict(dict)
    for record in records:
        if record.game in games:
            by_agent[record.agent][record.game] = record
    columns = {agent: column for agent, column in by_agent.items() if 2 * len(column) >= len(games)}
    players = {
        agent: column
        for agent, column in columns.items()
        if all(isinstance(record, Evaluation) for record in column.values())
    }
    sections = [
        INTRODUCTION.format(hardware=hardware),
        overview(players),
        "## Win rates",
        "A player's cell is the percentage of deals won, with Wilson's 95% interval. The solver's "
        "is the 95% range for the percentage that can be won. The deals that it left undecided, "
        "counted in brackets, widen that range both ways. n is the number of deals.",
        grid(columns, games, share),
    ]
    apart = [record for record in records if record.game not in columns.get(record.agent, ())]
    for kind, title, figure in (
        (Evaluation, "Further runs of players", "Won, %"),
        (Winnability, "Further runs of the solver", "Winnable, % [undecided]"),
    ):
        rows = [
            [code(r.game), code(r.agent), f"{r.deals:,}", share(r), f"{r.seconds_per_game:.2g}"]
            for r in apart
            if isinstance(r, kind)
        ]
        if rows:
            header = ["Game", "Agent", "Deals", figure, "CPU-seconds a deal"]
            sections += [f"## {title}", table(header, rows)]
    sections += [
        "## Mean scores",
        "Where wins are rare, the score tells players apart.",
        grid(players, games, lambda record: f"{record.mean_score:.1f}"),
        "## Commands",
        commands(results),
    ]
    return "\n\n".join(sections) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--page", type=Path, default=Path(__file__).parents[2] / "docs/results.md")
    parser.add_argument("--hardware", default="one core of an AMD EPYC (Zen 5)")
    args = parser.parse_args()
    try:
        args.page.write_text(page(load_results(*args.files), args.hardware), "utf-8")
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
