"""Writes a report as Markdown, JSON and plots."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from council_adapters.evaluation.report import Report, Score
from council_core.errors import CouncilError, MissingExtra
from council_core.presentation.messages import explain

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]")

_OPTIONAL_COLUMNS: dict[str, Callable[[Score], str | None]] = {
    "Calibration error": lambda s: f"{s.calibration.error:.3f}" if s.calibration else None,
    "Cost": lambda s: None if s.cost is None else f"${s.cost:,.4f}",
    "Tokens": lambda s: None if s.tokens is None else f"{s.tokens:,}",
    "Time": lambda s: None if s.seconds is None else f"{s.seconds:,.1f} s",
}


class CannotWrite(CouncilError):
    def __init__(self, folder: Path, error: OSError) -> None:
        super().__init__("CANNOT_WRITE", folder=str(folder), cause=error.strerror)


def write_report(report: Report, folder: Path) -> Path:
    """Write report.md, report.json and the plots, and return the first.

    Without matplotlib the figures are still written, with a note on how to get the plots.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.json").write_text(report.model_dump_json(indent=2) + "\n", "utf-8")
        if find_spec("matplotlib"):
            from council_adapters.evaluation.plots import draw_plots

            text = markdown(report, draw_plots(report, folder))
        else:
            text = f"{markdown(report)}\n{explain(MissingExtra('Drawing plots', 'eval'))}\n"
        (folder / "report.md").write_text(text, "utf-8")
    except OSError as error:
        raise CannotWrite(folder, error) from error
    return folder / "report.md"


def write_answers(answers: Sequence[Mapping[str, object]], folder: Path) -> None:
    text = "\n".join(json.dumps(each, ensure_ascii=False) for each in answers)
    write_files({"answers.jsonl": text}, folder)


def write_files(texts: Mapping[str, str], folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text.rstrip("\n") + "\n", "utf-8")
    except OSError as error:
        raise CannotWrite(folder, error) from error


def markdown(report: Report, plots: Mapping[str, Path] | None = None) -> str:
    """Returns the report as Markdown. `plots` are files beside it, by their captions."""
    headline = report.scores[0]
    columns = {
        title: cell for title, cell in _OPTIONAL_COLUMNS.items() if any(map(cell, report.scores))
    }
    scores = [
        [
            escaped(score.name) + (" alone" if score.is_member else ""),
            f"{score.accuracy.value:.1%}",
            f"{score.accuracy.low:.1%} to {score.accuracy.high:.1%}",
            *(cell(score) or "" for cell in columns.values()),
        ]
        for score in report.scores
    ]
    comparisons = [
        [
            escaped(each.against),
            f"{100 * each.lead.value:+z.1f}",
            f"{100 * each.lead.low:+z.1f} to {100 * each.lead.high:+z.1f}",
            f"{each.turned_right:,}",
            f"{each.turned_wrong:,}",
        ]
        for each in report.comparisons
    ]
    blocks = [
        f"# {escaped(report.title)}",
        f"{escaped(headline.name)}: **{headline.accuracy.value:.1%}** right. "
        f"Questions scored: {report.questions:,}.",
        table(["Contender", "Accuracy", "95% interval", *columns], scores),
        *(f"![{caption}]({path.name})" for caption, path in (plots or {}).items()),
    ]
    if comparisons:
        blocks += [
            f"## {escaped(headline.name)}, question by question",
            "A lead whose interval spans zero may be luck.",
            table(
                ["Against", "Lead in points", "95% interval", "Turned right", "Turned wrong"],
                comparisons,
            ),
        ]
    if report.notes:
        blocks += ["## Notes", "\n".join(f"- {escaped(note)}" for note in report.notes)]
    return "\n\n".join(blocks) + "\n"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
