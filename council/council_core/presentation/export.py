"""A debate to take away: its brief and transcript, as Markdown or JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from council_core.domain.debate.evidence_status import evidence_statuses
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, Format
from council_core.language import day
from council_core.presentation.messages import message
from council_core.presentation.views.brief.evidence import giver, status_words
from council_core.presentation.views.brief.forwarding import forwarded_view
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.card import card
from council_core.presentation.views.checks.posts import workings_view
from council_core.presentation.views.decisions.follow_up import decision_text, outcome_text
from council_core.presentation.views.phrasing import in_its_language, labelled
from council_core.presentation.views.thread import thread
from council_core.presentation.views.view import WRITER, File, View
from council_core.presentation.wire.base import Shape
from council_core.presentation.wire.debates import DebateExport, QuickExport
from council_core.presentation.wire.decisions import Question
from council_core.presentation.wire.votes import Vote
from council_core.text import bold, escape, inline, with_newlines

LONGEST_TITLE = 200
"""Characters of a question that can be a file's title."""

_NOT_IN_THE_TRANSCRIPT = ("brief:", "hold:", "aside:", "decision", "review:")
"""Posts that pass, or that have a section of their own."""
_ACTIVE = re.compile(
    r"(?P<kept>\\.)|(?<!\]\()(?P<address>https?://[^\s<>\[\]*`|\\]*[^\s<>\[\]*`|\\.,;:!?)])"
    r"|<|!(?=\[)",
    re.DOTALL,
)
_MARKUP_IN_ADDRESS = re.compile(r"(?<![^\W_])_|_(?![^\W_])|~|&#?\w+;")
_SHAPES: dict[Format, Callable[[Debate], Shape]] = {
    Format.DELIBERATION: DebateExport.of,
    Format.VOTE: Vote.of,
    Format.QUICK: QuickExport.of,
}


@in_its_language
def as_json(debate: Debate, votes: Sequence[Debate]) -> File:
    """Returns the debate's whole record, with the votes that drew on it."""
    shape = _SHAPES[debate.opened.format](debate)
    if isinstance(shape, DebateExport):
        shape.votes = [Vote.of(each) for each in votes]
    text = json.dumps(shape.to_json(), indent=2, ensure_ascii=False)
    return File(f"debate-{debate.id}.json", "application/json", text + "\n")


@in_its_language
def brief_as_markdown(debate: Debate) -> File:
    """Returns the question and its brief, ready to forward, with a key to labels such as E1."""
    parts = [*_question(debate), *_brief(debate, forwarded_view)]
    parts += _section("decision", [decision_text(debate), outcome_text(debate)])
    return _markdown_file(f"brief-{debate.id}.md", parts)


@in_its_language
def as_markdown(debate: Debate, votes: Sequence[Debate]) -> File:
    """Returns the brief and what came of it, then the evidence, questions and transcript."""
    parts = [*_question(debate), *_brief(debate, partial(brief_view, whole=True))]
    parts += _section("decision", [decision_text(debate), outcome_text(debate)])
    parts += _section("votes", [card(each).markdown() for each in votes])
    parts += _evidence(debate)
    if debate.checks:
        work = workings_view([*debate.checks.values()], outdating_evidence(debate))
        parts += [f"## {message('SECTION.checks')}", work.text]
    parts += _section("questions", _questions_to_members(debate))
    transcript = f"## {message('SECTION.transcript')}"
    parts.append(transcript if debate.has_thread else card(debate).markdown())
    for post in thread(debate):
        if not post.key.startswith(_NOT_IN_THE_TRANSCRIPT):
            speaker = post.speaker
            parts += [f"### {escape(speaker.emoji)} {inline(speaker.name)}", post.view.markdown()]
            parts.append(post.folded)
    return _markdown_file(f"debate-{debate.id}.md", parts)


def _section(key: str, parts: Iterable[str]) -> list[str]:
    """Returns the parts under their heading, or nothing if all are empty."""
    filled = [part for part in parts if part]
    return [f"## {message(f'SECTION.{key}')}", *filled] if filled else []


def _questions_to_members(debate: Debate) -> Iterator[str]:
    for each in Question.all_in(debate):
        member = debate.seat(each.agent_id).name if each.agent_id else WRITER.translated().name
        question = inline(each.question, len(each.question))
        yield "> " + message(
            "EXPORT.asked", name=bold(each.author), member=bold(member), question=question
        )
        yield each.answer


def _question(debate: Debate) -> Iterator[str]:
    opened = debate.opened
    is_long = len(opened.question) > LONGEST_TITLE
    yield f"# {message('BRIEF.question') if is_long else inline(opened.question)}"
    if is_long:
        yield escape(opened.question)
    asked = day(debate.day, "medium")
    yield message("BRIEF.asked_by", name=inline(opened.starter.name), day=asked)


def _brief(debate: Debate, lay_out: Callable[[Debate, Brief], View]) -> Iterator[str]:
    if debate.brief:
        view = lay_out(debate, debate.brief)
        yield from (f"## {inline(view.title)}", view.text)
        for field in view.fields:
            yield from (f"### {inline(field.title)}", field.text)
        yield escape(view.footer)


def _evidence(debate: Debate) -> Iterator[str]:
    if debate.evidence:
        yield f"## {message('SECTION.evidence')}"
    for number, status in evidence_statuses(debate).items():
        piece = debate.evidence[number]
        yield labelled(giver(piece), status_words(status))
        if not piece.withdrawn:
            yield escape(piece.text)
            yield from (f"📎 {inline(each.name)}" for each in piece.attachments)


def _markdown_file(name: str, parts: Iterable[str]) -> File:
    text = "\n\n".join(part.strip() for part in parts if part)
    return File(name, "text/markdown", _inert(_with_breaks(with_newlines(text))) + "\n")


def _with_breaks(markdown: str) -> str:
    """Our line breaks are real ones, which a Markdown file says with two spaces."""
    return re.sub(r"(?<=\S)\n(?=\S)", "  \n", markdown)


def _inert(markdown: str) -> str:
    """Returns Markdown in which no HTML, image or part of an address comes alive as markup."""

    def disarmed(found: re.Match[str]) -> str:
        if address := found["address"]:
            # A backslash would become part of the link, so the address is bracketed instead.
            return f"<{address}>" if _MARKUP_IN_ADDRESS.search(address) else address
        return found["kept"] or f"\\{found[0]}"

    return _ACTIVE.sub(disarmed, markdown)
