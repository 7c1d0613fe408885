"""Answers the recorded questions that have no gold, having learned from those that have."""

import csv
import io
import re

from council_adapters.evaluation.recorded.answers import Recorded
from council_adapters.minimiser import minimise
from council_core.domain.councils.tally import Voting, count
from council_core.domain.councils.track_record import Case, TrackRecord, fit
from council_core.errors import CouncilError

_SIGNED_NUMBER = re.compile(r"[-+][$€£]?\.?\d[\d.,]*(?:[eE][-+]?\d+)?%?")


def decide_recorded(recorded: Recorded) -> str:
    """Returns CSV of question_id, answer and confidence, and set if the ids are ambiguous.

    The confidence is the calibrated chance. It is blank if no gold says anything of the voters.
    """
    undecided = [each for each in recorded.questions if each.case.truth is None]
    if not undecided:
        raise CouncilError("NOTHING_TO_DECIDE")
    record = fit(recorded.cases, minimise)
    width = 4 if len({each.id for each in undecided}) < len(undecided) else 3
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["question_id", "answer", "confidence", "set"][:width])
    for question in undecided:
        choice, chance = _verdict(question.case, record)
        answer = "" if choice is None else recorded.spellings[choice]
        row = [question.id, answer, "" if chance is None else f"{chance:.4f}", question.set]
        writer.writerow(map(_inert, row[:width]))
    return out.getvalue()


def _verdict(case: Case, record: TrackRecord) -> tuple[str | None, float | None]:
    tally = count(case.votes, Voting.CONFIDENCE, record, subject=case.subject)
    if tally.winner is not None:
        return tally.winner, tally.chance
    if not tally.leaders:
        return None, 0
    # One of the tied leaders is of more use than a blank.
    weighing = record.weigh(case.votes, case.subject)
    return tally.leaders[0], weighing.chances.get(tally.leaders[0]) if weighing else None


def _inert(cell: str) -> str:
    """Returns text that a spreadsheet will not run as a formula. A number like -5 stays one."""
    is_formula = cell.startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
