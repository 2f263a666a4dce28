"""Results as charts."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from solitaire_agents.benchmarking.aggregates import Aggregate
from solitaire_agents.benchmarking.outcomes import Evaluation, Winnability
from solitaire_agents.benchmarking.reports import suite_title
from solitaire_agents.benchmarking.suites import Suite
from solitaire_agents.files.documents import check_destination
from solitaire_gym.support.extras import needs_extra
from solitaire_gym.support.storage import FilePath, write_atomically

with needs_extra("train"):
    import matplotlib
    from matplotlib.figure import Figure

_ENDINGS = (".png", ".svg", ".pdf")
_MARKERS = "osD^vP*X"
_ROW = 0.8  # of the space between two games
# Labels are users' text, in which a dollar sign must not start a formula.
_STYLE: Any = {"text.parse_math": False, "font.size": 9}


def check_chart_path(path: FilePath) -> None:
    check_destination(path)
    if Path(path).suffix.lower() not in _ENDINGS:
        raise ValueError(f"A chart's name ends in {', '.join(_ENDINGS)}, unlike {path}.")


def _by_agent(records: Sequence[Any]) -> dict[str, list[Any]]:
    grouped: dict[str, list[Any]] = {}
    for record in records:
        grouped.setdefault(record.agent, []).append(record)
    return grouped


def _offset(index: int, agents: int) -> float:
    return _ROW * ((index + 0.5) / agents - 0.5)


def _label_rows(axes: Any, labels: Sequence[str]) -> None:
    for row in range(1, len(labels)):
        axes.axhline(row - 0.5, color="0.9", linewidth=0.5)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)


def _save(figure: Figure, path: FilePath) -> None:
    data = io.BytesIO()
    figure.savefig(data, format=Path(path).suffix[1:].lower(), dpi=120)
    write_atomically(path, data.getvalue())


@matplotlib.rc_context(_STYLE)
def save_chart(
    players: Sequence[Evaluation], solved: Sequence[Winnability], path: FilePath
) -> None:
    """A row for each game, a dot for each player and a band for the solver."""
    check_chart_path(path)
    games = dict.fromkeys(record.game for record in (*players, *solved))
    rows = {game: row for row, game in enumerate(games)}
    agents, solvers = _by_agent(players), _by_agent(solved)
    height = 1.3 + len(rows) * max(0.25, 0.09 * len(agents))
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.subplots()
    legend: dict[str, Any] = {}
    for index, (agent, records) in enumerate(agents.items()):
        offset = _offset(index, len(agents))
        legend[agent] = axes.errorbar(
            [100 * record.win_rate for record in records],
            [rows[record.game] + offset for record in records],
            xerr=[
                [100 * abs(record.win_rate - record.interval[end]) for record in records]
                for end in (0, 1)
            ],
            fmt=_MARKERS[index % len(_MARKERS)],
            markersize=4,
            linewidth=1,
        )
    for solver, records in solvers.items():
        legend[f"winnable, seeing every card ({solver})"] = axes.barh(
            [rows[record.game] for record in records],
            [100 * (record.interval[1] - record.interval[0]) for record in records],
            left=[100 * record.interval[0] for record in records],
            height=_ROW,
            color="black",
            alpha=0.18,
        )
    _label_rows(axes, list(rows))
    axes.set(xlim=(-1, 101), xlabel="Deals won, % (95% intervals)")
    figure.legend(
        legend.values(), legend.keys(), loc="outside upper center", ncols=3, frameon=False
    )
    _save(figure, path)


@matplotlib.rc_context(_STYLE)
def save_suite_chart(suite: Suite, aggregates: Sequence[Aggregate], path: FilePath) -> None:
    """Each agent's two aggregates with their intervals, over a dot for each run in each game."""
    check_chart_path(path)
    count = len(aggregates)
    heights = 0.3 * count, len(suite.games) * max(0.25, 0.08 * count)
    figure = Figure(figsize=(8, 1.6 + sum(heights)), layout="constrained")
    axes = figure.subplot_mosaic([["iqm", "mean"], ["games", "games"]], height_ratios=heights)
    for index, each in enumerate(aggregates):
        style: Any = {"color": f"C{index}", "marker": _MARKERS[index % len(_MARKERS)]}
        for name in ("iqm", "mean"):
            low, high = getattr(each, f"{name}_interval")
            axes[name].barh(index, high - low, 0.6, low, color=style["color"], alpha=0.4)
            axes[name].plot(getattr(each, name), index, markersize=5, **style)
        rows = [row + _offset(index, count) for row in range(len(suite.games))]
        for run in each.normalized:
            axes["games"].plot(run, rows, linestyle="", markersize=4, alpha=0.8, **style)
    _label_rows(axes["iqm"], [each.agent for each in aggregates])
    _label_rows(axes["mean"], [""] * count)
    _label_rows(axes["games"], suite.games)
    for panel in axes.values():
        panel.use_sticky_edges = False
        for anchor in (0, 1):
            panel.axvline(anchor, color="0.5", linewidth=0.8, zorder=1)
    axes["iqm"].set_xlabel("Interquartile mean (95% interval)")
    axes["mean"].set_xlabel("Mean (95% interval)")
    axes["games"].set_xlabel("Normalised score of each run (0 is random play, 1 our best player)")
    figure.suptitle(suite_title(suite, aggregates))
    _save(figure, path)
