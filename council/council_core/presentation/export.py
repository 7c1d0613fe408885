"""A debate to take away: its brief and transcript, as Markdown or JSON."""

import json
import re
from collections.abc import Callable

from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Format
from council_core.presentation.messages import message
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.card import card
from council_core.presentation.views.checks.posts import workings_view
from council_core.presentation.views.thread import thread
from council_core.presentation.views.view import File
from council_core.presentation.wire.base import Shape
from council_core.presentation.wire.shapes import DebateExport, QuickExport, Vote
from council_core.text import bold, escape, inline

_ACTIVE = re.compile(r"\\.|<|!(?=\[)", re.DOTALL)
_SHAPES: dict[Format, Callable[[Debate], Shape]] = {
    Format.DELIBERATION: DebateExport.of,
    Format.VOTE: Vote.of,
    Format.QUICK: QuickExport.of,
}


def as_json(debate: Debate) -> File:
    shape = _SHAPES[debate.opened.format](debate)
    text = json.dumps(shape.to_json(), indent=2, ensure_ascii=False)
    return File(f"debate-{debate.id}.json", "application/json", text + "\n")


def as_markdown(debate: Debate) -> File:
    opened = debate.opened
    parts = [
        f"# {inline(opened.question, 200)}",
        f"Asked by {inline(opened.starter.name)}, {debate.day}",
    ]
    if len(opened.question) > 200:
        parts.append(escape(opened.question))
    if debate.brief:
        parts += ["## Brief", brief_view(debate, debate.brief, whole=True).markdown()]
    if evidence := [piece for piece in debate.evidence.values() if not piece.withdrawn]:
        parts.append("## Evidence")
        for piece in evidence:
            files = (f"📎 {inline(each.name)}" for each in piece.attachments)
            parts += [
                f"**{piece.label}** from {bold(piece.author.name)}",
                escape(piece.text),
                *files,
            ]
    if debate.checks:
        parts += [f"## {message('CHECK.heading')}", workings_view([*debate.checks.values()]).text]
    parts.append("## Transcript" if debate.has_thread else card(debate).markdown())
    for post in thread(debate):
        if not post.key.startswith(("brief:", "hold:")):
            speaker = post.speaker
            parts += [f"### {escape(speaker.emoji)} {inline(speaker.name)}", post.view.markdown()]
    text = "\n\n".join(part.strip() for part in parts if part)
    return File(f"debate-{debate.id}.md", "text/markdown", _inert(_with_breaks(text)) + "\n")


def _with_breaks(markdown: str) -> str:
    """Our line breaks are real ones, which a Markdown file says with two spaces."""
    return re.sub(r"(?<=\S)\n(?=\S)", "  \n", markdown)


def _inert(markdown: str) -> str:
    """A model's HTML or image link must not come alive in whatever opens the file."""
    return _ACTIVE.sub(lambda found: found[0] if len(found[0]) > 1 else f"\\{found[0]}", markdown)
