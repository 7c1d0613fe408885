"""The discussion that the council was called into, as much of it as fits a prompt."""

from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.selection import Exhibit, Selection
from council_core.debate.prompting.tokens import shortened, tokens_in
from council_core.domain.debate.discussion import ChatMessage, Discussion
from council_core.domain.debate.values import PassageKind
from council_core.reasons import Reason
from council_core.text import clip

TITLE = "the discussion"
LONGEST_CUT_MESSAGE = 200
"""Tokens. Long messages are cut to this before any message is left out."""


def add_discussion(selection: Selection, discussion: Discussion | None, room: int) -> None:
    """Adds the discussion as one source of at most `room` tokens, with what to make of it."""
    if discussion is None:
        return
    if discussion.unreadable:
        selection.notices.append(prompt("discussion.unreadable"))
    lines = [_line(each) for each in discussion.messages]
    if follows := discussion.follows:
        asked, answer = clip(follows.question, 600), clip(follows.answer, 1200)
        lines.append(prompt("discussion.follows", question=asked, answer=answer))
    if not lines:
        return
    notices = [prompt("discussion.about", title=TITLE), prompt("discussion.cut", title=TITLE)]
    shown = _fitted(lines, room - tokens_in(*notices))
    selection.exhibits.append(Exhibit(TITLE, TITLE, PassageKind.EVIDENCE, "\n".join(shown)))
    selection.notices += notices if shown != lines or not discussion.whole else notices[:1]
    if shown != lines:
        selection.partial.append(TITLE)


def read_in_part(shown: Selection) -> tuple[Reason, ...]:
    """Returns the caveat on the sources that were not shown whole, if there are any."""
    partial = dict.fromkeys(shown.partial)
    titles = [Reason.of("SOURCE.discussion") if each == TITLE else each for each in partial]
    return (Reason.of("CAVEAT.read_in_part", titles=titles),) if titles else ()


def excerpt(discussion: Discussion | None, room: int) -> str:
    """Returns as many of the discussion's messages as fit in `room` tokens."""
    if not (discussion and discussion.messages):
        return ""
    return "\n".join(_fitted([_line(each) for each in discussion.messages], room))


def _line(message: ChatMessage) -> str:
    """Returns a message with its later lines indented, so that none can pass for another's."""
    said = " ".join([message.text, *(f"[file: {name}]" for name in message.files)]).strip()
    return f"{clip(message.author, 60)}: " + "\n  ".join(said.splitlines())


def _fitted(lines: list[str], room: int) -> list[str]:
    """Returns all the lines if they fit, or else the first and the latest, cut short."""
    if tokens_in(*lines) <= room:
        return lines
    longest = min(max(LONGEST_CUT_MESSAGE, room // len(lines) - 2), room // 2)
    first, *rest = (shortened(line, longest) for line in lines)
    while rest and tokens_in(first, *rest) > room:
        del rest[0]
    return [first, *rest]
