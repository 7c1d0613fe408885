"""The decision log: as a list, as a spreadsheet, and as one person's part of it."""

import csv
import io
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime

from council_core.domain.councils.council import Council
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.language import day
from council_core.presentation.messages import explain, message
from council_core.presentation.views.councils import council_line
from council_core.presentation.views.view import File, View, dotted, fields, lines, without_spoilers
from council_core.reasons import Reason
from council_core.text import inline, paragraphs

SHOWN = 10
MOST_ROWS = 10_000

Links = Mapping[str, str]
"""Threads' addresses, by their debates' ids."""

_COLUMNS = (
    "id", "date", "question", "asked_by", "council", "status", "recommendation", "chosen",
    "owner", "review", "outcome", "link",
)  # fmt: skip
_FORMULA = tuple("=+-@")


def history_view(
    found: Sequence[DebateSummary],
    related: Sequence[DebateSummary],
    search: str,
    links: Links,
    now: float,
    *,
    partial: bool,
) -> View:
    """Returns the first SHOWN of these debates, and then those that are only close in meaning."""
    if not (found or search):
        return View(message("HISTORY.none"))

    def entries(debates: Sequence[DebateSummary]) -> str:
        return paragraphs(*(_entry(each, links.get(each.id), now) for each in debates))

    text = entries(found[:SHOWN]) or message("HISTORY.no_match", search=inline(search))
    text = _with_warning(text, partial)
    close = fields({message("HISTORY.related"): entries(related)})
    more = message("HISTORY.more", shown=SHOWN) if len(found) > SHOWN else ""
    return View(text, message("HISTORY.title") if found else "", close, footer=more)


def csv_view(found: Sequence[DebateSummary], links: Links, *, partial: bool) -> View:
    """Returns the first MOST_ROWS of these debates as a file."""
    text = io.StringIO()
    rows = (map(_as_text, _row(each, links.get(each.id, ""))) for each in found[:MOST_ROWS])
    headings = [message(f"COLUMN.{each}") for each in _COLUMNS]
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([headings, *rows])
    # Without the byte order mark, Excel reads accents wrongly.
    file = File("decisions.csv", "text/csv", "\ufeff" + text.getvalue())
    key = "HISTORY.exported_latest" if len(found) > MOST_ROWS else "HISTORY.exported"
    return View(_with_warning(message(key, count=min(len(found), MOST_ROWS)), partial), file=file)


def home_view(
    debates: Sequence[DebateSummary], councils: Sequence[Council], links: Links, now: float
) -> View:
    """Returns a person's running debates, their reviews, and the councils."""

    def listing(those: Sequence[DebateSummary]) -> list[str]:
        return [_home_line(each, links.get(each.id), now) for each in those]

    parts = {
        message("HOME.running"): listing([d for d in debates if d.status is Status.RUNNING]),
        message("HOME.reviews"): listing([d for d in debates if d.reminder]),
        message("ROSTER.title"): [council_line(each, current=False) for each in councils],
    }
    return View(
        message("HOME.lead"),
        "Council",
        fields({title: _some(each) for title, each in parts.items()}),
    )


def _with_warning(text: str, partial: bool) -> str:
    return paragraphs(message("HISTORY.partial"), text) if partial else text


def _some(items: Sequence[str]) -> str:
    more = f"- {message('HOME.more', count=len(items) - SHOWN)}" if len(items) > SHOWN else None
    return lines(*items[:SHOWN], more) or message("HOME.none")


def _home_line(debate: DebateSummary, link: str | None, now: float) -> str:
    # They may have left its channel since, and the link opens only if they have not.
    question = message("HOME.private") if debate.place.private_to else _question(debate)
    return "- " + dotted(question, _review(debate, now), link or f"`{debate.id}`")


def _entry(debate: DebateSummary, link: str | None, now: float) -> str:
    verdict = debate.verdict if debate.status is Status.COMPLETE else None
    status = message(f"LISTED_AS.{debate.status}")
    said = inline(explain(verdict), 120) if verdict else f"*{status}*"
    owner = debate.decision_owner
    return lines(
        _question(debate),
        dotted(said, _outcome(debate), day(_day(debate), "medium"), f"`{debate.id}`"),
        dotted(
            _chosen(debate.chosen, verdict) if debate.chosen else None,
            message("DECISION.owner", name=inline(owner.name)) if owner else None,
            _review(debate, now),
        ),
        link,
    )


def _chosen(chosen: Reason, verdict: Reason | None) -> str:
    if chosen == verdict:
        return message("DECISION.as_recommended")
    return message("DECISION.decided", option=inline(explain(chosen), 120))


def _question(debate: DebateSummary) -> str:
    return f"**{inline(without_spoilers(debate.question, debate.place.surface), 120)}**"


def _day(debate: DebateSummary) -> date:
    return datetime.fromtimestamp(debate.opened_at, UTC).date()


def _outcome(debate: DebateSummary) -> str | None:
    if debate.outcome and debate.outcome != debate.verdict:
        return message("HISTORY.wrong", option=inline(explain(debate.outcome)))
    return message("HISTORY.right") if debate.outcome else None


def _review(debate: DebateSummary, now: float) -> str | None:
    key = "DECISION.review_due" if debate.review_is_due(now) else "DECISION.review_on"
    return message(key, day=debate.reminder.day) if debate.reminder else None


def _row(debate: DebateSummary, link: str) -> tuple[str, ...]:
    return (
        debate.id,
        _day(debate).isoformat(),
        debate.question,
        debate.starter.name,
        debate.council or "",
        message(f"LISTED_AS.{debate.status}"),
        explain(debate.verdict),
        explain(debate.chosen),
        debate.decision_owner.name if debate.decision_owner else "",
        debate.reminder.day if debate.reminder else "",
        explain(debate.outcome),
        link,
    )


def _as_text(cell: str) -> str:
    """Returns the cell so that no spreadsheet runs it as a formula."""
    is_formula = unicodedata.normalize("NFKC", cell).lstrip().startswith(_FORMULA)
    return f"'{cell}" if is_formula else cell
