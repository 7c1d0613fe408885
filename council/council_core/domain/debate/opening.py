"""What can change in a debate's opening: its audience, and the chat messages that it copied."""

from typing import assert_never

from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import PassageKind
from council_core.text import ERASED


def copied_text(opened: ev.DebateOpened, message: str) -> str | None:
    """Returns a chat message's text as the opening holds it, or None if it does not."""
    if opened.mention == message:
        return opened.question
    copies = opened.discussion.messages if opened.discussion else ()
    return next((each.text for each in copies if each.id == message), None)


def apply_to_opening(debate: Debate, event: ev.PrivacyEvent) -> None:
    match event:
        case ev.AudienceNarrowed():
            _narrow(debate, event)
        case ev.MessageChanged(message=message, text=text):
            if message:
                _change_copy(debate, message, text)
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


def _change_copy(debate: Debate, message: str, text: str | None) -> None:
    opened, deleted = debate.opened, text is None
    change = {"text": ERASED, "files": ()} if deleted else {"text": text}
    before = opened.discussion.messages if opened.discussion else ()
    after = tuple(m.model_copy(update=change) if m.id == message else m for m in before)
    debate.opened = opened.model_copy(
        update={
            "question": (text or ERASED) if opened.mention == message else opened.question,
            "discussion": opened.discussion
            and opened.discussion.model_copy(update={"messages": after}),
        }
    )
    if deleted and (given := debate.evidence.get(0)):
        # The files and links that no message of the discussion has are the question's own.
        sharer = {name: each.id for each in before for name in each.files}

        def stays(name: str) -> bool:
            return sharer.get(name, opened.mention) != message

        given.unread = tuple(filter(stays, given.unread))
        given.attachments = tuple(each for each in given.attachments if stays(each.name))
