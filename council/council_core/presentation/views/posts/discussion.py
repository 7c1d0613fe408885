"""What is said about the discussion that the council was called into."""

from council_core.domain.debate.state import Debate
from council_core.presentation.messages import explain, message
from council_core.presentation.views.phrasing import in_its_language
from council_core.presentation.views.view import View, dotted, lines, without_spoilers
from council_core.text import bold, escape, inline


@in_its_language
def pointer(debate: Debate, link: str) -> View:
    """Returns the post that leads from a discussion to the debate that it asked for."""
    question = inline(without_spoilers(debate.opened.question, debate.opened.place.surface), 120)
    if debate.running:
        text = message("DISCUSSION.pointer", question=question)
    else:
        verdict = explain(debate.ending or (debate.brief.verdict if debate.brief else None))
        text = message("DISCUSSION.pointer_done", question=question, verdict=bold(verdict))
    return View(lines(text, link), footer=dotted(_messages_read(debate), debate.id))


def what_was_read(debate: Debate) -> str:
    """Returns how much of the discussion was read, and which of the question's files were not."""
    files = debate.evidence[0].attachments if 0 in debate.evidence else ()
    problems = (f"⚠ {inline(explain(each.problem), 300)}" for each in files if each.problem)
    return lines(escape(_messages_read(debate)), *problems)


def _messages_read(debate: Debate) -> str:
    discussion = debate.opened.discussion
    if discussion and discussion.unreadable:
        return f"⚠ {message('DISCUSSION.unreadable')}"
    if not (discussion and discussion.messages):
        return ""
    messages, extent = len(discussion.messages), "whole" if discussion.whole else "latest"
    shared = {name for each in discussion.messages for name in each.files}
    if not (shared and (own := debate.evidence.get(0))):
        return message(f"READ_MESSAGES.{extent}", messages=messages)
    read = shared & {*own.unread, *(a.name for a in own.attachments if a.stored_as)}
    files = message("DISCUSSION.files", files=len(read))
    if read != shared:
        files = message("DISCUSSION.some_files", files=len(read), shared=len(shared))
    return message(f"READ_WITH_FILES.{extent}", messages=messages, files=files)
