"""What can change in a debate's opening: its audience, and the chat messages that it copied."""

from typing import assert_never

from council_core.domain.debate import events as ev
from council_core.domain.debate.discussion import ChatMessage
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import PassageKind
from council_core.text import ERASED


def copied_text(opened: ev.DebateOpened, message: str) -> str | None:
    """Returns a chat message's text as the opening holds it, or None if it does not."""
    if opened.mention == message:
        return opened.question
    copies = opened.discussion.messages if opened.discussion else ()
    return next((each.text for each in copies if each.id == message), None)


def brought_by(debate: Debate, message: str) -> list[str]:
    """Returns the names of the files and links that came with a message that the opening copied."""
    opened, given = debate.opened, debate.evidence.get(0)
    copies = opened.discussion.messages if opened.discussion else ()
    # Those that no message of the discussion has are the question's own.
    sharers = dict.fromkeys(given.names if given else (), opened.mention)
    sharers |= {name: each.id for each in copies for name in each.files}
    return [name for name, sharer in sharers.items() if sharer == message]


def apply_to_opening(debate: Debate, event: ev.PrivacyEvent) -> None:
    match event:
        case ev.AudienceNarrowed():
            _narrow(debate, event)
        case ev.MessageChanged():
            if event.message:
                _change_copy(debate, event)
        case ev.WordsErased() | ev.SourcesInherited():
            pass
        case _:
            assert_never(event)


def _narrow(debate: Debate, event: ev.AudienceNarrowed) -> None:
    audience = {"private_to": event.private_to, "shared": event.shared}
    place = debate.opened.place.model_copy(update=audience)
    debate.opened = debate.opened.model_copy(update={"place": place})
    if event.shared and debate.recalled:
        own = tuple(each for each in debate.recalled.passages if each.kind is PassageKind.EVIDENCE)
        debate.recalled = ev.Recalled(passages=own)


def _change_copy(debate: Debate, event: ev.MessageChanged) -> None:
    opened, message, text = debate.opened, event.message, event.text
    gone = set(brought_by(debate, message) if text is None else event.removed)

    def changed(copy: ChatMessage) -> ChatMessage:
        files = tuple(name for name in copy.files if name not in gone)
        return copy.model_copy(update={"text": ERASED if text is None else text, "files": files})

    before = opened.discussion.messages if opened.discussion else ()
    after = tuple(changed(each) if each.id == message else each for each in before)
    debate.opened = opened.model_copy(
        update={
            "question": (text or ERASED) if opened.mention == message else opened.question,
            "discussion": opened.discussion
            and opened.discussion.model_copy(update={"messages": after}),
        }
    )
    if given := debate.evidence.get(0):
        given.unread = tuple(name for name in given.unread if name not in gone)
        given.attachments = tuple(each for each in given.attachments if each.name not in gone)
