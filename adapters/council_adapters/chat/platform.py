"""What the chat layer asks of a platform.

Message ids must be decimal numbers that rise with time, as Discord's and Slack's do. A call makes
one attempt. If it raises none of the errors here, it may or may not have taken effect.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from hashlib import sha256
from typing import Protocol

from council_core.conversation.reply import Reply
from council_core.domain.people import Place, Surface
from council_core.presentation.views.view import Persona, View
from council_core.reasons import Reason


@dataclass(frozen=True)
class Slot:
    """Which message of which debate, and where: in the place's thread, else in its channel."""

    debate: str
    key: str
    place: Place
    as_bot: bool = False
    """The bot may post it as itself, where that spares the allowance that personas share."""


@dataclass(frozen=True)
class Content:
    view: View
    speaker: Persona | None = None
    """None for the card, which the bot posts as itself."""
    draft: bool = False
    link: str | None = None
    """To the debate's room, for the card to show."""
    secondary: bool = False
    """As in `Post`."""
    pings: str | None = None
    """As in `Post`."""
    answers: str | None = None
    """The id of the message that it replies to, where a platform shows that."""

    @cached_property
    def digest(self) -> str:
        """A hash of the content, without its link, which differs each time that it is made."""
        return sha256(ascii((self.view, self.draft)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Sent:
    id: str
    via: str | None = None
    """Whatever it takes to change the message again."""
    at: float | None = None
    """When it appeared, by the platform's clock, which also times replies."""
    as_persona: bool = False
    """It appeared under its speaker's name, and not the bot's."""


class Call(Enum):
    SEND = auto()
    EDIT = auto()
    DELETE = auto()


@dataclass(frozen=True)
class Limit:
    """At most so many calls in so many seconds, among all that name the same bucket."""

    bucket: str
    calls: int
    seconds: float


class RetryLater(Exception):
    """The platform did nothing, and said how long to wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class MessageGone(Exception):
    """Someone deleted the message."""


class Unchangeable(Exception):
    """The message still stands, but is no longer ours to change."""


class Rejected(Exception):
    """The platform will never take this content: a filter caught it, say."""


class Unreachable(Exception):
    """The thread or channel is gone, or closed to us. `cause` is an UNREACHABLE message."""

    def __init__(self, key: str, /, **params: str) -> None:
        super().__init__(key)
        self.cause = Reason.of(key, **params)


class Platform(Protocol):
    @property
    def surface(self) -> Surface: ...

    def split(self, view: View) -> Sequence[View]:
        """Returns parts that each fit in one message. They come back as the views of `Content`."""
        ...

    def limits(self, call: Call, slot: Slot) -> Sequence[Limit]:
        """Returns the allowances that such a call draws on."""
        ...

    async def send(self, slot: Slot, content: Content) -> Sent: ...

    async def edit(self, slot: Slot, sent: Sent, content: Content) -> float | None:
        """Changes a message, and returns when the edit appeared, if the platform says."""
        ...

    async def delete(self, slot: Slot, sent: Sent) -> bool:
        """Deletes a message. Returns False if it could only be replaced by a one-line note."""
        ...

    async def find(self, slot: Slot, after: str | None) -> Sent | None:
        """Returns the message, newer than `after`, that a `send` with no answer left, if any."""
        ...

    async def open_thread(self, place: Place, card: Sent, question: str) -> str:
        """Opens the card's thread, and returns its id. It is safe to repeat."""
        ...

    async def link(self, place: Place) -> str:
        """Returns the address of the place's thread, or "" if it has none that people can open."""
        ...

    async def replies(self, place: Place, after: str) -> Sequence[Reply]:
        """Every reply in the thread since that message, oldest first.

        Evidence whose reply is missing is withdrawn, so raise rather than give only some.
        """
        ...

    async def tell(self, reply: Reply, view: View) -> None:
        """Answer a reply's author, privately where the platform allows."""
        ...
