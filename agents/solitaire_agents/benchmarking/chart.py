"""Results as a chart: a row for each game, a dot for each player and a band for the solver."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from solitaire_agents.benchmarking.outcomes import Evaluation, Winnability
from solitaire_agents.files.documents import check_destination
from solitaire_gym.support.extras import needs_extra
from solitaire_gym.support.storage import FilePath, write_atomically

with needs_extra("train"):
    import matplotlib
    from matplotlib.figure import Figure

_ENDINGS = (".png", ".svg", ".pdf")
_MARKERS = "osD^vP*X"
_ROW = 0.8  # of the space between two games


def check_chart_path(path: FilePath) -> None:
    check_destination(path)
    if Path(path).suffix.lower() not in _ENDINGS:
        raise ValueError(f"A chart's name ends in {', '.join(_ENDINGS)}, unlike {path}.")


def _by_agent(records: Sequence[Any]) -> dict[str, list[Any]]:
    grouped: dict[str, list[Any]] = {}
    for record in records:
        grouped.setdefault(record.agent, []).append(record)
    return grouped


# Labels are users' text, in which a dollar sign must not start a formula.
@matplotlib.rc_context({"text.parse_math": False, "font.size": 9})
def save_chart(
    players: Sequence[Evaluation], solved: Sequence[Winnability], path: FilePath
) -> None:
    check_chart_path(path)
    games = dict.fromkeys(record.game for record in (*players, *solved))
    rows = {game: row for row, game in enumerate(games)}
    agents, solvers = _by_agent(players), _by_agent(solved)
    height = 1.3 + len(rows) * max(0.25, 0.09 * len(agents))
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.subplots()
    legend: dict[str, Any] = {}
    for index, (agent, records) in enumerate(agents.items()):
        offset = _ROW * ((index + 0.5) / len(agents) - 0.5)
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
    for row in range(1, len(rows)):
        axes.axhline(row - 0.5, color="0.9", linewidth=0.5)
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(xlim=(-1, 101), ylim=(len(rows) - 0.5, -0.5), xlabel="Deals won, % (95% intervals)")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)
    figure.legend(
        legend.values(), legend.keys(), loc="outside upper center", ncols=3, frameon=False
    )
    data = io.BytesIO()
    figure.savefig(data, format=Path(path).suffix[1:].lower(), dpi=120)
    write_atomically(path, data.getvalue())
