"""The learning curve, as a picture."""

import io

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from solitaire_agents.benchmarking.statistics import wilson
from solitaire_agents.training.run_folder import Run


def learning_curve(run: Run, title: str) -> bytes:
    """A PNG of the periodic evaluations."""
    steps = [each.steps for each in run.evaluations]
    low, high = zip(*(wilson(each.wins, each.deals) for each in run.evaluations), strict=True)
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    figure.suptitle(f"{title}, {run.config.algo.upper()}: unseen deals")
    wins, scores = figure.subplots(1, 2)
    wins.plot(steps, [each.wins / each.deals for each in run.evaluations], marker="o")
    wins.fill_between(steps, low, high, alpha=0.2)
    scores.plot(steps, [each.mean_score for each in run.evaluations], marker="o")
    for axes, label in ((wins, "won, with 95% interval"), (scores, "mean score, of the top score")):
        axes.set(xlabel="steps", ylabel=label, xlim=0, ylim=(0, 1.05 * axes.get_ylim()[1]))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=110)
    return png.getvalue()
