"""A report's plots. Importing this needs matplotlib, from the `eval` extra."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from council_adapters.evaluation.report import Report
from council_adapters.evaluation.scoring import Estimate

_HEADLINE, _RIVAL, _MEMBER = "#0072b2", "#d55e00", "#8a8f98"
_CURVES = (_HEADLINE, _RIVAL)
_MOST_ROWS = 40


def draw_plots(report: Report, folder: Path) -> dict[str, Path]:
    """Save the plots in `folder`, and return them by caption."""
    accuracy, calibration = folder / "accuracy.png", folder / "calibration.png"
    # Names come from users' files, and a $ in one must not start a formula.
    with rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        _accuracy(report).savefig(accuracy, dpi=130)
        if not any(score.calibration for score in report.scores):
            calibration.unlink(missing_ok=True)  # An earlier run's would mislead.
            return {"Accuracy": accuracy}
        _calibration(report).savefig(calibration, dpi=130)
    return {"Accuracy": accuracy, "Calibration": calibration}


def _accuracy(report: Report) -> Figure:
    scores = report.scores[:_MOST_ROWS]
    figure = Figure(figsize=(9, 1.2 + 0.28 * len(scores)), layout="constrained")
    axes = figure.subplots()
    for row, score in enumerate(scores):
        colour = _MEMBER if score.is_member else _RIVAL if row else _HEADLINE
        share = score.accuracy
        axes.errorbar(share.value, row, xerr=_reach([share]), fmt="o", color=colour, capsize=3)
        axes.annotate(
            f"{share.value:.1%}", (share.high, row), (7, 0), textcoords="offset points", va="center"
        )
    axes.set_yticks(range(len(scores)), [_short(score.name) for score in scores])
    axes.set_ylim(len(scores) - 0.5, -0.5)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.2)
    axes.set_title(f"Accuracy with 95% intervals (n = {report.questions:,})", loc="left")
    return figure


def _calibration(report: Report) -> Figure:
    figure = Figure(figsize=(6.5, 7), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color=_MEMBER, label="Perfectly calibrated")
    curves = [(score.name, score.calibration) for score in report.scores if score.calibration]
    for (name, curve), colour in zip(curves, _CURVES, strict=False):
        # A handful of answers among thousands would only throw the line about.
        enough = min(10, sum(each.count for each in curve.bins) / 50)
        bins = [each for each in curve.bins if each.count >= enough]
        observed = [each.observed for each in bins]
        axes.errorbar(
            [each.claimed for each in bins],
            [each.value for each in observed],
            yerr=_reach(observed),
            fmt="o-",
            color=colour,
            elinewidth=0.7,
            clip_on=False,
            label=f"Error {curve.error:.3f}: {_short(name)}",
        )
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Chance claimed", ylabel="Share that was right")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.2)
    axes.set_title("Calibration: below the diagonal is overconfident", loc="left")
    figure.legend(loc="outside lower center", frameon=False)
    return figure


def _reach(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= 48 else f"{name[:47]}…"
