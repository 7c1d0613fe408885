"""A person's message in a debate's thread, in the same shape on every platform."""

from collections.abc import Sequence
from dataclasses import dataclass

from council_core.conversation.intake import Upload
from council_core.domain.people import Caller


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
