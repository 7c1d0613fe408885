"""The scores of a run on open decisions, with the words, time and cost beside them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median

from council_adapters.evaluation.decisions.case_files import Case
from council_adapters.evaluation.decisions.contest import Outcome
from council_adapters.evaluation.decisions.replies import Contender
from council_adapters.evaluation.report_files import escaped, table, write_files
from council_core.domain.usage import Usage
from council_core.presentation.messages import message
from council_core.record import Record
from council_core.text import paragraphs


class Score(Record):
    """How one contender did on one case. Marks are the mean of every time that it was judged."""

    score: float
    checklist: float
    """The share of it that was met."""
    words: int
    thread_words: int | None
    checks: int
    seconds: float
    usage: Usage


class CaseResult(Record):
    id: str
    scores: dict[Contender, Score]
    winners: dict[Contender, Contender | None]
    """For each rival of the brief, which of the two was preferred in both orders."""


class DecisionsReport(Record):
    cases: tuple[CaseResult, ...]
    notes: tuple[str, ...]


def build_report(played: Sequence[tuple[Case, Outcome]], notes: Sequence[str]) -> DecisionsReport:
    results = tuple(_result(case, outcome) for case, outcome in played)
    return DecisionsReport(cases=results, notes=(*notes, *_method(played)))


def save(report: DecisionsReport, played: Sequence[tuple[Case, Outcome]], folder: Path) -> Path:
    """Writes the report and the judge's reasons, and returns the file to read first."""
    for case, outcome in played:
        write_files({"judge.md": _reasons(case, outcome)}, folder / "cases" / case.id)
    texts = {"report.md": markdown(report), "report.json": report.model_dump_json(indent=2)}
    write_files(texts, folder)
    return folder / "report.md"


def markdown(report: DecisionsReport) -> str:
    contenders = list(report.cases[0].scores)
    headings = message("EVAL.columns").split(" | ")
    overall = [[_name(c), *_cells([case.scores[c] for case in report.cases])] for c in contenders]
    by_case = [
        [escaped(case.id), _name(c), *_cells([case.scores[c]]), _preferred(case, c)]
        for case in report.cases
        for c in contenders
    ]
    return (
        paragraphs(
            f"# {message('EVAL.title')}",
            *(_headline(report, rival) for rival in contenders[1:]),
            table(headings[1:-1], overall),
            f"## {message('EVAL.by_case')}",
            table(headings, by_case),
            f"## {message('EVAL.notes')}",
            "\n".join(f"- {escaped(note)}" for note in report.notes),
        )
        + "\n"
    )


def _result(case: Case, outcome: Outcome) -> CaseResult:
    scores, winners = {}, {}
    for contender, reply in outcome.replies.items():
        judged = [each for each in outcome.judgements if contender in each.marks]
        marks = [each.marks[contender] for each in judged]
        scores[contender] = Score(
            score=fmean(each.score for each in marks),
            checklist=fmean(len(each.met) for each in marks) / len(case.checklist),
            words=reply.words,
            thread_words=reply.thread_words,
            checks=reply.checks,
            seconds=reply.effort.seconds,
            usage=reply.effort.usage,
        )
        if contender is not Contender.BRIEF:
            one_way, other_way = (each.better for each in judged)
            winners[contender] = one_way if one_way == other_way else None
    return CaseResult(id=case.id, scores=scores, winners=winners)


def _method(played: Sequence[tuple[Case, Outcome]]) -> Iterator[str]:
    yield message("EVAL.method")
    judging = (each.usage for _, outcome in played for each in outcome.judgements)
    yield message("EVAL.judging_cost", cost=str(sum(judging, Usage())))
    if count := sum(case.written_by == "model" for case, _ in played):
        yield message("EVAL.model_written", count=count)
    if cut := tuple(c.id for c, o in played if not o.replies[Contender.SINGLE].saw_whole_files):
        yield message("EVAL.files_cut", names=cut)
    if failed := tuple(c.id for c, o in played if not all(r.text for r in o.replies.values())):
        yield message("EVAL.no_brief", names=failed)


def _headline(report: DecisionsReport, rival: Contender) -> str:
    won = Counter(case.winners[rival] for case in report.cases)
    key = "EVAL.against_single" if rival is Contender.SINGLE else "EVAL.against_unchecked"
    return message(key, won=won[Contender.BRIEF], lost=won[rival], drawn=won[None])


def _cells(scores: Sequence[Score]) -> list[str]:
    """Returns the means of the marks and of the cost, and the medians of words and time."""
    threads = [each.thread_words for each in scores if each.thread_words is not None]
    unpriced = any(each.usage.unpriced_tokens for each in scores)
    return [
        f"{fmean(each.score for each in scores):.1f}",
        f"{fmean(each.checklist for each in scores):.0%}",
        f"{median(each.words for each in scores):,.0f}",
        f"{median(threads):,.0f}" if threads else "",
        f"{median(each.seconds for each in scores):,.0f} s",
        f"{fmean(each.usage.tokens for each in scores):,.0f}",
        message("EVAL.unpriced") if unpriced else f"${fmean(s.usage.cost for s in scores):,.4f}",
    ]


def _preferred(case: CaseResult, rival: Contender) -> str:
    return _name(case.winners[rival]) if rival in case.winners else ""


def _reasons(case: Case, outcome: Outcome) -> str:
    """Returns the checklist, and what the judge said each time."""
    parts = ["\n".join(f"{n}. {escaped(item)}" for n, item in enumerate(case.checklist, 1))]
    for judgement in outcome.judgements:
        first, second = map(_name, judgement.marks)
        parts.append(f"## {message('EVAL.order', first=first, second=second)}")
        for contender, marks in judgement.marks.items():
            met = ", ".join(map(str, marks.met)) or "–"
            said = message("EVAL.marks", name=_name(contender), score=marks.score, met=met)
            parts.append(f"{said} {escaped(marks.assessment)}")
        better = message("EVAL.preferred", name=_name(judgement.better))
        parts.append(f"{better} {escaped(judgement.why)}")
    return paragraphs(*parts)


def _name(contender: Contender | None) -> str:
    return message(f"EVAL.contender_{contender.name.lower() if contender else 'neither'}")
