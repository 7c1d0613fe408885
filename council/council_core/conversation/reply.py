"""A person's message in a debate's thread, in the same shape on every platform."""

from collections.abc import Sequence
from dataclasses import dataclass

from council_core.conversation.uploads import Upload
from council_core.domain.people import Caller
from council_core.text import id_for, new_id

_TYPED = "typed-"


@dataclass(frozen=True)
class Reply:
    """A person's message in a thread, as it now reads. Never a bot's, or a system notice."""

    id: str
    """The platform's id: a decimal number that rises with time."""
    caller: Caller
    text: str
    """With forwarded text, people's names for their mentions, and no mention of the bot."""
    at: float
    """When it was first sent, in seconds since 1970."""
    uploads: Sequence[Upload] = ()
    mentions_bot: bool = False
    edited: bool = False
    """Its author has changed it. A link preview is no edit."""
    forwarded: bool = False
    """It forwards or shares another message, or holds a pasted table or a poll."""
    reference: str | None = None
    """The platform's id of the message that it replies to. Slack has none inside a thread."""
    replies_to: str | None = None
    """The key of that message, if it is a post of ours. Such a reply counts as a mention."""


def typed_id(request_id: str | None) -> str:
    """Returns the id of something said outside a chat. One request always gives the same id."""
    return _TYPED + (id_for(request_id) if request_id else new_id())


def is_typed(message: str) -> bool:
    """Whether the id is a `typed_id`, which no chat thread holds."""
    return message.startswith(_TYPED)
